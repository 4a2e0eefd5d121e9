//! SARIF 2.1.0, for GitHub code scanning and for editors.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::secret;

const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_');
/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

/// `folder` leads from the top of the repository to the registry.
pub fn document(findings: &[Finding], folder: &str) -> Value {
    let rule = |rule: &Rule| {
        json!({
            "id": rule.id(),
            "shortDescription": {"text": rule.summary()},
            "fullDescription": {"text": rule.summary()},
            "help": {"text": rule.explanation(), "markdown": rule.explanation()},
            "defaultConfiguration": {"level": rule.severity()},
        })
    };
    let results: Vec<Value> = super::github::errors_first(findings)
        .take(MAX_RESULTS)
        .map(|finding| result(finding, folder))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "pitfall", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": Rule::ALL.iter().map(rule).collect::<Value>()}},
            "columnKind": "unicodeCodePoints",
            "properties": {"omittedResults": findings.len() - results.len()},
            "results": results,
        }],
    })
}

fn result(finding: &Finding, folder: &str) -> Value {
    let (start, end) = (
        finding.position(),
        finding.source.position(finding.span.end),
    );
    // In a SARIF message, braces make placeholders and brackets make links.
    let text = format!("{}: {}", finding.message, finding.help)
        .replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "\\](");
    let path = secret::mask(&format!("{folder}{}", finding.path()));
    json!({
        "ruleId": finding.rule.id(),
        "ruleIndex": finding.rule as usize,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&path, PATH).to_string()},
            "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
        }}],
    })
}
