//! Standard input and output as a transport. rmcp's own drops a request that it cannot parse, and
//! the client then waits for ever.

use std::io;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{Empty, Stdout};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::incoming::{self, Incoming};

/// A transport that answers what it cannot read with an error, and goes on.
pub(super) struct Stdio {
    input: mpsc::Receiver<Incoming>,
    output: AsyncRwTransport<RoleServer, Empty, Stdout>,
    /// An error that is being sent. It is a task, since `receive` may be cancelled at any point.
    refusal: Option<JoinHandle<io::Result<()>>>,
}

impl Stdio {
    /// Starts the thread that reads standard input.
    pub(super) fn start() -> Self {
        let (sender, input) = mpsc::channel(1);
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Ok(Some(incoming)) = incoming::read(&mut stdin) {
                if sender.blocking_send(incoming).is_err() {
                    break;
                }
            }
        });
        Self {
            input,
            output: AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout()),
            refusal: None,
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusal) = &mut self.refusal {
                let sent = refusal.await;
                self.refusal = None;
                sent.ok()?.ok()?;
            }
            match self.input.recv().await? {
                Incoming::Message(message) => return Some(*message),
                Incoming::Refused(error, id) => {
                    let sending = self.send(ServerJsonRpcMessage::error(error, id));
                    self.refusal = Some(tokio::spawn(sending));
                }
                Incoming::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}
