//! What the tests of reports on GitHub start from, and how they read the result.

use std::ops::Range;

use serde_json::Value;

use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, report, text, without_commits};

/// The symptom of the first entry.
pub const KNOWN: &str = "fatal: refusing to merge unrelated histories";
/// The symptom of the second, which is fixed in a version before that of every report.
pub const FIXED: &str = "ValueError: cursor has expired while paging the audit log";

/// A GitHub with those two entries, and this configuration.
pub fn start(config: &str) -> GitHub {
    let sandbox = Sandbox::with(&[
        &format!("symptoms: [\"{KNOWN}\"]\ncreated: 2025-01-01"),
        &format!("symptoms: [\"{FIXED}\"]\nstatus: fixed-upstream\nfixed_in: \"3.1\""),
    ]);
    sandbox.write(".github/pitfall.yml", config);
    GitHub::start(sandbox)
}

/// The same, with the configuration that `init` writes.
pub fn start_anew() -> GitHub {
    start(include_str!("../../../templates/init/pitfall.yml"))
}

/// The body that GitHub makes of the form for errors, from the error, version, cause and fix.
pub fn form(values: [&str; 4]) -> String {
    let form = include_str!("../../../templates/init/error-form.yml");
    let form: Value = serde_yaml::from_str(form).unwrap();
    let fields = form["body"].as_array().unwrap().iter().skip(1);
    let sections = fields.zip(values).map(|(field, value)| {
        let value = match field["attributes"]["render"].as_str() {
            Some(language) => format!("```{language}\n{value}\n```"),
            None if value.is_empty() => "_No response_".to_owned(),
            None => value.to_owned(),
        };
        format!("### {}\n\n{value}", text(&field["attributes"]["label"]))
    });
    sections.collect::<Vec<_>>().join("\n\n")
}

/// The reply to somebody's comment.
pub fn say_as(github: &GitHub, user: &str, number: usize, body: &str) -> String {
    without_commits(&github.deliver(&github.comment(number, user, body)))
}

/// The path and the text of the entry that a draft adds.
#[track_caller]
pub fn drafted(github: &GitHub, pull: usize) -> (String, String) {
    let hub = github.hub();
    let before = hub.entries(hub.main());
    let mut files = hub.entries(hub.head(pull)).into_iter();
    files.find(|(path, _)| !before.contains_key(path)).unwrap()
}

/// A report of this error, whose fingerprint depends on `concept`.
pub fn report_of(concept: &str, error: &str) -> Value {
    let mut report = report(concept);
    report["friction"][0]["summary"] = error.into();
    report
}

/// The report of a problem that is like no other.
pub fn numbered(number: usize) -> Value {
    let error = format!("TypeError: load_part{number} is not a function in store_part{number}");
    report_of(&format!("part{number}"), &error)
}

/// The body of an issue that holds one report for each number.
pub fn many(numbers: Range<usize>) -> String {
    let lines: Vec<String> = numbers.map(|number| numbered(number).to_string()).collect();
    lines.join("\n")
}

/// The bot's one answer to an issue, without its marker.
#[track_caller]
pub fn answer(github: &GitHub, issue: usize) -> String {
    let answers = github.hub().said(issue, "intake");
    assert_eq!(answers.len(), 1, "{answers:#?}");
    without_commits(answers[0].split_once('\n').unwrap().1)
}

/// Who sent the report of each draft, oldest first.
pub fn senders(github: &GitHub) -> Vec<String> {
    let sender = regex::Regex::new(r"^<!-- .* sender=(\w+)").unwrap();
    let hub = github.hub();
    let found = hub
        .issues
        .iter()
        .filter_map(|issue| sender.captures(&issue.body));
    found.map(|found| found[1].to_owned()).collect()
}

/// The queue, without its marker.
#[track_caller]
pub fn queue(github: &GitHub) -> String {
    let hub = github.hub();
    let [number] = hub.queues()[..] else {
        panic!("the queues are {:?}", hub.queues());
    };
    hub.issue(number)
        .body
        .split_once('\n')
        .unwrap()
        .1
        .to_owned()
}

/// Edits an issue, and lets the bot handle that.
pub fn edit(github: &GitHub, issue: usize, body: String) {
    github.hub().issue_mut(issue).body = body;
    github.issue_event(issue, "edited").exits(0);
}
