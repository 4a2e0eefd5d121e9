//! A report of which only the account is left, as a draft's comment quotes it.

use super::clean::{clean, clean_lines};
use super::fingerprint::Fingerprint;
use super::observation::Observation;
use super::{headline, symptoms};

impl Observation {
    /// The report whose [`Observation::account`] this is, as far as its words go. `subject` names
    /// what the problem is in.
    pub fn from_account(account: &str, subject: &str, fingerprint: Fingerprint) -> Self {
        let text = format!("\n{account}");
        let mut parts = text.split("\n- ");
        let summary = clean(parts.next().unwrap_or_default());
        let obstacles: Vec<String> = parts
            .map(|obstacle| clean_lines(&obstacle.replace("\n  ", "\n")))
            .collect();
        let symptoms = symptoms::find(&obstacles, std::slice::from_ref(&summary));
        Self {
            origin: "a report that was first counted with another draft".into(),
            title: headline::of(&symptoms, subject),
            subjects: vec![subject.to_owned()],
            fingerprint,
            symptoms,
            obstacles,
            summary,
            ..Self::default()
        }
    }
}
