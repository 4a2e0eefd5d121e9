//! What a registry is judged by: its schema and its configuration.

pub mod config;
pub mod schema;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::base::files::Content;
use crate::base::{encoding, limits};
use crate::registry::policy::config::Config;
use crate::registry::policy::schema::Schema;

pub struct Policy {
    pub schema: Schema,
    pub config: Config,
}

impl Policy {
    pub fn governs(path: &str) -> bool {
        path == schema::ENTRY_PATH || config::PATHS.contains(&path)
    }

    pub fn from_folder(root: &Path) -> Result<Self> {
        Self::load(|path| Content::read(&root.join(path), limits::DOCUMENT))
    }

    /// `read` gives the file at a root-relative path, from wherever the registry is.
    pub fn load(mut read: impl FnMut(&str) -> Result<Option<Content>>) -> Result<Self> {
        let mut text = |path: &str| match read(path)? {
            None => Ok(None),
            Some(Content::Bytes(bytes)) => encoding::decode_document(bytes)
                .map(Some)
                .map_err(|cause| anyhow!("{path}: {cause}")),
            Some(Content::TooLarge) => {
                bail!("{path} is larger than {}; shorten it", limits::DOCUMENT)
            }
            Some(_) => bail!(
                "{path} is a link or a folder, and links are never followed; put the file itself there"
            ),
        };
        let schema = match text(schema::ENTRY_PATH)? {
            Some(json) => Schema::compile(&json)
                .with_context(|| format!("cannot use {}", schema::ENTRY_PATH))?,
            None => Schema::embedded(schema::ENTRY),
        };
        for path in config::PATHS {
            if let Some(yaml) = text(path)? {
                return Ok(Self {
                    schema,
                    config: Config::parse(path, yaml)?,
                });
            }
        }
        Ok(Self {
            schema,
            config: Config::default(),
        })
    }
}
