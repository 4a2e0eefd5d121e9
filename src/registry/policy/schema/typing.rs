//! Turning YAML into JSON, with the schema deciding whether `no` or `4.10` is text.

use serde_json::{Map, Number, Value};

use super::base;
use super::subschema::Subschema;
use crate::entry::Field;
use crate::entry::yaml::{self, Kind, Node, OtherReading, Pair, Style};

/// How other YAML readers would take a bare scalar, against the schema.
pub enum Misreading {
    /// It is text by the schema, and this to others.
    Text(OtherReading),
    /// It is a boolean spelt like `yes` or `off`, which YAML 1.2 reads as text.
    OldBoolean(bool),
    /// It is null where the schema wants text, and so its key counts as left out.
    LeftOut,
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
                if schema.is_some_and(|mapping| is_left_out(mapping, pair)) {
                    misread(&pair.value, Misreading::LeftOut);
                    continue;
                }
                let schema = schema.and_then(|mapping| schema_of_value(mapping, pair));
                map.entry(&*pair.key)
                    .or_insert_with(|| to_json(&pair.value, schema, misread));
            }
            Value::Object(map)
        }
    }
}

/// Whether the pair is an optional text that is set to `null` or `~`.
fn is_left_out(mapping: Subschema, pair: &Pair) -> bool {
    let text = pair.value.text().unwrap_or_default();
    if text.is_empty() || !pair.value.is_null() {
        return false;
    }
    let schema = schema_of_value(mapping, pair);
    let bare = BareScalar { text, schema };
    let required = mapping.keyword("required").and_then(Value::as_array);
    let is_required = required.is_some_and(|keys| keys.iter().any(|key| key == &*pair.key));
    bare.is_null() && bare.allows("string") && !bare.allows("null") && !is_required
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

    /// Whether the scalar stands for nothing. As a choice or a topic's name, `null` is a word.
    fn is_null(&self) -> bool {
        if self.text.is_empty() {
            return true;
        }
        let pattern = self.keyword("pattern").and_then(Value::as_str);
        let is_topic = pattern.is_some() && pattern == base::pattern_of(Field::Category);
        yaml::is_null(self.text) && !self.is_a_choice() && !is_topic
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
