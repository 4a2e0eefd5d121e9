//! The validator's errors in plain words. No pattern is ever shown.

use std::fmt::Display;

use jsonschema::error::{TypeKind, ValidationErrorKind as ErrorKind};
use jsonschema::{JsonType, ValidationError};
use serde_json::Value;

use super::base;
use super::subschema::Subschema;
use super::violation::{Breach, Violation};
use crate::entry::Field;
use crate::text::{self, quote};

const MAX_DESCRIPTION_LENGTH: usize = 200;

/// The violations that one error stands for. An error about unknown keys gives one for each.
pub(super) fn describe(root: Subschema, error: &ValidationError) -> Vec<Violation> {
    let rejected = Rejected {
        root,
        path: steps_of(error.instance_path().as_str()),
        value: error.instance(),
    };
    match error.kind() {
        ErrorKind::AdditionalProperties { unexpected }
        | ErrorKind::UnevaluatedProperties { unexpected } => {
            let keys = unexpected.iter();
            keys.map(|key| rejected.unknown_key(key)).collect()
        }
        kind => vec![rejected.explain(kind)],
    }
}

/// The keys and list positions of a JSON pointer.
fn steps_of(pointer: &str) -> Vec<String> {
    let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
    pointer.split('/').skip(1).map(unescape).collect()
}

/// A value that the validator rejected, and where it is.
struct Rejected<'a> {
    root: Subschema<'a>,
    path: Vec<String>,
    value: &'a Value,
}

impl Rejected<'_> {
    fn explain(&self, kind: &ErrorKind) -> Violation {
        match kind {
            ErrorKind::Required { property } => self.missing_key(property.as_str().unwrap_or("")),
            ErrorKind::PropertyNames { error } => self.invalid_key(error),
            ErrorKind::Type { kind } => self.wrong_type(kind),
            ErrorKind::Format { format } => self.wrong_format(format),
            ErrorKind::Pattern { pattern } => self.wrong_pattern(pattern),
            ErrorKind::Enum { options } => self.wrong_choice(options),
            ErrorKind::Constant { expected_value } => self.other(
                format!("cannot be {}", self.shown()),
                format!("it must be {expected_value}"),
            ),
            ErrorKind::MinLength { limit } => self.other(
                format!("has {}", text::count(self.length(), "character")),
                format!("write at least {limit}"),
            ),
            ErrorKind::MaxLength { limit } => self.other(
                format!("has {} characters", self.length()),
                format!("shorten it to {limit}"),
            ),
            ErrorKind::MinItems { limit } => {
                self.other("has too few items", format!("list at least {limit}"))
            }
            ErrorKind::MaxItems { limit } => {
                self.other("has too many items", format!("list at most {limit}"))
            }
            ErrorKind::Minimum { limit } => self.other(
                format!("cannot be {}", self.value),
                format!("the least is {limit}"),
            ),
            ErrorKind::Maximum { limit } => self.other(
                format!("cannot be {}", self.value),
                format!("the most is {limit}"),
            ),
            ErrorKind::UniqueItems => self.other("lists an item twice", "remove the repeat"),
            _ => self.wrong_form(),
        }
    }

    fn missing_key(&self, key: &str) -> Violation {
        let path = self.path_of(key);
        Violation {
            path: self.path.clone(),
            breach: Breach::Missing(key.to_owned()),
            message: format!("{} is missing", name_of(&path)),
            help: match self.description(&path) {
                Some(description) => format!("add it: {description}"),
                None => "add it".to_owned(),
            },
        }
    }

    fn unknown_key(&self, key: &str) -> Violation {
        let schema = self.root.at(&self.path);
        let known = schema.map(Subschema::property_names).unwrap_or_default();
        let is_unused = |name: &&str| self.value.get(name).is_none();
        let meant = text::closest(key, known.iter().copied().filter(is_unused));
        let problem = match meant {
            Some(meant) if meant == key.trim() => "has a stray space in its name",
            _ => "is not a known field",
        };
        Violation {
            path: self.path.clone(),
            breach: Breach::Unknown {
                key: key.to_owned(),
                meant: meant.map(str::to_owned),
            },
            message: format!("{} {problem}", name_of(&self.path_of(key))),
            help: match meant {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("remove it; the known fields are {}", known.join(", ")),
            },
        }
    }

    /// A key that breaks `propertyNames`, for the reason that `error` gives.
    fn invalid_key(&self, error: &ValidationError) -> Violation {
        let key = unquoted(error.instance());
        let problem = format!("cannot have the key {}", quote(&key));
        let help = match error.kind() {
            ErrorKind::Enum { options } => suggest_choice(error.instance(), options),
            _ => self.help_from_schema(),
        };
        self.violation(Breach::Unknown { key, meant: None }, problem, help)
    }

    fn wrong_choice(&self, choices: &Value) -> Violation {
        let trimmed = self.value.as_str().map(|text| Value::from(text.trim()));
        let mut listed = choices.as_array().into_iter().flatten();
        if listed.any(|choice| Some(choice) == trimmed.as_ref()) {
            let problem = format!("has a stray space around {}", self.shown());
            return self.violation(Breach::StraySpace, problem, "remove the space");
        }
        let problem = format!("cannot be {}", self.shown());
        self.other(problem, suggest_choice(self.value, choices))
    }

    fn wrong_type(&self, kind: &TypeKind) -> Violation {
        let types: Vec<JsonType> = match kind {
            TypeKind::Single(one) => vec![*one],
            TypeKind::Multiple(many) => many.iter().collect(),
        };
        let breach = match types[..] {
            [JsonType::String] => Breach::NotText,
            [JsonType::Array] => Breach::NotList,
            [JsonType::Integer | JsonType::Number | JsonType::Boolean] => Breach::NotBare,
            _ => Breach::Other,
        };
        let nouns: Vec<_> = types.iter().copied().map(noun_for).collect();
        let kind = if self.length() > 0 { "the text " } else { "" };
        let problem = format!("must be {}, not {kind}{}", nouns.join(" or "), self.shown());
        let help = if self.value.is_null() {
            "fill it in, or remove it"
        } else {
            types.first().copied().map_or("", how_to_write)
        };
        self.violation(breach, problem, help)
    }

    fn wrong_format(&self, format: &str) -> Violation {
        match format {
            "date" => self.violation(
                Breach::NotDate,
                format!("is {}, which is not a date", self.shown()),
                "write a day that exists, as YYYY-MM-DD",
            ),
            // The address is not shown: it may hold a password in a shape that masking misses.
            "uri" => self.violation(
                Breach::NotLink,
                "is not a valid address",
                "write one bare address, from `https://` on, with no Markdown or note around it; \
                 percent-encode spaces and accents",
            ),
            _ => self.other(self.not_a_valid(format), self.help_from_schema()),
        }
    }

    /// A value is an id or a slug if it has the pattern of the base schema's `id` or `category`.
    /// Its key would not tell, because a registry's own schema may give that key another form.
    fn wrong_pattern(&self, pattern: &str) -> Violation {
        if base::pattern_of(Field::Id) == Some(pattern) {
            let help = "an id is a lower-case version 4 UUID on one line; `pitfall new` makes one";
            return self.violation(Breach::NotId, self.not_a_valid("id"), help);
        }
        if base::pattern_of(Field::Category) == Some(pattern) {
            let help = match self.length() {
                1 => "it needs at least two characters, as in `c-lang`",
                _ => "use lower-case letters and digits, with hyphens between words",
            };
            return self.violation(Breach::NotSlug, self.not_a_valid("name"), help);
        }
        self.wrong_form()
    }

    fn wrong_form(&self) -> Violation {
        let problem = "does not have the form that the schema asks for";
        self.other(problem, self.help_from_schema())
    }

    /// A violation whose message is the value's name and then `problem`.
    fn violation(&self, breach: Breach, problem: impl Display, help: impl Display) -> Violation {
        Violation {
            path: self.path.clone(),
            breach,
            message: format!("{} {problem}", name_of(&self.path)),
            help: help.to_string(),
        }
    }

    fn other(&self, problem: impl Display, help: impl Display) -> Violation {
        self.violation(Breach::Other, problem, help)
    }

    fn not_a_valid(&self, noun: &str) -> String {
        format!("is {}, which is not a valid {noun}", self.shown())
    }

    /// The value as a message shows it.
    fn shown(&self) -> String {
        match self.value {
            Value::String(text) if text.is_empty() => "empty".to_owned(),
            Value::String(text) => quote(text),
            Value::Null => "empty".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "a mapping".to_owned(),
            other => format!("`{other}`"),
        }
    }

    fn length(&self) -> usize {
        self.value.as_str().map_or(0, |text| text.chars().count())
    }

    fn path_of(&self, key: &str) -> Vec<String> {
        let mut path = self.path.clone();
        path.push(key.to_owned());
        path
    }

    fn help_from_schema(&self) -> String {
        let description = self.description(&self.path);
        description.unwrap_or_else(|| "see this field in the schema".to_owned())
    }

    /// What the schema says of the value at a path, without a full stop.
    fn description(&self, path: &[String]) -> Option<String> {
        let description = self.root.at(path)?.keyword("description")?.as_str()?;
        let excerpt = text::excerpt(description, MAX_DESCRIPTION_LENGTH);
        Some(excerpt.trim_end_matches('.').to_owned())
    }
}

/// A path as a message shows it: `tags`, `target.uri`, `friction[0].type`.
fn name_of(path: &[String]) -> String {
    let mut name = String::new();
    for step in path {
        if name.is_empty() {
            name += step;
        } else if let Ok(index) = step.parse::<usize>() {
            name += &format!("[{index}]");
        } else {
            name += &format!(".{step}");
        }
    }
    if name.is_empty() {
        return "the document".to_owned();
    }
    quote(&name)
}

fn suggest_choice(value: &Value, choices: &Value) -> String {
    let choices = choices.as_array().into_iter().flatten();
    let choices: Vec<String> = choices.map(unquoted).collect();
    match text::closest(&unquoted(value), choices.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use one of {}", choices.join(", ")),
    }
}

fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn noun_for(json_type: JsonType) -> &'static str {
    match json_type {
        JsonType::String => "text",
        JsonType::Array => "a list",
        JsonType::Object => "a mapping",
        JsonType::Integer => "a whole number",
        JsonType::Number => "a number",
        JsonType::Boolean => "true or false",
        JsonType::Null => "empty",
    }
}

fn how_to_write(json_type: JsonType) -> &'static str {
    match json_type {
        JsonType::String => "write a single value, in quotes if it holds brackets or colons",
        JsonType::Array => "write it as `[one, two]`, even when there is only one item",
        JsonType::Object => "write it as named fields",
        JsonType::Integer | JsonType::Number => "write digits, without quotes",
        JsonType::Boolean => "write `true` or `false`, without quotes",
        JsonType::Null => "remove the value",
    }
}
