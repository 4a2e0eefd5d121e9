//! The hidden first line by which the bot knows its own text: `<!-- pitfall:v1 KIND key=value … -->`.

use std::collections::BTreeMap;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const OPENING: &str = "<!-- pitfall:v1 ";
/// Hyphens are encoded too: a value can then neither end the comment nor read as `GH-1`.
const VALUE: &AsciiSet = &NON_ALPHANUMERIC.remove(b',').remove(b'.');

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Marker {
    pub kind: String,
    fields: BTreeMap<String, String>,
}

impl Marker {
    pub fn new(kind: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            fields: BTreeMap::new(),
        }
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.fields.insert(key.to_owned(), value.to_string());
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(String::as_str)
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key)
            .unwrap_or_default()
            .split(',')
            .filter(|item| !item.is_empty())
    }

    /// The marker and the text under it. Only the first line counts, since quoted text may follow.
    pub fn split(body: &str) -> Option<(Self, &str)> {
        let (line, rest) = body.split_once('\n').unwrap_or((body, ""));
        let mut words = line
            .trim_end()
            .strip_prefix(OPENING)?
            .strip_suffix(" -->")?
            .split(' ');
        let kind = words.next()?.to_owned();
        let field = |word: &str| {
            word.split_once('=').map(|(key, value)| {
                (
                    key.to_owned(),
                    percent_decode_str(value).decode_utf8_lossy().into_owned(),
                )
            })
        };
        Some((
            Self {
                kind,
                fields: words.filter_map(field).collect(),
            },
            rest,
        ))
    }

    pub fn above(&self, text: &str) -> String {
        format!("{self}\n{}\n", text.trim_end())
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{OPENING}{}", self.kind)?;
        for (key, value) in &self.fields {
            write!(f, " {key}={}", utf8_percent_encode(value, VALUE))?;
        }
        f.write_str(" -->")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_value_survives_and_stays_hidden() {
        let marker = Marker::new("change").with("model", "a --> b\n@c");
        let body = marker.above("text");
        assert_eq!(
            body,
            "<!-- pitfall:v1 change model=a%20%2D%2D%3E%20b%0A%40c -->\ntext\n"
        );
        assert_eq!(
            Marker::split(&body.replace('\n', "\r\n")),
            Some((marker, "text\r\n"))
        );
        assert_eq!(Marker::split(&format!("quoted:\n{body}")), None);
    }
}
