//! Hiding credentials without moving the text around them.

use super::detect::find;
use crate::base::source::Span;

/// The text with its secrets overwritten by `*`, byte for byte, so that spans into it still hold.
pub fn mask(text: &str) -> String {
    let mut masked = text.to_owned();
    for secret in find(text) {
        mask_span(&mut masked, secret.span);
    }
    masked
}

/// Overwrites every character that `span` touches with `*`, byte for byte, but for line ends.
pub fn mask_span(text: &mut String, span: Span) {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let stars: String = text[span.clone()]
        .bytes()
        .map(|byte| match byte {
            b'\r' | b'\n' => char::from(byte),
            _ => '*',
        })
        .collect();
    text.replace_range(span, &stars);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::text::secret::shapes::SHAPES;

    const TAIL: &str = "Zk3Qp9Lm2Xv7Rt5Bn8Wc4Yd6Hs1Jf0GaUe7KoT9i";

    const PREFIXES: &[&str] = &[
        "ghp_",
        r"ghp\_",
        "ghs_12345_",
        "github_pat_",
        "glpat-",
        "xoxb-1",
        "sk-ant-",
        "sk-",
        "r8_",
        "sk_live_",
        "AIza",
        "npm_",
        "SG.aB3dE6gH9jK2mN5pQ.",
        "lin_api_",
        "bot123456789:AA",
        "Bearer ",
        "Authorization: Basic ",
        "DB_PASSWORD=",
        "x-api-key: ",
        ";Password=",
        r#"\"access_token\": \""#,
        "AccountKey=",
        "?sv=1&sig=",
        "aws_secret_access_key = ",
        concat!("AKIA", "Q7B2Q7B2Q7B2Q7B2,"),
        "hooks.slack.com/services/",
        "eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM.",
        "-----BEGIN RSA PRIVATE KEY-----\n",
        "> -----BEGIN PRIVATE KEY-----\n> MIIEvQIBADANBgkq",
        "#7 0.4 -----BEGIN PRIVATE KEY-----\n#7 0.4 MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n#7 0.5 ",
    ];

    #[test]
    fn every_shape_is_found_and_masked() {
        let logins = ["ana:", "ana@corp.example:", "ana:$", "ana:a/", ""]
            .map(|user| format!("https://{user}{TAIL}@h.example"));
        let tokens = PREFIXES.iter().map(|prefix| format!("{prefix}{TAIL}"));
        let mut kinds = BTreeSet::new();
        for sample in tokens.chain(logins) {
            let text = format!("use {sample} é");
            let masked = mask(&text);
            assert!(!masked.contains(&TAIL[..8]), "the start shows: {masked}");
            assert!(!masked.contains(&TAIL[32..]), "the end shows: {masked}");
            assert_eq!(masked.len(), text.len());
            kinds.extend(find(&text).iter().map(|secret| secret.kind));
        }
        assert_eq!(kinds, SHAPES.iter().map(|shape| shape.kind).collect());
    }

    #[test]
    fn placeholders_and_digests_are_fine() {
        for text in [
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "AKIAIOSFODNN7EXAMPLE",
            "https://user:${TOKEN}@example.com postgres://app:app@db https://user:password@host",
            "commit 3f2b8c1e5d4a4b6f9a7c1e2d3c4b5a603f2b8c1e",
            "-----BEGIN OPENSSH PRIVATE KEY-----\n...\n-----END OPENSSH PRIVATE KEY-----",
            "http://localhost:3000/@scope/pkg https://u:$dbPassword@h.example",
            "accessToken = getOAuth2TokenV2(), git+ssh://git@h.example:a.git@v1, http://h.example:3000/MyApp/v2/u/@Bob1",
            "-----BEGIN RSA PRIVATE KEY-----\nSee src/main/java/org/bouncycastle/openssl/jcajce/JcaPEMKeyConverter.java",
            "password: MySecretPassword123, api_key=getApiKeyFromVault(), next_page_token=Zk3Qp9Lm2Xv7Rt5Bn8Wc",
            "-----BEGIN PRIVATE KEY-----\nis rejected by\nsha256:3f2b8c1e5d4a4b6f9a7c1e2d3c4b5a603f2b8c1e5d4a4b6f9a7c1e2d3c4b5a60",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
