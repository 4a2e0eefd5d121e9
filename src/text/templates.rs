//! Rendering the templates in `templates/`, with filters that keep other people's text inert.
//!
//! A template is embedded beside the type of its context:
//!
//! ```text
//! const HELP: Template = template!("help.md");
//! let comment = HELP.render(&HelpContext { commands })?;
//! ```

use std::sync::LazyLock;

use anyhow::{Context, Result};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use super::escape::{code_block, code_span};

// The filter is also called directly, for text that no template holds.
pub use super::escape::{prose, prose_with_code};

/// A Markdown template that is compiled into the binary. [`template!`] makes one.
///
/// It can use the filters `code` (a code span), `block` (a code block) and `prose` (escaped text).
#[derive(Clone, Copy)]
pub struct Template {
    name: &'static str,
    source: &'static str,
}

/// Embeds the [`Template`] that has this name in `templates/`.
macro_rules! template {
    ($name:literal) => {
        $crate::text::templates::Template::new(
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $name)),
        )
    };
}
pub(crate) use template;

impl Template {
    /// A template with this source. Errors call it by `name`.
    pub const fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, source }
    }

    /// Fills the template in. Printing a name that `context` lacks is an error.
    pub fn render(&self, context: &impl Serialize) -> Result<String> {
        static MARKDOWN: LazyLock<Environment> = LazyLock::new(|| {
            let mut environment = environment(&[]);
            environment.add_filter("code", |text: &str| code_span(text));
            environment.add_filter("block", |text: &str| code_block(text, "text"));
            environment.add_filter("prose", |text: &str| prose(text));
            environment
        });
        MARKDOWN
            .render_named_str(self.name, &with_unix_line_ends(self.source), Serde(context))
            .with_context(|| format!("the template {} is broken", self.name))
    }
}

/// Embeds several files of `templates/` as names and sources, for [`environment`].
macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $name)))),*]
    };
}
pub(crate) use embedded;

/// An environment with the project's syntax and no filters of ours, for a set of templates that
/// extend or include each other. [`embedded!`] makes the set.
pub fn environment(templates: &'static [(&str, &str)]) -> Environment<'static> {
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()
        .expect("the default delimiters are valid");
    let mut environment = Environment::new();
    environment.set_syntax(syntax);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_loader(move |wanted| {
        let template = templates.iter().find(|(name, _)| *name == wanted);
        Ok(template.map(|(_, source)| with_unix_line_ends(source)))
    });
    environment
}

/// Git may check templates out with `\r\n`, which must not change what the binary writes.
fn with_unix_line_ends(source: &str) -> String {
    source.replace("\r\n", "\n")
}
