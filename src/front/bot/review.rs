//! A pull request judged as data: its files laid over the default branch, under the default branch's rules.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::Bot;
use crate::base::files::Content;
use crate::base::object_id::{CommitSha, TreeId};
use crate::base::refusal::refuse;
use crate::base::{digest, files, limits};
use crate::check::Change;
use crate::check::Options;
use crate::entry::Entry;
use crate::finding::render;
use crate::finding::render::github::file_url;
use crate::finding::rule::Rule;
use crate::finding::{self, Finding};
use crate::github::{CommitState, CommitStatus, FileStatus, MAX_BYTES, NewCommit, Pull, Thread};
use crate::plan::lifecycle::{Request, Step};
use crate::plan::marker::Marker;
use crate::plan::{self, FileChange};
use crate::publish::remote::{Remote, file_edits};
use crate::registry::{self, Registry};
use crate::search::{Neighbours, Ranker, replay};
use crate::snapshot::{File, Mode};
use crate::text;
use crate::text::templates;

pub const MARKER: &str = "review";
/// GitHub's comparison stops at this many files without saying so.
const MAX_FILES: usize = 300;
const MAX_LISTED: usize = 20;
const OPERATORS: [char; 10] = ['/', '|', '$', '=', '\\', '~', '&', ';', '<', '>'];

pub struct Review<'a> {
    pub bot: &'a Bot,
    /// `head.sha` is the commit under review.
    pub pull: Pull,
    pub versions: Change,
    tree: Option<TreeId>,
    /// The changed files that are not entries.
    others: Vec<String>,
    is_too_large: bool,
    is_behind: bool,
    merge_base: CommitSha,
    /// Every commit is a plan of the bot's, so nobody's work is lost by planning again.
    is_all_planned: bool,
    /// Acknowledgements given in the comment that is being handled.
    pub acknowledged: Vec<String>,
}

pub struct Verdict {
    pub findings: Vec<Finding>,
    pub errors: usize,
    pub gaps: usize,
    /// Digests of the dangerous text that no maintainer has accepted yet.
    pub unacknowledged: Vec<String>,
}

impl<'a> Review<'a> {
    pub fn load(bot: &'a Bot, remote: &Remote, pull: Pull) -> Result<Self> {
        let target = if pull.base.name == remote.branch {
            remote.commit.as_str()
        } else {
            &pull.base.name
        };
        let comparison = remote.client.compare(target, &pull.head.sha)?;
        let is_too_large = comparison.files.len() >= MAX_FILES;
        let (mut changes, mut others) = (Vec::new(), Vec::new());
        for file in comparison.files.iter().filter(|_| !is_too_large) {
            let is_entry = registry::is_entry_path(&file.filename);
            changes.extend(
                file.previous_filename
                    .clone()
                    .filter(|_| file.status == FileStatus::Renamed)
                    .map(|old| (old, None)),
            );
            let content = match &file.sha {
                _ if file.status == FileStatus::Removed => None,
                Some(id) if is_entry => Some(remote.client.blob(id, limits::ENTRY)?),
                Some(id) if crate::snapshot::layout::is_policy_path(&file.filename) => {
                    Some(remote.client.blob(id, limits::DOCUMENT)?)
                }
                Some(_) => Some(Content::Bytes(Vec::new())),
                None => Some(Content::Special),
            };
            others.extend((!is_entry).then(|| file.filename.clone()));
            changes.push((file.filename.clone(), content));
        }
        let deleted: Vec<&str> = changes.iter().map(|(path, _)| path.as_str()).collect();
        let written = changes.iter().filter_map(|(path, content)| {
            Some(Arc::new(
                File::unread(path.clone(), Mode::Regular).with_content(content.clone()?),
            ))
        });
        let snapshot = remote.registry.snapshot().with(written.collect(), &deleted);
        let head = comparison
            .commits
            .iter()
            .find(|commit| commit.sha == pull.head.sha);
        // An amended commit keeps its message, so the file is compared with the one that the message names.
        let is_as_planned = match (head, &comparison.files[..]) {
            (Some(head), [file]) => file
                .sha
                .as_ref()
                .is_some_and(|id| head.message.contains(id.as_str())),
            _ => false,
        };
        Ok(Self {
            bot,
            versions: Change::new(remote.registry.clone(), snapshot),
            tree: head.map(|head| head.tree.clone()),
            others,
            is_too_large,
            is_behind: comparison.merge_base != remote.commit,
            is_all_planned: is_as_planned
                && comparison
                    .commits
                    .iter()
                    .all(|commit| commit.message.trim_end().ends_with(plan::TRAILER)),
            merge_base: comparison.merge_base,
            acknowledged: Vec::new(),
            pull,
        })
    }

    /// For a pull request that this run opened from a plan, whose files need no fetching.
    pub fn of_plan(bot: &'a Bot, remote: &Remote, pull: Pull, head: Registry) -> Self {
        let versions = Change::new(remote.registry.clone(), head.snapshot().clone());
        Self {
            bot,
            pull,
            versions,
            tree: None,
            others: Vec::new(),
            is_too_large: false,
            is_behind: false,
            merge_base: remote.commit.clone(),
            is_all_planned: true,
            acknowledged: Vec::new(),
        }
    }

    pub fn short_commit(&self) -> String {
        self.pull.head.sha.short().to_owned()
    }

    pub fn touched(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.versions
            .head()
            .entries
            .iter()
            .filter(|entry| !self.versions.base().holds(entry))
    }

    /// Adds a commit to the branch. False when somebody else pushed first.
    pub fn push(&mut self, remote: &Remote, message: &str, files: &[FileChange]) -> Result<bool> {
        let (client, head) = (&remote.client, &self.pull.head.sha);
        client
            .journal()
            .plan(&json!({"branch": self.pull.head.name, "parent": head, "files": files}));
        let commit = self.bot.act(
            &format!("commit: {}", message.lines().next().unwrap_or_default()),
            || {
                let tree = self.tree.clone().map_or_else(|| client.tree_of(head), Ok)?;
                client.create_commit(&NewCommit {
                    parents: &[head],
                    base_tree: &tree,
                    files: &file_edits(files),
                    message,
                })
            },
        )?;
        self.is_all_planned = false;
        self.advance(remote, commit, plan::applied(&self.versions.head(), files))
    }

    fn advance(
        &mut self,
        remote: &Remote,
        commit: Option<CommitSha>,
        head: Registry,
    ) -> Result<bool> {
        if let Some(commit) = commit {
            if !remote
                .client
                .advance_branch(&self.pull.head.name, &commit)?
            {
                return Ok(false);
            }
            (self.pull.head.sha, self.tree) = (commit, None);
        }
        self.versions = Change::new(self.versions.base().clone(), head.snapshot().clone());
        Ok(true)
    }

    /// Brings one of the bot's own edits up to date, so that two confirmations opened together both count.
    ///
    /// The new commit merges the default branch in, which is still a fast-forward.
    pub fn replan(&mut self, remote: &Remote) -> Result<()> {
        let marker = self
            .pull
            .marker(&remote.client.repo)
            .filter(|_| self.is_all_planned && self.pull.head.name.starts_with(plan::BRANCHES));
        let Some(request) = marker.and_then(|marker| {
            Request::from_marker(
                &marker,
                (remote.client.repo.to_string(), self.pull.number.0),
            )
        }) else {
            return Ok(());
        };
        let lacks_record = matches!(request.step, Step::Verify { .. })
            && self
                .touched()
                .any(|entry| entry.node("verification_prs").is_some());
        let was = self
            .touched()
            .next()
            .and_then(|entry| entry.log().lines().last()?.get(2..12))
            .and_then(crate::base::date::parse);
        // A refusal here means that the step was taken some other way, which the check or a conflict will show.
        let Ok(plan) = request.plan(
            &remote.registry,
            was.filter(|_| matches!(request.step, Step::Verify { .. } | Step::Refute { .. }))
                .unwrap_or(self.bot.today),
        ) else {
            return Ok(());
        };
        let (path, text) = plan.entry();
        if !(self.is_behind || lacks_record)
            || plan.branch != self.pull.head.name
            || self
                .versions
                .head()
                .by_path(path)
                .is_some_and(|entry| entry.source.text == text)
        {
            return Ok(());
        }
        // The commit names who asked, and people may speak only for themselves.
        let author = self.pull.user.as_ref();
        if !author.is_some_and(|user| user.login == request.by.as_str().into())
            && !remote.client.is_self(author)?
        {
            return Ok(());
        }
        remote.client.journal().plan(&plan);
        let parents = [&self.pull.head.sha, &remote.commit];
        let parents = &parents[..if self.is_behind { 2 } else { 1 }];
        let commit = self.bot.act("bring the branch up to date", || {
            remote.commit_on_tip(parents, &plan.message(), &plan.files)
        })?;
        self.is_behind &=
            !self.advance(remote, commit, plan::applied(&remote.registry, &plan.files))?;
        Ok(())
    }

    pub fn verdict(&self, thread: &Thread, draft: bool) -> Result<Verdict> {
        let mut findings = self
            .versions
            .verdict(Options {
                today: self.bot.today,
                draft,
            })
            .findings;
        if self.is_too_large {
            let message = format!(
                "the pull request changes {MAX_FILES} files or more, which GitHub does not list in full"
            );
            findings.push(Finding::about_path(
                Rule::Limit,
                registry::FOLDER,
                message,
                "split it, or merge by hand on the workflow's own check",
            ));
        }
        let mut unacknowledged = if self.versions.base().policy.config.bot.require_unsafe_ack {
            self.unsafe_digests()
        } else {
            Vec::new()
        };
        if !unacknowledged.is_empty() {
            let replies = thread.own(super::comment::REPLY)?;
            unacknowledged.retain(|digest| {
                !self.acknowledged.contains(digest)
                    && !replies
                        .iter()
                        .any(|(marker, _)| marker.list("ack").any(|known| known == digest))
            });
        }
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let gaps = findings
            .iter()
            .filter(|finding| finding.rule == Rule::Placeholder)
            .count();
        Ok(Verdict {
            findings,
            errors,
            gaps,
            unacknowledged,
        })
    }

    /// One for each entry with `fix_unsafe` whose dangerous text is new.
    ///
    /// It covers every part that can hold a command, since a harmless line can change what a flagged one does.
    pub fn unsafe_digests(&self) -> Vec<String> {
        let digest = |entry: &Entry| {
            let code = entry
                .fix_code()
                .and_then(|node| node.text())
                .unwrap_or_default();
            let (advice, log) = (entry.body_without_log(), entry.log());
            // A confirmation needs no new word from a maintainer, but anything else under that heading does.
            let is_confirmation = |line: &&str| {
                let is_dated = line.starts_with("- ")
                    && line.get(2..12).and_then(crate::base::date::parse).is_some();
                is_dated && !line.contains(OPERATORS) && !line.contains(" -")
            };
            let commands: Vec<&str> = [entry.root_cause(), entry.fix(), code, advice.trim()]
                .into_iter()
                .chain(log.lines().filter(|line| !is_confirmation(line)))
                .filter(|part| part.contains(OPERATORS) || part.contains(['`', '-']))
                .collect();
            entry
                .is_unsafe()
                .then(|| digest::of_json(&json!([entry.id(), commands]))[..32].to_owned())
        };
        self.touched()
            .filter_map(|entry| {
                digest(entry).filter(|new| {
                    self.versions
                        .base()
                        .by_id(entry.id())
                        .and_then(|old| digest(&old))
                        .as_ref()
                        != Some(new)
                })
            })
            .collect()
    }

    /// Refuses with what stands in the way of leaving draft, or of merging.
    pub fn require_clean(&self, thread: &Thread) -> Result<Verdict> {
        let verdict = self.verdict(thread, false)?;
        let errors: Vec<&str> = verdict
            .findings
            .iter()
            .filter(|finding| finding.is_error())
            .map(|finding| &*finding.message)
            .take(3)
            .collect();
        if !errors.is_empty() {
            refuse!(
                "the check finds {}: {}",
                text::count(verdict.errors, "problem"),
                errors.join("; ")
            );
        }
        Ok(verdict)
    }

    /// Git would blend two edits of one entry into a text that nobody has checked.
    pub fn require_unblended(&self, remote: &Remote) -> Result<()> {
        let edited: Vec<&str> = self
            .touched()
            .map(|entry| entry.path().as_str())
            .filter(|path| self.versions.base().by_path(path).is_some())
            .collect();
        if !self.is_behind || edited.is_empty() || self.pull.base.name != remote.branch {
            return Ok(());
        }
        let since = remote
            .client
            .compare(self.merge_base.as_str(), &remote.commit)?
            .files;
        if since.len() >= MAX_FILES || since.iter().any(|file| edited.contains(&&*file.filename)) {
            refuse!(
                "the default branch has changed under this edit; update the branch, then comment again"
            );
        }
        Ok(())
    }

    /// The commit status, the label and the one comment.
    pub fn publish(&self, remote: &Remote, thread: &mut Thread) -> Result<()> {
        let verdict = self.verdict(thread, self.pull.draft)?;
        self.post_status(remote, &verdict);
        let (client, number, label) = (
            &remote.client,
            self.pull.number,
            &remote.registry.policy.config.labels.r#unsafe,
        );
        match (
            self.touched().any(|entry| entry.is_unsafe()),
            self.pull.has_label(label),
        ) {
            (true, false) => self.bot.try_to("add the label for an unsafe fix", || {
                client.add_labels(number, &[label])
            }),
            (false, true) => self.bot.try_to("remove the label for an unsafe fix", || {
                client.remove_label(number, label)
            }),
            _ => {}
        }
        self.bot.keep_comment(
            thread,
            &Marker::new(MARKER).with("head", &self.pull.head.sha),
            &self.comment(&verdict)?,
        )
    }

    pub fn post_status(&self, remote: &Remote, verdict: &Verdict) {
        let (state, description) = match verdict {
            Verdict { errors: 1.., .. } => {
                (CommitState::Failure, finding::tally(&verdict.findings))
            }
            _ if !verdict.unacknowledged.is_empty() => (
                CommitState::Pending,
                "waiting for a maintainer's /pitfall ack-unsafe".to_owned(),
            ),
            Verdict { gaps: 1.., .. } => (
                CommitState::Success,
                format!("a draft with {}", text::count(verdict.gaps, "gap")),
            ),
            _ => (CommitState::Success, finding::tally(&verdict.findings)),
        };
        self.bot
            .try_to(&format!("post the status {state}: {description}"), || {
                remote.client.post_status(
                    &self.pull.head.sha,
                    &CommitStatus {
                        state,
                        description: &description,
                        link: &self.pull.html_url,
                    },
                )
            });
    }

    /// The default branch's judged queries that this change answers worse.
    fn buried(&self) -> Vec<Value> {
        let path = self.bot.root.join(replay::JUDGMENTS);
        if !path.is_file() || self.touched().next().is_none() {
            return Vec::new();
        }
        let index = |registry: &Arc<Registry>| Ranker::lexical(registry.clone(), self.bot.today);
        let judged = files::read_text(&path, limits::DOCUMENT).and_then(|decoded| {
            if let Some(guess) = decoded.guess {
                self.bot
                    .note(format!("Warning: {} is {guess}", replay::JUDGMENTS));
            }
            replay::judgments(replay::JUDGMENTS, &decoded.text)
        });
        let cases = judged.and_then(|judged| {
            replay::run(
                &judged,
                &index(&self.versions.base()),
                &index(&self.versions.head()),
                replay::DEFAULT_DEPTH,
            )
        });
        let cases = cases
            .inspect_err(|error| self.bot.note(format!("Warning: {error:#}")))
            .unwrap_or_default();
        let worse = cases
            .iter()
            .filter(|case| case.verdict() == replay::Verdict::Regressed)
            .take(5);
        worse.map(|case| json!({"text": text::excerpt(&case.judgment.query, 80), "movement": case.movement()})).collect()
    }

    fn comment(&self, verdict: &Verdict) -> Result<String> {
        let (base, head) = (self.versions.base(), self.versions.head());
        let files = format!(
            "{}/blob/{}",
            self.pull
                .html_url
                .rsplit_once("/pull/")
                .map_or("", |(repo, _)| repo),
            self.pull.head.sha
        );
        let (mut chain, neighbours) = (
            Vec::new(),
            std::cell::LazyCell::new(|| Neighbours::new(base.clone())),
        );
        let mut describe = |entry: &Arc<Entry>| {
            let verb = match base.by_id(entry.id()).or(base.by_path(entry.path())) {
                None => "Adds",
                Some(old)
                    if old.successor_id() != entry.successor_id()
                        && entry.successor_id().is_some() =>
                {
                    "Supersedes"
                }
                Some(old)
                    if old.status() != entry.status()
                        && entry.status() == crate::entry::Status::Retired =>
                {
                    "Retires"
                }
                Some(_) => "Changes",
            };
            if let Some(index) = head
                .index_of(entry.id())
                .filter(|_| entry.successor_id().is_some() && verb != "Changes")
            {
                chain.extend(
                    head.predecessors(index)
                        .into_iter()
                        .chain(head.chain(index))
                        .take(MAX_LISTED),
                );
            }
            let title = text::excerpt(
                if entry.title().is_empty() {
                    entry.path()
                } else {
                    entry.title()
                },
                120,
            );
            let closest = (verb == "Adds").then(|| {
                neighbours
                    .of(entry)
                    .iter()
                    .map(|near| base.entries[near.entry].reference())
                    .collect::<Vec<_>>()
            });
            json!({"closest": closest, "verb": verb, "title": title, "url": file_url(&files, entry.path()), "unsafe": entry.is_unsafe()})
        };
        let entries: Vec<Value> = self.touched().take(MAX_LISTED).map(&mut describe).collect();
        chain.sort_unstable();
        chain.dedup();
        templates::render(
            "review.md",
            &json!({
                "commit": self.short_commit(),
                "tally": finding::tally(&verdict.findings),
                "errors": verdict.errors,
                "gaps": verdict.gaps,
                "gap_words": text::count(verdict.gaps, "gap"),
                "draft": self.pull.draft,
                "unsafe": self.touched().any(|entry| entry.is_unsafe()),
                "needs_ack": !verdict.unacknowledged.is_empty(),
                "fixable": verdict.findings.iter().any(|finding| finding.fix.is_some()),
                "findings": render::github::markdown(&verdict.findings, Some(&files), MAX_BYTES / 2),
                "more_entries": self.touched().count() - entries.len(),
                "entries": entries,
                "buried": self.buried(),
                "others": self.others.iter().take(5).map(|path| text::excerpt(path, 100)).collect::<Vec<_>>(),
                "more_others": self.others.len().saturating_sub(5),
                "chain": (2..=MAX_LISTED).contains(&chain.len()).then(|| crate::view::mermaid(&chain.iter().map(|&index| head.get(registry::EntryIndex(index))).collect::<Vec<_>>(), self.bot.today)),
            }),
        )
    }
}
