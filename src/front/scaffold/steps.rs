//! What is left for a person to do once the files are written.

use super::action::{self, Action};
use super::existing::{PAGES, REPRODUCE, WORKFLOWS};
use super::place::Place;
use crate::registry::policy::Policy;
use crate::snapshot::layout::CONFIG_PATHS;
use crate::text::quote;

const PUBLIC: &str = "A Pages site can be public even when its repository is private.";

/// What keeps a workflow from getting pitfall, or from getting the one that was asked for.
pub(super) fn for_action(place: &Place, asked: Option<&Action>, path: &str) -> Option<String> {
    let workflow = place.text_of(path)?;
    if workflow.contains(action::PLACEHOLDER) || workflow.contains(action::EXAMPLE) {
        return Some(format!(
            "The workflows cannot run until they know where pitfall comes from. Run `{} init --action OWNER/REPO@COMMIT`.",
            place.command()
        ));
    }
    match asked {
        Some(asked) if !workflow.contains(asked.as_str()) => Some(format!(
            "In {path}, get pitfall with `uses: {}`.",
            asked.as_str()
        )),
        Some(asked) if !asked.is_pinned() => Some(format!(
            "Run this again with a commit id of all 40 digits in place of {}. A tag can move, and GitHub refuses a short id.",
            asked.as_str()
        )),
        _ => None,
    }
}

/// How to renew the workflows that an earlier release wrote, or that were edited since.
///
/// That is left to their owner, since a newer workflow may ask for more permissions.
pub(super) fn for_differing_workflows(
    place: &Place,
    wanted: &[(String, String)],
) -> Option<String> {
    let mut names = Vec::new();
    for (path, text) in wanted {
        if let Some(name) = path.strip_prefix(WORKFLOWS)
            && let Some(kept) = place.text_of(path)
            && !kept.lines().eq(text.lines())
        {
            names.push(name);
        }
    }
    let flags: String = names.iter().map(|name| flag_for(name)).collect();
    (!names.is_empty()).then(|| {
        format!(
            "These workflows differ from what this release writes: {}. To renew one, delete it, run `{} init{flags}`, and read `git diff` for edits of yours and for new permissions.",
            names.join(", "),
            place.command(),
        )
    })
}

/// What has to follow `init` for it to write the workflow with this file name.
pub(super) fn flag_for(name: &str) -> &'static str {
    match format!("{WORKFLOWS}{name}").as_str() {
        PAGES => " --pages",
        REPRODUCE => " --reproduce",
        _ => "",
    }
}

/// The site's workflow names the default branch, so a guess at it has to be pointed out.
pub(super) fn for_default_branch(place: &Place) -> Option<String> {
    let workflow = place.text_of(PAGES)?;
    let is_guess = !place.is_branch_certain && workflow.contains(&place.branch_in_yaml());
    is_guess.then(|| {
        format!(
            "If the default branch on GitHub is not {}, change `branches` in {PAGES}.",
            quote(&place.default_branch)
        )
    })
}

/// The edit that makes a configuration that was there already take reports about these origins.
pub(super) fn for_origins(place: &Place, origins: &[String]) -> Option<String> {
    let policy = Policy::from_folder(&place.top.join(place.prefix.folder()));
    let listed = policy.map_or(Vec::new(), |policy| policy.config.intake.origins);
    let is_missing = |origin: &&str| {
        !listed
            .iter()
            .any(|own| own.trim_end_matches('/') == *origin)
    };
    let asked = origins.iter().map(String::as_str);
    let missing: Vec<&str> = asked.filter(is_missing).collect();
    (!missing.is_empty()).then(|| {
        format!(
            "In {}, add {} to `intake.origins`.",
            place.prefix.join(CONFIG_PATHS[0]),
            missing.join(" and ")
        )
    })
}

/// An earlier release wrote the workflows into the registry's folder.
pub(super) fn for_misplaced_workflows(place: &Place) -> Option<String> {
    let folder = place.prefix.join(WORKFLOWS);
    (!place.prefix.is_top() && !place.names_in(&folder).is_empty())
        .then(|| format!("Delete {folder}. GitHub runs only the workflows at the top."))
}

/// What has to be set on GitHub's own pages.
pub(super) fn on_github(place: &Place, has_pages: bool) -> Vec<String> {
    let command = place.command();
    let pages = if has_pages {
        format!(
            "Settings > Pages: set the source to GitHub Actions. {PUBLIC} For no site, delete {PAGES}."
        )
    } else {
        format!(
            "For a site of the entries, add `{command} build --out DIR` to your own site's build. Or run `{command} init --pages`, whose workflow replaces any Pages site that this repository has. {PUBLIC}"
        )
    };
    let doctor = format!("Run `{command} doctor` to check the settings on GitHub.");
    let steps = [
        "If the repository that pitfall comes from is private, let this one use it: there, Settings > Actions > General > Access.",
        "Settings > Actions > General: switch on \"Allow GitHub Actions to create and approve pull requests\".",
        "Settings > General: keep Issues on, and allow squash merging.",
        // The push starts the site's workflow, so the site is decided first.
        &pages,
        "Push these files to the default branch.",
        "Settings > Rules: require the `pitfall` status on that branch. Pull requests that leave the registry alone pass it. In a private repository, rules need a paid plan.",
        &doctor,
    ];
    steps.map(str::to_owned).to_vec()
}
