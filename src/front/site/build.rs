//! Building a site, and the reasons for building nothing.

use std::path::Path;

use anyhow::{Result, ensure};

use super::catalog::{Catalog, Settings};
use super::{api, assets, folder, pages, search_data, sources, stats};
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::{self, Options};
use crate::entry::path::{FOLDER, is_slug};
use crate::finding::{self, Finding};
use crate::registry::Registry;
use crate::view::Withheld;

/// What a build wrote, and what it left out.
pub struct Built {
    /// How many entries the site has.
    pub entries: usize,
    /// How many files were written.
    pub files: usize,
    /// The entries that may not be shown, of which the site has nothing.
    pub withheld: Vec<Withheld>,
}

/// Writes the site of a registry into `out`. A registry with errors is refused.
pub fn build(registry: &Registry, settings: Settings, out: &Path) -> Result<Built> {
    refuse_errors(registry, settings.today)?;
    let catalog = Catalog::new(registry, settings);
    refuse_unusable_ids(&catalog)?;

    let (search_folder, search_files) = search_data::files(&catalog)?;
    let mut files = api::files(&catalog)?;
    files.extend(sources::files(&catalog)?);
    files.push(stats::file(&catalog)?);
    files.extend(assets::files());
    files.extend(pages::files(&catalog, &search_folder));
    files.extend(search_files);
    folder::write(out, &files)?;
    Ok(Built {
        entries: catalog.entries.len(),
        files: files.len(),
        withheld: catalog.withheld.clone(),
    })
}

/// Fails if `out` is among the entries of the registry at `root`, where the site's files would be
/// taken for the registry's own.
pub fn ensure_outside_entries(root: &Path, out: &Path) -> Result<()> {
    let entries = root.join(FOLDER).canonicalize()?;
    let nearest_existing = std::path::absolute(out)?
        .ancestors()
        .find_map(|folder| folder.canonicalize().ok());
    ensure!(
        nearest_existing.is_none_or(|folder| !folder.starts_with(&entries)),
        "--out is inside pitfalls/; give a folder outside it"
    );
    Ok(())
}

fn refuse_errors(registry: &Registry, today: Date) -> Result<()> {
    let options = Options {
        today,
        draft: false,
    };
    let mut errors = check::registry(registry, options);
    errors.retain(Finding::is_error);
    if let Some(first) = errors.first() {
        refuse!(
            "nothing was built, because the registry has {}; `pitfall check` shows all. The first: {}",
            finding::tally(&errors),
            first.sentence()
        );
    }
    Ok(())
}

/// A registry's own schema could allow an id that is no safe file name.
fn refuse_unusable_ids(catalog: &Catalog) -> Result<()> {
    for entry in &catalog.entries {
        if !is_slug(entry.id().as_str()) {
            refuse!(
                "{}: the id cannot name a page; use a UUID in lower case",
                entry.path()
            );
        }
    }
    Ok(())
}
