//! What a registry is judged by: its schema and its configuration.

pub mod config;
pub mod schema;

use std::path::Path;

use anyhow::{Context, Result};

use self::config::Config;
use self::schema::Schema;
use crate::base::encoding;
use crate::snapshot::Snapshot;
use crate::snapshot::layout::{CONFIG_PATHS, POLICY_PATHS, SCHEMA_PATH};

/// A registry's schema and configuration. The built-in ones stand in for files that it lacks.
pub struct Policy {
    pub schema: Schema,
    pub config: Config,
}

impl Policy {
    /// The policy that a snapshot's own files state.
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        Ok(Self {
            schema: Self::schema_of(snapshot)?,
            config: Self::config_of(snapshot)?,
        })
    }

    /// As [`Policy::of`], with the built-in file in place of one that is broken.
    pub fn usable_part_of(snapshot: &Snapshot) -> Self {
        Self {
            schema: Self::schema_of(snapshot).unwrap_or_else(|_| Schema::embedded(schema::ENTRY)),
            config: Self::config_of(snapshot).unwrap_or_default(),
        }
    }

    /// The policy of files that [`Policy::of`] has accepted before, which is quicker to have.
    pub fn of_accepted(snapshot: &Snapshot) -> Result<Self> {
        let json = text_at(snapshot, SCHEMA_PATH)?;
        Ok(Self {
            schema: Schema::accepted(json.as_deref().unwrap_or(schema::ENTRY))?,
            // A later release may refuse what an earlier one took.
            config: Self::config_of(snapshot).unwrap_or_default(),
        })
    }

    /// The policy that the files under `root` state. No entry is read.
    pub fn from_folder(root: &Path) -> Result<Self> {
        Self::of(&Snapshot::of_policy_in(root)?)
    }

    /// The schema that a snapshot states.
    pub fn schema_of(snapshot: &Snapshot) -> Result<Schema> {
        match text_at(snapshot, SCHEMA_PATH)? {
            Some(json) => {
                Schema::compile(&json).with_context(|| format!("cannot use {SCHEMA_PATH}"))
            }
            None => Ok(Schema::embedded(schema::ENTRY)),
        }
    }

    /// The configuration that a snapshot states.
    pub fn config_of(snapshot: &Snapshot) -> Result<Config> {
        for path in CONFIG_PATHS {
            if let Some(yaml) = text_at(snapshot, path)? {
                return Config::parse(path, yaml);
            }
        }
        Ok(Config::default())
    }
}

fn text_at(snapshot: &Snapshot, path: &str) -> Result<Option<String>> {
    let Some(file) = snapshot.get(path) else {
        return Ok(None);
    };
    let decoded = encoding::decode_document(file.policy_bytes()?.to_vec());
    Ok(Some(decoded.text))
}

/// A warning for each policy file under `root` whose encoding has to be guessed.
pub fn encoding_warnings(root: &Path) -> Result<Vec<String>> {
    let snapshot = Snapshot::of_policy_in(root)?;
    let mut warnings = Vec::new();
    for path in POLICY_PATHS {
        if let Some(file) = snapshot.get(path)
            && let Some(guess) = encoding::decode_document(file.policy_bytes()?.to_vec()).guess
        {
            warnings.push(format!("{path} is {guess}"));
        }
    }
    Ok(warnings)
}
