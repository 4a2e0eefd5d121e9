//! A rate limit for each client, in bounded memory.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(60);
const MAX_CLIENTS: usize = 50_000;

pub struct Limiter {
    /// What one report costs of a client's minute.
    cost: Duration,
    /// When each client will have its whole allowance back. `None` is shared by those that do not fit.
    rested_at: HashMap<Option<IpAddr>, Instant>,
    last_sweep: Option<Instant>,
}

impl Limiter {
    pub fn new(per_minute: u32) -> Self {
        Self {
            cost: WINDOW / per_minute,
            rested_at: HashMap::new(),
            last_sweep: None,
        }
    }

    /// `Err` is how long to wait.
    pub fn admit(&mut self, client: IpAddr, now: Instant) -> Result<(), Duration> {
        // One IPv6 subscriber has a whole /64.
        let client = Some(match client.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        });
        if self.rested_at.len() >= MAX_CLIENTS
            && self
                .last_sweep
                .is_none_or(|last| now - last > Duration::from_secs(1))
        {
            self.rested_at.retain(|_, rested| *rested > now);
            self.last_sweep = Some(now);
        }
        let client = client
            .filter(|_| self.rested_at.len() < MAX_CLIENTS || self.rested_at.contains_key(&client));
        let rested = self.rested_at.entry(client).or_insert(now);
        let next = (*rested).max(now) + self.cost;
        if next - now > WINDOW {
            return Err(next - now - WINDOW);
        }
        *rested = next;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allowance_comes_back_and_memory_is_bounded() {
        let (mut limiter, start) = (Limiter::new(2), Instant::now());
        let client =
            |number: u32| IpAddr::from(std::net::Ipv4Addr::from_bits(0x7f00_0000 + number));
        assert_eq!(
            [0; 3].map(|_| limiter.admit(client(0), start)),
            [Ok(()), Ok(()), Err(Duration::from_secs(30))]
        );
        assert_eq!(
            limiter.admit(client(0), start + Duration::from_secs(30)),
            Ok(())
        );
        let admitted = (1..60_000)
            .filter(|&number| limiter.admit(client(number), start).is_ok())
            .count();
        assert_eq!(
            (admitted, limiter.rested_at.len()),
            (MAX_CLIENTS + 1, MAX_CLIENTS + 1)
        );
        assert_eq!(limiter.admit(client(70_000), start + 2 * WINDOW), Ok(()));
    }
}
