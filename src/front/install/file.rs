//! Files of settings: read once, edited in memory, and written together.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::scope::{Place, Scope};
use crate::base::encoding::{self, Encoding};
use crate::base::files::{self, Content, Staged};
use crate::base::refusal::refuse;
use crate::base::{limits, source};

/// What becomes of a file.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Created,
    Updated,
    Removed,
    Kept,
}

/// One file's line in the report.
#[derive(Serialize)]
pub struct FileReport {
    pub path: String,
    pub outcome: Outcome,
    pub parts: Vec<&'static str>,
    pub notes: Vec<String>,
}

/// A file that is being edited.
pub struct File {
    /// Its path as the user is shown it.
    pub name: String,
    place: Place,
    /// Its path with all links followed. Writing there keeps the links.
    target: PathBuf,
    encoding: Encoding,
    /// The text on the disk, and the text to be. Both have the byte-order mark, if there is one.
    before: Option<String>,
    after: Option<String>,
    parts: Vec<&'static str>,
    notes: Vec<String>,
}

impl File {
    fn read(name: String, place: Place, target: PathBuf) -> Result<Self> {
        let (before, encoding) = match Content::read(&target, limits::DOCUMENT)? {
            Some(Content::Bytes(bytes)) => {
                let (text, encoding) = encoding::decode(bytes);
                (Some(text), encoding)
            }
            Some(_) => refuse!("{name} is larger than {}; shorten it", limits::DOCUMENT),
            None if target.exists() => refuse!("{name} is not a file; move it away"),
            None => (None, Encoding::Utf8),
        };
        if let Encoding::Guessed(_) = encoding {
            refuse!("{name} is not UTF-8, and an edit could garble it; save it as UTF-8");
        }
        Ok(Self {
            name,
            place,
            target,
            encoding,
            after: before.clone(),
            before,
            parts: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Whether there is a file, after the edits so far.
    pub fn exists(&self) -> bool {
        self.after.is_some()
    }

    /// Whether that place is this file, by the same name or through a link.
    pub fn is_at(&self, place: &Place) -> bool {
        follow_links(&place.path).is_ok_and(|target| target == self.target)
    }

    /// Whether the file's own name is a link, which deleting the file would break.
    pub fn is_link(&self) -> bool {
        self.place.path.is_symlink()
    }

    /// The text after the edits so far, without a byte-order mark. A missing file has an empty one.
    pub fn text(&self) -> &str {
        let text = self.after.as_deref().unwrap_or_default();
        &text[source::bom_length(text)..]
    }

    /// Replaces the text, keeping the byte-order mark.
    pub fn set_text(&mut self, text: &str) {
        let old = self.before.as_deref().unwrap_or_default();
        let mark = match self.encoding {
            Encoding::Utf8 => &old[..source::bom_length(old)],
            _ => "",
        };
        self.after = Some(format!("{mark}{text}"));
    }

    /// Deletes a file that has nothing left in it. Behind a link it stays, with the text `empty`.
    pub fn clear(&mut self, empty: &str) {
        if self.is_link() {
            self.set_text(empty);
        } else {
            self.after = None;
        }
    }

    /// Records what the file is for.
    pub fn holds(&mut self, part: &'static str) {
        if !self.parts.contains(&part) {
            self.parts.push(part);
        }
    }

    /// Records something that the user should know about the file.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn outcome(&self) -> Outcome {
        match (&self.before, &self.after) {
            (before, after) if before == after => Outcome::Kept,
            (None, _) => Outcome::Created,
            (_, None) => Outcome::Removed,
            _ => Outcome::Updated,
        }
    }

    fn report(mut self) -> FileReport {
        let outcome = self.outcome();
        if outcome == Outcome::Updated && self.encoding != Encoding::Utf8 {
            self.note(format!(
                "It was {}, and is now UTF-8.",
                self.encoding.name()
            ));
        }
        FileReport {
            path: self.name,
            outcome,
            parts: self.parts,
            notes: self.notes,
        }
    }

    /// Deletes the file, and the folders that this leaves empty.
    fn delete(&self) -> Result<()> {
        fs::remove_file(&self.target).with_context(|| format!("cannot delete {}", self.name))?;
        for folder in self.place.path.ancestors().skip(1) {
            if folder == self.place.base || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// The files of one run. Hosts that share a file share its edits.
#[derive(Default)]
pub struct Files(Vec<File>);

impl Files {
    /// The file at a place. A project's links are refused, since whoever committed them chose
    /// where they lead.
    pub fn open(&mut self, scope: &Scope, place: Place) -> Result<&mut File> {
        let relative = place.path.strip_prefix(&scope.folder);
        let name = relative.unwrap_or(&place.path).display().to_string();
        if !scope.is_user {
            files::refuse_links(&scope.folder, &name)?;
        }
        let target = follow_links(&place.path)?;
        if let Some(index) = self.0.iter().position(|file| file.target == target) {
            return Ok(&mut self.0[index]);
        }
        Ok(self.0.push_mut(File::read(name, place, target)?))
    }

    /// Writes every changed file aside, and only then puts them in place.
    pub fn write(&self) -> Result<()> {
        let changed = self.0.iter().filter(|file| file.outcome() != Outcome::Kept);
        let mut staged = Vec::new();
        for file in changed.clone() {
            if let Some(text) = &file.after {
                staged.push(Staged::new(&file.target, text.as_bytes())?);
            }
        }
        for file in changed.clone() {
            if let Some(text) = &file.before {
                files::ensure_unchanged(&file.target, text)?;
            }
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        changed
            .filter(|file| !file.exists())
            .try_for_each(File::delete)
    }

    /// A line for each file that changes or has a note, and for the others if `lists_all`.
    pub fn reports(self, lists_all: bool) -> Vec<FileReport> {
        let reports = self.0.into_iter().map(File::report);
        reports
            .filter(|file| lists_all || file.outcome != Outcome::Kept || !file.notes.is_empty())
            .collect()
    }
}

/// The real path of a file whose last folders, like itself, may not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    for ancestor in path.ancestors() {
        let Ok(mut real) = ancestor.canonicalize() else {
            ensure!(
                !ancestor.is_symlink(),
                "{} is a link that leads nowhere; repair or delete it",
                ancestor.display()
            );
            continue;
        };
        ensure!(
            ancestor == path || real.is_dir(),
            "{} is not a folder; move it away",
            ancestor.display()
        );
        real.extend(path.strip_prefix(ancestor)?);
        return Ok(real);
    }
    bail!("cannot reach {}", path.display())
}
