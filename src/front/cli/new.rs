//! `pitfall new`.

use anyhow::Result;
use serde_json::json;

use super::{Context, Exit, Output};
use crate::base::refusal::{Refusal, refuse};
use crate::base::{date, files};
use crate::check::Options;
use crate::finding::render;
use crate::plan::{self, FileChange};
use crate::text;
use crate::text::templates;

/// Start an entry, from flags or by answering questions
#[derive(clap::Args)]
#[command(after_help = "\
Without --title and --category it asks. What you leave out is marked TODO.

Example:
  pitfall new --title 'Shallow clone hides the merge base' --category git --symptom 'fatal: no merge base'")]
pub struct Args {
    /// One line that says what goes wrong
    #[arg(long)]
    title: Option<String>,
    /// The folder under pitfalls/
    #[arg(long)]
    category: Option<String>,
    /// A topic; repeat for more [default: the category]
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// An error exactly as printed; repeat for more
    #[arg(long = "symptom", value_name = "TEXT", allow_hyphen_values = true)]
    symptoms: Vec<String>,
    /// Why it happens
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    root_cause: Option<String>,
    /// What to do about it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    fix: Option<String>,
    /// The Markdown under the fields
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// A public page that backs it up; repeat for more
    #[arg(long = "link", value_name = "URL")]
    links: Vec<String>,
    /// Who or what is writing
    #[arg(long)]
    agent: Option<String>,
    /// The model that ran into it
    #[arg(long, value_name = "MODEL")]
    model_version: Option<String>,
    /// Acknowledge a dangerous command in the entry
    #[arg(long)]
    fix_unsafe: bool,
    /// The file's name [default: from the title]
    #[arg(long)]
    slug: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(mut self, context: &Context) -> Result<Exit> {
        let (root, registry, today) = (
            context.root()?,
            std::sync::Arc::new(context.registry()?),
            date::today()?,
        );
        let names: Vec<&str> = registry
            .categories()
            .into_iter()
            .map(|category| category.name)
            .collect();
        let is_asked =
            (self.title.is_none() || self.category.is_none()) && context.console.can_ask();
        if is_asked {
            self.interview(context, &text::shorten(&names.join(", "), 200))?;
        }
        let (Some(title), Some(category)) = (&self.title, &self.category) else {
            refuse!("give --title and --category, or run this in a terminal to be asked");
        };
        let category = text::slug(category, 60);
        let path = format!(
            "pitfalls/{category}/{}.md",
            text::slug(self.slug.as_ref().unwrap_or(title), 60)
        );
        if !crate::registry::is_entry_path(&path) || category.is_empty() {
            refuse!(
                "{path} would not be read; give a category, and a title or --slug with other letters or digits"
            );
        }
        if root.join(&path).symlink_metadata().is_ok() {
            refuse!("{path} exists already; edit it, or choose another name with --slug");
        }
        let or_gap = |text: &Option<String>, gap: &str| {
            text.clone()
                .filter(|text| !text.is_empty())
                .unwrap_or(format!("TODO: {gap}"))
        };
        let tags: Vec<String> = self
            .tags
            .iter()
            .map(|tag| tag.trim().to_lowercase().replace([' ', '_'], "-"))
            .filter(|tag| !tag.is_empty())
            .collect();
        let fields = json!({
            "id": uuid::Uuid::new_v4().to_string(),
            "title": title,
            "category": category,
            "tags": if tags.is_empty() { vec![category.clone()] } else { tags },
            "symptoms": if self.symptoms.is_empty() { vec![or_gap(&None, "paste the error exactly as it is printed")] } else { self.symptoms.clone() },
            "root_cause": or_gap(&self.root_cause, "say why it happens"),
            "fix": or_gap(&self.fix, "say what to do about it"),
            "fix_unsafe": self.fix_unsafe.then_some(true),
            "agent": self.agent,
            "model_version": self.model_version,
            "verified_count": 0,
            "created": today.to_string(),
            "links": self.links,
        });
        let is_complete = !self.symptoms.is_empty()
            && [&self.root_cause, &self.fix]
                .iter()
                .all(|text| text.as_ref().is_some_and(|text| !text.is_empty()));
        let skeleton = if is_complete {
            String::new()
        } else {
            templates::render("entry.md", &json!({}))?
        };
        let text = plan::compose(
            &fields,
            self.body.as_ref().unwrap_or(&skeleton),
            &registry.policy.schema,
        );
        let (change, options) = (
            [FileChange::write(&path, text.clone())],
            Options { today, draft: true },
        );
        // Flags can be given again, but typed answers would be lost, so those are written whatever is wrong with them.
        let findings = if is_asked {
            plan::change(&registry, &change)
                .verdict_without_similarity(options)
                .findings
        } else {
            plan::vet(&registry, &change, options).map_err(|error| {
                Refusal(
                    error
                        .to_string()
                        .replace("`fix_unsafe: true`", "--fix-unsafe"),
                )
            })?
        };
        if let Some(meant) =
            text::closest(&category, names.iter().copied()).filter(|_| !names.contains(&&*category))
        {
            context.console.note(&format!(
                "warning: `{category}` is a new category; did you mean `{meant}`?"
            ));
        }
        files::refuse_links(&root, &path)?;
        files::replace(&root.join(&path), text.as_bytes())?;

        let errors: Vec<_> = findings
            .iter()
            .filter(|finding| finding.is_error())
            .collect();
        if self.output.is_json() {
            context.console.json(json!({"id": fields["id"], "path": path, "findings": render::json::findings(&findings)}))?;
        } else {
            context.console.print(&format!("{path}\n"))?;
            errors.iter().for_each(|error| {
                context
                    .console
                    .note(&format!("error: {}", error.sentence()))
            });
            context.console.note(if !errors.is_empty() {
                "Next: mend that in the file, and run `pitfall check`."
            } else if is_complete {
                "Next: run `pitfall check`, and open a pull request."
            } else {
                "Next: replace each TODO, and run `pitfall check`."
            });
        }
        Ok(Exit::findings_if(!errors.is_empty()))
    }

    /// Asks again at once about a slip, rather than refusing after the last answer.
    fn interview(&mut self, context: &Context, categories: &str) -> Result<()> {
        let console = context.console;
        while self
            .title
            .as_ref()
            .is_none_or(|title| !(10..=120).contains(&title.chars().count()))
        {
            if let Some(title) = &self.title {
                console.note(&format!(
                    "That has {}.",
                    text::count(title.chars().count(), "character")
                ));
            }
            self.title = Some(console.ask("What goes wrong, in 10 to 120 characters")?);
        }
        while self
            .category
            .as_ref()
            .is_none_or(|category| text::slug(category, 60).len() < 2)
        {
            self.category = Some(console.ask(&if categories.is_empty() {
                "Category".into()
            } else {
                format!("Category ({categories}, or a new one)")
            })?);
        }
        if self.tags.is_empty() {
            self.tags = console
                .ask("Tags, with commas between (optional)")?
                .split(',')
                .map(|tag| text::slug(tag, 60))
                .filter(|tag| tag.len() > 1)
                .collect();
        }
        if self.symptoms.is_empty() {
            while let symptom = console.ask(
                "One line of the error, exactly as printed, and no traceback (empty to go on)",
            )? && !symptom.is_empty()
            {
                self.symptoms.push(crate::text::invisible::strip(&symptom));
            }
        }
        for (answer, question) in [
            (&mut self.root_cause, "Why it happens (optional)"),
            (&mut self.fix, "What to do about it (optional)"),
        ] {
            if answer.is_none() {
                *answer = Some(console.ask(question)?);
            }
        }
        Ok(())
    }
}
