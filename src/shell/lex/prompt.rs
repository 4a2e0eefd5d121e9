//! The prompts that come along when a terminal's text is pasted.

use crate::base::byte_set::ByteSet;

/// How far into a line a prompt is looked for.
const MAX_PROMPT_BYTES: usize = 100;

/// Prompts that are one sign.
const SIGNS: &[&str] = &["$", "%", "❯", "➜", "λ", "»", ">>>", "PS>", "DISKPART>"];

/// The length of the prompt that `text` starts with, or zero.
pub fn prompt_length(text: &str) -> usize {
    let head = &text[..text.floor_char_boundary(MAX_PROMPT_BYTES)];
    if !may_hold_prompt(head) {
        return 0;
    }
    let line = head.split_once('\n').map_or(head, |(line, _)| line);
    match strip_prompt(strip_environment(line.trim_start())) {
        Some(command) => line.len() - command.len(),
        None => 0,
    }
}

/// Whether the first line has a sign that some prompt ends with. Few lines do.
fn may_hold_prompt(text: &str) -> bool {
    static ENDINGS: ByteSet = ByteSet::of(b"$%#>\n");
    let first = text
        .bytes()
        .find(|&byte| ENDINGS.has(byte) || !byte.is_ascii());
    first.is_some_and(|byte| byte != b'\n')
}

/// `line` without the name of a virtual environment, such as `(venv) `.
fn strip_environment(line: &str) -> &str {
    match line.split_once(") ") {
        Some((_, rest)) if line.starts_with('(') => rest,
        _ => line,
    }
}

/// What follows the prompt, if `line` starts with one.
fn strip_prompt(line: &str) -> Option<&str> {
    let (first, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
    // Before a path, `>` is a redirection that empties the file.
    let is_angle = first == ">" && !rest.trim_start().starts_with(['/', '~', '$', '.', '"']);
    if is_angle || SIGNS.contains(&first) {
        return Some(rest);
    }
    // `PS C:\src>` and `C:\src>`
    let is_cmd = first.get(1..3) == Some(":\\") && line.contains('>') && !line.contains(" >");
    if first == "PS" || is_cmd {
        return line.split_once('>').map(|(_, command)| command);
    }
    // `[user@host src]$`
    if first.starts_with('[') && first.contains('@') {
        let (_, after) = line.split_once(']')?;
        return after.strip_prefix(['$', '#']);
    }
    // `user@host:~$`, `~/src%` and `bash-5.2#`
    let names_a_place =
        first.contains('@') || first.starts_with(['~', '/']) || first.starts_with("bash-");
    if names_a_place && first.ends_with(['$', '#', '%']) {
        return Some(rest);
    }
    None
}
