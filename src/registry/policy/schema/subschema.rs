//! Looking up what a JSON Schema says of one value, through `$ref` and the combinators.

use serde_json::Value;

/// The most schemas that one lookup visits, since references may form a loop.
const MAX_VISITS: u8 = 32;

const COMBINATORS: &[&str] = &["allOf", "anyOf", "oneOf"];

/// The part of a schema that describes one value.
#[derive(Clone, Copy)]
pub(super) struct Subschema<'a> {
    /// The whole schema, which references point into.
    document: &'a Value,
    part: &'a Value,
}

impl<'a> Subschema<'a> {
    /// The schema of the whole document.
    pub fn root(document: &'a Value) -> Self {
        Self {
            document,
            part: document,
        }
    }

    /// The value of a keyword, such as `type`.
    pub fn keyword(self, name: &str) -> Option<&'a Value> {
        self.find(|part| member(part, name))
    }

    /// The schema of one named key of a mapping.
    pub fn property(self, key: &str) -> Option<Self> {
        let part = self.find(|part| member(member(part, "properties")?, key))?;
        Some(Self { part, ..self })
    }

    /// The schema of the keys of a mapping that are not named.
    pub fn additional_properties(self) -> Option<Self> {
        let part = self.keyword("additionalProperties")?;
        Some(Self { part, ..self })
    }

    /// The schema of the items of a list.
    pub fn items(self) -> Option<Self> {
        let part = self.keyword("items")?;
        Some(Self { part, ..self })
    }

    /// The schema at a path of keys and list positions.
    pub fn at(self, path: &[String]) -> Option<Self> {
        path.iter().try_fold(self, |schema, step| {
            schema.property(step).or_else(|| schema.items())
        })
    }

    /// The named keys of a mapping.
    pub fn property_names(self) -> Vec<&'a str> {
        let mut names = Vec::new();
        self.find(|part| {
            let properties = part.get("properties")?.as_object()?;
            names.extend(properties.keys().map(String::as_str));
            None::<()>
        });
        names
    }

    /// The first answer that `pick` gives for this schema or for one that applies along with it.
    fn find<T>(self, mut pick: impl FnMut(&'a Value) -> Option<T>) -> Option<T> {
        let mut visits_left = MAX_VISITS;
        self.visit(&mut visits_left, &mut pick)
    }

    fn visit<T>(
        self,
        visits_left: &mut u8,
        pick: &mut impl FnMut(&'a Value) -> Option<T>,
    ) -> Option<T> {
        *visits_left = visits_left.checked_sub(1)?;
        if let Some(answer) = pick(self.part) {
            return Some(answer);
        }
        let branches = COMBINATORS
            .iter()
            .filter_map(|name| member(self.part, name)?.as_array())
            .flatten();
        let mut others = self.referenced().into_iter().chain(branches);
        others.find_map(|part| Self { part, ..self }.visit(visits_left, pick))
    }

    /// The part of the document that `$ref` points to.
    fn referenced(self) -> Option<&'a Value> {
        let reference = member(self.part, "$ref")?.as_str()?;
        self.document.pointer(reference.strip_prefix('#')?)
    }
}

/// An object's member. A schema's objects are small, so going through one is quicker than hashing.
fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let mut members = object.as_object()?.iter();
    members
        .find(|(key, _)| *key == name)
        .map(|(_, value)| value)
}
