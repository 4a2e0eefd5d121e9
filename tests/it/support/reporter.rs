//! An agent that sends reports to the fake GitHub through one MCP server.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use super::fake_github::GitHub;
use super::hub::REPO;
use super::report;

/// A session with a server that may write.
pub struct Reporter {
    server: Child,
    answers: Lines<BufReader<ChildStdout>>,
    requests: usize,
}

impl Reporter {
    /// Starts the server in the checkout, and greets it.
    pub fn start(github: &GitHub) -> Self {
        let args = ["mcp", "--repo", REPO, "--allow-writes"];
        let mut server = github.clone.command(&args).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut reporter = Self {
            server,
            answers,
            requests: 0,
        };
        let client = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        reporter.ask("initialize", &hello);
        reporter.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        reporter
    }

    /// Sends a report about this concept, and gives the answer's line.
    pub fn report(&mut self, concept: &str) -> String {
        let call = json!({"name": "report_friction", "arguments": {"report": report(concept)}});
        self.ask("tools/call", &call)
    }

    fn ask(&mut self, method: &str, params: &Value) -> String {
        self.requests += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}),
        );
        self.answers.next().unwrap().unwrap()
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

impl Drop for Reporter {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}
