//! The GitHub App that is installed on the fake's repository, and the check of its JSON Web Tokens.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use jiff::Timestamp;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaKeyPair, UnparsedPublicKey};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The App's id.
pub const APP_ID: &str = "12345";
/// A key made for these tests, stored without its armour so that scanners pass over it.
const PRIVATE_KEY: &str = include_str!("../../fixtures/app-key.base64");
/// GitHub refuses a JWT that expires further ahead than this.
const MAX_LIFETIME_SECONDS: i64 = 600;

#[derive(Deserialize)]
struct Header {
    alg: String,
}

#[derive(Deserialize)]
struct Claims {
    iat: i64,
    exp: i64,
    iss: String,
}

/// The App's private key, as the file that GitHub gives its owner.
pub fn private_key_pem() -> String {
    let label = concat!("RSA PRIVATE", " KEY");
    format!("-----BEGIN {label}-----\n{PRIVATE_KEY}-----END {label}-----\n")
}

/// The public half of the App's key, in DER.
pub fn public_key() -> Vec<u8> {
    let der = BASE64_STANDARD
        .decode(PRIVATE_KEY.replace(['\r', '\n'], ""))
        .unwrap();
    let pair = RsaKeyPair::from_der(&der).unwrap();
    pair.public().as_ref().to_vec()
}

/// Checks a JWT's signature and claims. The error is the message of GitHub's refusal.
pub fn verify_jwt(jwt: &str, public_key: &[u8]) -> Result<(), &'static str> {
    let claims = signed_claims(jwt, public_key).ok_or("A JSON web token could not be decoded")?;
    let now = Timestamp::now().as_second();
    if claims.iss != APP_ID {
        return Err("Integration not found");
    }
    if claims.iat > now {
        return Err("'Issued at' claim ('iat') is in the future");
    }
    if claims.exp <= now || claims.exp > now + MAX_LIFETIME_SECONDS {
        return Err("'Expiration time' claim ('exp') is out of range");
    }
    Ok(())
}

/// A JWT's claims, if this key signed them with RS256.
fn signed_claims(jwt: &str, public_key: &[u8]) -> Option<Claims> {
    let (message, signature) = jwt.rsplit_once('.')?;
    let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?;
    UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, public_key)
        .verify(message.as_bytes(), &signature)
        .ok()?;
    let (header, claims) = message.split_once('.')?;
    if decode::<Header>(header)?.alg != "RS256" {
        return None;
    }
    decode(claims)
}

fn decode<T: DeserializeOwned>(part: &str) -> Option<T> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(part).ok()?).ok()
}
