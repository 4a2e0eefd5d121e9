//! What the default branch requires of a pull request, and whether the bot can meet it.

use anyhow::Result;

use super::checkup::{Checkup, Section, Subject};
use super::workflows::{self, Workflows};
use crate::github::settings::{BranchRule, General, Setting};
use crate::github::{Client, STATUS_CONTEXT};
use crate::registry::policy::config::{Config, MergeMethod};
use crate::text::quote;

/// The name of the job in the check workflow.
const CHECK_JOB: &str = "Check entries";

pub(super) fn examine(
    checkup: &mut Checkup,
    client: &Client,
    general: &General,
    config: &Config,
    workflows: &Workflows,
) -> Result<()> {
    let mut section = checkup.about(Subject::Status);
    let branch = quote(&general.default_branch);
    let mut required = client.protected_checks(&general.default_branch)?;
    let (rules, are_rules_hidden) = match client.branch_rules(&general.default_branch)? {
        Setting::Is(rules) => (rules, false),
        Setting::Absent => (Vec::new(), false),
        Setting::Hidden => (Vec::new(), true),
    };
    for rule in &rules {
        let checks = rule.parameters.required_status_checks.iter();
        required.extend(checks.map(|check| check.context.clone()));
    }
    let requires = |name: &str| required.iter().any(|context| context == name);
    let has_queue = rules.iter().any(|rule| rule.kind == "merge_queue");
    let require_status =
        format!("Settings > Rules: require the status `{STATUS_CONTEXT}` on {branch}.");

    if requires(STATUS_CONTEXT) && has_queue {
        section.problem(
            format!("The merge queue waits for the status `{STATUS_CONTEXT}`, which is never posted in it."),
            format!("Settings > Rules: require `{CHECK_JOB}` in its place."),
        );
    } else if requires(STATUS_CONTEXT) && !workflows.has(workflows::REVIEW) {
        section.problem(
            format!("The status `{STATUS_CONTEXT}` is required, and nothing posts it on people's pull requests."),
            format!("Run `pitfall init`, and push the {} that it writes.", workflows::REVIEW),
        );
    } else if requires(CHECK_JOB) && workflows.bot_has_no_other_token() {
        section.warning(
            format!("`{CHECK_JOB}` is required, and waits for your approval after each of the bot's commits."),
            if has_queue {
                "Let the bot sign in as an App.".to_owned()
            } else {
                format!("{require_status} Drop `{CHECK_JOB}` there.")
            },
        );
    } else if requires(STATUS_CONTEXT) || requires(CHECK_JOB) {
        section.ok(format!("A pull request into {branch} must pass the check."));
    } else if are_rules_hidden {
        section.unknown(
            "GitHub does not show the branch's rules. A private repository has them only on a paid plan.",
            format!("{require_status} Without that, merge only by `/pitfall merge`, which checks first."),
        );
    } else {
        section.problem(
            "A pull request that fails the check can still be merged.",
            require_status,
        );
    }
    for rule in &rules {
        examine_rule(&mut section, rule, config.bot.merge_method);
    }
    Ok(())
}

/// Tells of a rule that stands in the way of `/pitfall merge`.
fn examine_rule(section: &mut Section, rule: &BranchRule, method: MergeMethod) {
    let allowed = rule.parameters.allowed_merge_methods.as_ref();
    let forbids_method = match rule.kind.as_str() {
        "required_linear_history" => method == MergeMethod::Merge,
        "required_signatures" => method == MergeMethod::Rebase,
        _ => allowed.is_some_and(|allowed| !allowed.contains(&method)),
    };
    if forbids_method {
        section.problem(
            format!(
                "The branch's rule {} forbids the way that `/pitfall merge` merges.",
                quote(&rule.kind)
            ),
            "Set `bot.merge_method` to one that the rules allow, such as `squash`.",
        );
    }
    if rule.kind == "merge_queue" {
        section.warning(
            "The branch has a merge queue, which `/pitfall merge` cannot join.",
            "Merge from the pull request's page.",
        );
    }
    if rule.parameters.required_approving_review_count > 0 {
        section.warning(
            "The branch requires an approving review, which a comment is not.",
            "Approve a draft after its last `/pitfall set`, and then comment `/pitfall merge`.",
        );
    }
}
