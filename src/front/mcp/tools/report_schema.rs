//! The shape of a Breadcrumb report, in the plain keywords that every host's model takes.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::intake::breadcrumb;

/// The keywords that are copied as they are.
const KEPT: [&str; 6] = [
    "description",
    "enum",
    "required",
    "minimum",
    "maximum",
    "minItems",
];
/// The optional members that are worth their tokens. The others are taken all the same.
const SHOWN: [&str; 2] = ["version", "description"];
/// What the format's own schema says with other keywords, or does not say.
const HINTS: [(&str, &str); 6] = [
    (
        "target.origin",
        "the tool's public site, such as `https://nodejs.org`",
    ),
    (
        "target.uri",
        "a page there, such as `https://nodejs.org/api/`",
    ),
    (
        "task.category",
        "one lower-case word, such as `project_setup`",
    ),
    ("task.description", "at most 500 characters"),
    ("outcome.summary", "at most 1000 characters"),
    (
        "friction.summary",
        "the error exactly as printed, in at most 1000 characters",
    ),
];

/// The schema of `report_friction`'s `report`, made from the one that reports are held to.
pub(super) static REPORT: LazyLock<Value> = LazyLock::new(|| {
    let whole: Value = serde_json::from_str(breadcrumb::SCHEMA_TEXT).expect("it is embedded JSON");
    plain(&whole, &whole, "")
});

fn plain(schema: &Value, whole: &Value, place: &str) -> Value {
    let target = schema["$ref"].as_str().map(|to| to.trim_start_matches('#'));
    let schema = target.and_then(|to| whole.pointer(to)).unwrap_or(schema);
    let mut result = json!({"type": schema["type"].as_str().unwrap_or("string")});
    for keyword in KEPT {
        if let Some(value) = schema.get(keyword) {
            result[keyword] = value.clone();
        }
    }
    if let Some(only) = schema.get("const") {
        result["enum"] = json!([only]);
    }
    if let Some((_, hint)) = HINTS.iter().find(|(at, _)| *at == place) {
        result["description"] = (*hint).into();
    }
    if let Some(items) = schema.get("items") {
        result["items"] = plain(items, whole, place);
    }
    // Some hosts refuse an object that has no properties, so one with none required shows its first.
    let has_required = required(schema).next().is_some();
    let members = schema["properties"].as_object().into_iter().flatten();
    for (index, (name, member)) in members.enumerate() {
        let is_shown = SHOWN.contains(&name.as_str()) || (!has_required && index == 0);
        if is_shown || required(schema).any(|needed| needed == name) {
            result["properties"][name] = plain(member, whole, &join(place, name));
        }
    }
    result
}

/// Every required member that a report lacks, as in `target.uri`.
pub(super) fn missing(report: &Value) -> Vec<String> {
    missing_in(report, &REPORT, "")
}

fn missing_in(value: &Value, schema: &Value, place: &str) -> Vec<String> {
    if let Some(items) = value.as_array() {
        let mut each = items
            .iter()
            .map(|it| missing_in(it, &schema["items"], place));
        return each.find(|names| !names.is_empty()).unwrap_or_default();
    }
    let mut names = Vec::new();
    for name in required(schema).filter(|_| value.is_object()) {
        let place = join(place, name);
        match value.get(name) {
            Some(member) => names.extend(missing_in(member, &schema["properties"][name], &place)),
            None => names.push(with_members(&place, &schema["properties"][name])),
        }
    }
    names
}

/// A member's name and, so that one more call is enough, what it must hold.
fn with_members(place: &str, schema: &Value) -> String {
    let members: Vec<&str> = required(schema.get("items").unwrap_or(schema)).collect();
    match members[..] {
        [] => format!("`{place}`"),
        _ => format!("`{place}` (with {})", members.join(", ")),
    }
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    let names = schema["required"].as_array().into_iter().flatten();
    names.filter_map(Value::as_str)
}

fn join(place: &str, name: &str) -> String {
    match place {
        "" => name.to_owned(),
        _ => format!("{place}.{name}"),
    }
}
