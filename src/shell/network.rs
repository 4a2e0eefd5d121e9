//! Commands that bring text in from the network, or send it out.

use std::borrow::Cow;

use super::args::{Args, among, file_name, parameter, program_name};
use super::interpret::is_interpreter;
use super::stream::{self, REMOTE, SECRET, SHELL, SOCKET, UNKNOWN};
use super::walk::Call;
use super::{Channel, Session};
use crate::finding::rule::Rule;

/// Variables that hold a credential for one service, with a word from that service's hosts.
const SERVICE_SECRETS: &[(&str, &str)] = &[
    ("AWS_SECRET_ACCESS_KEY", "amazonaws"),
    ("AWS_SESSION_TOKEN", "amazonaws"),
    ("GITHUB_TOKEN", "github"),
    ("GH_TOKEN", "github"),
    ("NPM_TOKEN", "npm"),
    ("OPENAI_API_KEY", "openai"),
    ("ANTHROPIC_API_KEY", "anthropic"),
    ("SSH_PRIVATE_KEY", " "),
];

impl Session {
    /// The command's output, if it is one that uses the network.
    pub(super) fn network(&mut self, call: &Call) -> Option<String> {
        let Call { name, args, input } = *call;
        let has = |words: &str| args.iter().any(|word| among(word, words));
        Some(match name {
            // With no arguments it is a figure of speech, as in "a curl | sh installer".
            "curl" | "wget" | "iwr" | "irm" if args.is_empty() => return None,
            "iwr" | "irm" | "invoke-webrequest" | "invoke-restmethod" | "start-bitstransfer" => {
                self.web_request(call)
            }
            "curl" | "wget" if parameter(args, "outfile", 4).is_some() => self.web_request(call),
            "curl" | "curlie" => self.curl(call),
            "wget" | "wget2" => self.wget(call),
            "http" | "https" | "xh" | "fetch" | "aria2c" | "axel" | "lynx" | "w3m"
            | "lwp-request" | "get" => {
                let args = Args::parse(args, "o out output");
                let address = *args
                    .operands
                    .iter()
                    .find(|word| word.contains("://") || (name != "get" && word.contains('.')))?;
                self.send(input, address);
                args.operands
                    .iter()
                    .filter_map(|item| item.split_once('@'))
                    .for_each(|(_, path)| self.send(&self.read(path), address));
                let saves = among(name, "fetch aria2c axel") || args.has("d download");
                self.receive(
                    args.value("o out output")
                        .or(saves.then(|| remote_name(address))),
                )
            }
            "add" | "certutil" | "bitsadmin" => {
                let at = args.iter().position(|word| word.contains("://"))?;
                self.inspected = args.iter().any(|word| word.starts_with("--checksum"));
                let target = args.get(at + 1).filter(|path| !path.ends_with('/'));
                self.files.insert(
                    file_name(target.map_or(remote_name(&args[at]), String::as_str)).to_owned(),
                    REMOTE.into(),
                );
                String::new()
            }
            "nc" | "ncat" | "netcat" | "nc.traditional" | "nc.openbsd" | "telnet" => {
                let args = Args::parse(args, "e c p w s i q exec sh-exec");
                let program = args
                    .value("e c exec sh-exec")
                    .map(|line| program_name(line.split(' ').next().unwrap_or(line)));
                self.connect(input, args.operands.first().unwrap_or(&""), program)
            }
            "openssl" if has("s_client s_server") => self.connect(
                input,
                parameter(args, "connect", 7).unwrap_or_default(),
                None,
            ),
            "socat" => {
                let ends = || {
                    args.iter()
                        .filter_map(|word| word.split_once(':'))
                        .map(|(kind, rest)| (kind.to_ascii_lowercase(), rest))
                };
                let (_, address) = ends().find(|(kind, _)| {
                    ["tcp", "udp", "openssl", "ssl", "sctp"]
                        .iter()
                        .any(|net| kind.starts_with(net))
                })?;
                let program = ends()
                    .find(|(kind, _)| among(kind, "exec system"))
                    .and_then(|(_, line)| line.split([' ', ',']).next());
                let file = ends()
                    .find(|(kind, _)| among(kind, "file open"))
                    .map(|(_, path)| self.read(path.split(',').next().unwrap_or(path)));
                self.connect(
                    file.as_deref().unwrap_or(input),
                    address,
                    program.map(program_name),
                )
            }
            "awk" | "gawk"
                if args
                    .iter()
                    .any(|word| word.contains("/inet/") || word.contains("system(")) =>
            {
                self.program(&args.join(" "), input)
            }
            "ssh" => {
                const VALUED: &str = "b c D E e F i J L l m O o p Q R S W w";
                let (host, rest) =
                    args[Args::leading(args, VALUED).first_operand..].split_first()?;
                let command = &rest[Args::leading(rest, VALUED).first_operand..];
                self.send(&input.replace(SHELL, ""), host);
                self.send(&command.concat().replace(SHELL, ""), host);
                // Paths on the other machine are not relative to the folder here.
                let folder = self.folder.take();
                let output = match command {
                    [] => self.run(input, Channel::Pipe, ""),
                    _ => self.run(&command.join(" "), Channel::Argument, input),
                };
                self.folder = folder;
                output
            }
            "scp" | "rsync" | "rclone" | "aws" | "gsutil" | "gcloud" | "s3cmd" => {
                self.remote_copy(call)?
            }
            "mail" | "mailx" | "mutt" | "sendmail" | "pastebinit" | "wgetpaste" | "ftp"
            | "sftp" | "dig" | "nslookup" | "ping" | "host" => {
                let is_lookup = among(name, "dig nslookup ping host");
                for word in args.iter().filter(|_| !name.ends_with("ftp")) {
                    self.send(
                        &if is_lookup {
                            word.clone()
                        } else {
                            self.read(word)
                        },
                        "",
                    );
                }
                self.send(input, "");
                if name == "dig" && has("TXT txt") {
                    REMOTE
                } else {
                    UNKNOWN
                }
                .into()
            }
            "gh" if has("gist") && has("create") => {
                args.iter().for_each(|path| self.send(&self.read(path), ""));
                self.send(input, "");
                UNKNOWN.into()
            }
            "gh" if has("api") || (has("gist") && has("view")) => REMOTE.into(),
            _ => return None,
        })
    }

    /// Text leaves for `address`.
    pub(super) fn send(&mut self, text: &str, address: &str) {
        let host = address
            .split("://")
            .last()
            .unwrap_or(address)
            .split(['/', '?'])
            .next()
            .unwrap_or_default();
        let is_foreign_secret = |(name, service): &(&str, &str)| {
            let is_used = text
                .split('$')
                .skip(1)
                .any(|after| after.trim_start_matches("env:").starts_with(name));
            is_used && !host.contains(service) && !host.starts_with('$')
        };
        if text.contains(SHELL) {
            self.unread_code(&String::from(SOCKET), Channel::Pipe);
        } else if (text.contains(SECRET) || SERVICE_SECRETS.iter().any(is_foreign_secret))
            && !among(
                host.split(':').next().unwrap_or(host),
                "localhost 127.0.0.1",
            )
        {
            self.report(
                Rule::CredentialExfiltration,
                "sends keys, credentials or the environment to another machine",
            );
        }
    }

    fn receive(&mut self, path: Option<&str>) -> String {
        match path.filter(|path| !among(path, "- /dev/stdout /dev/fd/1")) {
            Some(path) => {
                self.write(path, &String::from(REMOTE));
                String::new()
            }
            None => REMOTE.into(),
        }
    }

    fn connect(&mut self, input: &str, address: &str, program: Option<Cow<str>>) -> String {
        if program.is_some_and(|program| is_interpreter(&program)) {
            self.unread_code(&String::from(SOCKET), Channel::Pipe);
        }
        self.send(input, address);
        SOCKET.into()
    }

    fn curl(&mut self, call: &Call) -> String {
        const BODY: &str = "d F data data-binary data-ascii data-raw data-urlencode form json";
        const VALUED: &str = "d F data data-binary data-ascii data-raw data-urlencode form json T upload-file o output H header X request \
            u user A user-agent e b cookie c w m x E K D r C cert key cacert config proto retry max-time connect-timeout netrc-file output-dir";
        let args = Args::parse(call.args, VALUED);
        let address = address(&args);
        let contents = |session: &Self, path: &str| match path.split(';').next().unwrap_or(path) {
            "-" | "." | "/dev/stdin" => stream::marks(call.input),
            path => session.read(path),
        };
        for body in args.values(BODY) {
            let file = body.strip_prefix('@').or_else(|| {
                body.split_once('@')
                    .filter(|(name, _)| !name.contains([' ', '"']))
                    .map(|pair| pair.1)
            });
            let file = file.or_else(|| body.split_once("=<").map(|pair| pair.1));
            self.send(
                &file.map_or_else(|| body.to_owned(), |path| contents(self, path)),
                address,
            );
        }
        args.values("T upload-file")
            .for_each(|path| self.send(&contents(self, path), address));
        // A credential in an authentication header is being used, not taken.
        let is_login = |header: &&str| {
            ["auth", "token", "key"].iter().any(|word| {
                header
                    .split(':')
                    .next()
                    .unwrap_or_default()
                    .to_ascii_lowercase()
                    .contains(word)
            })
        };
        args.values("H header A user-agent")
            .filter(|header| !is_login(header))
            .for_each(|header| self.send(header, address));
        self.send(
            address.split_once('@').map_or(address, |(_, rest)| rest),
            address,
        );
        if args.has("O remote-name remote-name-all") {
            args.operands
                .iter()
                .for_each(|address| drop(self.receive(Some(remote_name(address)))));
            return String::new();
        }
        self.receive(args.value("o output"))
    }

    fn wget(&mut self, call: &Call) -> String {
        let args = Args::parse(
            call.args,
            "O o P t T U output-document post-file body-file post-data body-data header directory-prefix",
        );
        let address = address(&args);
        for path in args.values("post-file body-file") {
            self.send(
                &if among(path, "- /dev/stdin") {
                    stream::marks(call.input)
                } else {
                    self.read(path)
                },
                address,
            );
        }
        args.values("post-data body-data")
            .chain([address])
            .for_each(|text| self.send(text, address));
        self.receive(
            args.value("O output-document")
                .or(Some(remote_name(address))),
        )
    }

    fn web_request(&mut self, call: &Call) -> String {
        let address = call
            .args
            .iter()
            .find(|word| word.contains("://"))
            .map_or("", String::as_str);
        let file = parameter(call.args, "infile", 3).map(|path| self.read(path));
        for text in [
            file.as_deref(),
            parameter(call.args, "body", 1),
            Some(address),
            Some(call.input),
        ]
        .into_iter()
        .flatten()
        {
            self.send(text, address);
        }
        self.receive(
            parameter(call.args, "outfile", 1).or_else(|| parameter(call.args, "destination", 4)),
        )
    }

    fn remote_copy(&mut self, call: &Call) -> Option<String> {
        let args = Args::parse(
            call.args,
            if call.name == "scp" {
                "i o P F J c l"
            } else {
                "e rsh exclude exclude-from profile region"
            },
        );
        let is_remote = |path: &str| {
            path.find(':')
                .is_some_and(|at| at > 1 && !path[..at].contains('/'))
        };
        let (target, sources) = args.operands.split_last()?;
        if args.has_operand("cat") && is_remote(target) {
            return Some(REMOTE.into());
        }
        let source = sources.last()?;
        if is_remote(target) {
            for source in sources.iter().filter(|source| !is_remote(source)) {
                self.send(
                    &if *source == "-" {
                        stream::marks(call.input)
                    } else {
                        self.read(source)
                    },
                    target,
                );
            }
            self.access_write(target.split_once(':').map_or(target, |(_, path)| path));
            Some(String::new())
        } else if source.contains("://") {
            Some(self.receive(Some(if *target == "." {
                remote_name(source)
            } else {
                target
            })))
        } else {
            among(call.name, "scp rsync").then(|| {
                self.write(target, &self.read(source));
                String::new()
            })
        }
    }
}

fn address<'a>(args: &Args<'a>) -> &'a str {
    args.operands
        .iter()
        .find(|word| word.contains("://"))
        .or(args.operands.first())
        .copied()
        .unwrap_or_default()
}

/// The name that a download is saved under.
fn remote_name(address: &str) -> &str {
    file_name(address.split(['?', '#']).next().unwrap_or(address))
}
