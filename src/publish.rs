//! Carrying plans out: showing them, committing them to a local branch, or opening them on GitHub.
//!
//! Every front builds its [`Publisher`] the same way, from a [`Destination`] and
//! [`PublisherOptions`], and gets a [`Delivery`] for each report or plan.

mod batch;
mod delivery;
mod destination;
mod drafts;
mod evidence;
mod existing;
mod known;
mod loader;
mod locate;
mod matched;
mod publisher;
mod quota;
mod regroup;
mod remote;
mod reports;
mod rounds;
mod routing;
mod thread;
mod twins;

pub use batch::Progress;
pub use delivery::{Delivery, Outcome};
pub use destination::Destination;
pub use drafts::Draft;
pub use evidence::Tally;
pub use known::Known;
pub use loader::{Loader, MAX_DOWNLOADS};
pub use matched::Matched;
pub use publisher::{Publisher, PublisherOptions};
pub use quota::Cap;
pub use regroup::Gathering;
pub use remote::{ConfigSource, Remote, file_edits};
pub use thread::{OwnComment, Thread};
