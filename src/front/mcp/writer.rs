//! Publishing what the tools propose. It is only previewed unless writing was allowed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use super::bounded::Bounded;
use super::catalog::Catalog;
use super::settings::Settings;
use crate::base::refusal::refuse;
use crate::git;
use crate::github::{Client, Login};
use crate::publish::{
    ConfigSource, Delivery, Destination, Loader, Outcome, Publisher, PublisherOptions, Remote,
};
use crate::receipt::journal::Journal;
use crate::registry::Registry;

/// An agent in a loop may open `intake.max_new_drafts` pull requests in this time.
const QUOTA_PERIOD: Duration = Duration::from_secs(3600);
const MAX_RESULT_BYTES: usize = 24_000;

/// The server's way to GitHub or to local branches.
pub(super) struct Writer {
    client: Option<Client>,
    journal: Journal,
    /// Made at the first real write, with the start of its quota's period.
    publisher: Option<(Publisher, Instant)>,
    /// The folder that the publisher was made for. Adding a source can change it.
    folder: Option<PathBuf>,
}

/// The result of a tool that proposes a change.
#[derive(Serialize)]
pub(super) struct Proposal {
    #[serde(flatten)]
    delivery: Bounded,
    pub preview: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    #[serde(skip)]
    pub outcome: Outcome,
}

impl Proposal {
    pub(super) fn new(delivery: Delivery, preview: bool, settings: &Settings) -> Result<Self> {
        let outcome = delivery.outcome;
        let mut record = serde_json::to_value(delivery)?;
        let mut note = None;
        if !settings.allow_writes {
            note = Some("Nothing was written: this server was started without --allow-writes.");
            if outcome == Outcome::Drafted {
                record["outcome"] = "previewed".into();
            }
        }
        Ok(Self {
            delivery: Bounded::new(record, MAX_RESULT_BYTES)?,
            preview,
            note,
            outcome,
        })
    }
}

impl Writer {
    /// The writer for these settings. A missing token fails here, where the server's operator sees it.
    pub(super) fn new(settings: &Settings) -> Result<Self> {
        let journal = Journal::default();
        let mut client = None;
        if settings.allow_writes
            && let Some(repo) = &settings.repo
        {
            let config = git::load_policy(&settings.root)?.config;
            client = Some(Client::connect(
                repo.clone(),
                &config.github,
                journal.clone(),
            )?);
        }
        Ok(Self {
            client,
            journal,
            publisher: None,
            folder: None,
        })
    }

    /// The GitHub account that a real write would be made from.
    pub(super) fn account(&self) -> Result<Option<&Login>> {
        Ok(self.client.as_ref().map(Client::login).transpose()?)
    }

    /// Runs `submit` with the publisher that this call should have. A preview plans against
    /// `tried_against`, and a real write against its destination.
    pub(super) fn propose(
        &mut self,
        settings: &Settings,
        catalog: &Catalog,
        tried_against: &Arc<Registry>,
        is_dry_run: bool,
        submit: impl FnOnce(&mut Publisher) -> Result<Delivery>,
    ) -> Result<Proposal> {
        let preview = is_dry_run || !settings.allow_writes;
        // No receipt is written here, so the journal is only kept from growing.
        self.journal.take();
        let delivery = if preview {
            let nowhere = Destination::Nowhere(tried_against.clone());
            submit(&mut Publisher::new(nowhere, self.options(catalog, true))?)?
        } else {
            submit(self.publisher(settings, catalog)?)?
        };
        if delivery.outcome == Outcome::Invalid || delivery.is_pending() {
            bail!("{}", delivery.reason);
        }
        Proposal::new(delivery, preview, settings)
    }

    fn publisher(&mut self, settings: &Settings, catalog: &Catalog) -> Result<&mut Publisher> {
        if self.client.is_none() && self.folder != catalog.survey.folder {
            self.folder.clone_from(&catalog.survey.folder);
            self.publisher = None;
        }
        let current = match self.publisher.take() {
            Some((publisher, since)) if since.elapsed() < QUOTA_PERIOD => (publisher, since),
            _ => {
                let destination = self.destination(settings, catalog)?;
                (
                    Publisher::new(destination, self.options(catalog, false))?,
                    Instant::now(),
                )
            }
        };
        let (publisher, _) = self.publisher.insert(current);
        publisher.refresh()?;
        publisher.set_today(catalog.today);
        Ok(publisher)
    }

    fn destination(&self, settings: &Settings, catalog: &Catalog) -> Result<Destination> {
        let Some(client) = &self.client else {
            let Some(folder) = &self.folder else {
                refuse!(
                    "nothing was written, since this server has no registry's folder to write to; \
                     ask the user to start it with --repo OWNER/NAME"
                );
            };
            return Destination::open(folder, None, false);
        };
        // A copy holds every entry's text, which saves downloading each from GitHub.
        let mut loader = Loader::new(client.clone(), settings.root.clone());
        for (_, member) in catalog.entries.members.iter().rev() {
            loader.copies = loader.copies.with(member.snapshot().files().to_vec(), &[]);
        }
        let mut remote = Remote::open(loader, None, ConfigSource::Operator)?;
        remote.fork_unless_writable()?;
        Ok(remote.into())
    }

    fn options(&self, catalog: &Catalog, is_dry_run: bool) -> PublisherOptions {
        PublisherOptions {
            today: catalog.today,
            is_dry_run,
            caps_open_drafts: false,
            journal: self.journal.clone(),
        }
    }
}
