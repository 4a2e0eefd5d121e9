//! What credentials look like.
//!
//! FROZEN: fingerprints depend on this table and on `heuristics.rs`. A new shape goes in `later_shapes.rs`,
//! and a new exception in `samples.rs`.

use super::heuristics::{
    is_real_password, is_real_password_with_slash, is_real_value, looks_random,
};

/// One way that a credential is written.
pub(super) struct Shape {
    /// What a message calls it.
    pub kind: &'static str,
    /// Literals, one of which is in every match. The pattern is not even compiled until one shows.
    pub clues: &'static [&'static str],
    /// The expression that finds it. Where it has a group, the group alone is the secret.
    pub pattern: &'static str,
    /// Whether a match is a credential, given the whole match and the secret.
    pub is_real: fn(&str, &str) -> bool,
}

/// The kind whose header is masked along with the secret.
pub(super) const PRIVATE_KEY: &str = "a private key";
pub(super) const PASSWORD: &str = "a password in a link";
pub(super) const HEADER_LOGIN: &str = "a password in a header";
pub(super) const NAMED_VALUE: &str = "a password or key";

/// Every known shape. Of two that match from the same place, the earlier names the secret.
#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    Shape {
        kind: "a GitHub token",
        clues: &["ghp_", r"ghp\_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        pattern: r"gh[pousr]\\?_[A-Za-z0-9]{20,}|ghs_[0-9]+_[\w.-]{20,}|github_pat_[\w]{22,}",
        is_real: always,
    },
    Shape {
        kind: "a GitLab token",
        clues: &["glpat-", "glrt-", "gldt-"],
        pattern: r"\bgl(?:pat|rt|dt)-[\w-]{20,}",
        is_real: always,
    },
    Shape {
        kind: "a Slack token",
        clues: &["xox", "xapp-"],
        pattern: r"\b(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{9,}",
        is_real: always,
    },
    Shape {
        kind: "a webhook secret",
        clues: &["slack.com/services/", "/api/webhooks/"],
        pattern: r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{24,})",
        is_real: always,
    },
    Shape {
        kind: "an API key",
        clues: &[
            "sk-", "gsk_", "xai-", "hf_", "r8_", "pplx-", "tvly-", "nvapi-", "pcsk_", "lsv2_",
        ],
        pattern: concat!(
            r"\b(?:sk-(?:ant|proj|svcacct|admin|or)-|pcsk_|lsv2_(?:pt|sk)_)[\w-]{20,}|\bnvapi-[\w-]{50,}",
            r"|\b(?:sk-|gsk_|xai-|hf_|r8_|pplx-|tvly-(?:dev-)?)[A-Za-z0-9]{30,}",
        ),
        is_real: always,
    },
    Shape {
        kind: "a Stripe key",
        clues: &["k_live_", "whsec_"],
        pattern: r"\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{16,}",
        is_real: always,
    },
    Shape {
        kind: "an AWS access key",
        clues: &["AKIA", "ASIA"],
        pattern: r"\bA[KS]IA[0-9A-Z]{16}\b",
        is_real: always,
    },
    Shape {
        kind: "an AWS secret key",
        clues: &[
            "secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "AKIA", "ASIA",
        ],
        pattern: r#"(?:(?i-u:secret_?access_?key)["']? *[=:]|A[KS]IA[0-9A-Z]{16}[\s,:;"']) *["']?([A-Za-z0-9/+]{40})"#,
        is_real: always,
    },
    Shape {
        kind: "an Azure key",
        clues: &["AccountKey=", "SharedAccessKey=", "sig="],
        pattern: r"(?:AccountKey|SharedAccessKey|[?&]sig)=([A-Za-z0-9/+%]{40,}=*)",
        is_real: always,
    },
    Shape {
        kind: "a Google credential",
        clues: &["AIza", "ya29.", "GOCSPX-"],
        pattern: r"\b(?:AIza|ya29\.|GOCSPX-)[\w-]{28,}",
        is_real: always,
    },
    Shape {
        kind: "a package registry token",
        clues: &["npm_", "pypi-Ag", "dckr_pat_", "rubygems_"],
        pattern: r"\b(?:npm|rubygems)_[A-Za-z0-9]{30,}|\b(?:pypi-Ag|dckr_pat_)[\w-]{24,}",
        is_real: always,
    },
    Shape {
        kind: "a service token",
        clues: &[
            "SG.", "dop_v1_", "shpat_", "hvs.", "AGE-SECRET", "dapi", "lin_api_", "sbp_",
            "glsa_", "PMAK-", "ATATT3", "sntrys_", ":AA",
        ],
        pattern: concat!(
            r"\bSG\.[\w-]{16,}\.[\w-]{16,}|\bdapi[0-9a-f]{32}|[0-9]{8,10}:AA[\w-]{30,}|\b(?:ATATT3|sntrys_)[\w=+/-]{40,}",
            r"|\b(?:dop_v1_|shpat_|hvs\.|AGE-SECRET-KEY-1|lin_api_|sbp_|glsa_|PMAK-)[A-Za-z0-9]{24,}[\w-]*",
        ),
        is_real: always,
    },
    Shape {
        kind: "a signed token (JWT)",
        clues: &[".eyJ"],
        pattern: r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}",
        is_real: always,
    },
    Shape {
        kind: "a bearer token",
        clues: &["Bearer "],
        pattern: r"Bearer +([\w.~+/-]{32,}=*)",
        is_real: |_, token| token.contains(|c: char| c.is_ascii_digit()),
    },
    Shape {
        kind: HEADER_LOGIN,
        clues: &[": Basic "],
        pattern: r"(?i-u:authorization): Basic +([A-Za-z0-9+/]{24,}=*)",
        is_real: |_, login| looks_random(login),
    },
    // A token with some other first name is more often a cursor than a credential.
    Shape {
        kind: NAMED_VALUE,
        clues: &[
            "PASSWORD", "assword", "SECRET", "ecret", "TOKEN", "Token", "-token", "access_token",
            "auth_token", "api_token", "refresh_token", "private_token", "API_KEY", "api_key",
            "api-key", "apikey", "apiKey", "API-Key", "Api-Key", "curl -u ",
        ],
        pattern: concat!(
            r#"(?:(?:TOKEN|(?i-u:password|secret(?:_key)?|api[_-]?key|(?:access|auth|api|refresh|private)[_-]?token))\\?["']? *[=:] *\\?["']?"#,
            r#"|curl -u ["']?[\w.@-]+:)([A-Za-z0-9+/]{16,}=*)"#,
        ),
        is_real: is_real_value,
    },
    Shape {
        kind: PASSWORD,
        clues: &["@"],
        pattern: r#"://[^\s/:"'`]*:([^\s/"'`]+)@[\w.\[-]+"#,
        is_real: is_real_password,
    },
    Shape {
        kind: PASSWORD,
        clues: &["@"],
        pattern: r#"://[^\s/:"'`]+:([^\s/"'`@]*/[^\s"'`@]*)@[\w.\[-]+"#,
        is_real: is_real_password_with_slash,
    },
    Shape {
        kind: "a token in a link",
        clues: &["@"],
        pattern: r"://([A-Za-z0-9]{40,})(?::x-oauth-basic|:)?@",
        is_real: always,
    },
    Shape {
        kind: PRIVATE_KEY,
        clues: &["PRIVATE KEY"],
        pattern: concat!(
            r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[\w-]+: [^\n]*\n)*",
            r"([A-Za-z0-9+/=]{16,}(?:(?:\s|\\[nr])+[A-Za-z0-9+/=]{4,})*)",
        ),
        is_real: always,
    },
    // Quoted, or from a log, each line has something before it.
    Shape {
        kind: PRIVATE_KEY,
        clues: &["PRIVATE KEY"],
        pattern: concat!(
            r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:[^\n]*\n){1,5}?[^\n]*?",
            r"([A-Za-z0-9+/]{48,}[^\n]*(?:\n[^\n]*?[A-Za-z0-9+/]{16,}=*)*)",
        ),
        is_real: |_, key| key.starts_with("MII") || looks_random(key),
    },
];

pub(super) fn always(_whole: &str, _secret: &str) -> bool {
    true
}
