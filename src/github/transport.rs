//! Getting an answer to a request: signing in, pacing, rate limits, retries and paging.

use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Context;
use http::Method;
use octocrab::{FromResponse, Page};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::auth::Credentials;
use super::connection::Connection;
use super::environment::{Endpoints, variable};
use super::error::{Cause, Error};
use super::meter::Meter;
use super::names::RepoName;
use super::request::{Request, Target};
use crate::base::backoff::Backoff;
use crate::registry::policy::config;

const MAX_RETRIES: u32 = 3;
const MAX_PAGES: usize = 200;
const PAGE_SIZE: usize = 100;
/// The first wait before a retry, when writes are not paced at all.
const MIN_BACKOFF: Duration = Duration::from_millis(5);

/// A signed-in connection with its retry policy.
pub(super) struct Transport {
    connection: Connection,
    credentials: Credentials,
    /// The least time between two writes, which GitHub asks for.
    write_pause: Duration,
    last_write: Mutex<Option<Instant>>,
    /// The longest rate limit that is waited out. A longer one is an error.
    max_wait: Duration,
}

/// What sending a request does, and so whether it may be sent again when no answer comes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Read,
    /// Sending it twice leaves the same state, or only an object that nothing points to.
    Repeatable,
    /// Sending it twice would do it twice, so the caller has to look before it sends again.
    Once,
}

/// The end of a request, and how many times it was sent.
pub(super) struct Attempted<T> {
    pub result: Result<T, Error>,
    pub attempts: u32,
}

impl Transport {
    /// Reads the credentials and addresses from the environment. An App signs in to `repo`.
    pub(super) fn from_environment(
        repo: &RepoName,
        settings: &config::GitHub,
    ) -> anyhow::Result<Self> {
        let credentials = Credentials::from_environment(repo)?;
        let endpoints = Endpoints::from_environment()?;
        let write_pause_ms = match variable("PITFALL_WRITE_PAUSE_MS") {
            Some(text) => text
                .parse::<u16>()
                .context("PITFALL_WRITE_PAUSE_MS must be a number of milliseconds")?
                .into(),
            None => settings.write_pause_ms,
        };
        Ok(Self {
            connection: Connection::new(endpoints, Duration::from_secs(settings.timeout_seconds)),
            credentials,
            write_pause: Duration::from_millis(write_pause_ms),
            last_write: Mutex::default(),
            max_wait: Duration::from_secs(settings.max_wait_seconds),
        })
    }

    /// Reads one resource.
    pub(super) fn get<T: DeserializeOwned>(&self, action: &str, route: String) -> Result<T, Error> {
        let request = Request::new(action, Method::GET, route);
        self.send(&request, Effect::Read).result
    }

    /// Reads one resource that may not exist.
    pub(super) fn find<T: DeserializeOwned>(
        &self,
        action: &str,
        route: String,
    ) -> Result<Option<T>, Error> {
        match self.get(action, route) {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.status() == Some(404) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Reads every page of a list.
    pub(super) fn list<T: DeserializeOwned>(
        &self,
        action: &str,
        route: String,
    ) -> Result<Vec<T>, Error> {
        let (items, has_ended) = self.list_pages(action, route, MAX_PAGES)?;
        if !has_ended {
            let why = format!("the list does not end within {MAX_PAGES} pages");
            return Err(Error::new(action, Cause::Unanswered(why)));
        }
        Ok(items)
    }

    /// Reads the first pages of a list, and says whether they are all of it.
    pub(super) fn list_pages<T: DeserializeOwned>(
        &self,
        action: &str,
        route: String,
        max_pages: usize,
    ) -> Result<(Vec<T>, bool), Error> {
        let separator = if route.contains('?') { '&' } else { '?' };
        let route = format!("{route}{separator}per_page={PAGE_SIZE}");
        let mut request = Request::new(action, Method::GET, route);
        let mut items = Vec::new();
        for _ in 0..max_pages {
            let page: Page<T> = self.send(&request, Effect::Read).result?;
            items.extend(page.items);
            let Some(next) = page.next else {
                return Ok((items, true));
            };
            // Only the path is taken, so the token goes nowhere but to the configured host.
            match next.path_and_query() {
                Some(path) if path.as_str().starts_with('/') => {
                    request.target = Target::Path(path.to_string());
                }
                _ => break,
            }
        }
        Ok((items, false))
    }

    /// Sends a request, and sends it again for as long as that is safe and might help.
    pub(super) fn send<T: FromResponse>(
        &self,
        request: &Request<impl Serialize>,
        effect: Effect,
    ) -> Attempted<T> {
        let mut retries = 0;
        loop {
            let result = self
                .attempt(request, effect, retries)
                .map_err(|cause| Error::new(request.action, cause));
            match &result {
                Err(error) if self.prepare_retry(error, effect, retries) => retries += 1,
                _ => {
                    return Attempted {
                        result,
                        attempts: retries + 1,
                    };
                }
            }
        }
    }

    pub(super) fn meter(&self) -> &Meter {
        &self.connection.meter
    }

    pub(super) fn redirects_followed(&self) -> usize {
        self.connection.redirects.get()
    }

    /// The token that requests are being sent with.
    pub(super) fn token(&self) -> Result<String, Cause> {
        self.credentials.token(&self.connection)
    }

    /// Waits before a retry, for longer the more retries have been made already.
    pub(super) fn back_off(&self, retries: u32) {
        let backoff = Backoff {
            first: self.write_pause.max(MIN_BACKOFF),
            max: Duration::MAX,
        };
        sleep(backoff.delay(retries));
    }

    fn attempt<T: FromResponse>(
        &self,
        request: &Request<impl Serialize>,
        effect: Effect,
        retries: u32,
    ) -> Result<T, Cause> {
        let token = self.token()?;
        if effect != Effect::Read {
            self.pace_write();
        }
        self.connection.exchange(request, &token, retries)
    }

    /// Says whether a failed request should be sent again, having waited as long as it must.
    ///
    /// A rate limit or a stale token turns a request away unread, so then even a write may go again.
    fn prepare_retry(&self, error: &Error, effect: Effect, retries: u32) -> bool {
        if retries == MAX_RETRIES {
            return false;
        }
        if let Some(wait) = error.wait()
            && wait <= self.max_wait
        {
            sleep(wait);
            return true;
        }
        if error.status() == Some(401) && retries == 0 {
            return self.credentials.discard_token();
        }
        if error.is_uncertain() && effect != Effect::Once {
            self.back_off(retries);
            return true;
        }
        false
    }

    fn pace_write(&self) {
        let mut last_write = self
            .last_write
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(last) = *last_write {
            sleep(self.write_pause.saturating_sub(last.elapsed()));
        }
        *last_write = Some(Instant::now());
    }
}
