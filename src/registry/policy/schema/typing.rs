//! Turning YAML into JSON, with the schema deciding whether `no` or `4.10` is text.

use serde_json::{Map, Number, Value};

use super::subschema::Subschema;
use crate::entry::yaml::{self, Kind, Node, OtherReading, Pair, Style};

/// How other YAML readers would take a bare scalar, against the schema.
pub enum Misreading {
    /// It is text by the schema, and this to others.
    Text(OtherReading),
    /// It is a boolean spelt like `yes` or `off`, which YAML 1.2 reads as text.
    OldBoolean(bool),
}

/// The node as JSON. `schema` is `None` where the schema says nothing of the node.
pub(super) fn to_json(
    node: &Node,
    schema: Option<Subschema>,
    misread: &mut impl FnMut(&Node, Misreading),
) -> Value {
    match &node.kind {
        Kind::Broken => Value::Null,
        Kind::Scalar(text, Style::Plain) => {
            let bare = BareScalar { text, schema };
            bare.to_json(&mut |misreading| misread(node, misreading))
        }
        Kind::Scalar(text, _) => Value::from(&**text),
        Kind::List(items) => {
            let schema = schema.and_then(Subschema::items);
            let items = items.iter().map(|item| to_json(item, schema, misread));
            items.collect()
        }
        Kind::Map(pairs) => {
            let mut map = Map::with_capacity(pairs.len());
            for pair in pairs {
                let schema = schema.and_then(|mapping| schema_of_value(mapping, pair));
                map.entry(&*pair.key)
                    .or_insert_with(|| to_json(&pair.value, schema, misread));
            }
            Value::Object(map)
        }
    }
}

fn schema_of_value<'a>(mapping: Subschema<'a>, pair: &Pair) -> Option<Subschema<'a>> {
    // Most values are text whatever the schema says, and looking it up takes time.
    if is_always_text(&pair.value) {
        return None;
    }
    let named = mapping.property(&pair.key);
    named.or_else(|| mapping.additional_properties())
}

fn is_always_text(node: &Node) -> bool {
    match &node.kind {
        Kind::Scalar(text, Style::Plain) => yaml::other_reading(text).is_none(),
        Kind::Scalar(..) => true,
        _ => false,
    }
}

/// A scalar without quotes, and its schema.
struct BareScalar<'a> {
    text: &'a str,
    schema: Option<Subschema<'a>>,
}

impl BareScalar<'_> {
    fn to_json(&self, misread: &mut impl FnMut(Misreading)) -> Value {
        let Some(other_reading) = yaml::other_reading(self.text) else {
            return self.text.into();
        };
        if self.is_null() {
            return Value::Null;
        }
        if let Some(value) = yaml::boolean(self.text)
            && self.allows("boolean")
        {
            if !self.text.eq_ignore_ascii_case(&value.to_string()) {
                misread(Misreading::OldBoolean(value));
            }
            return value.into();
        }
        if let Ok(number) = self.text.parse::<Number>()
            && (self.allows("number") || self.allows("integer"))
        {
            return number.into();
        }
        // Text of a format, such as a date, is meant to be read as one.
        if self.allows("string") && self.keyword("format").is_none() {
            misread(Misreading::Text(other_reading));
        }
        self.text.into()
    }

    /// Whether the scalar stands for nothing. Where the schema wants a word, `null` is one.
    fn is_null(&self) -> bool {
        if self.text.is_empty() {
            return true;
        }
        yaml::is_null(self.text)
            && self.keyword("enum").is_none()
            && (self.allows("null") || !self.allows("string"))
    }

    /// Whether the scalar may be read as a JSON type. A schema that declares no type allows any,
    /// unless it lists this very text as a choice.
    fn allows(&self, json_type: &str) -> bool {
        match self.keyword("type") {
            Some(Value::Array(types)) => types.iter().any(|declared| declared == json_type),
            Some(declared) => declared == json_type,
            None => !self.is_a_choice(),
        }
    }

    fn is_a_choice(&self) -> bool {
        let choices = self.keyword("enum").and_then(Value::as_array);
        choices.is_some_and(|choices| choices.iter().any(|choice| choice == self.text))
    }

    fn keyword(&self, name: &str) -> Option<&Value> {
        self.schema?.keyword(name)
    }
}
