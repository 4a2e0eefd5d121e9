//! The validator's errors in plain words. No pattern is ever shown.

use jsonschema::error::{TypeKind, ValidationErrorKind as Error};
use serde_json::Value;

use super::Schema;
use crate::base::source::Span;
use crate::entry::yaml::Node;
use crate::text::{self, quote};

#[derive(Debug)]
pub struct Violation {
    /// Keys and list positions from the root. For a missing or unknown key, those of the mapping.
    pub path: Vec<String>,
    pub breach: Breach,
    pub message: String,
    pub help: String,
}

impl Violation {
    /// The place in the YAML that the checked value was read from.
    pub fn span(&self, root: &Node) -> Span {
        let node = root.at(&self.path).unwrap_or(root);
        match &self.breach {
            Breach::Unknown { key, .. } => node
                .field(key)
                .map_or(node.span.clone(), |field| field.key_span.clone()),
            Breach::Missing(_) => node.span.start..node.span.start,
            _ => node.span.clone(),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Breach {
    Missing(String),
    Unknown { key: String, meant: Option<String> },
    NotText,
    NotDate,
    NotId,
    NotSlug,
    NotLink,
    Other,
}

pub(super) fn describe(schema: &Schema, value: &Value) -> Vec<Violation> {
    let mut all = Vec::new();
    for error in schema.validator.iter_errors(value) {
        let steps = error.instance_path().as_str().split('/').skip(1);
        let path: Vec<String> = steps
            .map(|step| step.replace("~1", "/").replace("~0", "~"))
            .collect();
        let subject = Subject {
            schema,
            path: &path,
            value: error.instance(),
        };
        let described = match error.kind() {
            Error::AdditionalProperties { unexpected }
            | Error::UnevaluatedProperties { unexpected } => {
                unexpected.iter().map(|key| subject.unknown(key)).collect()
            }
            kind => vec![subject.breach(kind)],
        };
        all.extend(
            described
                .into_iter()
                .map(|(breach, message, help)| Violation {
                    path: path.clone(),
                    breach,
                    message,
                    help,
                }),
        );
    }
    // A misspelt key is one mistake, not a missing field and an unknown one.
    let meant: rustc_hash::FxHashSet<_> = all
        .iter()
        .filter_map(|violation| match &violation.breach {
            Breach::Unknown {
                meant: Some(meant), ..
            } => Some((violation.path.clone(), meant.clone())),
            _ => None,
        })
        .collect();
    all.retain(|v| !matches!(&v.breach, Breach::Missing(key) if meant.contains(&(v.path.clone(), key.clone()))));
    all.dedup_by(|b, a| {
        a.path == b.path
            && !matches!(a.breach, Breach::Missing(_) | Breach::Unknown { .. })
            && b.breach == Breach::Other
    });
    all
}

struct Subject<'a> {
    schema: &'a Schema,
    path: &'a [String],
    value: &'a Value,
}

impl Subject<'_> {
    /// `tags`, `target.uri`, `friction[0].type`.
    fn name(&self, last: Option<&str>) -> String {
        let mut name = String::new();
        for step in self.path.iter().map(String::as_str).chain(last) {
            match step.parse::<usize>() {
                Ok(index) if !name.is_empty() => name += &format!("[{index}]"),
                _ => name.extend([if name.is_empty() { "" } else { "." }, step]),
            }
        }
        if name.is_empty() {
            "the document".to_owned()
        } else {
            quote(&name)
        }
    }

    fn description(&self, path: &[String]) -> Option<String> {
        let description = self
            .schema
            .keyword(self.schema.at(path)?, "description")?
            .as_str()?;
        Some(
            text::excerpt(description, 200)
                .trim_end_matches('.')
                .to_owned(),
        )
    }

    fn unknown(&self, key: &str) -> (Breach, String, String) {
        let known = self
            .schema
            .at(self.path)
            .map(|schema| self.schema.names(schema))
            .unwrap_or_default();
        let meant = text::closest(
            key,
            known
                .iter()
                .copied()
                .filter(|name| self.value.get(name).is_none()),
        );
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("remove it; the known fields are {}", known.join(", ")),
        };
        let breach = Breach::Unknown {
            key: key.to_owned(),
            meant: meant.map(str::to_owned),
        };
        (
            breach,
            format!("{} is not a known field", self.name(Some(key))),
            help,
        )
    }

    fn breach(&self, kind: &Error) -> (Breach, String, String) {
        let name = self.name(None);
        let shown = self
            .value
            .as_str()
            .map_or_else(|| sort_of(self.value), quote);
        let length = self.value.as_str().map_or(0, |text| text.chars().count());
        let other = |message: String, help: String| (Breach::Other, message, help);
        let by_schema = || {
            self.description(self.path)
                .unwrap_or_else(|| "see this field in the schema".to_owned())
        };
        match kind {
            Error::Required { property } => {
                let key = property.as_str().unwrap_or_default();
                let about = self.description(&[self.path, &[key.to_owned()]].concat());
                let help = about.map_or("add it".to_owned(), |about| format!("add it: {about}"));
                (
                    Breach::Missing(key.to_owned()),
                    format!("{} is missing", self.name(Some(key))),
                    help,
                )
            }
            Error::Type { kind } => {
                let types: Vec<String> = match kind {
                    TypeKind::Single(one) => vec![one.to_string()],
                    TypeKind::Multiple(many) => many.iter().map(|one| one.to_string()).collect(),
                };
                let wanted: Vec<_> = types.iter().map(|name| type_words(name)).collect();
                let nouns: Vec<_> = wanted.iter().map(|words| words.0).collect();
                let breach = if types == ["string"] {
                    Breach::NotText
                } else {
                    Breach::Other
                };
                let help = if self.value.is_null() {
                    "fill it in, or remove it"
                } else {
                    wanted.first().map_or("", |words| words.1)
                };
                (
                    breach,
                    format!("{name} must be {}, not {shown}", nouns.join(" or ")),
                    help.to_owned(),
                )
            }
            Error::Enum { options } => {
                let options: Vec<String> =
                    options.as_array().into_iter().flatten().map(bare).collect();
                let meant = text::closest(&bare(self.value), options.iter().map(String::as_str));
                let help = meant.map_or_else(
                    || format!("use one of {}", options.join(", ")),
                    |meant| format!("did you mean `{meant}`?"),
                );
                other(format!("{name} cannot be {shown}"), help)
            }
            Error::PropertyNames { error } => {
                let key = bare(error.instance());
                let help = match error.kind() {
                    kind @ Error::Enum { .. } => {
                        Subject {
                            value: error.instance(),
                            ..*self
                        }
                        .breach(kind)
                        .2
                    }
                    _ => by_schema(),
                };
                (
                    Breach::Unknown {
                        key: key.clone(),
                        meant: None,
                    },
                    format!("{name} cannot have the key {}", quote(&key)),
                    help,
                )
            }
            Error::Constant { expected_value } => other(
                format!("{name} cannot be {shown}"),
                format!("it must be {expected_value}"),
            ),
            Error::MinLength { limit } => other(
                format!("{name} has {}", text::count(length, "character")),
                format!("write at least {limit}"),
            ),
            Error::MaxLength { limit } => other(
                format!("{name} has {length} characters"),
                format!("shorten it to {limit}"),
            ),
            Error::MinItems { limit } => other(
                format!("{name} has too few items"),
                format!("list at least {limit}"),
            ),
            Error::MaxItems { limit } => other(
                format!("{name} has too many items"),
                format!("list at most {limit}"),
            ),
            Error::Minimum { limit } => other(
                format!("{name} cannot be {}", self.value),
                format!("the least is {limit}"),
            ),
            Error::Maximum { limit } => other(
                format!("{name} cannot be {}", self.value),
                format!("the most is {limit}"),
            ),
            Error::UniqueItems => other(
                format!("{name} lists an item twice"),
                "remove the repeat".to_owned(),
            ),
            Error::Format { format } => match format.as_str() {
                "date" => (
                    Breach::NotDate,
                    format!("{name} is {shown}, which is not a date"),
                    "write a day that exists, as YYYY-MM-DD".to_owned(),
                ),
                "uri" => {
                    let help = "write one bare address, from `https://` on, with no Markdown or note around it; percent-encode spaces and accents";
                    // An address that does not parse may hold a password in a shape that masking misses.
                    (
                        Breach::NotLink,
                        format!("{name} is not a valid address"),
                        help.to_owned(),
                    )
                }
                _ => other(
                    format!("{name} is {shown}, which is not a valid {format}"),
                    by_schema(),
                ),
            },
            Error::Pattern { pattern } if pattern.contains("-4[0-9a-f]{3}-") => {
                let help =
                    "an id is a lower-case version 4 UUID on one line; `pitfall new` makes one";
                (
                    Breach::NotId,
                    format!("{name} is {shown}, which is not a valid id"),
                    help.to_owned(),
                )
            }
            Error::Pattern { pattern } if pattern.starts_with("^[a-z0-9][a-z0-9-]") => {
                let help = if length == 1 {
                    "it needs at least two characters, as in `c-lang`"
                } else {
                    "use lower-case letters and digits, with hyphens between words"
                };
                (
                    Breach::NotSlug,
                    format!("{name} is {shown}, which is not a valid name"),
                    help.to_owned(),
                )
            }
            _ => other(
                format!("{name} does not have the form that the schema asks for"),
                by_schema(),
            ),
        }
    }
}

fn bare(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn sort_of(value: &Value) -> String {
    match value {
        Value::Null => "empty".to_owned(),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "a mapping".to_owned(),
        other => format!("`{other}`"),
    }
}

/// A JSON type's everyday name, and how to write one.
fn type_words(name: &str) -> (&'static str, &'static str) {
    match name {
        "string" => (
            "text",
            "write a single value, in quotes if it holds brackets or colons",
        ),
        "array" => (
            "a list",
            "write it as `[one, two]`, even when there is only one item",
        ),
        "object" => ("a mapping", "write it as named fields"),
        "integer" => ("a whole number", "write digits, without quotes"),
        "number" => ("a number", "write digits, without quotes"),
        "boolean" => ("true or false", "write `true` or `false`, without quotes"),
        _ => ("empty", "remove the value"),
    }
}
