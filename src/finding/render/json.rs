//! The JSON shape of a finding, and the envelope of every JSON answer. Both are contracts.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::finding::list::listed;
use crate::finding::problem::Finding;
use crate::finding::rule::{Rule, Severity};
use crate::text::secret;

/// The version of every JSON answer. Adding a field does not change it.
const SCHEMA_VERSION: u32 = 1;

/// A finding as JSON shows it.
#[derive(Serialize)]
pub struct Record<'a> {
    rule: Rule,
    severity: Severity,
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    message: &'a str,
    help: &'a str,
    fixable: bool,
}

impl<'a> From<&'a Finding> for Record<'a> {
    fn from(finding: &'a Finding) -> Self {
        let start = finding.position();
        let end = finding.end_position();
        Self {
            rule: finding.rule,
            severity: finding.severity,
            path: finding.path(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            message: &finding.message,
            help: &finding.help,
            fixable: finding.fix.is_some(),
        }
    }
}

/// A record for each finding that is listed, in the same order.
pub fn findings(findings: &[Finding]) -> Vec<Record<'_>> {
    listed(findings).map(Record::from).collect()
}

/// An answer ready to send: `schema_version`, then the fields of `answer`, with secrets masked.
///
/// `answer` must serialise as an object, as a struct does.
pub fn versioned(answer: impl Serialize) -> Value {
    let answer = serde_json::to_value(answer).expect("an answer is plain data with string keys");
    let mut fields = Map::new();
    fields.insert("schema_version".to_owned(), SCHEMA_VERSION.into());
    if let Value::Object(answer) = answer {
        fields.extend(answer);
    }
    let mut document = Value::Object(fields);
    mask_secrets(&mut document);
    document
}

/// Masks the secrets in every string, and drops each field whose name holds one.
fn mask_secrets(value: &mut Value) {
    match value {
        Value::String(text) => *text = secret::mask(text),
        Value::Array(items) => items.iter_mut().for_each(mask_secrets),
        Value::Object(fields) => {
            fields.retain(|name, _| secret::find(name).is_empty());
            fields.values_mut().for_each(mask_secrets);
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TOKEN: &str = concat!("ghp_", "Zk3Qp9Lm2Xv7Rt5Bn8Wc");

    #[test]
    fn the_version_comes_before_the_fields_in_their_order() {
        #[derive(Serialize)]
        struct Answer {
            rule: Rule,
            count: usize,
        }
        let answer = Answer {
            rule: Rule::YamlSyntax,
            count: 2,
        };
        assert_eq!(
            versioned(answer).to_string(),
            r#"{"schema_version":1,"rule":"yaml-syntax","count":2}"#
        );
    }

    #[test]
    fn secrets_leave_nested_values_and_names() {
        let document = versioned(json!({"items": [{"text": TOKEN, TOKEN: 1}]}));
        assert_eq!(
            document["items"],
            json!([{"text": "*".repeat(TOKEN.len())}])
        );
    }
}
