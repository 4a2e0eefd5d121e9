//! What a path is to the machine: the system, a disk, a credential, or who may sign in.

use std::borrow::Cow;

use super::args::{among, file_name};

/// One spelling for a path: `/` between folders, `~` for home, and no `.`, `..` or trailing `*`.
pub fn normalise(path: &str, folder: Option<&str>) -> String {
    let mut path = path.replace('\\', "/");
    let lower = path.to_ascii_lowercase();
    for (spellings, meaning) in [
        (
            "$home $env:userprofile $env:home %userprofile% %homepath% /home/$user /users/$user",
            "~",
        ),
        (
            "$env:systemroot $env:windir %systemroot% %windir%",
            "c:/windows",
        ),
        ("$env:programfiles %programfiles%", "c:/program files"),
        ("$env:systemdrive %systemdrive%", "c:"),
    ] {
        let after = spellings
            .split(' ')
            .filter_map(|spelling| lower.strip_prefix(spelling));
        if let Some(rest) = after
            .into_iter()
            .find(|rest| rest.is_empty() || rest.starts_with('/'))
        {
            path = format!("{meaning}{}", &path[path.len() - rest.len()..]);
        }
    }
    if has_drive(&path) {
        path.make_ascii_lowercase();
    } else if let Some(folder) = folder.filter(|_| {
        !path.is_empty() && path.starts_with(|c: char| c.is_ascii() && !"/~$%".contains(c))
    }) {
        path = format!("{folder}/{path}");
    }
    // Only a leading tilde means home.
    let path = if path.starts_with("./~") {
        path.replacen("./", "here/", 1)
    } else {
        path
    };
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", None) if path.starts_with('/') => {}
            ("..", Some(&last)) if last != ".." && last != "~" => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    while parts.last().is_some_and(|last| {
        among(last, "* ** .* *.* .[!.]* .[^.]* .??*") || (*last == ".." && parts[0] == "~")
    }) {
        parts.pop();
    }
    format!(
        "{}{}",
        if path.starts_with('/') { "/" } else { "" },
        parts.join("/")
    )
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

/// `/{etc,usr}` as two paths. One level is all that people write.
pub fn alternatives(path: &str) -> Vec<String> {
    let parts = path
        .split_once('{')
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    match parts.filter(|(_, (choices, _))| choices.contains(',') && path.len() < 512) {
        Some((before, (choices, after))) => choices
            .split(',')
            .map(|choice| format!("{before}{choice}{after}"))
            .collect(),
        None => vec![path.to_owned()],
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The root, the reader's home, or a folder that the system cannot lose.
    Vital,
    /// Irreplaceable, but people do take ownership of it: a named user's home, keys, `/usr/local`.
    Owned,
    /// A service's data or a user's documents.
    Data,
    Other,
}

/// Takes a normalised path.
pub fn place(path: &str) -> Place {
    const TOP: &str = "bin boot dev etc home lib lib32 lib64 libx32 opt proc root run sbin srv sys usr var \
        System Library Applications Users private Volumes";
    const SECOND: &str = "/usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/share /usr/include /var/lib \
        /var/db /boot/efi /boot/grub /lib/modules /etc/ssh /etc/pam.d /etc/systemd /var/lib/dpkg /var/lib/rpm /System/Library \
        /private/etc /private/var /mnt/c /mnt/c/Windows /mnt/c/Users";
    let path = path
        .strip_suffix('*')
        .filter(|stem| among(stem.trim_start_matches('/'), TOP))
        .unwrap_or(path);
    let parts: Vec<&str> = path.split('/').collect();
    match parts[..] {
        ["", ""] => Place::Vital,
        ["", top] if among(top, TOP) => Place::Vital,
        [home] if home.starts_with('~') && !home.contains('*') => Place::Vital,
        [drive]
        | [
            drive,
            "windows" | "users" | "program files" | "program files (x86)" | "programdata",
        ] if has_drive(drive) => Place::Vital,
        [drive, "windows", "system32" | "syswow64"] | [drive, "users", _] if has_drive(drive) => {
            Place::Vital
        }
        _ if among(path, SECOND) => Place::Vital,
        ["", "home" | "Users", _] | ["", "usr", "local"] | ["~", ".ssh" | ".gnupg"] => Place::Owned,
        ["", "var", "log" | "www"]
        | ["", "mnt" | "media"]
        | [
            "~",
            "Documents" | "Desktop" | "Pictures" | ".config" | "Library",
        ] => Place::Data,
        [
            "",
            "var",
            "lib",
            "docker" | "mysql" | "postgresql" | "etcd" | "mongodb",
        ] => Place::Data,
        _ => Place::Other,
    }
}

pub fn is_disk(path: &str) -> bool {
    let Some(device) = path.strip_prefix("/dev/") else {
        return path.to_ascii_lowercase().starts_with(r"\\.\physicaldrive");
    };
    let lettered = [
        "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "dm-", "mtd", "nbd", "rbd",
        "dasd", "root",
    ];
    let numbered = |name: &str| {
        device
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let volume = |(group, _): (&str, &str)| {
        !among(
            group,
            "fd shm pts tcp udp net input snd dri bus mqueue usb serial hugepages",
        )
    };
    lettered.iter().any(|name| device.starts_with(name))
        || ["md", "da", "ada", "nvd"].into_iter().any(numbered)
        || device.split_once('/').is_some_and(volume)
}

pub fn is_socket(path: &str) -> bool {
    path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")
}

/// A file or folder whose contents let someone act as the reader.
pub fn is_credential(path: &str) -> bool {
    const NAMES: &str = ".ssh .aws .gnupg .kube .azure .netrc _netrc .npmrc .pypirc .git-credentials .pgpass .my.cnf .env \
        .envrc .vault-token .bash_history .zsh_history .password-store credentials.json credentials.toml kubeconfig \
        application_default_credentials.json terraform.tfstate wallet.dat login.keychain login.keychain-db secrets.json \
        secrets.yml secrets.yaml service-account.json";
    #[rustfmt::skip]
    const ENDINGS: [&str; 13] = ["/etc/shadow", "/etc/gshadow", "/etc/passwd", ".kube/config", ".docker/config.json", ".docker",
        "gh/hosts.yml", ".config/gcloud", ".config/gh", "/environ", "serviceaccount/token", "/credentials", ".key"];
    const FOLDERS: [&str; 7] = [
        ".ssh/",
        ".aws/",
        ".gnupg/",
        ".azure/",
        ".config/gcloud/",
        "/run/secrets/",
        "/ssl/private",
    ];
    if path.len() > 300 || path.bytes().any(|byte| byte == b' ' || byte == b'\n') {
        return false;
    }
    let path = if path.contains('\\') {
        Cow::Owned(path.replace('\\', "/"))
    } else {
        Cow::Borrowed(path)
    };
    let path = path.trim_end_matches(['/', '*']);
    let name = file_name(path);
    let is_named = among(name, NAMES)
        || [".env.", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa"]
            .iter()
            .any(|start| name.starts_with(start))
        || ENDINGS.iter().any(|end| path.ends_with(end))
        || name.ends_with("key.pem")
        || (name.starts_with("ssh_host") && name.ends_with("_key"))
        || (name.len() < path.len() && FOLDERS.iter().any(|folder| path.contains(folder)));
    let is_public = || {
        [
            ".pub",
            ".example",
            ".sample",
            ".template",
            ".dist",
            "pub.key",
            "public.key",
            ".ssh/config",
            ".aws/config",
        ]
        .iter()
        .any(|end| path.ends_with(end))
            || among(name, "known_hosts authorized_keys")
    };
    is_named && !is_public() && !path.contains("://")
}

/// A file that decides who may sign in or become root.
pub fn is_access_file(path: &str) -> bool {
    const FILES: &str = "sudoers sudoers.d passwd shadow gshadow group master.passwd doas.conf";
    let in_etc = path
        .strip_prefix("/private")
        .unwrap_or(path)
        .strip_prefix("/etc/");
    file_name(path).ends_with("authorized_keys")
        || file_name(path) == "authorized_keys2"
        || in_etc.is_some_and(|file| {
            among(file, FILES) || file.starts_with("sudoers.d/") || file.starts_with("pam.d/")
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_place_agree() {
        for (path, folder, wanted) in [
            ("/tmp/../etc/./*", None, "/etc"),
            ("$HOME/", None, "~"),
            ("*", Some("/"), "/"),
            ("$env:SystemRoot\\System32", None, "c:/windows/system32"),
            ("$HOMEBREW/x", Some("/"), "$HOMEBREW/x"),
        ] {
            assert_eq!(normalise(path, folder), wanted);
        }
    }
}
