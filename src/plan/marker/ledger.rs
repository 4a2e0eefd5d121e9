//! The marker of the queue's issue, which saves reading every draft's comments in every run.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::wire::Wire;

/// What the bot's comments said, up to some time. It is a cache: the comments hold all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// When the newest comment that has been read was written.
    pub read_until: Timestamp,
    /// The open drafts, by number.
    pub drafts: BTreeMap<u64, DraftRecord>,
    /// How many reports wait in each open issue that has been answered, by number.
    pub waiting: BTreeMap<u64, u64>,
}

/// What the comments on one draft say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DraftRecord {
    pub reports: u64,
    pub senders: u64,
    /// The drafts that it has been linked with.
    pub twins: Vec<u64>,
}

impl Default for DraftRecord {
    fn default() -> Self {
        Self {
            reports: 1,
            senders: 1,
            twins: Vec::new(),
        }
    }
}

impl Ledger {
    /// A record that cannot be read is left out, and so is read again from the comments.
    pub(super) fn from_wire(wire: &Wire) -> Option<Self> {
        let mut ledger = Self {
            read_until: Timestamp::from_second(wire.get("read")?.parse().ok()?).ok()?,
            ..Self::default()
        };
        for record in wire.list("drafts") {
            if let [number, reports, senders, ref twins @ ..] = numbers(&record)[..] {
                let record = DraftRecord {
                    reports,
                    senders,
                    twins: twins.to_vec(),
                };
                ledger.drafts.insert(number, record);
            }
        }
        for record in wire.list("waiting") {
            if let [number, reports] = numbers(&record)[..] {
                ledger.waiting.insert(number, reports);
            }
        }
        Some(ledger)
    }

    pub(super) fn to_wire(&self) -> Wire {
        let mut drafts = Vec::new();
        for (number, record) in &self.drafts {
            let counts = [*number, record.reports, record.senders];
            drafts.push(joined(&[&counts[..], &record.twins].concat()));
        }
        let waiting = self.waiting.iter();
        let waiting: Vec<String> = waiting
            .map(|(number, reports)| joined(&[*number, *reports]))
            .collect();
        Wire::new("queue")
            .with("read", self.read_until.as_second())
            .with_any("drafts", &drafts.join(","))
            .with_any("waiting", &waiting.join(","))
    }
}

/// The numbers in a text that has full stops between them, or none if it holds anything else.
pub(super) fn numbers(text: &str) -> Vec<u64> {
    let parsed: Result<_, _> = text.split('.').map(str::parse).collect();
    parsed.unwrap_or_default()
}

/// Numbers with full stops between them.
pub(super) fn joined(numbers: &[u64]) -> String {
    let texts: Vec<String> = numbers.iter().map(u64::to_string).collect();
    texts.join(".")
}
