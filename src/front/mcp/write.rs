//! The tools that propose a change. Each makes a plan, which is only shown unless writing was allowed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::Settings;
use super::library::Shelf;
use super::read::{bounded, withheld};
use crate::base::refusal::refuse;
use crate::github::Client;
use crate::intake::{self, Document, Item};
use crate::plan::draft;
use crate::plan::lifecycle::{Request, Step};
use crate::publish::{Delivery, Destination, Outcome, Publisher};
use crate::receipt::journal::Journal;
use crate::registry::policy::Policy;

/// An agent in a loop may open `intake.max_new_drafts` pull requests in this time.
const PERIOD: Duration = Duration::from_secs(3600);

pub struct Writer {
    client: Option<Client>,
    journal: Journal,
    /// Made at the first real write, with the start of its period.
    publisher: Option<(Publisher, Instant)>,
}

impl Writer {
    /// A missing token is told at the start, to the person who can mend it.
    pub fn new(settings: &Settings) -> Result<Self> {
        let journal = Journal::default();
        let connect = |repo| {
            Client::connect(
                repo,
                &Policy::from_folder(&settings.root)?.config.github,
                journal.clone(),
            )
        };
        let client = settings
            .repo
            .clone()
            .filter(|_| settings.allow_writes)
            .map(connect)
            .transpose()?;
        Ok(Self {
            client,
            journal,
            publisher: None,
        })
    }

    fn publisher(&mut self, shelf: &Shelf, settings: &Settings) -> Result<&mut Publisher> {
        let kept = match self
            .publisher
            .take()
            .filter(|(_, since)| since.elapsed() < PERIOD)
        {
            Some(kept) => kept,
            None => {
                let mut destination = Destination::open(
                    &settings.root,
                    Arc::new(Policy::from_folder(&settings.root)?),
                    self.client.clone(),
                    false,
                )?;
                if let Destination::GitHub(remote) = &mut destination {
                    remote.fork_unless_writable()?;
                }
                (
                    Publisher::new(destination, self.journal.clone(), shelf.today),
                    Instant::now(),
                )
            }
        };
        let (publisher, _) = self.publisher.insert(kept);
        publisher.refresh(&settings.root)?;
        publisher.today = shelf.today;
        Ok(publisher)
    }

    pub fn call(
        &mut self,
        name: &str,
        arguments: &Value,
        shelf: &Shelf,
        settings: &Settings,
    ) -> Result<Value> {
        let is_preview = !settings.allow_writes || arguments["dry_run"] == true;
        let text = |key: &str| arguments[key].as_str().unwrap_or_default().to_owned();
        // On GitHub a confirmation is the account's, whatever the agent calls itself.
        let by = match self.client.as_ref().filter(|_| !is_preview) {
            Some(client) => client.login()?.to_string(),
            None => arguments["agent"].as_str().unwrap_or("an agent").to_owned(),
        };
        self.journal.take();
        let mut preview;
        let publisher = if is_preview {
            preview = Publisher::new(
                Destination::Local {
                    git: None,
                    registry: shelf.ranker.registry.clone(),
                },
                Journal::default(),
                shelf.today,
            );
            preview.dry_run = true;
            &mut preview
        } else {
            self.publisher(shelf, settings)?
        };
        let registry = publisher.destination.registry().clone();
        let mut propose = |step| {
            if let Some(reason) =
                withheld(shelf, &registry.entries[registry.find_index(&text("id"))?])
            {
                refuse!("{reason}");
            }
            let plan = Request {
                entry: text("id"),
                step,
                by: by.clone(),
            }
            .plan(&registry, shelf.today)?;
            publisher.submit_plan(&crate::plan::Plan {
                draft: true,
                ..plan
            })
        };
        let mut delivery = match name {
            "confirm_pitfall" => propose(Step::Verify { pull: None })?,
            "refute_pitfall" => propose(Step::Refute {
                model: text("model_version"),
            })?,
            "submit_pitfall" => match registry.index_of(&draft::submission_id(arguments)) {
                Some(index) => Delivery::known(&registry, index),
                None => {
                    publisher.submit_plan(&draft::submission(arguments, &registry, shelf.today)?)?
                }
            },
            _ => {
                let document = Document {
                    value: arguments["report"].clone(),
                    bytes: arguments["report"].to_string().len(),
                };
                let item = intake::read_breadcrumb(&document, &registry.policy.config.intake);
                if let Item::Invalid(reason) = item {
                    bail!("{reason}");
                }
                publisher.submit_all(vec![item], |_, _, _| {}).remove(0)
            }
        };
        if matches!(delivery.outcome, Outcome::Invalid | Outcome::Failed) || delivery.deferred {
            bail!("{}", delivery.reason);
        }
        let may_show = |entry: &crate::entry::Reference| {
            registry
                .by_path(&entry.path)
                .is_some_and(|entry| withheld(shelf, &entry).is_none())
        };
        delivery.closest.retain(may_show);
        delivery.entry = delivery.entry.filter(may_show);
        let mut result = bounded(json!(delivery), 24_000);
        result["preview"] = is_preview.into();
        if !settings.allow_writes {
            result["note"] =
                "Nothing was written: this server was started without --allow-writes.".into();
        } else if name == "submit_pitfall" && delivery.outcome == Outcome::Duplicate {
            result["note"] =
                "The earlier draft is unchanged. To correct its text, edit it on its branch."
                    .into();
        }
        Ok(result)
    }
}
