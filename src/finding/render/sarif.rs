//! SARIF 2.1.0, for GitHub code scanning and for editors. The types are named as in the standard.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::finding::list::{errors_first, listed};
use crate::finding::problem::Finding;
use crate::finding::rule::{Rule, Severity};
use crate::text::secret;

const ENCODED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_');

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

/// A whole SARIF document.
#[derive(Serialize)]
pub struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    column_kind: &'static str,
    properties: RunProperties,
    results: Vec<RunResult>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RunProperties {
    omitted_results: usize,
}

#[derive(Serialize)]
struct Tool {
    driver: ToolComponent,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ToolComponent {
    name: &'static str,
    semantic_version: &'static str,
    rules: Vec<ReportingDescriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportingDescriptor {
    id: Rule,
    short_description: Message,
    full_description: Message,
    help: MultiformatMessage,
    default_configuration: ReportingConfiguration,
}

#[derive(Serialize)]
struct ReportingConfiguration {
    level: Severity,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
struct MultiformatMessage {
    text: &'static str,
    markdown: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RunResult {
    rule_id: Rule,
    /// The rule's place among the driver's rules, which are [`Rule::ALL`].
    rule_index: usize,
    level: Severity,
    message: Message,
    locations: [Location; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

/// The document for one check. `folder` leads from the top of the repository to the registry.
pub fn document(findings: &[Finding], folder: &str) -> Log {
    let driver = ToolComponent {
        name: "pitfall",
        semantic_version: env!("CARGO_PKG_VERSION"),
        rules: Rule::ALL.iter().copied().map(descriptor).collect(),
    };
    let results: Vec<RunResult> = listed(errors_first(findings))
        .take(MAX_RESULTS)
        .map(|finding| result(finding, folder))
        .collect();
    let omitted_results = findings.len() - results.len();
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: Tool { driver },
            column_kind: "unicodeCodePoints",
            properties: RunProperties { omitted_results },
            results,
        }],
    }
}

fn descriptor(rule: Rule) -> ReportingDescriptor {
    ReportingDescriptor {
        id: rule,
        short_description: Message {
            text: rule.summary(),
        },
        full_description: Message {
            text: rule.summary(),
        },
        help: MultiformatMessage {
            text: rule.explanation(),
            markdown: rule.explanation(),
        },
        default_configuration: ReportingConfiguration {
            level: rule.severity(),
        },
    }
}

fn result(finding: &Finding, folder: &str) -> RunResult {
    // In a SARIF message, braces make placeholders and brackets make links.
    let text = format!("{}: {}", finding.message, finding.help)
        .replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "\\](");
    RunResult {
        rule_id: finding.rule,
        rule_index: finding.rule as usize,
        level: finding.severity,
        message: Message { text },
        locations: [location(finding, folder)],
    }
}

fn location(finding: &Finding, folder: &str) -> Location {
    let path = secret::mask(&format!("{folder}{}", finding.path()));
    let uri = utf8_percent_encode(&path, ENCODED_IN_PATH).to_string();
    let start = finding.position();
    let end = finding.end_position();
    Location {
        physical_location: PhysicalLocation {
            artifact_location: ArtifactLocation { uri },
            region: Region {
                start_line: start.line,
                start_column: start.column,
                end_line: end.line,
                end_column: end.column,
            },
        },
    }
}
