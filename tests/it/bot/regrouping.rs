//! What `duplicate` carries over, and undoing a wrong grouping with `split`.

use insta::assert_snapshot;
use serde_json::Value;

use super::scene::{numbered, queue, report_of, start};
use crate::support::fake_github::GitHub;
use crate::support::{assert_says, text};

const REWORDED: &str = "error: cannot join two histories that have no common ancestor commit";
const SHARED: &str = "Error: Cannot find module '@acme/store' imported from the worker bundle";

fn symptom(number: usize) -> String {
    text(&numbered(number)["friction"][0]["summary"]).to_owned()
}

/// The same report, with this account of the whole.
fn told(mut report: Value, summary: &str) -> Value {
    report["outcome"]["summary"] = summary.into();
    report
}

/// The text of the entry that a draft adds.
fn draft_text(github: &GitHub, pull: usize) -> String {
    let hub = github.hub();
    let merged = hub.entries(hub.main());
    let mut entries = hub.entries(hub.head(pull)).into_iter();
    entries
        .find(|(path, _)| !merged.contains_key(path))
        .unwrap()
        .1
}

/// The number of the draft that a report goes to.
#[track_caller]
fn goes_to(github: &GitHub, report: &Value) -> usize {
    let result = &github.ingest(report)[0];
    let (_, number) = text(&result["pull_request"]).rsplit_once('/').unwrap();
    number.parse().unwrap()
}

fn evidence(github: &GitHub, pull: usize) -> String {
    let comment = github.hub().said(pull, "evidence").remove(0);
    comment.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn a_duplicate_teaches_its_wording_to_the_entry() {
    let github = start("");
    github.ingest(report_of("history", REWORDED));
    assert_snapshot!(github.say(1, "/pitfall duplicate trap-1"), @r"
    `duplicate trap-1`: Closed. Later reports of this error will be answered with `Trap A0001 B0001 D0001 F0001`.

    Opened #2. It takes effect once a maintainer merges it there. A search then finds the entry by these words too:

    - `error: cannot join two histories that have no common ancestor commit`
    ");
    assert_eq!(
        github.ingest(report_of("history", REWORDED))[0]["outcome"],
        "known"
    );

    assert_says(&github.say(2, "/pitfall merge"), "Merged");
    github.check_out();
    let found = github
        .clone
        .run(&["search", "--format", "json", REWORDED])
        .json();
    assert_eq!(
        found["hits"][0]["path"], "pitfalls/git/trap-1.md",
        "{found}"
    );
    github.calls();
    assert_eq!(
        github.ingest(report_of("elsewhere", REWORDED))[0]["outcome"],
        "known"
    );
    let calls = github.calls();
    assert!(
        !calls.iter().any(|call| call.contains("/pulls")),
        "{calls:?}"
    );

    assert_snapshot!(github.say(1, "/pitfall split"), @"`split`: Reopened. Opened #3. It takes effect once a maintainer merges it there. Until then the entry keeps this one's symptoms, and answers its reports.");
    assert_says(&github.say(3, "/pitfall merge"), "Merged");
    github.check_out();
    assert_eq!(goes_to(&github, &report_of("history", REWORDED)), 1);
}

#[test]
fn undoing_a_duplicate_closes_the_edit_that_it_proposed() {
    let github = start("");
    github.ingest(report_of("history", REWORDED));
    github.say(1, "/pitfall duplicate trap-1");
    assert_snapshot!(github.say(1, "/pitfall split"), @"`split`: Reopened. #2, which would have added its symptoms to the entry, is closed.");
    assert!(github.hub().issue(2).closed, "the edit is open");
    assert_eq!(goes_to(&github, &report_of("history", REWORDED)), 1);
}

#[test]
fn a_duplicate_of_a_draft_brings_its_symptoms_and_counts_and_takes_them_back() {
    let github = start("");
    github.ingest(numbered(1));
    github.ingest(numbered(2));
    github.open_issue_as("ann", told(numbered(2), "It stopped the nightly import."));
    let before = draft_text(&github, 1);

    assert_snapshot!(github.say(2, "/pitfall duplicate #1"), @r"
    `duplicate #1`: Closed. Later reports of this error will join #1.

    The entry of #1 now also lists:

    - `TypeError: load_part2 is not a function in store_part2`

    With this one's, #1 has 3 reports.
    ");
    assert_says(&draft_text(&github, 1), &symptom(2));
    assert_eq!(github.hub().status(1).as_deref(), Some("pending"));
    assert_eq!(goes_to(&github, &numbered(2)), 1);
    assert_snapshot!(evidence(&github, 1));

    assert_snapshot!(github.say(2, "/pitfall split"), @"`split`: Reopened. Its symptoms and reports are taken out of #1.");
    assert_eq!(draft_text(&github, 1), before);
    assert_snapshot!(evidence(&github, 1), @"### Reported once, by 1 sender");
    assert_eq!(goes_to(&github, &numbered(2)), 2);
}

#[test]
fn a_split_report_gets_its_own_draft_and_stays_with_it() {
    let github = start("");
    let first = report_of("store", SHARED);
    let long = "The package is installed this time, and it is the bundler that leaves it out of the worker, whatever the settings say.";
    let other = told(first.clone(), long);
    github.ingest(&first);
    github.open_issue_as("ann", &other);
    github.open_issue_as("bob", &other);
    github.sweep().exits(0);
    assert_says(&queue(&github), "| 3 |");

    assert_snapshot!(github.say(1, "/pitfall split"), @"`split`: That report now has the draft #6, and will not join this one again.");
    let own = github.hub().issues.len();
    assert_says(&draft_text(&github, own), SHARED);
    assert_says(&github.hub().issue(own).body, "Split from #1.");
    assert_says(&evidence(&github, own), "Reported 2 times, by 2 senders");
    assert_says(&evidence(&github, 1), "Reported once");
    github.sweep().exits(0);
    assert!(!queue(&github).contains("| 3 |"), "{}", queue(&github));
    assert_eq!(github.hub().said(own, "twins"), [""; 0]);
    assert_eq!(
        (goes_to(&github, &first), goes_to(&github, &other)),
        (1, own)
    );

    github.say(own, "/pitfall reject Not a trap.");
    assert_eq!(github.ingest(&other)[0]["outcome"], "rejected");
    assert_eq!(goes_to(&github, &first), 1);
}

#[test]
fn one_of_several_reports_is_split_by_its_name() {
    let github = start("intake: {routing: fingerprint}");
    github.ingest(report_of("store", SHARED));
    assert_says(&github.say(1, "/pitfall split"), "nothing to split");
    let other = report_of("store", REWORDED);
    github.ingest(&other);
    github.ingest(report_of("store", &symptom(1)));

    let reply = github.say(1, "/pitfall split");
    assert_says(&reply, "Say which report");
    let command = reply
        .split('`')
        .find(|part| part.starts_with("/pitfall split "))
        .unwrap();
    assert_says(&github.say(1, command), "now has the draft #2");
    assert_says(&draft_text(&github, 2), REWORDED);
    assert_eq!(goes_to(&github, &other), 2);
    assert_says(&evidence(&github, 1), &symptom(1));
    assert!(
        !evidence(&github, 1).contains(REWORDED),
        "it is still quoted"
    );
}

#[test]
fn split_works_on_the_report_s_issue_too() {
    let github = start("");
    github.ingest(report_of("store", SHARED));
    let other = told(report_of("store", SHARED), "It is the bundler.");
    let issue = github.open_issue_as("ann", &other);
    assert_says(&github.say(issue, "/pitfall split"), "/pull/3");
    assert_eq!(goes_to(&github, &other), 3);
}
