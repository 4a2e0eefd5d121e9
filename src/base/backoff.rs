//! Waits that grow with each failure.

use std::time::Duration;

/// Exponential backoff: each wait is twice the one before, up to a ceiling.
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    /// The wait before the first retry.
    pub first: Duration,
    /// The ceiling.
    pub max: Duration,
}

impl Backoff {
    /// How long to wait when `retries` retries have been made already.
    pub fn delay(self, retries: u32) -> Duration {
        let factor = 2_u32.saturating_pow(retries);
        self.first.saturating_mul(factor).min(self.max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_until_it_reaches_the_ceiling() {
        let backoff = Backoff {
            first: Duration::from_secs(1),
            max: Duration::from_secs(5),
        };
        let seconds = [0, 1, 2, 3, u32::MAX].map(|retries| backoff.delay(retries).as_secs());
        assert_eq!(seconds, [1, 2, 4, 5, 5]);
    }
}
