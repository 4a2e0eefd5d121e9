//! What can earn a green `pitfall` status, and what `/pitfall merge` lets into the default branch.

mod acknowledgement;
mod agreement;
mod bases;
mod broken_policy;
mod files;
mod limits;
mod races;
mod roles;
mod scene;
mod unrelated;
mod withheld;
