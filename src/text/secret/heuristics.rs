//! Telling a real credential from a sample, a placeholder or a name in code.

/// Parts of a token that show that somebody made it up.
const PLACEHOLDER_WORDS: &[&str] = &[
    "example",
    "xxxxx",
    "redacted",
    "placeholder",
    "your_",
    "your-",
    "yourtoken",
    "0000000000000000",
];

/// How much of a token is searched for those. A key block is long enough to spell one by chance.
const MAX_PLACEHOLDER_BYTES: usize = 120;

/// What documentation writes in the place of a password, sometimes after `my`.
const SAMPLE_PASSWORDS: &[&str] = &[
    "password",
    "pass",
    "passwd",
    "pwd",
    "pw",
    "secret",
    "token",
    "changeme",
    "x-oauth-basic",
];

/// A shorter text has too few changes to judge by.
const MIN_RANDOM_LENGTH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Lower,
    Upper,
    Digit,
}

impl Class {
    fn of(byte: u8) -> Option<Self> {
        match byte {
            b'a'..=b'z' => Some(Self::Lower),
            b'A'..=b'Z' => Some(Self::Upper),
            b'0'..=b'9' => Some(Self::Digit),
            _ => None,
        }
    }

    fn is_in(self, text: &str) -> bool {
        text.bytes().any(|byte| Self::of(byte) == Some(self))
    }
}

/// Whether capitals, small letters and digits follow each other as by chance, and not as in words.
pub(super) fn looks_random(text: &str) -> bool {
    let classes: Vec<Class> = text.bytes().filter_map(Class::of).collect();
    let length = classes.len();
    let has_both_cases = Class::Lower.is_in(text) && Class::Upper.is_in(text);
    if length < MIN_RANDOM_LENGTH || !has_both_cases || is_wordy(text, length) {
        return false;
    }
    // A capital that starts a word is no change.
    let changes = classes
        .windows(2)
        .filter(|pair| pair[0] != pair[1] && *pair != [Class::Upper, Class::Lower])
        .count();
    let max_average_run = if Class::Digit.is_in(text) { 4 } else { 3 };
    changes * max_average_run >= length
}

/// Whether several syllables make up at least 30% of the text's `length` letters and digits.
fn is_wordy(text: &str, length: usize) -> bool {
    let syllables = text
        .split(|c: char| !c.is_ascii_lowercase())
        .filter(|run| run.len() >= 3 && run.contains(['a', 'e', 'i', 'o', 'u']));
    let letters: usize = syllables.clone().map(str::len).sum();
    syllables.count() > 1 && letters * 10 >= length * 3
}

/// Whether a token was made up to stand for a real one.
pub(super) fn is_placeholder(secret: &str) -> bool {
    let start = secret[..secret.floor_char_boundary(MAX_PLACEHOLDER_BYTES)].to_ascii_lowercase();
    PLACEHOLDER_WORDS.iter().any(|word| start.contains(word))
}

/// Whether the `value` that ends an `assignment` to a name such as `password` is a credential.
pub(super) fn is_real_value(assignment: &str, value: &str) -> bool {
    let name = &assignment[..assignment.len() - value.len()];
    // After a name in small letters, a mixed value may well be code.
    let cannot_be_code = !name.contains(char::is_lowercase) || name.starts_with("curl");
    let is_mixed =
        Class::Digit.is_in(value) && Class::Lower.is_in(value) && Class::Upper.is_in(value);
    let is_hex = value.len() >= 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    looks_random(value)
        || (is_mixed && cannot_be_code)
        || (is_hex && name.to_ascii_lowercase().contains("key"))
}

/// Whether the `password` in a `link`, which starts at its `://`, is a credential.
pub(super) fn is_real_password(link: &str, password: &str) -> bool {
    let is_git_login = link.starts_with("://git@");
    let repeats_user = link.starts_with(&format!("://{password}:"));
    !(is_git_login || repeats_user || is_variable(password) || is_sample_password(password))
}

/// Whether a password that holds a slash is one. It could as well be a port and a path.
pub(super) fn is_real_password_with_slash(_link: &str, password: &str) -> bool {
    let is_port_and_path = password
        .trim_start_matches(char::is_numeric)
        .starts_with('/');
    looks_random(password) && !is_port_and_path
}

/// Whether a shell, a template or the reader is meant to fill this in.
fn is_variable(password: &str) -> bool {
    password.starts_with(['<', '{', '[', '*', '.', '…'])
        || (password.starts_with('$') && !looks_random(password))
        || (password.starts_with('%') && password.ends_with(['%', 's']))
        || password.chars().all(|c| matches!(c, 'A'..='Z' | '_' | 'x'))
}

fn is_sample_password(password: &str) -> bool {
    let word = password.to_ascii_lowercase();
    SAMPLE_PASSWORDS.contains(&word.strip_prefix("my").unwrap_or(&word))
}
