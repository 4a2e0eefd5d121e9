//! One pitfall, as far as it could be read.

pub mod edit;
pub mod frontmatter;
pub mod yaml;

use std::sync::Arc;

use serde::Serialize;

use crate::base::date::{self, Date};
use crate::base::encoding::{self, Encoding};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::entry::frontmatter::Frontmatter;
use crate::entry::yaml::{Kind, Node, Style};
use crate::finding::Finding;
use crate::finding::rule::Rule;

/// The heading of the body's log of who tried the entry, and with what result.
pub const CONFIRMATIONS: &str = "## Confirmations";

#[derive(Debug)]
pub struct Entry {
    pub source: Arc<Source>,
    pub front: Frontmatter,
    /// What went wrong in reading it.
    pub problems: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Active,
    FixedUpstream,
    Stale,
    Superseded,
    Retired,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::FixedUpstream => "fixed-upstream",
            Self::Stale => "unverified-stale",
            Self::Superseded => "superseded",
            Self::Retired => "retired",
        }
    }
}

/// Enough to find an entry again.
#[derive(Clone, Debug, Serialize, serde::Deserialize, PartialEq, Eq)]
pub struct Reference {
    pub id: String,
    pub title: String,
    pub path: String,
}

impl Entry {
    /// `bytes` is `None` for a file over the limit.
    pub fn read(path: String, bytes: Option<Vec<u8>>) -> Self {
        let Some(bytes) = bytes else {
            let message = format!("the file is larger than {}", limits::ENTRY);
            let problem = Finding::about_path(
                Rule::Limit,
                &path,
                message,
                "keep the lines of a log that matter, and link to the rest",
            );
            let front = Frontmatter {
                root: Node {
                    span: 0..0,
                    kind: Kind::Broken,
                },
                yaml: 0..0,
                body: 0,
            };
            return Self {
                source: problem.source.clone(),
                front,
                problems: vec![problem],
            };
        };
        let (text, encoding) = encoding::decode(bytes);
        let mut entry = Self::parse(path, text);
        let span = match encoding {
            Encoding::Utf8 => return entry,
            Encoding::Utf16 | Encoding::Utf32 => 0..0,
            Encoding::Latin1 { at } | Encoding::Legacy { at } => {
                at..entry.source.text.ceil_char_boundary(at + 1)
            }
        };
        let message = format!(
            "the file is saved in {}, which GitHub shows as binary or garbled",
            encoding.name()
        );
        let problem = Finding::new(
            Rule::Encoding,
            &entry.source,
            span,
            message,
            "save it as UTF-8",
        );
        if matches!(encoding, Encoding::Legacy { .. })
            || entry.source.text.contains(char::REPLACEMENT_CHARACTER)
        {
            entry.problems = vec![problem];
        } else {
            // The text is already decoded, so writing it back unchanged is the whole fix.
            entry.problems.push(problem.fixed_by(0..0, ""));
        }
        entry
    }

    pub fn parse(path: impl Into<String>, text: impl Into<String>) -> Self {
        let source = Arc::new(Source::new(path, text));
        let mut problems = Vec::new();
        let front = Frontmatter::parse(&source, &mut problems);
        Self {
            source,
            front,
            problems,
        }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn folder(&self) -> &str {
        self.path().split('/').nth(1).unwrap_or_default()
    }

    pub fn slug(&self) -> &str {
        self.path()
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .trim_end_matches(".md")
    }

    pub fn node(&self, key: &str) -> Option<&Node> {
        self.front.root.get(key)
    }

    /// Empty when the field is absent or is not text.
    pub fn text(&self, key: &str) -> &str {
        self.node(key).and_then(Node::text).unwrap_or_default()
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.node(key)
            .map(Node::items)
            .unwrap_or_default()
            .iter()
            .filter_map(Node::text)
    }

    pub fn date(&self, key: &str) -> Option<Date> {
        date::parse(self.text(key))
    }

    pub fn id(&self) -> &str {
        self.text("id").trim()
    }

    /// Enough of the id to name the entry in a command.
    pub fn short_id(&self) -> &str {
        &self.id()[..self.id().floor_char_boundary(8)]
    }

    pub fn title(&self) -> &str {
        self.text("title")
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.front.body..]
    }

    /// The body in two parts: what it advises, and the log of confirmations that ends it.
    pub fn advice_and_log(&self) -> (&str, &str) {
        let body = self.body();
        let starts_log = |&at: &usize| {
            (at == 0 || body[..at].ends_with('\n'))
                && !body[at + CONFIRMATIONS.len()..].contains("\n#")
        };
        body.split_at(
            body.rfind(CONFIRMATIONS)
                .filter(starts_log)
                .unwrap_or(body.len()),
        )
    }

    /// Visits each value in double quotes that holds a backslash, and so reads otherwise than it is written.
    pub fn escaped_values<'a>(&'a self, mut visit: impl FnMut(&'a Node, &'a str)) {
        let has_backslash = |span: &Span| {
            memchr::memchr(b'\\', self.source.text[span.clone()].as_bytes()).is_some()
        };
        if has_backslash(&self.front.yaml) {
            self.front.root.scalars(&mut |node, text| {
                if node.style() == Some(Style::DoubleQuoted) && has_backslash(&node.span) {
                    visit(node, text);
                }
            });
        }
    }

    pub fn fix_code(&self) -> Option<&Node> {
        self.node("fix_code")?.get("code")
    }

    pub fn is_unsafe(&self) -> bool {
        yaml::boolean(self.text("fix_unsafe")) == Some(true)
    }

    pub fn successor_id(&self) -> Option<&str> {
        Some(self.text("superseded_by").trim()).filter(|id| !yaml::is_null(id))
    }

    pub fn verified_count(&self) -> u64 {
        let listed = self
            .node("verification_prs")
            .map_or(0, |list| list.items().len() as u64);
        // Read as a float, because a schema accepts `2.0` and `1e3` as integers.
        (self.text("verified_count").parse::<f64>().unwrap_or(0.0) as u64).max(listed)
    }

    pub fn status(&self) -> Status {
        let stated = [Status::FixedUpstream, Status::Stale, Status::Retired]
            .into_iter()
            .find(|status| status.name() == self.text("status"));
        if self.successor_id().is_some() {
            Status::Superseded
        } else {
            stated.unwrap_or(Status::Active)
        }
    }

    pub fn reference(&self) -> Reference {
        Reference {
            id: self.id().into(),
            title: self.title().into(),
            path: self.path().into(),
        }
    }
}
