//! Where an entry came from, when several registries are read as one.

use std::sync::Arc;

use super::policy::Policy;
use crate::base::date::Date;

/// One of the registries that are read as one.
#[derive(Clone)]
pub struct Origin {
    /// What its readers call it.
    pub name: String,
    /// Its own schema and configuration, by which its entries are read.
    pub policy: Arc<Policy>,
    pub caveat: Option<Caveat>,
}

/// What a reader must know of every entry from one origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// They come from a copy that was made on this day, and is old or could not be renewed.
    OldCopy(Date),
    /// They were submitted from this machine, and no maintainer has merged them.
    Unreviewed,
}
