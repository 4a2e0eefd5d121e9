//! The programs that can be part of a hazard, by name.
//!
//! Most code in a registry names none of them, and [`super::quiet`] spares it the walk. A call of
//! any other program is shown to no hazard family and has no model of the network, so a name that
//! is missing here fails its line in `tests/fixtures/shell.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::languages;

/// The programs whose calls the hazard families judge.
#[rustfmt::skip]
const JUDGED: &[&str] = &[
    "rm", "remove-item", "ri", "rmdir", "rd", "del", "erase", "rimraf", "srm", "shred", "deltree",
    "sdelete", "sdelete64", "robocopy", "rsync", "mv", "chmod", "chown", "chgrp", "setfacl",
    "chattr", "icacls", "takeown", "sed", "gsed", "truncate", "unlink", "ed", "passwd",
    "chpasswd", "visudo", "usermod", "useradd", "adduser", "gpasswd", "git", "docker", "podman",
    "kubectl", "terraform", "tofu", "psql", "mysql", "sqlite3", "blkdiscard", "mke2fs", "mkswap",
    "mkdosfs", "mkntfs", "mkexfatfs", "pvcreate", "wipe", "nwipe", "scrub", "etcher",
    "balena-etcher", "woeusb", "ventoy2disk", "livecd-iso-to-disk", "mkusb", "format-volume",
    "clear-disk", "remove-partition", "format", "diskutil", "diskpart", "wmic", "asr",
    "createinstallmedia", "ntfsclone", "balena", "virt-resize", "e2image", "simg2img",
    "coreos-installer", "fsarchiver", "wipefs", "sgdisk", "parted", "sfdisk", "fdisk", "gdisk",
    "cryptsetup", "badblocks", "hdparm", "nvme", "mdadm", "partimage", "ceph-volume", "zpool",
    "rpi-imager", "qemu-img", "bmaptool", "setenforce", "csrutil", "fdesetup", "spctl", "mokutil",
    "aa-teardown", "aa-disable", "disable-bitlocker", "disable-computerrestore", "manage-bde",
    "set-mppreference", "bcdedit", "reg", "set-itemproperty", "new-itemproperty", "sysctl",
    "systemctl", "service", "iptables", "ip6tables", "ufw", "nft", "pfctl", "netsh",
    "set-netfirewallprofile", "userdel", "remove-localuser", "remove-aduser", "deluser", "net",
    "dscl", "sysadminctl", "vssadmin", "wbadmin", "snapper", "borg", "tmutil", "timeshift",
    "restic", "lvremove", "vgremove", "pvremove", "lvm", "zfs", "btrfs", "stratis", "ceph", "rbd",
    "gluster", "gpart", "virsh", "remove-virtualdisk", "remove-storagepool",
];

/// How the names of more such programs begin.
const JUDGED_PREFIXES: &[&str] = &["mkfs", "newfs", "partclone"];

/// The programs that use the network.
#[rustfmt::skip]
const NETWORKED: &[&str] = &[
    "curl", "curlie", "wget", "wget2", "iwr", "irm", "invoke-webrequest", "invoke-restmethod",
    "start-bitstransfer", "http", "https", "xh", "fetch", "aria2c", "axel", "lynx", "w3m",
    "lwp-request", "get", "add", "certutil", "bitsadmin", "nc", "ncat", "netcat", "telnet",
    "openssl", "socat", "awk", "gawk", "ssh", "scp", "rclone", "aws", "gsutil", "gcloud", "s3cmd",
    "mail", "mailx", "mutt", "sendmail", "pastebinit", "wgetpaste", "ftp", "sftp", "dig",
    "nslookup", "ping", "host", "gh",
];

/// The programs that write a file, decode, print a secret, or run what is no command line.
#[rustfmt::skip]
const ACTING: &[&str] = &[
    "tee", "sponge", "out-file", "set-content", "add-content", "tee-object", "cp", "install",
    "ln", "copy-item", "move-item", "ddrescue", "dd_rescue", "dd", "dcfldd", "dc3dd", "base64",
    "base32", "basenc", "gbase64", "xxd", "uudecode", "b64decode", "rev", "tr", "gpg", "printenv",
    "security", "find", "java", "uv", "start-process", "saps", "start", "invoke-item", "msiexec",
];

static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let listed = [JUDGED, NETWORKED, ACTING].into_iter().flatten().copied();
    listed.chain(languages::interpreters()).collect()
});

/// Whether the program `name`, in lower case, is one of these. What follows a dot is ignored, as
/// is a version, so that `nc.openbsd` and `python3.12` are.
pub fn is_known(name: &str) -> bool {
    let stem = &name[..name.bytes().take_while(|&byte| byte != b'.').count()];
    let unversioned = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    NAMES.contains(stem)
        || (unversioned != stem && NAMES.contains(unversioned))
        || JUDGED_PREFIXES
            .iter()
            .any(|prefix| stem.starts_with(prefix))
}
