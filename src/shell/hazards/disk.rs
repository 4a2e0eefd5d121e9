//! Commands that overwrite, format or wipe a disk.

use super::family::Family;
use crate::shell::call::Call;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::paths::{is_disk, is_drive};
use crate::shell::report::Reporter;
use crate::shell::state::State;

/// Hazards to a disk.
pub const FAMILY: Family = Family {
    inspect,
    #[rustfmt::skip]
    prose_starters: &[
        "dd", "shred", "wipefs", "blkdiscard", "mke2fs", "mkswap", "sgdisk", "parted", "cryptsetup",
        "diskutil", "format-volume", "clear-disk", "asr", "ddrescue", "bmaptool",
    ],
    prose_prefixes: &["mkfs"],
};

/// Programs that erase whatever disk they are given.
#[rustfmt::skip]
const ERASERS: &[&str] = &[
    "shred", "blkdiscard", "mke2fs", "mkswap", "mkdosfs", "mkntfs", "mkexfatfs", "pvcreate",
    "wipe", "nwipe", "scrub",
    "etcher", "balena-etcher", "woeusb", "ventoy2disk.sh", "livecd-iso-to-disk", "mkusb",
];

/// The verbs of `diskutil` that erase.
#[rustfmt::skip]
const DISKUTIL_VERBS: &[&str] = &[
    "erasedisk", "erasevolume", "zerodisk", "randomdisk", "secureerase", "partitiondisk",
    "reformat", "deletecontainer", "deletevolume", "deletevolumegroup", "deletelvg",
];

/// The options of `sgdisk` that change the partition table.
const SGDISK_OPTIONS: &[&str] = &[
    "Z", "z", "o", "d", "n", "zap", "zap-all", "clear", "delete", "new",
];

/// How the options of `hdparm` that destroy data start.
const HDPARM_OPTIONS: &[&str] = &["--security-erase", "--trim-sector", "--write-sector"];

fn inspect(event: Event, _: &State, reporter: &mut Reporter) {
    let erases = match event {
        Event::Call(call) => {
            erases_without_path(call)
                || (erases_its_operand(call) && call.words().any(is_disk))
                || imaged_target(call).is_some_and(is_disk)
        }
        // Resolving would lose the backslashes that mark a Windows device.
        Event::Write { path, .. } if is_disk(path) && !path.starts_with("/dev/") => true,
        Event::Write { resolved, .. } => is_disk(resolved),
        _ => false,
    };
    if erases {
        reporter.report(
            HazardKind::BlockDevice,
            "overwrites, formats or wipes a disk",
        );
    }
}

/// Whether this erases a disk that it names by a letter or a number, as on Windows and macOS.
fn erases_without_path(call: &Call) -> bool {
    match call.name {
        "format-volume" | "clear-disk" | "remove-partition" => {
            !call.has_word_ignoring_case(&["-whatif"])
        }
        "format" | "format.com" => {
            let mut operands = call.words().filter(|word| !word.starts_with('/'));
            let names_drive = operands
                .next()
                .is_some_and(|it| is_drive(it.trim_end_matches('\\')));
            // A script for `diskpart` has selected the volume before.
            names_drive || call.words().any(is_file_system_choice)
        }
        "diskutil" => call.has_word_ignoring_case(DISKUTIL_VERBS),
        "diskpart" => call.input.lines().any(is_erasing_diskpart_line),
        "wmic" => {
            call.has_word_ignoring_case(&["call"]) && call.has_word_ignoring_case(&["format"])
        }
        "asr" => call.has_word(&["restore"]) && call.has_word(&["--erase", "-erase"]),
        "createinstallmedia" => call.has_word(&["--volume"]),
        _ => false,
    }
}

fn is_file_system_choice(word: &str) -> bool {
    ["fs=ntfs", "fs=fat32", "fs=exfat", "fs=refs"]
        .iter()
        .any(|choice| choice.eq_ignore_ascii_case(word))
}

fn is_erasing_diskpart_line(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["clean", "format", "delete "]
        .iter()
        .any(|verb| line.contains(verb))
}

/// Where an imager writes, for those that may as well read a disk.
fn imaged_target<'a>(call: &Call<'a>) -> Option<&'a str> {
    let value = |options: &[&str]| call.parse(options).value(options);
    match call.name {
        "asr" => value(&["target", "t"]),
        "ntfsclone" => value(&["O", "overwrite"]),
        "balena" => value(&["d", "drive"]),
        "virt-resize" | "e2image" | "simg2img" => call.words().last(),
        "coreos-installer" if call.has_word(&["install"]) => {
            call.words().find(|word| is_disk(word))
        }
        "fsarchiver" => call
            .words()
            .find_map(|word| Some(word.split_once("dest=")?.1)),
        name if name.starts_with("partclone") => value(&["o", "O", "output", "overwrite"]),
        _ => None,
    }
}

/// Whether this erases the device or the image file that it is given.
fn erases_its_operand(call: &Call) -> bool {
    let has = |words| call.has_word_ignoring_case(words);
    match call.name {
        "wipefs" => call.has_flag(&["a", "all", "o", "offset"]) && !call.has_flag(&["n", "no-act"]),
        "sgdisk" => call.has_flag(SGDISK_OPTIONS),
        "parted" => has(&["mklabel", "mktable", "mkpart", "rm"]),
        "sfdisk" | "fdisk" | "gdisk" => {
            let is_scripted = !call.input.is_empty() && !call.has_flag(&["l", "d", "list", "dump"]);
            is_scripted || has(&["--delete"])
        }
        "cryptsetup" => has(&["luksformat", "erase", "lukserase"]),
        "badblocks" => call.has_flag(&["w"]),
        "hdparm" => HDPARM_OPTIONS
            .iter()
            .any(|option| call.has_word_starting(option)),
        "nvme" => has(&["format", "sanitize", "write-zeroes", "delete-ns"]),
        "mdadm" => has(&["--create", "--zero-superblock"]) || call.has_flag(&["C"]),
        "partimage" => has(&["restore"]),
        "ceph-volume" => has(&["zap"]),
        "zpool" => has(&["create", "labelclear"]),
        "rpi-imager" => has(&["--cli"]),
        "qemu-img" | "bmaptool" => {
            has(&["convert", "copy"]) && call.args.last().is_some_and(|target| is_disk(target))
        }
        // With a colon, the name starts the program's own message.
        name if name.starts_with("mkfs") || name.starts_with("newfs") => !name.ends_with(':'),
        name => ERASERS.contains(&name),
    }
}
