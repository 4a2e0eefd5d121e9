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
    /// Older commands whose configured roles hold for this one too, unless it has its own. So a
    /// new command gives nobody a way round what a registry had restricted.
    guarded_like: &'static [&'static str],
    /// Names that people try for it.
    pub mistaken_names: &'static [&'static str],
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
            guarded_like: &[],
            mistaken_names: &[],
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

    /// The same command, for no lesser role than is configured for these.
    pub(super) const fn guarded_like(self, guarded_like: &'static [&'static str]) -> Self {
        Self {
            guarded_like,
            ..self
        }
    }

    /// The same command, to which a line with one of these names is pointed.
    pub(super) const fn mistaken_for(self, mistaken_names: &'static [&'static str]) -> Self {
        Self {
            mistaken_names,
            ..self
        }
    }

    /// The least role that may give the command in this registry.
    pub(super) fn role(&self, config: &Config) -> Role {
        let configured = |name: &str| config.bot.commands.get(name).copied();
        let guards = self.guarded_like.iter().filter_map(|name| configured(name));
        configured(self.name).unwrap_or_else(|| guards.fold(self.default_role, Role::max))
    }

    /// The command with its arguments, as in `/pitfall retire ID`.
    pub(super) fn synopsis(&self) -> String {
        format!("{PREFIX} {} {}", self.name, self.arguments)
            .trim_end()
            .to_owned()
    }
}
