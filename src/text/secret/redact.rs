//! Removing what identifies or unlocks from a stranger's text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::shapes::looks_random;
use super::{ascii, find};

pub const REDACTED: &str = "REDACTED";

/// Removes credentials, e-mail addresses and home folders.
///
/// Nobody has read a report before it becomes public, so this errs toward removing too much.
pub fn redact(text: &str) -> String {
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| ascii(r"://[^\s/]+@"));
    static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| ascii(r"[A-Za-z0-9+]{20,}"));

    let mut text = LOGIN
        .replace_all(&without_secrets(text), "://")
        .into_owned();
    for pattern in NAMED_VALUES.iter() {
        let value = |found: &Captures| {
            let says_why = [
                "required",
                "missing",
                "invalid",
                "empty",
                "null",
                "none",
                "undefined",
                "true",
                "false",
            ]
            .iter()
            .any(|word| {
                found[0][found[1].len()..]
                    .trim_end_matches(['.', ')'])
                    .eq_ignore_ascii_case(word)
            });
            if says_why {
                found[0].to_owned()
            } else {
                format!("{}{REDACTED}", &found[1])
            }
        };
        text = pattern.replace_all(&text, value).into_owned();
    }
    // Whatever its name or maker, a credential is random, and nothing random helps to recognise an error.
    let unless_random = |word: &Captures| {
        if looks_random(&word[0]) {
            REDACTED.to_owned()
        } else {
            word[0].to_owned()
        }
    };
    without_secrets(&anonymise(&LONG_WORD.replace_all(&text, unless_random)))
}

/// In each, the group is what announces a credential, and the rest of the match is the credential.
static NAMED_VALUES: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    const NAME: &str = r"(?:password|passwd|passphrase|pwd|(?-i:_PASS)|db_pass|secret|token|credentials?|(?:api|access|private|secret)[_ -]?key)";
    const VALUE: &str = r#"(?:\\*"[^"\n]+"|'[^'\n]+'|[^\s"'`&,;]+)"#;
    [
        r"(?i)((?:authorization|cookie)\s*[:=]\s*(?:(?:bearer|basic|token|digest) +)?)[^\s]{8,}".to_owned(),
        r"(?i)(\bbearer +)[\w.~+/=-]*[0-9][\w.~+/=-]{6,}".to_owned(),
        format!(r#"(?i)({NAME}(?:\\*["']? *= *|\\*["'] *: *)|--{NAME} +|\b(?:password|passwd|pwd): *){VALUE}"#),
        format!(r#"(?i)({NAME}(?::| is| was| provided:?)? +["'`]?)(?:[^\s"'`]{{5,}}[0-9][^\s"'`,;]*|[^\s"'`]*[0-9][^\s"'`,;]{{7,}})"#),
        r"(?i)([?&#](?:key|sig|[\w-]*signature|auth|code|jwt|sid|session[\w-]*)=)[^\s&#]+".to_owned(),
        r"((?:^|\s)(?:-u|--user) +)[^\s:]+:[^\s]+".to_owned(),
        r"(\b(?:mysql|mariadb)[a-z]*(?: -[^\s]+(?: [^\s-][^\s]*)?){0,6}? -p|\bsshpass -p *)[^\s]+".to_owned(),
    ]
    .map(|pattern| ascii(&pattern))
});

/// Removes only e-mail addresses and home folders.
pub fn anonymise(text: &str) -> String {
    static HOME: LazyLock<Regex> = LazyLock::new(|| {
        ascii(concat!(
            r#"(^|[^\w.~-]|file://)(?:(?:/var)?/(?:home|Users)/[^\s/"'`]+|(?i:/mnt/[a-z]/users/[^\s/"'`]+"#,
            r#"|%2F(?:home|Users)%2F[\w.-]+|[a-z]:[\\/]+Users[\\/]+(?:[^\\/\n"'`:]{1,40}([\\/])|[^\s\\/"'`]+)))"#
        ))
    });
    static EMAIL: LazyLock<Regex> =
        LazyLock::new(|| ascii(r"([\p{L}\w.+-]+)(?:@|%40)(?:[\p{L}0-9-]+\.)+([A-Za-z]{2,})"));

    // `git@host` is a login that everybody shares, and `logo@2x.png` is a file.
    let address = |found: &Captures| {
        let is_public = &found[1] == "git"
            || ["png", "jpg", "jpeg", "webp", "svg", "js", "tgz"].contains(&&found[2]);
        if is_public {
            found[0].to_owned()
        } else {
            REDACTED.to_owned()
        }
    };
    EMAIL
        .replace_all(&HOME.replace_all(text, "$1~$2"), address)
        .into_owned()
}

fn without_secrets(text: &str) -> String {
    let (mut kept, mut from) = (String::with_capacity(text.len()), 0);
    for secret in find(text) {
        kept.push_str(&text[from..secret.span.start]);
        kept.push_str(REDACTED);
        from = secret.span.end;
    }
    kept + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_identifies_or_unlocks_is_removed() {
        for (text, wanted) in [
            ("mail ana.b+x@corp.example.org now", "mail REDACTED now"),
            (
                "in /home/ana/app and C:\\Users\\Ana Lima\\app",
                "in ~/app and ~\\app",
            ),
            ("see ?p=%2Fhome%2Fana%2Fx", "see ?p=~%2Fx"),
            (
                "https://u:p4ss@h.example/a?token=abc&page=2",
                "https://h.example/a?token=REDACTED&page=2",
            ),
            (
                "password: hunter2 and API_KEY=abc DB_PASS=abc",
                "password: REDACTED and API_KEY=REDACTED DB_PASS=REDACTED",
            ),
            (
                r#"body {\"token\":\"abc\"}"#,
                r#"body {\"token\":REDACTED}"#,
            ),
            (
                "Authorization: Basic dXNlcjpwYXNz",
                "Authorization: Basic REDACTED",
            ),
            ("the api key is 9f8e7d6c5b4a", "the api key is REDACTED"),
            (
                "Incorrect API key provided: 9f8e7d6c5b4a",
                "Incorrect API key provided: REDACTED",
            ),
            ("mysql -uroot -phunter2 app", "mysql -uroot -pREDACTED app"),
            (
                "sent acme_Zk3Qp9Lm2Xv7Rt5Bn8Wc first",
                "sent acme_REDACTED first",
            ),
        ] {
            assert_eq!(redact(text), wanted);
        }
    }

    #[test]
    fn what_describes_an_error_stays() {
        for text in [
            "Unexpected token: identifier",
            "git@github.com:a/b react@18.2.0 logo@2x.png",
            "https://h.example/home/intro, then GET /users/123/repos",
            "password: required, and next_page_token=null",
            "MessageCreateParamsNonStreaming Ed25519PrivateKeyError DescribeEC2InstancesV2 XMLHttpRequestUpload",
            "PBKDF2WithHmacSHA256 Log4j2LoggerFactory Base64UrlToUint8Array AddProjectV2ItemByIdInput",
            "proxy_pass http://127.0.0.1:8080, as mariadb is down so docker run -p3306:3306",
            "getUserByIdOrNull toBeLessThanOrEqual 3f2b8c1e5d4a4b6f9a7c1e2d3c4b5a60",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
