//! Users' names outside home folders: in temporary folders, variables, listings and refusals.

use super::rule::{Found, Replacement, Rule, redact_if};
use super::values::is_harmless;
use super::words::{is_listed, is_personal};

/// A pattern for an account's name.
const NAME: &str = r"[A-Za-z](?:[\w.-]*[A-Za-z0-9])?";

/// The folders under `/media` that a system or a site has.
const MEDIA_FOLDERS: &[&str] = &[
    "cache", "cdrom", "data", "files", "images", "uploads", "usb",
];

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let mut rules = folder_rules();
    rules.extend(message_rules());
    rules
}

/// The folders that tools name after their user.
fn folder_rules() -> Vec<Rule> {
    let in_any_folder = "pytest-of-|hsperfdata_|_bazel_|torchinductor_|pip_build_|/per-user/";
    let in_temp = r"/tmp/(?:runtime-|hadoop-|hive/|kde-|ksocket-|nvim\.|orbit-)";
    let in_var = "/run/media/|/var/mail/|/var/spool/(?:mail|cron/crontabs)/";
    vec![
        Rule::new(
            &[
                "pytest-of-",
                "hsperfdata_",
                "_bazel_",
                "torchinductor_",
                "pip_build_",
                "/per-user/",
            ],
            format!("(?:{in_any_folder})({NAME})"),
            account,
        ),
        Rule::new(
            &["/tmp/", "/run/media/", "/var/"],
            format!("(?:{in_temp}|{in_var})({NAME})"),
            account,
        ),
        Rule::new(
            &["/media/", "/scratch/"],
            format!(r#"(?:^|[\s"'`=])/(?:media|scratch)/({NAME})/"#),
            media_account,
        ),
        // macOS derives this from the account.
        Rule::new(
            &["/var/folders/"],
            r"/var/folders/([\w+-]{2}/[\w+-]{6,})",
            account,
        ),
        // A path that has been made into one folder's name.
        Rule::new(
            &["-users-", "-home-"],
            r"[/\\](?:[A-Z]-)?-(?:Users|home)-([A-Za-z][\w.]*)",
            account,
        ),
        Rule::new(&["~"], r#"(?:^|[\s"'`=:])~([a-z][\w.-]*)/"#, account),
    ]
}

/// What shells and servers say about their user.
fn message_rules() -> Vec<Rule> {
    let mode = r"(?:^|\s)[-dl](?:[-r][-w][-xsStT]){3}[.+@]? +[0-9]+ +";
    let windows_machine = r"\b(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}\b";
    vec![
        Rule::new(
            &["user", "logname="],
            format!(r#"\b(?:(?:SUDO_)?USER|USERNAME|LOGNAME)=["']?({NAME})"#),
            account,
        ),
        Rule::new(
            &["id=", "groups="],
            format!(r"\b(?:uid|gid|groups)=[0-9]+\(({NAME})\)"),
            account,
        ),
        Rule::new(
            &["password for "],
            format!(r"[Pp]assword for (?:user )?({NAME}):"),
            account,
        ),
        Rule::new(
            &["sudoers"],
            format!(r"({NAME}) is not in the sudoers"),
            account,
        ),
        Rule::new(
            &["denied to "],
            format!(r"\.git denied to ({NAME})"),
            account,
        ),
        Rule::new(
            &["user ", "role "],
            r#"(?:for user|FATAL: +role) \\*["']([A-Za-z][A-Za-z.]*)\\*["']"#,
            account,
        ),
        Rule::new(&["rw", "r-"], format!("{mode}({NAME} +{NAME}) "), owners),
        Rule::new(
            &["$"],
            format!(r"(?:^|\s)({NAME}:[\w~][^\s]* {NAME})\$(?:\s|$)"),
            account,
        ),
        Rule::new(
            &["-macbook", "-mbp", "-imac", "-mac-"],
            r"\b[A-Za-z]+-(?:MacBook|MBP|iMac|Mac-(?:mini|Studio))[\w-]*",
            account,
        ),
        Rule::new(
            &["desktop-", "laptop-"],
            format!(r"{windows_machine}(?:\\+{NAME})?"),
            account,
        ),
    ]
}

fn account(found: &Found) -> Option<Replacement> {
    redact_if(
        is_personal(found.value) && !is_harmless(found.value),
        found.value,
    )
}

fn media_account(found: &Found) -> Option<Replacement> {
    let is_request = found.before.ends_with("GET");
    if is_request || is_listed(MEDIA_FOLDERS, found.value) {
        return None;
    }
    account(found)
}

/// The owner and the group in a listing by `ls -l`.
fn owners(found: &Found) -> Option<Replacement> {
    redact_if(found.value.split_whitespace().any(is_personal), found.value)
}
