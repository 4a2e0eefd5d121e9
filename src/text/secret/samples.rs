//! Telling the passwords that documentation makes up from those that somebody uses.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::heuristics::looks_random;
use super::scan::Secret;
use super::shapes::{HEADER_LOGIN, NAMED_VALUE, PASSWORD};

/// A password that holds one of these describes itself.
#[rustfmt::skip]
const TELLING_WORDS: &[&str] = &[
    "passw", "secret", "changeme", "changeit", "example", "sample", "dummy", "replace", "opensesame",
];

/// A password that is made of these and of digits is one that everybody knows. Each comes before
/// any that it starts with.
#[rustfmt::skip]
const STOCK_WORDS: &[&str] = &[
    "my", "your", "some", "the", "new", "old", "super", "very", "strong", "secure", "fake", "here",
    "testing", "test", "demo", "dev", "local", "default", "admin", "root", "toor", "username", "user",
    "guest", "pass", "pwd", "pw", "token", "key", "api", "app", "db", "postgres", "mysql", "redis",
    "mongo", "rabbit", "minio", "oracle", "tiger", "foo", "bar", "baz", "abcdef", "abcd", "abc", "xyz",
    "qwerty", "hunter", "letmein", "welcome",
];

/// The longest text that is taken for a sample.
const MAX_SAMPLE_BYTES: usize = 64;
/// The most digits that a sample adds to its words, unless they count up.
const MAX_STOCK_DIGITS: usize = 4;

/// Whether `secret`, which was found in `text`, only shows where a password goes.
pub(super) fn is_sample(secret: &Secret, text: &str) -> bool {
    let value = &text[secret.span.clone()];
    match secret.kind {
        NAMED_VALUE => is_sample_password(value),
        HEADER_LOGIN => password_in_login(value).is_some_and(|it| is_sample_password(&it)),
        PASSWORD => {
            let is_word = value.chars().all(|c| matches!(c, 'a'..='z' | '_' | '-'));
            is_sample_password(value)
                || is_port_and_query(value)
                || (is_word && starts_with_sample_host(&text[secret.span.end..]))
        }
        _ => false,
    }
}

/// The password in `user:password`, which is given in base64.
pub(super) fn password_in_login(encoded: &str) -> Option<String> {
    let bytes = STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).ok()?;
    let login = String::from_utf8(bytes).ok()?;
    let (_, password) = login.split_once(':')?;
    Some(password.to_owned())
}

fn is_sample_password(password: &str) -> bool {
    if password.len() > MAX_SAMPLE_BYTES {
        return false;
    }
    let lower = password.to_ascii_lowercase();
    let spelt: String = lower.chars().filter_map(as_letter).collect();
    TELLING_WORDS.iter().any(|word| spelt.contains(word))
        || (lower.contains("123456") && !looks_random(password))
        || is_stock(&lower)
        || is_stock(&spelt)
}

/// The letter that `c` is or stands for, as in `p@ssw0rd`.
fn as_letter(c: char) -> Option<char> {
    match c {
        '@' | '4' => Some('a'),
        '3' => Some('e'),
        '0' => Some('o'),
        '$' | '5' => Some('s'),
        _ => c.is_alphanumeric().then_some(c),
    }
}

fn is_stock(password: &str) -> bool {
    let letters = password.replace(|c: char| !c.is_alphabetic(), "");
    let mut rest = letters.as_str();
    while let Some(after) = STOCK_WORDS.iter().find_map(|word| rest.strip_prefix(word)) {
        rest = after;
    }
    let digits = password.bytes().filter(u8::is_ascii_digit).count();
    rest.len() <= 1 && (digits <= MAX_STOCK_DIGITS || password.contains("12345"))
}

/// Whether this is the middle of a link such as `http://host:80?to=ana@corp`.
fn is_port_and_query(value: &str) -> bool {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < value.len() && rest.starts_with('?') && rest.contains('=')
}

/// Whether the `@host` that `text` starts with is nobody's in particular.
fn starts_with_sample_host(text: &str) -> bool {
    let ends_host = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-' | '_');
    let host = text.split(ends_host).nth(1).unwrap_or_default();
    !host.contains('.') || host == "127.0.0.1" || host.split('.').any(|label| label == "example")
}
