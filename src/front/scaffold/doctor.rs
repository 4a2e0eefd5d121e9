//! Looking over a registry's repository on GitHub, and saying what to change. Nothing is written.
//!
//! Most of what the bot needs is set on GitHub's own pages, where no test of ours can see it.

mod checkup;
mod repository;
mod required;
mod workflows;

use anyhow::Result;

pub use self::checkup::{Checkup, State};
use self::workflows::Workflows;
use crate::github::Client;

/// Examines the client's repository.
pub fn examine(client: &Client) -> Result<Checkup> {
    let general = client.general_settings()?;
    let mut checkup = Checkup::default();
    repository::token(&mut checkup, client, &general)?;
    let config = repository::registry(&mut checkup, client, &general)?;
    repository::general(&mut checkup, client, &general, &config);
    let workflows = Workflows::read(client)?;
    repository::actions(&mut checkup, client, &workflows)?;
    workflows.examine(&mut checkup, client)?;
    repository::labels(&mut checkup, client, &config, &workflows)?;
    required::examine(&mut checkup, client, &general, &config, &workflows)?;
    repository::pages(&mut checkup, client, &general, &workflows)?;
    Ok(checkup)
}
