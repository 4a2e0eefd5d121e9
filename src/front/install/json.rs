//! Edits to JSON settings that keep the comments, order and layout of the rest.

use anyhow::{Context, Result, anyhow, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use super::file::File;

/// JSON with comments and trailing commas. The parser would take much more, which no host does.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A parsed file. An edit to any of its nodes changes it in place.
pub struct Document {
    root: CstRootNode,
    /// The outermost object.
    pub settings: CstObject,
}

impl Document {
    /// Parses a file. One that is missing or blank gives an empty object.
    pub fn read(file: &File) -> Result<Self> {
        let root = CstRootNode::parse(file.text(), &DIALECT).map_err(|error| {
            let (line, column) = (error.line_display(), error.column_display());
            anyhow!(
                "line {line}, column {column} is not JSON ({})",
                error.kind()
            )
        })?;
        let settings = root.object_value_or_create();
        let settings = settings.context("the settings must be an object, in { }")?;
        Ok(Self { root, settings })
    }

    /// Hands the text back to the file, or clears a file that has nothing left to say.
    pub fn save(&self, file: &mut File) {
        let text = self.root.to_string();
        if text.split_whitespace().collect::<String>() == "{}" {
            file.clear(&text);
        } else {
            file.set_text(&text);
        }
    }
}

/// An object's member. Two of one name are an error, since hosts differ in which they take.
pub fn member(object: &CstObject, key: &str) -> Result<Option<CstObjectProp>> {
    let mut members = object.properties();
    members.retain(|member| member.decoded_name().as_deref() == Some(key));
    ensure!(members.len() <= 1, "`{key}` is there twice");
    Ok(members.pop())
}

/// The object under a key, which is added if it is missing.
pub fn object(parent: &CstObject, key: &str) -> Result<CstObject> {
    member(parent, key)?;
    let object = parent.object_value_or_create(key);
    object.with_context(|| format!("`{key}` must be an object, in {{ }}"))
}

/// The list under a key, which is added if it is missing.
pub fn list(parent: &CstObject, key: &str) -> Result<CstArray> {
    member(parent, key)?;
    let list = parent.array_value_or_create(key);
    list.with_context(|| format!("`{key}` must be a list, in [ ]"))
}

/// Whether an object or a list holds nothing at all, not even a comment.
pub fn is_empty(node: &CstNode) -> bool {
    let text: String = node.to_string().split_whitespace().collect();
    text == "{}" || text == "[]"
}

/// Removes a member whose object or list holds nothing.
pub fn remove_if_empty(parent: &CstObject, key: &str) {
    if let Some(member) = parent.get(key)
        && member.value().as_ref().is_some_and(is_empty)
    {
        member.remove();
    }
}

/// A value in the form that the editor takes.
pub fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(members) => {
            let members = members.into_iter().map(|(key, value)| (key, input(value)));
            CstInputValue::Object(members.collect())
        }
    }
}
