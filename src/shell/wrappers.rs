//! What stands before the real command: prompts, keywords, `sudo`, a Dockerfile's `RUN`, a workflow's `run:`.

use super::args::{Args, among, program_name};

/// The length of the prompt that `line` starts with.
pub fn prompt_length(line: &str) -> usize {
    let window = &line[..line.floor_char_boundary(100)];
    let window = window.split('\n').next().unwrap_or(window);
    let mut rest = window.trim_start();
    if let Some((_, after)) = rest
        .strip_prefix('(')
        .and_then(|inner| inner.split_once(") "))
    {
        rest = after;
    }
    let until = |marks: &[char]| rest.find(marks).map(|at| &rest[at + 1..]);
    let first = rest.split(' ').next().unwrap_or_default();
    let after = match first {
        "$" | "%" | "❯" | "➜" | "λ" | "»" | ">>>" | "PS>" => Some(&rest[first.len()..]),
        ">" if !rest[1..]
            .trim_start()
            .starts_with(['/', '~', '$', '.', '"']) =>
        {
            Some(&rest[1..])
        }
        "PS" => until(&['>']),
        _ if first.get(1..3) == Some(":\\") && rest.contains('>') && !rest.contains(" >") => {
            until(&['>'])
        }
        _ if first.starts_with('[') && first.contains('@') => {
            until(&[']']).and_then(|after| after.strip_prefix(['$', '#']))
        }
        _ if first.ends_with(['$', '#', '%'])
            && (first.contains('@')
                || first.starts_with(['~', '/'])
                || first.starts_with("bash-")) =>
        {
            Some(&rest[first.len()..])
        }
        _ => None,
    };
    after.map_or(0, |after| window.len() - after.len())
}

pub enum Wrapper {
    /// The command starts this many words on.
    Words(usize),
    /// As `Words`, but a single word there is a whole command line, and with none the input is the script.
    Script(usize),
}

pub fn recognise(words: &[String]) -> Option<Wrapper> {
    let (first, rest) = words.split_first()?;
    let after_options =
        |valued: &str, operands: usize| 1 + Args::leading(rest, valued).first_operand + operands;
    let skip =
        |valued: &str, operands: usize| Some(Wrapper::Words(after_options(valued, operands)));
    match first.as_str() {
        "if" | "then" | "else" | "elif" | "do" | "while" | "until" | "!" | "ONBUILD"
        | "HEALTHCHECK" => {
            return skip("", 0);
        }
        "RUN" | "CMD" | "ENTRYPOINT" => return Some(Wrapper::Script(after_options("", 0))),
        "-" | "@reboot" | "@hourly" | "@daily" | "@weekly" => return Some(Wrapper::Script(1)),
        key if is_script_key(key) => return Some(Wrapper::Script(1)),
        _ if is_schedule(words) => {
            return Some(Wrapper::Words(if words[5] == "root" { 6 } else { 5 }));
        }
        _ => {}
    }
    match &*program_name(first) {
        "sudo" | "doas" | "pkexec" | "run0" | "gsudo" => {
            let args = Args::leading(
                rest,
                "u g p C D h r t U R T user group prompt chdir host role type",
            );
            let start = 1 + args.first_operand;
            match () {
                () if args.has("l list v validate") => None,
                () if args.has("i s login shell") => Some(Wrapper::Script(start)),
                () => Some(Wrapper::Words(start)),
            }
        }
        "env" if !rest.is_empty() => {
            let args = Args::leading(rest, "u C unset chdir");
            Some(if args.has("S") {
                Wrapper::Script
            } else {
                Wrapper::Words
            }(1 + args.first_operand))
        }
        "command" if rest.first().is_some_and(|flag| among(flag, "-v -V")) => None,
        "command" | "builtin" | "nohup" | "setsid" | "busybox" | "toybox" | "unbuffer"
        | "caffeinate" | "fakeroot" | "proxychains" | "proxychains4" | "torsocks" | "rlwrap"
        | "arch" | "noglob" | "stdbuf" | "unshare" | "systemd-run" => skip("", 0),
        "exec" => skip("a", 0),
        "time" => skip("f o", 0),
        "nice" | "ionice" => skip("n c p", 0),
        "sshpass" => skip("p f", 0),
        "strace" | "ltrace" => skip("e o p s", 0),
        "nsenter" => skip("t target", 0),
        "timeout" => skip("s k signal kill-after", 1),
        "chroot" | "taskset" | "chrt" | "gosu" | "su-exec" => skip("", 1),
        "flock" if !rest.iter().take(6).any(|word| word == "-c") => skip("w E", 1),
        "watch" => Some(Wrapper::Script(after_options("n interval", 0))),
        "wsl" if !rest.is_empty() => skip("d u distribution user cd", 0),
        "adb" | "minikube" if rest.first().is_some_and(|word| among(word, "shell ssh")) => {
            Some(Wrapper::Script(2))
        }
        "uv" | "poetry" | "pipenv" | "conda" | "bundle" | "pdm"
            if rest.first().is_some_and(|word| among(word, "run exec")) =>
        {
            let start = 2 + Args::leading(&rest[1..], "n with python").first_operand;
            words
                .get(start)
                .filter(|word| !word.contains("://") && !word.ends_with(".py") && *word != "-")
                .map(|_| Wrapper::Words(start))
        }
        "kubectl" | "oc" | "lxc" | "incus" | "multipass" => rest
            .iter()
            .take(32)
            .position(|word| word == "--")
            .map(|at| Wrapper::Words(at + 2)),
        "docker" | "podman" | "nerdctl" | "docker-compose" => {
            const VALUED: &str = "e v w u p m h l env volume workdir user name network net mount platform env-file entrypoint publish";
            let verb = rest
                .iter()
                .take(2)
                .position(|word| among(word, "run exec"))?;
            let args = Args::leading(&rest[verb + 1..], VALUED);
            (!args.has("privileged")).then_some(Wrapper::Words(verb + args.first_operand + 3))
        }
        _ => None,
    }
}

/// A YAML or JSON key whose value some tool hands to a shell.
fn is_script_key(word: &str) -> bool {
    const KEYS: &str = "run script before_script after_script command cmd commands shell raw args entrypoint install \
        preinstall postinstall prepare build start test clean setup bash pwsh powershell inline ansible.builtin.shell";
    word.strip_suffix(':')
        .is_some_and(|key| among(key, KEYS) || key.ends_with("Command"))
}

/// The five time fields of a crontab line.
fn is_schedule(words: &[String]) -> bool {
    let is_field = |word: &String| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_digit() || b"*/,-".contains(&byte))
    };
    words.len() > 5 && words[..5].iter().all(is_field)
}

/// `NAME=value`, also as PowerShell and systemd units write it.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let length = word
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count();
    let value = word[length..].strip_prefix('=')?;
    (length > 0).then_some((&word[..length], value))
}
