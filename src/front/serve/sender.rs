//! Telling senders apart without keeping their addresses.

use std::net::{IpAddr, Ipv6Addr};

use crate::base::digest;

/// What a sender on the deny list is told.
pub(super) const DENIED: &str = "this registry does not take reports from this sender";
/// No GitHub login has a full stop, so nobody can sign up under one of these names.
const PREFIX: &str = "endpoint.";
const DIGEST_LENGTH: usize = 16;

/// What one subscriber has whole: an IPv4 address, or an IPv6 /64.
pub(super) fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address @ IpAddr::V4(_) => address,
    }
}

/// The name that stands for a client. Without the salt, trying every address does not reveal it.
pub(super) fn name(salt: &[u8], client: IpAddr) -> String {
    let salted = [salt, network(client).to_string().as_bytes()].concat();
    format!("{PREFIX}{:.DIGEST_LENGTH$}", digest::hex(salted))
}
