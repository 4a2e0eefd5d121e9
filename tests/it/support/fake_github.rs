//! A stateful GitHub on loopback, laid out as GitHub Enterprise, that can be made to fail.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::hub::{Hub, Issue, REPO};
use super::routes::Call;
use super::web::Host;
use super::{Ran, Sandbox, finish};

/// Every request of every test is appended here, for the test that holds them to GitHub's own description.
pub const REQUEST_LOG: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/github-requests.jsonl");

#[derive(Clone, Default)]
pub struct Fault {
    pub status: u16,
    pub message: &'static str,
    pub headers: Vec<(&'static str, String)>,
    /// The request is carried out before the failure is reported.
    pub after: bool,
}

impl Fault {
    pub fn new(status: u16, message: &'static str) -> Self {
        Self {
            status,
            message,
            ..Self::default()
        }
    }
}

/// Hears of each request as `METHOD /route`, and may change the state or give a fault.
type Meddler = Box<dyn FnMut(&str, &mut Hub) -> Option<Fault> + Send>;

struct Traffic {
    calls: Vec<String>,
    meddler: Meddler,
}

pub struct GitHub {
    /// The checkout that the binary runs in.
    pub clone: Sandbox,
    hub: Arc<Mutex<Hub>>,
    traffic: Arc<Mutex<Traffic>>,
    _host: Host,
}

impl GitHub {
    /// Commits the sandbox, and makes that the repository's main branch.
    pub fn start(mut clone: Sandbox) -> Self {
        let (main, git) = (
            clone.commit().parse().unwrap(),
            git2::Repository::init_bare(clone.outside("remote.git")).unwrap(),
        );
        copy_objects(&clone.git(), &git);
        let hub = Arc::new(Mutex::new(Hub::new(git, main)));
        let traffic = Arc::new(Mutex::new(Traffic {
            calls: Vec::new(),
            meddler: Box::new(|_, _| None),
        }));
        let state = (hub.clone(), traffic.clone());
        let handler = async move |head: http::request::Parts, body: String| {
            respond(
                &mut state.0.lock().unwrap(),
                &mut state.1.lock().unwrap(),
                &head,
                &body,
            )
        };
        let host = Host::start(axum::Router::new().fallback(handler));
        clone.set("GITHUB_API_URL", &format!("http://{}/api/v3", host.address));
        clone.set("GITHUB_SERVER_URL", "https://github.example");
        clone.set("GITHUB_TOKEN", "bot-token");
        Self {
            clone,
            hub,
            traffic,
            _host: host,
        }
    }

    pub fn hub(&self) -> MutexGuard<'_, Hub> {
        // Holding it twice in one expression should fail the test, not hang it.
        super::eventually(|| self.hub.try_lock().is_ok());
        self.hub.lock().unwrap()
    }

    /// The requests since this was last asked.
    pub fn calls(&self) -> Vec<String> {
        std::mem::take(&mut self.traffic.lock().unwrap().calls)
    }

    pub fn meddle(&self, meddler: impl FnMut(&str, &mut Hub) -> Option<Fault> + Send + 'static) {
        self.traffic.lock().unwrap().meddler = Box::new(meddler);
    }

    pub fn fail(&self, route: &'static str, mut times: usize, fault: Fault) {
        self.meddle(move |call, _| {
            (call.starts_with(route) && times > 0)
                .then(|| times -= 1)
                .map(|()| fault.clone())
        });
    }

    pub fn heal(&self) {
        self.meddle(|_, _| None);
    }

    /// Brings the checkout up to date, as a workflow's first step does.
    pub fn check_out(&self) {
        let (local, hub) = (self.clone.git(), self.hub());
        copy_objects(&hub.git, &local);
        local
            .reset(
                &local.find_object(hub.main(), None).unwrap(),
                git2::ResetType::Hard,
                None,
            )
            .unwrap();
    }

    pub fn ingest(&self, input: impl ToString) -> Vec<Value> {
        self.clone.ingest(input, &["--repo", REPO])
    }

    pub fn event(&self, name: &str, mut payload: Value, args: &[&str]) -> Ran {
        payload["repository"] = json!({"full_name": REPO, "default_branch": "main"});
        std::fs::write(self.clone.outside("event.json"), payload.to_string()).unwrap();
        self.check_out();
        let mut command = self.clone.command(&[&["bot"], args].concat());
        command
            .env("GITHUB_EVENT_NAME", name)
            .env("GITHUB_EVENT_PATH", self.clone.outside("event.json"));
        finish(command, b"")
    }

    /// Opens an issue, lets the bot handle it, and gives its number.
    pub fn open_issue(&self, body: &str) -> usize {
        let number = self.hub().open(Issue {
            body: body.into(),
            user: "stranger".into(),
            ..Issue::default()
        });
        self.issue_event(number, "opened").exits(0);
        number
    }

    pub fn issue_event(&self, number: usize, action: &str) -> Ran {
        let issue = self.hub().issue_json(number);
        self.event("issues", json!({"action": action, "issue": issue}), &[])
    }

    /// Posts a comment, and gives its event without delivering it.
    pub fn comment(&self, number: usize, user: &str, body: &str) -> Value {
        let mut hub = self.hub();
        json!({"action": "created", "comment": hub.comment(number, user, body), "issue": hub.issue_json(number)})
    }

    /// Delivers a comment's event, and gives the bot's reply without its marker.
    pub fn deliver(&self, event: &Value) -> String {
        let number = event["issue"]["number"].as_u64().unwrap() as usize;
        let before = self.hub().said(number, "reply").len();
        self.event("issue_comment", event.clone(), &[]).exits(0);
        self.hub()
            .said(number, "reply")
            .get(before)
            .map_or(String::new(), |reply| {
                reply.split_once('\n').unwrap().1.trim().to_owned()
            })
    }

    pub fn say(&self, number: usize, body: &str) -> String {
        self.deliver(&self.comment(number, "maintainer", body))
    }

    /// The event of a finished check, and the review comment after it.
    pub fn review(&self, number: usize) -> String {
        let pull = self.hub().pull_json(number);
        let run = json!({"event": "pull_request", "head_sha": pull["head"]["sha"], "head_branch": pull["head"]["ref"], "head_repository": pull["head"]["repo"], "pull_requests": []});
        self.event(
            "workflow_run",
            json!({"action": "completed", "workflow_run": run}),
            &[],
        )
        .exits(0);
        let reviews = self.hub().said(number, "review");
        assert_eq!(reviews.len(), 1);
        reviews[0].clone()
    }
}

fn copy_objects(from: &git2::Repository, to: &git2::Repository) {
    let (from, to) = (from.odb().unwrap(), to.odb().unwrap());
    from.foreach(|&id| {
        to.exists(id)
            || from
                .read(id)
                .and_then(|object| to.write(object.kind(), object.data()))
                .is_ok()
    })
    .unwrap();
}

fn respond(
    hub: &mut Hub,
    traffic: &mut Traffic,
    head: &http::request::Parts,
    body: &str,
) -> Response {
    let path = match head.uri.path() {
        "/api/graphql" => "/graphql",
        path => path
            .strip_prefix("/api/v3")
            .filter(|path| *path != "/graphql")
            .unwrap_or("/nowhere"),
    };
    let query = url::form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes())
        .into_owned()
        .collect();
    let token = head
        .headers
        .get("authorization")
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
        .unwrap_or_default();
    let call = Call {
        method: head.method.as_str(),
        path,
        query,
        body: &serde_json::from_str(body).unwrap_or_default(),
        token,
    };
    let logged =
        json!({"method": call.method, "path": path, "query": call.query, "body": call.body});
    std::fs::OpenOptions::new()
        .append(true)
        .create(true)
        .open(REQUEST_LOG)
        .unwrap()
        .write_all(format!("{logged}\n").as_bytes())
        .unwrap();

    let summary = format!(
        "{} {}",
        call.method,
        path.replace(&format!("/repos/{REPO}"), "")
    );
    let fault = (traffic.meddler)(&summary, hub);
    traffic.calls.push(summary);
    let answer = fault
        .as_ref()
        .is_none_or(|fault| fault.after)
        .then(|| hub.answer(&call))
        .flatten();
    let (status, mut json) = fault
        .as_ref()
        .map(|fault| (fault.status, json!({"message": fault.message})))
        .or(answer)
        .unwrap_or((404, json!({"message": "Not Found"})));
    let mut headers = fault.map(|fault| fault.headers).unwrap_or_default();
    if let Some(items) = json.as_array_mut() {
        let number = |name: &str, default: usize| {
            call.query
                .get(name)
                .map_or(default, |number| number.parse().unwrap())
        };
        let (size, page) = (number("per_page", 30), number("page", 1));
        if items.len() > size * page {
            let query = head
                .uri
                .query()
                .unwrap_or_default()
                .split("&page=")
                .next()
                .unwrap();
            headers.push((
                "link",
                format!(
                    "<http://{}{}?{query}&page={}>; rel=\"next\"",
                    head.headers["host"].to_str().unwrap(),
                    head.uri.path(),
                    page + 1
                ),
            ));
        }
        *items = items
            .iter()
            .skip(size * (page - 1))
            .take(size)
            .cloned()
            .collect();
    }
    (
        http::StatusCode::from_u16(status).unwrap(),
        axum::response::AppendHeaders(headers),
        axum::Json(json),
    )
        .into_response()
}
