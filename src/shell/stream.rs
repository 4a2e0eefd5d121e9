//! The marks that stand for unknown text. They are Unicode noncharacters, so real text has none.

/// Whatever a server sent.
pub const REMOTE: char = '\u{fdd0}';
/// Text that a reviewer saw only in base64 or hex.
pub const DECODED: char = '\u{fdd1}';
/// A key, a credentials file or the environment.
pub const SECRET: char = '\u{fdd2}';
/// Whatever the other end of a raw connection says.
pub const SOCKET: char = '\u{fdd3}';
/// The output of a shell that takes its commands from standard input.
pub const SHELL: char = '\u{fdd4}';
pub const UNKNOWN: char = '\u{fdd5}';
/// Before a path: everything under it, as `find` lists it.
pub const TREE: char = '\u{fdd6}';
/// Before some text: the name of a file that holds that text, as `<(…)` gives.
pub const FILE: char = '\u{fdd7}';

/// In a lexed word, the place of a `$(…)`.
pub const HOLE: char = '\u{fdd8}';
/// In a lexed word, the place of a `<(…)`.
pub const FILE_HOLE: char = '\u{fdd9}';
/// In a lexed word, a `$` that quoting protects.
pub const LITERAL_DOLLAR: &str = "\u{fdda}";

/// Marks of code that nobody has read.
pub const UNREAD: [char; 3] = [SOCKET, REMOTE, DECODED];

/// What is left of `text` after a filter whose effect is not modelled.
pub fn marks(text: &str) -> String {
    let mut kept = String::from(UNKNOWN);
    if !text.is_ascii() && text != kept {
        kept.extend(
            [REMOTE, DECODED, SECRET, SOCKET, SHELL]
                .into_iter()
                .filter(|&mark| text.contains(mark)),
        );
    }
    kept
}
