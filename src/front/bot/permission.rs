//! Who may give a command, in the words that people are told.

use crate::registry::policy::config::Role;

/// Those who have at least this role.
pub(super) fn holders(role: Role) -> &'static str {
    match role {
        Role::Anyone => "anyone",
        Role::Author => "the author and maintainers",
        Role::Triage => "triagers and maintainers",
        Role::Write => "maintainers",
        Role::Maintain => "those with the Maintain or Admin role",
        Role::Admin => "administrators",
    }
}

/// What somebody is told who lacks this role.
pub(super) fn refusal(role: Role) -> String {
    format!(
        "only {} can do this. Ask one of them to give the command",
        holders(role)
    )
}
