//! Each reader of JSON, given far more values than any real document has, under a cap on memory.

use std::process::Command;

use serde_json::json;

use crate::serve::Server;
use crate::support::{Ran, Sandbox, example, finish, report};

/// Several times what any case needs.
const CAP_KIB: usize = 400 * 1024;
const TOO_MANY_VALUES: &str = "more than the limit of 500000 JSON values";

fn capped(sandbox: &Sandbox, args: &[&str]) -> Command {
    let script = format!("ulimit -c 0; ulimit -d {CAP_KIB}; exec \"$0\" \"$@\"");
    let shell = ["-c", &script, env!("CARGO_BIN_EXE_pitfall")];
    let mut command = sandbox.prepare(Command::new("/bin/sh"), &[&shell, args].concat());
    // Each thread's stack counts against the cap.
    command.envs([("RAYON_NUM_THREADS", "2"), ("TOKIO_WORKER_THREADS", "2")]);
    command
}

fn run(args: &[&str], json: &str) -> Ran {
    let mut sandbox = Sandbox::with(&[""]);
    sandbox.write("big.json", json);
    sandbox.set("GITHUB_EVENT_NAME", "issues");
    sandbox.set("GITHUB_EVENT_PATH", "big.json");
    finish(capped(&sandbox, args), b"")
}

fn array(element: &str, length: usize) -> String {
    format!("[{}{element}]", format!("{element},").repeat(length - 1))
}

/// 6 MB of lists, of which each takes some hundred bytes once it is parsed.
fn huge_object() -> String {
    format!(r#"{{"exportId": {}}}"#, array("[[0]]", 1 << 20))
}

#[test]
fn an_array_of_numbers_gives_few_results() {
    let ran = run(&["ingest", "big.json", "--dry-run"], &array("1", 1 << 20)).exits(1);
    assert!(ran.out.len() < 200_000, "{} bytes", ran.out.len());
    ran.says("more than the limit of 100000 documents");
}

#[test]
fn a_file_of_too_many_values_is_refused_by_name() {
    let json = huge_object();
    for (args, code) in [
        (&["ingest", "big.json", "--dry-run"][..], 1),
        (&["receipt", "verify", "big.json"], 1),
        (&["replay", "big.json"], 1),
        (&["bot"], 2),
    ] {
        run(args, &json).exits(code).says(TOO_MANY_VALUES);
    }
}

#[test]
fn a_long_list_is_no_receipt_and_no_judgment() {
    let json = array("[[0]]", 1 << 20);
    run(&["receipt", "verify", "big.json"], &json)
        .exits(1)
        .says("exactly one");
    run(&["replay", "big.json"], &json)
        .exits(1)
        .says("a judgment needs");
}

#[test]
fn a_document_with_countless_violations_is_told_the_first() {
    let mut receipt = example("receipt");
    receipt["receipt"]["stepResults"] = vec![json!({}); 45_000].into();
    let args = ["ingest", "big.json", "--dry-run"];
    run(&args, &receipt.to_string()).exits(1).says("stepId");
}

#[test]
fn the_endpoint_outlives_a_report_with_countless_violations() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", "serve: {max_payload_bytes: 1048576}");
    sandbox.commit();
    let args = ["serve", "--listen", "127.0.0.1:0", "--spool", "../spool.db"];
    let server = Server::spawn(capped(&sandbox, &args));
    let mut flood = report("a");
    flood["friction"] = vec![json!({}); 45_000].into();
    assert_eq!(server.post(flood, &[]).status, 422);
    assert_eq!(server.post(report("a"), &[]).status, 202);
}

#[test]
fn mcp_refuses_a_message_of_too_many_values() {
    let sandbox = Sandbox::with(&[""]);
    let mut client = crate::mcp::Client::spawn(capped(&sandbox, &["mcp"]));
    let params = format!(
        r#"{{"name":"report_friction","arguments":{{"report":{}}}}}"#,
        huge_object()
    );
    let line = format!(r#"{{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{params}}}"#);
    let answer = client.exchange(line);
    assert_eq!(answer["id"], 7);
    crate::support::assert_says(&answer["error"].to_string(), TOO_MANY_VALUES);
}
