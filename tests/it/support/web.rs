//! HTTP on loopback: a server for a router, and a small client.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::Value;

/// A server on loopback, which stops when dropped.
pub struct Host {
    pub address: SocketAddr,
    _runtime: tokio::runtime::Runtime,
}

impl Host {
    /// Serves a router on a free port.
    pub fn start(router: axum::Router) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let address = listener.local_addr().unwrap();
        runtime.spawn(async { axum::serve(listener, router).await });
        Self {
            address,
            _runtime: runtime,
        }
    }

    /// Serves a folder under `/sub/`.
    pub fn folder(folder: &str) -> Self {
        let folder = std::path::PathBuf::from(folder);
        let file = async move |uri: http::Uri| {
            std::fs::read(folder.join(uri.path().trim_start_matches("/sub/")))
                .map_err(|_| http::StatusCode::NOT_FOUND)
        };
        Self::start(axum::Router::new().fallback(file))
    }
}

/// A response, with its body as JSON if it is that.
#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub headers: String,
    pub body: Value,
}

/// Sends one request, given as `METHOD /path`. `None` when no whole answer came.
pub fn request(address: SocketAddr, line: &str, headers: &[&str], body: &str) -> Option<Answer> {
    let length = if headers.iter().any(|header| {
        header.starts_with("Transfer-Encoding") || header.starts_with("Content-Length")
    }) {
        String::new()
    } else {
        format!("Content-Length: {}\r\n", body.len())
    };
    let headers: String = headers
        .iter()
        .map(|header| format!("{header}\r\n"))
        .collect();
    let mut stream = TcpStream::connect(address).ok()?;
    stream
        .write_all(
            format!("{line} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n{length}{headers}\r\n{body}")
                .as_bytes(),
        )
        .ok()?;
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes);
    let (head, body) = std::str::from_utf8(&bytes).ok()?.split_once("\r\n\r\n")?;
    let json = body
        .find(['{', '['])
        .zip(body.rfind(['}', ']']))
        .and_then(|(start, end)| serde_json::from_str(&body[start..=end]).ok());
    Some(Answer {
        status: head.get(9..12)?.parse().ok()?,
        headers: head.to_lowercase(),
        body: json.unwrap_or_default(),
    })
}
