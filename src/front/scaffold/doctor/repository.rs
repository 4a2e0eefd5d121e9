//! The token, the registry's files, and the settings of the repository as a whole.

use anyhow::Result;

use super::checkup::{Checkup, Subject};
use super::workflows::{self, Workflows};
use crate::base::encoding;
use crate::entry::path::FOLDER;
use crate::github::Client;
use crate::github::settings::{General, Setting};
use crate::registry::policy::config::{Config, MergeMethod};
use crate::snapshot::layout::CONFIG_PATHS;
use crate::text::quote;

const ACTIONS_PAGE: &str = "Settings > Actions > General";
const OPEN_PULLS: &str = "\"Allow GitHub Actions to create and approve pull requests\"";

pub(super) fn token(checkup: &mut Checkup, client: &Client, general: &General) -> Result<()> {
    let mut section = checkup.about(Subject::Token);
    let login = quote(client.login()?.as_str());
    let access = &general.permissions;
    // A fine-grained token can be allowed less than its account, and only a write would show that.
    if access.admin {
        section.ok(format!(
            "It belongs to {login}, who administers the repository."
        ));
    } else if access.push {
        section.ok(format!(
            "It belongs to {login}, who may write to the repository."
        ));
    } else if access.pull {
        section.warning(
            format!("It belongs to {login}, who may only read the repository."),
            "To publish with `ingest --repo` or `serve`, use the token of an account with the Write role.",
        );
    } else {
        section.unknown(
            format!(
                "It belongs to the App {login}, and GitHub does not say what an App's token may do."
            ),
            "See that it has write access to Contents, Issues, Pull requests and Commit statuses.",
        );
    }
    Ok(())
}

/// Looks for the registry on the default branch, and gives its configuration or else the defaults.
pub(super) fn registry(
    checkup: &mut Checkup,
    client: &Client,
    general: &General,
) -> Result<Config> {
    let mut section = checkup.about(Subject::Registry);
    let branch = quote(&general.default_branch);
    let folder = client.prefix.join(FOLDER);
    if client.file_at_top(&folder)?.is_none() {
        section.problem(
            format!("There is no folder {} on {branch}.", quote(&folder)),
            format!(
                "Run `pitfall init` and push what it writes, or name the registry's folder, as in `--repo {}/docs/kb`.",
                client.repo
            ),
        );
    }
    let mut config = Config::default();
    for path in CONFIG_PATHS.map(|path| client.prefix.join(path)) {
        let Some(bytes) = client.file_at_top(&path)? else {
            continue;
        };
        match Config::parse(&path, encoding::decode(bytes).0) {
            Ok(parsed) => config = parsed,
            Err(error) => section.problem(
                format!("The configuration cannot be read: {error:#}"),
                "Fix that line; `pitfall check` shows it too.",
            ),
        }
        break;
    }
    section.ok_if_silent(format!(
        "It is on {branch}, and its configuration is valid."
    ));
    Ok(config)
}

pub(super) fn general(checkup: &mut Checkup, client: &Client, general: &General, config: &Config) {
    let mut section = checkup.about(Subject::Settings);
    if !general
        .full_name
        .eq_ignore_ascii_case(&client.repo.to_string())
    {
        section.warning(
            format!(
                "The repository is now called {}.",
                quote(&general.full_name)
            ),
            "Use that name in `--repo`, since somebody else can take the old one.",
        );
    }
    if general.archived {
        section.problem(
            "The repository is archived, so nothing can be written to it.",
            "Settings > General: unarchive it.",
        );
    }
    if general.has_issues == Some(false) {
        section.problem(
            "Issues are off, so no report can arrive.",
            "Settings > General > Features: switch on Issues.",
        );
    }
    let (is_allowed, label) = match config.bot.merge_method {
        MergeMethod::Squash => (general.allow_squash_merge, "Allow squash merging"),
        MergeMethod::Merge => (general.allow_merge_commit, "Allow merge commits"),
        MergeMethod::Rebase => (general.allow_rebase_merge, "Allow rebase merging"),
    };
    let fix = format!(
        "Settings > General > Pull Requests: \"{label}\" must be on, unless you change `bot.merge_method`."
    );
    match is_allowed {
        Some(true) => {}
        Some(false) => section.problem("`/pitfall merge` uses a way of merging that is off.", fix),
        None => section.unknown("The token may not see which ways of merging are on.", fix),
    }
    if config.bot.merge_method == MergeMethod::Rebase && general.allow_squash_merge == Some(false) {
        section.warning(
            "A confirmation that the bot has brought up to date cannot be rebased, and squashing is off.",
            "Settings > General > Pull Requests: switch on \"Allow squash merging\" too.",
        );
    }
    section.ok_if_silent("Issues are on, and so is the bot's way of merging.");
}

pub(super) fn actions(checkup: &mut Checkup, client: &Client, workflows: &Workflows) -> Result<()> {
    let mut section = checkup.about(Subject::Settings);
    let (Setting::Is(policy), Setting::Is(tokens)) =
        (client.actions_policy()?, client.workflow_policy()?)
    else {
        section.unknown(
            "Only an administrator's token may see the settings of Actions.",
            format!("{ACTIONS_PAGE}: {OPEN_PULLS} must be on."),
        );
        return Ok(());
    };
    match (policy.enabled, policy.allowed_actions.as_deref()) {
        (false, _) => section.problem(
            "Actions are off.",
            format!("{ACTIONS_PAGE}: allow actions."),
        ),
        (_, Some("local_only")) => section.problem(
            "Only the owner's own actions may run, and the workflows use GitHub's too.",
            format!("{ACTIONS_PAGE}: allow actions created by GitHub, and pitfall's."),
        ),
        (_, Some("selected")) => section.warning(
            "Only selected actions may run.",
            format!(
                "{ACTIONS_PAGE}: see that those created by GitHub, and pitfall's, are among them."
            ),
        ),
        _ => {}
    }
    if !tokens.can_approve_pull_request_reviews && workflows.bot_has_no_other_token() {
        section.problem(
            "Workflows may not open pull requests, so no report becomes a draft.",
            format!(
                "{ACTIONS_PAGE}: switch on {OPEN_PULLS}. An organisation has to allow that first."
            ),
        );
    }
    section.ok_if_silent("Actions run, and the bot may open pull requests.");
    Ok(())
}

/// A missing label is made when it is first set, by a workflow that may write issues.
pub(super) fn labels(
    checkup: &mut Checkup,
    client: &Client,
    config: &Config,
    workflows: &Workflows,
) -> Result<()> {
    let mut section = checkup.about(Subject::Labels);
    let Setting::Is(existing) = client.labels()? else {
        section.unknown(
            "The token may not list them.",
            "Give it read access to Issues.",
        );
        return Ok(());
    };
    let labels = &config.labels;
    let mut missing = Vec::new();
    for (name, workflow) in [
        (&labels.draft, workflows::BOT),
        (&labels.twin, workflows::BOT),
        (&labels.regression, workflows::BOT),
        (&labels.queue, workflows::BOT),
        (&labels.stale, workflows::BOT),
        (&labels.r#unsafe, workflows::REVIEW),
    ] {
        if existing
            .iter()
            .any(|label| label.name.eq_ignore_ascii_case(name))
        {
            continue;
        }
        if workflows.has(workflow) && !workflows.may_write(workflow, "issues") {
            section.problem(
                format!(
                    "{} does not exist, and {workflow} may not create it.",
                    quote(name)
                ),
                "Issues > Labels: create it, or give that workflow `issues: write`.",
            );
        }
        missing.push(quote(name));
    }
    section.ok_if_silent(if missing.is_empty() {
        "All of them exist.".to_owned()
    } else {
        format!(
            "The bot creates these when it first needs them: {}.",
            missing.join(", ")
        )
    });
    Ok(())
}

pub(super) fn pages(
    checkup: &mut Checkup,
    client: &Client,
    general: &General,
    workflows: &Workflows,
) -> Result<()> {
    if !workflows.has(workflows::PAGES) {
        return Ok(());
    }
    let mut section = checkup.about(Subject::Pages);
    let fix = format!(
        "Settings > Pages: set the source to GitHub Actions, or delete {}.",
        workflows::PAGES
    );
    match client.pages()? {
        Setting::Hidden => section.unknown("The token may not see the settings of Pages.", fix),
        Setting::Absent => section.problem("Pages is off, so the site cannot be published.", fix),
        Setting::Is(pages) if pages.build_type.as_deref() != Some("workflow") => {
            section.problem(
                "Pages publishes a branch, and not the registry's site.",
                fix,
            );
        }
        Setting::Is(pages) if pages.public && general.private => section.warning(
            "The repository is private, but anybody can read its site, and so every entry.",
            format!(
                "Settings > Pages: make the site private, or unpublish it and delete {}.",
                workflows::PAGES
            ),
        ),
        Setting::Is(_) => section.ok("The workflow publishes the site."),
    }
    Ok(())
}
