//! What one run may use.

use std::time::Duration;

pub(super) const MIB: u64 = 1 << 20;

/// Processes and threads together.
pub(super) const MAX_PROCESSES: u64 = 256;
pub(super) const MAX_DISK_BYTES: u64 = 128 * MIB;
pub(super) const MAX_SHARED_MEMORY_BYTES: u64 = 16 * MIB;
pub(super) const MAX_OUTPUT_BYTES: u64 = MIB;

/// How programs say that the kernel refused them more of something.
const REFUSALS: &[(&str, Cap)] = &[
    ("No space left on device", Cap::Disk),
    ("File size limit exceeded", Cap::Disk),
    ("File too large", Cap::Disk),
    ("Cannot fork", Cap::Processes),
    ("Resource temporarily unavailable", Cap::Processes),
    ("can't start new thread", Cap::Processes),
    ("Cannot allocate memory", Cap::Memory),
    ("memory exhausted", Cap::Memory),
    ("out of memory", Cap::Memory),
    ("MemoryError", Cap::Memory),
];

/// The caps that can be set.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    pub time: Duration,
    pub memory_mib: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    Time,
    Memory,
    Processes,
    Disk,
    Output,
}

impl Cap {
    /// The cap that a script's output complains of. The kernel enforces some without telling us.
    pub fn named_in(output: &str) -> Option<Self> {
        let mut refusals = REFUSALS.iter();
        refusals
            .find(|(words, _)| output.contains(words))
            .map(|&(_, cap)| cap)
    }
}

impl Caps {
    pub(super) fn memory_bytes(self) -> u64 {
        u64::from(self.memory_mib) * MIB
    }

    /// One of the caps, as in `30 s of time`.
    pub fn describe(self, cap: Cap) -> String {
        match cap {
            Cap::Time => format!("{} s of time", self.time.as_secs()),
            Cap::Memory => format!("{} MiB of memory", self.memory_mib),
            Cap::Processes => format!("{MAX_PROCESSES} processes"),
            Cap::Disk => format!("{} MiB of disk", MAX_DISK_BYTES / MIB),
            Cap::Output => format!("{} MiB of output", MAX_OUTPUT_BYTES / MIB),
        }
    }
}
