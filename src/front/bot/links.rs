//! Links to the default branch's entries, as the bot's comments give them.

use crate::entry::EntryPath;
use crate::finding::render::github::{file_url, inert};
use crate::publish::Remote;
use crate::text::code_span;
use crate::view::{EntryView, Withheld};

/// An entry's title and short id, with what a reader must know first.
pub(super) fn to_entry(remote: &Remote, entry: &EntryView) -> String {
    let title = code_span(entry.title());
    let id = code_span(entry.id().short());
    let mut line = format!("[{title}]({}), {id}.", url(remote, entry.path()));
    for notice in entry.notices() {
        line += &format!(" **{}**", inert(&notice.to_string()));
    }
    line
}

/// The file of an entry that may not be shown, and why.
pub(super) fn to_withheld(remote: &Remote, entry: &Withheld) -> String {
    let reason = inert(&entry.to_string());
    format!(
        "[{}]({}): {reason}",
        code_span(&entry.path),
        url(remote, &entry.path)
    )
}

fn url(remote: &Remote, path: &EntryPath) -> String {
    file_url(&remote.entries_url(), path)
}
