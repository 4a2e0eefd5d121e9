//! Nothing is lost, no failure passes for success, and no JSON costs memory out of proportion.

mod entries;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
mod reports;
