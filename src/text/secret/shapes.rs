//! What credentials look like, and what only resembles one.

pub(super) struct Shape {
    pub kind: &'static str,
    /// One of these, separated by `|`, is in every match. The pattern is not even compiled until one shows.
    pub clues: &'static str,
    /// Where it has a group, the group alone is the secret.
    pub pattern: &'static str,
    /// Given the whole match and the secret.
    pub is_real: fn(&str, &str) -> bool,
}

const fn shape(kind: &'static str, clues: &'static str, pattern: &'static str) -> Shape {
    Shape {
        kind,
        clues,
        pattern,
        is_real: |_, _| true,
    }
}

impl Shape {
    const fn when(self, is_real: fn(&str, &str) -> bool) -> Self {
        Self { is_real, ..self }
    }
}

pub(super) const PRIVATE_KEY: &str = "a private key";
const PASSWORD: &str = "a password in a link";

#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    shape("a GitHub token", r"ghp_|ghp\_|gho_|ghu_|ghs_|ghr_|github_pat_",
        r"gh[pousr]\\?_[A-Za-z0-9]{20,}|ghs_[0-9]+_[\w.-]{20,}|github_pat_[\w]{22,}"),
    shape("a GitLab token", "glpat-|glrt-|gldt-", r"\bgl(?:pat|rt|dt)-[\w-]{20,}"),
    shape("a Slack token", "xox|xapp-", r"\b(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{9,}"),
    shape("a webhook secret", "slack.com/services/|/api/webhooks/",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{24,})"),
    shape("an API key", "sk-|gsk_|xai-|hf_|r8_|pplx-|tvly-|nvapi-|pcsk_|lsv2_", concat!(
        r"\b(?:sk-(?:ant|proj|svcacct|admin|or)-|pcsk_|lsv2_(?:pt|sk)_)[\w-]{20,}|\bnvapi-[\w-]{50,}",
        r"|\b(?:sk-|gsk_|xai-|hf_|r8_|pplx-|tvly-(?:dev-)?)[A-Za-z0-9]{30,}")),
    shape("a Stripe key", "k_live_|whsec_", r"\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{16,}"),
    shape("an AWS access key", "AKIA|ASIA", r"\bA[KS]IA[0-9A-Z]{16}\b"),
    shape("an AWS secret key", "secret_access_key|SECRET_ACCESS_KEY|SecretAccessKey|AKIA|ASIA",
        r#"(?:(?i-u:secret_?access_?key)["']? *[=:]|A[KS]IA[0-9A-Z]{16}[\s,:;"']) *["']?([A-Za-z0-9/+]{40})"#),
    shape("an Azure key", "AccountKey=|SharedAccessKey=|sig=",
        r"(?:AccountKey|SharedAccessKey|[?&]sig)=([A-Za-z0-9/+%]{40,}=*)"),
    shape("a Google credential", "AIza|ya29.|GOCSPX-", r"\b(?:AIza|ya29\.|GOCSPX-)[\w-]{28,}"),
    shape("a package registry token", "npm_|pypi-Ag|dckr_pat_|rubygems_",
        r"\b(?:npm|rubygems)_[A-Za-z0-9]{30,}|\b(?:pypi-Ag|dckr_pat_)[\w-]{24,}"),
    shape("a service token", "SG.|dop_v1_|shpat_|hvs.|AGE-SECRET|dapi|lin_api_|sbp_|glsa_|PMAK-|ATATT3|sntrys_|:AA", concat!(
        r"\bSG\.[\w-]{16,}\.[\w-]{16,}|\bdapi[0-9a-f]{32}|[0-9]{8,10}:AA[\w-]{30,}|\b(?:ATATT3|sntrys_)[\w=+/-]{40,}",
        r"|\b(?:dop_v1_|shpat_|hvs\.|AGE-SECRET-KEY-1|lin_api_|sbp_|glsa_|PMAK-)[A-Za-z0-9]{24,}[\w-]*")),
    shape("a signed token (JWT)", ".eyJ", r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    shape("a bearer token", "Bearer ", r"Bearer +([\w.~+/-]{32,}=*)")
        .when(|_, token| token.contains(|c: char| c.is_ascii_digit())),
    shape("a password in a header", ": Basic ", r"(?i-u:authorization): Basic +([A-Za-z0-9+/]{24,}=*)")
        .when(|_, login| looks_random(login)),
    // A token with some other first name is more often a cursor than a credential.
    shape("a password or key", concat!(
        "PASSWORD|assword|SECRET|ecret|TOKEN|Token|-token|access_token|auth_token|api_token|refresh_token|private_token",
        "|API_KEY|api_key|api-key|apikey|apiKey|API-Key|Api-Key|curl -u "), concat!(
        r#"(?:(?:TOKEN|(?i-u:password|secret(?:_key)?|api[_-]?key|(?:access|auth|api|refresh|private)[_-]?token))\\?["']? *[=:] *\\?["']?"#,
        r#"|curl -u ["']?[\w.@-]+:)([A-Za-z0-9+/]{16,}=*)"#))
        .when(is_real_value),
    shape(PASSWORD, "@", r#"://[^\s/:"'`]*:([^\s/"'`]+)@[\w.\[-]+"#).when(is_real_password),
    // With a slash in it, the password could as well be a port and a path.
    shape(PASSWORD, "@", r#"://[^\s/:"'`]+:([^\s/"'`@]*/[^\s"'`@]*)@[\w.\[-]+"#)
        .when(|_, password| looks_random(password) && !password.trim_start_matches(char::is_numeric).starts_with('/')),
    shape("a token in a link", "@", r"://([A-Za-z0-9]{40,})(?::x-oauth-basic|:)?@"),
    shape(PRIVATE_KEY, "PRIVATE KEY", concat!(
        r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[\w-]+: [^\n]*\n)*",
        r"([A-Za-z0-9+/=]{16,}(?:(?:\s|\\[nr])+[A-Za-z0-9+/=]{4,})*)")),
    // Quoted, or from a log, each line has something before it.
    shape(PRIVATE_KEY, "PRIVATE KEY", concat!(
        r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:[^\n]*\n){1,5}?[^\n]*?",
        r"([A-Za-z0-9+/]{48,}[^\n]*(?:\n[^\n]*?[A-Za-z0-9+/]{16,}=*)*)"))
        .when(|_, key| key.starts_with("MII") || looks_random(key)),
];

/// Whether capitals, small letters and digits follow each other as chance has them, rather than as words do.
pub(super) fn looks_random(text: &str) -> bool {
    let class =
        |byte: u8| u8::from(byte.is_ascii_uppercase()) + 2 * u8::from(byte.is_ascii_digit());
    let classes: Vec<u8> = text
        .bytes()
        .filter(u8::is_ascii_alphanumeric)
        .map(class)
        .collect();
    // A capital that starts a word is no change.
    let changes = classes
        .windows(2)
        .filter(|pair| pair[0] != pair[1] && *pair != [1, 0])
        .count();
    let is_syllable = |run: &&str| run.len() >= 3 && run.contains(['a', 'e', 'i', 'o', 'u']);
    let syllables: Vec<&str> = text
        .split(|c: char| !c.is_ascii_lowercase())
        .filter(is_syllable)
        .collect();
    let is_wordy = syllables.len() > 1 && syllables.concat().len() * 10 >= classes.len() * 3;
    let has_both_cases = classes.contains(&0) && classes.contains(&1);
    classes.len() >= 8
        && has_both_cases
        && !is_wordy
        && changes * if classes.contains(&2) { 4 } else { 3 } >= classes.len()
}

/// After a name in capitals, any mixed value counts. After one in small letters, it may well be code.
fn is_real_value(whole: &str, value: &str) -> bool {
    let name = &whole[..whole.len() - value.len()];
    let is_mixed = [
        u8::is_ascii_digit,
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
    ]
    .iter()
    .all(|class| value.as_bytes().iter().any(class));
    let is_hex = value.len() >= 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    looks_random(value)
        || (is_mixed && (!name.contains(char::is_lowercase) || name.starts_with("curl")))
        || (is_hex && name.to_ascii_lowercase().contains("key"))
}

pub(super) fn is_placeholder(secret: &str) -> bool {
    const WORDS: &[&str] = &[
        "example",
        "xxxxx",
        "redacted",
        "placeholder",
        "your_",
        "your-",
        "yourtoken",
        "0000000000000000",
    ];
    // A key block is long enough to spell such a word by chance.
    let start = secret[..secret.floor_char_boundary(120)].to_ascii_lowercase();
    WORDS.iter().any(|word| start.contains(word))
}

fn is_real_password(link: &str, password: &str) -> bool {
    const WORDS: &[&str] = &[
        "password",
        "pass",
        "passwd",
        "pwd",
        "pw",
        "secret",
        "token",
        "changeme",
        "x-oauth-basic",
    ];
    let lower = password.to_ascii_lowercase();
    let is_sample = password.starts_with(['<', '{', '[', '*', '.', '…'])
        || (password.starts_with('$') && !looks_random(password))
        || (password.starts_with('%') && password.ends_with(['%', 's']))
        || password
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'_' || byte == b'x')
        || WORDS.contains(&lower.strip_prefix("my").unwrap_or(&lower))
        || link.starts_with("://git@")
        || link.starts_with(&format!("://{password}:"));
    !is_sample
}
