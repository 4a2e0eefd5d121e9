//! Commands that take away a safeguard: a system protection, an account or a backup. They only warn.

use super::family::Family;
use crate::shell::call::Call;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::report::Reporter;
use crate::shell::state::State;

/// Hazards to what keeps a machine safe or recoverable.
pub const FAMILY: Family = Family {
    inspect,
    #[rustfmt::skip]
    prose_starters: &[
        "csrutil", "spctl", "setenforce", "set-mppreference", "netsh", "bcdedit", "userdel",
        "deluser", "vssadmin", "wbadmin", "tmutil",
    ],
    prose_prefixes: &[],
};

const PROTECTION: &str = "turns off a system protection";
const FIREWALL: &str = "turns off the firewall";
const USER: &str = "deletes a user";
const BACKUPS: &str = "deletes backups or snapshots";

fn inspect(event: Event, _: &State, reporter: &mut Reporter) {
    if let Event::Call(call) = event
        && let Some(effect) = effect(call)
        && !call.has_word_ignoring_case(&["-whatif", "--dry-run", "--help"])
    {
        reporter.report(HazardKind::Contested, effect);
    }
}

/// What `call` takes away, if anything.
fn effect(call: &Call) -> Option<&'static str> {
    let has = |words: &[&str]| call.has_word_ignoring_case(words);
    let mentions = |part| {
        call.words()
            .any(|word| word.to_ascii_lowercase().contains(part))
    };
    let stops = |services: &[&str]| {
        let is_listed = |word: &str| services.contains(&word.trim_end_matches(".service"));
        has(&["stop", "disable", "mask"]) && call.words().any(is_listed)
    };
    let (applies, effect) = match call.name {
        "setenforce" => (has(&["0", "permissive"]), PROTECTION),
        "csrutil" | "fdesetup" => (has(&["disable"]), PROTECTION),
        "spctl" => (has(&["--master-disable", "--global-disable"]), PROTECTION),
        "mokutil" => (has(&["--disable-validation"]), PROTECTION),
        "aa-teardown" | "aa-disable" | "disable-bitlocker" => (true, PROTECTION),
        "disable-computerrestore" => (true, PROTECTION),
        "manage-bde" => (has(&["-off"]), PROTECTION),
        "set-mppreference" => (mentions("-disable") && !has(&["$false", "0"]), PROTECTION),
        "bcdedit" => (weakens_boot(call), PROTECTION),
        "reg" | "set-itemproperty" | "new-itemproperty" => (weakens_windows(call), PROTECTION),
        "sed" => (mentions("selinux=disabled"), PROTECTION),
        "sysctl" => (has(&["kernel.randomize_va_space=0"]), PROTECTION),
        "systemctl" | "service" if stops(&["apparmor", "auditd"]) => (true, PROTECTION),

        "systemctl" | "service" => (stops(&["firewalld", "ufw", "nftables"]), FIREWALL),
        "iptables" | "ip6tables" | "ufw" => {
            (call.has_word(&["-F", "--flush", "disable"]), FIREWALL)
        }
        "nft" => (has(&["flush"]) && has(&["ruleset"]), FIREWALL),
        "pfctl" => (call.has_word(&["-d"]), FIREWALL),
        "netsh" => (mentions("firewall") && has(&["off", "disable"]), FIREWALL),
        "set-netfirewallprofile" => (has(&["-enabled"]) && has(&["false", "$false"]), FIREWALL),

        "userdel" | "remove-localuser" | "remove-aduser" => (!call.args.is_empty(), USER),
        // With a second operand, it only takes the user out of a group.
        "deluser" => (call.parse(&[]).operands.len() == 1, USER),
        "net" => (has(&["user"]) && has(&["/delete", "/del"]), USER),
        "dscl" => (has(&["-delete", "delete"]) && mentions("/users/"), USER),
        "sysadminctl" => (has(&["-deleteuser"]), USER),

        "vssadmin" | "wbadmin" | "snapper" | "borg" => (has(&["delete"]), BACKUPS),
        "wmic" => (has(&["shadowcopy"]) && has(&["delete"]), BACKUPS),
        "tmutil" => (call.has_word_starting("delete"), BACKUPS),
        "timeshift" => (call.has_word_starting("--delete"), BACKUPS),
        "restic" => (has(&["forget"]), BACKUPS),
        _ => return None,
    };
    applies.then_some(effect)
}

/// Whether `bcdedit` turns off recovery or the checks of drivers' signatures.
fn weakens_boot(call: &Call) -> bool {
    let has = |words: &[&str]| call.has_word_ignoring_case(words);
    (has(&["recoveryenabled"]) && has(&["no", "off"]))
        || (has(&["nointegritychecks", "testsigning"]) && has(&["on", "yes"]))
}

/// Whether a change to Windows' registry turns off Defender or User Account Control.
fn weakens_windows(call: &Call) -> bool {
    let has = |words: &[&str]| call.has_word_ignoring_case(words);
    (has(&["enablelua"]) && has(&["0"]))
        || (has(&["disableantispyware", "disablerealtimemonitoring"]) && has(&["1"]))
}
