//! The action's scripts, with a server on loopback for GitHub and a stub for `cargo`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::{Arc, Mutex};

use http::{HeaderMap, StatusCode, Uri};

use crate::support::web::Host;
use crate::support::{PROJECT, Ran, Sandbox, assert_says, finish};

const ARCHIVE: &str = "pitfall-Linux-X64.tar.gz";
const WORKING: &str = "#!/bin/sh\necho released\n";
const TOKEN: &str = "token-of-the-run";
/// Records how it was called, and installs a program that says `built`.
const CARGO: &str = r#"#!/bin/sh
{ echo "$@"; env; } > "$HOME/cargo.log"
while [ "$1" != --root ]; do shift; done
mkdir -p "$2/bin" && echo 'echo built' > "$2/bin/pitfall"
"#;

/// A runner, and the GitHub that it talks to.
struct Runner {
    sandbox: Sandbox,
    /// Each request to the API, as its path, its authorization and its body.
    requests: Arc<Mutex<Vec<String>>>,
    _hosts: [Host; 2],
}

impl Runner {
    /// With no release, and an API that gives this answer.
    fn new(answer: StatusCode) -> Self {
        let mut sandbox = Sandbox::new();
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let log = requests.clone();
        let record = async move |uri: Uri, headers: HeaderMap, body: String| {
            let request = format!("{uri} {:?} {body}", headers["authorization"]);
            log.lock().unwrap().push(request);
            answer
        };
        let api = Host::start(axum::Router::new().fallback(record));
        let server = Host::folder(&sandbox.outside("registry/server"));
        let stubs = sandbox.outside("registry/stubs");
        let path = format!("{stubs}:{}", std::env::var("PATH").unwrap());
        sandbox.set("PATH", &path);
        sandbox.set("GITHUB_API_URL", &format!("http://{}", api.address));
        let server_url = format!("http://{}/sub", server.address);
        sandbox.set("GITHUB_SERVER_URL", &server_url);
        sandbox.set("GITHUB_REPOSITORY", "acme/traps");
        sandbox.set("ACTION_REPOSITORY", "acme/pitfall");
        sandbox.set("RUNNER_OS", "Linux");
        sandbox.set("RUNNER_ARCH", "X64");
        sandbox.set("DISPATCH_TOKEN", TOKEN);
        let runner = Self {
            sandbox,
            requests,
            _hosts: [api, server],
        };
        runner.program("stubs/cargo", CARGO);
        // The scripts' copy has a small source, which is quick to digest.
        runner.shell(&format!(
            "cp -R '{PROJECT}/scripts' . && mkdir docs schemas src templates
             touch Cargo.lock docs/rules.md && echo 'version = \"1.2.3\"' > Cargo.toml"
        ));
        runner
    }

    fn program(&self, path: &str, text: &str) {
        self.sandbox.write(path, text);
        let executable = std::fs::Permissions::from_mode(0o755);
        std::fs::set_permissions(self.sandbox.root().join(path), executable).unwrap();
    }

    fn run(&self, commands: &str) -> Ran {
        let shell = self.sandbox.prepare(Command::new("sh"), &["-ec", commands]);
        finish(shell, b"")
    }

    #[track_caller]
    fn shell(&self, commands: &str) -> String {
        self.run(commands).exits(0).out
    }

    /// Publishes a release of the source as it is now, and gives its folder.
    fn release(&self, binary: &str) -> &'static str {
        let folder = "server/acme/pitfall/releases/download/v1.2.3";
        self.program("pitfall/bin/pitfall", binary);
        self.shell(&format!(
            "mkdir -p {folder} && tar -czf {folder}/{ARCHIVE} pitfall
             scripts/source-digest > {folder}/source-digest
             cd {folder} && {{ sha256sum {ARCHIVE} || shasum -a 256 {ARCHIVE}; }} > SHA256SUMS"
        ));
        folder
    }

    /// Where the binary that the script provides came from.
    #[track_caller]
    fn provide(&self) -> String {
        self.shell("scripts/provide-binary bin >&2 && sh bin/pitfall")
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// One of the action's outputs in a run for this event.
    fn output(&self, event: &str, name: &str) -> String {
        self.shell(&format!(
            "GITHUB_EVENT_NAME={event} scripts/plan-cache | sed -n 's/^{name}=//p' | tr -d '\n'"
        ))
    }
}

fn runner() -> Runner {
    Runner::new(StatusCode::NO_CONTENT)
}

#[test]
fn a_release_of_the_same_source_is_taken_and_nothing_is_started() {
    let runner = runner();
    runner.release(WORKING);
    assert_eq!(runner.provide(), "released\n");
    assert_eq!(runner.requests(), [""; 0]);
}

#[test]
fn a_release_of_other_source_or_for_a_later_system_is_passed_over() {
    let changed = runner();
    changed.release(WORKING);
    changed.sandbox.write("src/main.rs", "");
    assert_eq!(changed.provide(), "built\n");

    let older = runner();
    older.release("#!/bin/sh\nexit 127\n");
    assert_eq!(older.provide(), "built\n");
}

#[test]
fn an_altered_release_is_refused() {
    let runner = runner();
    let folder = runner.release(WORKING);
    runner.shell(&format!("echo >> {folder}/{ARCHIVE}"));
    let provide = runner.run("scripts/provide-binary bin");
    provide.exits(1).says("does not match");
    assert_eq!(runner.shell("ls bin"), "");
}

#[test]
fn a_run_that_cannot_save_its_build_starts_one_that_can() {
    let runner = runner();
    assert_eq!(runner.provide(), "built\n");
    let dispatch = format!(
        r#"/repos/acme/traps/dispatches "Bearer {TOKEN}" {{"event_type":"pitfall-cache"}}"#
    );
    assert_eq!(runner.requests(), [dispatch]);

    let cargo = runner.sandbox.read("../cargo.log");
    assert!(!cargo.contains(TOKEN), "{cargo}");
    assert_says(&cargo, "install --locked --profile quick");
    let manifest = std::fs::read_to_string(format!("{PROJECT}/Cargo.toml")).unwrap();
    assert_says(&manifest, "[profile.quick]");
}

#[test]
fn a_run_that_saves_its_build_starts_no_other() {
    let mut runner = runner();
    runner.sandbox.set("DISPATCH_TOKEN", "");
    assert_eq!(runner.provide(), "built\n");
    assert_eq!(runner.requests(), [""; 0]);
}

#[test]
fn a_refused_request_for_the_cache_is_only_a_warning() {
    let runner = Runner::new(StatusCode::FORBIDDEN);
    let provide = runner.run("scripts/provide-binary bin").exits(0);
    provide.says("::warning::").says("from the Actions tab");
    assert_eq!(runner.shell("sh bin/pitfall"), "built\n");
}

#[test]
fn a_run_that_a_stranger_starts_on_the_default_branch_never_saves() {
    let runner = runner();
    for event in ["issues", "issue_comment", "workflow_run", "a_new_kind"] {
        assert_eq!(runner.output(event, "access"), "read", "{event}");
    }
    for event in ["push", "schedule", "repository_dispatch", "pull_request"] {
        assert_eq!(runner.output(event, "access"), "write", "{event}");
    }
}

#[test]
fn the_key_changes_with_the_source_and_the_c_library_alone() {
    let runner = runner();
    runner.program("stubs/getconf", "#!/bin/sh\necho glibc 2.39\n");
    let first = runner.output("push", "key");
    assert_says(&first, "pitfall-Linux-X64-glibc-2.39-");
    assert_eq!(runner.output("issue_comment", "key"), first);

    runner.program("stubs/getconf", "#!/bin/sh\necho glibc 2.43\n");
    let second = runner.output("push", "key");
    assert_ne!(second, first);

    runner.sandbox.write("src/main.rs", "");
    assert_ne!(runner.output("push", "key"), second);
}
