//! A reproduction that cannot be run, or that could not tell a fix from none.

use crate::check::subject::Subject;
use crate::entry::reproduction::{Block, Reproduction};
use crate::finding::rule::Rule;
use crate::shell;
use crate::text::markdown::Place;

pub(super) fn check(subject: &mut Subject) {
    let Some(body) = subject.body() else {
        return;
    };
    // Few bodies have a word after a block's language.
    let has_name = body
        .outline
        .asides
        .iter()
        .any(|it| it.place == Place::FenceInfo);
    if !has_name {
        return;
    }
    match Reproduction::read(body.text) {
        Err(malformed) => {
            let span = body.origin.of(malformed.span);
            subject.report(Rule::Reproduction, span, malformed.message, malformed.help);
        }
        Ok(Some(Reproduction {
            works: Some(works), ..
        })) if !can_fail(&works) => subject.report(
            Rule::UntestedFix,
            body.origin.of(works.fence),
            "this `works` block cannot fail, so it does not test the fix",
            "do what the `fails` block does, with the fix, and let its exit code stand",
        ),
        Ok(_) => {}
    }
}

/// Whether a `works` block could end with anything but success.
pub fn can_fail(works: &Block) -> bool {
    !works.language.is_shell() || shell::can_fail(&works.code)
}
