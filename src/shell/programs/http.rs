//! Web clients: what they upload, and where the download goes. Each model returns the output.

use crate::shell::args::{Args, Parameter, before};
use crate::shell::call::Call;
use crate::shell::machine::Machine;
use crate::shell::paths::file_name;
use crate::shell::taint::{self, REMOTE};

/// The options of `curl` whose value is the request's body.
#[rustfmt::skip]
const CURL_BODY: &[&str] = &[
    "d", "F", "data", "data-binary", "data-ascii", "data-raw", "data-urlencode", "form", "json",
];

/// All the options of `curl` that take a value.
#[rustfmt::skip]
const CURL_VALUED: &[&str] = &[
    "d", "F", "data", "data-binary", "data-ascii", "data-raw", "data-urlencode", "form", "json",
    "T", "upload-file", "o", "output", "H", "header", "X", "request", "u", "user", "A",
    "user-agent", "e", "b", "cookie", "c", "w", "m", "x", "E", "K", "D", "r", "C", "cert", "key",
    "cacert", "config", "proto", "retry", "max-time", "connect-timeout", "netrc-file", "output-dir",
];

/// The options of `wget` that take a value.
#[rustfmt::skip]
const WGET_VALUED: &[&str] = &[
    "O", "o", "P", "t", "T", "U", "output-document", "post-file", "body-file", "post-data",
    "body-data", "header", "directory-prefix",
];

const IN_FILE: Parameter = Parameter::new("infile", "inf");
const BODY: Parameter = Parameter::new("body", "b");
const OUT_FILE: Parameter = Parameter::new("outfile", "o");
const DESTINATION: Parameter = Parameter::new("destination", "dest");

/// `curl`, which prints the download unless told to save it.
pub fn curl(machine: &mut Machine, call: &Call) -> String {
    let args = call.parse(CURL_VALUED);
    let address = address(&args);
    for body in args.values(CURL_BODY) {
        match body_file(body) {
            Some(path) => curl_upload(machine, call, path, address),
            None => machine.send(body, address),
        }
    }
    for path in args.values(&["T", "upload-file"]) {
        curl_upload(machine, call, path, address);
    }
    // A credential in an authentication header, or before the host, is being used and not taken.
    for header in args.values(&["H", "header", "A", "user-agent"]) {
        if !is_authentication(header) {
            machine.send(header, address);
        }
    }
    let without_login = address.split_once('@').map_or(address, |(_, rest)| rest);
    machine.send(without_login, address);

    if args.has(&["O", "remote-name", "remote-name-all"]) {
        for address in &args.operands {
            download(machine, Some(remote_name(address)));
        }
        return String::new();
    }
    download(machine, args.value(&["o", "output"]))
}

/// The file that a body of the form `@path`, `name=@path` or `name=<path` is read from.
fn body_file(body: &str) -> Option<&str> {
    if let Some((name, path)) = body.split_once('@')
        && !name.contains([' ', '"'])
    {
        return Some(path);
    }
    body.split_once("=<").map(|(_, path)| path)
}

/// Sends a file or standard input. The path may have attributes after it, as in `a.txt;type=…`.
fn curl_upload(machine: &mut Machine, call: &Call, path: &str, address: &str) {
    match before(path, &[';']) {
        "-" | "." | "/dev/stdin" => machine.send(&taint::of(call.input), address),
        path => machine.send_file(path, address),
    }
}

fn is_authentication(header: &str) -> bool {
    let name = before(header, &[':']).to_ascii_lowercase();
    ["auth", "token", "key"]
        .iter()
        .any(|word| name.contains(word))
}

/// `wget`, which saves the download unless told to print it.
pub fn wget(machine: &mut Machine, call: &Call) -> String {
    let args = call.parse(WGET_VALUED);
    let address = address(&args);
    for path in args.values(&["post-file", "body-file"]) {
        match path {
            "-" | "/dev/stdin" => machine.send(&taint::of(call.input), address),
            _ => machine.send_file(path, address),
        }
    }
    for body in args.values(&["post-data", "body-data"]) {
        machine.send(body, address);
    }
    machine.send(address, address);
    let path = args
        .value(&["O", "output-document"])
        .unwrap_or(remote_name(address));
    download(machine, Some(path))
}

/// PowerShell's `Invoke-WebRequest` and its relatives.
pub fn web_request(machine: &mut Machine, call: &Call) -> String {
    let address = call
        .words()
        .find(|word| word.contains("://"))
        .unwrap_or_default();
    if let Some(path) = IN_FILE.value(call.args) {
        machine.send_file(path, address);
    }
    if let Some(body) = BODY.value(call.args) {
        machine.send(body, address);
    }
    machine.send(address, address);
    machine.send(call.input, address);
    download(
        machine,
        OUT_FILE.value(call.args).or(DESTINATION.value(call.args)),
    )
}

/// HTTPie and the less common clients. Their names are ordinary words too, so without an address
/// this is not taken for one.
pub fn other_client(machine: &mut Machine, call: &Call) -> Option<String> {
    const OUTPUT: &[&str] = &["o", "out", "output"];
    let args = call.parse(OUTPUT);
    let is_address =
        |word: &&str| word.contains("://") || (call.name != "get" && word.contains('.'));
    let address = args.operands.iter().copied().find(is_address)?;
    machine.send(call.input, address);
    for item in &args.operands {
        if let Some((_, path)) = item.split_once('@') {
            machine.send_file(path, address);
        }
    }
    let saves = matches!(call.name, "fetch" | "aria2c" | "axel") || args.has(&["d", "download"]);
    let path = match args.value(OUTPUT) {
        None if saves => Some(remote_name(address)),
        named => named,
    };
    Some(download(machine, path))
}

/// A Dockerfile's `ADD`, and the Windows tools that also take an address and then a path.
pub fn save_address(machine: &mut Machine, call: &Call) -> Option<String> {
    let at = call.words().position(|word| word.contains("://"))?;
    let path = match call.args.get(at + 1) {
        Some(path) if !path.ends_with('/') => path,
        _ => remote_name(&call.args[at]),
    };
    machine.state.download_checked = call.has_word_starting("--checksum");
    machine.state.set_file(path, &String::from(REMOTE));
    Some(String::new())
}

/// Saves a download at `path`, or returns it as output if there is no path.
pub fn download(machine: &mut Machine, path: Option<&str>) -> String {
    match path {
        None | Some("-" | "/dev/stdout" | "/dev/fd/1") => REMOTE.into(),
        Some(path) => {
            machine.write(path, &String::from(REMOTE));
            String::new()
        }
    }
}

/// The name that a download is saved under by default.
pub fn remote_name(address: &str) -> &str {
    file_name(before(address, &['?', '#']))
}

/// The operand that has a scheme, or else the first.
fn address<'a>(args: &Args<'a>) -> &'a str {
    let with_scheme = args.operands.iter().find(|word| word.contains("://"));
    with_scheme
        .or(args.operands.first())
        .copied()
        .unwrap_or_default()
}
