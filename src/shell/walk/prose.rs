//! Commands in the middle of sentences: where one starts, and where the sentence takes over again.

use std::sync::LazyLock;

use crate::shell::args::program_name;
use crate::shell::clues::Clues;
use crate::shell::hazards;
use crate::shell::languages::{is_interpreter, is_shell};
use crate::shell::lex::Word;
use crate::shell::paths;

/// Words that show that the sentence has gone on.
const CONNECTIVES: &[&str] = &[
    "and", "then", "or", "but", "to", "if", "when", "while", "which", "that", "so", "because",
    "before", "after", "once", "until", "unless", "on", "in", "into", "as", "at", "with",
    "without", "from", "for", "is", "are", "was", "will", "would", "can", "should", "it", "the",
    "a", "an", "again", "instead", "first", "now", "—", "–",
];

const OPENING_PUNCTUATION: [char; 6] = ['“', '‘', '«', '"', '\'', '`'];
const CLOSING_PUNCTUATION: [char; 12] = [
    '.', ',', '!', '?', '”', '’', '»', '。', '，', '"', '\'', '`',
];

/// Words after which a path is only mentioned.
#[rustfmt::skip]
const MENTIONS: &[&str] = &[
    "to", "in", "at", "into", "as", "from", "of", "file", "edit", "open", "read", "inspect",
    "review", "see", "check", "delete", "remove",
];

/// Whether prose is worth lexing. Nearly every hazard needs a path, a pipe, a redirection, a call
/// or an option, and most sentences have none.
pub fn may_hold_command(text: &str) -> bool {
    #[rustfmt::skip]
    const CLUES: &[&str] = &[
        "vremove ", "vgremove ", " destroy ", "diskutil ", "csrutil ", "setenforce ", "userdel ",
        "vssadmin ",
    ];
    static SEARCHER: LazyLock<Clues> = LazyLock::new(|| Clues::new(CLUES));
    memchr::memchr3(b'|', b'/', b'\\', text.as_bytes()).is_some()
        || memchr::memchr3(b'~', b'$', b'>', text.as_bytes()).is_some()
        || text.contains(" -")
        || text.contains("()")
        || SEARCHER.occur_in(text)
}

/// Whether a command starts at the word `at` of a sentence, given the words around it.
pub fn starts_command_at(values: &[String], at: usize) -> bool {
    let word = as_program(&values[at]);
    if word == "format" {
        let next = values.get(at + 1);
        return next.is_some_and(|next| next.starts_with('/') || paths::is_drive(next));
    }
    if word.starts_with("./")
        && let Some(previous) = values[..at].last()
    {
        return !MENTIONS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(previous));
    }
    starts_command(word)
}

/// Whether `word` is taken for the start of a command when it comes in a sentence.
pub fn starts_command(word: &str) -> bool {
    let name = program_name(word);
    word.starts_with("./")
        || (word.starts_with('$') && !word.contains('/'))
        || matches!(&*name, "sudo" | "doas")
        || hazards::is_prose_starter(&name)
        || is_interpreter(&name)
}

/// A word of a sentence as a program's name, without what the sentence put around it.
fn as_program(value: &str) -> &str {
    // Languages that have no spaces between words run straight into a command.
    Token::unpunctuated(value)
        .text
        .trim_start_matches(|c: char| c.is_alphabetic() && !c.is_ascii())
}

/// The command that starts at the first of `words`, up to where the sentence takes over. `values`
/// are the words' expansions, and the result has one item for each word that it uses.
pub fn take_command(words: &[Word], values: &[String]) -> Vec<String> {
    let mut command = vec![as_program(&values[0]).to_owned()];
    if Token::unpunctuated(&values[0]).ends_command {
        return command;
    }
    for (at, value) in values.iter().enumerate().skip(1) {
        if words[at].quoted {
            command.push(value.clone());
            continue;
        }
        let token = Token::unpunctuated(value);
        if sentence_resumes(&command, token.text, values.get(at + 1)) {
            break;
        }
        command.push(token.text.to_owned());
        if token.ends_command {
            break;
        }
    }
    command
}

/// Whether `word`, which comes after `command` and before `next`, is no argument of that command.
fn sentence_resumes(command: &[String], word: &str, next: Option<&String>) -> bool {
    if CONNECTIVES.contains(&word) {
        return true;
    }
    // In "rm / rmdir", the slash means "or".
    if word == "/" {
        return next
            .is_some_and(|next| starts_command(next) || next == "rmdir" || next == "unlink");
    }
    if !word.chars().all(char::is_alphabetic) {
        return false;
    }
    // After `sh`, a plain word is far more often English than a script's name.
    if let Some(last) = command.last()
        && is_interpreter(&program_name(last))
        && !matches!(last.as_str(), "eval" | "iex")
    {
        return true;
    }
    // One program's name straight after another's starts afresh, unless the first is a wrapper.
    let [only] = command else { return false };
    let is_wrapper = matches!(only.as_str(), "sudo" | "doas" | "xargs" | "env");
    !is_wrapper && starts_command(word) && !is_shell(word)
}

/// A word without the sentence's punctuation.
struct Token<'a> {
    text: &'a str,
    /// Whether punctuation followed it, which ends a command.
    ends_command: bool,
}

impl<'a> Token<'a> {
    fn unpunctuated(word: &'a str) -> Self {
        let word = word.trim_start_matches(OPENING_PUNCTUATION);
        let mut text = word.trim_end_matches(CLOSING_PUNCTUATION);
        // The colons of `C:` and `user@host:` belong to them.
        if text.len() > "C:".len() && !text.contains('@') {
            text = text.trim_end_matches(':');
        }
        // A word of nothing but punctuation, such as `.`, may be a path.
        if text.is_empty() {
            text = word;
        }
        Self {
            text,
            ends_command: text.len() < word.len(),
        }
    }
}
