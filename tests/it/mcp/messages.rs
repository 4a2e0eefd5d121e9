//! Every request is answered, whatever is wrong with it, and the server goes on.

use serde_json::{Value, json};

use super::Client;
use crate::support::{Sandbox, assert_says, text};

/// A call of a tool with the id 7, which comes last, as the TypeScript SDK writes it.
fn call(tool: &str, query: &str) -> String {
    let params = format!(r#"{{"name":"{tool}","arguments":{{"query":{query}}}}}"#);
    format!(r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":7}}"#)
}

/// The answer to a line, from a server that then still works.
fn answer_to(line: &str) -> Value {
    let sandbox = Sandbox::with(&[""]);
    let mut client = Client::start(&sandbox, &[]);
    let answer = client.exchange(line);
    client.call("list_categories", json!({})).unwrap();
    assert_eq!(answer["id"], 7, "{answer}");
    answer
}

#[track_caller]
fn assert_refused(line: &str, code: i32, words: &str) {
    let error = &answer_to(line)["error"];
    assert_eq!(error["code"], code, "{error}");
    assert_says(text(&error["message"]), words);
}

#[test]
fn half_an_emoji_is_searched_past() {
    let answer = answer_to(&call(
        "search_pitfalls",
        r#""fatal: E0001 happened \ud83d""#,
    ));
    assert_says(&answer["result"].to_string(), "Trap A0001");
}

#[test]
fn an_unknown_tool_is_a_protocol_error() {
    assert_refused(
        &call("nothing", "1"),
        -32602,
        "the tools are explain_error, search_pitfalls",
    );
}

#[test]
fn a_message_over_the_limit_is_refused_by_name() {
    let query = format!("\"{}\"", "a".repeat(17 << 20));
    assert_refused(&call("search_pitfalls", &query), -32600, "limit of 16 MiB");
}

#[test]
fn a_request_that_cannot_be_parsed_gets_its_error() {
    let deep = "[".repeat(200) + &"]".repeat(200);
    assert_refused(&call("search_pitfalls", &deep), -32700, "recursion limit");
    assert_refused(&call("search_pitfalls", "1e999"), -32700, "out of range");
    assert_refused(r#"{"id":7,"method":"tools/ca"#, -32700, "not valid JSON");
    assert_refused(r#"{"id":7,"method":"ping"}"#, -32600, "`jsonrpc`");
}

#[test]
fn what_asks_for_no_answer_gets_none() {
    let ping = r#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#;
    let answer = answer_to(&format!(
        "\nstray text\n{{\"method\":\"notifications/x\"}}\r\n{ping}\r"
    ));
    assert_eq!(answer["result"], json!({}));
}
