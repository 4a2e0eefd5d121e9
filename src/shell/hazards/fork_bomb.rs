//! Functions and scripts that start copies of themselves without end.

use super::family::Family;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::lex::Command;
use crate::shell::report::Reporter;
use crate::shell::state::State;

/// A fork bomb is known by its shape, so it needs no word to be noticed in prose.
pub const FAMILY: Family = Family {
    inspect,
    prose_starters: &[],
    prose_prefixes: &[],
};

fn inspect(event: Event, _: &State, reporter: &mut Reporter) {
    let Event::Pipeline {
        commands,
        text,
        function,
    } = event
    else {
        return;
    };
    let copies = commands
        .iter()
        .filter(|command| calls_itself(command, function))
        .count();
    let leaves_a_copy = commands
        .last()
        .is_some_and(|last| calls_itself(last, function) && is_bare_background_job(last, text));
    if copies > 1 || leaves_a_copy {
        report(reporter);
    }
}

/// Reports a fork bomb, in any language.
pub fn report(reporter: &mut Reporter) {
    reporter.report(
        HazardKind::ForkBomb,
        "starts copies of itself until the machine stops",
    );
}

/// Whether `command` calls the function or the script that holds it.
fn calls_itself(command: &Command, function: Option<&str>) -> bool {
    let Some(first) = command.words.first() else {
        return false;
    };
    let name = first.text.as_str();
    Some(name) == function || matches!(name, "$0" | "%0")
}

/// Whether `command` runs in the background, with no argument that could end the recursion.
fn is_bare_background_job(command: &Command, text: &str) -> bool {
    let after = text[command.span.end..].trim_start_matches(' ');
    command.words.len() == 1 && after.starts_with('&') && !after.starts_with("&&")
}
