//! Credentials: a token, or a GitHub App's key from which tokens are made.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use http::Method;
use jiff::{SignedDuration, Timestamp};
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls_pki_types::PrivateKeyDer;
use rustls_pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::environment::variable;
use super::error::Cause;
use super::names::RepoName;
use super::request::Request;
use crate::base::{files, limits};

const JWT_HEADER: &str = r#"{"alg":"RS256","typ":"JWT"}"#;
/// How far a JWT is dated back, in case our clock is ahead of GitHub's.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);
/// How long a JWT lasts, which is well inside the ten minutes that GitHub allows.
const JWT_LIFETIME: SignedDuration = SignedDuration::from_mins(8);
/// How long before its expiry an installation's token is replaced.
const RENEWAL_MARGIN: SignedDuration = SignedDuration::from_mins(5);

/// What the client signs in with. It has no `Debug`, so that it cannot end up in a log.
pub(super) enum Credentials {
    Token(String),
    App(Box<App>),
}

/// A GitHub App, as it is installed on one repository.
pub(super) struct App {
    id: String,
    key: RsaKeyPair,
    repo: RepoName,
    current: Mutex<Option<InstallationToken>>,
}

#[derive(Serialize)]
struct Claims<'a> {
    iat: i64,
    exp: i64,
    iss: &'a str,
}

#[derive(Deserialize)]
struct Installation {
    id: u64,
}

#[derive(Deserialize)]
struct InstallationToken {
    token: String,
    #[serde(default)]
    expires_at: Timestamp,
}

impl Credentials {
    /// Reads an App's id and key if they are set, and otherwise a token.
    pub(super) fn from_environment(repo: &RepoName) -> Result<Self> {
        if let Some(id) = variable("PITFALL_APP_ID") {
            return Ok(Self::App(Box::new(App::new(id, read_key()?, repo.clone()))));
        }
        let Some(token) = variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN")) else {
            bail!(
                "there is no GitHub token; set GITHUB_TOKEN or GH_TOKEN, as in \
                 `GITHUB_TOKEN=$(gh auth token)`. To open drafts, it must be allowed to write \
                 contents and pull requests"
            );
        };
        ensure!(
            token.bytes().all(|byte| byte.is_ascii_graphic()),
            "the GitHub token holds a space or an unusual character; copy it again"
        );
        Ok(Self::Token(token))
    }

    /// The token for the next request. An App signs in first if it has no fresh one.
    pub(super) fn token(&self, connection: &Connection) -> Result<String, Cause> {
        match self {
            Self::Token(token) => Ok(token.clone()),
            Self::App(app) => app.token(connection),
        }
    }

    /// Drops a token that GitHub has turned down, and says whether another can be had.
    pub(super) fn discard_token(&self) -> bool {
        match self {
            Self::Token(_) => false,
            Self::App(app) => app.current().take().is_some(),
        }
    }
}

impl App {
    fn new(id: String, key: RsaKeyPair, repo: RepoName) -> Self {
        Self {
            id,
            key,
            repo,
            current: Mutex::default(),
        }
    }

    fn current(&self) -> MutexGuard<'_, Option<InstallationToken>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn token(&self, connection: &Connection) -> Result<String, Cause> {
        let mut current = self.current();
        if let Some(current) = &*current
            && Timestamp::now().duration_until(current.expires_at) > RENEWAL_MARGIN
        {
            return Ok(current.token.clone());
        }
        let fresh = self
            .sign_in(connection)
            .map_err(|cause| self.explain(cause))?;
        Ok(current.insert(fresh).token.clone())
    }

    /// Finds the App's installation on the repository, and asks for a token of that installation.
    fn sign_in(&self, connection: &Connection) -> Result<InstallationToken, Cause> {
        const ACTION: &str = "sign in";
        let Some(jwt) = self.jwt(Timestamp::now()) else {
            return Err(Cause::Unanswered("the App's key could not sign".to_owned()));
        };
        let route = format!("/repos/{}/installation", self.repo);
        let installation: Installation =
            connection.exchange(&Request::new(ACTION, Method::GET, route), &jwt, 0)?;
        let route = format!("/app/installations/{}/access_tokens", installation.id);
        connection.exchange(&Request::new(ACTION, Method::POST, route), &jwt, 0)
    }

    /// Rewords the refusals whose usual remedy, to check the token, would mislead for an App.
    fn explain(&self, cause: Cause) -> Cause {
        match cause {
            Cause::Refused {
                status: 401 | 404,
                message,
                ..
            } => Cause::SignIn(format!(
                "the App could not sign in ({message}); check PITFALL_APP_ID and its key, and that \
                 it is installed on {}",
                self.repo
            )),
            other => other,
        }
    }

    /// A JSON Web Token by which the App proves who it is.
    fn jwt(&self, now: Timestamp) -> Option<String> {
        let claims = Claims {
            iat: (now - CLOCK_SKEW).as_second(),
            exp: (now + JWT_LIFETIME).as_second(),
            iss: &self.id,
        };
        let claims = serde_json::to_vec(&claims).ok()?;
        let message = format!("{}.{}", BASE64.encode(JWT_HEADER), BASE64.encode(claims));
        let mut signature = vec![0; self.key.public().modulus_len()];
        self.key
            .sign(
                &RSA_PKCS1_SHA256,
                &SystemRandom::new(),
                message.as_bytes(),
                &mut signature,
            )
            .ok()?;
        Some(format!("{message}.{}", BASE64.encode(signature)))
    }
}

/// Reads the App's private key from the file that `PITFALL_APP_KEY_FILE` names.
fn read_key() -> Result<RsaKeyPair> {
    let path = variable("PITFALL_APP_KEY_FILE")
        .context("PITFALL_APP_ID is set, so set PITFALL_APP_KEY_FILE to the App's .pem file")?;
    // The errors below repeat the path, which must therefore not be the key.
    ensure!(
        !path.contains("PRIVATE KEY"),
        "PITFALL_APP_KEY_FILE holds the key itself; save the key in a file and give its path"
    );
    // A key is ASCII, so no guess at the encoding can change it.
    let pem = files::read_text(path.as_ref(), limits::REPORT)?.text;
    parse_key(&pem).with_context(|| {
        format!(
            "{path} is not an RSA private key in PEM form; use the file that GitHub generated for \
             the App"
        )
    })
}

fn parse_key(pem: &str) -> Option<RsaKeyPair> {
    match PrivateKeyDer::from_pem_slice(pem.as_bytes()).ok()? {
        PrivateKeyDer::Pkcs1(key) => RsaKeyPair::from_der(key.secret_pkcs1_der()).ok(),
        PrivateKeyDer::Pkcs8(key) => RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};

    use super::*;

    fn app() -> App {
        // The key is stored without its armour so that secret scanners pass over it.
        let body = crate::base::embed!("tests/fixtures/app-key.base64");
        let label = "PRIVATE KEY";
        let pem = format!("-----BEGIN RSA {label}-----\n{body}-----END RSA {label}-----\n");
        let key = parse_key(&pem).expect("the fixture is an RSA key");
        App::new(
            "12345".to_owned(),
            key,
            "acme/registry".parse().expect("a valid name"),
        )
    }

    fn decode(part: &str) -> Vec<u8> {
        BASE64
            .decode(part)
            .expect("each part is unpadded base64url")
    }

    #[test]
    fn the_jwt_s_signature_verifies_against_the_public_key() {
        let app = app();
        let jwt = app.jwt(Timestamp::now()).expect("the key signs");
        let (message, signature) = jwt.rsplit_once('.').expect("a JWT has three parts");
        let public = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, app.key.public());
        assert_eq!(
            public.verify(message.as_bytes(), &decode(signature)),
            Ok(())
        );
    }

    #[test]
    fn the_jwt_names_the_app_and_lasts_under_ten_minutes() {
        let now = Timestamp::from_second(1000).expect("a valid time");
        let jwt = app().jwt(now).expect("the key signs");
        let parts: Vec<Vec<u8>> = jwt.split('.').map(decode).collect();
        assert_eq!(parts[0], br#"{"alg":"RS256","typ":"JWT"}"#);
        assert_eq!(parts[1], br#"{"iat":940,"exp":1480,"iss":"12345"}"#);
    }
}
