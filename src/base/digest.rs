//! SHA-256, over bytes or over canonical JSON.

use std::fmt::Write;

use serde_json::Value;
use sha2::{Digest, Sha256};

/// The SHA-256 of the data.
pub fn bytes(data: impl AsRef<[u8]>) -> [u8; 32] {
    Sha256::digest(data.as_ref()).into()
}

/// The SHA-256 of the data, in lower-case hex.
pub fn hex(data: impl AsRef<[u8]>) -> String {
    let mut hex = String::with_capacity(64);
    for byte in bytes(data) {
        write!(hex, "{byte:02x}").expect("writing to a string cannot fail");
    }
    hex
}

/// The SHA-256 of the value's canonical JSON (RFC 8785), in lower-case hex.
pub fn of_json(value: &Value) -> String {
    let json = serde_json_canonicalizer::to_vec(value)
        .expect("a JSON value has string keys and finite numbers");
    hex(json)
}
