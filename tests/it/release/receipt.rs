//! An execution receipt that a release wrote.

use serde_json::{Value, json};

use super::fixture::Release;
use super::reports::CURSOR;
use super::{commands, exchange, shape};
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;

const FILE: &str = "receipt.json";
const VERDICTS: &str = "receipt-verdicts.json";

/// Stores the receipt of one draft, and the verdicts on it and on an altered copy.
pub fn record(release: &Release) {
    release.write(FILE, &current_receipt(release));
    let script = vec![
        commands::run("receipt verify intact.json --format json", &[]),
        commands::run("receipt verify altered.json --format json", &[]),
    ];
    exchange::record(release, VERDICTS, script, play);
}

fn current_receipt(release: &Release) -> String {
    let github = GitHub::start(release.sandbox());
    github
        .clone
        .ingest(CURSOR.report(), &["--repo", REPO, "--receipt", FILE]);
    github.clone.read(FILE)
}

fn play(release: &Release, script: &[exchange::Exchange]) -> Vec<Value> {
    let mut altered: Value = release.load(FILE);
    altered["receipt"]["outcome"] = "partial".into();
    let sandbox = release.sandbox();
    sandbox.write("intact.json", release.read(FILE));
    sandbox.write("altered.json", altered.to_string());
    script
        .iter()
        .map(|exchange| commands::answer(&sandbox, &exchange.request))
        .collect()
}

#[test]
fn an_old_receipt_verifies_unless_it_was_altered() {
    exchange::replay(VERDICTS, play);
}

#[test]
fn a_new_receipt_has_the_old_shape() {
    let free = [
        "timestamp",
        "producer",
        "inputDigest",
        "outputDigest",
        "stepResults",
        "commits",
        "budget",
        "plan",
    ];
    for release in Release::all() {
        let mut recorded: Value = release.load(FILE);
        // The plan is there to be digested, and its members are not documented.
        recorded["plan"] = json!([]);
        let current: Value = serde_json::from_str(&current_receipt(&release)).unwrap();
        shape::assert_none(
            format!("the receipt differs from {release}"),
            &shape::breaks(&recorded, &current, &free),
        );
    }
}
