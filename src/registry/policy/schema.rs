//! JSON Schemas: compiled offline with formats on, giving YAML scalars their types.

mod violation;

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use serde_json::Value;
pub use violation::{Breach, Violation};

use crate::base::embed;
use crate::entry::yaml::{self, Kind, Node, Style};
use crate::text;

pub const ENTRY_PATH: &str = "schemas/pitfall.schema.json";
pub const ENTRY: &str = embed!("schemas/pitfall.schema.json");

pub struct Schema {
    pub document: Value,
    validator: jsonschema::Validator,
}

/// A schema that ships in the binary, compiled on first use.
pub type Embedded = LazyLock<Schema>;

impl Schema {
    pub fn compile(json: &str) -> Result<Self> {
        let document: Value =
            serde_json::from_str(json).map_err(|error| anyhow!("it is not valid JSON: {error}"))?;
        let validator = jsonschema::options().should_validate_formats(true).offline().build(&document).map_err(|error| match error.kind() {
            jsonschema::error::ValidationErrorKind::Referencing(_) => {
                anyhow!("a `$ref` or `$schema` points outside the file, and nothing is fetched; copy that part into `$defs`")
            }
            _ => anyhow!("the value at {} is not valid in a JSON Schema", text::quote(error.instance_path().as_str())),
        })?;
        Ok(Self {
            document,
            validator,
        })
    }

    pub fn embedded(json: &str) -> Self {
        Self::compile(json).expect("the embedded schemas are compiled by the tests")
    }

    pub fn violations(&self, value: &Value) -> Vec<Violation> {
        if self.validator.is_valid(value) {
            Vec::new()
        } else {
            violation::describe(self, value)
        }
    }

    /// The first few violations as one sentence, for documents that are accepted or refused whole.
    pub fn require(&self, value: &Value) -> Result<(), String> {
        let violations = self.violations(value);
        let mut parts: Vec<_> = violations
            .iter()
            .take(3)
            .map(|v| format!("{} ({})", v.message, v.help))
            .collect();
        if violations.len() > parts.len() {
            parts.push(format!("and {} more", violations.len() - parts.len()));
        }
        if parts.is_empty() {
            Ok(())
        } else {
            Err(parts.join("; "))
        }
    }

    /// Whether the schema describes this top-level field.
    pub fn has(&self, key: &str) -> bool {
        self.property(&self.document, key).is_some()
    }

    /// The declared type of a top-level field.
    pub fn type_of(&self, key: &str) -> Option<&str> {
        self.keyword(self.property(&self.document, key)?, "type")?
            .as_str()
    }

    pub fn fields(&self) -> Vec<&str> {
        self.names(&self.document)
    }

    /// The node as JSON. `misread` hears of each bare scalar that other YAML readers would type differently.
    pub fn read(&self, node: &Node, misread: &mut impl FnMut(&Node, Misreading)) -> Value {
        self.typed(node, Some(&self.document), misread)
    }

    fn typed(
        &self,
        node: &Node,
        schema: Option<&Value>,
        misread: &mut impl FnMut(&Node, Misreading),
    ) -> Value {
        match &node.kind {
            Kind::Broken => Value::Null,
            Kind::Scalar(text, Style::Plain) => {
                self.scalar(text, schema, &mut |how| misread(node, how))
            }
            Kind::Scalar(text, _) => Value::from(&**text),
            Kind::List(items) => {
                let schema = schema.and_then(|schema| self.keyword(schema, "items"));
                items
                    .iter()
                    .map(|item| self.typed(item, schema, misread))
                    .collect()
            }
            Kind::Map(fields) => {
                let mut map = serde_json::Map::with_capacity(fields.len());
                for field in fields {
                    // Most values are text whatever the schema says, and looking it up takes time.
                    let is_text = |text| {
                        field.value.style() != Some(Style::Plain)
                            || yaml::other_reading(text).is_none()
                    };
                    let schema = schema
                        .filter(|_| !field.value.text().is_some_and(is_text))
                        .and_then(|schema| {
                            self.property(schema, &field.key)
                                .or_else(|| self.keyword(schema, "additionalProperties"))
                        });
                    map.entry(&*field.key)
                        .or_insert_with(|| self.typed(&field.value, schema, misread));
                }
                Value::Object(map)
            }
        }
    }

    fn scalar(
        &self,
        text: &str,
        schema: Option<&Value>,
        misread: &mut impl FnMut(Misreading),
    ) -> Value {
        let Some(other) = yaml::other_reading(text) else {
            return text.into();
        };
        let keyword = |name| schema.and_then(|schema| self.keyword(schema, name));
        let allows = |name: &str| match keyword("type") {
            Some(Value::Array(types)) => types.iter().any(|kind| kind == name),
            Some(kind) => kind == name,
            None => !keyword("enum")
                .and_then(Value::as_array)
                .is_some_and(|options| options.iter().any(|o| o == text)),
        };
        let number = text.parse::<serde_json::Number>().ok();
        match (yaml::boolean(text), number) {
            _ if text.is_empty()
                || (yaml::is_null(text)
                    && (allows("null") || !allows("string"))
                    && keyword("enum").is_none()) =>
            {
                Value::Null
            }
            (Some(value), _) if allows("boolean") => {
                if !text.eq_ignore_ascii_case(&value.to_string()) {
                    misread(Misreading::OldBoolean(value));
                }
                value.into()
            }
            (_, Some(number)) if allows("number") || allows("integer") => number.into(),
            _ => {
                if allows("string") && keyword("format").is_none() {
                    misread(Misreading::Text(other));
                }
                text.into()
            }
        }
    }

    /// The schemas that apply along with this one: itself, its `$ref`, and the branches of its combinators.
    fn search<'a, T>(
        &'a self,
        schema: &'a Value,
        fuel: &mut u8,
        pick: &mut impl FnMut(&'a Value) -> Option<T>,
    ) -> Option<T> {
        *fuel = fuel.checked_sub(1)?;
        pick(schema).or_else(|| {
            let target = schema["$ref"]
                .as_str()
                .and_then(|path| self.document.pointer(path.strip_prefix('#')?));
            let branches = ["allOf", "anyOf", "oneOf"]
                .into_iter()
                .filter_map(|key| schema[key].as_array())
                .flatten();
            target
                .into_iter()
                .chain(branches)
                .find_map(|other| self.search(other, fuel, pick))
        })
    }

    fn keyword<'a>(&'a self, schema: &'a Value, name: &str) -> Option<&'a Value> {
        self.search(schema, &mut 32, &mut |schema| schema.get(name))
    }

    fn property<'a>(&'a self, schema: &'a Value, key: &str) -> Option<&'a Value> {
        self.search(schema, &mut 32, &mut |schema| {
            schema.get("properties")?.get(key)
        })
    }

    fn names<'a>(&'a self, schema: &'a Value) -> Vec<&'a str> {
        let mut names = Vec::new();
        self.search(schema, &mut 32, &mut |schema| {
            names.extend(
                schema["properties"]
                    .as_object()
                    .into_iter()
                    .flat_map(|all| all.keys().map(String::as_str)),
            );
            None::<()>
        });
        names
    }

    fn at(&self, path: &[String]) -> Option<&Value> {
        path.iter().try_fold(&self.document, |schema, step| {
            self.property(schema, step)
                .or_else(|| self.keyword(schema, "items"))
        })
    }
}

pub enum Misreading {
    /// Text by the schema, and this to others.
    Text(&'static str),
    /// `yes`, `off` and the like, which YAML 1.2 reads as text.
    OldBoolean(bool),
}
