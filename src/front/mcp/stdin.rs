//! Standard input with a limit on each message, which the transport would buffer without end.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf, Stdin};

use crate::base::limits;

/// Standard input that fails at a line over the limit.
pub(super) struct BoundedStdin {
    stdin: Stdin,
    /// How many bytes have come since the last line's end.
    line_length: usize,
}

impl BoundedStdin {
    pub(super) fn new() -> Self {
        Self {
            stdin: tokio::io::stdin(),
            line_length: 0,
        }
    }
}

impl AsyncRead for BoundedStdin {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.line_length > limits::DOCUMENT.bytes {
            let message = format!("a message is larger than {}", limits::DOCUMENT);
            return Poll::Ready(Err(io::Error::other(message)));
        }
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.stdin).poll_read(context, buffer))?;
        let read = &buffer.filled()[start..];
        self.line_length = match memchr::memrchr(b'\n', read) {
            Some(line_end) => read.len() - line_end - 1,
            None => self.line_length + read.len(),
        };
        Poll::Ready(Ok(()))
    }
}
