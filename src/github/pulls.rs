//! Pull requests: finding, opening and closing them.

use std::cmp::Reverse;

use http::Method;
use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::{Cause, Error, Reason};
use super::issues::IssueState;
use super::names::{IssueNumber, RepoName};
use super::request::{Request, escape_ref};
use super::users::User;
use super::write::Written;
use crate::base::object_id::CommitSha;

use crate::receipt::journal::Evidence;

/// The associations that take an invitation to the repository or its organisation.
const MEMBERS: &[&str] = &["OWNER", "MEMBER", "COLLABORATOR"];
/// How many pages of closed pull requests are read. The list grows for ever.
const CLOSED_PAGES: usize = 3;

/// A pull request.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "PullJson")]
pub struct Pull {
    pub number: IssueNumber,
    /// The address of its web page.
    pub html_url: String,
    pub title: String,
    pub state: PullState,
    pub draft: bool,
    pub body: Option<String>,
    /// Who opened it, unless the account has been deleted.
    pub user: Option<User>,
    pub created_at: Timestamp,
    /// Whether GitHub counts its author as one of the repository's own people.
    pub is_by_member: bool,
    /// The names of its labels.
    pub labels: Vec<String>,
    /// The branch that it proposes.
    pub head: Branch,
    /// The branch that it would be merged into.
    pub base: Branch,
    /// Its id in the GraphQL API.
    node_id: String,
}

/// Where a pull request stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullState {
    Open,
    /// Closed without being merged.
    Closed,
    Merged,
}

/// One end of a pull request.
#[derive(Clone, Debug, Deserialize)]
pub struct Branch {
    #[serde(rename = "ref")]
    pub name: String,
    /// The commit that GitHub has on record, which can lag behind a push.
    pub sha: CommitSha,
    /// The repository that holds the branch, unless it was a fork that has been deleted.
    repo: Option<BranchRepository>,
}

/// A pull request to open.
pub struct NewPull<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// The repository that holds `branch`.
    pub from: &'a RepoName,
    pub branch: &'a str,
    /// The branch to merge into.
    pub base: &'a str,
    pub draft: bool,
}

/// The pull request that a branch has after [`Client::create_pull`].
pub struct OpenedPull {
    pub pull: Pull,
    /// False if somebody else opened it first.
    pub is_new: bool,
}

#[derive(Clone, Debug, Deserialize)]
struct BranchRepository {
    full_name: String,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

#[derive(Deserialize)]
struct PullJson {
    number: IssueNumber,
    #[serde(default)]
    node_id: String,
    html_url: String,
    #[serde(default)]
    title: String,
    #[serde(default)]
    author_association: String,
    state: IssueState,
    #[serde(default)]
    draft: bool,
    merged_at: Option<IgnoredAny>,
    body: Option<String>,
    user: Option<User>,
    #[serde(default)]
    created_at: Timestamp,
    #[serde(default)]
    labels: Vec<Label>,
    head: Branch,
    base: Branch,
}

impl From<PullJson> for Pull {
    fn from(json: PullJson) -> Self {
        let state = match json.state {
            IssueState::Open => PullState::Open,
            IssueState::Closed if json.merged_at.is_some() => PullState::Merged,
            IssueState::Closed => PullState::Closed,
        };
        Self {
            number: json.number,
            html_url: json.html_url,
            title: json.title,
            is_by_member: MEMBERS.contains(&json.author_association.as_str()),
            state,
            draft: json.draft,
            body: json.body,
            user: json.user,
            created_at: json.created_at,
            labels: json.labels.into_iter().map(|label| label.name).collect(),
            head: json.head,
            base: json.base,
            node_id: json.node_id,
        }
    }
}

#[derive(Serialize)]
struct PullBody<'a> {
    title: &'a str,
    body: &'a str,
    head: String,
    base: &'a str,
    draft: bool,
}

#[derive(Serialize)]
struct NewState<'a> {
    state: IssueState,
    body: &'a str,
}

#[derive(Serialize)]
struct Renaming<'a> {
    title: &'a str,
}

#[derive(Serialize)]
struct NodeId<'a> {
    id: &'a str,
}

impl Pull {
    /// Whether it is neither closed nor merged.
    pub fn is_open(&self) -> bool {
        self.state == PullState::Open
    }

    /// Whether its head is a branch of `repo`.
    pub fn is_from(&self, repo: &RepoName) -> bool {
        let head = self.head.repo.as_ref();
        head.is_some_and(|head| repo.is(&head.full_name))
    }

    /// Whether it has this label. Like GitHub, this ignores case.
    pub fn has_label(&self, name: &str) -> bool {
        self.labels
            .iter()
            .any(|label| label.eq_ignore_ascii_case(name))
    }

    fn evidence(&self) -> Evidence {
        Evidence::Pull {
            number: self.number.0,
            url: self.html_url.clone(),
            is_open: self.is_open(),
        }
    }
}

impl Client {
    /// Reads a pull request.
    pub fn pull(&self, number: IssueNumber) -> Result<Pull, Error> {
        self.transport.get(
            "read the pull request",
            self.route(format!("/pulls/{number}")),
        )
    }

    /// Reads a pull request by a number that may be an issue's, or nothing's.
    pub fn find_pull(&self, number: IssueNumber) -> Result<Option<Pull>, Error> {
        self.transport.find(
            "read the pull request",
            self.route(format!("/pulls/{number}")),
        )
    }

    /// Every open pull request.
    pub fn open_pulls(&self) -> Result<Vec<Pull>, Error> {
        self.transport
            .list("list the pull requests", self.route("/pulls?state=open"))
    }

    /// The closed and merged pull requests that changed last.
    pub fn lately_closed_pulls(&self) -> Result<Vec<Pull>, Error> {
        let route = self.route("/pulls?state=closed&sort=updated&direction=desc");
        let (pulls, _) =
            self.transport
                .list_pages("list the closed pull requests", route, CLOSED_PAGES)?;
        Ok(pulls)
    }

    /// The open pull requests of one branch, oldest first. A branch can have one for each base.
    pub fn open_pulls_for(&self, from: &RepoName, branch: &str) -> Result<Vec<Pull>, Error> {
        let mut pulls = self.pulls_for(from, branch)?;
        pulls.retain(Pull::is_open);
        pulls.sort_by_key(|pull| pull.number);
        Ok(pulls)
    }

    /// The pull request that says what became of a branch: an open one, else a merged one, else a
    /// closed one.
    ///
    /// Anybody can open another from an old branch, so among equals the oldest holds the decision.
    pub fn pull_for(&self, from: &RepoName, branch: &str) -> Result<Option<Pull>, Error> {
        let pulls = self.pulls_for(from, branch)?;
        Ok(pulls.into_iter().max_by_key(|pull| {
            (
                pull.is_open(),
                pull.state == PullState::Merged,
                Reverse(pull.number),
            )
        }))
    }

    fn pulls_for(&self, from: &RepoName, branch: &str) -> Result<Vec<Pull>, Error> {
        let head = format!("{}:{}", from.owner(), escape_ref(branch));
        let route = self.route(format!("/pulls?state=all&head={head}"));
        let mut pulls: Vec<Pull> = self.transport.list("look for the pull request", route)?;
        // GitHub ignores a filter that it does not like, so the answer is checked again.
        pulls.retain(|pull| pull.head.name == branch && pull.is_from(from));
        Ok(pulls)
    }

    /// Opens a pull request, or finds the one that the branch has already.
    pub fn create_pull(&self, new: &NewPull) -> Result<OpenedPull, Error> {
        const ACTION: &str = "open the pull request";
        let head = if *new.from == self.repo {
            new.branch.to_owned()
        } else {
            format!("{}:{}", new.from.owner(), new.branch)
        };
        let body = PullBody {
            title: new.title,
            body: new.body,
            head,
            base: new.base,
            draft: new.draft,
        };
        let request = Request::new(ACTION, Method::POST, self.route("/pulls")).json(body);
        let created = self.write(&request, |write| {
            match write.send_once(|| self.pull_for(new.from, new.branch)) {
                Ok(pull) => {
                    let evidence = pull.evidence();
                    Ok(Written::Done(Some(pull), evidence))
                }
                Err(error) if error.reason() == Some(Reason::AlreadyExists) => {
                    Ok(Written::Skipped(None))
                }
                Err(error) => Err(error),
            }
        })?;
        if let Some(pull) = created {
            return Ok(OpenedPull { pull, is_new: true });
        }
        let Some(pull) = self.pull_for(new.from, new.branch)? else {
            // GitHub's lists lag behind its writes, so a later run will find it.
            let why = "GitHub says that it exists, but does not list it yet";
            return Err(Error::new(ACTION, Cause::Unanswered(why.to_owned())));
        };
        Ok(OpenedPull {
            pull,
            is_new: false,
        })
    }

    /// Closes a pull request and replaces its body, in one request.
    pub fn close_pull(&self, number: IssueNumber, body: &str) -> Result<Pull, Error> {
        self.set_pull_state("close the pull request", number, IssueState::Closed, body)
    }

    /// Reopens a pull request and replaces its body. Its branch has to be there.
    pub fn reopen_pull(&self, number: IssueNumber, body: &str) -> Result<Pull, Error> {
        self.set_pull_state("reopen the pull request", number, IssueState::Open, body)
    }

    fn set_pull_state(
        &self,
        action: &str,
        number: IssueNumber,
        state: IssueState,
        body: &str,
    ) -> Result<Pull, Error> {
        let route = self.route(format!("/pulls/{number}"));
        let request = Request::new(action, Method::PATCH, route).json(NewState { state, body });
        self.write(&request, |write| {
            let pull: Pull = write.send()?;
            let evidence = pull.evidence();
            Ok(Written::Done(pull, evidence))
        })
    }

    /// Gives a pull request another title.
    pub fn rename_pull(&self, number: IssueNumber, title: &str) -> Result<(), Error> {
        let route = self.route(format!("/pulls/{number}"));
        let request = Request::new("rename the pull request", Method::PATCH, route);
        self.write(&request.json(Renaming { title }), |write| {
            let pull: Pull = write.send()?;
            Ok(Written::Done((), pull.evidence()))
        })
    }

    /// Takes a pull request out of draft.
    pub fn mark_ready(&self, pull: &Pull) -> Result<(), Error> {
        const MUTATION: &str = "mutation($id: ID!) { \
            markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { isDraft } } }";
        self.mutate(
            "mark the pull request ready",
            MUTATION,
            NodeId { id: &pull.node_id },
        )
    }
}
