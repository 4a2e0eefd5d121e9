//! What each command answers, and what it does, when nothing is in its way.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{assert_says, id};

#[test]
fn help() {
    assert_snapshot!(answer(&start(), "/pitfall help"), @r"
    `help`: Start a line with a command. A comment may hold several.

    | Command | What it does | Who |
    |---|---|---|
    | `/pitfall help` | Show this list | anyone |
    | `/pitfall search TEXT` | Find the entries for an error | anyone |
    | `/pitfall draft [not ID]` | Make a draft of this issue, also if it was skipped or the answer was wrong | maintainers |
    | `/pitfall check` | Check this pull request again | maintainers |
    | `/pitfall reproduce [COMMIT]` | Run this pull request's reproductions in a sandbox | maintainers |
    | `/pitfall set FIELD VALUE` | Set a field, the body or the slug; prose runs to the next command | maintainers |
    | `/pitfall unset FIELD` | Remove a field | maintainers |
    | `/pitfall add FIELD VALUE` | Add to a list, such as tags or symptoms | maintainers |
    | `/pitfall remove FIELD VALUE` | Remove from a list | maintainers |
    | `/pitfall ready` | Mark this draft ready for review | maintainers |
    | `/pitfall merge [COMMIT]` | Merge the commit that was checked | maintainers |
    | `/pitfall reject REASON` | Close this pull request; its error opens no draft while it stays closed | maintainers |
    | `/pitfall reject-sender LOGIN REASON` | Close that sender's open drafts and waiting reports | maintainers |
    | `/pitfall duplicate ID` | Close it, and give its symptoms and reports to that entry, or to the draft #NUMBER | maintainers |
    | `/pitfall split [NAME]` | Give a report that does not belong with this draft a draft of its own | maintainers |
    | `/pitfall reopen` | Undo `reject` or `duplicate` | maintainers |
    | `/pitfall edit ID` | Propose the set, unset, add and remove lines under it for a merged entry | maintainers |
    | `/pitfall supersede OLD NEW` | Propose sending OLD's readers to NEW | maintainers |
    | `/pitfall retire ID [REASON]` | Propose withdrawing an entry | maintainers |
    | `/pitfall restore ID` | Propose undoing a retire or a supersede | maintainers |
    | `/pitfall verify ID…` | Record that you reproduced these entries | maintainers |
    | `/pitfall refute ID MODEL` | Record that it did not reproduce on a model or version | maintainers |
    | `/pitfall ack-unsafe [COMMIT]` | Accept the dangerous commands in this pull request | maintainers |

    An ID is an entry's id, the start of one, or its file name. A short number is never one.
    ");
}

#[test]
fn search() {
    assert_snapshot!(answer(&start(), "/pitfall search fatal: E0001 happened"), @r"
    `search`: These entries match.

    - [`Trap A0001 B0001 D0001 F0001`](https://github.example/acme/registry/blob/COMMIT/pitfalls/git/trap-1.md), `00000001`.
    ");
}

#[test]
fn check() {
    let github = start();
    assert_snapshot!(answer(&github, "/pitfall check"), @"`check`: Checked `COMMIT`: no problems.");
    assert_eq!(github.hub().status(PULL).as_deref(), Some("success"));
}

#[test]
fn set() {
    let github = start();
    assert_snapshot!(answer(&github, "/pitfall set fix Go."), @r"
    `set fix`: Committed as `COMMIT`.

    `fix` is now `Go.`
    ");
    assert_says(&text_at_head(&github, PULL, NEW), "\nfix: Go.\n");
}

#[test]
fn add() {
    let github = start();
    assert_snapshot!(
        answer(&github, "/pitfall add tags lock"),
        @r"
        `add tags`: Committed as `COMMIT`.

        `tags` is now `git, ci, lock`
        "
    );
    assert_says(&text_at_head(&github, PULL, NEW), "tags: [git, ci, lock]");
}

#[test]
fn remove() {
    let github = start();
    assert_snapshot!(
        answer(&github, "/pitfall remove tags ci"),
        @r"
        `remove tags`: Committed as `COMMIT`.

        `tags` is now `git`
        "
    );
    assert_says(&text_at_head(&github, PULL, NEW), "tags: [git]");
}

#[test]
fn ready() {
    let github = start();
    github.hub().pull_mut(PULL).draft = true;
    assert_snapshot!(answer(&github, "/pitfall ready"), @"`ready`: Ready for review.");
    assert!(!github.hub().pull(PULL).draft, "it is still a draft");
}

#[test]
fn merge() {
    let github = start();
    github.review(PULL);
    assert_snapshot!(answer(&github, "/pitfall merge"), @"`merge`: Merged `COMMIT`.");
    let hub = github.hub();
    assert_eq!(
        hub.message_of(hub.main()),
        "Add new (#1)\n\nRequested-by: maintainer"
    );
}

#[test]
fn reject() {
    let github = start();
    assert_snapshot!(
        answer(&github, "/pitfall reject It is no trap."),
        @"`reject`: Closed."
    );
    assert!(github.hub().issue(PULL).closed, "it is still open");
}

#[test]
fn duplicate() {
    let github = start();
    assert_snapshot!(
        answer(&github, "/pitfall duplicate trap-1"),
        @"
    `duplicate trap-1`: Closed as a duplicate of `Trap A0001 B0001 D0001 F0001`.

    Opened #3. It takes effect once a maintainer merges it there. A search then finds the entry by these words too:

    - `fatal: E0003 happened`
    "
    );
    assert!(github.hub().issue(PULL).closed, "it is still open");
}

#[test]
fn supersede() {
    let github = start();
    assert_snapshot!(
        answer(&github, "/pitfall supersede trap-1 trap-2"),
        @"`supersede trap-1 trap-2`: Opened #3. It takes effect once a maintainer merges it there."
    );
    assert_says(
        &text_at_head(&github, PROPOSAL, FIRST),
        &format!("superseded_by: {}", id(2)),
    );
}

#[test]
fn retire() {
    let github = start();
    assert_snapshot!(answer(&github, "/pitfall retire trap-1"), @"`retire trap-1`: Opened #3. It takes effect once a maintainer merges it there.");
    assert_says(&text_at_head(&github, PROPOSAL, FIRST), "status: retired");
}

#[test]
fn verify() {
    let github = start();
    assert_snapshot!(answer(&github, "/pitfall verify trap-1"), @"`verify trap-1`: Opened #3. It takes effect once a maintainer merges it there.");
    assert_says(&text_at_head(&github, PROPOSAL, FIRST), "verified_count: 1");
}

#[test]
fn refute() {
    let github = start();
    assert_snapshot!(
        answer(&github, "/pitfall refute trap-1 m1"),
        @"`refute trap-1 m1`: Opened #3. It takes effect once a maintainer merges it there."
    );
    assert_says(&text_at_head(&github, PROPOSAL, FIRST), "not_reproduced_on");
}

#[test]
fn ack_unsafe() {
    let github = start_with("bot: {require_unsafe_ack: true}", DANGEROUS);
    github.review(PULL);
    assert_snapshot!(
        answer(&github, "/pitfall ack-unsafe"),
        @"`ack-unsafe`: The dangerous commands in `COMMIT` are accepted. Changing them undoes this."
    );
    assert_eq!(github.hub().status(PULL).as_deref(), Some("success"));
}
