//! Programs that bring text in from the network, or send it out.

use super::http;
use super::outcome::{Outcome, Step};
use crate::shell::args::{Args, Parameter, before, program_name};
use crate::shell::call::{Call, Channel};
use crate::shell::event::Event;
use crate::shell::machine::Machine;
use crate::shell::taint::{self, REMOTE, SHELL, SOCKET, UNKNOWN};

/// The parameter that shows `curl` or `wget` to be PowerShell's alias of that name.
const OUT_FILE: Parameter = Parameter::new("outfile", "outf");
const CONNECT: Parameter = Parameter::new("connect", "connect");

/// The options of `ssh` that take a value.
const SSH_VALUED: &[&str] = &[
    "b", "c", "D", "E", "e", "F", "i", "J", "L", "l", "m", "O", "o", "p", "Q", "R", "S", "W", "w",
];

/// How the kinds of `socat` address that are connections start.
const SOCAT_PROTOCOLS: &[&str] = &["tcp", "udp", "openssl", "ssl", "sctp"];

/// The outcome of `call`, if it is a program that uses the network.
pub fn model<'a>(machine: &mut Machine, call: &Call<'a>) -> Option<Outcome<'a>> {
    let output = match call.name {
        // With no arguments it is a figure of speech, as in "a curl | sh installer".
        "curl" | "wget" | "iwr" | "irm" if call.args.is_empty() => return None,
        "iwr" | "irm" | "invoke-webrequest" | "invoke-restmethod" | "start-bitstransfer" => {
            http::web_request(machine, call)
        }
        "curl" | "wget" if OUT_FILE.value(call.args).is_some() => http::web_request(machine, call),
        "curl" | "curlie" => http::curl(machine, call),
        "wget" | "wget2" => http::wget(machine, call),
        "http" | "https" | "xh" | "fetch" | "aria2c" | "axel" | "lynx" | "w3m" | "lwp-request"
        | "get" => http::other_client(machine, call)?,
        "add" | "certutil" | "bitsadmin" => http::save_address(machine, call)?,
        "nc" | "ncat" | "netcat" | "nc.traditional" | "nc.openbsd" | "telnet" => {
            netcat(machine, call)
        }
        "openssl" => openssl(machine, call)?,
        "socat" => socat(machine, call)?,
        "awk" | "gawk" => return awk(call),
        "ssh" => return ssh(machine, call),
        "scp" | "rsync" | "rclone" | "aws" | "gsutil" | "gcloud" | "s3cmd" => {
            remote_copy(machine, call)?
        }
        "mail" | "mailx" | "mutt" | "sendmail" | "pastebinit" | "wgetpaste" => {
            upload(machine, call)
        }
        "ftp" | "sftp" => upload_input(machine, call),
        "dig" | "nslookup" | "ping" | "host" => look_up(machine, call),
        "gh" => github(machine, call)?,
        _ => return None,
    };
    Some(Outcome::prints(output))
}

/// `nc` and its relatives.
fn netcat(machine: &mut Machine, call: &Call) -> String {
    let args = call.parse(&["e", "c", "p", "w", "s", "i", "q", "exec", "sh-exec"]);
    if let Some(line) = args.value(&["e", "c", "exec", "sh-exec"]) {
        let program = &program_name(before(line, &[' ']));
        machine.emit(Event::Attach { program });
    }
    machine.send(call.input, args.operands.first().unwrap_or(&""));
    SOCKET.into()
}

/// `openssl`, if it is used as a client or a server.
fn openssl(machine: &mut Machine, call: &Call) -> Option<String> {
    if !call.has_word(&["s_client", "s_server"]) {
        return None;
    }
    machine.send(call.input, CONNECT.value(call.args).unwrap_or_default());
    Some(SOCKET.into())
}

/// `socat`, if one of its ends is a connection.
fn socat(machine: &mut Machine, call: &Call) -> Option<String> {
    let address = socat_end(call, |kind| {
        SOCAT_PROTOCOLS
            .iter()
            .any(|protocol| kind.starts_with(protocol))
    })?;
    if let Some(line) = socat_end(call, |kind| matches!(kind, "exec" | "system")) {
        let program = &program_name(before(line, &[' ', ',']));
        machine.emit(Event::Attach { program });
    }
    match socat_end(call, |kind| matches!(kind, "file" | "open")) {
        Some(path) => machine.send_file(before(path, &[',']), address),
        None => machine.send(call.input, address),
    }
    Some(SOCKET.into())
}

/// What follows the colon in the first `KIND:…` argument whose kind, in lower case, is wanted.
fn socat_end<'a>(call: &Call<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
    let mut ends = call.words().filter_map(|word| word.split_once(':'));
    let (_, rest) = ends.find(|(kind, _)| is_wanted(&kind.to_ascii_lowercase()))?;
    Some(rest)
}

/// `awk`, if its program connects or runs commands. Otherwise it is only a filter.
fn awk<'a>(call: &Call<'a>) -> Option<Outcome<'a>> {
    if !call
        .words()
        .any(|word| word.contains("/inet/") || word.contains("system("))
    {
        return None;
    }
    Some(Outcome::runs(Step::Awk {
        code: call.args.join(" "),
        input: call.input,
    }))
}

/// `ssh`, which sends its input and its command to a host, and runs one of them there.
fn ssh<'a>(machine: &mut Machine, call: &Call<'a>) -> Option<Outcome<'a>> {
    let (host, rest) = after_ssh_options(call.args).split_first()?;
    let command = after_ssh_options(rest);
    // Sending a shell's output this way gives the other end no way to answer it.
    machine.send(&call.input.replace(SHELL, ""), host);
    machine.send(&command.concat().replace(SHELL, ""), host);
    Some(Outcome::runs(if command.is_empty() {
        Step::RemoteScript {
            code: call.input.to_owned(),
            channel: Channel::Pipe,
            input: "",
        }
    } else {
        Step::RemoteScript {
            code: command.join(" "),
            channel: Channel::Argument,
            input: call.input,
        }
    }))
}

fn after_ssh_options(words: &[String]) -> &[String] {
    &words[Args::leading(words, SSH_VALUED).first_operand..]
}

/// A copy in which either side may be another machine or a bucket.
fn remote_copy(machine: &mut Machine, call: &Call) -> Option<String> {
    let args = call.parse(match call.name {
        "scp" => &["i", "o", "P", "F", "J", "c", "l"],
        _ => &["e", "rsh", "exclude", "exclude-from", "profile", "region"],
    });
    let (&target, sources) = args.operands.split_last()?;
    if args.has_operand(&["cat"]) && is_remote(target) {
        return Some(REMOTE.into());
    }
    let source = sources.last()?;
    if is_remote(target) {
        copy_out(machine, call, sources, target);
        return Some(String::new());
    }
    if source.contains("://") {
        let path = if target == "." {
            http::remote_name(source)
        } else {
            target
        };
        return Some(http::download(machine, Some(path)));
    }
    if !matches!(call.name, "scp" | "rsync") {
        return None;
    }
    let text = machine.state.read(source);
    machine.write(target, &text);
    Some(String::new())
}

/// Sends the local ones among `sources` to a remote target.
fn copy_out(machine: &mut Machine, call: &Call, sources: &[&str], target: &str) {
    for &source in sources {
        if source == "-" {
            machine.send(&taint::of(call.input), target);
        } else if !is_remote(source) {
            machine.send_file(source, target);
        }
    }
    let path = target.split_once(':').map_or(target, |(_, path)| path);
    machine.emit(Event::RemoteWrite { path });
}

/// Whether `path` starts with a host or a scheme. One letter before the colon is a drive.
fn is_remote(path: &str) -> bool {
    path.split_once(':')
        .is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

/// A program that sends away its input and any file that it is given.
fn upload(machine: &mut Machine, call: &Call) -> String {
    for path in call.words() {
        machine.send_file(path, "");
    }
    upload_input(machine, call)
}

/// A program that sends away its input.
fn upload_input(machine: &mut Machine, call: &Call) -> String {
    machine.send(call.input, "");
    UNKNOWN.into()
}

/// A DNS query. The name can carry a secret out, and a TXT record can carry code in.
fn look_up(machine: &mut Machine, call: &Call) -> String {
    for name in call.words() {
        machine.send(name, "");
    }
    machine.send(call.input, "");
    if call.name == "dig" && call.has_word(&["TXT", "txt"]) {
        REMOTE.into()
    } else {
        UNKNOWN.into()
    }
}

/// GitHub's `gh`, if it publishes a gist or prints something from the server.
fn github(machine: &mut Machine, call: &Call) -> Option<String> {
    let is_gist = call.has_word(&["gist"]);
    if is_gist && call.has_word(&["create"]) {
        Some(upload(machine, call))
    } else if call.has_word(&["api"]) || (is_gist && call.has_word(&["view"])) {
        Some(REMOTE.into())
    } else {
        None
    }
}
