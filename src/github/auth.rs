//! Credentials: a token, or a GitHub App's key from which tokens are made.

use anyhow::{Context, Result, anyhow, bail};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls_pki_types::PrivateKeyDer;
use rustls_pki_types::pem::PemObject;
use serde_json::json;

use crate::base::{files, limits};

/// It has no `Debug`, so that it cannot end up in a log.
pub(super) enum Credentials {
    Token(String),
    App(Box<App>),
}

pub(super) struct App {
    id: String,
    key: RsaKeyPair,
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

impl Credentials {
    pub(super) fn from_environment() -> Result<Self> {
        if let Some(id) = variable("PITFALL_APP_ID") {
            let path = variable("PITFALL_APP_KEY_FILE").context(
                "PITFALL_APP_ID is set, so set PITFALL_APP_KEY_FILE to the App's .pem file",
            )?;
            if path.contains("PRIVATE KEY") {
                bail!(
                    "PITFALL_APP_KEY_FILE holds the key itself; save the key in a file and give its path"
                );
            }
            let key = match PrivateKeyDer::from_pem_slice(
                files::read_text(path.as_ref(), limits::REPORT)?.as_bytes(),
            ) {
                Ok(PrivateKeyDer::Pkcs1(key)) => RsaKeyPair::from_der(key.secret_pkcs1_der()).ok(),
                Ok(PrivateKeyDer::Pkcs8(key)) => {
                    RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).ok()
                }
                _ => None,
            };
            let key = key.ok_or_else(|| anyhow!("{path} is not an RSA private key in PEM form; use the file that GitHub generated for the App"))?;
            return Ok(Self::App(Box::new(App { id, key })));
        }
        let token = variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN"));
        match token.context("there is no GitHub token; set GITHUB_TOKEN or GH_TOKEN to one that may write contents and pull requests")? {
            token if token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Self::Token(token)),
            _ => bail!("the GitHub token holds a space or an unusual character; copy it again"),
        }
    }
}

impl App {
    /// Dated a minute back, for clocks that differ, and well inside GitHub's ten minutes.
    pub(super) fn web_token(&self) -> Option<String> {
        let now = jiff::Timestamp::now().as_second();
        let parts = [
            json!({"alg": "RS256", "typ": "JWT"}),
            json!({"iat": now - 60, "exp": now + 480, "iss": self.id}),
        ];
        let message = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let mut signature = vec![0; self.key.public().modulus_len()];
        self.key
            .sign(
                &RSA_PKCS1_SHA256,
                &ring::rand::SystemRandom::new(),
                message.as_bytes(),
                &mut signature,
            )
            .ok()?;
        Some(format!("{message}.{}", BASE64.encode(signature)))
    }
}
