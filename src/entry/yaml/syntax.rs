//! Syntax errors in a contributor's words, with a fix where only one is possible.

mod site;

use std::sync::Arc;

use site::Site;

use super::full_parser::{Cause, SyntaxError};
use super::line::{NO_BREAK_SPACE, glued_key_length, is_drive};
use super::write;
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::entry::field::Field;
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::{invisible, quote};

/// The mistakes that can be recognised. The first that fits a site explains it.
const MISTAKES: &[fn(&Site) -> Option<Finding>] = &[
    too_deep,
    wrong_bullet,
    alias_or_tag,
    second_document,
    control_character,
    wrong_indent_character,
    no_break_space_before_value,
    conflict_marker,
    invalid_escape,
    half_a_character,
    unclosed_quote,
    parent_in_comment,
    neither_pair_nor_item,
    punctuation_after_quote,
    text_after_block_sign,
    markdown_link,
    quote_inside_quotes,
    unclosed_bracket,
    text_after_quote,
    reserved_first_character,
    colon_in_value,
];

const QUOTES: [char; 2] = ['"', '\''];
const CONFLICT_MARKERS: &[&str] = &["<<<<<<<", "=======", ">>>>>>>"];
const RESERVED_FIRST_CHARACTERS: &str = "`@%[]{}|>,?";

/// The fields whose key, in the middle of a value, suggests that a line break was lost.
const OFTEN_RUN_ON: &[Field] = &[
    Field::Updated,
    Field::Created,
    Field::Fix,
    Field::RootCause,
    Field::Category,
];

/// The finding for the error that parsing `part` of the file gave.
pub(super) fn explain(source: &Arc<Source>, part: Span, error: &SyntaxError) -> Finding {
    let site = Site::new(source, part, error);
    let recognised = MISTAKES.iter().find_map(|mistake| mistake(&site));
    recognised.unwrap_or_else(|| misaligned(&site))
}

fn too_deep(site: &Site) -> Option<Finding> {
    if site.cause != Cause::TooDeep {
        return None;
    }
    let limit = limits::YAML_DEPTH;
    let message = format!("this nests deeper than the YAML depth limit of {limit}");
    Some(site.finding_of(Rule::Limit, &site.value, &message, "flatten it"))
}

fn wrong_bullet(site: &Site) -> Option<Finding> {
    let message = "YAML does not know this kind of bullet";
    let help = "start each item with `- `";
    let fits = site.line.text.trim_start().starts_with(['*', '+', '•']);
    fits.then(|| site.finding(message, help))
}

fn alias_or_tag(site: &Site) -> Option<Finding> {
    let message = "YAML reads a leading `&`, `*` or `!` as an anchor, alias or tag, \
                   and those are not allowed";
    let help = "if this is text, put it in quotes; otherwise write the value out in full";
    (site.cause == Cause::AliasOrTag).then(|| site.finding(message, help))
}

fn second_document(site: &Site) -> Option<Finding> {
    let message = "a second YAML document starts here";
    let help = "remove the `...` or `---` line above";
    (site.cause == Cause::SecondDocument).then(|| site.finding(message, help))
}

fn control_character(site: &Site) -> Option<Finding> {
    let line = &site.line;
    if !line.text.contains(|c: char| c.is_control() && c != '\t') {
        return None;
    }
    let finding = site.finding(
        "this line holds a colour code or another control character",
        "delete it, or paste the text again without colours",
    );
    Some(site.with_fix(finding, line, invisible::strip(line.text)))
}

fn wrong_indent_character(site: &Site) -> Option<Finding> {
    let indent = &site.indent;
    let message = if indent.text.contains('\t') {
        "this line is indented with a tab"
    } else if indent.text.contains(|c| c != ' ') {
        "this line is indented with a no-break space"
    } else {
        return None;
    };
    let finding = site.finding_of(Rule::YamlSyntax, indent, message, "indent with spaces");
    let spaces = indent.text.replace('\t', "  ").replace(|c| c != ' ', " ");
    Some(site.with_fix(finding, indent, spaces))
}

fn no_break_space_before_value(site: &Site) -> Option<Finding> {
    let content = site.line.text.trim_start();
    let is_item = content
        .strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(NO_BREAK_SPACE));
    if !is_item && glued_key_length(content).is_none() {
        return None;
    }
    let finding = site.finding(
        "the space before this value is a no-break space, which YAML does not take for one",
        "type an ordinary space there",
    );
    let line = site.line.text.replacen(NO_BREAK_SPACE, " ", 1);
    Some(site.with_fix(finding, &site.line, line))
}

fn conflict_marker(site: &Site) -> Option<Finding> {
    let message = "a merge-conflict marker is not YAML";
    let help = "keep the lines that should stay, and delete the markers";
    let starts_line = |marker: &&str| site.line.text.starts_with(marker);
    let fits = CONFLICT_MARKERS.iter().any(starts_line);
    fits.then(|| site.finding(message, help))
}

fn invalid_escape(site: &Site) -> Option<Finding> {
    if site.cause != Cause::InvalidEscape {
        return None;
    }
    let finding = site.finding(
        "inside double quotes a backslash starts an escape, and this one is not valid",
        "use single quotes, which keep backslashes as they are",
    );
    Some(match literal_text(site.value.text) {
        Some(text) => site.with_fix(finding, &site.value, write::quoted(text)),
        None => finding,
    })
}

/// The text between double quotes, unless some backslash in it looks meant as an escape.
fn literal_text(value: &str) -> Option<&str> {
    let text = value.strip_prefix('"')?.strip_suffix('"')?;
    let has_escape = text.contains('"') || text.contains(r"\\") || means_a_line_break(text);
    (!has_escape).then_some(text)
}

/// Whether `\n` stands anywhere but in a Windows path.
fn means_a_line_break(text: &str) -> bool {
    text.split(' ')
        .filter_map(|word| word.split_once(r"\n"))
        .any(|(before, _)| !before.contains('\\') && !is_drive(before))
}

fn half_a_character(site: &Site) -> Option<Finding> {
    let message = "this `\\u` escape is only half of a character";
    let help = "type the character itself";
    (site.cause == Cause::InvalidCodePoint).then(|| site.finding(message, help))
}

fn unclosed_quote(site: &Site) -> Option<Finding> {
    let message = "this quote is never closed";
    let help = "close it, and indent any further lines of the value";
    (site.cause == Cause::UnclosedQuote).then(|| site.finding(message, help))
}

fn neither_pair_nor_item(site: &Site) -> Option<Finding> {
    let message = "this line is neither `key: value` nor a `- ` list item";
    let help = "put a space after the colon or dash; \
                for a value of several lines, write `key: |` and indent them";
    let is_whole_line = site.value.span.start == site.indent.span.end;
    let fits = is_whole_line && !site.value.text.contains(": ");
    fits.then(|| site.finding(message, help))
}

fn punctuation_after_quote(site: &Site) -> Option<Finding> {
    let message = "nothing may follow a value's closing quote";
    let help = "delete the punctuation after it, or move it inside";
    let value = site.value.text;
    let fits = value.starts_with(QUOTES)
        && !value.ends_with(QUOTES)
        && value.trim_end_matches([',', '.', ';']).ends_with(QUOTES);
    fits.then(|| site.finding(message, help))
}

fn text_after_block_sign(site: &Site) -> Option<Finding> {
    let message = "after `|` or `>`, the text starts on the next line";
    let help = "move it there and indent it; if the sign is part of the text, use quotes";
    let fits = site.value.text.starts_with("| ") || site.value.text.starts_with("> ");
    fits.then(|| site.finding(message, help))
}

fn markdown_link(site: &Site) -> Option<Finding> {
    let fits = site.part.text.starts_with(Field::Links.key())
        && site.value.text.starts_with('[')
        && site.value.text.contains("](");
    fits.then(|| site.finding("a Markdown link is not YAML", "write only the address"))
}

fn quote_inside_quotes(site: &Site) -> Option<Finding> {
    let message = "a quote inside this value ends it early";
    let help = "wrap the value in the other kind of quote, \
                or write `\\\"` inside double quotes and `''` inside single ones";
    let value = site.value.text;
    let is_wrapped_in = |quote| value.starts_with(quote) && value.ends_with(quote);
    let fits = value.len() > 1 && QUOTES.into_iter().any(is_wrapped_in);
    fits.then(|| site.finding(message, help))
}

fn unclosed_bracket(site: &Site) -> Option<Finding> {
    let message = "this bracket is never closed";
    let help = "close it; if the bracket is part of the text, put the value in quotes";
    (site.cause == Cause::UnclosedBracket).then(|| site.finding(message, help))
}

fn text_after_quote(site: &Site) -> Option<Finding> {
    let fits = site.value.text.starts_with(QUOTES);
    fits.then(|| needs_quotes(site, "this value goes on after its closing quote"))
}

fn reserved_first_character(site: &Site) -> Option<Finding> {
    let first = site.value.text.chars().next()?;
    if !RESERVED_FIRST_CHARACTERS.contains(first) {
        return None;
    }
    let message = format!("a value without quotes cannot start with {first}");
    Some(needs_quotes(site, &message))
}

fn colon_in_value(site: &Site) -> Option<Finding> {
    let message = "YAML reads the colon in this value as the start of another field";
    let fits = site.value.text.contains(": ") || site.value.text.ends_with(':');
    fits.then(|| needs_quotes(site, message))
}

/// An indented setting that was taken out of a comment, without the line that it belongs under.
fn parent_in_comment(site: &Site) -> Option<Finding> {
    let before = &site.source.text[..site.line.span.start];
    let is_outermost = |line: &&str| !line.starts_with("#  ") && !line.starts_with(' ');
    let mut above = before.lines().rev().filter(is_outermost);
    let parent = above.next()?.strip_prefix("# ")?;
    let key = heading(parent)?;
    // Under a real heading, or in a block of text, the line is in its place and has another fault.
    let owner = above.find(|line| !line.is_empty() && !line.starts_with('#'));
    let has_owner = owner.is_some_and(|line| heading(line).is_some() || line.ends_with(['|', '>']));
    let message = format!(
        "this line belongs under {}, which is in a comment",
        quote(key)
    );
    let fits = !site.indent.text.is_empty() && !has_owner;
    fits.then(|| site.finding(&message, "delete the `# ` before that line too"))
}

/// The key of a line such as `stale:`, whose value is on the lines below.
fn heading(line: &str) -> Option<&str> {
    let content = line.split(" #").next()?.trim_end();
    let key = content.strip_suffix(':')?;
    let is_name = key.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    is_name.then_some(key)
}

fn misaligned(site: &Site) -> Finding {
    site.finding(
        "this line does not line up with the ones around it",
        "start fields at the left edge, indent the items of a list equally, \
         and quote text that holds `: `",
    )
}

/// A finding that asks for quotes. It has no fix if they would take in a comment or another field.
fn needs_quotes(site: &Site, message: &str) -> Finding {
    let help = "put the whole value in quotes, so that YAML takes it as written";
    let finding = site.finding(message, help);
    let value = site.value.text;
    let has_key = |field: &Field| value.contains(&format!(" {field}: "));
    if value.contains(" # ") || OFTEN_RUN_ON.iter().any(has_key) {
        return finding;
    }
    site.with_fix(finding, &site.value, write::quoted(value))
}
