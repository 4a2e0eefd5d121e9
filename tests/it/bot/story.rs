//! One report's whole way through the bot, as the people on GitHub see it.

use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, report, without_commits};

/// The numbers that GitHub gives out along the way.
const DRAFT: usize = 2;
const SECOND_REPORT: usize = 3;
const SUPERSESSION: usize = 4;
/// The most requests that one command may cost.
const MAX_CALLS: usize = 15;

/// A GitHub, and a transcript of what is said there.
struct Story {
    github: GitHub,
    transcript: String,
}

impl Story {
    fn tell(&mut self, heading: &str, text: &str) {
        self.transcript += &format!("======== {heading}\n{}\n\n", text.trim());
    }

    fn tell_comment(&mut self, heading: &str, number: usize, kind: &str) {
        let comment = self.github.hub().said(number, kind).remove(0);
        self.tell(heading, &comment);
    }

    fn report(&mut self) {
        let json = report("client_setup");
        let form = format!("### Report JSON\r\n\r\n```json\r\n{json:#}\r\n```");
        let issue = self.github.open_issue(&form);
        self.tell_comment("the issue's answer", issue, "intake");
        self.tell_comment("the draft's review", DRAFT, "review");
    }

    fn finish_the_draft(&mut self) {
        for comment in [
            "/pitfall ready",
            "/pitfall set root_cause Version 3 renamed it: see #4.",
            "/pitfall set fix\n```\nCall `connect`.\nThen retry.\n```",
            "/pitfall ready",
            "/pitfall merge",
        ] {
            self.github.calls();
            let reply = self.github.say(DRAFT, comment);
            self.tell(comment, &reply);
            let calls = self.github.calls();
            assert!(calls.len() <= MAX_CALLS, "{comment}: {calls:#?}");
        }
        self.tell_comment("the review at the end", DRAFT, "review");
    }

    /// Gives the short id of the entry that answers it.
    fn report_again(&mut self) -> String {
        let issue = self.github.open_issue(&report("client_setup").to_string());
        self.tell_comment("the same report again", issue, "intake");
        let main = self.github.hub().main();
        let (path, text) = self.github.hub().entries(main).pop_first().unwrap();
        self.tell(&path, text.split("\n---\n").next().unwrap());
        text.strip_prefix("---\nid: ").unwrap()[..8].to_owned()
    }

    fn supersede_by(&mut self, successor: &str) {
        let command = format!("/pitfall supersede trap-1 {successor}");
        let reply = self.github.say(SECOND_REPORT, &command);
        self.tell("supersede", &reply);
        let body = self.github.hub().issue(SUPERSESSION).body.clone();
        self.tell("its pull request", &body);
        self.tell_comment("its review", SUPERSESSION, "review");
        let reply = self.github.say(SUPERSESSION, "/pitfall merge");
        self.tell("merge", &reply);
    }
}

#[test]
fn from_a_report_to_a_merged_entry_and_its_successor() {
    let mut story = Story {
        github: GitHub::start(Sandbox::with(&["", ""])),
        transcript: String::new(),
    };
    story.report();
    story.finish_the_draft();
    let successor = story.report_again();
    story.supersede_by(&successor);
    insta::assert_snapshot!(without_commits(&story.transcript));

    let github = story.github;
    github.check_out();
    github.clone.run(&["check", "--deny-warnings"]).exits(0);
    github
        .clone
        .run(&["list"])
        .says(&format!("[superseded by {successor}]"));
    let hub = github.hub();
    for issue in &hub.issues {
        assert!(issue.closed, "{:?} is still open", issue.title);
    }
    assert_eq!(hub.dispatches, ["pitfall-merged", "pitfall-merged"]);
    assert_eq!(hub.status(DRAFT).as_deref(), Some("success"));
}
