//! The settings that name a category.

use std::sync::Arc;

use anyhow::Result;

use super::validate;
use crate::base::source::Source;
use crate::entry::yaml::{Node, write};

/// The configuration's text with another name for a category. Comments and layout stay.
pub fn with_category_renamed(path: &str, text: &str, old: &str, new: &str) -> Result<String> {
    let root = validate::valid_tree(&Arc::new(Source::new(path, text)))?;
    let setting = |key| root.get("intake")?.get(key);
    let hosts = setting("categories").map(Node::pairs).unwrap_or_default();
    let mut mentions: Vec<&Node> = hosts.iter().map(|host| &host.value).collect();
    mentions.extend(setting("default_category"));
    mentions.retain(|node| node.text() == Some(old));
    mentions.sort_by_key(|node| node.span.start);

    let mut renamed = text.to_owned();
    for node in mentions.iter().rev() {
        renamed.replace_range(node.span.clone(), &write::inline(&new.into()));
    }
    validate::valid_tree(&Arc::new(Source::new(path, &renamed)))?;
    Ok(renamed)
}
