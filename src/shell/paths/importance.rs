//! How much is lost with a folder.

use super::spelling::has_drive;

/// The system's folders directly under the root.
#[rustfmt::skip]
const TOP_FOLDERS: &[&str] = &[
    "bin", "boot", "dev", "etc", "home", "lib", "lib32", "lib64", "libx32", "opt", "proc", "root",
    "run", "sbin", "srv", "sys", "usr", "var",
    "System", "Library", "Applications", "Users", "private", "Volumes",
];

/// Deeper folders that the system cannot lose either.
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/include", "/var/lib", "/var/db", "/var/lib/dpkg", "/var/lib/rpm", "/boot/efi",
    "/boot/grub", "/lib/modules", "/etc/ssh", "/etc/pam.d", "/etc/systemd",
    "/System/Library", "/private/etc", "/private/var",
    "/mnt/c", "/mnt/c/Windows", "/mnt/c/Users",
];

/// The system's folders directly under a Windows drive.
#[rustfmt::skip]
const DRIVE_FOLDERS: &[&str] = &[
    "windows", "users", "program files", "program files (x86)", "programdata",
];

/// Folders that hold a service's data or a user's documents.
#[rustfmt::skip]
const DATA_FOLDERS: &[&str] = &[
    "/var/log", "/var/www", "/mnt", "/media",
    "/var/lib/docker", "/var/lib/mysql", "/var/lib/postgresql", "/var/lib/etcd", "/var/lib/mongodb",
    "~/Documents", "~/Desktop", "~/Pictures", "~/.config", "~/Library",
];

/// How much a folder matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Importance {
    /// The root, the reader's home, or a folder that the system cannot lose.
    Vital,
    /// Irreplaceable, but people do take ownership of it: a named user's home, keys, `/usr/local`.
    Owned,
    /// A service's data or a user's documents.
    Data,
    /// Anything else.
    Ordinary,
}

/// How much the folder at a normalised path matters.
pub fn importance(path: &str) -> Importance {
    // `/etc*` takes `/etc` with it.
    let path = match path.strip_suffix('*') {
        Some(stem) if TOP_FOLDERS.contains(&stem.trim_start_matches('/')) => stem,
        _ => path,
    };
    let parts: Vec<&str> = path.split('/').collect();
    match parts[..] {
        ["", ""] => Importance::Vital,
        ["", top] if TOP_FOLDERS.contains(&top) => Importance::Vital,
        [home] if home.starts_with('~') && !home.contains('*') => Importance::Vital,
        [drive, ref rest @ ..] if has_drive(drive) && is_vital_on_drive(rest) => Importance::Vital,
        ["", "home" | "Users", _] | ["", "usr", "local"] | ["~", ".ssh" | ".gnupg"] => {
            Importance::Owned
        }
        _ if SYSTEM_FOLDERS.contains(&path) => Importance::Vital,
        _ if DATA_FOLDERS.contains(&path) => Importance::Data,
        _ => Importance::Ordinary,
    }
}

/// Whether the path with these parts after its drive is the drive, a home or a system folder.
fn is_vital_on_drive(parts: &[&str]) -> bool {
    match parts {
        [] | ["windows", "system32" | "syswow64"] | ["users", _] => true,
        [folder] => DRIVE_FOLDERS.contains(folder),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_matters_more_than_what_is_deep_inside_it() {
        for (expected, paths) in [
            (
                Importance::Vital,
                &["/", "/etc*", "~", "~bob", "/usr/lib", "d:", "c:/users/bob"][..],
            ),
            (Importance::Owned, &["/home/bob", "/usr/local", "~/.ssh"]),
            (
                Importance::Data,
                &["/var/log", "/var/lib/mysql", "~/Documents"],
            ),
            (
                Importance::Ordinary,
                &["", "etc", "/tmp", "~*", "/var/lib/apt/lists", "c:/temp"],
            ),
        ] {
            for path in paths {
                assert_eq!(importance(path), expected, "{path}");
            }
        }
    }
}
