//! The manual of rules against the code, and the shell rules against their snippets.

use serde::Deserialize;

use crate::support::{PROJECT, Sandbox, entry};

/// The fewest of the manual's examples that must be entries, so that a change to its layout cannot
/// leave them all unchecked.
const MIN_CHECKED_EXAMPLES: usize = 25;

/// A rule as `explain` lists it.
#[derive(Deserialize)]
struct ExplainedRule {
    rule: String,
    severity: String,
    explanation: String,
}

/// A finding as `check` prints it.
#[derive(Debug, Deserialize)]
struct Finding {
    path: String,
    rule: String,
    severity: String,
    message: String,
}

fn explained_rules() -> Vec<ExplainedRule> {
    let output = Sandbox::new().run(&["explain", "--format", "json"]).json();
    Vec::deserialize(&output["rules"]).unwrap()
}

fn check(sandbox: &Sandbox) -> Vec<Finding> {
    let output = sandbox.run(&["check", "--format", "json"]).json();
    Vec::deserialize(&output["findings"]).unwrap()
}

/// The findings in the entry `NAME.md`.
fn findings_in<'a>(findings: &'a [Finding], name: &str) -> Vec<&'a Finding> {
    let ending = format!("/{name}.md");
    findings
        .iter()
        .filter(|finding| finding.path.ends_with(&ending))
        .collect()
}

#[test]
fn the_manual_has_every_rule_in_order() {
    let manual = std::fs::read_to_string(format!("{PROJECT}/docs/rules.md")).unwrap();
    let headings: Vec<&str> = manual
        .lines()
        .filter_map(|line| line.strip_prefix("### "))
        .collect();
    let ids: Vec<String> = explained_rules()
        .into_iter()
        .map(|rule| rule.rule)
        .collect();
    assert_eq!(headings, ids);
}

#[test]
fn each_explanation_starts_with_its_rule_s_severity() {
    for rule in explained_rules() {
        let label = format!("**{}.**", rule.severity);
        assert!(
            rule.explanation.to_lowercase().starts_with(&label),
            "{} does not start with {label}",
            rule.rule
        );
    }
}

/// The entry that a fenced example stands for, if it is frontmatter or a body.
fn example_entry(block: &str, number: usize) -> Option<String> {
    let (fence, rest) = block.split_once('\n').unwrap();
    let (example, _closing_fence) = rest.rsplit_once('\n').unwrap();
    match fence.trim_start_matches('`') {
        "yaml" => Some(entry(number, example)),
        "markdown" => Some(format!("{}\n{example}\n", entry(number, ""))),
        _ => None,
    }
}

#[test]
fn each_example_breaks_its_rule_before_and_not_after() {
    let sandbox = Sandbox::new();
    let mut checked = Vec::new();
    for (index, rule) in explained_rules().into_iter().enumerate() {
        let id = rule.rule;
        let (_, examples) = rule.explanation.split_once("Before:\n\n").unwrap();
        let (before, after) = examples.split_once("\n\nAfter:\n\n").unwrap();
        let Some(before) = example_entry(before, 2 * index + 1) else {
            continue;
        };
        sandbox.write(&format!("pitfalls/git/{id}-before.md"), before);
        if let Some(after) = example_entry(after, 2 * index + 2) {
            sandbox.write(&format!("pitfalls/git/{id}-after.md"), after);
        }
        checked.push(id);
    }
    assert!(
        checked.len() > MIN_CHECKED_EXAMPLES,
        "only these were checked: {checked:?}"
    );

    let findings = check(&sandbox);
    for id in checked {
        let before = findings_in(&findings, &format!("{id}-before"));
        assert!(
            before.iter().any(|finding| finding.rule == id),
            "the example of {id} gets only {before:?}"
        );
        for finding in findings_in(&findings, &format!("{id}-after")) {
            assert_ne!(finding.rule, id, "the remedy does not work: {finding:?}");
            assert_ne!(
                finding.severity, "error",
                "the remedy breaks a rule: {finding:?}"
            );
        }
    }
}

#[test]
fn explain_prints_a_rule() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(sandbox.run(&["explain", "yaml-lost-text"]).exits(0).out);
}

#[test]
fn explain_suggests_a_rule_for_a_misspelt_one() {
    Sandbox::new()
        .run(&["explain", "yaml-lost-txt"])
        .exits(1)
        .says("did you mean `yaml-lost-text`?");
}

/// One line of `fixtures/shell.txt`, whose first lines give its format.
struct Snippet {
    text: &'static str,
    /// The rule that it must get, or `safe`.
    rule: &'static str,
    /// What the message must say, which may be nothing.
    effect: &'static str,
}

impl Snippet {
    fn all() -> Vec<Self> {
        let mut snippets = Vec::new();
        for section in include_str!("../fixtures/shell.txt").split("\n== ").skip(1) {
            let mut lines = section.lines();
            let heading = lines.next().unwrap();
            let (rule, effect) = heading.split_once(": ").unwrap_or((heading, ""));
            for text in lines.filter(|line| !line.is_empty()) {
                snippets.push(Self { text, rule, effect });
            }
        }
        snippets
    }

    /// The snippet as an entry's body.
    fn markdown(&self) -> String {
        match self.text.strip_prefix("¶ ") {
            Some(prose) => prose.to_owned(),
            None => format!("~~~\n{}\n~~~", self.text.replace('⏎', "\n")),
        }
    }

    /// Whether these are the shell findings that the snippet should get.
    fn expects(&self, findings: &[&Finding]) -> bool {
        if self.rule == "safe" {
            return findings.is_empty();
        }
        let is_expected =
            |finding: &&Finding| finding.rule == self.rule && finding.message.contains(self.effect);
        !findings.is_empty() && findings.iter().all(is_expected)
    }
}

#[test]
fn each_snippet_gets_its_shell_rule_and_no_other() {
    let sandbox = Sandbox::new();
    let snippets = Snippet::all();
    for (snippet, number) in snippets.iter().zip(1..) {
        let file = format!("{}\n{}\n", entry(number, ""), snippet.markdown());
        sandbox.write(&format!("pitfalls/git/{number}.md"), file);
    }
    let mut findings = check(&sandbox);
    findings.retain(|finding| finding.rule.starts_with("shell-"));

    let mut failures = Vec::new();
    for (snippet, number) in snippets.iter().zip(1_usize..) {
        let found = findings_in(&findings, &number.to_string());
        if !snippet.expects(&found) {
            failures.push(format!(
                "{}\n  should be {}, but got {found:?}",
                snippet.text, snippet.rule
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_shell_rule_has_a_snippet() {
    let snippets = Snippet::all();
    for ExplainedRule { rule, .. } in explained_rules() {
        if rule.starts_with("shell-") {
            assert!(
                snippets.iter().any(|snippet| snippet.rule == rule),
                "fixtures/shell.txt has nothing for {rule}"
            );
        }
    }
}
