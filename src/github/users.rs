//! Who people are, what they may do, and who the token is.

use serde::Deserialize;

use super::client::Client;
use super::environment::variable;
use super::error::Error;
use super::names::Login;
use super::request::escape;
use crate::registry::policy::config::Role;

/// The account that a workflow's own token acts as.
const ACTIONS_LOGIN: &str = "github-actions[bot]";

/// An account, as the author of an issue, a pull request or a comment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct User {
    pub login: Login,
}

/// An account's access to the repository.
#[derive(Default, Deserialize)]
struct Access {
    /// The role rounded down to a base one, which is all that a custom role can be judged by.
    permission: Option<String>,
    role_name: Option<String>,
}

/// The token's own account, which not every kind of token is told.
#[derive(Deserialize)]
struct Account {
    login: Option<Login>,
}

#[derive(Deserialize)]
struct ViewerData {
    viewer: Option<Account>,
}

impl Client {
    /// What the repository lets this person do. An event's `author_association` does not say that.
    pub fn role(&self, login: &Login) -> Result<Role, Error> {
        let route = self.route(format!(
            "/collaborators/{}/permission",
            escape(login.as_str())
        ));
        let found = self
            .transport
            .find("look up an account's permission", route)?;
        let access: Access = found.unwrap_or_default();
        let base = role_named(access.permission.as_deref());
        let exact = role_named(access.role_name.as_deref());
        Ok(base.max(exact))
    }

    /// Whether `user` is the account that the token acts as.
    pub fn is_self(&self, user: Option<&User>) -> Result<bool, Error> {
        match user {
            Some(user) => Ok(user.login == *self.login()?),
            None => Ok(false),
        }
    }

    /// The account that the token acts as. GitHub is asked once at most.
    pub fn login(&self) -> Result<&Login, Error> {
        if let Some(login) = self.login.get() {
            return Ok(login);
        }
        let login = self.discover_login()?;
        Ok(self.login.get_or_init(|| login))
    }

    fn discover_login(&self) -> Result<Login, Error> {
        const ACTION: &str = "learn the token's login";
        if let Some(login) = variable("PITFALL_BOT_LOGIN") {
            return Ok(login.as_str().into());
        }
        // GraphQL names every kind of token, where `/user` refuses those of Apps and Actions.
        let data: Option<ViewerData> =
            none_if_refused(self.query(ACTION, "query { viewer { login } }"))?;
        if let Some(login) = data.and_then(|data| data.viewer?.login) {
            return Ok(login);
        }
        let account: Option<Account> =
            none_if_refused(self.transport.get(ACTION, "/user".to_owned()))?;
        let login = account.and_then(|account| account.login);
        Ok(login.unwrap_or_else(|| ACTIONS_LOGIN.into()))
    }
}

fn role_named(name: Option<&str>) -> Role {
    match name {
        Some("admin") => Role::Admin,
        Some("maintain") => Role::Maintain,
        Some("write" | "push") => Role::Write,
        Some("triage") => Role::Triage,
        _ => Role::Anyone,
    }
}

/// Treats a firm refusal as no answer. An outage or a rate limit stays an error, because guessing
/// the login then would make the bot overlook its own comments.
fn none_if_refused<T>(result: Result<Option<T>, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if !error.is_uncertain() && error.wait().is_none() => Ok(None),
        other => other,
    }
}
