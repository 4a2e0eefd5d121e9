//! A maintainer's word that the dangerous commands of an entry are acceptable.
//!
//! It is stored in the marker of the bot's reply, as a digest of the text that was accepted. So it
//! survives a rebase or a confirmation, and any change to that text undoes it.

use crate::base::digest;
use crate::check::Change;
use crate::entry::confirmations::{self, Confirmation};
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field, Holds};
use crate::plan::marker::Marker;
use crate::publish::Thread;
use crate::shell;

/// Signs that give text a meaning to a shell.
const OPERATORS: [char; 10] = ['/', '|', '$', '=', '\\', '~', '&', ';', '<', '>'];

/// The digests that maintainers have accepted in one pull request.
#[derive(Default)]
pub struct Acknowledgements {
    digests: Vec<String>,
}

impl Acknowledgements {
    /// Those that the bot's replies record.
    pub fn in_thread(thread: &Thread) -> Self {
        let mut digests = Vec::new();
        for own in thread.own() {
            if let Marker::Reply(reply) = &own.marker {
                digests.extend_from_slice(&reply.acknowledged);
            }
        }
        Self { digests }
    }

    /// Accepts all that a change needs accepted, and gives the digests for the reply to record.
    pub fn accept(&mut self, change: &Change) -> Vec<String> {
        let digests: Vec<String> = newly_unsafe(change).map(digest_of_advice).collect();
        self.digests.extend_from_slice(&digests);
        digests
    }

    /// Whether every entry that the change makes or leaves dangerous has been accepted as it is.
    pub(super) fn cover(&self, change: &Change) -> bool {
        newly_unsafe(change).all(|entry| {
            self.digests.contains(&digest_of_advice(entry)) || self.has_narrow_digest_of(entry)
        })
    }

    /// Whether the entry was accepted under the narrower digest of version 0.1.0, which is kept
    /// for stored replies. It holds only while nothing that it left out is dangerous.
    fn has_narrow_digest_of(&self, entry: &Entry) -> bool {
        let code = entry.fix_code().and_then(Node::text).unwrap_or_default();
        let mut covered = vec![
            entry.root_cause(),
            entry.fix(),
            code,
            entry.body_without_log().trim(),
        ];
        covered.extend(
            entry
                .log()
                .lines()
                .filter(|line| !is_plain_confirmation(line)),
        );
        covered.retain(|part| part.contains(OPERATORS) || part.contains(['`', '-']));
        let is_harmless = |part: &&str| covered.contains(part) || !shell::is_dangerous(part);
        self.digests.contains(&digest_of(entry, &covered)) && advice(entry).iter().all(is_harmless)
    }
}

/// The entries with `fix_unsafe` whose advice the default branch does not have under that flag.
fn newly_unsafe(change: &Change) -> impl Iterator<Item = &Entry> {
    let is_unchanged = |entry: &Entry| {
        let old = change.base().by_id(entry.id());
        old.is_some_and(|old| old.is_unsafe() && advice(&old) == advice(entry))
    };
    let entries = change.entries().map(|entry| entry.entry());
    entries.filter(move |entry| entry.is_unsafe() && !is_unchanged(entry))
}

/// Every text of an entry that a reader might act on.
///
/// Harmless text is included, since a harmless line can change what a flagged one does. Only
/// bookkeeping is left out, such as dates and confirmations, and only while it is not dangerous.
fn advice(entry: &Entry) -> Vec<&str> {
    let mut texts = Vec::new();
    for pair in entry.front.root.pairs() {
        let is_bookkeeping = Field::from_key(&pair.key).is_some_and(is_bookkeeping);
        pair.value.scalars(&mut |_, text| {
            if !is_bookkeeping || shell::is_dangerous(text) {
                texts.push(text);
            }
        });
    }
    texts.push(entry.body_without_log().trim());
    for line in entry.log().lines().filter(|line| !line.trim().is_empty()) {
        let is_heading = line.trim_end() == confirmations::HEADING;
        if !(is_heading || is_plain_confirmation(line)) || shell::is_dangerous(line) {
            texts.push(line);
        }
    }
    texts
}

fn is_bookkeeping(field: Field) -> bool {
    match field.holds() {
        Holds::Date | Holds::Data => true,
        Holds::Names => field == Field::NotReproducedOn,
        Holds::Markdown | Holds::Sentences | Holds::Code => false,
    }
}

/// Whether a line of the log is dated, and has no operator or option.
fn is_plain_confirmation(line: &str) -> bool {
    Confirmation::parse(line).is_some() && !line.contains(OPERATORS) && !line.contains(" -")
}

fn digest_of_advice(entry: &Entry) -> String {
    digest_of(entry, &advice(entry))
}

fn digest_of(entry: &Entry, texts: &[&str]) -> String {
    let identified = serde_json::json!([entry.id(), texts]);
    format!("{:.32}", digest::of_json(&identified))
}
