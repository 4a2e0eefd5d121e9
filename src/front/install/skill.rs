//! The skill, which tells an agent when to look an error up and how to give back.
//!
//! Its last line has a digest of the rest, by which any release can tell that nobody edited it.

use super::file::File;
use crate::base::digest;

const TEXT: &str = include_str!("../../../templates/skill.md");
const SEAL: &str = "\n<!-- pitfall:v1 skill sha256=";
const EDITED: &str = "It was written or edited by hand, so it is left alone.";

/// Writes the skill, or brings an unedited one up to date.
pub fn add(file: &mut File) {
    let current = sealed(TEXT);
    if file.exists() && !is_unedited(file) {
        file.note(EDITED);
    } else if unix_text(file) != current {
        file.set_text(&current);
    }
}

/// Deletes an unedited skill.
pub fn remove(file: &mut File) {
    if file.is_link() {
        file.note("It is a link, so it is left alone.");
    } else if is_unedited(file) {
        file.clear("");
    } else if file.exists() {
        file.note(EDITED);
    }
}

fn sealed(text: &str) -> String {
    format!("{text}{SEAL}{} -->\n", digest::hex(text))
}

fn is_unedited(file: &File) -> bool {
    let text = unix_text(file);
    let parts = text.rsplit_once(SEAL);
    parts.is_some_and(|(body, _)| sealed(body) == text)
}

/// Git may check the file out with CRLF, which is no edit.
fn unix_text(file: &File) -> String {
    file.text().replace("\r\n", "\n")
}
