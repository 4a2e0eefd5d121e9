//! Checking and building cost in proportion to the entries, whatever is in them.
#![cfg(unix)]

use crate::robustness::limited;
use crate::support::{Sandbox, entry, id};

/// Far above linear cost in a debug build, and far below quadratic.
const CAPS: &str = "ulimit -t 60; ulimit -v 6000000";

fn with_body(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pitfalls/git/a.md", format!("{}\n{body}\n", entry(1, "")));
    sandbox
}

#[test]
fn no_format_prints_more_than_a_flooded_entry_holds() {
    let body = "a\u{200b}".repeat(20_000);
    let sandbox = with_body(&body);
    for format in ["human", "concise", "json", "github", "sarif"] {
        let ran = limited(&sandbox, CAPS, &["check", "--format", format]).exits(1);
        // SARIF also describes every rule.
        let size = ran.out.len() - ran.out.find("\"results\"").unwrap_or(0);
        assert!(size < body.len(), "{format} has {size} bytes");
        ran.says("19950");
    }
}

#[test]
fn findings_that_are_not_listed_are_still_fixed() {
    let sandbox = with_body(&"a\x1b[0m".repeat(20_000));
    limited(&sandbox, CAPS, &["check", "--fix"]).exits(0);
}

#[test]
fn a_tag_may_repeat_an_attribute_without_end() {
    let sandbox = with_body(&format!("<a {}>", "alt=b ".repeat(100_000)));
    limited(&sandbox, CAPS, &["check"]).exits(0);
}

#[test]
fn many_paths_select_among_many_entries() {
    let sandbox = Sandbox::new();
    let paths: Vec<String> = (0..8000)
        .map(|number| format!("pitfalls/git/{number}.md"))
        .collect();
    let mut args = vec!["check", "--format", "github"];
    for path in &paths {
        sandbox.write(path, "");
        args.push(path);
    }
    args.pop();
    limited(&sandbox, "ulimit -t 20", &args).says("Checked 7999 entries");
}

#[test]
fn tags_that_are_never_closed_are_built() {
    let sandbox = with_body(&"<details>".repeat(100_000));
    let site = sandbox.outside("site");
    limited(&sandbox, CAPS, &["build", "--out", &site]).exits(0);
    let page = std::fs::read_to_string(format!("{site}/p/{}.html", id(1))).unwrap();
    assert_eq!(page.matches("&lt;details&gt;").count(), 99_500);
}
