//! `pitfall run` is not to be noticed: streams, signals and status are the command's own.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use super::scene::*;
use crate::support::eventually;

#[test]
fn input_and_bytes_that_are_no_text_pass_unchanged() {
    let app = application();
    let bytes: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    app.write("in", &bytes);
    shell(&app, "$0 run -- sh -c 'tee /dev/stderr' < in > out 2> err").exits(0);
    for name in ["out", "err"] {
        assert!(
            std::fs::read(app.root().join(name)).unwrap() == bytes,
            "{name} differs"
        );
    }
}

#[test]
fn two_streams_to_one_place_keep_their_order() {
    let line = "$0 run -- sh -c 'for n in $(seq 200); do echo a; echo b >&2; done' 2>&1";
    assert_eq!(
        shell(&application(), line).exits(0).out,
        "a\nb\n".repeat(200)
    );
}

#[test]
fn the_command_s_options_are_its_own() {
    let ran = application().run(&["run", "echo", "--root", "--help"]);
    assert_eq!(ran.exits(0).out, "--root --help\n");
}

#[test]
fn a_command_that_cannot_be_started_exits_as_in_a_shell() {
    let app = application();
    app.run(&["run", "--", "no-such-program"])
        .exits(127)
        .says("cannot run `no-such-program`");
    app.run(&["run", "--", "make all"]).exits(127).says("sh -c");
    app.write("plain", "");
    app.run(&["run", "--", "./plain"]).exits(126);
}

#[test]
fn death_by_a_signal_is_death_by_that_signal() {
    let app = application();
    for signal in [
        Signal::TERM,
        Signal::KILL,
        Signal::SEGV,
        Signal::PIPE,
        Signal::INT,
    ] {
        let line = format!("ulimit -c 0; kill -{} $$", signal.as_raw());
        let status = app
            .command(&["run", "--", "sh", "-c", &line])
            .status()
            .unwrap();
        assert_eq!(status.signal(), Some(signal.as_raw()));
    }
}

#[test]
fn a_signal_sent_to_us_reaches_the_command() {
    let app = application();
    for (name, signal) in [
        ("TERM", Signal::TERM),
        ("INT", Signal::INT),
        ("USR1", Signal::USR1),
    ] {
        let line = format!(
            "trap 'echo caught; exit 0' {name}; echo ready; for n in $(seq 600); do sleep 0.1; done; exit 9"
        );
        let mut child = app
            .command(&["run", "--", "sh", "-c", &line])
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), "caught");
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    let line = "trap '' HUP; $0 run -- sh -c 'kill -HUP $$; echo alive'";
    assert_eq!(shell(&application(), line).exits(0).out, "alive\n");
}

#[test]
fn a_reader_that_leaves_ends_the_command() {
    let ran = shell(&application(), "$0 run -- yes | head -n 1").exits(0);
    assert_eq!((&*ran.out, &*ran.err), ("y\n", ""));
}

#[test]
fn what_the_command_leaves_running_is_not_waited_for_and_keeps_its_output() {
    let app = application();
    let server = "for n in $(seq 600); do test -f go && break; sleep 0.1; done; echo late";
    app.write("start", format!("({server}) &\necho early"));
    shell(&app, "$0 run -- sh start > log 2>&1").exits(0);
    assert_eq!(app.read("log"), "early\n");
    app.write("go", "");
    eventually(|| app.read("log") == "early\nlate\n");
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;
    use crate::support::pty::Session;

    #[test]
    fn output_that_cannot_be_written_is_a_failure() {
        shell(&application(), "$0 run -- echo hello > /dev/full")
            .exits(2)
            .says("No space left");
    }

    #[test]
    fn memory_does_not_grow_with_the_output() {
        let peak = "grep VmHWM /proc/$PPID/status >&2";
        let line = format!("$0 run -- sh -c 'head -c 300000000 /dev/zero; {peak}' > /dev/null");
        let said = shell(&application(), &line).exits(0).err;
        let kibibytes: usize = said.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!(kibibytes < 60_000, "{said}");
    }

    #[test]
    fn on_a_terminal_the_command_has_one_and_its_colours_do_not_hide_the_error() {
        let (app, _team) = with_team(&[""]);
        let coloured = "\\033[31mfatal:\\033[0m E0001 happened\\n";
        app.write("script", format!("read answer; test -t 1 && test -t 2 && stty size <&2 && printf '{coloured}'; exit $answer"));
        let mut session = Session::start(&app, "stty rows 31 cols 97; $0 run -- sh script");
        session.send("5\n");
        session.expect("31 97\r\n\x1b[31mfatal:\x1b[0m E0001 happened\r\n");
        session.expect(FIX);
        session.ends_with(5);
    }

    #[test]
    fn ctrl_c_reaches_the_command_once() {
        let app = application();
        let script = "trap 'echo caught >> log' INT; echo ready; for n in $(seq 600); do test -f log && break; sleep 0.1; done; sleep 0.3";
        app.write("script", script);
        let mut session = Session::start(&app, "trap : INT; $0 run -- sh script");
        session.expect("ready");
        session.send("\x03");
        session.ends_with(0);
        assert_eq!(app.read("log"), "caught\n");
    }
}
