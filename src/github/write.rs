//! Changing something on GitHub, as one step in the journal however many attempts it takes.

use http::Method;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::client::Client;
use super::error::Error;
use super::request::Request;
use super::transport::{Effect, Transport};
use crate::receipt::journal::{Evidence, StepResult};

/// How often a write is sent again after a look has shown that it was lost.
const MAX_RESENDS: u32 = 2;

/// A write in progress, which counts its attempts.
pub(super) struct Write<'a, B> {
    transport: &'a Transport,
    request: &'a Request<'a, B>,
    attempts: u32,
}

/// What a write came to, with the value for its caller.
pub(super) enum Written<T> {
    Done(T, Evidence),
    /// Nothing was changed, because someone else had got there first.
    Skipped(T),
}

impl Client {
    /// Lets `perform` send the request and interpret the answer, then records the result.
    pub(super) fn write<B: Serialize, T>(
        &self,
        request: &Request<B>,
        perform: impl FnOnce(&mut Write<B>) -> Result<Written<T>, Error>,
    ) -> Result<T, Error> {
        let started = Timestamp::now();
        let mut write = Write {
            transport: &self.transport,
            request,
            attempts: 0,
        };
        let (step, result) = match perform(&mut write) {
            Ok(Written::Done(value, evidence)) => (StepResult::Done(evidence), Ok(value)),
            Ok(Written::Skipped(value)) => (StepResult::Skipped, Ok(value)),
            Err(error) => (
                StepResult::Failed(error.to_failure()),
                Err(error.recorded()),
            ),
        };
        self.journal()
            .step(request.action, started, write.attempts, step);
        result
    }

    /// Makes a write that is safe to repeat and leaves no evidence, and gives GitHub's answer.
    pub(super) fn submit<T: DeserializeOwned>(
        &self,
        request: &Request<impl Serialize>,
    ) -> Result<T, Error> {
        self.write(request, |write| {
            Ok(Written::Done(write.send()?, Evidence::None))
        })
    }

    /// Like [`Client::submit`], for a write whose answer is of no use.
    pub(super) fn apply(&self, request: &Request<impl Serialize>) -> Result<(), Error> {
        self.submit::<IgnoredAny>(request)?;
        Ok(())
    }

    /// Deletes a resource, which may be gone already.
    pub(super) fn delete(&self, action: &str, route: String) -> Result<(), Error> {
        let request = Request::new(action, Method::DELETE, route);
        self.write(&request, |write| match write.send() {
            Ok(IgnoredAny) => Ok(Written::Done((), Evidence::None)),
            Err(error) if error.status() == Some(404) => Ok(Written::Skipped(())),
            Err(error) => Err(error),
        })
    }
}

impl<B: Serialize> Write<'_, B> {
    /// Sends a write that is safe to repeat.
    pub(super) fn send<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        self.send_as(Effect::Repeatable)
    }

    /// Sends a write that must not happen twice.
    ///
    /// After an uncertain failure, `look` asks GitHub for the write's result. The write is sent
    /// again only if there is none.
    pub(super) fn send_once<T: DeserializeOwned>(
        &mut self,
        mut look: impl FnMut() -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        let mut resends = 0;
        loop {
            let error = match self.send_as(Effect::Once) {
                Err(error) if error.is_uncertain() => error,
                certain => return certain,
            };
            self.transport.back_off(resends);
            if let Some(found) = look()? {
                return Ok(found);
            }
            if resends == MAX_RESENDS {
                return Err(error);
            }
            resends += 1;
        }
    }

    fn send_as<T: DeserializeOwned>(&mut self, effect: Effect) -> Result<T, Error> {
        let attempted = self.transport.send(self.request, effect);
        self.attempts += attempted.attempts;
        attempted.result
    }
}
