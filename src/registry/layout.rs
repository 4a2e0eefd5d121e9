//! Which files are entries, which are ignored, and which are misplaced.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::base::files::Content;
use crate::base::limits;
use crate::entry::Entry;
use crate::finding::Finding;
use crate::finding::rule::Rule;

pub const FOLDER: &str = "pitfalls";
/// Far below any entry. It bounds the walk.
const MAX_DEPTH: usize = 12;

pub(super) enum Item {
    Entry(Arc<Entry>),
    Stray(Box<Finding>),
}

pub fn is_slug(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('-')
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// `pitfalls/<category>/<name>.md`, and not a README.
pub fn is_entry_path(path: &str) -> bool {
    path.strip_prefix("pitfalls/")
        .is_some_and(|rest| rest.ends_with(".md") && rest.matches('/').count() == 1)
        && !is_ignored(path)
}

fn is_ignored(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_readme = name
        .split('.')
        .next()
        .is_some_and(|stem| stem == "README" || stem == "Readme")
        || name == "readme.md";
    is_readme
        || path.contains("/.")
        || ["Thumbs.db", "desktop.ini", "OWNERS", "LICENSE"].contains(&name)
}

fn is_near_miss(folder: &str) -> bool {
    folder != FOLDER
        && !folder.starts_with('.')
        && strsim::osa_distance(&folder.to_lowercase(), FOLDER) <= 1
}

pub(super) fn item(path: String, content: Content) -> Option<Item> {
    let stray = |rule, message: &str, help: &str| Finding::about_path(rule, &path, message, help);
    let top = path.split('/').next().unwrap_or_default();
    let extension = path
        .rsplit_once('.')
        .map_or(String::new(), |(_, extension)| {
            extension.to_ascii_lowercase()
        });
    let finding = match content {
        Content::Bytes(bytes) if is_entry_path(&path) => {
            return Some(Item::Entry(Arc::new(Entry::read(path, Some(bytes)))));
        }
        Content::TooLarge if is_entry_path(&path) => {
            return Some(Item::Entry(Arc::new(Entry::read(path, None))));
        }
        _ if is_ignored(&path) => return None,
        _ if is_near_miss(top) && extension == "md" && path.matches('/').count() == 2 => stray(
            Rule::StrayFile,
            &format!("this file is under `{top}/`, where nothing reads it"),
            "move it under `pitfalls/`",
        ),
        _ if top != FOLDER => return None,
        Content::Symlink => stray(
            Rule::Symlink,
            "this is a symbolic link, and links are never followed",
            "replace it with the real file or folder",
        ),
        Content::Special => stray(Rule::StrayFile, "this is not an ordinary file", "remove it"),
        _ if extension == "md" && !path.ends_with(".md")
            || ["markdown", "mdx", "mkd"].contains(&&*extension) =>
        {
            stray(
                Rule::StrayFile,
                "this file is not read, because an entry's name ends in `.md`",
                "rename it, with the extension in lower case",
            )
        }
        _ if extension == "md" => stray(
            Rule::StrayFile,
            "this file is not read, because it is not in a category's own folder",
            "move it to `pitfalls/<category>/<slug>.md`",
        ),
        _ if ["png", "jpg", "jpeg", "gif", "svg", "webp"].contains(&&*extension) => stray(
            Rule::StrayFile,
            "agents do not see pictures, and this one is not published",
            "put what it shows into the entry as text",
        )
        .into_warning(),
        _ => stray(
            Rule::StrayFile,
            "this file is not an entry, so nothing checks or publishes it",
            "rename it to `<slug>.md` if it is one; otherwise remove it",
        ),
    };
    Some(Item::Stray(Box::new(finding)))
}

pub(super) fn walk(root: &Path) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for (name, kind) in children(root)? {
        // A folder called `pitfall` may well be a checkout of this tool.
        if name == FOLDER
            || (is_near_miss(&name) && kind.is_dir() && !root.join(&name).join(FOLDER).exists())
        {
            items.extend(visit(&root.join(&name), name, kind)?);
        }
    }
    Ok(items)
}

fn visit(place: &Path, path: String, kind: fs::FileType) -> Result<Vec<Item>> {
    if kind.is_dir() && !path.contains("/.") && path.matches('/').count() < MAX_DEPTH {
        let visit =
            |(name, kind): (String, _)| visit(&place.join(&name), format!("{path}/{name}"), kind);
        return Ok(children(place)?
            .into_par_iter()
            .map(visit)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect());
    }
    // A name that is not UTF-8 cannot be opened by its lossy spelling.
    let content = match () {
        () if path.contains(char::REPLACEMENT_CHARACTER) => {
            let finding = Finding::about_path(
                Rule::FileName,
                &path,
                "this name is not valid UTF-8",
                "rename it with lower-case letters, digits and hyphens",
            );
            return Ok(vec![Item::Stray(Box::new(finding))]);
        }
        () if kind.is_file() && !is_entry_path(&path) => Content::Bytes(Vec::new()),
        () => Content::read_known(place, kind, limits::ENTRY)?,
    };
    Ok(item(path, content).into_iter().collect())
}

fn children(folder: &Path) -> Result<Vec<(String, fs::FileType)>> {
    let child = |child: std::io::Result<fs::DirEntry>| {
        child.and_then(|child| {
            Ok((
                child.file_name().to_string_lossy().into_owned(),
                child.file_type()?,
            ))
        })
    };
    let listed = fs::read_dir(folder)
        .and_then(|children| children.map(child).collect::<Result<Vec<_>, _>>());
    let mut children = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(children)
}
