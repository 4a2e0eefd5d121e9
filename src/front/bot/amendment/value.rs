//! How much of what was typed is an amendment's value.
//!
//! Prose runs to the next command. Any other value is one line, or one code block.

use anyhow::Result;

use super::request::Request;
use crate::base::refusal::refuse;
use crate::front::bot::arguments::without_quotes;
use crate::front::bot::syntax::{self, Block};
use crate::text::quote;

/// A value, and whether the comment has more text under the command that is no part of it.
pub(super) struct Taken<T> {
    pub value: T,
    pub has_unused_text: bool,
}

impl<T> Taken<T> {
    pub(super) fn all(value: T) -> Self {
        Self {
            value,
            has_unused_text: false,
        }
    }

    pub(super) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Taken<U> {
        Taken {
            value: convert(self.value),
            has_unused_text: self.has_unused_text,
        }
    }
}

impl Request<'_> {
    /// Everything up to the next command. A code block that is all there is only wraps the value.
    pub(super) fn prose(&self) -> Result<String> {
        if let Some(block) = self.block().filter(|block| block.is_alone) {
            return self.require_some(contents(block));
        }
        let below = self.value.below.trim_end();
        if let Some(command) = syntax::swallowed_command(below) {
            refuse!(
                "{} would become part of the text; close the code block above it, or put an empty line before it",
                quote(command)
            );
        }
        if below.is_empty() {
            return self.require_some(without_quotes(&self.value.text).to_owned());
        }
        let whole = format!("{}{below}", self.value.text);
        self.require_some(whole.trim_start_matches('\n').to_owned())
    }

    /// The code block under the command, or else everything up to the next command.
    pub(super) fn code(&self) -> Result<Taken<String>> {
        match &self.value.block {
            None => self.prose().map(Taken::all),
            Some(_) if self.value.text.is_empty() => self.line_or_block(),
            Some(_) => refuse!(
                "the code is both on the command's line and in the block under it; put all of it in one"
            ),
        }
    }

    /// The rest of the command's line. If that is empty, the block or the line under it.
    pub(super) fn line_or_block(&self) -> Result<Taken<String>> {
        let below = self.value.below.trim();
        let (value, has_unused_text) = match self.block() {
            Some(block) => (contents(block), !block.is_alone),
            None if self.value.text.is_empty() => {
                let (first, rest) = below.split_once('\n').unwrap_or((below, ""));
                (without_quotes(first.trim()).to_owned(), !rest.is_empty())
            }
            None => (
                without_quotes(&self.value.text).to_owned(),
                !below.is_empty(),
            ),
        };
        Ok(Taken {
            value: self.require_some(value)?,
            has_unused_text,
        })
    }

    /// As `line_or_block`, for a value that cannot have a second line.
    pub(super) fn one_line(&self) -> Result<Taken<String>> {
        let taken = self.line_or_block()?;
        if taken.value.contains('\n') {
            refuse!(
                "{} holds one line, and the value has more; write it on one line",
                quote(&self.target.name())
            );
        }
        Ok(taken)
    }

    /// The items of a list with dashes or stars under the command, or else one item.
    pub(super) fn items(&self) -> Result<Taken<Vec<String>>> {
        let lines = self.value.below.lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty()).peekable();
        let mut items = Vec::new();
        while let Some(item) = lines.peek().and_then(|line| bullet(line)) {
            items.push(without_quotes(item).to_owned());
            lines.next();
        }
        if items.is_empty() || !self.value.text.is_empty() {
            return Ok(self.line_or_block()?.map(|item| vec![item]));
        }
        Ok(Taken {
            value: items,
            has_unused_text: lines.next().is_some(),
        })
    }

    /// No value, as `unset` takes.
    pub(super) fn nothing(&self) -> Result<Taken<()>> {
        if !self.value.text.is_empty() {
            let name = self.target.name();
            refuse!(
                "`unset` removes the whole field, and takes no value; to take one item out of a list, write {}",
                self.spelling.command(&format!("remove {name} VALUE"))
            );
        }
        Ok(Taken {
            value: (),
            has_unused_text: !self.value.below.trim().is_empty(),
        })
    }

    /// The language of the block that holds the value, or nothing.
    pub(super) fn language(&self) -> &str {
        self.block().map_or("", |block| &block.language)
    }

    /// The block under a command that has no value on its own line.
    fn block(&self) -> Option<&Block> {
        let block = self.value.block.as_ref();
        block.filter(|_| self.value.text.is_empty())
    }

    fn require_some(&self, value: String) -> Result<String> {
        if value.trim().is_empty() {
            let name = self.target.name();
            refuse!(
                "there is no value; write it after {}, or remove the field with {}",
                quote(&name),
                self.spelling.command(&format!("unset {name}"))
            );
        }
        Ok(value)
    }
}

fn contents(block: &Block) -> String {
    let text = block.text.replace("\r\n", "\n");
    text.trim_matches('\n').to_owned()
}

/// The text of a line that is an item of a Markdown list.
fn bullet(line: &str) -> Option<&str> {
    let item = line.strip_prefix(['-', '*', '+'])?.strip_prefix(' ')?;
    Some(item.trim())
}
