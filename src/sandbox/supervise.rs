//! Watching one sandbox to its end, and stopping it at a cap.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::caps::{Cap, Caps, MAX_OUTPUT_BYTES};
use super::processes;

/// How often time and memory are looked at.
const INTERVAL: Duration = Duration::from_millis(50);

/// What came of a run.
#[derive(Debug)]
pub struct Ran {
    pub ending: Ending,
    /// What the script printed, on both streams.
    pub output: String,
    /// What `setup` printed, or bubblewrap.
    pub setup_output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The script ended with this code.
    Exited(i32),
    /// The script never started, since `setup` or the sandbox failed.
    NotStarted,
    Stopped(Cap),
}

/// Why a stream is no longer read.
enum Closed {
    AtItsEnd,
    TooLong,
}

/// Runs bubblewrap. It dies with the thread that starts it, and takes the sandbox along.
pub(super) fn run(mut command: Command, caps: Caps) -> io::Result<Ran> {
    // Whatever our own caller left open would otherwise be open inside.
    #[cfg(unix)]
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let started = Instant::now();
    let (sender, closings) = mpsc::channel();
    let output = child
        .stdout
        .take()
        .map(|stream| collect(stream, sender.clone()));
    let setup_output = child.stderr.take().map(|stream| collect(stream, sender));

    // Bubblewrap itself holds both streams open until the sandbox has ended.
    let mut exceeded = None;
    while exceeded.is_none() {
        exceeded = match closings.recv_timeout(INTERVAL) {
            Err(RecvTimeoutError::Disconnected) if child.try_wait()?.is_some() => break,
            Ok(Closed::AtItsEnd) => None,
            Ok(Closed::TooLong) => Some(Cap::Output),
            _ if started.elapsed() > caps.time => Some(Cap::Time),
            Err(RecvTimeoutError::Timeout) => {
                (processes::memory_under(child.id()) > caps.memory_bytes()).then_some(Cap::Memory)
            }
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(Duration::from_millis(1));
                None
            }
        };
    }
    if exceeded.is_some() {
        child.kill()?;
    }
    let status = child.wait()?;
    // The streams end when the last process that has them does.
    let [output, setup_output] = [output, setup_output].map(|reader| {
        let bytes = reader.and_then(|reader| reader.join().ok());
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    });
    let printed = output.strip_prefix('+');
    let ending = match (exceeded, printed) {
        (Some(cap), _) => Ending::Stopped(cap),
        (None, Some(_)) => Ending::Exited(status.code().unwrap_or(-1)),
        (None, None) => Ending::NotStarted,
    };
    let output = printed.unwrap_or_default().to_owned();
    Ok(Ran {
        ending,
        output,
        setup_output,
    })
}

fn collect(
    mut stream: impl Read + Send + 'static,
    closings: Sender<Closed>,
) -> thread::JoinHandle<Vec<u8>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stream
            .by_ref()
            .take(MAX_OUTPUT_BYTES + 1)
            .read_to_end(&mut bytes);
        let is_too_long = bytes.len() as u64 > MAX_OUTPUT_BYTES;
        let _ = closings.send(if is_too_long {
            Closed::TooLong
        } else {
            Closed::AtItsEnd
        });
        let _ = io::copy(&mut stream, &mut io::sink());
        bytes
    })
}
