//! Passing a command's output on to where ours goes, through a pipe or a terminal of our own.

use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal, PipeReader};
use std::os::fd::OwnedFd;
use std::os::unix::fs::OpenOptionsExt;
use std::process::{Command, Stdio};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::OFlags;
use rustix::io::{Errno, FdFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

use super::capture::Capture;

const CHUNK_BYTES: usize = 64 * 1024;
/// The most that a pipe can hold, and so that a command can leave unread as it ends.
const MAX_BACKLOG_BYTES: usize = 1024 * 1024;

/// The way from a command to one of our own streams.
pub(super) struct Relay {
    reader: OwnedFd,
    destination: OwnedFd,
}

impl Relay {
    /// A relay to `destination`, and the end for the command to write to. That end is a terminal
    /// if the destination is one, so that the command keeps its colours and its progress bars.
    pub fn to(destination: OwnedFd) -> io::Result<(Self, OwnedFd)> {
        let terminal = destination
            .is_terminal()
            .then(|| terminal_like(&destination).ok());
        let (reader, writer) = match terminal.flatten() {
            Some(ends) => ends,
            None => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
        };
        Ok((
            Self {
                reader,
                destination,
            },
            writer,
        ))
    }

    /// A function that gives our terminal the size of the real one. `None` for a pipe, whose
    /// reading end must have no second owner.
    pub fn resizer(&self) -> Option<impl Fn() + Send + use<>> {
        let ours = self
            .reader
            .is_terminal()
            .then(|| self.reader.try_clone().ok())??;
        let real = self.destination.try_clone().ok()?;
        Some(move || {
            let _ = termios::tcgetwinsize(&real).map(|size| termios::tcsetwinsize(&ours, size));
        })
    }

    /// Passes output on until it ends or, once `ended` closes, until none is waiting.
    pub fn run(self, ended: &PipeReader) -> Capture {
        let mut capture = Capture::default();
        let mut chunk = vec![0; CHUNK_BYTES];
        let mut backlog = 0;
        loop {
            let mut waited = [
                PollFd::new(&self.reader, PollFlags::IN),
                PollFd::new(ended, PollFlags::IN),
            ];
            // A signal may interrupt the wait, and then neither is ready.
            let _ = poll(&mut waited, None);
            let [has_output, has_ended] = waited.map(|it| !it.revents().is_empty());
            if has_ended && (backlog > MAX_BACKLOG_BYTES || !self.has_output()) {
                self.hand_over();
                return capture;
            }
            if !has_output {
                continue;
            }
            // A terminal whose other end has closed gives an error, where a pipe gives nothing.
            let length = rustix::io::retry_on_intr(|| rustix::io::read(&self.reader, &mut chunk))
                .unwrap_or(0);
            if length == 0 {
                return capture;
            }
            capture.push(&chunk[..length]);
            backlog += if has_ended { length } else { 0 };
            // Returning closes the pipe, so the command learns of it as it would without us.
            if let Err(error) = self.write(&chunk[..length]) {
                capture.failure = (error != Errno::PIPE).then(|| error.into());
                return capture;
            }
        }
    }

    fn has_output(&self) -> bool {
        let mut waited = [PollFd::new(&self.reader, PollFlags::IN)];
        poll(&mut waited, Some(&Default::default())) != Ok(0)
    }

    /// Writes all of the bytes, also to a stream that another process has made non-blocking.
    fn write(&self, mut bytes: &[u8]) -> Result<(), Errno> {
        while !bytes.is_empty() {
            match rustix::io::write(&self.destination, bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR | Errno::AGAIN) => {
                    let _ = poll(&mut [PollFd::new(&self.destination, PollFlags::OUT)], None);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Leaves the rest to `cat`. The command has started something that lives on, such as a server.
    /// Waiting for that could take for ever, and closing its output could kill it.
    fn hand_over(self) {
        let mut cat = Command::new("cat");
        let _ = cat
            .stdin(self.reader)
            .stdout(self.destination)
            .stderr(Stdio::null())
            .spawn();
    }
}

/// The two ends of a new terminal with the size and the settings of `real`.
fn terminal_like(real: &OwnedFd) -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let name = pty::ptsname(&ours, Vec::new())?;
    let theirs: File = OpenOptions::new()
        .read(true)
        .write(true)
        .custom_flags(OFlags::NOCTTY.bits().cast_signed())
        .open(&*name.to_string_lossy())?;
    let mut settings = termios::tcgetattr(real)?;
    // The real terminal turns line ends into its own.
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&theirs, termios::tcgetwinsize(real)?)?;
    Ok((ours, theirs.into()))
}
