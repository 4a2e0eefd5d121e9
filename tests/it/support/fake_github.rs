//! A stateful GitHub on loopback, laid out as GitHub Enterprise, that can be made to fail.

use std::sync::{Arc, Mutex, MutexGuard};

use git2::{ObjectType, Oid, Repository};
use serde_json::{Value, json};

use super::hub::{Hub, Issue, REPO};
pub use super::routes::Request;
pub use super::server::Fault;
use super::server::{self, Traffic};
use super::web::Host;
use super::{Ran, Sandbox, app, finish};

/// A running fake GitHub, with a checkout whose environment points the binary at it.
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
        let main = clone.commit().parse().unwrap();
        let git = Repository::init_bare(clone.outside("remote.git")).unwrap();
        fetch(&clone.git(), &git, main);
        let hub = Arc::new(Mutex::new(Hub::new(git, main)));
        let traffic = Arc::default();
        let host = serve(Arc::clone(&hub), Arc::clone(&traffic));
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

    /// GitHub's state. No request is answered while it is held.
    pub fn hub(&self) -> MutexGuard<'_, Hub> {
        // Holding it twice in one expression should fail the test, not hang it.
        super::eventually(|| self.hub.try_lock().is_ok());
        self.hub.lock().unwrap()
    }

    /// Gives the binary the App's id and key, which it prefers to a token.
    pub fn use_app(&mut self) {
        self.clone.write("../app.pem", app::private_key_pem());
        let key_file = self.clone.outside("app.pem");
        self.clone.set("PITFALL_APP_ID", app::APP_ID);
        self.clone.set("PITFALL_APP_KEY_FILE", &key_file);
    }

    /// The requests since this or [`Self::calls`] was last asked.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.traffic.lock().unwrap().requests)
    }

    /// [`Self::requests`], each as `METHOD /route`.
    pub fn calls(&self) -> Vec<String> {
        self.requests().iter().map(server::summary).collect()
    }

    /// Those of [`Self::calls`] that change something.
    pub fn writes(&self) -> Vec<String> {
        let is_query = |request: &Request| {
            let query = request.body["query"].as_str();
            query.is_some_and(|query| query.starts_with("query"))
        };
        let mut requests = self.requests();
        requests.retain(|request| request.method != "GET" && !is_query(request));
        requests.iter().map(server::summary).collect()
    }

    /// How many of [`Self::calls`] read a file's contents.
    pub fn downloads(&self) -> usize {
        let mut calls = self.calls();
        calls.retain(|call| call.starts_with("GET /git/blobs/"));
        calls.len()
    }

    /// Shows each request, as `METHOD /route`, to a function that may change the state or give a fault.
    pub fn meddle(&self, meddler: impl FnMut(&str, &mut Hub) -> Option<Fault> + Send + 'static) {
        self.traffic.lock().unwrap().meddler = Some(Box::new(meddler));
    }

    /// Fails the next `times` requests that start with `route`.
    pub fn fail(&self, route: &'static str, mut times: usize, fault: Fault) {
        self.meddle(move |call, _| {
            if times == 0 || !call.starts_with(route) {
                return None;
            }
            times -= 1;
            Some(fault.clone())
        });
    }

    /// Ends all failing and meddling.
    pub fn heal(&self) {
        self.traffic.lock().unwrap().meddler = None;
    }

    /// Brings the checkout up to date, as a workflow's first step does.
    pub fn check_out(&self) {
        let main = self.hub().main();
        self.reset_to(main);
    }

    /// Fetches a commit, and moves the checkout's current branch and its files to it.
    pub fn reset_to(&self, commit: Oid) {
        let local = self.clone.git();
        fetch(&self.hub().git, &local, commit);
        let commit = local.find_object(commit, None).unwrap();
        local.reset(&commit, git2::ResetType::Hard, None).unwrap();
    }

    /// The results of `ingest --repo`.
    pub fn ingest(&self, input: impl ToString) -> Vec<Value> {
        self.clone.ingest(input, &["--repo", REPO])
    }

    /// Runs the bot on an event, in an up-to-date checkout.
    pub fn event(&self, name: &str, mut payload: Value, args: &[&str]) -> Ran {
        payload["repository"] = json!({"full_name": REPO, "default_branch": "main"});
        std::fs::write(self.clone.outside("event.json"), payload.to_string()).unwrap();
        // A workflow takes longer to start than GitHub does to catch up with a push.
        self.hub().unsettled.clear();
        self.check_out();
        let mut command = self.clone.command(&[&["bot"], args].concat());
        command
            .env("GITHUB_EVENT_NAME", name)
            .env("GITHUB_EVENT_PATH", self.clone.outside("event.json"));
        finish(command, b"")
    }

    /// Runs the bot on its schedule.
    pub fn sweep(&self) -> Ran {
        self.event("schedule", json!({}), &[])
    }

    /// Opens an issue, lets the bot handle it, and gives its number.
    pub fn open_issue(&self, body: &str) -> usize {
        self.open_issue_as("stranger", body)
    }

    /// As [`Self::open_issue`], for any author.
    pub fn open_issue_as(&self, user: &str, body: impl ToString) -> usize {
        let number = self.open_missed_issue(user, body);
        self.issue_event(number, "opened").exits(0);
        number
    }

    /// Opens an issue whose event is lost or late, and gives its number.
    pub fn open_missed_issue(&self, user: &str, body: impl ToString) -> usize {
        self.hub().open(Issue {
            body: body.to_string(),
            user: user.into(),
            ..Issue::default()
        })
    }

    /// Runs the bot on an `issues` event.
    pub fn issue_event(&self, number: usize, action: &str) -> Ran {
        let issue = self.hub().issue_json(number);
        self.event("issues", json!({"action": action, "issue": issue}), &[])
    }

    /// Posts a comment, and gives its event without delivering it.
    pub fn comment(&self, number: usize, user: &str, body: &str) -> Value {
        let mut hub = self.hub();
        let comment = hub.comment(number, user, body);
        json!({"action": "created", "comment": comment, "issue": hub.issue_json(number)})
    }

    /// Delivers a comment's event, and gives the bot's reply without its marker, or nothing.
    pub fn deliver(&self, event: &Value) -> String {
        let number = event["issue"]["number"].as_u64().unwrap() as usize;
        let before = self.hub().said(number, "reply").len();
        self.event("issue_comment", event.clone(), &[]).exits(0);
        let replies = self.hub().said(number, "reply");
        let Some(reply) = replies.get(before) else {
            return String::new();
        };
        let (_marker, text) = reply.split_once('\n').unwrap();
        text.trim().to_owned()
    }

    /// Comments as a maintainer, and gives the bot's reply.
    pub fn say(&self, number: usize, body: &str) -> String {
        self.deliver(&self.comment(number, "maintainer", body))
    }

    /// Runs the bot on the end of a pull request's check. As for a fork, the event names only the head.
    pub fn finish_check(&self, number: usize) -> Ran {
        let pull = self.hub().pull_json(number);
        let run = json!({
            "event": "pull_request",
            "head_sha": pull["head"]["sha"],
            "head_branch": pull["head"]["ref"],
            "head_repository": pull["head"]["repo"],
            "pull_requests": [],
        });
        let payload = json!({"action": "completed", "workflow_run": run});
        self.event("workflow_run", payload, &[])
    }

    /// Ends a pull request's check, and gives the review comment after it.
    #[track_caller]
    pub fn review(&self, number: usize) -> String {
        self.finish_check(number).exits(0);
        let mut reviews = self.hub().said(number, "review");
        assert_eq!(reviews.len(), 1, "the reviews of #{number}: {reviews:?}");
        reviews.remove(0)
    }
}

fn serve(hub: Arc<Mutex<Hub>>, traffic: Arc<Mutex<Traffic>>) -> Host {
    let handler = async move |head: http::request::Parts, body: String| {
        let mut hub = hub.lock().unwrap();
        server::respond(&mut hub, &mut traffic.lock().unwrap(), &head, &body)
    };
    Host::start(axum::Router::new().fallback(handler))
}

/// Copies an object and all that it leads to. So a checkout of main has nothing of a pull request's.
fn fetch(from: &Repository, to: &Repository, tip: Oid) {
    let source = from.odb().unwrap();
    let destination = to.odb().unwrap();
    let mut pending = vec![tip];
    while let Some(id) = pending.pop() {
        if destination.exists(id) {
            continue;
        }
        let stored = source.read(id).unwrap();
        destination.write(stored.kind(), stored.data()).unwrap();
        let object = from.find_object(id, None).unwrap();
        if let Some(commit) = object.as_commit() {
            pending.push(commit.tree_id());
            pending.extend(commit.parent_ids());
        } else if let Some(tree) = object.as_tree() {
            // A submodule's commit is in another repository.
            let items = tree
                .iter()
                .filter(|item| item.kind() != Some(ObjectType::Commit));
            pending.extend(items.map(|item| item.id()));
        }
    }
}
