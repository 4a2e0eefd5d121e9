//! Which redirects are followed.
//!
//! For a renamed or transferred repository, GitHub answers a read with 301 and a write with 307,
//! both within its own origin.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use octocrab::OctoBody;
use tower::BoxError;
use tower_http::follow_redirect::policy::{
    Action, Attempt, Limited, Policy, PolicyExt, SameOrigin,
};

use crate::base::http::MAX_REDIRECTS;

/// How many redirects have been followed. Its clones share the number.
#[derive(Clone, Default)]
pub(super) struct Count(Arc<AtomicUsize>);

impl Count {
    pub(super) fn get(&self) -> usize {
        self.0.load(Relaxed)
    }
}

/// Follows a redirect only with the very same request. One that turns a write into a read would
/// pass the read's success off as the write's.
#[derive(Clone)]
struct SameRequest(Count);

impl Policy<OctoBody, BoxError> for SameRequest {
    fn redirect(&mut self, attempt: &Attempt<'_>) -> Result<Action, BoxError> {
        if attempt.method() != attempt.previous_method() {
            return Ok(Action::Stop);
        }
        let Self(Count(followed)) = self;
        followed.fetch_add(1, Relaxed);
        Ok(Action::Follow)
    }

    fn clone_body(&self, body: &OctoBody) -> Option<OctoBody> {
        body.try_clone()
    }
}

/// The policy for one request. It never leaves the origin, so the token stays there and no other
/// server can speak for GitHub.
pub(super) fn policy(count: Count) -> impl Policy<OctoBody, BoxError> + Clone + Send + Sync {
    Limited::new(MAX_REDIRECTS.into())
        .and::<_, OctoBody, BoxError>(SameOrigin::new())
        .and::<_, OctoBody, BoxError>(SameRequest(count))
}
