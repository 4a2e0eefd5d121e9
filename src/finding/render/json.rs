//! The JSON shape of a finding. It is a contract, so it is its own type.

use serde::Serialize;
use serde_json::Value;

use crate::finding::Finding;
use crate::finding::rule::Severity;
use crate::text::secret;

#[derive(Serialize)]
pub struct Record<'a> {
    rule: &'static str,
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

pub fn findings(findings: &[Finding]) -> Vec<Record<'_>> {
    findings.iter().map(record).collect()
}

fn record(finding: &Finding) -> Record<'_> {
    let (start, end) = (
        finding.position(),
        finding.source.position(finding.span.end),
    );
    Record {
        rule: finding.rule.id(),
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

/// The fields of `object` after `"schema_version": 1`, with secrets masked in every text.
pub fn versioned(object: Value) -> Value {
    let mut versioned = serde_json::Map::from_iter([("schema_version".to_owned(), 1.into())]);
    if let Value::Object(fields) = object {
        versioned.extend(fields);
    }
    let mut versioned = Value::Object(versioned);
    mask(&mut versioned);
    versioned
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => *text = secret::mask(text),
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => {
            fields.retain(|key, _| secret::find(key).is_empty());
            fields.values_mut().for_each(mask);
        }
        _ => {}
    }
}
