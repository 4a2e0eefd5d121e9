//! Running a command as if nothing stood between it and its caller, while keeping its output.

mod capture;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod relay;
pub mod report;
#[cfg(unix)]
mod unix;

use std::process::ExitStatus;

#[cfg(not(unix))]
pub use portable::{exit_like, is_interrupted, run};
#[cfg(unix)]
pub use unix::{exit_like, is_interrupted, run};

pub use self::capture::Finished;

/// Whether a command went wrong by itself, and was not stopped.
pub fn has_failed(status: ExitStatus) -> bool {
    !status.success() && !is_interrupted(status)
}
