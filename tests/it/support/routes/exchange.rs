//! A request to the fake GitHub, and its reply.

use std::collections::BTreeMap;

use git2::Oid;
use serde_json::{Value, json};

use crate::support::text;

/// A request, as the binary sent it.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path under the API's root.
    pub path: String,
    pub query: BTreeMap<String, String>,
    /// `null` if there is none.
    pub body: Value,
    /// The bearer token.
    pub token: String,
}

impl Request {
    /// A text member of the body.
    pub(super) fn text(&self, member: &str) -> &str {
        text(&self.body[member])
    }

    /// A member of the body that is an object's id.
    pub(super) fn oid(&self, member: &str) -> Option<Oid> {
        self.body[member].as_str()?.parse().ok()
    }
}

/// A status with a JSON body.
pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    /// A 200.
    pub fn ok(body: Value) -> Self {
        Self { status: 200, body }
    }

    /// A 201.
    pub fn created(body: Value) -> Self {
        Self { status: 201, body }
    }

    /// An error in the form that the REST API gives it.
    pub fn refusal(status: u16, message: &str) -> Self {
        let body = json!({"message": message});
        Self { status, body }
    }
}
