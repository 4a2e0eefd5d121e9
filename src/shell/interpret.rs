//! Commands that run other text: which of their input, arguments or files is the program.

use super::args::{Args, among, file_name, is_parameter, parameter, program_name};
use super::lex::Command;
use super::stream::{self, DECODED, FILE, REMOTE, SHELL, SOCKET, TREE, UNKNOWN, UNREAD};
use super::walk::{Call, Scope};
use super::{Channel, Session};
use crate::finding::rule::Rule;

pub fn is_shell(name: &str) -> bool {
    matches!(
        name,
        "sh" | "bash"
            | "zsh"
            | "dash"
            | "ksh"
            | "ash"
            | "fish"
            | "csh"
            | "tcsh"
            | "mksh"
            | "$shell"
            | "$bash"
    )
}

/// For each language: the options that give the program inline, that take another value, and that run no input.
fn language(name: &str) -> Option<(&'static str, &'static str, &'static str)> {
    Some(
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "python" | "pypy" | "py" | "ipython" | "$python" => ("c", "c m W X", "m V version"),
            "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => (
                "e p eval print",
                "e p r eval print require",
                "c check v version",
            ),
            "perl" => ("e E", "e E M m I F i", "c v"),
            "ruby" | "irb" => ("e", "e r I", "c v version"),
            "php" => ("r R", "r R d c", "l v S version"),
            "lua" | "luajit" | "osascript" | "rscript" | "julia" | "groovy" | "tclsh"
            | "elixir" | "expect" => ("e", "e l", "v version"),
            _ => return None,
        },
    )
}

pub fn is_interpreter(name: &str) -> bool {
    is_shell(name)
        || language(name).is_some()
        || among(
            name,
            "pwsh powershell iex invoke-expression eval source cmd",
        )
}

fn is_stdin(path: &str) -> bool {
    among(path, "- /dev/stdin /dev/fd/0 /proc/self/fd/0")
}

impl Session {
    /// Reports code that nobody has read reaching an interpreter.
    pub(super) fn unread_code(&mut self, code: &str, channel: Channel) {
        match channel {
            _ if code.contains(SOCKET) => self.report(
                Rule::RemoteShell,
                "lets the other end of a connection run commands",
            ),
            _ if !code.contains(REMOTE) => self.report(
                Rule::DecodedExec,
                "runs encoded text that a reviewer cannot read",
            ),
            Channel::File if self.inspected => self.report(
                Rule::Contested,
                "runs a download, and is only as safe as the check before it",
            ),
            Channel::File => self.report(
                Rule::DownloadThenRun,
                "runs a downloaded file that nothing has checked",
            ),
            Channel::Pipe => self.report(Rule::RemotePipe, "pipes a download into an interpreter"),
            Channel::Argument => self.report(Rule::RemoteSubstitution, "runs a download as code"),
            Channel::PowerShell => {
                self.report(Rule::RemotePowershell, "runs a download as PowerShell code")
            }
        }
    }

    pub(super) fn run_file(&mut self, path: &str) {
        if let Some(code) = self.files.get(file_name(path)).cloned() {
            self.run(&code, Channel::File, "");
        }
    }

    /// The command's output, if it is one that runs text.
    pub(super) fn interpreter(&mut self, call: &Call) -> Option<String> {
        let Call { name, args, input } = *call;
        Some(match name {
            _ if is_shell(name) => self.shell(call),
            "eval" => self.run(&args.join(" "), Channel::Argument, input),
            "trap" => self.run(args.first()?, Channel::Argument, ""),
            // PowerShell's `. { … }` gives the block's output, and fish's `source` reads its input.
            "source" if args.first().is_some_and(|block| block.starts_with(UNREAD)) => {
                args[0].clone()
            }
            "source" => self.script_file(args.first().map_or("-", String::as_str), input),
            "iex" | "invoke-expression" => {
                let code: Vec<&str> = args
                    .iter()
                    .map(String::as_str)
                    .filter(|word| !is_parameter(word, "command", 1))
                    .collect();
                let code = if code.is_empty() {
                    input.to_owned()
                } else {
                    code.join(" ")
                };
                self.run(
                    &if code.contains(UNREAD) {
                        stream::marks(&code)
                    } else {
                        code
                    },
                    Channel::PowerShell,
                    "",
                )
            }
            "pwsh" | "powershell" => self.powershell(call),
            "cmd" => match args
                .iter()
                .position(|word| among(&word.to_ascii_lowercase(), "/c /k"))
            {
                Some(at) => self.run(&args[at + 1..].join(" "), Channel::Argument, input),
                None => self.run(input, Channel::Pipe, ""),
            },
            "su" | "runuser" | "flock" | "script" | "sg" | "vagrant" | "nix-shell" => {
                match Args::parse(args, "c command run").value("c command run") {
                    Some(code) => self.run(code, Channel::Argument, input),
                    None if name == "su" => self.run(input, Channel::Pipe, ""),
                    None => return None,
                }
            }
            "at" | "batch" | "crontab" => self.run(input, Channel::Pipe, ""),
            "xargs" | "parallel" => self.xargs(call),
            "find" => self.find(args),
            "start-process" | "saps" | "start" | "invoke-item" | "msiexec" | "java" | "uv" => {
                let path = match name {
                    "java" => parameter(args, "jar", 3),
                    "uv" => args
                        .iter()
                        .skip_while(|word| *word != "run")
                        .skip(1)
                        .find(|word| !word.starts_with("--"))
                        .map(String::as_str),
                    _ => args
                        .iter()
                        .find(|word| !word.starts_with(['-', '/']))
                        .map(String::as_str),
                };
                self.script_file(path?, input)
            }
            _ if language(name).is_some() => self.other_language(call)?,
            // Some wrapper that is not known by name, such as `retry 3 sh -c '…'`.
            _ => {
                let at = args.windows(2).position(|pair| {
                    among(&pair[1], "-c -lc -ec") && is_shell(&program_name(&pair[0]))
                })?;
                if among(name, "echo printf grep rg man git") {
                    return None;
                }
                self.renamed(&args[at], &args[at + 1..], input)
            }
        })
    }

    fn shell(&mut self, call: &Call) -> String {
        let args = Args::leading(call.args, "o O rcfile init-file");
        match args.operands.first() {
            _ if args.has("n version help no-execute") => String::new(),
            Some(code) if args.has("c command") => {
                for (position, value) in call.args[args.first_operand + 1..]
                    .iter()
                    .take(10)
                    .enumerate()
                {
                    self.assign(&position.to_string(), value);
                }
                self.run(
                    code,
                    if self.channel == Channel::Pipe {
                        Channel::Pipe
                    } else {
                        Channel::Argument
                    },
                    call.input,
                )
            }
            Some(path) if !args.has("s") && !is_stdin(path) => self.script_file(path, call.input),
            _ => {
                self.run(call.input, Channel::Pipe, "");
                SHELL.into()
            }
        }
    }

    fn script_file(&mut self, path: &str, input: &str) -> String {
        match path.strip_prefix(FILE) {
            Some(code) => return self.run(code, Channel::Argument, input),
            None if is_stdin(path) => return self.run(input, Channel::Pipe, ""),
            None if path.starts_with("http://") || path.starts_with("https://") => {
                self.report(
                    Rule::Contested,
                    "runs a program straight from a web address",
                );
            }
            // Jenkins writes `sh 'commands'`.
            None if path.contains(' ') => return self.run(path, Channel::Argument, input),
            None => self.run_file(path),
        }
        stream::marks(input)
    }

    fn powershell(&mut self, call: &Call) -> String {
        const VALUED: [(&str, usize); 10] = [
            ("executionpolicy", 2),
            ("ep", 2),
            ("windowstyle", 1),
            ("inputformat", 3),
            ("outputformat", 1),
            ("version", 1),
            ("workingdirectory", 2),
            ("wd", 2),
            ("configurationname", 3),
            ("settingsfile", 3),
        ];
        let mut rest = call.args;
        while let Some((word, after)) = rest.split_first() {
            if is_parameter(word, "encodedcommand", 1) || word.eq_ignore_ascii_case("-ec") {
                self.unread_code(&String::from(DECODED), Channel::PowerShell);
                return UNKNOWN.into();
            } else if is_parameter(word, "file", 1) {
                return after
                    .first()
                    .map(|path| self.script_file(path, call.input))
                    .unwrap_or_default();
            } else if !word.starts_with('-') {
                return self.run(&rest.join(" "), Channel::PowerShell, call.input);
            }
            let takes_value = VALUED
                .iter()
                .any(|&(name, shortest)| is_parameter(word, name, shortest));
            rest = after.get(usize::from(takes_value)..).unwrap_or_default();
        }
        self.run(call.input, Channel::PowerShell, "");
        SHELL.into()
    }

    /// PowerShell's .NET calls, which look like no command.
    pub(super) fn dot_net(&mut self, command: &Command, words: &[String], scope: &Scope) {
        for (word, value) in command
            .words
            .iter()
            .zip(words)
            .filter(|(word, _)| !word.inner.is_empty() && !word.quoted)
        {
            let method = word.text.to_ascii_lowercase();
            if (method.contains("scriptblock]::create") || method.contains(".invokescript"))
                && value.contains(UNREAD)
            {
                self.unread_code(value, Channel::PowerShell);
            } else if method.contains(".downloadfile") {
                let written = &scope.text[word.span.clone()];
                let target = written
                    .rsplit(',')
                    .next()
                    .unwrap_or_default()
                    .trim_matches([' ', '"', '\'', ')']);
                let known = target
                    .strip_prefix('$')
                    .and_then(|name| self.variables.get(name));
                self.write(
                    &known.cloned().unwrap_or_else(|| target.to_owned()),
                    &String::from(REMOTE),
                );
            }
        }
    }

    fn other_language(&mut self, call: &Call) -> Option<String> {
        let (inline, valued, inert) = language(call.name)?;
        let words = match call.args.split_first() {
            Some((verb, rest)) if verb == "run" => rest,
            _ => call.args,
        };
        // In `php -- --flag`, what follows `--` belongs to a program that comes on standard input.
        let own = words
            .iter()
            .position(|word| word == "--")
            .map_or(words, |at| &words[..at]);
        let args = Args::leading(own, valued);
        let mut output = stream::marks(call.input);
        let (code, channel) = match (args.value(inline), args.operands.first()) {
            (Some(code), _) => (code.to_owned(), Channel::Argument),
            _ if args.has(inert) => {
                output.extend((args.value("m") == Some("base64")).then_some(DECODED));
                return Some(output);
            }
            (None, Some(path)) if path.starts_with(FILE) => (self.read(path), Channel::Argument),
            (None, Some(path)) if path.contains("://") => return Some(self.script_file(path, "")),
            (None, Some(path)) if !is_stdin(path) => (self.read(path), Channel::File),
            _ => (call.input.to_owned(), Channel::Pipe),
        };
        if code
            .trim_start_matches([' ', '\n', UNKNOWN])
            .starts_with(UNREAD)
        {
            self.unread_code(&code, channel);
        } else {
            output += &self.deeper(code.len(), |session| session.program(&code, call.input));
        }
        Some(output)
    }

    fn xargs(&mut self, call: &Call) -> String {
        let args = Args::leading(
            call.args,
            "I n P d L s E a j delimiter max-args max-procs arg-file",
        );
        let command = &call.args[args.first_operand..];
        let items = &call.input[..call.input.floor_char_boundary(1024)];
        let slot = args
            .value("I")
            .filter(|slot| !slot.is_empty())
            .unwrap_or("{}");
        let words: Vec<String> = if command.iter().any(|word| word.contains(slot)) {
            self.fill(command, slot, items.trim())
        } else {
            command
                .iter()
                .cloned()
                .chain(items.split_whitespace().map(str::to_owned))
                .collect()
        };
        if command.is_empty() {
            return call.input.to_owned();
        }
        let outer = std::mem::replace(&mut self.channel, Channel::Pipe);
        let output = self.deeper(words.len(), |session| session.call(&words, ""));
        self.channel = outer;
        output
    }

    fn fill(&mut self, command: &[String], slot: &str, item: &str) -> Vec<String> {
        let cost = command
            .iter()
            .map(|word| word.len() + word.matches(slot).count() * item.len())
            .sum();
        if self.spend(cost) {
            command
                .iter()
                .map(|word| word.replace(slot, item))
                .collect()
        } else {
            Vec::new()
        }
    }

    /// An unfiltered `find` stands for everything under its roots, for `-delete`, `-exec` and `xargs` alike.
    fn find(&mut self, args: &[String]) -> String {
        const FILTERS: &str = "-name -iname -path -ipath -wholename -regex -iregex -mtime -mmin -atime -amin -ctime -cmin -newer -size \
            -empty -user -group -uid -gid -nouser -nogroup -perm -lname -xtype -inum -samefile";
        let args = &args[args
            .iter()
            .take_while(|word| among(word, "-H -L -P -x"))
            .count()..];
        let (roots, tests) = args.split_at(
            args.iter()
                .take_while(|word| !word.starts_with(['-', '!']))
                .count(),
        );
        let narrows = |at: usize| {
            among(&tests[at], FILTERS)
                && tests.get(at + 1).is_none_or(|pattern| pattern != "*")
                && !(at > 0 && among(&tests[at - 1], "! -not"))
        };
        let is_filtered = (0..tests.len()).any(narrows);
        let found: Vec<String> = match roots {
            _ if is_filtered => {
                let names = tests
                    .iter()
                    .chain(roots)
                    .filter(|word| super::paths::is_credential(word.trim_matches('*')));
                names
                    .map(|name| name.trim_matches('*').to_owned())
                    .chain([UNKNOWN.into()])
                    .take(1)
                    .collect()
            }
            [] => vec![format!("{TREE}.")],
            _ => roots
                .iter()
                .take(8)
                .map(|root| format!("{TREE}{root}"))
                .collect(),
        };
        let mut output = found.join("\n");
        if tests.iter().any(|word| word == "-delete") {
            self.renamed("rm", &found, "");
        }
        if let Some(at) = tests
            .iter()
            .position(|word| among(word, "-exec -execdir -ok"))
        {
            let command = tests[at + 1..]
                .split(|word| word == ";" || word == "+")
                .next()
                .unwrap_or_default();
            for item in &found {
                let words = self.fill(command, "{}", item);
                output = self.deeper(0, |session| session.call(&words, ""));
            }
        }
        output
    }
}
