//! One amendment as it was typed, and which entry and field its words mean.

use anyhow::Result;

use crate::base::refusal::refuse;
use crate::entry::Field;
use crate::front::bot::arguments::{Arguments, split_first_word, without_backticks};
use crate::front::bot::syntax::{Block, Line, PREFIX};
use crate::registry::policy::schema::Schema;
use crate::text::{self, quote};

const BODY: &str = "body";
const SLUG: &str = "slug";

/// What an amendment does to its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Set,
    Unset,
    Add,
    Remove,
}

/// One `set`, `unset`, `add` or `remove`. Only a schema can say which of its words is the field.
#[derive(Clone)]
pub struct Amendment {
    verb: Verb,
    /// `[ENTRY] FIELD VALUE`, with the text under it.
    words: Line,
    pub(super) spelling: Spelling,
}

/// Where an amendment was typed, so that a refusal names what to type there.
#[derive(Clone, Copy, Default)]
pub(super) enum Spelling {
    #[default]
    Comment,
    Flag,
}

impl Spelling {
    /// These words as a quoted command, such as `/pitfall set fix` or `--set fix`.
    pub(super) fn command(self, words: &str) -> String {
        match self {
            Self::Comment => quote(&format!("{PREFIX} {words}")),
            Self::Flag => quote(&format!("--{words}")),
        }
    }
}

/// The part of an entry that an amendment changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A top-level key of the frontmatter.
    Key(String),
    /// A key inside another, such as `applies_to.tool`, and the keys that lead down to it.
    Inner(String, Vec<String>),
    /// The Markdown under the frontmatter.
    Body,
    /// The file's name.
    Slug,
}

/// An amendment whose words have been read by a schema.
pub(super) struct Request<'a> {
    pub verb: Verb,
    /// The name of the entry, if one was given.
    pub entry: Option<&'a str>,
    pub target: Target,
    /// What follows the field's name, with the text under it.
    pub value: Line,
    pub spelling: Spelling,
}

impl Amendment {
    /// Reads `[ENTRY] FIELD VALUE`.
    pub(in crate::front::bot) fn parse(verb: Verb, arguments: Arguments) -> Result<Self> {
        arguments.first_word()?;
        Ok(Self {
            verb,
            words: arguments.remainder(),
            spelling: Spelling::Comment,
        })
    }

    /// The amendment of a command-line flag, whose value is taken just as it is.
    pub fn of_flag(verb: Verb, field: &str, value: Option<&str>) -> Result<Self> {
        if field.contains(char::is_whitespace) {
            refuse!(
                "{} is no field; give the field and its value as two arguments",
                quote(field)
            );
        }
        let block = value.map(|value| Block {
            text: value.to_owned(),
            is_alone: true,
            ..Block::default()
        });
        Ok(Self {
            verb,
            words: Line {
                text: field.to_owned(),
                block,
                below: String::new(),
                is_hidden: false,
                is_misplaced: false,
            },
            spelling: Spelling::Flag,
        })
    }

    /// Reads the words. `is_entry` says which of the first two is misspelt, if neither is a field.
    pub(super) fn read(
        &self,
        schema: &Schema,
        is_entry: impl Fn(&str) -> bool,
    ) -> Result<Request<'_>> {
        let (first, after_first) = split_first_word(&self.words.text);
        let (second, after_second) = split_first_word(after_first);
        let targets = (Target::named(first, schema), Target::named(second, schema));
        let (entry, target, rest) = match targets {
            (Some(target), _) => (None, target, after_first),
            (None, Some(target)) => (Some(without_backticks(first)), target, after_second),
            _ if !second.is_empty() && is_entry(first) => return refuse_field(second, schema),
            _ => return refuse_field(first, schema),
        };
        if target.field().is_some_and(Field::is_managed) {
            refuse!(
                "{} cannot be set by hand; counts rise with `verify`, and ids never change",
                quote(&target.name())
            );
        }
        Ok(Request {
            verb: self.verb,
            spelling: self.spelling,
            entry,
            target,
            value: Line {
                text: rest.to_owned(),
                ..self.words.clone()
            },
        })
    }
}

impl Target {
    /// What a typed name means, in any case, with hyphens, and in the singular too.
    fn named(word: &str, schema: &Schema) -> Option<Self> {
        let spelled = without_backticks(word.trim_end_matches(':'))
            .to_lowercase()
            .replace('-', "_");
        let mut steps = spelled.split('.');
        let name = steps.next()?;
        let inner: Vec<String> = steps.map(str::to_owned).collect();
        let is_meant = |key: &&str| {
            let key = key.to_lowercase().replace('-', "_");
            key == name
                || key.strip_suffix('s') == Some(name)
                || key.strip_prefix('_') == Some(name)
        };
        match schema.fields().into_iter().find(is_meant) {
            Some(key) if inner.is_empty() => Some(Self::Key(key.to_owned())),
            Some(key) if schema.type_of(key) == Some("object") => {
                Some(Self::Inner(key.to_owned(), inner))
            }
            None if spelled == BODY => Some(Self::Body),
            None if spelled == SLUG => Some(Self::Slug),
            _ => None,
        }
    }

    /// The field that it is, or is part of.
    pub fn field(&self) -> Option<Field> {
        match self {
            Self::Key(key) | Self::Inner(key, _) => Field::from_key(key),
            Self::Body | Self::Slug => None,
        }
    }

    /// How a command spells it.
    pub fn name(&self) -> String {
        match self {
            Self::Key(key) => key.clone(),
            Self::Inner(key, inner) => format!("{key}.{}", inner.join(".")),
            Self::Body => BODY.to_owned(),
            Self::Slug => SLUG.to_owned(),
        }
    }
}

fn refuse_field<T>(word: &str, schema: &Schema) -> Result<T> {
    let word = without_backticks(word.trim_end_matches(':'));
    let mut names = schema.fields();
    names.extend([BODY, SLUG]);
    let name = quote(word);
    match text::closest(word, names.iter().copied()) {
        Some(meant) => refuse!("there is no field {name}; did you mean `{meant}`?"),
        None => refuse!(
            "there is no field {name}; the fields are `{}`",
            names.join(", ")
        ),
    }
}
