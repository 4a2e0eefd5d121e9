//! The endpoint's log: one JSON object on each line. Its events and their fields are a contract.

use std::net::{IpAddr, SocketAddr};

use jiff::Timestamp;
use serde::Serialize;

use crate::intake::Fingerprint;
use crate::publish::Outcome;

/// Something that happened. None quotes a report.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Event<'a> {
    Listening {
        address: SocketAddr,
    },
    /// A report was posted, and answered with this status.
    Submission {
        status: u16,
        client: IpAddr,
        /// The name that the client has in drafts, in the spool and in the deny list.
        sender: &'a str,
        id: Option<&'a str>,
        ms: u128,
    },
    StoreFailed {
        error: String,
    },
    /// The pending reports of a problem need no more work.
    Settled {
        fingerprint: &'a Fingerprint,
        outcome: Outcome,
        pull_request: Option<&'a str>,
        branch: Option<&'a str>,
    },
    /// Publishing waits for so long, after a failure that every report would meet.
    Paused {
        error: String,
        seconds: f32,
    },
    ReceiptFailed {
        error: String,
    },
    Stopped,
}

#[derive(Serialize)]
struct Line<'a> {
    time: String,
    #[serde(flatten)]
    event: Event<'a>,
}

/// Where events go.
pub(super) struct Log(Box<dyn Fn(&str) + Send + Sync>);

impl Log {
    pub(super) fn new(write_line: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Box::new(write_line))
    }

    pub(super) fn write(&self, event: Event) {
        let line = Line {
            time: format!("{:.3}", Timestamp::now()),
            event,
        };
        if let Ok(json) = serde_json::to_string(&line) {
            (self.0)(&json);
        }
    }
}
