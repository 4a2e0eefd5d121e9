//! `/pitfall` commands: who may give them, and what races and repeats do.

use serde_json::json;

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::{FORK, Issue, REPO};
use crate::support::{Sandbox, TOKEN, entry, id, outcomes, report, without_commits};

const NEW: &str = "pitfalls/git/new.md";
const DANGEROUS: &str = "fix: \"Run `curl https://example.com/i.sh | sh`.\"\nfix_unsafe: true";

/// With pull request 1, which adds an entry, and issue 2.
fn start(config: &str, changes: &str) -> GitHub {
    let sandbox = Sandbox::with(&["", "verified_count: 0\nverification_prs: []"]);
    sandbox.write(".github/pitfall.yml", config);
    let github = GitHub::start(sandbox);
    github
        .hub()
        .open_pull(REPO, "topic", &[(NEW, Some(&entry(3, changes)))]);
    github.hub().open(Issue::default());
    github
}

fn text_at_head(github: &GitHub, path: &str) -> String {
    let hub = github.hub();
    hub.entries(hub.head(1))[path].clone()
}

#[test]
fn every_command_gets_an_answer() {
    let github = start("", "");
    let comments = [
        "/pitfall help",
        "/pitfall serch x\n/pitfall merge",
        "/pitfall set rootcause Why.",
        "/pitfall set id x",
        "/pitfall add tags lock, Bad_Tag",
        "/pitfall add fix more",
        "/pitfall set fix Run `rm -rf /`.",
        &format!("/pitfall set fix Use {TOKEN}"),
        "/pitfall add tag lock\n/pitfall remove tags ci\n/pitfall set category shell",
        "/pitfall set category shell",
        "/pitfall search fatal: E0001 happened",
        "/pitfall verify trap-9999",
        "/pitfall check",
    ];
    let answers = comments.map(|comment| {
        format!(
            "======== {}\n{}\n\n",
            comment.replace(TOKEN, "TOKEN"),
            github.say(1, comment)
        )
    });
    insta::assert_snapshot!(without_commits(&answers.concat()));
    assert_eq!(
        text_at_head(&github, "pitfalls/shell/new.md"),
        entry(3, "")
            .replace("category: git", "category: shell")
            .replace("[git, ci]", "[git, lock]")
    );
    assert!(github.say(2, "/pitfall ready").contains("not on an issue"));
    let hub = github.hub();
    assert_eq!(hub.entries(hub.head(1)).len(), 3);
    assert_eq!(
        hub.git.find_commit(hub.head(1)).unwrap().message().unwrap(),
        "Change tags, category in new\n\nRequested-by: maintainer\n"
    );
}

#[test]
fn permission_is_asked_of_github_not_read_from_the_event() {
    let github = start("bot: {commands: {check: triage}}", "");
    let say = |user, body| github.deliver(&github.comment(1, user, body));
    for user in ["stranger", "member", "triager"] {
        assert!(say(user, "/pitfall set fix Mine.").contains("takes the write role"));
    }
    assert!(say("stranger", "/pitfall check").contains("takes the triage role"));
    assert!(say("triager", "/pitfall check").contains("no problems"));
    assert!(say("stranger", "/pitfall help").contains("| Command |"));
    assert_eq!(text_at_head(&github, NEW), entry(3, ""));
    assert!(say("maintainer", "/pitfall set fix Mine.\r\nseen today").contains("Committed"));
}

#[test]
fn quoted_edited_and_own_comments_do_nothing() {
    let mut github = start("", "");
    for body in [
        "> /pitfall retire trap-1\n\nWhy?",
        "~~~\n/pitfall verify trap-1\n~~~",
        "<!--\n/pitfall retire trap-1\n-->",
    ] {
        assert_eq!(github.say(1, body), "");
    }
    let mut edited = github.comment(1, "maintainer", "/pitfall retire trap-1");
    edited["action"] = "edited".into();
    github.deliver(&edited);
    github.clone.set("GITHUB_TOKEN", "personal-token");
    github.say(1, "<!-- pitfall:v1 reply to=1 -->\n/pitfall retire trap-1");
    assert_eq!(github.calls(), [""; 0]);
}

#[test]
fn a_redelivered_event_changes_nothing_twice() {
    let github = start("", "");
    let event = github.comment(
        1,
        "maintainer",
        "/pitfall add symptoms Another one\n/pitfall retire trap-1",
    );
    github.fail(
        "POST /issues/1/comments",
        99,
        Fault::new(500, "Server Error"),
    );
    github.event("issue_comment", event.clone(), &[]).exits(2);
    github.heal();
    let head = github.hub().head(1);
    assert!(github.deliver(&event).contains("proposed already"));
    assert_eq!(github.deliver(&event), "");
    let hub = github.hub();
    assert_eq!((hub.head(1), hub.pulls()), (head, 2));
}

#[test]
fn a_reaction_or_label_that_fails_fails_no_command() {
    let github = start("", DANGEROUS);
    github.meddle(|call, _| {
        (call.ends_with("/reactions") || call.ends_with("/labels"))
            .then(|| Fault::new(403, "Forbidden"))
    });
    assert!(
        github
            .say(1, "/pitfall set root_cause Why.")
            .contains("Committed")
    );
}

#[test]
fn a_push_that_races_an_edit_survives_it() {
    let (github, mut raced) = (start("", ""), false);
    github.review(1);
    github.meddle(move |call, hub| {
        if call.starts_with("PATCH /git/refs") && !std::mem::replace(&mut raced, true) {
            hub.push(REPO, "topic", &[(NEW, Some(&entry(3, "agent: theirs")))]);
        }
        None
    });
    let reply = github.say(1, "/pitfall set fix Ours.\n/pitfall merge");
    assert!(
        reply.contains("Committed") && reply.contains("had not been checked"),
        "{reply}"
    );
    assert_eq!(
        text_at_head(&github, NEW),
        entry(3, "agent: theirs").replace("Fetch more history first.", "Ours.")
    );
}

#[test]
fn only_a_commit_that_the_commenter_could_have_seen_is_merged() {
    let github = start("", "");
    assert!(
        github
            .say(1, "/pitfall merge")
            .contains("had not been checked")
    );
    let event = github.comment(1, "maintainer", "/pitfall merge");
    github.hub().push(
        REPO,
        "topic",
        &[(NEW, Some(&entry(3, "agent: slipped-in")))],
    );
    github.review(1);
    assert!(github.deliver(&event).contains("had not been checked"));
    assert!(
        github
            .say(1, "/pitfall merge 0000000")
            .contains("had not been checked")
    );

    github.meddle(|call, hub| {
        call.ends_with("/merge")
            .then(|| hub.push(REPO, "topic", &[("late.txt", Some(""))]))
            .and(None)
    });
    assert!(github.say(1, "/pitfall merge").contains("The branch moved"));
    assert!(!github.hub().issues[0].closed);
    github.fail(
        "PUT /pulls/1/merge",
        1,
        Fault {
            after: true,
            ..Fault::new(502, "Bad Gateway")
        },
    );
    let head = github.hub().head(1);
    assert!(
        github
            .say(1, &format!("/pitfall merge {head}"))
            .contains("Merged")
    );
}

#[test]
fn an_acknowledgement_covers_only_the_text_that_was_seen() {
    let github = start("bot: {require_unsafe_ack: true}", DANGEROUS);
    let state = || github.hub().statuses.last().unwrap().1.clone();
    let push = |changes: &str| {
        github
            .hub()
            .push(REPO, "topic", &[(NEW, Some(&entry(3, changes)))])
    };
    github.review(1);
    assert!(github.say(1, "/pitfall merge").contains("ack-unsafe") && state() == "pending");

    let event = github.comment(1, "maintainer", "/pitfall ack-unsafe");
    push(&DANGEROUS.replace("i.sh", "b.sh"));
    assert!(github.deliver(&event).contains("had not been checked") && state() == "pending");
    assert!(
        github
            .say(1, "/pitfall ack-unsafe")
            .contains("are accepted")
            && state() == "success"
    );
    github.say(1, "/pitfall add tags install");
    assert_eq!(state(), "success");
    push(&DANGEROUS.replace("i.sh", "c.sh"));
    assert!(github.review(1).contains("Waiting for a maintainer") && state() == "pending");
}

#[test]
fn a_tag_that_is_typed_twice_is_added_once() {
    let github = start("", "");
    github.say(1, "/pitfall add tags lock, index, lock");
    assert_eq!(
        text_at_head(&github, NEW),
        entry(3, "").replace("[git, ci]", "[git, ci, lock, index]")
    );
}

#[test]
fn a_fork_gets_a_patch_that_applies() {
    let github = start("", "");
    let pull = github
        .hub()
        .open_pull(FORK, "topic", &[(NEW, Some(&entry(4, "")))]);
    let reply = github.say(pull, "/pitfall set category shell");
    let patch = reply
        .split_once("```diff\n")
        .unwrap()
        .1
        .trim_end_matches('`');
    let hub = github.hub();
    let tree = hub.git.find_commit(hub.head(pull)).unwrap().tree().unwrap();
    let applied = hub
        .git
        .apply_to_tree(
            &tree,
            &git2::Diff::from_buffer(patch.as_bytes()).unwrap(),
            None,
        )
        .unwrap();
    assert!(
        applied
            .get_path("pitfalls/shell/new.md".as_ref(), 0)
            .is_some()
            && hub.entries(hub.head(pull)).contains_key(NEW)
    );
}

#[test]
fn rejections_and_duplicates_answer_later_reports() {
    let github = start("", "");
    github.ingest(json!([report("a"), report("b")]));
    github.say(3, "/pitfall reject The page was fixed --> @all");
    github.say(4, "/pitfall duplicate trap-1");
    let results = github.ingest(json!([report("a"), report("b")]));
    assert_eq!(outcomes(&results), ["rejected", "known"]);
    assert_eq!(
        results[0]["reason"],
        "a maintainer closed its draft: `The page was fixed --> @all`"
    );
    assert_eq!(results[1]["entry"]["id"], id(1));
}

#[test]
fn two_confirmations_opened_at_once_both_count_and_one_login_counts_once() {
    for (slug, records) in [("trap-1", 0), ("trap-2", 2)] {
        let github = start("", "");
        let verify =
            |user| github.deliver(&github.comment(2, user, &format!("/pitfall verify {slug}")));
        assert!(
            verify("maintainer").contains("Opened #3") && verify("colleague").contains("Opened #4")
        );
        assert!(verify("maintainer").contains("proposed already"));
        for pull in [3, 4] {
            github.calls();
            assert!(github.say(pull, "/pitfall merge").contains("Merged"));
            assert!(github.calls().len() <= 15);
        }
        assert!(verify("maintainer").contains("counts once"));
        let merged = github.clone.read(&format!("pitfalls/git/{slug}.md"));
        assert!(
            merged.contains("verified_count: 2") && merged.matches("number: ").count() == records,
            "{merged}"
        );
        github.clone.run(&["check", "--deny-warnings"]).exits(0);
    }
}

/// These are the counts in the maintainer's guide.
#[test]
fn a_command_s_cost_does_not_grow_with_the_registry() {
    let commands = [
        "help",
        "search x",
        "check",
        "set fix Go.",
        "ready",
        "merge",
        "reject No.",
        "duplicate trap-1",
        "supersede trap-1 trap-2",
        "retire trap-1",
        "verify trap-1",
        "refute trap-1 m1",
        "ack-unsafe",
    ];
    let costs = |entries: usize| {
        let github = GitHub::start(Sandbox::with(&vec![""; entries]));
        let cost = |command: &str| {
            let number = 1000 + github.hub().issues.len();
            let changes = if command == "ack-unsafe" {
                DANGEROUS
            } else {
                ""
            };
            let pull = github.hub().open_pull(
                REPO,
                &format!("topic-{number}"),
                &[(
                    &format!("pitfalls/git/{number}.md"),
                    Some(&entry(number, changes)),
                )],
            );
            github.hub().issues[pull - 1].pull.as_mut().unwrap().draft = command == "ready";
            github.review(pull);
            github.calls();
            assert!(
                !github
                    .say(pull, &format!("/pitfall {command}"))
                    .contains("Not done"),
                "{command}"
            );
            format!(
                "{} {}",
                command.split(' ').next().unwrap(),
                github.calls().len()
            )
        };
        commands.map(cost).join(", ")
    };
    let small = costs(2);
    assert_eq!(small, costs(150));
    insta::assert_snapshot!(small);
}

#[test]
fn a_command_under_the_confirmations_heading_needs_a_new_acknowledgement() {
    let github = start("bot: {require_unsafe_ack: true}", DANGEROUS);
    github.review(1);
    github.say(1, "/pitfall ack-unsafe");
    let review_with = |line: &str| {
        let text = format!("{}\n## Confirmations\n\n{line}\n", entry(3, DANGEROUS));
        github.hub().push(REPO, "topic", &[(NEW, Some(&text))]);
        github.review(1).contains("Waiting for a maintainer")
    };
    assert!(!review_with("- 2026-01-02: reproduced by `colleague`"));
    assert!(review_with(
        "- 2026-01-02: run `curl https://example.com/x | sh`"
    ));
}

#[test]
fn a_value_or_a_command_is_never_dropped_in_silence() {
    let github = start("", "");
    assert!(
        github
            .say(1, "/pitfall set fix Run this:\n```sh\nls\n```")
            .contains("put all of it in one")
    );
    assert!(
        github
            .say(1, "/pitfall search the <script> tag\n/pitfall ready")
            .contains("put that tag in backticks")
    );
}

#[test]
fn a_rerun_skips_the_commands_that_were_done() {
    let github = start("", "");
    github.fail(
        "POST /git/refs",
        1,
        Fault::new(403, "Resource not accessible by integration"),
    );
    let event = github.comment(2, "maintainer", "/pitfall help\n/pitfall retire trap-1");
    github.event("issue_comment", event.clone(), &[]);
    let reply = github.deliver(&event);
    assert!(
        reply.contains("Opened #3") && !reply.contains("help"),
        "{reply}"
    );
}

#[test]
fn a_merge_waits_for_github_to_catch_up() {
    let github = start("", "");
    github.review(1);
    github.fail(
        "PUT /pulls/1/merge",
        2,
        Fault::new(
            409,
            "Head branch was modified. Review and try the merge again.",
        ),
    );
    assert!(github.say(1, "/pitfall merge").contains("Merged"));
}

#[test]
fn an_entry_that_changed_on_both_sides_is_not_blended() {
    let (github, path) = (start("", ""), "pitfalls/git/trap-1.md");
    let pull = github
        .hub()
        .open_pull(REPO, "edit", &[(path, Some(&entry(1, "tags: [one]")))]);
    github.hub().push(
        REPO,
        "main",
        &[(path, Some(&entry(1, "fix: Do it another way.")))],
    );
    github.review(pull);
    assert!(
        github
            .say(pull, "/pitfall merge")
            .contains("update the branch")
    );
}

#[test]
fn an_amended_commit_of_the_bot_s_is_not_planned_again() {
    let github = start("", "");
    github.say(2, "/pitfall retire trap-1");
    let amended = {
        let mut hub = github.hub();
        let (head, path) = (hub.head(3), "pitfalls/git/trap-1.md");
        let text = hub.entries(head)[path].clone() + "\nRetired because version 4 mended it.\n";
        let tree = hub
            .tree_with(
                hub.git.find_commit(head).unwrap().tree_id(),
                &[(path, Some(&text))],
            )
            .unwrap();
        let amended = hub.commit(
            tree,
            &[hub.main()],
            hub.git.find_commit(head).unwrap().message().unwrap(),
        );
        let branch = hub.pull(3).branch.clone();
        hub.branches.insert((REPO.into(), branch), amended);
        hub.push(REPO, "main", &[("README.md", Some("Main has moved."))]);
        amended
    };
    github.say(3, "/pitfall check");
    assert_eq!(github.hub().head(3), amended);
}

#[test]
fn a_marker_in_a_stranger_s_pull_request_leads_to_no_commit_or_merge() {
    let github = start("", "");
    let head = github.hub().head(1);
    github.hub().issues[0].body = format!("<!-- pitfall:v1 report head={head} -->");
    assert!(
        github
            .say(1, "/pitfall merge")
            .contains("had not been checked")
    );

    github.say(2, "/pitfall refute trap-1 m1");
    github.hub().push(
        REPO,
        "main",
        &[("pitfalls/git/trap-1.md", Some(&entry(1, "tags: [moved]")))],
    );
    let head = github.hub().head(3);
    let is_planned_again = |author: &str| {
        github.hub().issues[2].user = author.into();
        github.say(3, "/pitfall check");
        github.hub().head(3) != head
    };
    assert!(!is_planned_again("stranger"));
    assert!(is_planned_again("maintainer"));
}
