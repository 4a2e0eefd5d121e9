//! The manual of rules against the code, and the shell rules against their snippets.

use crate::support::{PROJECT, Sandbox, entry, text};

#[test]
fn the_manual_has_every_rule_and_its_examples_are_true() {
    let manual = std::fs::read_to_string(format!("{PROJECT}/docs/rules.md"))
        .unwrap()
        .replace('\r', "");
    let sandbox = Sandbox::new();
    let listed = sandbox.run(&["explain", "--format", "json"]).json();
    let rules = listed["rules"].as_array().unwrap();
    let headings: Vec<&str> = manual
        .lines()
        .filter_map(|line| line.strip_prefix("### "))
        .collect();
    assert_eq!(
        headings,
        rules
            .iter()
            .map(|rule| text(&rule["rule"]))
            .collect::<Vec<_>>()
    );

    let mut runnable = Vec::new();
    for (rule, number) in rules.iter().zip((1..).step_by(2)) {
        let (id, explanation) = (text(&rule["rule"]), text(&rule["explanation"]));
        assert!(
            explanation
                .to_lowercase()
                .starts_with(&format!("**{}.**", text(&rule["severity"]))),
            "{id}"
        );
        let (before, after) = explanation
            .split_once("Before:\n\n")
            .unwrap()
            .1
            .split_once("\n\nAfter:\n\n")
            .unwrap();
        for (name, block, number) in [("before", before, number), ("after", after, number + 1)] {
            let (fence, example) = block.split_once('\n').unwrap();
            let example = example.rsplit_once('\n').unwrap().0;
            let file = match fence.trim_start_matches('`') {
                "yaml" => entry(number, example),
                "markdown" => format!("{}\n{example}\n", entry(number, "")),
                _ => continue,
            };
            sandbox.write(&format!("pitfalls/git/{id}-{name}.md"), file);
            runnable.push(id);
        }
    }
    let findings = sandbox.findings(&[]);
    assert!(runnable.len() > 50);
    for id in runnable {
        assert!(
            findings
                .iter()
                .any(|found| found.contains(&format!(" {id} {id}-before.md"))),
            "{id}"
        );
        assert!(
            !findings
                .iter()
                .any(|found| found.contains(&format!(" {id}-after.md"))
                    && (found.starts_with("error") || found.contains(&format!(" {id} ")))),
            "{id}"
        );
    }
}

#[test]
fn explain_prints_a_rule_and_suggests_one() {
    insta::assert_snapshot!(
        Sandbox::new()
            .run(&["explain", "yaml-lost-text"])
            .exits(0)
            .out
    );
    Sandbox::new()
        .run(&["explain", "yaml-lost-txt"])
        .exits(1)
        .says("did you mean `yaml-lost-text`?");
}

#[test]
fn each_snippet_gets_the_rule_of_its_family() {
    let (sandbox, mut cases) = (Sandbox::new(), Vec::new());
    for section in include_str!("../fixtures/shell.txt").split("\n== ").skip(1) {
        let mut lines = section.lines();
        let rule = lines.next().unwrap();
        for snippet in lines.filter(|line| !line.is_empty()) {
            cases.push((rule, snippet));
            sandbox.write(
                &format!("pitfalls/git/{}.md", cases.len()),
                format!(
                    "{}\n~~~\n{}\n~~~\n",
                    entry(cases.len(), ""),
                    snippet.replace('⏎', "\n")
                ),
            );
        }
    }
    let findings = sandbox.findings(&[]);
    for ((rule, snippet), number) in cases.iter().zip(1..) {
        let errors: Vec<&String> = findings
            .iter()
            .filter(|found| {
                found.starts_with("error shell-") && found.contains(&format!(" {number}.md:"))
            })
            .collect();
        assert!(
            if *rule == "safe" {
                errors.is_empty()
            } else {
                errors.iter().any(|found| found.contains(rule))
            },
            "{snippet}: {errors:?}"
        );
    }
}
