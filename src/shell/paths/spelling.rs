//! The many ways to write one path.

/// Folders that have other names, each with those names in lower case.
#[rustfmt::skip]
const ALIASES: &[(&str, &[&str])] = &[
    ("~", &[
        "$home", "$env:userprofile", "$env:home", "%userprofile%", "%homepath%", "/home/$user",
        "/users/$user",
    ]),
    ("c:/windows", &["$env:systemroot", "$env:windir", "%systemroot%", "%windir%"]),
    ("c:/program files", &["$env:programfiles", "%programfiles%"]),
    ("c:", &["$env:systemdrive", "%systemdrive%"]),
];

/// Globs that stand for a folder's contents, and so are as good as the folder.
const WHOLE_FOLDER_GLOBS: &[&str] = &["*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*"];

/// Braces are expanded only in paths shorter than this, since each choice copies the path.
const MAX_BRACED_BYTES: usize = 512;

/// The last part of a path with either kind of slash.
pub fn file_name(path: &str) -> &str {
    match path.bytes().rposition(|byte| byte == b'/' || byte == b'\\') {
        Some(slash) => &path[slash + 1..],
        None => path,
    }
}

/// One spelling for a path: `/` between folders, `~` for home, and no `.`, `..` or trailing `*`.
/// A relative path is joined to `folder`.
pub fn normalise(path: &str, folder: Option<&str>) -> String {
    let mut path = replace_alias(path.replace('\\', "/"));
    if has_drive(&path) {
        path.make_ascii_lowercase();
    } else if let Some(folder) = folder
        && is_relative(&path)
    {
        path = format!("{folder}/{path}");
    }
    // Only a leading tilde means home, so dropping this `./` must not leave one.
    if path.starts_with("./~") {
        path.replace_range(..1, "here");
    }
    simplify(&path)
}

/// Replaces a leading name from [`ALIASES`] with the folder that it means.
fn replace_alias(path: String) -> String {
    for (folder, aliases) in ALIASES {
        for alias in *aliases {
            if let Some((start, rest)) = path.split_at_checked(alias.len())
                && start.eq_ignore_ascii_case(alias)
                && (rest.is_empty() || rest.starts_with('/'))
            {
                return format!("{folder}{rest}");
            }
        }
    }
    path
}

/// Whether `path` is certainly relative. One that starts with a variable or a mark may not be.
fn is_relative(path: &str) -> bool {
    path.starts_with(|c: char| c.is_ascii() && !matches!(c, '/' | '~' | '$' | '%'))
}

/// Resolves `.` and `..`, and drops trailing globs. What is above home counts as home.
fn simplify(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", None) if is_absolute => {}
            ("..", Some(&last)) if last != ".." && last != "~" => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    while let Some(last) = parts.last()
        && (WHOLE_FOLDER_GLOBS.contains(last) || (*last == ".." && parts[0] == "~"))
    {
        parts.pop();
    }
    let root = if is_absolute { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// Whether a path with forward slashes starts with a Windows drive.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

/// The paths that `/{etc,usr}` stands for. One level of braces is all that people write.
pub fn alternatives(path: &str) -> Vec<String> {
    if path.len() < MAX_BRACED_BYTES
        && let Some((before, rest)) = path.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
        && choices.contains(',')
    {
        return choices
            .split(',')
            .map(|choice| format!("{before}{choice}{after}"))
            .collect();
    }
    vec![path.to_owned()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_place_agree() {
        for (path, folder, expected) in [
            ("/tmp/../etc/./*", None, "/etc"),
            ("/../..", None, "/"),
            ("$HOME/", None, "~"),
            ("~/..", None, "~"),
            ("./~", None, "here/~"),
            ("*", Some("/"), "/"),
            ("../lib", Some("/usr/bin"), "/usr/lib"),
            ("$env:SystemRoot\\System32", None, "c:/windows/system32"),
            ("$HOMEBREW/x", Some("/"), "$HOMEBREW/x"),
        ] {
            assert_eq!(normalise(path, folder), expected, "{path} in {folder:?}");
        }
    }

    #[test]
    fn only_braces_with_a_comma_are_expanded() {
        assert_eq!(alternatives("/{etc,usr}/x"), ["/etc/x", "/usr/x"]);
        assert_eq!(alternatives("/{etc}/x"), ["/{etc}/x"]);
    }
}
