//! An error that is the request's fault, not the tool's. It exits 1, and the bot tells it to whoever asked.

use std::fmt;

#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

macro_rules! refuse {
    ($($words:tt)*) => {
        return Err($crate::base::refusal::Refusal(format!($($words)*)).into())
    };
}
pub(crate) use refuse;
