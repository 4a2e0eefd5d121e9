//! What a reader must know before acting on an entry.

use std::fmt;

use serde::{Serialize, Serializer};

use super::withheld::Withheld;
use crate::base::date::Date;
use crate::entry::withdrawal::{MAX_REASON_CHARS, Note};
use crate::entry::{Field, Reference, Status};
use crate::registry::standing::Staleness;
use crate::registry::{Caveat, EntryRef};
use crate::text;

const MAX_VERSION_BYTES: usize = 40;

/// A warning that goes with an entry. It is shown, and serialised, as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The entry has `fix_unsafe: true`.
    Unsafe,
    SupersededBy(Reference),
    /// The entry that replaces it may not be shown, so it is not named either.
    SupersededByWithheld,
    /// Its chain of successors dangles or loops.
    SupersededByNothing,
    /// Its advice is withdrawn, for this reason if the entry gives one.
    Retired(Option<String>),
    /// The problem is gone from newer versions, from this one on if the entry says which.
    FixedUpstream(Option<String>),
    Stale(Staleness),
    /// What holds for all that came from its source.
    Source(Caveat),
}

/// The notices of an entry, gravest first.
pub(super) fn all(entry: EntryRef, today: Date) -> Vec<Notice> {
    let mut notices = Vec::new();
    if entry.is_unsafe() {
        notices.push(Notice::Unsafe);
    }
    match entry.status() {
        Status::Superseded => notices.push(superseded(entry, today)),
        Status::Retired => notices.push(retired(entry)),
        Status::FixedUpstream => match entry.text(Field::FixedIn) {
            "" => notices.push(Notice::FixedUpstream(None)),
            version => notices.push(Notice::FixedUpstream(Some(version.to_owned()))),
        },
        Status::Active | Status::Stale => {
            let settings = &entry.policy().config.stale;
            notices.extend(Staleness::of(&entry, settings, today).map(Notice::Stale));
        }
    }
    let caveat = entry.origin().and_then(|origin| origin.caveat);
    notices.extend(caveat.map(Notice::Source));
    notices
}

fn retired(entry: EntryRef) -> Notice {
    let reason = Note::split(entry.body_without_log()).and_then(|(note, _)| note.reason);
    Notice::Retired(reason.map(|reason| text::excerpt(reason, MAX_REASON_CHARS)))
}

fn superseded(entry: EntryRef, today: Date) -> Notice {
    let live = entry.live();
    if live == entry {
        Notice::SupersededByNothing
    } else if Withheld::of(live, today).is_some() {
        Notice::SupersededByWithheld
    } else {
        Notice::SupersededBy(live.reference())
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsafe => f.write_str(
                "This entry shows a dangerous command. Read it closely, and do not run it without a person's consent.",
            ),
            Self::SupersededBy(live) => {
                // A title that could end the brackets or the sentence must not go on as ours.
                let title = if live.title.contains([')', '\n']) || live.title.contains(". ") {
                    quoted(&live.title)
                } else {
                    live.title.clone()
                };
                write!(f, "Superseded by {} ({title}).", live.id)
            }
            Self::SupersededByWithheld => f.write_str("Superseded by an entry that is withheld."),
            Self::SupersededByNothing => f.write_str("Superseded, but its chain has no live end."),
            Self::Retired(None) => f.write_str("Retired: this advice has been withdrawn."),
            Self::Retired(Some(reason)) => {
                write!(f, "Retired: this advice has been withdrawn. Reason: {}", quoted(reason))
            }
            Self::FixedUpstream(None) => {
                f.write_str("Fixed upstream: it applies only to older versions.")
            }
            Self::FixedUpstream(Some(version)) if is_version(version) => {
                write!(f, "Fixed upstream in {version}.")
            }
            Self::FixedUpstream(Some(words)) => {
                write!(f, "Fixed upstream. The entry gives the version as {}.", quoted(words))
            }
            Self::Stale(staleness) => write!(f, "May be out of date: {staleness}."),
            Self::Source(Caveat::OldCopy(day)) => {
                write!(f, "From an old copy of its source, made on {day}; `pitfall source sync` renews it.")
            }
            Self::Source(Caveat::Unreviewed) => {
                f.write_str("Unreviewed: it was submitted from this machine, and no maintainer has merged it.")
            }
        }
    }
}

/// Whether the text is a version, perhaps after a product's name, as in `git 2.47`.
fn is_version(text: &str) -> bool {
    let (product, number) = text.split_once(' ').unwrap_or(("", text));
    let is_name = |name: &str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "._+-@/".contains(c))
    };
    text.len() <= MAX_VERSION_BYTES
        && is_name(product)
        && is_name(number)
        && number.contains(|c: char| c.is_ascii_digit())
}

/// An entry's words in quotes that they cannot end, so that nobody takes them for the tool's.
fn quoted(words: &str) -> String {
    let words = text::excerpt(words, MAX_REASON_CHARS).replace(['"', '“', '”'], "'");
    format!("\"{words}\"")
}

impl Serialize for Notice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
