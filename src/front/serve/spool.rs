//! Reports that the endpoint has accepted, in SQLite, until each is published or set aside.

mod arrivals;
mod database;
mod group;
mod queue;
mod record;
mod schema;
mod senders;
mod upkeep;
mod watch;

pub use database::Spool;
pub use group::{Group, MAX_COUNTED, MAX_WORDINGS};
pub use queue::{Place, Queued};
pub use record::{Arrival, ProblemKey, State, Status};
pub use senders::Usage;
pub use upkeep::Counts;
pub use watch::Watch;
