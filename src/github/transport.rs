//! One request at a time: timeouts, pacing, rate limits, retries that never repeat a write blindly, and paging.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use http::{HeaderMap, Method, header};
use http_body_util::BodyExt;
use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::RepoName;
use super::auth::{Credentials, variable};
use super::error::{Cause, Error};
use crate::receipt::journal::{Ending, Evidence, Journal};
use crate::registry::policy::config;
use crate::text;

const MAX_ATTEMPTS: u32 = 4;
const MAX_PAGES: usize = 200;
/// The limit on creating content arrives as a validation error with these words.
const TOO_QUICKLY: &str = "submitted too quickly";
const MAX_ANSWER_BYTES: usize = 64 << 20;

pub(super) struct Transport {
    runtime: tokio::runtime::Runtime,
    crab: octocrab::Octocrab,
    api: Url,
    graphql: String,
    credentials: Credentials,
    /// The repository whose installation an App signs in to, and that installation's current token.
    installation: (RepoName, Mutex<Option<(String, Timestamp)>>),
    pause: Duration,
    timeout: Duration,
    longest_wait: Duration,
    last_write: Mutex<Option<Instant>>,
    pub(super) login: OnceLock<String>,
    pub(super) journal: Journal,
}

/// What a second sending would do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Read,
    /// Sending it twice leaves the same state, or only an object that nothing points to.
    Repeatable,
    /// The caller has to look before it sends again.
    Once,
}

pub(super) struct Request<'a> {
    pub action: &'a str,
    pub method: Method,
    /// A route under the API's address, or a whole address.
    pub route: &'a str,
    pub body: Option<&'a Value>,
    pub effect: Effect,
}

impl Transport {
    pub(super) fn from_environment(
        repo: &RepoName,
        settings: &config::GitHub,
        journal: Journal,
    ) -> anyhow::Result<Self> {
        let credentials = Credentials::from_environment()?;
        let address = |name: &str, default: String| {
            let url = Url::parse(&variable(name).unwrap_or(default))
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none());
            url.ok_or_else(|| {
                anyhow!("{name} must be an http or https address, such as https://HOST/api/v3")
            })
        };
        let api = address("GITHUB_API_URL", "https://api.github.com".into())?;
        let base = api.as_str().trim_end_matches('/');
        let graphql = address(
            "GITHUB_GRAPHQL_URL",
            format!("{}/graphql", base.strip_suffix("/v3").unwrap_or(base)),
        )?
        .into();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        // Given a base with a path, octocrab would put that path before the GraphQL address too.
        let build = async {
            octocrab::Octocrab::builder()
                .base_uri(api.origin().ascii_serialization())?
                .build()
        };
        let crab = runtime
            .block_on(build)
            .context("cannot set up TLS; install the system's CA certificates")?;
        let pause = match variable("PITFALL_WRITE_PAUSE_MS") {
            Some(millis) => millis
                .parse::<u16>()
                .context("PITFALL_WRITE_PAUSE_MS must be a number of milliseconds")?
                .into(),
            None => settings.write_pause_ms,
        };
        Ok(Self {
            runtime,
            crab,
            api,
            graphql,
            credentials,
            installation: (repo.clone(), Mutex::default()),
            pause: Duration::from_millis(pause),
            timeout: Duration::from_secs(settings.timeout_seconds),
            longest_wait: Duration::from_secs(settings.max_wait_seconds),
            last_write: Mutex::default(),
            login: OnceLock::new(),
            journal,
        })
    }

    pub(super) fn get<T: DeserializeOwned>(&self, action: &str, route: &str) -> Result<T, Error> {
        self.send(&Request {
            action,
            method: Method::GET,
            route,
            body: None,
            effect: Effect::Read,
        })
        .map(|(value, _)| value)
    }

    /// `None` for a 404.
    pub(super) fn find<T: DeserializeOwned>(
        &self,
        action: &str,
        route: &str,
    ) -> Result<Option<T>, Error> {
        match self.get(action, route) {
            Err(error) if error.status() == Some(404) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Every page. `route` ends in `?` or `&`.
    pub(super) fn list<T: DeserializeOwned>(
        &self,
        action: &str,
        route: &str,
    ) -> Result<Vec<T>, Error> {
        let (mut items, mut route) = (Vec::new(), format!("{route}per_page=100"));
        for _ in 0..MAX_PAGES {
            let (page, headers): (Vec<T>, _) = self.send(&Request {
                action,
                method: Method::GET,
                route: &route,
                body: None,
                effect: Effect::Read,
            })?;
            items.extend(page);
            let links = headers
                .get(header::LINK)
                .and_then(|links| links.to_str().ok())
                .unwrap_or_default();
            let Some(next) = links
                .split('<')
                .find(|link| link.contains("rel=\"next\""))
                .and_then(|link| link.split('>').next())
            else {
                return Ok(items);
            };
            // Only the route is taken, so the token goes nowhere but to the configured host.
            let Ok(next) = self.api.join(next) else { break };
            route = format!(
                "{}{}",
                self.api.origin().ascii_serialization(),
                &next[url::Position::BeforePath..]
            );
        }
        Err(Error {
            action: action.into(),
            cause: Cause::Unanswered(format!("the list does not end within {MAX_PAGES} pages")),
        })
    }

    pub(super) fn write<T: DeserializeOwned>(
        &self,
        action: &str,
        method: Method,
        route: &str,
        body: Value,
        effect: Effect,
    ) -> Result<T, Error> {
        let body = Some(&body).filter(|body| !body.is_null());
        self.send(&Request {
            action,
            method,
            route,
            body,
            effect,
        })
        .map(|(value, _)| value)
    }

    pub(super) fn graphql(
        &self,
        action: &str,
        query: &str,
        variables: Value,
        effect: Effect,
    ) -> Result<Value, Error> {
        let mut answer: Value = self.write(
            action,
            Method::POST,
            &self.graphql,
            json!({"query": query, "variables": variables}),
            effect,
        )?;
        let Some(problem) = answer["errors"].get(0) else {
            return Ok(answer["data"].take());
        };
        let message = text::excerpt(problem["message"].as_str().unwrap_or_default(), 300);
        let cause = match problem["type"].as_str() {
            Some("RATE_LIMITED") => Cause::RateLimited {
                wait: Duration::from_secs(60),
            },
            _ if message.contains(TOO_QUICKLY) => Cause::RateLimited {
                wait: Duration::from_secs(60),
            },
            Some("FORBIDDEN") => Cause::Refused {
                status: 403,
                message,
                needs: "contents: write",
            },
            _ => Cause::Refused {
                status: 422,
                message,
                needs: "",
            },
        };
        let error = Error {
            action: action.into(),
            cause,
        };
        if effect != Effect::Read {
            self.journal.amend(failure(&error));
        }
        Err(error)
    }

    /// Waits before another try, longer each time.
    pub(super) fn back_off(&self, attempt: u32) {
        std::thread::sleep(self.pause.max(Duration::from_millis(5)) * 2_u32.pow(attempt - 1));
    }

    /// Sends a write that must not happen twice. After an uncertain failure, `landed` looks whether it did.
    pub(super) fn once<T>(
        &self,
        send: impl Fn() -> Result<T, Error>,
        landed: impl Fn() -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        let mut attempt = 1;
        loop {
            match send() {
                Err(error) if error.is_uncertain() => {
                    self.back_off(attempt);
                    if let Some(result) = landed()? {
                        self.journal.amend(Ending::Done(Evidence::None));
                        return Ok(result);
                    } else if attempt == MAX_ATTEMPTS - 1 {
                        return Err(error);
                    }
                    self.journal.retry();
                }
                other => return other,
            }
            attempt += 1;
        }
    }

    fn send<T: DeserializeOwned>(&self, request: &Request) -> Result<(T, HeaderMap), Error> {
        let (started, mut attempt) = (Timestamp::now(), 1);
        let result = loop {
            let answer = self
                .token()
                .and_then(|token| self.exchange(request, &token, attempt));
            let error = match answer {
                Ok(answer) => break Ok(answer),
                Err(cause) => Error {
                    action: request.action.into(),
                    cause,
                },
            };
            // A rate limit or a stale token turns a request away unread, so even a write may go again.
            match error.wait() {
                _ if attempt == MAX_ATTEMPTS => break Err(error),
                Some(wait) if wait <= self.longest_wait => std::thread::sleep(wait),
                None if error.status() == Some(401) && attempt == 1 && self.forget_token() => {}
                None if error.is_uncertain() && request.effect != Effect::Once => {
                    self.back_off(attempt)
                }
                _ => break Err(error),
            }
            attempt += 1;
        };
        if request.effect != Effect::Read {
            let ending = result
                .as_ref()
                .map_or_else(failure, |_| Ending::Done(Evidence::None));
            self.journal.step(request.action, started, attempt, ending);
        }
        result
    }

    fn exchange<T: DeserializeOwned>(
        &self,
        request: &Request,
        token: &str,
        attempt: u32,
    ) -> Result<(T, HeaderMap), Cause> {
        if request.effect != Effect::Read {
            let mut last = self
                .last_write
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            std::thread::sleep(last.map_or(Duration::ZERO, |last| {
                self.pause.saturating_sub(last.elapsed())
            }));
            *last = Some(Instant::now());
        }
        let base = if request.route.starts_with('/') {
            self.api.as_str().trim_end_matches('/')
        } else {
            ""
        };
        let builder = http::Request::builder()
            .method(&request.method)
            .uri(format!("{base}{}", request.route))
            .header(header::AUTHORIZATION, format!("Bearer {token}"))
            .header(header::ACCEPT, "application/vnd.github+json");
        let round_trip = async {
            let response = self
                .crab
                .execute(self.crab.build_request(builder, request.body).ok()?)
                .await
                .ok()?;
            let (head, body) = response.into_parts();
            Some((
                head,
                http_body_util::Limited::new(body, MAX_ANSWER_BYTES)
                    .collect()
                    .await
                    .ok()?
                    .to_bytes(),
            ))
        };
        let site = self.api.origin().ascii_serialization();
        let (head, bytes) = match self
            .runtime
            .block_on(async { tokio::time::timeout(self.timeout, round_trip).await })
        {
            Ok(Some(answer)) => answer,
            Ok(None) => {
                return Err(Cause::Unanswered(format!(
                    "the connection to {site} failed (check the network, its certificate and GITHUB_API_URL)"
                )));
            }
            Err(_) => {
                return Err(Cause::Unanswered(format!(
                    "{site} did not answer within {} s",
                    self.timeout.as_secs()
                )));
            }
        };
        if head.status.is_success() {
            let value = serde_json::from_slice(if bytes.is_empty() { b"null" } else { &bytes });
            let unexpected = |_| {
                Cause::Unanswered(format!(
                    "{site} did not answer as GitHub's API does (check GITHUB_API_URL)"
                ))
            };
            return value.map(|value| (value, head.headers)).map_err(unexpected);
        }
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let details = body["errors"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|error| error.get("message").unwrap_or(error));
        let said: Vec<&str> = [&body["message"]]
            .into_iter()
            .chain(details)
            .filter_map(Value::as_str)
            .collect();
        let said = if said.is_empty() {
            head.status
                .canonical_reason()
                .unwrap_or("no reason")
                .to_owned()
        } else {
            said.join(": ")
        };
        let message = text::excerpt(&said.replace(token, "***"), 300);
        let status = head.status.as_u16();
        Err(match rate_limit(status, &head.headers, &message, attempt) {
            Some(wait) => Cause::RateLimited { wait },
            None => Cause::Refused {
                status,
                message,
                needs: permission(request),
            },
        })
    }

    /// An App's token is renewed five minutes before it expires.
    fn token(&self) -> Result<String, Cause> {
        let app = match &self.credentials {
            Credentials::Token(token) => return Ok(token.clone()),
            Credentials::App(app) => app,
        };
        let (repo, current) = &self.installation;
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((token, _)) = current.as_ref().filter(|(_, expires)| {
            Timestamp::now().duration_until(*expires) > SignedDuration::from_mins(5)
        }) {
            return Ok(token.clone());
        }
        let signed = app
            .web_token()
            .ok_or_else(|| Cause::Unanswered("the App's key could not sign".into()))?;
        let ask = |method, route: String| {
            let answer = self.exchange::<Value>(
                &Request {
                    action: "",
                    method,
                    route: &route,
                    body: None,
                    effect: Effect::Read,
                },
                &signed,
                1,
            );
            answer.map(|(value, _)| value).map_err(|cause| match cause {
                Cause::Refused { status: 401 | 404, message, .. } => {
                    Cause::SignIn(format!("the App could not sign in ({message}); check PITFALL_APP_ID and its key, and that it is installed on {repo}"))
                }
                other => other,
            })
        };
        let installation = ask(Method::GET, format!("/repos/{repo}/installation"))?;
        let grant = ask(
            Method::POST,
            format!(
                "/app/installations/{}/access_tokens",
                installation["id"].as_u64().unwrap_or(0)
            ),
        )?;
        let expires = grant["expires_at"]
            .as_str()
            .and_then(|time| time.parse().ok())
            .unwrap_or_default();
        Ok(current
            .insert((
                grant["token"].as_str().unwrap_or_default().to_owned(),
                expires,
            ))
            .0
            .clone())
    }

    fn forget_token(&self) -> bool {
        self.installation
            .1
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .is_some()
    }
}

fn failure(error: &Error) -> Ending {
    Ending::Failed {
        class: error.class(),
        code: error.code(),
        message: error.to_string(),
    }
}

/// Either kind of limit may answer 403 or 429. A 403 that shows neither is about permissions.
fn rate_limit(status: u16, headers: &HeaderMap, message: &str, attempt: u32) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<i64>().ok();
    let seconds = match (
        number("retry-after"),
        number("x-ratelimit-remaining"),
        number("x-ratelimit-reset"),
    ) {
        _ if message.contains(TOO_QUICKLY) => 60 << (attempt - 1),
        _ if status != 403 && status != 429 => return None,
        (Some(seconds), ..) => seconds,
        (_, Some(0), Some(reset)) => reset
            .saturating_sub(Timestamp::now().as_second())
            .saturating_add(1),
        _ if status == 429 || message.to_lowercase().contains("rate limit") => 60 << (attempt - 1),
        _ => return None,
    };
    Some(Duration::from_secs(seconds.clamp(0, 86_400).unsigned_abs()))
}

fn permission(request: &Request) -> &'static str {
    let area = request.route.split(['/', '?']).nth(4).unwrap_or_default();
    match (area, request.effect == Effect::Read) {
        ("pulls", true) => "pull-requests: read",
        ("pulls", false) if !request.route.ends_with("/merge") => "pull-requests: write",
        ("issues", true) => "issues: read",
        ("issues", false) => "issues: write` and `pull-requests: write",
        ("statuses", _) => "statuses: write",
        (_, true) => "contents: read",
        (_, false) => "contents: write",
    }
}
