//! The route that compares two commits, with GitHub's blind spots: no modes, and a silent limit.

use git2::{Delta, DiffDelta, DiffOptions, Oid};
use serde_json::{Value, json};

use super::exchange::Reply;
use super::git::{pointer, resolve};
use crate::support::hub::Hub;

/// GitHub lists this many files, and does not say that there are more.
const MAX_FILES: usize = 300;

/// Answers for a range of the form `BASE...HEAD`.
pub(super) fn answer(hub: &Hub, repo: &str, range: &str) -> Option<Reply> {
    let (base, head) = range.split_once("...")?;
    let base = resolve(hub, repo, base)?;
    let head = resolve(hub, repo, head)?;
    let merge_base = hub.git.merge_base(base, head).ok()?;
    let commits = hub.commits_between(base, head).into_iter();
    Some(Reply::ok(json!({
        "merge_base_commit": commit_json(hub, merge_base),
        "commits": commits.map(|id| commit_json(hub, id)).collect::<Value>(),
        "files": changed_files(hub, merge_base, head),
    })))
}

fn commit_json(hub: &Hub, id: Oid) -> Value {
    let commit = hub.git.find_commit(id).unwrap();
    let dated = |person: git2::Signature| {
        let date = jiff::Timestamp::from_second(person.when().seconds()).unwrap();
        json!({"date": date.to_string()})
    };
    json!({
        "sha": id.to_string(),
        "commit": {
            "message": hub.message_of(id),
            "tree": pointer(hub.tree_of(id)),
            "author": dated(commit.author()),
            "committer": dated(commit.committer()),
        },
    })
}

fn changed_files(hub: &Hub, old: Oid, new: Oid) -> Value {
    let old = hub.git.find_tree(hub.tree_of(old)).unwrap();
    let new = hub.git.find_tree(hub.tree_of(new)).unwrap();
    let mut options = DiffOptions::new();
    options.include_typechange(true);
    let mut diff = hub
        .git
        .diff_tree_to_tree(Some(&old), Some(&new), Some(&mut options))
        .unwrap();
    diff.find_similar(None).unwrap();
    diff.deltas()
        .take(MAX_FILES)
        .map(|delta| file_json(hub, delta))
        .collect()
}

fn file_json(hub: &Hub, delta: DiffDelta) -> Value {
    let (status, blob) = match delta.status() {
        Delta::Added => ("added", delta.new_file()),
        Delta::Deleted => ("removed", delta.old_file()),
        Delta::Renamed => ("renamed", delta.new_file()),
        Delta::Typechange => ("changed", delta.new_file()),
        _ => ("modified", delta.new_file()),
    };
    let mut file = json!({
        "filename": delta.new_file().path(),
        "status": status,
        "sha": (!hub.omits_compared_ids).then(|| blob.id().to_string()),
    });
    if delta.status() == Delta::Renamed {
        file["previous_filename"] = json!(delta.old_file().path());
    }
    file
}
