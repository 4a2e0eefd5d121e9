//! The ways to store a repository that libgit2 cannot read, each with the `git` command that undoes it.

use anyhow::anyhow;
use git2::{ErrorClass, ErrorCode};

/// What to say of a partial clone. libgit2 cannot fetch an object when it turns out to be needed.
pub(super) const FETCH_EVERYTHING: &str =
    "run `git fetch --refetch --no-filter`, or clone without `--filter`";

/// A format that libgit2 refuses.
struct Layout {
    /// How libgit2's message names it. Its codes do not tell these apart.
    sign: &'static str,
    name: &'static str,
    remedy: &'static str,
}

const LAYOUTS: &[Layout] = &[
    Layout {
        sign: "extensions.refstorage",
        name: "the reftable format",
        remedy: "run `git refs migrate --ref-format=files`",
    },
    Layout {
        sign: "object format 'sha256'",
        name: "SHA-256 ids",
        remedy: "Git cannot convert them in place, so make a copy, whose commits get new ids, with `git init --object-format=sha1 --ref-format=files ../sha1 && git fast-export --all | git -C ../sha1 fast-import`, and check out your branch there",
    },
    Layout {
        sign: "'sdir'",
        name: "a sparse index",
        remedy: "run `git sparse-checkout reapply --no-sparse-index`, which checks out no more files",
    },
    Layout {
        sign: "'link'",
        name: "a split index",
        remedy: "run `git config core.splitIndex false && git update-index --no-split-index`",
    },
];

/// An error of libgit2 in plain words, with the way out if it has a known one.
pub(super) fn explain(error: git2::Error) -> anyhow::Error {
    let message = error.message();
    if let Some(Layout { name, remedy, .. }) =
        LAYOUTS.iter().find(|layout| message.contains(layout.sign))
    {
        return anyhow!("this repository has {name}, which pitfall cannot read; {remedy}");
    }
    if error.code() == ErrorCode::Owner
        && let Some(folder) = quoted_in(message)
    {
        let folder = shell_words::quote(folder.trim_end_matches('/'));
        return anyhow!(
            "this repository belongs to another user; if you trust it, run `git config --global --add safe.directory {folder}`"
        );
    }
    if is_missing_object(&error) {
        return anyhow!("this clone lacks a part of its history; {FETCH_EVERYTHING}");
    }
    anyhow!("{message}")
}

/// Whether an object is named by another, and is not in the clone.
pub(super) fn is_missing_object(error: &git2::Error) -> bool {
    error.class() == ErrorClass::Odb && error.code() == ErrorCode::NotFound
}

/// What is between a message's outermost single quotes.
fn quoted_in(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once('\'')?;
    Some(rest.rsplit_once('\'')?.0)
}
