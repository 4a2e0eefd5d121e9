//! `/pitfall help`.

use anyhow::Result;
use serde::Serialize;

use super::definition::{Command, Handler};
use crate::front::bot::permission;
use crate::front::bot::usage::Usage;
use crate::registry::policy::config::Config;
use crate::text::templates::{Template, template};

pub(super) const HELP: Command = Command {
    usage: Usage::new("help", "", "Show this list").for_anyone(),
    handler: Handler::Help,
};

const TEMPLATE: Template = template!("help.md");

#[derive(Serialize)]
struct Help {
    commands: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    command: String,
    effect: &'static str,
    role: &'static str,
}

/// A table of the commands, with the role that each takes in this registry.
pub(super) fn list(commands: &[Command], config: &Config) -> Result<String> {
    let rows = commands.iter().map(|Command { usage, .. }| Row {
        command: usage.synopsis(),
        effect: usage.effect,
        role: permission::holders(usage.role(config)),
    });
    TEMPLATE.render(&Help {
        commands: rows.collect(),
    })
}
