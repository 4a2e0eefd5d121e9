//! What stands before the real command: assignments, keywords, `sudo`, a Dockerfile's `RUN`, a
//! workflow's `run:`. They are stripped once here, for every hazard.

use crate::shell::args::{Args, Assignment, program_name};

/// The time fields of a crontab line.
const SCHEDULE_FIELDS: usize = 5;
/// How many arguments are searched for the `-c` of `flock`. The limit keeps a long run of wrappers
/// from taking quadratic time.
const MAX_FLOCK_ARGS: usize = 6;
/// How many arguments are searched for the `--` of `kubectl exec`, for the same reason.
const MAX_EXEC_ARGS: usize = 32;

/// The YAML and JSON keys whose value some tool hands to a shell.
#[rustfmt::skip]
const SCRIPT_KEYS: &[&str] = &[
    "run", "script", "before_script", "after_script", "command", "cmd", "commands", "shell", "raw",
    "args", "entrypoint", "install", "preinstall", "postinstall", "prepare", "build", "start",
    "test", "clean", "setup", "bash", "pwsh", "powershell", "inline", "ansible.builtin.shell",
];

/// The options of `sudo` that take a value.
const SUDO_VALUED: &[&str] = &[
    "u", "g", "p", "C", "D", "h", "r", "t", "U", "R", "T", "user", "group", "prompt", "chdir",
    "host", "role", "type",
];

/// The options of `docker run` and `docker exec` that take a value.
const DOCKER_VALUED: &[&str] = &[
    "e",
    "v",
    "w",
    "u",
    "p",
    "m",
    "h",
    "l",
    "env",
    "volume",
    "workdir",
    "user",
    "name",
    "network",
    "net",
    "mount",
    "platform",
    "env-file",
    "entrypoint",
    "publish",
];

/// Programs that take options, then a fixed number of operands, and then a command.
struct Launcher {
    names: &'static [&'static str],
    /// The options that take a value.
    valued: &'static [&'static str],
    operands: usize,
}

#[rustfmt::skip]
const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: &[
            "command", "builtin", "nohup", "setsid", "busybox", "toybox", "unbuffer", "caffeinate",
            "fakeroot", "proxychains", "proxychains4", "torsocks", "rlwrap", "arch", "noglob",
            "stdbuf", "unshare", "systemd-run",
        ],
        valued: &[],
        operands: 0,
    },
    Launcher { names: &["exec"], valued: &["a"], operands: 0 },
    Launcher { names: &["time"], valued: &["f", "o"], operands: 0 },
    Launcher { names: &["nice", "ionice"], valued: &["n", "c", "p"], operands: 0 },
    Launcher { names: &["sshpass"], valued: &["p", "f"], operands: 0 },
    Launcher { names: &["strace", "ltrace"], valued: &["e", "o", "p", "s"], operands: 0 },
    Launcher { names: &["nsenter"], valued: &["t", "target"], operands: 0 },
    Launcher { names: &["wsl"], valued: &["d", "u", "distribution", "user", "cd"], operands: 0 },
    Launcher { names: &["timeout"], valued: &["s", "k", "signal", "kill-after"], operands: 1 },
    Launcher { names: &["chroot", "taskset", "chrt", "gosu", "su-exec"], valued: &[], operands: 1 },
    Launcher { names: &["flock"], valued: &["w", "E"], operands: 1 },
];

/// What a command's first words turn out to be.
pub enum Prefix<'a> {
    /// One word that sets a variable.
    Assignment(Assignment<'a>),
    /// A systemd unit's `ExecStart=program`, which the program's arguments follow.
    ExecStart { program: &'a str },
    /// A wrapper around the command with these words.
    Command(&'a [String]),
    /// A wrapper that hands this line to a shell.
    Line(&'a str),
    /// A wrapper that hands its input to a shell.
    Stdin,
}

/// The outermost prefix of `words`, or `None` if they start with the real command.
pub fn prefix(words: &[String]) -> Option<Prefix<'_>> {
    let (first, rest) = words.split_first()?;
    if let Some(assignment) = Assignment::parse(first) {
        if assignment.name.starts_with("ExecStart") {
            return Some(Prefix::ExecStart {
                program: assignment.value,
            });
        }
        return Some(Prefix::Assignment(assignment));
    }
    match first.as_str() {
        "if" | "then" | "else" | "elif" | "do" | "while" | "until" | "!" | "ONBUILD"
        | "HEALTHCHECK" => Some(Prefix::Command(after_options(rest, &[]))),
        "RUN" => Some(shell_or_stdin(after_options(rest, &[]))),
        "CMD" | "ENTRYPOINT" => Some(shell(after_options(rest, &[]))),
        "-" | "@reboot" | "@hourly" | "@daily" | "@weekly" => Some(shell(rest)),
        key if is_script_key(key) => Some(shell(rest)),
        _ => crontab_line(words).or_else(|| wrapper(&program_name(first), rest)),
    }
}

/// A command's words without the assignments and the wrappers before its program.
pub fn unwrapped(mut words: &[String]) -> &[String] {
    loop {
        match prefix(words) {
            Some(Prefix::Assignment(_)) => words = &words[1..],
            Some(Prefix::Command(command)) => words = command,
            _ => return words,
        }
    }
}

/// The prefix that the program `name` is, given its arguments.
fn wrapper<'a>(name: &str, args: &'a [String]) -> Option<Prefix<'a>> {
    let verb = args.first().map(String::as_str);
    match (name, verb) {
        // Used in these ways, they wrap nothing.
        ("env" | "wsl", None) | ("command", Some("-v" | "-V")) => None,
        ("flock", _) if args.iter().take(MAX_FLOCK_ARGS).any(|word| word == "-c") => None,

        ("sudo" | "doas" | "pkexec" | "run0" | "gsudo", _) => sudo(name, args),
        ("env", _) => Some(env(args)),
        ("watch", _) => Some(shell(after_options(args, &["n", "interval"]))),
        ("adb" | "minikube", Some("shell" | "ssh")) => Some(shell(&args[1..])),
        ("uv" | "poetry" | "pipenv" | "conda" | "bundle" | "pdm", Some("run" | "exec")) => {
            project_runner(&args[1..])
        }
        ("kubectl" | "oc" | "lxc" | "incus" | "multipass", _) => {
            let dashes = args
                .iter()
                .take(MAX_EXEC_ARGS)
                .position(|word| word == "--")?;
            Some(Prefix::Command(&args[dashes + 1..]))
        }
        ("docker" | "podman" | "nerdctl" | "docker-compose", _) => docker(args),
        _ => {
            let launcher = LAUNCHERS
                .iter()
                .find(|launcher| launcher.names.contains(&name))?;
            let operands = after_options(args, launcher.valued);
            Some(Prefix::Command(
                operands.get(launcher.operands..).unwrap_or_default(),
            ))
        }
    }
}

/// `words` from the first operand on.
fn after_options<'a>(words: &'a [String], valued: &[&str]) -> &'a [String] {
    &words[Args::leading(words, valued).first_operand..]
}

/// A wrapper for which a single word is a whole command line. In JSON, a comma may follow it.
fn shell(command: &[String]) -> Prefix<'_> {
    match command {
        [line] => Prefix::Line(line.trim_end_matches(',')),
        _ => Prefix::Command(command),
    }
}

/// As [`shell`], for a wrapper that runs its input if it is given no command.
fn shell_or_stdin(command: &[String]) -> Prefix<'_> {
    if command.is_empty() {
        Prefix::Stdin
    } else {
        shell(command)
    }
}

/// `sudo` and its relatives, unless they are only asked what is allowed.
fn sudo<'a>(name: &str, words: &'a [String]) -> Option<Prefix<'a>> {
    let args = Args::leading(words, SUDO_VALUED);
    let command = &words[args.first_operand..];
    if args.has(&["l", "list", "v", "validate"]) {
        None
    } else if !args.has(&["i", "s", "login", "shell"]) {
        Some(Prefix::Command(command))
    } else if name == "sudo" {
        Some(shell_or_stdin(command))
    } else {
        Some(shell(command))
    }
}

/// `env`, which splits a command line if it is given `-S`.
fn env(words: &[String]) -> Prefix<'_> {
    let args = Args::leading(words, &["u", "C", "unset", "chdir"]);
    let command = &words[args.first_operand..];
    if args.has(&["S"]) {
        shell(command)
    } else {
        Prefix::Command(command)
    }
}

/// What follows `uv run` and the like, unless it is a script, which they run themselves.
fn project_runner(words: &[String]) -> Option<Prefix<'_>> {
    let command = after_options(words, &["n", "with", "python"]);
    let program = command.first()?;
    if program.contains("://") || program.ends_with(".py") || program == "-" {
        return None;
    }
    Some(Prefix::Command(command))
}

/// `docker run` and `docker exec`. A privileged one is left whole, since it is a hazard itself.
fn docker(words: &[String]) -> Option<Prefix<'_>> {
    // The verb may be second, as in `docker compose run`.
    let verb = words
        .iter()
        .take(2)
        .position(|word| word == "run" || word == "exec")?;
    let words = &words[verb + 1..];
    let args = Args::leading(words, DOCKER_VALUED);
    if args.has(&["privileged"]) {
        return None;
    }
    let after_image = words.get(args.first_operand + 1..);
    Some(Prefix::Command(after_image.unwrap_or_default()))
}

fn is_script_key(word: &str) -> bool {
    word.strip_suffix(':')
        .is_some_and(|key| SCRIPT_KEYS.contains(&key) || key.ends_with("Command"))
}

/// The schedule of a crontab line, and the user that a system crontab puts after it.
fn crontab_line(words: &[String]) -> Option<Prefix<'_>> {
    let (schedule, command) = words.split_at_checked(SCHEDULE_FIELDS)?;
    if !schedule.iter().all(|field| is_time_field(field)) {
        return None;
    }
    match command {
        [] => None,
        [user, command @ ..] if user == "root" => Some(Prefix::Command(command)),
        _ => Some(Prefix::Command(command)),
    }
}

fn is_time_field(word: &str) -> bool {
    !word.is_empty()
        && word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"*/,-".contains(&byte))
}
