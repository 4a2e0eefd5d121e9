//! What an MCP tool is: a type for its arguments, from which its schema comes, and a function.

use std::collections::HashSet;

use anyhow::{Result, anyhow};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::catalog::Catalog;
use super::settings::Settings;
use super::writer::Writer;
use crate::base::json;
use crate::entry::EntryId;
use crate::registry::policy::schema::Schema;

/// Ends the description of every tool that proposes a change.
const HOW_PROPOSALS_WORK: &str = "It opens a draft pull request if the server allows writing, and otherwise previews. Safe to retry.";

/// A tool, as the arguments of one call. The doc comments of its fields describe them to agents.
pub(super) trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// What the tool does and when to use it, as agents read it.
    const DESCRIPTION: &str;
    const ACCESS: Access;

    /// Adds to the served schema what the tool holds its arguments to by itself.
    fn describe_further(_schema: &mut JsonObject) {}

    /// Carries the call out. The result must serialise as an object.
    fn call(self, context: &mut Context) -> Result<impl Serialize>;
}

/// What a tool does to the registry.
pub(super) enum Access {
    Reads,
    Proposes,
}

/// What a tool may use.
pub(super) struct Context<'a> {
    pub settings: &'a Settings,
    pub catalog: &'a Catalog,
    pub writer: &'a mut Writer,
    /// The entries that this server has counted as helpful, so that a retry does not count again.
    pub confirmed: &'a mut HashSet<EntryId>,
}

/// A tool as clients see it, joined to the function that answers it.
pub(super) struct Route {
    pub definition: model::Tool,
    schema: Schema,
    call: fn(Value, &mut Context) -> Result<Value>,
}

impl Route {
    pub(super) fn of<T: Tool>() -> Self {
        let mut input_schema = input_schema::<T>();
        let schema = Schema::embedded(&Value::Object(input_schema.clone()).to_string());
        T::describe_further(&mut input_schema);
        let definition = match T::ACCESS {
            Access::Reads => model::Tool::new(T::NAME, T::DESCRIPTION, input_schema)
                .annotate(ToolAnnotations::new().read_only(true)),
            Access::Proposes => {
                let description = format!("{} {HOW_PROPOSALS_WORK}", T::DESCRIPTION);
                let annotations = ToolAnnotations::new()
                    .read_only(false)
                    .destructive(false)
                    .idempotent(true)
                    .open_world(true);
                model::Tool::new(T::NAME, description, input_schema).annotate(annotations)
            }
        };
        Self {
            definition,
            schema,
            call: call::<T>,
        }
    }

    /// Holds arguments to the schema, whose messages say more than serde's would.
    pub(super) fn validate(&self, mut arguments: JsonObject) -> Result<Value> {
        // Many clients send null for an argument that they leave out.
        arguments.retain(|_, value| !value.is_null());
        for (name, value) in &mut arguments {
            unquote(value, &self.schema.document["properties"][name]);
        }
        let arguments = Value::Object(arguments);
        self.schema
            .require(&arguments)
            .map_err(|reason| anyhow!("{reason}"))?;
        Ok(arguments)
    }

    /// Runs the tool on arguments that `validate` gave.
    pub(super) fn call(&self, arguments: Value, context: &mut Context) -> Result<Value> {
        (self.call)(arguments, context)
    }
}

/// Some clients send every argument as a text, such as `"3"` for a number.
fn unquote(value: &mut Value, schema: &Value) {
    if schema["type"] != "string"
        && let Some(text) = value.as_str()
        && let Ok(meant) = json::parse::<Value>(text)
        && !meant.is_null()
    {
        *value = meant;
    }
}

fn call<T: Tool>(arguments: Value, context: &mut Context) -> Result<Value> {
    let arguments: T = serde_json::from_value(arguments)?;
    Ok(serde_json::to_value(arguments.call(context)?)?)
}

fn input_schema<T: JsonSchema>() -> JsonObject {
    let mut settings = SchemaSettings::default().with_transform(RecursiveTransform(simplify));
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.remove("description");
    let mut schema = std::mem::take(schema.ensure_object());
    schema
        .entry("properties")
        .or_insert(Value::Object(JsonObject::new()));
    schema.insert("additionalProperties".to_owned(), false.into());
    schema
}

/// Keeps a schema to the plain subset that every host's model accepts: one type for each value,
/// and no formats. An optional argument is one that may be left out.
fn simplify(schema: &mut schemars::Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.shift_remove("format");
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types[0].clone();
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if schema.contains_key("properties") {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}
