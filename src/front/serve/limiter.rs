//! A rate limit for each client, in bounded memory. It is the generic cell rate algorithm.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use super::sender::network;

const WINDOW: Duration = Duration::from_secs(60);
const MAX_CLIENTS: usize = 50_000;
/// How often a full table is searched for clients to forget.
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

/// The allowances of all recent clients.
pub(super) struct Limiter {
    /// What one report costs of a client's minute.
    cost: Duration,
    /// When each client will have its whole allowance back.
    refilled_at: HashMap<Client, Instant>,
    last_sweep: Option<Instant>,
}

/// Those who share one allowance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Client {
    /// The addresses of one subscriber.
    Network(IpAddr),
    /// Everybody for whom the table has no space.
    Overflow,
}

impl Limiter {
    pub(super) fn new(per_minute: u32) -> Self {
        Self {
            cost: WINDOW / per_minute,
            refilled_at: HashMap::new(),
            last_sweep: None,
        }
    }

    /// Counts one report. `Err` is how long to wait.
    pub(super) fn admit(&mut self, address: IpAddr, now: Instant) -> Result<(), Duration> {
        self.forget_idle_clients(now);
        let mut client = Client::Network(network(address));
        if self.is_full() && !self.refilled_at.contains_key(&client) {
            client = Client::Overflow;
        }
        let refilled_at = self.refilled_at.entry(client).or_insert(now);
        let debt = refilled_at.saturating_duration_since(now) + self.cost;
        if debt > WINDOW {
            return Err(debt - WINDOW);
        }
        *refilled_at = now + debt;
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.refilled_at.len() >= MAX_CLIENTS
    }

    fn forget_idle_clients(&mut self, now: Instant) {
        if self.is_full()
            && self
                .last_sweep
                .is_none_or(|last| now - last > SWEEP_INTERVAL)
        {
            self.refilled_at.retain(|_, refilled_at| *refilled_at > now);
            self.last_sweep = Some(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(number: u32) -> IpAddr {
        std::net::Ipv4Addr::from_bits(0x7f00_0000 + number).into()
    }

    #[test]
    fn a_spent_allowance_comes_back_with_time() {
        let mut limiter = Limiter::new(2);
        let start = Instant::now();
        let wait = Duration::from_secs(30);
        assert_eq!(
            [0; 3].map(|_| limiter.admit(client(0), start)),
            [Ok(()), Ok(()), Err(wait)]
        );
        assert_eq!(limiter.admit(client(0), start + wait), Ok(()));
    }

    #[test]
    fn clients_beyond_the_table_share_one_allowance_until_it_empties() {
        let mut limiter = Limiter::new(2);
        let start = Instant::now();
        let admitted = (0..60_000).filter(|&number| limiter.admit(client(number), start).is_ok());
        assert_eq!(admitted.count(), MAX_CLIENTS + 2);
        assert_eq!(
            limiter.refilled_at.len(),
            MAX_CLIENTS + 1,
            "the table grew past its bound"
        );
        assert_eq!(limiter.admit(client(70_000), start + 2 * WINDOW), Ok(()));
    }
}
