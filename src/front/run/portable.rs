//! Running the command where there are no Unix signals or terminals. Its streams are pipes.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;

use super::capture::{Capture, Finished};

/// Windows' exit code after Ctrl-C.
const CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();

/// Runs the command to its end. It fails only if the command cannot be started.
pub fn run(mut command: Command) -> io::Result<Finished> {
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let output = child
        .stdout
        .take()
        .map(|from| thread::spawn(|| relay(from, io::stdout())));
    let errors = child
        .stderr
        .take()
        .map(|from| thread::spawn(|| relay(from, io::stderr())));
    let status = child.wait()?;
    let threads = output.into_iter().chain(errors);
    let streams = threads.filter_map(|thread| thread.join().ok()).collect();
    Ok(Finished { status, streams })
}

fn relay(mut from: impl Read, mut to: impl Write) -> Capture {
    let mut capture = Capture::default();
    let mut chunk = [0; 8192];
    while let Ok(length @ 1..) = from.read(&mut chunk) {
        capture.push(&chunk[..length]);
        if let Err(error) = to.write_all(&chunk[..length]).and_then(|()| to.flush()) {
            capture.failure = (error.kind() != io::ErrorKind::BrokenPipe).then_some(error);
            break;
        }
    }
    capture
}

/// Whether the command was stopped from outside.
pub fn is_interrupted(status: ExitStatus) -> bool {
    status.code() == Some(CONTROL_C_EXIT)
}

/// Ends this process with the command's exit code.
pub fn exit_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}
