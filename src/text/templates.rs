//! The Markdown templates in `templates/`, and the filters that keep other people's text inert in them.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};

use crate::text;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $name)))),*] };
}
pub(crate) use embedded;

const TEMPLATES: &[(&str, &str)] = embedded![
    "entry.md",
    "draft-entry.md",
    "draft-pull-request.md",
    "evidence.md",
    "review.md",
    "help.md",
    "stale.md"
];

pub fn environment(templates: &'static [(&str, &str)]) -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_loader(move |name| {
        Ok(templates
            .iter()
            .find(|(own, _)| *own == name)
            .map(|(_, source)| source.replace("\r\n", "\n")))
    });
    environment
}

pub fn render(name: &str, context: &serde_json::Value) -> Result<String> {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
        let mut environment = environment(TEMPLATES);
        environment.add_filter("code", |text: &str| text::code_span(text));
        environment.add_filter("block", |text: &str| text::code_block(text, "text"));
        environment.add_filter("prose", |text: &str| prose(text));
        environment
    });
    let rendered = ENVIRONMENT
        .get_template(name)
        .and_then(|template| template.render(Serde(context)));
    rendered.with_context(|| format!("the template {name} is broken"))
}

/// Text that reads as typed inside a line of an entry. Files do not mention or close, so escaping is enough there.
pub fn prose(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let in_word = text[..at].ends_with(char::is_alphanumeric)
            && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        let is_entity = c == '&'
            && text[at + 1..]
                .chars()
                .take(34)
                .find(|c| !c.is_ascii_alphanumeric() && *c != '#')
                == Some(';');
        if "\\`*[]<~$".contains(c) || (c == '_' && !in_word) || is_entity {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
