//! What the comment or the note that gathers a draft's later reports holds, and how it reads.

use std::collections::{BTreeMap, BTreeSet};

use crate::github::MAX_BODY_BYTES;
use crate::plan::marker::{FirstReport, LaterReports, Marker};
use crate::text::{self, markdown};

const MAX_ACCOUNTS: usize = 30;
/// Each report that is counted has a key in the marker.
const MAX_COUNTED: usize = 200;
/// Leaves space in the comment for its marker, its heading, the accounts' names and its closing line.
const MAX_TEXT_BYTES: usize = MAX_BODY_BYTES - 8000;
/// How much of a wording key names its account, for people and in the marker.
const NAME_DIGITS: usize = 6;

/// How often a draft's problem was reported, the first report included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub reports: usize,
    pub senders: usize,
}

impl Tally {
    /// The tally of a draft, by the text of the comment that gathers its later reports.
    pub fn of<'b>(first: &FirstReport, bodies: impl IntoIterator<Item = &'b str>) -> Self {
        Evidence::read(first, bodies).tally()
    }
}

/// The later reports of one draft.
pub struct Evidence<'a> {
    pub first: &'a FirstReport,
    pub later: LaterReports,
    /// The accounts that it quotes, by their wording keys.
    pub accounts: BTreeMap<String, String>,
}

impl<'a> Evidence<'a> {
    /// What these bodies hold. There are several only after a race, and they are folded into one.
    pub fn read<'b>(first: &'a FirstReport, bodies: impl IntoIterator<Item = &'b str>) -> Self {
        let mut evidence = Self {
            first,
            later: LaterReports::default(),
            accounts: BTreeMap::new(),
        };
        for body in bodies {
            let Some(Marker::Evidence(later)) = Marker::of(body) else {
                continue;
            };
            let accounts = later.seen.iter().cloned().zip(accounts_in(body));
            evidence.accounts.extend(accounts);
            evidence.later.is_full |= later.is_full;
            evidence.later.wordings.extend(later.wordings);
            add_new(&mut evidence.later.seen, later.seen);
            add_new(&mut evidence.later.reports, later.reports);
        }
        evidence
    }

    /// Counts a report, by its key and the key or the name of its wording.
    pub fn count(&mut self, report: &str, wording: Option<&str>) {
        let is_known =
            report == self.first.report || self.later.reports.iter().any(|key| key == report);
        if is_known || self.later.reports.len() + 1 >= MAX_COUNTED {
            return;
        }
        self.later.reports.push(report.to_owned());
        if let Some(wording) = wording {
            let name = name_of(wording).to_owned();
            self.later.wordings.insert(report.to_owned(), name);
        }
    }

    /// Quotes an account, unless its wording is known or there is no room.
    pub fn quote(&mut self, wording: &str, account: String) {
        let mut known = self.later.seen.iter().chain(&self.first.seen);
        if self.later.is_full || known.any(|key| key == wording) {
            return;
        }
        let accounts = self.accounts.values().chain([&account]);
        let bytes: usize = accounts
            .map(|text| text::code_block(text, "text").len())
            .sum();
        if self.later.seen.len() >= MAX_ACCOUNTS || bytes > MAX_TEXT_BYTES {
            self.later.is_full = true;
        } else {
            self.accounts.insert(wording.to_owned(), account);
            self.later.seen.push(wording.to_owned());
        }
    }

    /// The keys of the counted reports that have this wording.
    pub fn reports_of(&self, wording: &str) -> Vec<String> {
        let has_wording = |key: &&String| {
            let name = self.later.wordings.get(*key);
            name.is_some_and(|name| name == name_of(wording))
        };
        self.later
            .reports
            .iter()
            .filter(has_wording)
            .cloned()
            .collect()
    }

    /// Takes these wordings and these reports out.
    pub fn remove(&mut self, wordings: &[String], reports: &[String]) {
        self.later.seen.retain(|key| !wordings.contains(key));
        self.accounts.retain(|key, _| !wordings.contains(key));
        self.later.reports.retain(|key| !reports.contains(key));
        self.later.wordings.retain(|key, _| !reports.contains(key));
    }

    pub fn tally(&self) -> Tally {
        let keys = self.later.reports.iter().chain([&self.first.report]);
        let senders: BTreeSet<&str> = keys
            .filter_map(|key| Some(key.split_once('.')?.1))
            .collect();
        // The first release kept only wordings, each of which is at least one report.
        let later = self.later.reports.len().max(self.later.seen.len());
        Tally {
            reports: 1 + later,
            senders: senders.len().max(1),
        }
    }

    pub fn marker(&self) -> Marker {
        Marker::Evidence(self.later.clone())
    }

    /// The text under the marker. A wording whose account somebody has deleted keeps its place.
    pub fn text(&self) -> String {
        let Tally { reports, senders } = self.tally();
        let times = match reports {
            1 => "once".to_owned(),
            MAX_COUNTED.. => format!("at least {reports} times"),
            _ => format!("{reports} times"),
        };
        let mut text = format!(
            "### Reported {times}, by {}\n",
            text::count(senders, "sender")
        );
        if !self.later.seen.is_empty() {
            text += "\nThese reports put it differently. If one is another problem, comment `/pitfall split` and its name.\n";
        }
        for key in &self.later.seen {
            let account = self.accounts.get(key).map_or("", String::as_str);
            let block = text::code_block(account, "text");
            text += &format!("\n**{}**\n{block}\n", text::plain(name_of(key)));
        }
        if self.later.is_full {
            text += "\nStill more reports came, and are left out.\n";
        }
        text
    }
}

/// What the account with this wording key is called.
pub fn name_of(wording: &str) -> &str {
    wording.get(..NAME_DIGITS).unwrap_or(wording)
}

/// The texts of a body's code blocks, the first of which quotes a report.
pub fn accounts_in(body: &str) -> impl Iterator<Item = String> {
    let blocks = body.find("\n```").map_or("", |start| &body[start..]);
    let passages = markdown::outline(blocks).passages.into_iter();
    passages
        .filter(|passage| passage.is_code)
        .map(|passage| passage.text.trim_end().to_owned())
}

fn add_new(keys: &mut Vec<String>, new: impl IntoIterator<Item = String>) {
    for key in new {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
}
