//! Commands in the middle of sentences: where one starts, and where the sentence takes over again.

use super::Session;
use super::args::{among, program_name};
use super::interpret::{is_interpreter, is_shell};
use super::lex::{Command, Mode};

/// Programs that can begin a hazard, or feed one.
const STARTERS: &str = "sudo doas curl wget iwr irm invoke-webrequest invoke-restmethod rm rd del remove-item find xargs chmod chown \
    chgrp dd shred wipefs blkdiscard mke2fs mkswap sgdisk parted cryptsetup diskutil format-volume clear-disk echo printf cat tee \
    cp mv sed tar env printenv base64 xxd openssl nc ncat netcat socat ssh scp rsync passwd usermod useradd cd git";

/// Words that show the sentence has gone on.
const CONNECTIVES: &str = "and then or but to if when while which that so because before after once until unless on in into as at \
    with without from for is are was will would can should it the a an again instead first now — –";

/// Every hazard needs a path, a pipe, a redirection, a call or an option.
pub fn may_hold_command(text: &str) -> bool {
    memchr::memchr3(b'|', b'/', b'\\', text.as_bytes()).is_some()
        || memchr::memchr3(b'~', b'$', b'>', text.as_bytes()).is_some()
        || text.contains(" -")
        || text.contains("()")
}

pub fn starts_command(word: &str) -> bool {
    let name = program_name(word);
    word.starts_with("./")
        || among(&name, STARTERS)
        || is_interpreter(&name)
        || name.starts_with("mkfs")
        || (word.starts_with('$') && !word.contains('/'))
}

/// The word without the sentence's punctuation, and whether that punctuation ends a command.
fn unpunctuated(word: &str) -> (&str, bool) {
    let word = word.trim_start_matches(['“', '‘', '«', '"', '\'', '`']);
    let bare = word.trim_end_matches([
        '.', ',', '!', '?', '”', '’', '»', '。', '，', '"', '\'', '`',
    ]);
    let bare = if bare.len() > 2 && !bare.contains('@') {
        bare.trim_end_matches(':')
    } else {
        bare
    };
    if bare.is_empty() {
        (word, false)
    } else {
        (bare, bare.len() < word.len())
    }
}

impl Session {
    /// Judges each command in a run of words. Gives the output of one that reaches the run's end, and where each ends.
    pub(super) fn sentence(
        &mut self,
        command: &Command,
        words: &[String],
        input: &str,
        start: &mut usize,
    ) -> (String, Vec<usize>) {
        let (mut at, mut output, mut ends) = (0, String::new(), Vec::new());
        while at < words.len() {
            let is_piped = at == 0 && !input.is_empty();
            // Scripts without spaces between words run straight into a command.
            let first = unpunctuated(&words[at])
                .0
                .trim_start_matches(|c: char| c.is_alphabetic() && !c.is_ascii());
            output.clear();
            if !is_piped && !starts_command(first) {
                if command.words[at].quoted && words[at].contains(' ') {
                    self.locate(command.words[at].span.clone());
                    output = self.deeper(words[at].len(), |session| {
                        session.follow(&words[at], Mode::Prose, "")
                    });
                }
                at += 1;
                continue;
            }
            let mut call = vec![first.to_owned()];
            let (mut end, mut ended) = (at + 1, unpunctuated(&words[at]).1);
            while !ended && end < words.len() {
                let is_quoted = command.words[end].quoted;
                let (word, is_last) = if is_quoted {
                    (words[end].as_str(), false)
                } else {
                    unpunctuated(&words[end])
                };
                // After `sh`, a plain word is far more often English than a script's name.
                let is_plain = word.chars().all(char::is_alphabetic);
                let after_interpreter = call.last().is_some_and(|last| {
                    is_interpreter(&program_name(last)) && !among(last, "eval iex")
                });
                let restarts = is_plain
                    && starts_command(word)
                    && !is_shell(word)
                    && call.len() == 1
                    && !among(first, "sudo doas xargs env");
                let is_or = word == "/"
                    && words
                        .get(end + 1)
                        .is_some_and(|next| starts_command(next) || among(next, "rmdir unlink"));
                if !is_quoted
                    && (is_or
                        || among(word, CONNECTIVES)
                        || (is_plain && after_interpreter)
                        || restarts)
                {
                    break;
                }
                call.push(word.to_owned());
                (end, ended) = (end + 1, is_last);
            }
            if !is_piped {
                *start = command.words[at].span.start;
            }
            self.locate(*start..command.words[end - 1].span.end);
            output = self.call(&call, if is_piped { input } else { "" });
            ends.push(command.words[end - 1].span.end);
            at = end;
        }
        (output, ends)
    }
}
