//! Commands that remove a volume, a pool or an array, which they know by name and not by device.

use super::family::Family;
use crate::shell::call::Call;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::report::Reporter;
use crate::shell::state::State;

/// Hazards to a volume.
pub const FAMILY: Family = Family {
    inspect,
    #[rustfmt::skip]
    prose_starters: &[
        "lvremove", "vgremove", "pvremove", "lvm", "zfs", "zpool", "btrfs", "mdadm", "stratis",
        "ceph", "rbd", "gluster", "gpart", "remove-virtualdisk", "remove-storagepool",
    ],
    prose_prefixes: &[],
};

/// Each program, and the verbs with which it removes what is named after them.
const REMOVALS: &[(&str, &[&str])] = &[
    ("lvremove", &[]),
    ("vgremove", &[]),
    ("pvremove", &[]),
    ("lvm", &["lvremove"]),
    ("lvm", &["vgremove"]),
    ("lvm", &["pvremove"]),
    ("zfs", &["destroy"]),
    ("zpool", &["destroy"]),
    ("btrfs", &["subvolume", "delete"]),
    ("cryptsetup", &["erase"]),
    ("cryptsetup", &["lukserase"]),
    ("stratis", &["pool", "destroy"]),
    ("stratis", &["filesystem", "destroy"]),
    ("ceph", &["osd", "pool", "delete"]),
    ("ceph", &["osd", "pool", "rm"]),
    ("ceph", &["fs", "volume", "rm"]),
    ("rbd", &["rm"]),
    ("rbd", &["remove"]),
    ("gluster", &["volume", "delete"]),
    ("gpart", &["destroy"]),
    ("gpart", &["delete"]),
    ("virsh", &["vol-delete"]),
    ("virsh", &["vol-wipe"]),
    ("virsh", &["pool-delete"]),
];

/// Words that follow a command's name in a sentence or a log, and name no volume.
#[rustfmt::skip]
const NARRATION: &[&str] = &[
    "command", "commands", "fails", "failed", "refuses", "refused", "hangs", "hung", "removes",
    "deletes", "destroys", "erases", "reports", "returns", "returned", "says", "prints", "exits",
    "exited", "does", "did", "cannot", "may", "must", "needs", "asks", "has", "is", "error", "only",
];

fn inspect(event: Event, _: &State, reporter: &mut Reporter) {
    let Event::Call(call) = event else { return };
    match removed_volume(call) {
        Some(name) if is_snapshot(call, name) => {
            reporter.report(HazardKind::Contested, "deletes backups or snapshots");
        }
        None if !removes_without_name(call) => {}
        _ => reporter.report(
            HazardKind::BlockDevice,
            "removes a volume or a pool with all that it holds",
        ),
    }
}

/// The name of the volume that `call` removes.
fn removed_volume<'a>(call: &Call<'a>) -> Option<&'a str> {
    let mut removals = REMOVALS.iter().filter(|(name, _)| *name == call.name);
    removals.find_map(|(_, verbs)| {
        let args = call.parse(&[]);
        let name = *args.operands.get(verbs.len())?;
        let mut given = args.operands.iter().zip(*verbs);
        let has_verbs = given.all(|(word, verb)| is_verb(call, word, verb));
        let is_trial = args.has(&["n", "t", "test", "dry-run", "help"]);
        (has_verbs && !is_trial && !NARRATION.contains(&name)).then_some(name)
    })
}

/// Whether `word` is `verb`, which `btrfs` lets one cut short.
fn is_verb(call: &Call, word: &str, verb: &str) -> bool {
    word.eq_ignore_ascii_case(verb) || (call.name == "btrfs" && verb.starts_with(word))
}

fn is_snapshot(call: &Call, name: &str) -> bool {
    name.contains("snap") || (call.name == "zfs" && name.contains(['@', '#']))
}

fn removes_without_name(call: &Call) -> bool {
    match call.name {
        "remove-virtualdisk" | "remove-storagepool" => {
            let has_target = !call.args.is_empty() || !call.input.is_empty();
            has_target && !call.has_word_ignoring_case(&["-whatif"])
        }
        _ => false,
    }
}
