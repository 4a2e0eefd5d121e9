//! GitHub's GraphQL API, for the few things that its REST API cannot do.

use http::Method;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::Error;
use super::request::{Request, Target};
use super::response::{self, GraphQlError, Sent};
use super::transport::Effect;
use super::write::Written;
use crate::receipt::journal::Evidence;

/// The permission that GitHub asks of a token for our one mutation.
const NEEDS: &str = "contents: write";

#[derive(Serialize)]
struct Operation<'a, V> {
    query: &'a str,
    variables: V,
}

#[derive(Serialize)]
struct NoVariables {}

#[derive(Deserialize)]
struct Answer<T> {
    data: Option<T>,
    errors: Option<Vec<GraphQlError>>,
}

impl Client {
    /// Runs a query that takes no variables, and gives its data, if it has any.
    pub(super) fn query<T: DeserializeOwned>(
        &self,
        action: &str,
        query: &str,
    ) -> Result<Option<T>, Error> {
        let request = request(action, query, NoVariables {});
        let answer = self.transport.send(&request, Effect::Read).result?;
        self.data_of(action, answer)
    }

    /// Runs a mutation that is safe to repeat.
    pub(super) fn mutate(
        &self,
        action: &str,
        mutation: &str,
        variables: impl Serialize,
    ) -> Result<(), Error> {
        self.write(&request(action, mutation, variables), |write| {
            self.data_of::<IgnoredAny>(action, write.send()?)?;
            Ok(Written::Done((), Evidence::None))
        })
    }

    /// An answer's data, or the first of its errors.
    fn data_of<T>(&self, action: &str, answer: Answer<T>) -> Result<Option<T>, Error> {
        let Some(error) = answer.errors.iter().flatten().next() else {
            return Ok(answer.data);
        };
        let token = self
            .transport
            .token()
            .map_err(|cause| Error::new(action, cause))?;
        let sent = Sent {
            token: &token,
            needs: NEEDS,
            retries: 0,
        };
        Err(Error::new(action, response::classify_graphql(error, &sent)))
    }
}

fn request<'a, V>(action: &'a str, query: &'a str, variables: V) -> Request<'a, Operation<'a, V>> {
    Request {
        action,
        method: Method::POST,
        target: Target::GraphQl,
        body: Some(Operation { query, variables }),
        needs: NEEDS,
    }
}
