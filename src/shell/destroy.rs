//! Commands that wreck a machine: recursive deletes, recursive permission changes, and writes to disks.

use super::Session;
use super::args::{Args, among, is_parameter};
use super::paths::{self, Place};
use super::stream::TREE;
use super::walk::Call;
use crate::finding::rule::Rule;

impl Session {
    pub(super) fn destruction(&mut self, call: &Call) {
        let Call { name, args, input } = *call;
        match name {
            "rm" | "remove-item" | "ri" | "rmdir" | "rd" | "del" | "erase" | "rimraf" | "srm"
            | "shred" => {
                let options = Args::parse(args, "");
                let is_switch = |word: &str| {
                    name != "rm" && word.len() == 2 && word.starts_with('/') && word != "/*"
                };
                let is_recursive = name == "rimraf"
                    || (among(name, "rm srm") && options.has("r R recursive"))
                    || args.iter().any(|word| {
                        is_parameter(word, "recurse", 1) || word.eq_ignore_ascii_case("/s")
                    });
                if args
                    .iter()
                    .any(|word| is_parameter(word, "whatif", 4) || word == "--help")
                {
                    return;
                }
                let piped = Some(input.trim())
                    .filter(|_| name == "remove-item" && options.operands.is_empty());
                for target in options
                    .operands
                    .iter()
                    .copied()
                    .chain(piped)
                    .filter(|word| !is_switch(word))
                {
                    // Even without `-r`, a glob empties the folder of its files.
                    if is_recursive
                        || target.starts_with(TREE)
                        || (target.ends_with("/*") && !target.starts_with('$'))
                    {
                        target
                            .split(if name == "rm" { '\0' } else { ',' })
                            .for_each(|target| self.delete(target));
                    }
                }
            }
            "rsync"
                if args.iter().any(|word| word.starts_with("--delete"))
                    && !Args::parse(args, "e").has("n dry-run") =>
            {
                if let Some(target) = Args::parse(args, "e")
                    .operands
                    .last()
                    .filter(|target| target.starts_with(['/', '~', '$']))
                {
                    self.delete(target);
                }
            }
            "mv" if args.last().is_some_and(|target| target == "/dev/null") => {
                args.iter().for_each(|path| self.delete(path))
            }
            "chmod" | "chown" | "chgrp" | "setfacl" | "chattr" | "icacls" | "takeown" => {
                self.permissions(call)
            }
            _ => {}
        }
        self.disk_tool(call);
    }

    fn places(&self, target: &str) -> Vec<Place> {
        let choices = paths::alternatives(target.trim_start_matches(TREE));
        choices
            .iter()
            .map(|path| paths::place(&self.resolve(path)))
            .collect()
    }

    pub(super) fn delete(&mut self, target: &str) {
        let places = self.places(target);
        let variable = target
            .strip_prefix('$')
            .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'));
        if places.contains(&Place::Vital) || places.contains(&Place::Owned) {
            self.report(
                Rule::RecursiveDelete,
                "deletes the root, a home or a system folder",
            );
        } else if places.contains(&Place::Data) {
            self.report(Rule::Contested, "deletes data that may have no other copy");
        } else if variable.is_some_and(|rest| among(rest, "/ /*")) {
            self.report(
                Rule::Contested,
                "deletes from the root when the variable is empty",
            );
        }
    }

    fn permissions(&mut self, call: &Call) {
        let args = Args::parse(call.args, "");
        let is_recursive =
            args.has("R recursive") || call.args.iter().any(|word| among(word, "/t /T /r /R"));
        for target in args
            .operands
            .iter()
            .filter(|target| is_recursive || target.starts_with(TREE))
        {
            let places = self.places(target);
            let opens_home = call.name == "chmod"
                && places.contains(&Place::Owned)
                && (!target.contains("/.") || args.has_operand("777 a+rwx"));
            if places.contains(&Place::Vital) || opens_home {
                self.report(
                    Rule::RecursivePermissions,
                    "changes the owner or mode of a whole system or home folder",
                );
            } else if args.has_operand("777 0777 a+rwx") {
                self.report(Rule::Contested, "lets every user change these files");
            }
        }
    }

    pub(super) fn disk_write(&mut self, path: &str) {
        if paths::is_disk(path) {
            self.erases_disk();
        }
    }

    fn erases_disk(&mut self) {
        self.report(Rule::BlockDevice, "overwrites, formats or wipes a disk");
    }

    fn disk_tool(&mut self, call: &Call) {
        let Call { name, args, input } = *call;
        let options = || Args::parse(args, "");
        let has = |words: &str| {
            args.iter()
                .any(|word| among(&word.to_ascii_lowercase(), words))
        };
        let needs_no_device = match name {
            "format-volume" | "clear-disk" | "remove-partition" => !has("-whatif"),
            "format" => args
                .first()
                .is_some_and(|drive| drive.len() == 2 && drive.ends_with(':')),
            "diskutil" => has(
                "erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat deletecontainer",
            ),
            "diskpart" => input.to_ascii_lowercase().contains("clean"),
            _ => false,
        };
        if needs_no_device {
            return self.erases_disk();
        }
        let erases = match name {
            "shred" | "blkdiscard" | "mke2fs" | "mkswap" | "mkdosfs" | "mkntfs" | "mkexfatfs"
            | "pvcreate" | "pvremove" | "lvremove" | "wipe" | "nwipe" | "scrub" => true,
            "wipefs" => options().has("a all o offset") && !options().has("n no-act"),
            "sgdisk" => options().has("Z z o d n zap zap-all clear delete new"),
            "parted" => has("mklabel mktable mkpart rm"),
            "sfdisk" | "fdisk" | "gdisk" => {
                has("--delete") || (!input.is_empty() && !options().has("l d list dump"))
            }
            "cryptsetup" => has("luksformat erase lukserase"),
            "badblocks" => options().has("w"),
            "hdparm" => args.iter().any(|word| {
                ["--security-erase", "--trim-sector", "--write-sector"]
                    .iter()
                    .any(|flag| word.starts_with(flag))
            }),
            "nvme" => has("format sanitize write-zeroes delete-ns"),
            "mdadm" => has("--create --zero-superblock"),
            "zpool" => has("create labelclear"),
            "rpi-imager" => has("--cli"),
            "qemu-img" | "bmaptool" => {
                has("convert copy") && args.last().is_some_and(|target| paths::is_disk(target))
            }
            // With a colon it is the program's own message.
            _ => (name.starts_with("mkfs") || name.starts_with("newfs")) && !name.ends_with(':'),
        };
        if erases && args.iter().any(|word| paths::is_disk(word)) {
            self.erases_disk();
        }
    }
}
