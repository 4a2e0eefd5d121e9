//! A run that has a token for the event's repository.

use anyhow::Result;

use super::event::Event;
use super::run::Run;
use crate::git::{self, Git};
use crate::github::{Client, Issue, Login, RegistryName};
use crate::plan::marker::Marker;
use crate::publish::{ConfigSource, Loader, Publisher, PublisherOptions, Remote};
use crate::registry::policy::config::Config;

/// What every handler that talks to GitHub is given.
pub(super) struct Connection<'a> {
    pub run: &'a Run,
    pub client: Client,
    /// The configuration in the checkout of the default branch.
    pub config: Config,
    config_source: ConfigSource,
    default_branch: Option<&'a str>,
}

/// Whether the cap on open drafts binds a publisher. It does not bind what a maintainer asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OpenDrafts {
    Capped,
    Uncapped,
}

impl<'a> Connection<'a> {
    /// Reads the credentials and the configuration. It makes no request yet.
    pub(super) fn open(run: &'a Run, event: &'a Event) -> Result<Self> {
        let config = git::load_policy(&run.root)?.config;
        Self::with(run, event, config, ConfigSource::DefaultBranch)
    }

    /// As `open`, but a broken configuration does not stop it. It is only for reviews, which ask
    /// nobody's role.
    pub(super) fn open_for_reviews(run: &'a Run, event: &'a Event) -> Result<Self> {
        let policy = git::load_policy(&run.root);
        let config = policy.map(|policy| policy.config).unwrap_or_default();
        Self::with(run, event, config, ConfigSource::DefaultBranchEvenIfBroken)
    }

    fn with(
        run: &'a Run,
        event: &'a Event,
        config: Config,
        config_source: ConfigSource,
    ) -> Result<Self> {
        let name = RegistryName {
            repo: event.repo()?,
            prefix: Git::prefix_of(&run.root),
        };
        let client = Client::connect(name, &config.github, run.journal.clone())?;
        Ok(Self {
            run,
            client,
            config,
            config_source,
            default_branch: event.default_branch.as_deref(),
        })
    }

    /// Loads the default branch as it is now, which may be newer than the checkout.
    pub(super) fn remote(&self) -> Result<Remote> {
        let loader = Loader::new(self.client.clone(), self.run.root.clone());
        Remote::open(loader, self.default_branch, self.config_source)
    }

    /// A publisher of reports to that branch. It lists the open drafts.
    pub(super) fn publisher(&self, remote: &Remote, drafts: OpenDrafts) -> Result<Publisher> {
        let options = PublisherOptions {
            today: self.run.today,
            is_dry_run: self.run.is_dry_run,
            caps_open_drafts: drafts == OpenDrafts::Capped,
            journal: self.run.journal.clone(),
        };
        Publisher::new(remote.clone().into(), options)
    }

    /// Whether the configuration takes nothing from this account.
    pub(super) fn denies(&self, sender: &Login) -> bool {
        let mut denied = self.config.intake.denied_senders.iter();
        denied.any(|login| Login::from(login.as_str()) == *sender)
    }

    /// The first of these issues that the bot itself opened with this marker.
    pub(super) fn own_issue<'i>(
        &self,
        issues: &'i [Issue],
        marker: &Marker,
    ) -> Result<Option<&'i Issue>> {
        for issue in issues {
            let has_marker = Marker::of(issue.text()).as_ref() == Some(marker);
            if has_marker && self.client.is_self(issue.user.as_ref())? {
                return Ok(Some(issue));
            }
        }
        Ok(None)
    }
}
