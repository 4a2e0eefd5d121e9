//! Reports that the endpoint has accepted, in SQLite, until each is published or set aside.

mod database;
mod queue;
mod record;
mod upkeep;

pub use database::Spool;
pub use queue::Group;
pub use record::{Arrival, State, Status};
pub use upkeep::Counts;
