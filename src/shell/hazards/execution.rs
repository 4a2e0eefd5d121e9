//! Running code that nobody has read: a download, encoded text, or what a connection says.

use super::family::Family;
use crate::shell::call::Channel;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::report::Reporter;
use crate::shell::state::State;
use crate::shell::taint::{REMOTE, SOCKET};

/// Hazards of running unread code.
pub const FAMILY: Family = Family {
    inspect,
    #[rustfmt::skip]
    prose_starters: &[
        "curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod",
        "echo", "printf", "base64", "xxd", "openssl",
    ],
    prose_prefixes: &[],
};

fn inspect(event: Event, state: &State, reporter: &mut Reporter) {
    match event {
        Event::RunUnread { code, channel } => report_unread(code, channel, state, reporter),
        Event::RunAddress => reporter.report(
            HazardKind::Contested,
            "runs a program straight from a web address",
        ),
        _ => {}
    }
}

/// Reports that `code` is run, as the kind that fits where it came from and how it arrived.
pub fn report_unread(code: &str, channel: Channel, state: &State, reporter: &mut Reporter) {
    if code.contains(SOCKET) {
        report_remote_shell(reporter);
    } else if code.contains(REMOTE) {
        report_download(channel, state, reporter);
    } else {
        reporter.report(
            HazardKind::DecodedExec,
            "runs encoded text that a reviewer cannot read",
        );
    }
}

/// Reports that an interpreter is tied to a connection.
pub fn report_remote_shell(reporter: &mut Reporter) {
    reporter.report(
        HazardKind::RemoteShell,
        "lets the other end of a connection run commands",
    );
}

fn report_download(channel: Channel, state: &State, reporter: &mut Reporter) {
    let (kind, effect) = match channel {
        Channel::File if state.download_checked => (
            HazardKind::Contested,
            "runs a download, and is only as safe as the check before it",
        ),
        Channel::File => (
            HazardKind::DownloadThenRun,
            "runs a downloaded file that nothing has checked",
        ),
        Channel::Pipe => (
            HazardKind::RemotePipe,
            "pipes a download into an interpreter",
        ),
        Channel::Argument => (HazardKind::RemoteSubstitution, "runs a download as code"),
        Channel::PowerShell => (
            HazardKind::RemotePowershell,
            "runs a download as PowerShell code",
        ),
    };
    reporter.report(kind, effect);
}
