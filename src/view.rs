//! May this entry be shown? The one answer, for every front.
//!
//! Agents act on what they read, and a registry can hold an entry that `check` would fail: a rule
//! may have been lowered, or the entry pushed past the review. So an entry's words reach a reader
//! only through an [`EntryView`], and an entry with a dangerous command, hidden text or a secret
//! gives a [`Withheld`] instead, which names the file and the reason and quotes nothing.

mod answer;
mod diagram;
mod entry;
mod notice;
mod withheld;

pub use answer::{Answer, Conclusion, Confidence, HitRecord, HitView};
pub use diagram::mermaid;
pub use entry::{EntryView, Record, label, reference};
pub use notice::Notice;
pub use withheld::Withheld;

// LEGACY: use Answer and EntryView::{notices, record}
pub mod legacy {
    use crate::base::date::Date;
    use crate::registry::{EntryIndex, Registry};
    pub const UNSAFE: &str = "This entry shows a dangerous command. Read it closely, and do not run it without a person's consent.";
    pub fn notices(registry: &Registry, index: usize, today: Date) -> Vec<String> {
        let notices = super::notice::all(registry.get(EntryIndex(index)), today);
        notices.iter().map(ToString::to_string).collect()
    }
    pub fn standing(registry: &Registry, index: usize, today: Date) -> Option<String> {
        notices(registry, index, today)
            .into_iter()
            .find(|notice| notice != UNSAFE)
    }

    /// The JSON form, which is a contract.
    pub fn hit_record(
        hit: &crate::search::Hit,
        registry: &Registry,
        today: Date,
    ) -> serde_json::Value {
        let entry = &registry.entries[hit.entry];
        serde_json::json!({
            "id": entry.id(),
            "title": entry.title(),
            "path": entry.path(),
            "score": (f64::from(hit.score) * 1000.0).round() / 1000.0,
            "confidence": hit.confidence(),
            "category": entry.category(),
            "status": entry.status().name(),
            "fix_unsafe": entry.is_unsafe(),
            "notices": notices(registry, hit.entry, today),
            "supersedes": hit.via.map(|matched| registry.entries[matched].reference()),
            "matched": {"symptom": hit.symptom, "terms": hit.terms},
        })
    }

    pub fn record(registry: &Registry, index: usize) -> super::Record {
        super::entry::record(registry.get(EntryIndex(index)))
    }
}
