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
