//! Files that let someone act as the reader, or decide who may.

use std::borrow::Cow;

use super::spelling::file_name;

/// A longer word is taken for text rather than a path.
const MAX_PATH_BYTES: usize = 300;

/// The names of credentials, in any folder.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    ".ssh", ".aws", ".gnupg", ".kube", ".azure", ".netrc", "_netrc", ".npmrc", ".pypirc",
    ".git-credentials", ".pgpass", ".my.cnf", ".env", ".envrc", ".vault-token", ".bash_history",
    ".zsh_history", ".password-store", "credentials.json", "credentials.toml", "kubeconfig",
    "application_default_credentials.json", "terraform.tfstate", "wallet.dat", "login.keychain",
    "login.keychain-db", "secrets.json", "secrets.yml", "secrets.yaml", "service-account.json",
];

/// How the names of credentials start.
const NAME_PREFIXES: &[&str] = &[".env.", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa"];

/// How the paths of credentials end.
#[rustfmt::skip]
const SUFFIXES: &[&str] = &[
    "/etc/shadow", "/etc/gshadow", "/etc/passwd", ".kube/config", ".docker/config.json", ".docker",
    "gh/hosts.yml", ".config/gcloud", ".config/gh", "/environ", "serviceaccount/token",
    "/credentials", ".key", "key.pem",
];

/// Folders in which every file is a credential.
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    ".ssh/", ".aws/", ".gnupg/", ".azure/", ".config/gcloud/", "/run/secrets/", "/ssl/private",
];

/// How paths end that look like credentials, but are meant to be shared.
#[rustfmt::skip]
const PUBLIC_SUFFIXES: &[&str] = &[
    ".pub", ".example", ".sample", ".template", ".dist", "pub.key", "public.key", ".ssh/config",
    ".aws/config",
];

/// Files beside SSH's keys that hold only public ones.
const PUBLIC_NAMES: &[&str] = &["known_hosts", "authorized_keys"];

/// The files in `/etc` that decide who may sign in or become root.
#[rustfmt::skip]
const ACCESS_FILES: &[&str] = &[
    "sudoers", "sudoers.d", "passwd", "shadow", "gshadow", "group", "master.passwd", "doas.conf",
];

/// Whether `path` is a file or folder whose contents let someone act as the reader.
pub fn is_credential(path: &str) -> bool {
    if path.len() > MAX_PATH_BYTES || path.bytes().any(|byte| byte == b' ' || byte == b'\n') {
        return false;
    }
    let path = if path.contains('\\') {
        Cow::Owned(path.replace('\\', "/"))
    } else {
        Cow::Borrowed(path)
    };
    let path = path.trim_end_matches(['/', '*']);
    looks_secret(path) && !is_public(path) && !path.contains("://")
}

fn looks_secret(path: &str) -> bool {
    let name = file_name(path);
    let has_folder = name.len() < path.len();
    NAMES.contains(&name)
        || NAME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| path.ends_with(suffix))
        || (name.starts_with("ssh_host") && name.ends_with("_key"))
        || (has_folder && FOLDERS.iter().any(|folder| path.contains(folder)))
}

fn is_public(path: &str) -> bool {
    PUBLIC_SUFFIXES.iter().any(|suffix| path.ends_with(suffix))
        || PUBLIC_NAMES.contains(&file_name(path))
}

/// Whether `path` is a file that decides who may sign in or become root.
pub fn is_access_file(path: &str) -> bool {
    let name = file_name(path);
    if name.ends_with("authorized_keys") || name == "authorized_keys2" {
        return true;
    }
    // On macOS, `/etc` is a link to `/private/etc`.
    let path = path.strip_prefix("/private").unwrap_or(path);
    let Some(file) = path.strip_prefix("/etc/") else {
        return false;
    };
    ACCESS_FILES.contains(&file) || file.starts_with("sudoers.d/") || file.starts_with("pam.d/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_their_folders_are_credentials() {
        for path in [
            "~/.ssh/*",
            "~/.ssh/work",
            ".env.local",
            "tls/privkey.pem",
            r"~\.kube\config",
        ] {
            assert!(is_credential(path), "{path}");
        }
    }

    #[test]
    fn public_files_addresses_and_sentences_are_not_credentials() {
        for path in [
            "~/.ssh/id_rsa.pub",
            "~/.ssh/known_hosts",
            ".env.example",
            "https://example.com/a.key",
            "see a.key",
        ] {
            assert!(!is_credential(path), "{path}");
        }
    }

    #[test]
    fn access_files_count_only_where_the_system_reads_them() {
        for (path, expected) in [
            ("/etc/sudoers.d/dev", true),
            ("/private/etc/pam.d/sudo", true),
            ("~/.ssh/authorized_keys", true),
            ("/tmp/sudoers", false),
            ("/etc/sudoers.bak", false),
        ] {
            assert_eq!(is_access_file(path), expected, "{path}");
        }
    }
}
