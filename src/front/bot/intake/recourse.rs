//! What a sender can do about an answer that is wrong, as Markdown.

use crate::front::bot::issue_report::NOT_LINE;
use crate::intake::Ground;
use crate::registry::policy::config::{Config, Role};
use crate::text::code_span;

/// The command that asks for a draft.
pub(in crate::front::bot) const DRAFT: &str = "draft";

/// The ways that are open to the author of one issue.
#[derive(Clone, Copy)]
pub(super) struct Recourse {
    /// Whether the registry lets them give that command.
    may_ask: bool,
    /// Whether the issue holds several problems, so that they have to say which answer is wrong.
    has_many: bool,
}

impl Recourse {
    pub(super) fn new(config: &Config, has_many: bool) -> Self {
        let role = config.bot.commands.get(DRAFT);
        Self {
            may_ask: role.is_some_and(|role| *role <= Role::Author),
            has_many,
        }
    }

    /// The same, for somebody who has shown that they may give the command.
    pub(super) fn of_one_who_asks(self) -> Self {
        Self {
            may_ask: true,
            ..self
        }
    }

    /// For a report that was answered with the entry of this name.
    pub(super) fn against_entry(self, name: &str) -> String {
        if self.may_ask {
            return self.against(name);
        }
        let line = code_span(&format!("{NOT_LINE} {name}"));
        format!(
            "If that is not your problem, edit this issue and add {line} on a line of its own. Your report is then read again, and goes to the maintainers."
        )
    }

    /// For a report that was taken for the problem of the draft with this number.
    pub(super) fn against_draft(self, number: u64) -> String {
        if self.may_ask {
            return self.against(&format!("#{number}"));
        }
        format!(
            "If that is not your problem, say so here. A maintainer can give it a draft of its own with `/pitfall {DRAFT}`."
        )
    }

    /// For a report that was skipped.
    pub(super) fn against_skip(self, ground: Ground) -> String {
        let edit = "If you edit this issue, it is read again.";
        match ground {
            Ground::Wording if self.may_ask => {
                format!("{edit} If it deserves a draft as it is, comment `/pitfall {DRAFT}`.")
            }
            Ground::Wording => {
                format!("{edit} A maintainer can also make a draft of it with `/pitfall {DRAFT}`.")
            }
            Ground::Policy => {
                format!("A maintainer can make an exception with `/pitfall {DRAFT}`.")
            }
            Ground::Empty => edit.to_owned(),
        }
    }

    fn against(self, name: &str) -> String {
        let command = if self.has_many {
            format!("/pitfall {DRAFT} not {name}")
        } else {
            format!("/pitfall {DRAFT}")
        };
        format!(
            "If that is not your problem, comment {}, and your report gets a draft of its own.",
            code_span(&command)
        )
    }
}
