//! An error that is the request's fault, not the tool's.

use std::fmt;

/// Why a request is turned down. The command exits 1, and the bot tells whoever asked.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// Returns a [`Refusal`] from the enclosing function, worded as by `format!`.
macro_rules! refuse {
    ($($words:tt)*) => {
        return Err($crate::base::refusal::Refusal(format!($($words)*)).into())
    };
}
pub(crate) use refuse;
