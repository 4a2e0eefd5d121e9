//! Running the command on Unix: its streams, its signals and its way of ending.
//!
//! The command keeps our standard input and our process group, so the keyboard, Ctrl-C and Ctrl-Z
//! reach it directly.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{
    SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH,
};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::emulate_default_handler;
use signal_hook::low_level::siginfo::Cause;

use super::capture::{Capture, Finished};
use super::relay::Relay;

const FORWARDED: [i32; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
/// The signals by which a command is stopped from outside, rather than by a fault of its own.
const INTERRUPTIONS: [i32; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGKILL];
/// What a shell adds to a signal's number, to report it as an exit code.
const SIGNAL_BASE: i32 = 128;
/// How long the output of a failed command may go on arriving, as it does through a script's own `tee`.
const GRACE: Duration = Duration::from_millis(250);

/// Runs the command to its end. It fails only if the command cannot be started.
pub fn run(mut command: Command) -> io::Result<Finished> {
    let relays = connect(&mut command)?;
    let (ended, end) = io::pipe()?;
    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD, SIGWINCH])?;
    let mut child = command.spawn()?;
    // This closes our copies of the ends that the command writes to.
    drop(command);
    // Not before now, so that the command inherits those that we were told to ignore.
    for signal in FORWARDED {
        signals.add_signal(signal)?;
    }
    let resizers: Vec<_> = relays.iter().filter_map(Relay::resizer).collect();
    thread::scope(|scope| {
        let ended = &ended;
        let threads: Vec<_> = relays
            .into_iter()
            .map(|relay| scope.spawn(move || relay.run(ended)))
            .collect();
        let status = wait(&mut child, &mut signals, &resizers);
        if status.as_ref().is_ok_and(|status| !status.success()) {
            wait_for_late_output(&threads);
        }
        drop(end);
        signals.pending().for_each(drop);
        // With the command gone, a signal is meant for us.
        thread::spawn(move || {
            signals
                .forever()
                .for_each(|it| drop(emulate_default_handler(it.signal)))
        });
        let streams = threads.into_iter().filter_map(|thread| thread.join().ok());
        Ok(Finished {
            status: status?,
            streams: streams.collect(),
        })
    })
}

/// Gives the command its output streams. Two that go to one place stay one, which keeps their order.
fn connect(command: &mut Command) -> io::Result<Vec<Relay>> {
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    let errors = io::stderr().as_fd().try_clone_to_owned()?;
    if errors.is_terminal() {
        // A pager would wait for keys on our terminal, where none arrive.
        command.env("PAGER", "cat").env("GIT_PAGER", "cat");
    }
    let is_one_place = identity(&output)? == identity(&errors)?;
    let (relay, writer) = Relay::to(output)?;
    if is_one_place {
        command.stdout(writer.try_clone()?).stderr(writer);
        return Ok(vec![relay]);
    }
    let (error_relay, error_writer) = Relay::to(errors)?;
    command.stdout(writer).stderr(error_writer);
    Ok(vec![relay, error_relay])
}

fn identity(stream: &OwnedFd) -> io::Result<impl PartialEq + use<>> {
    let found = rustix::fs::fstat(stream)?;
    Ok((found.st_dev, found.st_ino))
}

/// Waits for the command, and passes on to it the signals that only we were sent.
fn wait(
    child: &mut Child,
    signals: &mut SignalsInfo<WithOrigin>,
    resizers: &[impl Fn()],
) -> io::Result<ExitStatus> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for received in signals.wait() {
            let is_from_keyboard = matches!(received.signal, SIGINT | SIGQUIT)
                && !matches!(received.cause, Cause::Sent(_));
            if received.signal == SIGWINCH {
                resizers.iter().for_each(|resize| resize());
            }
            if received.signal != SIGCHLD
                && !is_from_keyboard
                && let Some(signal) = Signal::from_named_raw(received.signal)
            {
                // It may have ended meanwhile.
                let _ = kill_process(Pid::from_child(child), signal);
            }
        }
    }
}

fn wait_for_late_output(relays: &[ScopedJoinHandle<Capture>]) {
    let started = Instant::now();
    while !relays.iter().all(ScopedJoinHandle::is_finished) && started.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Whether the command was stopped from outside, as a signal or a shell's exit code says.
pub fn is_interrupted(status: ExitStatus) -> bool {
    let signal = status
        .signal()
        .or(status.code().map(|code| code - SIGNAL_BASE));
    // The kernel kills a command that is out of memory, and a shell then says so.
    signal.is_some_and(|signal| INTERRUPTIONS.contains(&signal))
        && status.code() != Some(SIGNAL_BASE + SIGKILL)
}

/// Ends this process as the command ended: with its exit code, or by its signal.
pub fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // A core file of ours would replace the command's.
        let none = rustix::process::Rlimit {
            current: Some(0),
            maximum: Some(0),
        };
        let _ = rustix::process::setrlimit(rustix::process::Resource::Core, none);
        let _ = emulate_default_handler(signal);
        if signal == SIGKILL {
            let _ = signal_hook::low_level::raise(signal);
        }
        std::process::exit(SIGNAL_BASE + signal);
    }
    std::process::exit(status.code().unwrap_or(1))
}
