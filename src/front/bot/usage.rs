//! How a comment command is written, and who may give it.

use super::syntax::PREFIX;
use crate::registry::policy::config::{Config, Role};

/// What `/pitfall help` says of a command.
pub(super) struct Usage {
    pub name: &'static str,
    /// Its arguments in capitals, such as `OLD NEW`, with optional ones in brackets.
    pub arguments: &'static str,
    /// What it does, as an imperative.
    pub effect: &'static str,
    /// The least role that may give it, unless the configuration says otherwise.
    pub default_role: Role,
    pub echo: Echo,
}

/// How much of a command its answer repeats.
#[derive(Clone, Copy)]
pub(super) enum Echo {
    WholeLine,
    /// Only so many words, because a long value follows, which the comment already shows.
    Words(usize),
}

impl Usage {
    /// A command for those who may write to the repository.
    pub(super) const fn new(
        name: &'static str,
        arguments: &'static str,
        effect: &'static str,
    ) -> Self {
        Self {
            name,
            arguments,
            effect,
            default_role: Role::Write,
            echo: Echo::WholeLine,
        }
    }

    /// The same command, for anyone.
    pub(super) const fn for_anyone(self) -> Self {
        Self {
            default_role: Role::Anyone,
            ..self
        }
    }

    /// The same command, of which an answer repeats only the first words.
    pub(super) const fn echoing_words(self, words: usize) -> Self {
        Self {
            echo: Echo::Words(words),
            ..self
        }
    }

    /// The least role that may give the command in this registry.
    pub(super) fn role(&self, config: &Config) -> Role {
        config
            .bot
            .commands
            .get(self.name)
            .copied()
            .unwrap_or(self.default_role)
    }

    /// The command with its arguments, as in `/pitfall retire ID`.
    pub(super) fn synopsis(&self) -> String {
        format!("{PREFIX} {} {}", self.name, self.arguments)
            .trim_end()
            .to_owned()
    }
}
