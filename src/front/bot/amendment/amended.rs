//! One entry before and after its amendments.

use anyhow::Result;

use super::request::{Amendment, Request, Spelling, Target, Verb};
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::entry::edit::Edit;
use crate::entry::path::is_slug;
use crate::entry::{Entry, EntryPath, Field};
use crate::plan::{FileChange, NewEntry};
use crate::registry::{EntryRef, Registry};
use crate::text::quote;

/// An entry before and after its amendments.
pub struct Amended<'r> {
    pub old: EntryRef<'r>,
    pub new: Entry,
    /// What was changed in the text.
    pub(super) changed: Vec<Target>,
    /// The targets of the commands that had text under them which is no part of their value.
    pub(super) with_unused_text: Vec<Target>,
}

impl<'r> Amended<'r> {
    /// Applies amendments to an entry, with no I/O and no check.
    ///
    /// `published` is the registry that readers have, which may be the entry's own. An entry that
    /// is in it gets `updated` when its advice changes; any other has its file named after a new title.
    pub fn plan(
        old: EntryRef<'r>,
        published: &Registry,
        amendments: &[Amendment],
        today: Date,
    ) -> Result<Self> {
        let registry = old.registry();
        let schema = &registry.policy.schema;
        let mut amended = Self {
            old,
            new: old.with_text(&old.source.text),
            changed: Vec::new(),
            with_unused_text: Vec::new(),
        };
        let mut slug = None;
        let mut sets_category = false;
        for amendment in amendments {
            let request = amendment.read(schema, |name| registry.find(name).is_ok())?;
            if let Some(name) = request.entry
                && registry.find(name).ok() != Some(old)
            {
                refuse!(
                    "{} is neither a field nor the entry that is being edited; write the field first",
                    quote(name)
                );
            }
            sets_category |= request.target.field() == Some(Field::Category);
            match (&request.target, request.verb) {
                (Target::Slug, Verb::Set) => slug = Some(amended.read_slug(&request)?),
                _ => amended.apply(&request)?,
            }
        }

        if published.by_id(old.id()).is_some() {
            amended.date_new_advice(today)?;
        } else if slug.is_none() && amended.new.title() != old.title() {
            slug = amended.slug_of_title();
        }
        let category = sets_category.then(|| amended.new.text(Field::Category).to_owned());
        let spelling = amendments.first().map(|first| first.spelling);
        amended.move_file(
            category.as_deref(),
            slug.as_deref(),
            spelling.unwrap_or_default(),
        )?;
        Ok(amended)
    }

    /// Whether the amendments change anything.
    pub fn is_changed(&self) -> bool {
        self.is_moved() || self.new.source.text != self.old.source.text
    }

    /// Whether the file is at another path.
    pub fn is_moved(&self) -> bool {
        self.new.path() != self.old.path()
    }

    /// The files of the commit that makes the amendments.
    pub fn files(&self) -> Vec<FileChange> {
        let mut files = vec![FileChange::write(
            self.new.path().clone(),
            &self.new.source.text,
        )];
        if self.is_moved() {
            files.push(FileChange::delete(self.old.path().clone()));
        }
        files
    }

    fn apply(&mut self, request: &Request) -> Result<()> {
        let edits = request.edits(&self.new, &self.old.registry().policy.schema)?;
        if edits.has_unused_text {
            self.with_unused_text.push(request.target.clone());
        }
        let edited = self.new.apply(&edits.value)?;
        if edited.source.text != self.new.source.text && !self.changed.contains(&request.target) {
            self.changed.push(request.target.clone());
        }
        self.new = edited;
        Ok(())
    }

    fn read_slug(&mut self, request: &Request) -> Result<String> {
        let typed = request.one_line()?;
        if typed.has_unused_text {
            self.with_unused_text.push(Target::Slug);
        }
        let slug = NewEntry::slug_of(typed.value.trim_matches('`').trim_end_matches(".md"));
        if slug.is_empty() {
            refuse!(
                "a file's name needs letters or digits, as in {}",
                request.spelling.command("set slug stale-lock")
            );
        }
        Ok(slug)
    }

    /// The name that the title gives, with the start of the id if another entry has that name.
    fn slug_of_title(&self) -> Option<String> {
        let slug = NewEntry::slug_of(self.new.title());
        let mut entries = self.old.registry().entries();
        if entries.any(|entry| entry != self.old && entry.slug() == slug) {
            return Some(format!("{slug}-{:.6}", self.new.id().as_str()));
        }
        is_slug(&slug).then_some(slug)
    }

    /// Sets `updated` if the advice has changed since the day that the entry was written.
    fn date_new_advice(&mut self, today: Date) -> Result<()> {
        let is_advice = |target: &Target| {
            *target == Target::Body || target.field().is_some_and(Field::is_advice)
        };
        let is_date = |target: &Target| target.field() == Some(Field::Updated);
        if self.changed.iter().any(is_advice)
            && !self.changed.iter().any(is_date)
            && self.new.created().is_some_and(|created| created < today)
            && self.old.registry().policy.schema.has(Field::Updated.key())
        {
            let edit = Edit::set(Field::Updated, today.to_string());
            self.new = self.new.apply(&[edit])?;
        }
        Ok(())
    }

    /// Gives the file another folder or name. A bad category is left for the check to report.
    fn move_file(
        &mut self,
        category: Option<&str>,
        slug: Option<&str>,
        spelling: Spelling,
    ) -> Result<()> {
        let set_slug = spelling.command("set slug NAME");
        let category = category.filter(|category| is_slug(category));
        let category = category.unwrap_or(self.old.category());
        let slug = slug.unwrap_or(self.old.slug());
        let Some(path) = EntryPath::new(category, slug) else {
            refuse!(
                "a file called {} would not be read as an entry; choose another name with {set_slug}",
                quote(slug)
            );
        };
        if path == *self.old.path() {
            return Ok(());
        }
        if self.old.registry().by_path(&path).is_some() {
            refuse!(
                "{} exists already, so the file cannot move there; choose another name with {set_slug}",
                quote(&path)
            );
        }
        self.new = Entry::parse(path, &self.new.source.text);
        Ok(())
    }
}
