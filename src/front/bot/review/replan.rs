//! Bringing one of the bot's own edits up to date, so that two confirmations opened together both
//! count.

use anyhow::Result;

use super::state::Review;
use crate::base::date::Date;
use crate::entry::Field;
use crate::plan::lifecycle::{PullReference, Request, Step};
use crate::plan::{self, FileChange, Plan, branch};

impl Review<'_> {
    /// Plans a lifecycle step again on the default branch's tip, if that gives another text.
    ///
    /// The new commit merges the default branch in, so it is still a fast-forward.
    pub fn replan(&mut self) -> Result<()> {
        let Some(request) = self.original_request() else {
            return Ok(());
        };
        let Some(plan) = self.newer_plan(&request) else {
            return Ok(());
        };
        if !self.may_speak_for(&request)? {
            return Ok(());
        }
        self.remote.client().journal().plan(&plan);
        let mut parents = vec![self.head()];
        if self.is_behind {
            parents.push(&self.remote.commit);
        }
        let files = plan.files();
        let commit = self.run.write("brought the branch up to date", || {
            self.remote
                .commit_on_tip(&parents, &plan.commit_message(), &files)
        })?;
        if self.advance(
            commit,
            plan::snapshot_with(self.remote.registry.snapshot(), &files),
        )? {
            self.is_behind = false;
            self.conflicts.clear();
        }
        Ok(())
    }

    /// The step that the pull request was opened for, if its branch holds nothing else.
    fn original_request(&self) -> Option<Request> {
        let is_ours = self.is_as_planned && branch::is_ours(&self.pull.head.name);
        if !is_ours || !self.targets_default_branch() || self.remote.policy_error().is_some() {
            return None;
        }
        let marker = self.remote.marker_of(&self.pull)?;
        let repo = self.remote.client().repo.to_string();
        Request::from_purpose(
            &marker.purpose,
            PullReference {
                repo,
                number: self.pull.number.0,
            },
            &self.change,
        )
    }

    /// The request's plan as it would be made now, if the branch needs it.
    fn newer_plan(&self, request: &Request) -> Option<Plan> {
        // A confirmation's record names its pull request, which did not exist when it was planned.
        let needs_record = matches!(request.step, Step::Verify { .. })
            && self
                .change
                .entries()
                .any(|entry| entry.has(Field::VerificationPrs));
        if !self.is_behind && !needs_record {
            return None;
        }
        // A refusal means that the step was taken some other way, which the check or a conflict will show.
        let plan = request
            .plan(&self.remote.registry, self.day_of(request))
            .ok()?
            .plan;
        let is_same_request = branch::is_round_of(&self.pull.head.name, &plan.branch);
        (is_same_request && !self.holds(&plan)).then_some(plan)
    }

    /// Whether merging the pull request would do just what the plan does.
    fn holds(&self, plan: &Plan) -> bool {
        let files = plan.files();
        let is_planned = |path| files.iter().any(|file| file.path == path);
        let is_made = |file: &FileChange| {
            let current = self.change.head().by_path(&file.path);
            current.map(|entry| &entry.entry().source.text) == file.text.as_ref()
        };
        files.iter().all(is_made)
            && self
                .change
                .entries()
                .all(|entry| is_planned(entry.path().clone()))
    }

    /// The day to plan a request for. A confirmation or refutation keeps the day that it was given on.
    fn day_of(&self, request: &Request) -> Date {
        let logged = match request.step {
            Step::Verify { .. } | Step::Refute { .. } => self
                .change
                .entries()
                .next()
                .and_then(|entry| Some(entry.confirmations().next_back()?.date)),
            _ => None,
        };
        logged.unwrap_or(self.run.today)
    }

    /// The commit names who asked, and people may speak only for themselves. So the pull request
    /// has to be that person's or the bot's own.
    fn may_speak_for(&self, request: &Request) -> Result<bool> {
        let author = self.pull.user.as_ref();
        if author.is_some_and(|user| user.login.as_str().eq_ignore_ascii_case(&request.by)) {
            return Ok(true);
        }
        Ok(self.remote.client().is_self(author)?)
    }
}
