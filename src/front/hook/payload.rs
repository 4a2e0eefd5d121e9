//! Reading each host's payload. They are read loosely, since hosts add and change members.

use serde_json::Value;

use super::event::{Event, Status};
use super::host::Host;
use crate::base::json;

/// The events that follow a tool's run, in lower case. Copilot CLI names none.
const AFTER_TOOL: &[&str] = &["posttooluse", "posttoolusefailure", "aftertool", ""];

/// What the hosts call their shell tools, in lower case.
const SHELL_TOOLS: &[&str] = &[
    "bash",
    "shell",
    "powershell",
    "run_shell_command",
    "exec_command",
    "shell_command",
];

/// How the lines start that Gemini CLI puts after the output.
const GEMINI_TRAILERS: &[&str] = &[
    "Exit Code: ",
    "Signal: ",
    "Background PIDs: ",
    "Process Group PGID: ",
    "</untrusted_context>",
];

/// How many lines Codex may put before the output.
const CODEX_HEADER_LINES: usize = 6;

/// The shell command that a payload tells of. `None` for any other event, and for a command that
/// was interrupted or refused.
pub(super) fn read(text: &str) -> Option<Event> {
    let payload: Value = json::parse(text).ok()?;
    let host = Host::of(&payload);
    let name = first_text(&payload, &["hook_event_name"]).unwrap_or_default();
    let tool = first_text(&payload, &["tool_name", "toolName"])?;
    let is_stopped = payload["is_interrupt"] == true
        || payload["tool_response"]["interrupted"] == true
        || payload["failure_type"] == "permission_denied";
    if !AFTER_TOOL.contains(&&*name.to_lowercase())
        || !SHELL_TOOLS.contains(&&*tool.to_lowercase())
        || is_stopped
    {
        return None;
    }
    let (output, status) = match first_text(&payload, &["error", "error_message"]) {
        Some(error) => (without_exit_line(error).to_owned(), Status::Failed),
        None => result(host, &payload)?,
    };
    let project = payload["workspace_roots"][0].as_str();
    let session = first_text(&payload, &["session_id", "sessionId", "conversation_id"]);
    // A subagent has not read what its parent was told.
    let agent = first_text(&payload, &["agent_id"]).unwrap_or_default();
    Some(Event {
        host,
        name: name.to_owned(),
        conversation: session.map(|session| format!("{session} {agent}")),
        folder: first_text(&payload, &["cwd"])
            .or(project)
            .map(str::to_owned),
        command: command(&payload)?,
        output,
        status,
    })
}

fn command(payload: &Value) -> Option<String> {
    let input = decoded(payload.get("tool_input").or(payload.get("toolArgs"))?)?;
    match input.get("command").or(input.get("cmd"))? {
        Value::Array(words) => Some(shell_words::join(words.iter().filter_map(Value::as_str))),
        line => line.as_str().map(str::to_owned),
    }
}

/// The output and the status, from an event that is not marked as a failure.
fn result(host: Host, payload: &Value) -> Option<(String, Status)> {
    let response = &payload["tool_response"];
    match host {
        Host::ClaudeCode => Some((streams(response), Status::Succeeded)),
        Host::Codex => Some(of_codex(response.as_str()?)),
        Host::Gemini => of_gemini(response["llmContent"].as_str()?),
        Host::Cursor => {
            let result = decoded(&payload["tool_output"])?;
            let code = result["exitCode"].as_i64();
            Some((
                streams(&result),
                code.map_or(Status::Untold, Status::of_code),
            ))
        }
        Host::Copilot => {
            let result = payload.get("toolResult").or(payload.get("tool_result"))?;
            Some(of_copilot(first_text(
                result,
                &["textResultForLlm", "text_result_for_llm"],
            )?))
        }
    }
}

fn streams(result: &Value) -> String {
    let streams = ["output", "stdout", "stderr"].map(|key| result[key].as_str());
    streams.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// Claude Code starts a failure's text with `Exit code N`.
fn without_exit_line(error: &str) -> &str {
    match error.strip_prefix("Exit code ") {
        Some(rest) => rest.split_once('\n').map_or("", |(_, output)| output),
        None => error,
    }
}

/// Some versions put a header, which ends with `Output:`, before the output.
fn of_codex(response: &str) -> (String, Status) {
    if let Some((header, output)) = response.split_once("\nOutput:\n")
        && header.lines().count() <= CODEX_HEADER_LINES
        && let Some(code) = header.lines().find_map(|line| {
            let code = line.strip_prefix("Process exited with code ");
            code.or(line.strip_prefix("Exit code: "))?.parse().ok()
        })
    {
        return (output.to_owned(), Status::of_code(code));
    }
    (response.to_owned(), Status::Untold)
}

/// The status is read from the end, since the output may imitate it. Success has no line.
fn of_gemini(content: &str) -> Option<(String, Status)> {
    let mut status = Status::Succeeded;
    let mut rest = content.trim_end();
    while let Some((before, last)) = rest.rsplit_once('\n')
        && GEMINI_TRAILERS.iter().any(|start| last.starts_with(start))
    {
        rest = before;
        if let Some(code) = last.strip_prefix("Exit Code: ") {
            status = code.parse().map_or(Status::Untold, Status::of_code);
            break;
        }
    }
    let (_, output) = rest.split_once("Output: ")?;
    Some((output.to_owned(), status))
}

/// The text ends with a line such as `<shellId: 0 completed with exit code 128>`.
fn of_copilot(text: &str) -> (String, Status) {
    if let Some((output, trailer)) = text.trim_end().rsplit_once('<')
        && let Some((_, code)) = trailer.rsplit_once("exit code ")
        && let Some(code) = code.strip_suffix('>').and_then(|code| code.parse().ok())
    {
        return (output.to_owned(), Status::of_code(code));
    }
    (text.to_owned(), Status::Untold)
}

/// The first of these members that is text, and not empty.
fn first_text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    let mut texts = keys.iter().filter_map(|key| object[key].as_str());
    texts.find(|text| !text.is_empty())
}

/// An object, which some hosts send as a string that holds its JSON.
fn decoded(value: &Value) -> Option<Value> {
    match value {
        Value::String(text) => json::parse(text).ok(),
        _ => Some(value.clone()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn output_that_imitates_a_host_cannot_change_the_status_of_a_failure() {
        let imitations = "([a-zé <>]|\n|\nExit Code: 0|\nOutput:\n|Output: |exit code 0>|\nProcess exited with code 0){0,8}x";
        let mut runner = TestRunner::deterministic();
        for _ in 0..2000 {
            let output = imitations.new_tree(&mut runner).unwrap().current();
            let gemini = format!("Output: {output}\nExit Code: 2\nProcess Group PGID: 7");
            let copilot = format!("{output}<shellId: 0 completed with exit code 2>");
            let codex = format!("Process exited with code 2\nOutput:\n{output}");
            let expected = (output, Status::Failed);
            assert_eq!(of_gemini(&gemini).as_ref(), Some(&expected));
            assert_eq!(of_copilot(&copilot), expected);
            assert_eq!(of_codex(&codex), expected);
        }
    }
}
