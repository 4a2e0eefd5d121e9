//! Whether two errors are the same. The one answer, for every front. Nothing here does I/O.
//!
//! 1. [`Output`] finds the lines of a text that report an error.
//! 2. [`Signature`] reduces a line to its tokens, and knows which differ between machines.
//! 3. [`Symptom`] is an entry's signature, with the values that its advice depends on.
//! 4. [`compare`] says whether a line is that symptom, and why.
//!
//! For reports, [`quoted_errors`] parts an error from the tale around it, and [`Problem`] compares
//! two reports with each other.
//!
//! A wrong "yes" hands out a wrong fix, and a wrong "no" only a guess, so it leans to "no". No
//! verdict depends on what else a registry holds.
//!
//! The site's scripts in `templates/site/` do the same in the browser, from the
//! patterns in [`GRAMMAR`]. A test holds the two to the same answers.

mod account;
mod align;
mod comparison;
mod excerpt;
mod gist;
mod grammar;
mod lines;
mod narration;
mod outline;
mod output;
mod paste;
mod problem;
mod remedy;
mod reported;
mod rewording;
mod signature;
mod sketch;
mod statement;
mod symptom;
mod token;
mod voice;

pub use account::{quoted_errors, statements};
pub use comparison::{Verdict, compare};
pub use excerpt::error_lines;
pub use gist::{Gist, is_announcement};
pub use grammar::{GRAMMAR, Grammar};
pub use lines::Role;
pub use outline::{LineOutline, Outline};
pub use output::{Line, Output};
pub use problem::Problem;
pub use remedy::{is_change, is_remedy};
pub use signature::{Signature, VERSION, fold, is_spaceless};
pub use sketch::{fixed_words, is_plainly_specific};
pub use symptom::{Advice, Symptom};
pub use voice::{is_narration, sentences, states_a_fault};
