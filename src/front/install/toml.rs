//! Edits to the servers in Codex's `config.toml` that keep its comments, order and line endings.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::file::File;
use crate::base::source::Source;

const SERVERS: &str = "mcp_servers";

/// A server's entry. One with a comment is given as null, so that it is not taken for ours.
pub fn server(file: &File, name: &str) -> Result<Option<Value>> {
    let mut document = parse(file)?;
    let Some(entry) = servers(&mut document)?.remove(name) else {
        return Ok(None);
    };
    let mut alone = DocumentMut::new();
    alone.insert(name, entry);
    if alone.to_string().contains('#') {
        return Ok(Some(Value::Null));
    }
    let mut value = Value::deserialize(alone.into_deserializer())?;
    Ok(Some(value[name].take()))
}

/// Adds a server's entry, or replaces it where it stands.
pub fn set_server(file: &mut File, name: &str, entry: &Value) -> Result<()> {
    let mut document = parse(file)?;
    let servers = servers(&mut document)?;
    let mut table = toml_edit::ser::to_document(entry)?.into_table();
    if let Some(old) = servers.get(name).and_then(Item::as_table) {
        table.set_position(old.position());
        *table.decor_mut() = old.decor().clone();
    } else {
        table.set_position(None);
    }
    table.set_implicit(false);
    servers.insert(name, Item::Table(table));
    save(&document, file);
    Ok(())
}

/// Removes a server's entry.
pub fn remove_server(file: &mut File, name: &str) -> Result<()> {
    let mut document = parse(file)?;
    servers(&mut document)?.remove(name);
    save(&document, file);
    Ok(())
}

/// The error's own text quotes the line, which may hold a secret, so only its place is given.
fn parse(file: &File) -> Result<DocumentMut> {
    file.text().parse().map_err(|error: toml_edit::TomlError| {
        let offset = error.span().unwrap_or_default().start;
        let place = Source::new(&file.name, file.text()).position(offset);
        let (line, column) = (place.line, place.column);
        anyhow!(
            "line {line}, column {column} is not TOML ({})",
            error.message()
        )
    })
}

/// The table of servers. One that is added here has no heading of its own.
fn servers(document: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    let mut headless = Table::new();
    headless.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(Item::Table(headless));
    let servers = servers.as_table_like_mut();
    servers.with_context(|| format!("`{SERVERS}` must be a table"))
}

/// The editor ends every line with LF, the last one too, so the file's own habits are put back.
fn save(document: &DocumentMut, file: &mut File) {
    let old = file.text();
    let mut text = document.to_string();
    if !old.is_empty() && !old.ends_with('\n') && text.ends_with('\n') {
        text.pop();
    }
    if old.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if text.is_empty() {
        file.clear("");
    } else {
        file.set_text(&text);
    }
}
