//! Requests and a release's answers to them, whichever front they go to.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fixture::Release;
use super::shape;

/// One request with its answer. The request is stored too, so that each release is asked its own questions.
#[derive(Deserialize, Serialize)]
pub struct Exchange {
    pub request: Value,
    /// Keys whose values may differ in this answer, such as a random id or a draft's path.
    free: Vec<String>,
    answer: Value,
}

impl Exchange {
    /// A request that has yet to be recorded.
    pub fn new(request: Value, free: &[&str]) -> Self {
        Self {
            request,
            free: free.iter().map(ToString::to_string).collect(),
            answer: Value::Null,
        }
    }
}

/// Sends each request to the current binary, and gives the answers in order.
pub type Player = fn(&Release, &[Exchange]) -> Vec<Value>;

/// Plays the script, and stores it with its answers.
pub fn record(release: &Release, file: &str, mut script: Vec<Exchange>, play: Player) {
    let answers = play(release, &script);
    for (exchange, answer) in script.iter_mut().zip(answers) {
        exchange.answer = answer;
    }
    release.save(file, &script);
}

/// Plays each release's script, and fails with every answer that would break a caller.
pub fn replay(file: &str, play: Player) {
    for release in Release::all() {
        let script: Vec<Exchange> = release.load(file);
        let answers = play(&release, &script);
        assert!(!script.is_empty(), "{file} of {release} is empty");
        assert_eq!(
            answers.len(),
            script.len(),
            "a request of {file} got no answer"
        );
        let mut breaks = Vec::new();
        for (index, (exchange, answer)) in script.iter().zip(&answers).enumerate() {
            let free: Vec<&str> = exchange.free.iter().map(String::as_str).collect();
            for found in shape::breaks(&exchange.answer, answer, &free) {
                breaks.push(format!(
                    "[{index}] {:.120}: {found}",
                    exchange.request.to_string()
                ));
            }
        }
        shape::assert_none(format!("answers differ from {file} of {release}"), &breaks);
    }
}
