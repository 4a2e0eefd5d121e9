//! A repository's settings, as far as they decide whether the bot can work. Nothing here writes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::client::Client;
use super::error::Error;
use super::request::escape_ref;
use crate::registry::policy::config::MergeMethod;

/// What the General page of the settings holds. GitHub leaves out what the token may not see.
#[derive(Deserialize)]
pub struct General {
    pub full_name: String,
    pub default_branch: String,
    #[serde(default)]
    pub private: bool,
    #[serde(default)]
    pub archived: bool,
    pub has_issues: Option<bool>,
    pub allow_squash_merge: Option<bool>,
    pub allow_merge_commit: Option<bool>,
    pub allow_rebase_merge: Option<bool>,
    #[serde(default)]
    pub permissions: Access,
}

/// What the token's account may do. For an App's token, all of it is false.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Access {
    pub admin: bool,
    pub push: bool,
    pub pull: bool,
}

/// Whether Actions run, and which.
#[derive(Deserialize)]
pub struct ActionsPolicy {
    pub enabled: bool,
    /// `all`, `local_only` or `selected`.
    pub allowed_actions: Option<String>,
}

/// What a workflow's own token may do.
#[derive(Deserialize)]
pub struct WorkflowPolicy {
    /// Despite its name, it also covers opening one.
    pub can_approve_pull_request_reviews: bool,
}

/// A workflow that GitHub knows of.
#[derive(Deserialize)]
pub struct Workflow {
    /// `active`, or why it is not.
    pub state: String,
}

/// A label of the repository.
#[derive(Deserialize)]
pub struct Label {
    pub name: String,
}

/// The repository's Pages site.
#[derive(Deserialize)]
pub struct Pages {
    /// `workflow`, or `legacy` for a site that is built from a branch.
    pub build_type: Option<String>,
    #[serde(default)]
    pub public: bool,
}

/// One rule that the rulesets put on a branch.
#[derive(Deserialize)]
pub struct BranchRule {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub parameters: RuleParameters,
}

/// The parameters of any kind of rule.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RuleParameters {
    pub required_status_checks: Vec<RequiredCheck>,
    pub required_approving_review_count: u64,
    pub allowed_merge_methods: Option<Vec<MergeMethod>>,
}

/// A status or a job that must pass.
#[derive(Deserialize)]
pub struct RequiredCheck {
    pub context: String,
}

#[derive(Deserialize)]
struct Branch {
    #[serde(default)]
    protection: Protection,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Protection {
    required_status_checks: RequiredChecks,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RequiredChecks {
    enforcement_level: String,
    contexts: Vec<String>,
}

/// A file's contents, or a folder's list, which has none.
#[derive(Deserialize)]
#[serde(untagged)]
enum Contents {
    File { content: String },
    Other(serde::de::IgnoredAny),
}

/// A setting that may be kept from the token.
pub enum Setting<T> {
    Is(T),
    /// GitHub knows of no such thing, or will not say that it does.
    Absent,
    /// The token, or the repository's plan, does not allow reading it.
    Hidden,
}

impl Client {
    /// Reads the general settings.
    pub fn general_settings(&self) -> Result<General, Error> {
        self.transport
            .get(&format!("read {}", self.repo), self.route(""))
    }

    /// Reads whether Actions run. It takes an administrator.
    pub fn actions_policy(&self) -> Result<Setting<ActionsPolicy>, Error> {
        self.setting("read the Actions settings", "/actions/permissions")
    }

    /// Reads what a workflow's token may do. It takes an administrator.
    pub fn workflow_policy(&self) -> Result<Setting<WorkflowPolicy>, Error> {
        self.setting(
            "read the workflows' permissions",
            "/actions/permissions/workflow",
        )
    }

    /// Reads the state of the workflow with this file name.
    pub fn workflow(&self, file: &str) -> Result<Setting<Workflow>, Error> {
        self.setting(
            "read a workflow's state",
            &format!("/actions/workflows/{file}"),
        )
    }

    /// Reads the Pages settings.
    pub fn pages(&self) -> Result<Setting<Pages>, Error> {
        self.setting("read the Pages settings", "/pages")
    }

    /// Lists the labels.
    pub fn labels(&self) -> Result<Setting<Vec<Label>>, Error> {
        as_setting(
            self.transport
                .list("list the labels", self.route("/labels")),
        )
    }

    /// Lists the rules that rulesets put on a branch.
    pub fn branch_rules(&self, branch: &str) -> Result<Setting<Vec<BranchRule>>, Error> {
        let route = self.route(format!("/rules/branches/{}", escape_ref(branch)));
        as_setting(self.transport.list("read the branch's rules", route))
    }

    /// The checks that a branch's classic protection requires.
    pub fn protected_checks(&self, branch: &str) -> Result<Vec<String>, Error> {
        let route = self.route(format!("/branches/{}", escape_ref(branch)));
        let branch: Option<Branch> = self.transport.find("read the branch's protection", route)?;
        let checks = branch.map(|branch| branch.protection.required_status_checks);
        let enforced = checks.filter(|checks| checks.enforcement_level != "off");
        Ok(enforced.map(|checks| checks.contexts).unwrap_or_default())
    }

    /// The bytes of the default branch's file at this path from the repository's top. A folder has none.
    pub fn file_at_top(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let route = self.route(format!("/contents/{}", escape_ref(path)));
        let found: Option<Contents> = self.transport.find("read a file", route)?;
        Ok(found.map(|contents| match contents {
            Contents::File { content } => STANDARD
                .decode(content.replace('\n', ""))
                .unwrap_or_default(),
            Contents::Other(_) => Vec::new(),
        }))
    }

    fn setting<T: DeserializeOwned>(&self, action: &str, route: &str) -> Result<Setting<T>, Error> {
        as_setting(self.transport.get(action, self.route(route)))
    }
}

fn as_setting<T>(result: Result<T, Error>) -> Result<Setting<T>, Error> {
    match result {
        Ok(value) => Ok(Setting::Is(value)),
        Err(error) if error.status() == Some(404) => Ok(Setting::Absent),
        Err(error) if error.status() == Some(403) => Ok(Setting::Hidden),
        Err(error) => Err(error),
    }
}
