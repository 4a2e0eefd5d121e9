//! Paths that are disks or connections.

/// How the names of disks in `/dev` start.
const DISK_PREFIXES: &[&str] = &[
    "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "dm-", "mtd", "nbd", "rbd", "dasd",
    "root",
];

/// Prefixes that are short enough to start other names, and so mean a disk only before a digit.
const NUMBERED_DISK_PREFIXES: &[&str] = &["md", "da", "ada", "nvd"];

/// The folders in `/dev` that hold no disks. Any other is taken for a volume group.
const OTHER_DEVICE_FOLDERS: &[&str] = &[
    "fd",
    "shm",
    "pts",
    "tcp",
    "udp",
    "net",
    "input",
    "snd",
    "dri",
    "bus",
    "mqueue",
    "usb",
    "serial",
    "hugepages",
];

/// Whether `path` is a disk, a partition or a logical volume.
pub fn is_disk(path: &str) -> bool {
    let Some(device) = path.strip_prefix("/dev/") else {
        return is_windows_disk(path);
    };
    let is_named = DISK_PREFIXES
        .iter()
        .any(|prefix| device.starts_with(prefix));
    let is_numbered = NUMBERED_DISK_PREFIXES
        .iter()
        .filter_map(|prefix| device.strip_prefix(prefix))
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_volume = device
        .split_once('/')
        .is_some_and(|(folder, _)| !OTHER_DEVICE_FOLDERS.contains(&folder));
    is_named || is_numbered || is_volume
}

/// Whether `path` is a disk or a volume as Windows names it, such as `\\.\PhysicalDrive1`.
fn is_windows_disk(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace('\\', "/");
    let Some(device) = path.strip_prefix("//./").or(path.strip_prefix("//?/")) else {
        return false;
    };
    let device = device.trim_start_matches("device/");
    device.starts_with("physicaldrive") || device.starts_with("harddisk") || is_drive(device)
}

/// Whether `word` is a drive's letter, such as `D:`.
pub fn is_drive(word: &str) -> bool {
    matches!(word.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic())
}

/// Whether `path` is one of those that Bash opens as a connection.
pub fn is_socket(path: &str) -> bool {
    path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")
}

/// The host in `/dev/tcp/HOST/PORT`, or nothing if the path has none.
pub fn socket_host(path: &str) -> &str {
    path.split('/').nth(3).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disks_and_volumes_are_disks() {
        for path in [
            "/dev/sda1",
            "/dev/md0",
            "/dev/vg0/home",
            r"\\.\PhysicalDrive1",
        ] {
            assert!(is_disk(path), "{path}");
        }
    }

    #[test]
    fn other_devices_are_not_disks() {
        for path in [
            "/dev/null",
            "/dev/data",
            "/dev/shm/sda",
            "/dev/fd/1",
            "dev/sda",
        ] {
            assert!(!is_disk(path), "{path}");
        }
    }
}
