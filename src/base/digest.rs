//! SHA-256 in hex, over bytes or over canonical JSON.

use std::fmt::Write;

use serde_json::Value;
use sha2::{Digest, Sha256};

pub fn bytes(data: impl AsRef<[u8]>) -> [u8; 32] {
    Sha256::digest(data.as_ref()).into()
}

pub fn hex(data: impl AsRef<[u8]>) -> String {
    bytes(data)
        .iter()
        .fold(String::with_capacity(64), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// Over the RFC 8785 form.
pub fn of_json(value: &Value) -> String {
    hex(serde_json_canonicalizer::to_vec(value)
        .expect("a JSON value has string keys and finite numbers"))
}
