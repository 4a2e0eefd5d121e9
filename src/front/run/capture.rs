//! The start and the end of a stream, in bounded memory.

use std::collections::VecDeque;
use std::io;
use std::process::ExitStatus;

use crate::base::encoding;

/// The first error is often the cause, and the last the one that ended the command.
const HEAD_BYTES: usize = 256 * 1024;
const TAIL_BYTES: usize = 1024 * 1024;

/// What has been kept of one stream.
#[derive(Default)]
pub(super) struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    has_gap: bool,
    /// Why the rest of the stream could not be passed on, unless its reader had simply gone.
    pub failure: Option<io::Error>,
}

/// A command that has ended.
pub struct Finished {
    pub status: ExitStatus,
    /// Standard output and then standard error, or one stream if both go to one place.
    pub(super) streams: Vec<Capture>,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        let (first, rest) = bytes.split_at(bytes.len().min(HEAD_BYTES - self.head.len()));
        self.head.extend(first);
        let excess = (self.tail.len() + rest.len()).saturating_sub(TAIL_BYTES);
        self.tail.drain(..excess.min(self.tail.len()));
        self.has_gap |= excess > 0;
        self.tail.extend(rest);
    }

    /// The text. Lines that the gap cut are left out, since half a secret is not recognised.
    fn text(&self) -> String {
        let mut bytes = self.head.clone();
        let mut skipped = 0;
        if self.has_gap {
            bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(0));
            skipped = self.tail.iter().take_while(|&&byte| byte != b'\n').count();
        }
        bytes.extend(self.tail.range(skipped..));
        encoding::decode_document(bytes).text
    }
}

impl Finished {
    /// What it printed.
    pub fn output(&self) -> String {
        let texts = self.streams.iter().map(Capture::text);
        texts
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Whether it left a line of standard error unfinished.
    pub fn ends_within_line(&self) -> bool {
        let stream = self.streams.last();
        let last = stream.and_then(|it| it.tail.back().or(it.head.last()));
        last.is_some_and(|&byte| byte != b'\n')
    }

    /// Why some of its output was lost, if any was.
    pub fn write_failure(&self) -> Option<&io::Error> {
        self.streams
            .iter()
            .find_map(|stream| stream.failure.as_ref())
    }
}
