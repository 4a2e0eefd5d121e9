//! One exchange with GitHub: octocrab, run to completion on top of the crate's HTTP client.

use std::io::Read;
use std::time::Duration;

use bytes::Bytes;
use futures::executor::{LocalPool, LocalSpawner, block_on};
use futures::task::LocalSpawnExt;
use http::{Response, header};
use http_body_util::{BodyExt, Full};
use octocrab::{AuthState, FromResponse, OctoBody, Octocrab, OctocrabBuilder};
use serde::Serialize;
use tower::BoxError;
use tower_http::follow_redirect::FollowRedirectLayer;
use ureq::Agent;

use super::environment::Endpoints;
use super::error::Cause;
use super::meter::Meter;
use super::redirects;
use super::request::{Request, Target};
use super::response::{self, Sent};
use crate::base::http::{Failure, api_agent};

const API_VERSION: &str = "2022-11-28";
const MAX_ANSWER_BYTES: u64 = 64 << 20;

/// The way to GitHub. It holds no credentials and never retries.
pub(super) struct Connection {
    agent: Agent,
    endpoints: Endpoints,
    pub meter: Meter,
    pub redirects: redirects::Count,
}

impl Connection {
    pub(super) fn new(endpoints: Endpoints, timeout: Duration) -> Self {
        Self {
            agent: api_agent(timeout),
            endpoints,
            meter: Meter::new(),
            redirects: redirects::Count::default(),
        }
    }

    /// Sends a request once and reads its answer. `retries` counts the times it was sent before.
    pub(super) fn exchange<T: FromResponse>(
        &self,
        request: &Request<impl Serialize>,
        token: &str,
        retries: u32,
    ) -> Result<T, Cause> {
        self.meter.count_one()?;
        let mut executor = LocalPool::new();
        let octocrab = self.octocrab(executor.spawner());
        let response = executor
            .run_until(self.round_trip(&octocrab, request, token))
            .map_err(|error| self.unanswered(error))?;
        if !response.status().is_success() {
            let needs = request.needs;
            return Err(response::classify(
                &response,
                &Sent {
                    token,
                    needs,
                    retries,
                },
            ));
        }
        let response = response.map(json_body);
        block_on(T::from_response(response)).map_err(|error| self.unanswered(error))
    }

    async fn round_trip(
        &self,
        octocrab: &Octocrab,
        request: &Request<'_, impl Serialize>,
        token: &str,
    ) -> octocrab::Result<Response<Bytes>> {
        let head = http::Request::builder()
            .method(&request.method)
            .uri(self.address(&request.target))
            .header(header::AUTHORIZATION, format!("Bearer {token}"))
            .header(header::ACCEPT, "application/vnd.github+json")
            .header("x-github-api-version", API_VERSION);
        let request = octocrab.build_request(head, request.body.as_ref())?;
        let (head, body) = octocrab.execute(request).await?.into_parts();
        Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
    }

    /// An octocrab whose background task runs on `spawner`.
    ///
    /// One is made for each exchange. That costs little, since the agent keeps the connections, and
    /// it leaves no async runtime to own, which would panic if it were dropped inside another.
    fn octocrab(&self, spawner: LocalSpawner) -> Octocrab {
        let agent = self.agent.clone();
        let service = tower::service_fn(move |request| send(agent.clone(), request));
        let Ok(octocrab) = OctocrabBuilder::new_empty()
            .with_service(service)
            .with_layer(&FollowRedirectLayer::with_policy(redirects::policy(
                self.redirects.clone(),
            )))
            .with_executor(Box::new(move |task| {
                spawner
                    .spawn_local(task)
                    .expect("the executor outlives its octocrab");
            }))
            .with_auth(AuthState::None)
            .build();
        octocrab
    }

    fn address(&self, target: &Target) -> String {
        let Endpoints { rest, graphql } = &self.endpoints;
        match target {
            Target::Route(route) => format!("{}{route}", rest.as_str().trim_end_matches('/')),
            Target::Path(path) => format!("{}{path}", self.origin()),
            Target::GraphQl => graphql.to_string(),
        }
    }

    fn origin(&self) -> String {
        self.endpoints.rest.origin().ascii_serialization()
    }

    /// Words an error of octocrab's, whose own text can hold a backtrace and parts of the answer.
    fn unanswered(&self, error: octocrab::Error) -> Cause {
        let origin = self.origin();
        Cause::Unanswered(match error {
            octocrab::Error::Service { source, .. } => source.to_string(),
            octocrab::Error::Http { source, .. } => {
                format!("no request to {origin} could be made ({source})")
            }
            _ => format!("{origin} did not answer as GitHub's API does (check GITHUB_API_URL)"),
        })
    }
}

/// The service under octocrab. It blocks, which is harmless on an executor with no other work.
async fn send(
    agent: Agent,
    request: http::Request<OctoBody>,
) -> Result<Response<Full<Bytes>>, BoxError> {
    let (head, body) = request.into_parts();
    let address = head.uri.clone();
    let body = body.collect().await?.to_bytes();
    let response = fetch(&agent, http::Request::from_parts(head, &body[..]))
        .map_err(|cause| Failure::new(&agent, &address, cause))?;
    Ok(response.map(Full::from))
}

fn fetch(agent: &Agent, request: http::Request<&[u8]>) -> Result<Response<Vec<u8>>, ureq::Error> {
    let (head, body) = agent.run(request)?.into_parts();
    // The limit is applied here, after decompression, so that a small answer cannot fill the memory.
    let mut bytes = Vec::new();
    let mut reader = body.into_reader().take(MAX_ANSWER_BYTES + 1);
    reader.read_to_end(&mut bytes)?;
    if reader.limit() == 0 {
        return Err(ureq::Error::BodyExceedsLimit(MAX_ANSWER_BYTES));
    }
    Ok(Response::from_parts(head, bytes))
}

/// A body that can be parsed as JSON. An empty one, as for status 204, reads as `null`.
fn json_body(bytes: Bytes) -> OctoBody {
    if bytes.is_empty() {
        "null".into()
    } else {
        bytes.into()
    }
}
