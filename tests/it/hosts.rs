//! The hook against real coding agents: events recorded from them, and the programs themselves.

#[cfg(target_os = "linux")]
mod live;

use serde_json::Value;

use crate::support::{PROJECT, Sandbox, assert_says, text};

/// What `build.sh` prints, here and when the events were recorded.
const ERROR: &str = "fatal: refusing to merge unrelated histories";
const FIX: &str = "Fetch more history first.";

/// An application whose build fails, with a source that knows why.
fn application() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.put(1, &format!("symptoms: [\"{ERROR}\"]"));
    let registry = sandbox.outside("team");
    std::fs::rename(sandbox.root(), &registry).unwrap();
    sandbox.write("build.sh", format!("echo '{ERROR}' >&2\nexit 128\n"));
    sandbox.git();
    sandbox.run(&["source", "add", "team", &registry]).exits(0);
    sandbox
}

/// Each host has two recordings: the build alone, and through a pipe that hides its status.
#[test]
fn recorded_events_get_the_fix_in_their_hosts_shape() {
    let nested = "/hookSpecificOutput/additionalContext";
    let sandbox = application();
    for (host, advice) in [
        ("claude-code", nested),
        ("codex", nested),
        ("gemini", nested),
        ("copilot", "/additionalContext"),
    ] {
        for case in ["failure", "pipe"] {
            let path = format!("{PROJECT}/tests/fixtures/hosts/{host}-{case}.json");
            let mut event: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            event["cwd"] = sandbox.root().to_str().into();
            let ran = sandbox.feed(&["hook"], event.to_string()).exits(0);
            assert!(ran.out.contains(FIX), "{path}: {ran:?}");
            let reply = ran.json();
            assert_says(text(reply.pointer(advice).unwrap()), FIX);
            assert_eq!(
                reply["hookSpecificOutput"]["hookEventName"],
                event["hook_event_name"]
            );
        }
    }
}
