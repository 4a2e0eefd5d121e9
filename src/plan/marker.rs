//! The hidden first line by which the bot knows its own text, and in which it keeps its state.
//!
//! Markers are a stored format. Anybody can type one, so a marker counts only where its author is
//! known to be the bot.

mod ledger;
mod pull;
mod wire;

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

pub use self::ledger::Ledger;
pub use self::pull::{Closure, FirstReport, PullMarker, Purpose, StepKind};
use self::wire::Wire;
use crate::base::object_id::CommitSha;

/// What a piece of the bot's text is, with the state that later runs need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marker {
    /// The description of a pull request.
    Pull(PullMarker),
    /// The comment on a draft that gathers later reports.
    Evidence(LaterReports),
    /// The review comment, with the commit that it is about.
    Review {
        head: Option<CommitSha>,
        /// What came of running that commit's reproductions, as Markdown. Empty if they were not run.
        reproduction: String,
    },
    /// The answer to a comment's commands.
    Reply(Reply),
    /// The answer to an issue that holds a report.
    Intake(IntakeState),
    /// The issue in which a dispatched report waits until a draft can be opened.
    Queued { fingerprint: String, seen: String },
    /// The comment that links a draft with these others, which have its error.
    Twins(Vec<u64>),
    /// The issue that lists the open drafts and the reports that wait.
    Queue(Ledger),
    /// The issue that lists stale entries.
    Stale,
    /// The issue that lists the entries that did not hold in the weekly run.
    Unreproduced,
    /// A marker that this version cannot read. The text under it is still no person's words.
    Unknown,
}

/// The state in the comment that gathers a draft's later reports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LaterReports {
    /// The wording keys of the reports that it quotes.
    pub seen: Vec<String>,
    /// Whether it has stopped quoting more.
    pub is_full: bool,
    /// The keys of the reports that it has counted.
    pub reports: Vec<String>,
    /// For each of those, the start of its wording key, where that is known.
    pub wordings: BTreeMap<String, String>,
}

/// The state in the answer to an issue that holds reports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IntakeState {
    /// A digest of what was answered, so that an edit is answered again.
    pub report: String,
    /// How many of its reports are still to be published.
    pub waiting: usize,
    /// While some wait, the keys of the problems that have been dealt with.
    pub settled: Vec<String>,
    /// While some wait, whether a report could not be used, which keeps the issue open afterwards.
    pub has_invalid: bool,
}

/// The state in the answer to a comment's commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The id of the comment that it answers.
    pub comment: u64,
    /// If the run failed part-way, how many batches of commands it had carried out. Running it
    /// again goes on from there.
    pub failed_after: Option<usize>,
    /// The digests of the dangerous text that the comment accepted.
    pub acknowledged: Vec<String>,
}

impl Marker {
    /// The marker of an issue's or a comment's body.
    pub fn of(body: &str) -> Option<Self> {
        Self::split(body).map(|(marker, _)| marker)
    }

    /// A body's marker and the text under it. Only the first line counts, since quoted text may
    /// follow.
    pub fn split(body: &str) -> Option<(Self, &str)> {
        let (line, rest) = body.split_once('\n').unwrap_or((body, ""));
        let marker = Self::from_wire(&Wire::parse(line)?);
        Some((marker.unwrap_or(Self::Unknown), rest))
    }

    /// A body with this marker, and `text` under it.
    pub fn above(&self, text: &str) -> String {
        format!("{}\n{}\n", self.to_wire(), text.trim_end())
    }

    /// The word for this kind of marker, such as `review`.
    pub fn kind(&self) -> String {
        self.to_wire().kind
    }

    fn from_wire(wire: &Wire) -> Option<Self> {
        Some(match wire.kind.as_str() {
            "evidence" => Self::Evidence(LaterReports::from_wire(wire)),
            "review" => Self::Review {
                head: wire.get("head").and_then(CommitSha::parse),
                reproduction: wire.text("reproduction"),
            },
            "reply" => Self::Reply(Reply::from_wire(wire)?),
            "intake" => Self::Intake(IntakeState::from_wire(wire)),
            "queued" => Self::Queued {
                fingerprint: wire.text("fingerprint"),
                seen: wire.text("seen"),
            },
            "twins" => Self::Twins(ledger::numbers(&wire.text("drafts"))),
            "queue" => Self::Queue(Ledger::from_wire(wire)?),
            "stale" => Self::Stale,
            "unreproduced" => Self::Unreproduced,
            _ => Self::Pull(PullMarker::from_wire(wire)?),
        })
    }

    fn to_wire(&self) -> Wire {
        match self {
            Self::Pull(pull) => pull.to_wire(),
            Self::Evidence(later) => later.to_wire(),
            Self::Review { head, reproduction } => Wire::new("review")
                .with("head", head.as_ref().map_or("", CommitSha::as_str))
                .with_any("reproduction", reproduction),
            Self::Reply(reply) => reply.to_wire(),
            Self::Intake(state) => state.to_wire(),
            Self::Queued { fingerprint, seen } => Wire::new("queued")
                .with("fingerprint", fingerprint)
                .with("seen", seen),
            Self::Twins(drafts) => Wire::new("twins").with("drafts", ledger::joined(drafts)),
            Self::Queue(ledger) => ledger.to_wire(),
            Self::Stale => Wire::new("stale"),
            Self::Unreproduced => Wire::new("unreproduced"),
            Self::Unknown => Wire::new("unknown"),
        }
    }
}

impl Serialize for Marker {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_wire().serialize(serializer)
    }
}

impl LaterReports {
    /// Stands for an unknown wording, in the list that has one for each report.
    const UNKNOWN: &str = "x";

    fn from_wire(wire: &Wire) -> Self {
        let reports = wire.list("reports");
        let wordings = reports.iter().cloned().zip(wire.list("wordings"));
        Self {
            seen: wire.list("seen"),
            is_full: wire.has("full"),
            wordings: wordings
                .filter(|(_, start)| start != Self::UNKNOWN)
                .collect(),
            reports,
        }
    }

    fn to_wire(&self) -> Wire {
        let wording = |key| self.wordings.get(key).map_or(Self::UNKNOWN, String::as_str);
        let wordings: Vec<&str> = self.reports.iter().map(wording).collect();
        Wire::new("evidence")
            .with("seen", self.seen.join(","))
            .with_flag("full", self.is_full)
            .with_any("reports", &self.reports.join(","))
            .with_any("wordings", &wordings.join(","))
    }
}

impl IntakeState {
    fn from_wire(wire: &Wire) -> Self {
        Self {
            report: wire.text("report"),
            waiting: wire.text("waiting").parse().unwrap_or(0),
            settled: wire.list("settled"),
            has_invalid: wire.has("invalid"),
        }
    }

    fn to_wire(&self) -> Wire {
        let wire = Wire::new("intake").with("report", &self.report);
        if self.waiting == 0 {
            return wire;
        }
        wire.with("waiting", self.waiting)
            .with_any("settled", &self.settled.join(","))
            .with_flag("invalid", self.has_invalid)
    }
}

impl Reply {
    fn from_wire(wire: &Wire) -> Option<Self> {
        let (comment, failed_after) = match wire.get("to") {
            Some(comment) => (comment, None),
            None => (
                wire.get("failed")?,
                Some(wire.text("done").parse().unwrap_or(0)),
            ),
        };
        Some(Self {
            comment: comment.parse().ok()?,
            failed_after,
            acknowledged: wire.list("ack"),
        })
    }

    fn to_wire(&self) -> Wire {
        let wire = match self.failed_after {
            None => Wire::new("reply").with("to", self.comment),
            Some(done) => Wire::new("reply")
                .with("failed", self.comment)
                .with("done", done),
        };
        if self.acknowledged.is_empty() {
            wire
        } else {
            wire.with("ack", self.acknowledged.join(","))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_released_form_is_read_and_written_back_unchanged() {
        let head = "a".repeat(40);
        for inside in [
            &format!("report fingerprint=ab12 head={head} rejected=spam%21 seen=0a1b"),
            "report duplicate=3f2b%2D8c1e fingerprint=ab12 seen=0a1b",
            "submission entry=3f2b%2D8c1e",
            "retire argument= by=octocat entry=3f2b%2D8c1e",
            "refute argument=git%202.47 by=octocat entry=3f2b%2D8c1e",
            "evidence full=1 seen=0a1b,2c3d",
            &format!("review head={head}"),
            "reply ack=0a1b,2c3d to=17",
            "reply done=2 failed=17",
            "intake report=0a1b waiting=1",
            "queued fingerprint=sha256%3Aab12 seen=0a1b",
            "stale",
        ] {
            let body = format!("<!-- pitfall:v1 {inside} -->\ntext\n");
            assert_eq!(Marker::of(&body).unwrap().above("text"), body);
        }
    }

    #[test]
    fn the_queue_s_records_survive_and_a_damaged_one_is_dropped() {
        let body =
            |drafts| format!("<!-- pitfall:v1 queue drafts={drafts} read=9 waiting=4.40 -->\n\n");
        let marker = Marker::of(&body("1.3.2,5.x.1,6.1,7.1.1.8.9")).unwrap();
        assert_eq!(marker.above(""), body("1.3.2,7.1.1.8.9"));
    }

    #[test]
    fn any_value_survives_and_stays_hidden() {
        let marker = Marker::Intake(IntakeState {
            report: "a --> b\n@c".into(),
            ..IntakeState::default()
        });
        let body = marker.above("text");
        assert_eq!(
            body,
            "<!-- pitfall:v1 intake report=a%20%2D%2D%3E%20b%0A%40c -->\ntext\n"
        );
        assert_eq!(
            Marker::split(&body.replace('\n', "\r\n")),
            Some((marker, "text\r\n"))
        );
    }

    #[test]
    fn a_quoted_marker_does_not_count() {
        assert_eq!(Marker::of("quoted:\n<!-- pitfall:v1 stale -->\n"), None);
    }

    #[test]
    fn a_marker_of_a_later_version_is_still_a_marker() {
        assert_eq!(
            Marker::of("<!-- pitfall:v1 queue page=2 -->"),
            Some(Marker::Unknown)
        );
    }
}
