//! Reading one line from the client, and finding whom to answer when it is no usable message.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::{json, limits};

/// How far into an oversized message its id is looked for. Some clients write it last.
const MAX_SEARCHED_BYTES: u64 = 4 * limits::DOCUMENT.bytes as u64;

/// What one line comes to.
pub(super) enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// The error to answer with, and the request's id if it could be found.
    Refused(ErrorData, Option<RequestId>),
    /// Nobody waits for an answer, as after an empty line or a broken notification.
    Ignored,
}

/// Reads one line. `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut line = Line {
        input,
        has_ended: false,
    };
    let mut start = Vec::new();
    let limit = limits::DOCUMENT;
    (&mut line)
        .take(limit.bytes as u64 + 1)
        .read_to_end(&mut start)?;
    if start.len() <= limit.bytes {
        return Ok(Some(parse(&String::from_utf8_lossy(&start))));
    }
    let searched = start.as_slice().chain(&mut line).take(MAX_SEARCHED_BYTES);
    let envelope = Envelope::of(searched);
    io::copy(&mut line, &mut io::sink())?;
    let reason = format!("the message is larger than {limit}; send less, such as only the error");
    let error = ErrorData::invalid_request(reason, None);
    Ok(Some(Incoming::Refused(error, envelope.id)))
}

fn parse(line: &str) -> Incoming {
    let line = line.trim_start_matches('\u{feff}');
    let error = match json::parse(line) {
        Ok(message) => return Incoming::Message(Box::new(message)),
        Err(error) => error,
    };
    let Envelope { id, has_method } = Envelope::of(line.as_bytes());
    let error = match error {
        _ if has_method && id.is_none() => return Incoming::Ignored,
        json::Error::Invalid(error) if error.is_data() => ErrorData::invalid_request(
            "this is no JSON-RPC 2.0 request; send one object with `jsonrpc`, `id`, `method` and `params`",
            None,
        ),
        // Answering any stray text could go on for ever with a peer that echoes.
        json::Error::Invalid(_) if id.is_none() => return Incoming::Ignored,
        json::Error::Invalid(_) => ErrorData::parse_error(error.to_string(), None),
        json::Error::TooManyValues => ErrorData::invalid_request(error.to_string(), None),
    };
    Incoming::Refused(error, id)
}

/// A reader that ends with the current line.
struct Line<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for Line<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let available = self.input.fill_buf()?;
        let available = &available[..available.len().min(buffer.len())];
        let end = memchr::memchr(b'\n', available);
        let length = end.unwrap_or(available.len());
        buffer[..length].copy_from_slice(&available[..length]);
        self.has_ended = end.is_some();
        self.input.consume(length + usize::from(self.has_ended));
        Ok(length)
    }
}

/// What a message's top level says, as far as it can be read. The other members are not kept.
#[derive(Default)]
struct Envelope {
    id: Option<RequestId>,
    has_method: bool,
}

impl Envelope {
    fn of(message: impl Read) -> Self {
        let mut envelope = Self::default();
        let mut parser = serde_json::Deserializer::from_reader(BufReader::new(message));
        // What came before a fault still counts.
        let _ = parser.deserialize_map(&mut envelope);
        envelope
    }
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            if key == "id" {
                let id: Box<RawValue> = members.next_value()?;
                self.id = json::parse(id.get()).ok();
                break;
            }
            self.has_method |= key == "method";
            members.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
