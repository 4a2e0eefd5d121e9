//! What a sandbox's processes use, as `/proc` tells it.

use std::fs;

use rustc_hash::FxHashMap;

/// The bytes of memory that a process and all under it have to themselves.
pub(super) fn memory_under(root: u32) -> u64 {
    let mut children = FxHashMap::<u32, Vec<u32>>::default();
    for found in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Ok(process) = found.file_name().to_string_lossy().parse()
            && let Some(parent) = parent_of(process)
        {
            children.entry(parent).or_default().push(process);
        }
    }
    let mut total = 0;
    let mut waiting = vec![root];
    while let Some(process) = waiting.pop() {
        total += memory_of(process);
        waiting.extend(children.remove(&process).unwrap_or_default());
    }
    total
}

fn parent_of(process: u32) -> Option<u32> {
    let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
    // The name before the last bracket is the process's own choice.
    let stat = String::from_utf8_lossy(&stat);
    let (_, fields) = stat.rsplit_once(") ")?;
    fields.split(' ').nth(1)?.parse().ok()
}

fn memory_of(process: u32) -> u64 {
    let status = fs::read(format!("/proc/{process}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let sizes = status.lines().filter_map(|line| {
        let (name, size) = line.split_once(':')?;
        let kibibytes: u64 = size.trim().strip_suffix(" kB")?.parse().ok()?;
        matches!(name, "RssAnon" | "RssShmem" | "VmSwap").then_some(kibibytes * 1024)
    });
    sizes.sum()
}
