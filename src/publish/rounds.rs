//! Proposing a step in an entry's life that may have been proposed before.

use anyhow::Result;

use super::delivery::Delivery;
use super::publisher::Publisher;
use crate::github::PullState;
use crate::plan::{Plan, branch};

impl Publisher {
    /// Publishes a step on the first of its branches that is not used up, so that runs that race
    /// still meet on one.
    ///
    /// A step that was merged and can be planned again has been undone since. `may_overrule` says
    /// whether to go past one that was closed without a merge.
    pub fn submit_step(
        &mut self,
        plan: &Plan,
        mut may_overrule: impl FnMut() -> Result<bool>,
    ) -> Result<Delivery> {
        let mut round = 1;
        loop {
            let delivery = self.submit_plan(&Plan {
                branch: branch::of_round(&plan.branch, round),
                ..plan.clone()
            })?;
            match delivery.pull.as_ref().map(|pull| pull.state) {
                Some(PullState::Merged) => {}
                Some(PullState::Closed) if may_overrule()? => {}
                Some(PullState::Open | PullState::Closed) | None => return Ok(delivery),
            }
            round += 1;
        }
    }
}
