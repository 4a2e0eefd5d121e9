//! Home folders on any system, as opposed to the pages and source folders that are called `home`.

use super::rule::{Found, REDACTED, Replacement, Rule};
use super::words::{FILE_EXTENSIONS, ends_near, is_listed, is_personal, words};

/// A pattern for a user's name in a path.
const NAME: &str = r#"(?:[^\s/\\"'`:;,()<>\[\]{}$*|?=&%#]|%20|\b'\b)+"#;

/// The words after which a path is a page's.
#[rustfmt::skip]
const REQUEST_WORDS: &[&str] = &[
    "endpoint", "href", "navigate", "navigating", "navigation", "page", "redirect", "redirected", "redirecting",
    "redirects", "route", "routes", "uri", "url", "visit", "visiting",
];
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// The folders of projects and sites, under which `home` is a part of the product.
#[rustfmt::skip]
const PROJECT_FOLDERS: &[&str] = &[
    "api", "app", "assets", "components", "controllers", "docs", "features", "lib", "modules", "pages",
    "public", "routes", "scim", "screens", "src", "static", "templates", "ui", "v1", "v2", "views",
];

/// The names of pages, which no user has.
#[rustfmt::skip]
const PAGES: &[&str] = &[
    "about", "account", "components", "contact", "dashboard", "error", "feed", "index", "login", "overview",
    "page", "profile", "search", "settings", "welcome",
];

/// How the folders start that only a home folder has.
const HOME_CONTENTS: &[&str] = &[
    "/.",
    "/AppData",
    "/Desktop",
    "/Documents",
    "/Downloads",
    "/Library",
];

/// The most words that a user's name has on Windows.
const MAX_NAME_WORDS: usize = 3;

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let start = r"(?:\b[A-Za-z](?::|%3[Aa]))?(?:\\*/|\\+|%2[Ff]|%5[Cc])|\b";
    let folder = r"(?<folder>(?i-u:homes?[0-9]?|users|documents and settings))";
    let separator = r"(?:[/\\]+|%2[Ff]|%5[Cc])";
    vec![Rule::new(
        &["home", "users", "documents and settings"],
        format!("(?<start>{start}){folder}{separator}{NAME}"),
        home,
    )]
}

/// A home folder at the root becomes `~`. Elsewhere only the name goes, as `/mnt/c` may explain the error.
fn home(found: &Found) -> Option<Replacement> {
    let path = found.value.trim_end_matches('.');
    let (head, name) = path.split_at(name_start(path));
    let parent = parent_of(found.before);
    if !is_account(name) || !is_home(found, parent) {
        return None;
    }
    let is_at_root = !found.group("start").is_empty() && (has_drive(found) || is_root(parent));
    let text = if is_at_root {
        "~".to_owned()
    } else {
        format!("{head}{REDACTED}")
    };
    Some(Replacement {
        length: path.len() + further_words_length(found, path),
        text,
    })
}

fn name_start(path: &str) -> usize {
    let path = path.to_ascii_lowercase();
    let ends = ["/", "\\", "%2f", "%5c"]
        .map(|separator| path.rfind(separator).map(|start| start + separator.len()));
    ends.into_iter().flatten().max().unwrap_or(0)
}

/// The part of the same path or address that comes before the match.
fn parent_of(before: &str) -> &str {
    let is_boundary = |c: char| c.is_whitespace() || "\"'`([<=,;|".contains(c);
    before.rsplit(is_boundary).next().unwrap_or_default()
}

/// Whether a path starts after this: nothing, a flag such as `-I`, a scheme or another item of a list.
fn is_root(parent: &str) -> bool {
    let is_flag = parent.starts_with('-') && !parent.contains('/');
    parent.is_empty() || is_flag || parent.ends_with([':', '>', '@']) || parent.ends_with("://")
}

fn has_drive(found: &Found) -> bool {
    found
        .group("start")
        .starts_with(|c: char| c.is_ascii_alphabetic())
}

fn is_account(name: &str) -> bool {
    let is_file = name
        .rsplit_once('.')
        .is_some_and(|(_, ending)| is_listed(FILE_EXTENSIONS, ending));
    is_personal(name) && !name.starts_with('.') && !is_file && !is_listed(PAGES, name)
}

fn is_home(found: &Found, parent: &str) -> bool {
    let folder = found.group("folder");
    let is_on_drive = has_drive(found) || parent.ends_with("/c") || parent.ends_with("drive_c");
    if is_on_drive
        || HOME_CONTENTS
            .iter()
            .any(|start| found.after.starts_with(start))
    {
        return true;
    }
    if folder == "users" || folder == "Home" {
        return false;
    }
    if found.group("start").is_empty() {
        // An archive lists its files without the leading slash.
        return parent.is_empty() && found.after.starts_with('/');
    }
    // Development servers put a file's whole path after this.
    let is_served_file = parent.ends_with("@fs");
    let is_on_share = parent.starts_with(r"\\");
    if is_served_file || is_on_share {
        return true;
    }
    !is_page(found, parent) && (is_root(parent) || !is_in_project(parent))
}

fn is_page(found: &Found, parent: &str) -> bool {
    let sentence = &found.before[..found.before.len() - parent.len()];
    if sentence.ends_with('=') && !ends_near(sentence, 1, REQUEST_WORDS) {
        return false;
    }
    let first_part = parent.split('/').next().unwrap_or_default();
    let is_site =
        first_part.trim_start_matches('.').contains('.') || first_part.starts_with("localhost");
    let is_address = parent.contains("http://") || parent.contains("https://") || is_site;
    let mut last_words = words(sentence).rev();
    let word = last_words
        .find(|word| !matches!(*word, "to" | "matches"))
        .unwrap_or_default();
    (is_address && !parent.ends_with([':', '@']) && !parent.ends_with("://"))
        || METHODS.contains(&word)
        || (is_listed(REQUEST_WORDS, word) && !parent.contains(':'))
        || found.after.starts_with(" HTTP/")
}

/// A relative path is a project's too, unless it only climbs to the root.
fn is_in_project(parent: &str) -> bool {
    let is_relative = !parent.starts_with(['/', '\\', '-', '.', '%']) && !parent.contains(':');
    is_relative || parent == "." || words(parent).any(|folder| is_listed(PROJECT_FOLDERS, folder))
}

/// The length of the rest of a name with spaces, as in `C:\Users\Ana Lima\app`.
fn further_words_length(found: &Found, path: &str) -> usize {
    let is_cut = path.len() < found.value.len();
    let rest = found.after.strip_prefix('\\').unwrap_or(found.after);
    if is_cut || !rest.starts_with(' ') || found.group("folder").starts_with("home") {
        return 0;
    }
    let end = rest
        .find(['/', '\\', '"', '\'', '>', '\n'])
        .unwrap_or(rest.len());
    let further: Vec<&str> = rest[1..end].split(' ').collect();
    let is_name_part = |word: &&str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || "-.".contains(c))
    };
    let is_capitalised = further
        .last()
        .is_some_and(|word| word.starts_with(char::is_uppercase));
    let is_name = further.len() <= MAX_NAME_WORDS && further.iter().all(is_name_part);
    if is_name && (is_capitalised || rest[end..].starts_with('\\')) {
        found.after.len() - rest.len() + end
    } else {
        0
    }
}
