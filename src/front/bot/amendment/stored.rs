//! Saying what amendments did: the commit's subject, and the values as they were stored.

use super::amended::Amended;
use super::request::Target;
use crate::entry::Field;
use crate::entry::yaml::{Kind, Node};
use crate::text;

/// How much of one value a reply shows.
const MAX_SHOWN_CHARS: usize = 2000;

impl Amended<'_> {
    /// What was done, as a commit's subject says it.
    pub fn subject(&self) -> String {
        let slug = self.old.slug();
        let names: Vec<String> = self.changed.iter().map(Target::name).collect();
        let subject = if !names.is_empty() {
            format!("Change {} in {slug}", names.join(", "))
        } else if self.new.slug() == slug {
            format!("Move {slug} to its category")
        } else {
            format!("Rename {slug} to {}", self.new.slug())
        };
        text::without_directives(&text::plain(&subject))
    }

    /// Paragraphs of Markdown that show each changed value, as the new file reads.
    pub fn stored(&self) -> Vec<String> {
        let mut paragraphs = Vec::new();
        for target in &self.changed {
            paragraphs.push(self.show(target));
        }
        let updated = Target::Key(Field::Updated.key().to_owned());
        if self.new.text(Field::Updated) != self.old.text(Field::Updated)
            && !self.changed.contains(&updated)
        {
            paragraphs.push(self.show(&updated));
        }
        if self.is_moved() {
            let path = text::code_span(self.new.path());
            paragraphs.push(format!("The file is now {path}."));
        }
        for target in &self.with_unused_text {
            paragraphs.push(format!(
                "The other text under the command for {} was not used, since only `root_cause`, `fix` and `body` run on over several lines.",
                text::code_span(&target.name())
            ));
        }
        paragraphs
    }

    fn show(&self, target: &Target) -> String {
        let root = &self.new.front.root;
        let lines = match target {
            Target::Key(key) => root.get(key).map(lines_of),
            Target::Inner(key, inner) => {
                root.get(key).and_then(|node| node.at(inner)).map(lines_of)
            }
            Target::Body => Some(self.new.body_without_log().trim().to_owned()),
            Target::Slug => Some(self.new.slug().to_owned()),
        };
        let name = text::code_span(&target.name());
        let shown = |value: &str| text::shorten(&text::harmless(value), MAX_SHOWN_CHARS);
        match lines.as_deref() {
            None | Some("") => format!("{name} is removed."),
            Some(value) if value.contains('\n') => {
                format!("{name} is now:\n\n{}", text::code_block(&shown(value), ""))
            }
            Some(value) => format!("{name} is now {}", text::code_span(&shown(value))),
        }
    }
}

/// A value for people to read, with no quotes or escapes.
fn lines_of(node: &Node) -> String {
    let items = node.items().iter().map(lines_of);
    let is_word = |item: &Node| item.text().is_some_and(|text| !text.contains([' ', '\n']));
    match &node.kind {
        Kind::List(list) if list.iter().all(is_word) => items.collect::<Vec<_>>().join(", "),
        Kind::List(list) if list.len() == 1 => items.collect(),
        Kind::List(_) => items.map(|item| format!("- {item}\n")).collect(),
        Kind::Map(pairs) => {
            let pairs = pairs.iter().map(|pair| (&pair.key, lines_of(&pair.value)));
            let lines = pairs.map(|(key, value)| {
                let separator = if value.contains('\n') { '\n' } else { ' ' };
                format!("{key}:{separator}{value}")
            });
            lines.collect::<Vec<_>>().join("\n")
        }
        _ => node.text().unwrap_or_default().to_owned(),
    }
}
