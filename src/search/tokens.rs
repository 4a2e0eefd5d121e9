//! Text to terms. `templates/site/search.js` does the same in the browser, and a test holds the two together.

use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

/// English function words. Negations stay, since errors turn on them.
pub const STOP_WORDS: &str = "a about after all also am an and any are as at be because been being but by can could did do does for from \
    had has have he her him his how i if in into is it its just me my of on or our s she should so some t than that the their them then \
    there these they this those to us was we were what when where which while who why will with would you your";

/// A line of a stack trace in Python, JavaScript, the JVM, .NET, Ruby, Go, Rust or a debugger.
pub const FRAME: &str = r#"^\s*(?:Traceback \(|goroutine \d|at \S.*(?:\)|:\d+)\s*\{?\s*$|from \S+:\d+|#\d+ +0x|\d+: +\S+::|\S+\.(?:go|py|rb):\d+(?::in |: in | \+0x)|\.\.\. \d+ more)"#;
/// Python follows this line with the line of code, indented further.
pub const PYTHON_FRAME: &str = r#"File "[^"]*", line \d+"#;
pub const COLOUR: &str = r"(?:\x1b|\\x1b|\\u001b|\\033|\\e|\^\[)\[[0-9;?]*[A-Za-z]";

/// Calls `visit` with each word, and whether it is part of a path or address. Numbers and ids are left out.
pub fn words<'a>(text: &'a str, mut visit: impl FnMut(&'a str, bool)) {
    for chunk in text.split_ascii_whitespace() {
        if chunk.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            visit(chunk, false);
            continue;
        }
        let bare = chunk.trim_start_matches(['"', '\'', '`', '(', '[', '<']);
        let is_path = bare.starts_with(['/', '~'])
            || bare.starts_with("./")
            || bare.starts_with("../")
            || bare.contains(":\\")
            || bare.matches('/').nth(1).is_some();
        let mut rest = chunk;
        while let Some(start) = rest.find(is_word_character) {
            let in_number =
                rest[..start].ends_with(['.', ':', '-', ',', '#']) && rest.len() < chunk.len();
            let is_spaceless = rest[start..].starts_with(is_cjk);
            let end = rest[start..]
                .find(|c| !is_word_character(c) || is_cjk(c) != is_spaceless)
                .map_or(rest.len(), |length| start + length);
            if !is_volatile(&rest[start..end], in_number) {
                visit(&rest[start..end], is_path);
            }
            rest = &rest[end..];
        }
    }
}

/// As `words`, for a query: colour codes are dropped, and words in stack frames count as those in paths do.
pub fn query_words(query: &str, mut visit: impl FnMut(&str, bool)) {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [FRAME, PYTHON_FRAME, COLOUR].map(|pattern| {
            Regex::new(&pattern.replace(r"\d", "[0-9]"))
                .expect("the patterns in this file are valid")
        })
    });
    let [frame, python_frame, colour] = &*PATTERNS;
    let mut frame_indent = None;
    for line in colour.replace_all(query, "").lines() {
        let indent = line.len() - line.trim_start().len();
        if python_frame.is_match(line) {
            frame_indent = Some(indent);
        } else {
            frame_indent = frame_indent.filter(|&outer| indent > outer);
        }
        let is_frame = frame_indent.is_some() || frame.is_match(line);
        words(line, |word, is_path| visit(word, is_path || is_frame));
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{e00}'..='\u{e7f}')
}

/// Three digits alone are a status or exit code, and a few letters with a few digits an error code.
fn is_volatile(word: &str, in_number: bool) -> bool {
    match word.bytes().filter(u8::is_ascii_digit).count() {
        0 => word.len() > 60 && word.is_ascii(),
        digits if digits == word.len() => digits != 3 || in_number,
        digits => {
            word.starts_with(|c: char| c.is_ascii_digit())
                || digits > 5
                || (word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
                || word.len() > 40
                || (word.len() > 14 && digits > 2)
        }
    }
}

/// The terms that a word stands for: an identifier whole and in parts, Chinese or Japanese in pairs of characters.
pub fn terms(word: &str) -> Vec<String> {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    static STOP: LazyLock<rustc_hash::FxHashSet<&str>> =
        LazyLock::new(|| STOP_WORDS.split(' ').collect());

    let letters: Vec<char> = word.chars().collect();
    if word.starts_with(is_cjk) {
        return letters
            .windows(2.min(letters.len()))
            .map(String::from_iter)
            .collect();
    }
    let mut spaced = String::new();
    for (at, &c) in letters.iter().enumerate() {
        let (before, after) = (letters[at.saturating_sub(1)], letters.get(at + 1));
        let starts_part = at > 0
            && c.is_uppercase()
            && (before.is_lowercase()
                || (before.is_uppercase()
                    && after.is_some_and(|next| next.is_lowercase() && *next != 's')));
        spaced.extend(
            starts_part
                .then_some('_')
                .into_iter()
                .chain(c.to_lowercase()),
        );
    }
    let parts: Vec<&str> = spaced.split('_').filter(|part| !part.is_empty()).collect();
    let whole = (parts.len() > 1).then(|| parts.concat());
    let stem = |part: &str| {
        if part.bytes().all(|byte| byte.is_ascii_lowercase()) {
            STEMMER.stem(part).into_owned()
        } else {
            part.to_owned()
        }
    };
    whole
        .as_deref()
        .into_iter()
        .chain(parts.iter().copied().filter(|part| !STOP.contains(part)))
        .map(stem)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(query: &str) -> String {
        let mut all = Vec::new();
        query_words(query, |word, is_weak| {
            all.extend(
                terms(word)
                    .into_iter()
                    .map(|term| if is_weak { format!("({term})") } else { term }),
            )
        });
        all.join(" ")
    }

    #[test]
    fn identifiers_and_codes_stay_and_particulars_go() {
        assert_eq!(
            read("\x1b[31mTypeError\x1b[0m: max_tokens is missing"),
            "typeerror type error maxtoken max token miss"
        );
        assert_eq!(
            read("2026-03-04T10:00:00.123Z 429 TS2769 in 3f2b8c1e after 30s"),
            "429 ts2769"
        );
        assert_eq!(read("权限不足error"), "权限 限不 不足 error");
    }

    #[test]
    fn frames_and_paths_are_weak() {
        assert_eq!(
            read("  File \"a.py\", line 3, in go\n    run()\nKeyError: /srv/app"),
            "(file) (py) (line) (go) (run) keyerror key error (srv) (app)"
        );
        assert_eq!(
            read("    at load (x.js:1:2)\nat least one"),
            "(load) (x) (js) least one"
        );
    }
}
