//! GitHub's OpenAPI description, and holding a request to it.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::fake_github::Request;
use crate::support::text;

/// The whole description.
pub struct Description(Value);

/// One method of one route.
pub struct Operation<'a> {
    description: &'a Description,
    json: &'a Value,
}

impl Description {
    /// Reads the description from its JSON file.
    pub fn read(path: &Path) -> Self {
        Self(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
    }

    /// The operation that a request calls. Of several that fit, it is the one with fewest parameters.
    pub fn operation(&self, request: &Request) -> Option<Operation<'_>> {
        let method = request.method.to_lowercase();
        let routes = self.0["paths"].as_object().unwrap().iter();
        let (_, methods) = routes
            .filter(|(template, _)| fits(template, &request.path))
            .filter(|(_, methods)| methods.get(&method).is_some())
            .min_by_key(|(template, _)| template.matches('{').count())?;
        Some(Operation {
            description: self,
            json: &methods[&method],
        })
    }

    /// An OpenAPI schema as a JSON Schema, with its references resolved.
    fn json_schema(&self, schema: &Value) -> Value {
        match schema {
            Value::Object(members) if members.contains_key("$ref") => {
                let pointer = text(&members["$ref"]).trim_start_matches('#');
                self.json_schema(self.0.pointer(pointer).unwrap())
            }
            Value::Object(members) => {
                let members = members.iter();
                let resolved = members.map(|(key, value)| (key, self.json_schema(value)));
                tighten(resolved.collect())
            }
            Value::Array(items) => items.iter().map(|item| self.json_schema(item)).collect(),
            other => other.clone(),
        }
    }
}

impl<'a> Operation<'a> {
    /// Its name, such as `pulls/merge`.
    pub fn id(&self) -> &'a str {
        text(&self.json["operationId"])
    }

    /// Checks a request's query and body, and says what is wrong with them.
    pub fn validate(&self, request: &Request) -> Result<(), String> {
        validate(&self.query_schema(), &typed_query(request))?;
        validate(&self.body_schema(), &request.body)
    }

    fn query_schema(&self) -> Value {
        let parameters = self.description.json_schema(&self.json["parameters"]);
        let known: Value = parameters
            .as_array()
            .unwrap()
            .iter()
            .filter(|parameter| parameter["in"] == "query")
            .map(|parameter| (text(&parameter["name"]), parameter["schema"].clone()))
            .collect();
        json!({"properties": known, "additionalProperties": false})
    }

    fn body_schema(&self) -> Value {
        let body = &self.json["requestBody"];
        let Some(schema) = body.pointer("/content/application~1json/schema") else {
            return json!({"type": "null"});
        };
        let schema = self.description.json_schema(schema);
        if body["required"] == true {
            schema
        } else {
            or_null(schema)
        }
    }
}

/// Whether a path is an instance of a route's template.
fn fits(template: &str, path: &str) -> bool {
    let wanted: Vec<&str> = template.split('/').collect();
    // A branch's name or a file's path takes up the rest of the path.
    let ends_in_branch = template.contains("/git/") && template.ends_with("{ref}");
    let max_parts = if ends_in_branch || template.ends_with("{path}") {
        wanted.len()
    } else {
        usize::MAX
    };
    let parts: Vec<&str> = path.splitn(max_parts, '/').collect();
    let is_match = |(wanted, part): (&&str, &&str)| wanted.starts_with('{') || wanted == part;
    parts.len() == wanted.len() && wanted.iter().zip(&parts).all(is_match)
}

/// Refuses unknown members, which GitHub would ignore silently, and spells `nullable` out.
fn tighten(mut schema: Value) -> Value {
    let lists_members = schema["type"] == "object" && schema["properties"].is_object();
    if lists_members && schema.get("additionalProperties").is_none() {
        schema["additionalProperties"] = false.into();
    }
    if schema["nullable"] == true {
        or_null(schema)
    } else {
        schema
    }
}

fn or_null(schema: Value) -> Value {
    json!({"anyOf": [schema, {"type": "null"}]})
}

/// A query with its numbers as numbers. `recursive` is described as text, though its value is 1.
fn typed_query(request: &Request) -> Value {
    let mut query = json!({});
    for (name, value) in &request.query {
        query[name] = match value.parse::<u64>() {
            Ok(number) if name != "recursive" => number.into(),
            _ => value.as_str().into(),
        };
    }
    query
}

fn validate(schema: &Value, instance: &Value) -> Result<(), String> {
    let validator = jsonschema::draft7::new(schema).unwrap();
    validator
        .validate(instance)
        .map_err(|error| error.to_string())
}
