//! Whether a JSON Schema still accepts the arguments that a release's did.

use serde_json::Value;

/// Each way in which `current` refuses something that `recorded` accepted. `at` names the schema in the result.
pub fn narrowings(at: &str, recorded: &Value, current: &Value) -> Vec<String> {
    if current.is_null() {
        return vec![format!("{at} is gone")];
    }
    let mut found = Vec::new();
    for keyword in ["type", "enum"] {
        if loses_a_choice(&recorded[keyword], &current[keyword]) {
            found.push(format!(
                "{at}: `{keyword}` was {}, and is {}",
                recorded[keyword], current[keyword]
            ));
        }
    }
    for keyword in ["minimum", "minLength", "minItems"] {
        if current[keyword].as_f64().unwrap_or(f64::MIN)
            > recorded[keyword].as_f64().unwrap_or(f64::MIN)
        {
            found.push(format!("{at}: `{keyword}` rose to {}", current[keyword]));
        }
    }
    for keyword in ["maximum", "maxLength", "maxItems"] {
        if current[keyword].as_f64().unwrap_or(f64::MAX)
            < recorded[keyword].as_f64().unwrap_or(f64::MAX)
        {
            found.push(format!("{at}: `{keyword}` fell to {}", current[keyword]));
        }
    }
    for name in listed(&current["required"]) {
        if !listed(&recorded["required"]).contains(name) {
            found.push(format!("{at}: {name} is newly required"));
        }
    }
    for (name, property) in recorded["properties"].as_object().into_iter().flatten() {
        found.extend(narrowings(
            &format!("{at} {name}"),
            property,
            &current["properties"][name],
        ));
    }
    if recorded["items"].is_object() && current["items"].is_object() {
        found.extend(narrowings(
            &format!("{at} items"),
            &recorded["items"],
            &current["items"],
        ));
    }
    found
}

/// A keyword that is absent allows everything.
fn loses_a_choice(recorded: &Value, current: &Value) -> bool {
    if current.is_null() {
        return false;
    }
    recorded.is_null()
        || listed(recorded)
            .iter()
            .any(|choice| !listed(current).contains(choice))
}

fn listed(keyword: &Value) -> &[Value] {
    match keyword {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_wider_schema_is_no_break() {
        let recorded = json!({"required": ["a"], "properties": {"a": {"type": "string", "enum": ["x"], "maxLength": 5}}});
        let current =
            json!({"properties": {"a": {"type": ["string", "null"], "enum": ["y", "x"]}, "b": {}}});
        assert_eq!(narrowings("tool", &recorded, &current), [""; 0]);
    }

    #[test]
    fn each_narrowing_is_found() {
        let cases = [
            (json!({"properties": {"a": {}}}), json!({"properties": {}})),
            (json!({}), json!({"required": ["a"]})),
            (json!({"type": "string"}), json!({"type": "boolean"})),
            (json!({"enum": ["x", "y"]}), json!({"enum": ["x"]})),
            (json!({}), json!({"enum": ["x"]})),
            (json!({"minimum": 1}), json!({"minimum": 2})),
            (json!({"items": {}}), json!({"items": {"maxLength": 9}})),
        ];
        for (recorded, current) in cases {
            assert_eq!(
                narrowings("tool", &recorded, &current).len(),
                1,
                "from {recorded} to {current}"
            );
        }
    }
}
