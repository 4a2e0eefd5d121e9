//! JSON Schemas, which validate a document and give the scalars of YAML their types.

mod base;
mod subschema;
mod typing;
mod violation;
mod wording;

use std::sync::{LazyLock, OnceLock};

use anyhow::{Result, anyhow};
pub use base::ENTRY;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;
use subschema::Subschema;
pub use typing::Misreading;
pub use violation::{Breach, Violation};

use crate::base::json;
use crate::entry::yaml::Node;
use crate::text::quote;

const MAX_VIOLATIONS_IN_A_SENTENCE: usize = 3;
/// Of a document with more values only the first violation is found, since each value may have several.
const MAX_VALUES_EXPLAINED: usize = 5000;

/// A compiled JSON Schema. It checks formats, and never fetches anything.
pub struct Schema {
    /// The schema as it was written.
    pub document: Value,
    /// Compiled at its first use, which most lookups never come to.
    validator: OnceLock<jsonschema::Validator>,
}

/// A schema that ships in the binary, compiled on first use.
pub type Embedded = LazyLock<Schema>;

impl Schema {
    /// Compiles the text of a schema.
    pub fn compile(json: &str) -> Result<Self> {
        let document: Value = json::parse(json)?;
        Ok(Self {
            validator: validator_for(&document)?.into(),
            document,
        })
    }

    /// A schema that has been compiled before. If it no longer can be, it rejects nothing.
    pub fn accepted(json: &str) -> Result<Self> {
        Ok(Self {
            document: json::parse(json)?,
            validator: OnceLock::new(),
        })
    }

    fn validator(&self) -> &jsonschema::Validator {
        self.validator.get_or_init(|| {
            let validator = validator_for(&self.document).or_else(|_| validator_for(&true.into()));
            validator.expect("`true` is a schema")
        })
    }

    /// Compiles a schema that ships in the binary, and so is known to be valid.
    pub fn embedded(json: &str) -> Self {
        Self::compile(json).expect("the embedded schemas are compiled by the tests")
    }

    /// Each way in which the value breaks the schema.
    pub fn violations(&self, value: &Value) -> Vec<Violation> {
        // This is much faster than collecting errors, and most values are valid.
        if self.validator().is_valid(value) {
            return Vec::new();
        }
        let errors = self.validator().iter_errors(value);
        let violations = errors.flat_map(|error| wording::describe(self.root(), &error));
        violation::one_for_each_mistake(violations.collect())
    }

    /// Fails with the first few violations as one sentence, for a document that is accepted or
    /// refused whole.
    pub fn require(&self, value: &Value) -> Result<(), String> {
        let violations = match self.validator().validate(value) {
            Ok(()) => return Ok(()),
            Err(first) if json::is_larger_than(value, MAX_VALUES_EXPLAINED) => {
                wording::describe(self.root(), &first)
            }
            Err(_) => self.violations(value),
        };
        if violations.is_empty() {
            return Ok(());
        }
        let mut parts: Vec<_> = violations
            .iter()
            .take(MAX_VIOLATIONS_IN_A_SENTENCE)
            .map(|violation| format!("{} ({})", violation.message, violation.help))
            .collect();
        let left_out = violations.len() - parts.len();
        if left_out > 0 {
            parts.push(format!("and {left_out} more"));
        }
        Err(parts.join("; "))
    }

    /// Whether the schema describes this top-level key.
    pub fn has(&self, key: &str) -> bool {
        self.root().property(key).is_some()
    }

    /// Whether the schema lists this top-level key as required.
    pub fn requires(&self, key: &str) -> bool {
        let required = self.root().keyword("required").and_then(Value::as_array);
        required.is_some_and(|keys| keys.iter().any(|listed| listed == key))
    }

    /// The JSON type that the schema declares for a top-level key, if it declares just one.
    pub fn type_of(&self, key: &str) -> Option<&str> {
        self.root().property(key)?.keyword("type")?.as_str()
    }

    /// The top-level keys that the schema describes.
    pub fn fields(&self) -> Vec<&str> {
        self.root().property_names()
    }

    /// The node as JSON, with the types that the schema asks for.
    ///
    /// `misread` is called for each bare scalar that other YAML readers would give another type.
    pub fn read(&self, node: &Node, misread: &mut impl FnMut(&Node, Misreading)) -> Value {
        typing::to_json(node, Some(self.root()), misread)
    }

    fn root(&self) -> Subschema<'_> {
        Subschema::root(&self.document)
    }
}

fn validator_for(document: &Value) -> Result<jsonschema::Validator> {
    jsonschema::options()
        .should_validate_formats(true)
        .offline()
        .build(document)
        .map_err(|error| explain_invalid_schema(&error))
}

fn explain_invalid_schema(error: &ValidationError) -> anyhow::Error {
    if matches!(error.kind(), ValidationErrorKind::Referencing(_)) {
        return anyhow!(
            "a `$ref` or `$schema` points outside the file, and nothing is fetched; \
             copy that part into `$defs`"
        );
    }
    let place = quote(error.instance_path().as_str());
    anyhow!("the value at {place} is not valid in a JSON Schema")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn breaches(schema: &Schema, value: Value) -> Vec<Breach> {
        let all = schema.violations(&value).into_iter();
        all.map(|violation| violation.breach)
            .filter(|breach| !matches!(breach, Breach::Missing(_)))
            .collect()
    }

    #[test]
    fn the_base_schema_asks_for_ids_and_slugs() {
        let schema = Schema::embedded(ENTRY);
        assert_eq!(breaches(&schema, json!({"id": "7"})), [Breach::NotId]);
        for entry in [json!({"category": "C I"}), json!({"tags": ["C I"]})] {
            assert_eq!(breaches(&schema, entry), [Breach::NotSlug]);
        }
    }

    #[test]
    fn a_field_with_a_pattern_of_its_own_is_not_told_to_follow_the_base_schema() {
        let own = json!({"properties": {"id": {"pattern": "^P-[0-9]+$"}}});
        let schema = Schema::compile(&own.to_string()).unwrap();
        assert_eq!(breaches(&schema, json!({"id": "7"})), [Breach::Other]);
    }
}
