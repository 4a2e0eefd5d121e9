//! Who sent a request, and whether they may.

use std::net::{IpAddr, SocketAddr};

use http::{HeaderMap, StatusCode, header};

use super::problem::Problem;
use crate::front::serve::settings::Settings;

/// The client's address: the peer's, unless that is a trusted proxy.
pub(super) fn address(settings: &Settings, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    if settings.trust_proxy {
        forwarded_for(headers).unwrap_or(peer)
    } else {
        peer
    }
}

/// Refuses a request that lacks a token, if one is required.
pub(super) fn authenticate(settings: &Settings, headers: &HeaderMap) -> Result<(), Problem> {
    let tokens = &settings.tokens;
    if !tokens.are_required() || bearer_token(headers).is_some_and(|token| tokens.contain(token)) {
        return Ok(());
    }
    let problem = Problem::new(
        StatusCode::UNAUTHORIZED,
        "send a valid token as `Authorization: Bearer TOKEN`",
    );
    Err(problem.with_header(header::WWW_AUTHENTICATE, "Bearer"))
}

/// Only the last address counts: the proxy added that one, and a client can write any before it.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers
        .get_all("x-forwarded-for")
        .iter()
        .next_back()?
        .to_str()
        .ok()?;
    let last = list.rsplit(',').next()?.trim();
    match last.parse::<SocketAddr>() {
        Ok(with_port) => Some(with_port.ip()),
        Err(_) => last.parse().ok(),
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?
        .split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
