//! An entry's file, as far as it could be read.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::confirmations::{self, Confirmation};
use super::field::Field;
use super::frontmatter::Frontmatter;
use super::id::EntryId;
use super::path::EntryPath;
use super::status::Status;
use super::yaml::{self, Kind, Node, Style};
use crate::base::date::{self, Date};
use crate::base::encoding::{self, Encoding};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::finding::Finding;
use crate::finding::rule::Rule;

/// One pitfall. Reading never fails: what went wrong is in `problems`, and a field that is absent
/// or has the wrong shape reads as empty.
#[derive(Debug)]
pub struct Entry {
    /// The file's whole text, which findings point into.
    pub source: Arc<Source>,
    pub front: Frontmatter,
    /// What went wrong in reading the file.
    pub problems: Vec<Finding>,
    path: EntryPath,
    id: EntryId,
    /// The file's bytes, if they are not the text in UTF-8.
    undecoded: Option<Vec<u8>>,
}

/// Enough about an entry to name it and find it again. Its JSON form is a contract.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq)]
pub struct Reference {
    pub id: EntryId,
    pub title: String,
    pub path: EntryPath,
}

/// The finding for a file that is not UTF-8. For a guess, it points at the first guessed character.
fn encoding_problem(source: &Arc<Source>, encoding: Encoding) -> Finding {
    let Encoding::Guessed(guess) = encoding else {
        let name = encoding.name();
        let message =
            format!("the file is saved in {name}, which GitHub shows as binary or garbled");
        return Finding::new(Rule::Encoding, source, 0..0, message, "save it as UTF-8");
    };
    let start = source.text.find(|c: char| !c.is_ascii()).unwrap_or(0);
    let span = start..source.text.ceil_char_boundary(start + 1);
    let message = format!("the file is {guess}");
    Finding::new(Rule::Encoding, source, span, message, "save it as UTF-8")
}

/// Reading.
impl Entry {
    /// Reads an entry from its file's bytes.
    pub fn read(path: EntryPath, bytes: Vec<u8>) -> Self {
        let bytes = match encoding::into_utf8(bytes) {
            Ok(text) => return Self::parse(path, text),
            Err(bytes) => bytes,
        };
        let (text, encoding) = encoding::decode(bytes.clone());
        let mut entry = Self::parse(path, text);
        entry.undecoded = Some(bytes);
        let problem = encoding_problem(&entry.source, encoding);
        let is_mixed = matches!(encoding, Encoding::Guessed(guess) if guess.is_mixed);
        if is_mixed || entry.source.text.contains(char::REPLACEMENT_CHARACTER) {
            entry.problems = vec![problem];
        } else {
            // The text is already decoded, so writing it back unchanged is the whole fix.
            entry.problems.push(problem.fixed_by(0..0, ""));
        }
        entry
    }

    /// Stands for a file that is over the limit, and so was not read.
    pub fn too_large(path: EntryPath) -> Self {
        let message = format!("the file is larger than {}", limits::ENTRY);
        let help = "keep the lines of a log that matter, and link to the rest";
        let problem = Finding::about_path(Rule::Limit, &path, message, help);
        let root = Node {
            span: 0..0,
            kind: Kind::Broken,
        };
        Self {
            source: problem.source.clone(),
            front: Frontmatter {
                root,
                yaml: 0..0,
                body: 0,
            },
            problems: vec![problem],
            path,
            id: EntryId::default(),
            undecoded: None,
        }
    }

    /// Reads an entry from its text.
    pub fn parse(path: EntryPath, text: impl Into<String>) -> Self {
        let source = Arc::new(Source::new(path.as_str(), text));
        let mut problems = Vec::new();
        let front = Frontmatter::parse(&source, &mut problems);
        let id = front.root.get(Field::Id.key()).and_then(Node::text);
        let id = EntryId::new(id.unwrap_or_default());
        Self {
            source,
            front,
            problems,
            path,
            id,
            undecoded: None,
        }
    }

    /// The file as it was read. A copy of these bytes has the same problems.
    pub fn bytes(&self) -> &[u8] {
        let text = self.source.text.as_bytes();
        self.undecoded.as_deref().unwrap_or(text)
    }

    /// The entry that this file would be with another text.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self::parse(self.path.clone(), text)
    }
}

/// Any field, for code that goes through the table of fields or points into the file.
impl Entry {
    /// The field's value in the YAML tree, if the entry has the field.
    pub fn node(&self, field: Field) -> Option<&Node> {
        self.front.root.get(field.key())
    }

    /// Whether the entry has the field, whatever its value.
    pub fn has(&self, field: Field) -> bool {
        self.node(field).is_some()
    }

    /// Where the field's value is. Without the field it is the empty span that means the whole file.
    pub fn span(&self, field: Field) -> Span {
        self.node(field).map_or(0..0, |node| node.span.clone())
    }

    /// The field's text. It is empty when the field is absent, null or not text.
    pub fn text(&self, field: Field) -> &str {
        self.node(field).and_then(reader(field)).unwrap_or_default()
    }

    /// The texts in a field that is a list.
    pub fn list(&self, field: Field) -> Texts<'_> {
        let items = self.node(field).map(Node::items).unwrap_or_default();
        items.iter().filter_map(reader(field))
    }

    /// The field's day, if it is one.
    pub fn date(&self, field: Field) -> Option<Date> {
        date::parse(self.text(field))
    }

    /// Visits each value in double quotes that holds a backslash, and so reads otherwise than it
    /// is written.
    pub fn escaped_values<'a>(&'a self, mut visit: impl FnMut(&'a Node, &'a str)) {
        let bytes = self.source.text.as_bytes();
        let has_backslash = |span: &Span| memchr::memchr(b'\\', &bytes[span.clone()]).is_some();
        if !has_backslash(&self.front.yaml) {
            return;
        }
        self.front.root.scalars(&mut |node, text| {
            if node.style() == Some(Style::DoubleQuoted) && has_backslash(&node.span) {
                visit(node, text);
            }
        });
    }
}

/// How a field's values are read. As the name of a topic, `null` is a word.
fn reader(field: Field) -> fn(&Node) -> Option<&str> {
    if field.is_label() {
        Node::text
    } else {
        Node::stated_text
    }
}

/// The texts of a list's items.
pub type Texts<'a> = std::iter::FilterMap<std::slice::Iter<'a, Node>, fn(&Node) -> Option<&str>>;

/// What the entry is and says.
impl Entry {
    pub fn path(&self) -> &EntryPath {
        &self.path
    }

    /// The folder that the file is in. Readers go by this, and `check` holds the field to it.
    pub fn category(&self) -> &str {
        self.path.category()
    }

    /// The file's name without its extension.
    pub fn slug(&self) -> &str {
        self.path.slug()
    }

    pub fn id(&self) -> &EntryId {
        &self.id
    }

    pub fn title(&self) -> &str {
        self.text(Field::Title)
    }

    pub fn tags(&self) -> Texts<'_> {
        self.list(Field::Tags)
    }

    /// Whether the entry has this tag, in any case.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own.eq_ignore_ascii_case(tag))
    }

    pub fn symptoms(&self) -> Texts<'_> {
        self.list(Field::Symptoms)
    }

    pub fn root_cause(&self) -> &str {
        self.text(Field::RootCause)
    }

    pub fn fix(&self) -> &str {
        self.text(Field::Fix)
    }

    /// The `code` inside `fix_code`.
    pub fn fix_code(&self) -> Option<&Node> {
        self.node(Field::FixCode)?.get("code")
    }

    /// Whether the author has acknowledged a dangerous command, with `fix_unsafe: true`.
    pub fn is_unsafe(&self) -> bool {
        yaml::boolean(self.text(Field::FixUnsafe)) == Some(true)
    }

    /// The Markdown under the frontmatter.
    pub fn body(&self) -> &str {
        &self.source.text[self.front.body..]
    }

    /// The body without the log of confirmations that ends it.
    pub fn body_without_log(&self) -> &str {
        let body = self.body();
        &body[..confirmations::start(body)]
    }

    pub fn reference(&self) -> Reference {
        Reference {
            id: self.id.clone(),
            title: self.title().to_owned(),
            path: self.path.clone(),
        }
    }
}

/// Where the entry is in its life.
impl Entry {
    pub fn created(&self) -> Option<Date> {
        self.date(Field::Created)
    }

    /// The id in `superseded_by`, as it is spelled.
    pub fn successor_id(&self) -> Option<EntryId> {
        self.is_superseded()
            .then(|| EntryId::new(self.text(Field::SupersededBy)))
    }

    fn is_superseded(&self) -> bool {
        !yaml::is_null(self.text(Field::SupersededBy).trim())
    }

    /// The entry's status. `superseded_by` alone decides whether it is superseded, since that is
    /// what readers follow.
    pub fn status(&self) -> Status {
        if self.is_superseded() {
            return Status::Superseded;
        }
        match Status::from_name(self.text(Field::Status)) {
            Some(Status::Superseded) | None => Status::Active,
            Some(stated) => stated,
        }
    }

    /// How many people have reproduced the entry, by its count or its list of pull requests.
    pub fn verified_count(&self) -> u64 {
        let listed = self
            .node(Field::VerificationPrs)
            .map_or(0, |list| list.items().len());
        // It is read as a float, because a schema accepts `2.0` and `1e3` as integers.
        let stated: f64 = self.text(Field::VerifiedCount).parse().unwrap_or(0.0);
        (stated as u64).max(listed as u64)
    }

    /// The log of confirmations with its heading, or nothing.
    pub fn log(&self) -> &str {
        let body = self.body();
        &body[confirmations::start(body)..]
    }

    /// The dated lines of the log, in the order they were added.
    pub fn confirmations(&self) -> impl DoubleEndedIterator<Item = Confirmation<'_>> {
        self.log().lines().filter_map(Confirmation::parse)
    }
}
