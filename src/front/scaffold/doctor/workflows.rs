//! The workflows on the default branch, compared with those that `init` writes.

use anyhow::Result;
use serde_yaml::Value;

use super::checkup::{Checkup, Section, Subject};
use crate::base::{embed, encoding};
use crate::front::scaffold::action::{Action, PLACEHOLDER};
use crate::front::scaffold::steps::flag_for;
use crate::github::Client;
use crate::github::settings::Setting;
use crate::text::quote;

const CHECK: &str = "pitfall-check.yml";
pub(super) const REVIEW: &str = "pitfall-review.yml";
pub(super) const BOT: &str = "pitfall-bot.yml";
pub(super) const PAGES: &str = "pitfall-pages.yml";

/// A workflow that `init` writes.
struct Model {
    file: &'static str,
    text: &'static str,
    /// What does not work without it, unless it is optional.
    loss: Option<&'static str>,
}

const MODELS: [Model; 6] = [
    Model {
        file: "pitfall-cache.yml",
        text: embed!("templates/init/pitfall-cache.yml"),
        loss: Some("a command may wait minutes for pitfall to be built"),
    },
    Model {
        file: CHECK,
        text: embed!("templates/init/pitfall-check.yml"),
        loss: Some("no pull request is checked"),
    },
    Model {
        file: REVIEW,
        text: embed!("templates/init/pitfall-review.yml"),
        loss: None,
    },
    Model {
        file: BOT,
        text: embed!("templates/init/pitfall-bot.yml"),
        loss: Some("reports and commands get no answer"),
    },
    Model {
        file: PAGES,
        text: embed!("templates/init/pitfall-pages.yml"),
        loss: None,
    },
    Model {
        file: "pitfall-reproduce.yml",
        text: embed!("templates/init/pitfall-reproduce.yml"),
        loss: None,
    },
];

/// Those of the registry's workflows that are there.
pub(super) struct Workflows(Vec<Workflow>);

struct Workflow {
    model: &'static Model,
    text: String,
    yaml: Result<Value, serde_yaml::Error>,
}

impl Workflows {
    pub(super) fn read(client: &Client) -> Result<Self> {
        let mut workflows = Vec::new();
        for model in &MODELS {
            if let Some(bytes) = client.file_at_top(&format!(".github/workflows/{}", model.file))? {
                let (text, _) = encoding::decode(bytes);
                let yaml = serde_yaml::from_str(&text);
                workflows.push(Workflow { model, text, yaml });
            }
        }
        Ok(Self(workflows))
    }

    pub(super) fn has(&self, file: &str) -> bool {
        self.get(file).is_some()
    }

    /// Whether a job of this workflow has write access to a scope such as `issues`.
    pub(super) fn may_write(&self, file: &str, scope: &str) -> bool {
        self.yaml(file).is_some_and(|yaml| may_write(yaml, scope))
    }

    /// Whether the bot acts with the workflow's own token, on which GitHub puts more limits.
    pub(super) fn bot_has_no_other_token(&self) -> bool {
        let Some(yaml) = self.yaml(BOT) else {
            return true;
        };
        let steps = jobs(yaml).flat_map(|job| job["steps"].as_sequence().into_iter().flatten());
        let mut holders = steps.chain(jobs(yaml)).chain([yaml]);
        !holders.any(|holder| {
            let variables = &holder["env"];
            let token = variables["GITHUB_TOKEN"].as_str().unwrap_or("github.token");
            let is_own = token.contains("github.token") || token.contains("secrets.GITHUB_TOKEN");
            !is_own || !variables["PITFALL_APP_ID"].is_null()
        })
    }

    pub(super) fn examine(&self, checkup: &mut Checkup, client: &Client) -> Result<()> {
        for model in &MODELS {
            let mut section = checkup.about(Subject::Workflows);
            let file = model.file;
            let Some(workflow) = self.get(file) else {
                if let Some(loss) = model.loss {
                    section.problem(
                        format!("{file} is not on the default branch, so {loss}."),
                        "Run `pitfall init`, and push what it writes.",
                    );
                }
                continue;
            };
            examine_state(&mut section, client, file)?;
            workflow.examine(&mut section);
            if file == REVIEW {
                self.examine_link(&mut section);
            }
            section.ok_if_silent(format!("{file} has its triggers and permissions."));
        }
        self.examine_pins(&mut checkup.about(Subject::Workflows));
        Ok(())
    }

    /// The review is started by the check's name, so renaming that stops it without a word.
    fn examine_link(&self, section: &mut Section) {
        let (Some(check), Some(review)) = (self.yaml(CHECK), self.yaml(REVIEW)) else {
            return;
        };
        let followed = words(&review["on"]["workflow_run"]["workflows"]);
        if let Some(name) = check["name"].as_str()
            && !followed.contains(&name)
        {
            section.problem(
                format!("{REVIEW} does not follow {CHECK}, so it never runs."),
                format!("List {} under its `workflow_run.workflows`.", quote(name)),
            );
        }
    }

    fn examine_pins(&self, section: &mut Section) {
        let fix =
            "Run `pitfall init --action OWNER/pitfall@COMMIT` with a full commit id, and push.";
        let actions = self
            .0
            .iter()
            .filter_map(|workflow| Action::used_by(&workflow.text));
        let actions: Vec<Action> = actions.collect();
        if actions.iter().any(|action| action.as_str() == PLACEHOLDER) {
            section.problem("They do not say yet where to get pitfall from.", fix);
        } else if actions
            .iter()
            .any(|action| action.as_str() != actions[0].as_str())
        {
            section.warning("They run different versions of pitfall.", fix);
        } else if let Some(loose) = actions.iter().find(|action| !action.is_pinned()) {
            section.warning(
                format!(
                    "{} can change behind your back, and runs with a write token.",
                    quote(loose.as_str())
                ),
                fix,
            );
        }
    }

    fn get(&self, file: &str) -> Option<&Workflow> {
        self.0.iter().find(|workflow| workflow.model.file == file)
    }

    fn yaml(&self, file: &str) -> Option<&Value> {
        self.get(file)?.yaml.as_ref().ok()
    }
}

impl Workflow {
    fn examine(&self, section: &mut Section) {
        let file = self.model.file;
        let renew = format!("delete {file} and run `pitfall init{}`", flag_for(file));
        let yaml = match &self.yaml {
            Ok(yaml) => yaml,
            Err(error) => {
                let message = format!("{file} is not valid YAML: {error}");
                return section.problem(message, format!("Fix that line, or {renew}."));
            }
        };
        let model: Value = serde_yaml::from_str(self.model.text).expect("the template is YAML");
        let triggers = words(&yaml["on"]);
        for trigger in words(&model["on"]) {
            if !triggers.contains(&trigger) {
                section.warning(
                    format!("{file} does not run on `{trigger}`."),
                    format!("Add that under `on`, or {renew}."),
                );
            }
        }
        let mut scopes: Vec<&str> = jobs(&model)
            .flat_map(|job| words(&job["permissions"]))
            .collect();
        scopes.sort_unstable();
        scopes.dedup();
        for scope in scopes {
            if may_write(&model, scope) && !may_write(yaml, scope) {
                section.problem(
                    format!("{file} lacks the permission `{scope}: write`."),
                    format!("Add that under its job's `permissions`, or {renew}."),
                );
            }
        }
        if triggers.contains(&"pull_request_target") {
            section.problem(
                format!("{file} runs on `pull_request_target`, which gives a fork's pull request a write token."),
                "Use `pull_request`.",
            );
        }
        let filters = words(&yaml["on"]["pull_request"]);
        if filters.iter().any(|filter| filter.starts_with("paths")) {
            section.problem(
                format!("{file} skips some pull requests, which then wait for the check for ever."),
                "Remove its filter on paths. Changes outside the registry pass at once.",
            );
        }
    }
}

fn examine_state(section: &mut Section, client: &Client, file: &str) -> Result<()> {
    let Setting::Is(workflow) = client.workflow(file)? else {
        section.unknown(
            format!("GitHub does not say whether {file} is switched on."),
            "Look in the Actions tab, or give the token read access to Actions.",
        );
        return Ok(());
    };
    let why = match workflow.state.as_str() {
        "active" => return Ok(()),
        "disabled_inactivity" => ", since the repository had no activity for 60 days",
        "disabled_fork" => ", as it is in any new fork",
        _ => "",
    };
    section.problem(
        format!("{file} is switched off{why}."),
        "Actions tab: choose it, and press \"Enable workflow\".",
    );
    Ok(())
}

fn jobs(workflow: &Value) -> impl Iterator<Item = &Value> {
    workflow["jobs"]
        .as_mapping()
        .into_iter()
        .flat_map(|jobs| jobs.values())
}

/// A job's own permissions replace the workflow's.
fn may_write(workflow: &Value, scope: &str) -> bool {
    jobs(workflow).any(|job| {
        let permissions = job.get("permissions").unwrap_or(&workflow["permissions"]);
        permissions.as_str() == Some("write-all") || permissions[scope].as_str() == Some("write")
    })
}

/// The names in a value that a workflow may give as one word, as a list, or as a mapping's keys.
fn words(value: &Value) -> Vec<&str> {
    match value {
        Value::Sequence(items) => items.iter().filter_map(Value::as_str).collect(),
        Value::Mapping(members) => members.keys().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}
