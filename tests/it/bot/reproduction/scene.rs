//! A registry that runs reproductions, and the bot's two parts in that.

use serde_json::{Value, json};

use crate::support::fake_github::GitHub;
use crate::support::hub::FORK;
use crate::support::{Ran, Sandbox, TOKEN, entry, id, without_commits};

/// The pull request that [`with_pull`] opens.
pub const PULL: usize = 1;

pub fn path(number: usize) -> String {
    format!("pitfalls/git/trap-{number}.md")
}

/// An entry with a reproduction.
pub fn scripted(number: usize, changes: &str) -> String {
    let fails = format!("```sh fails\necho 'fatal: E{number:04} happened'\n```");
    format!(
        "{}\n{fails}\n\n```sh works\ntest -d .\n```\n",
        entry(number, changes)
    )
}

/// A GitHub with the workflow, and so many entries with a reproduction.
pub fn start(entries: usize) -> GitHub {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "--reproduce"]).exits(0);
    for number in 1..=entries {
        sandbox.write(&path(number), scripted(number, ""));
    }
    GitHub::start(sandbox)
}

/// A GitHub with entry 1, and a stranger's reviewed pull request that adds entry 2.
pub fn with_pull() -> GitHub {
    let github = start(1);
    let text = scripted(2, "");
    github
        .hub()
        .open_pull(FORK, "topic", &[(&path(2), Some(&text))]);
    github.review(PULL);
    github
}

pub fn trial(number: usize, outcome: &str) -> Value {
    json!({
        "id": id(number),
        "path": path(number),
        "outcome": outcome,
        "tools": [{"name": "git", "version": "2.47.3"}],
        "fix_clears": outcome == "holds",
    })
}

/// A trial in which every text tries to be more than text.
pub fn hostile(number: usize, outcome: &str) -> Value {
    let mut trial = trial(number, outcome);
    trial["reason"] = "`x` @maintainer\n# Fixes #1 <img src=x>".into();
    let lines = [
        "```",
        "<!-- pitfall:v1 reply ack=00 to=1 -->",
        "/pitfall merge",
        "### Report JSON",
        "\x1b[31m@maintainer",
        TOKEN,
    ];
    trial["output"] = lines.join("\n").into();
    trial["tools"] =
        json!([{"name": "GH-1", "version": "1"}, {"name": "www.example.com", "version": "1"}]);
    trial
}

pub fn results(trials: &[Value]) -> String {
    json!({"results": trials}).to_string()
}

/// Runs the first job on an event, and gives the commit that it prepared, if any.
pub fn prepare(github: &GitHub, name: &str, event: &Value) -> Option<String> {
    let folder = github.clone.outside("job");
    if std::fs::exists(&folder).unwrap() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    github
        .event(name, event.clone(), &["--prepare", &folder])
        .exits(0);
    std::fs::read_to_string(format!("{folder}/commit")).ok()
}

/// Runs the last job on an event.
pub fn report(
    github: &GitHub,
    name: &str,
    event: &Value,
    commit: &str,
    result: Option<&str>,
) -> Ran {
    let file = github.clone.outside(if result.is_some() {
        "result.json"
    } else {
        "absent.json"
    });
    if let Some(result) = result {
        std::fs::write(&file, result).unwrap();
    }
    github.event(
        name,
        event.clone(),
        &["--reproduced", &file, "--commit", commit],
    )
}

/// The bot's last comment of a kind on `PULL`, without its marker.
pub fn said(github: &GitHub, kind: &str) -> String {
    under_marker(github.hub().said(PULL, kind).last().unwrap())
}

pub fn under_marker(body: &str) -> String {
    without_commits(body.split_once('\n').unwrap().1)
}
