//! Every request that the other tests sent, against GitHub's own descriptions of its API.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::fake_github::REQUEST_LOG;
use crate::support::{PROJECT, provided, text};

/// OpenAPI 3.0 spells "or null" its own way. Unknown members are refused too, since GitHub would ignore them silently.
fn as_json_schema(schema: &Value, description: &Value) -> Value {
    match schema {
        Value::Object(fields) if fields.contains_key("$ref") => as_json_schema(
            description.pointer(&text(&fields["$ref"])[1..]).unwrap(),
            description,
        ),
        Value::Object(fields) => {
            let mut plain: Value = fields
                .iter()
                .map(|(key, value)| (key.clone(), as_json_schema(value, description)))
                .collect();
            if schema["type"] == "object"
                && schema["properties"].is_object()
                && schema.get("additionalProperties").is_none()
            {
                plain["additionalProperties"] = false.into();
            }
            if schema["nullable"] == true {
                json!({"anyOf": [plain, {"type": "null"}]})
            } else {
                plain
            }
        }
        Value::Array(items) => items
            .iter()
            .map(|item| as_json_schema(item, description))
            .collect(),
        other => other.clone(),
    }
}

#[test]
#[ignore = "needs GitHub's descriptions, and the log of a run of the other tests"]
fn every_request_is_one_that_github_describes() {
    let description: Value =
        serde_json::from_slice(&std::fs::read(provided("PITFALL_OPENAPI")).unwrap()).unwrap();
    let mut routes: Vec<(&String, &Value)> =
        description["paths"].as_object().unwrap().iter().collect();
    routes.sort_by_key(|(template, _)| template.matches('{').count());
    let fits = |template: &str, path: &str| {
        // A branch's name takes up the rest of the path.
        let parts = path.splitn(
            if template.ends_with("{ref}") && template.contains("/git/") {
                template.split('/').count()
            } else {
                usize::MAX
            },
            '/',
        );
        parts.clone().count() == template.split('/').count()
            && template
                .split('/')
                .zip(parts)
                .all(|(wanted, part)| wanted.starts_with('{') || wanted == part)
    };
    let (log, mut validators, mut queries) = (
        std::fs::read_to_string(REQUEST_LOG).unwrap(),
        BTreeMap::new(),
        BTreeSet::new(),
    );
    // A test that is running now may be halfway through the last line.
    for line in log[..log.rfind('\n').unwrap()]
        .lines()
        .collect::<BTreeSet<_>>()
    {
        let request: Value = serde_json::from_str(line).unwrap();
        if request["path"] == "/graphql" {
            queries.insert(text(&request["body"]["query"]).to_owned());
            continue;
        }
        let method = text(&request["method"]).to_lowercase();
        let operation = routes
            .iter()
            .find_map(|(template, methods)| {
                methods
                    .get(&method)
                    .filter(|_| fits(template, text(&request["path"])))
            })
            .expect(line);
        let (parameters, body) = validators
            .entry(text(&operation["operationId"]))
            .or_insert_with(|| {
                let parameters = as_json_schema(&operation["parameters"], &description);
                let known: Value = parameters
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|one| one["in"] == "query")
                    .map(|one| (text(&one["name"]), one["schema"].clone()))
                    .collect();
                let body = operation
                    .pointer("/requestBody/content/application~1json/schema")
                    .map_or(json!({"type": "null"}), |schema| {
                        as_json_schema(schema, &description)
                    });
                let body = if operation["requestBody"]["required"] == true {
                    body
                } else {
                    json!({"anyOf": [body, {"type": "null"}]})
                };
                [
                    json!({"properties": known, "additionalProperties": false}),
                    body,
                ]
                .map(|schema| jsonschema::draft7::new(&schema).unwrap())
                .into()
            });
        let query: Value = request["query"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| {
                (
                    name,
                    text(value)
                        .parse::<u64>()
                        .ok()
                        .filter(|_| name != "recursive")
                        .map_or(value.clone(), Value::from),
                )
            })
            .collect();
        assert!(
            jsonschema::Validator::is_valid(parameters, &query)
                && jsonschema::Validator::is_valid(body, &request["body"]),
            "{line}"
        );
    }
    assert!(
        validators.len() >= 29 && queries.len() == 2,
        "run the other tests first; saw {:?}",
        validators.keys()
    );
    assert!(
        std::process::Command::new("node")
            .arg(format!("{PROJECT}/tests/clients/graphql.mjs"))
            .args(queries)
            .status()
            .unwrap()
            .success()
    );
}
