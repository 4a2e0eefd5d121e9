//! Turning a message that was worded for a terminal into a sentence of a comment.

use crate::text;

/// The words with a capital and a full stop. A path or a name that opens them keeps its case.
pub fn sentence(words: &str) -> String {
    let mut sentence = words.to_owned();
    let first_word = words.split(' ').next().unwrap_or_default();
    if !first_word.contains(['/', '_', '.'])
        && let Some(initial) = sentence.get_mut(..1)
    {
        initial.make_ascii_uppercase();
    }
    if !words.ends_with(['.', '?']) {
        sentence.push('.');
    }
    sentence
}

/// A message as Markdown that can do nothing.
///
/// Its quoted parts stay code, and any other word that could mention, link or format becomes code.
pub fn inert(message: &str) -> String {
    let message = text::one_line(&text::harmless(message));
    let mut markdown = String::new();
    for (index, part) in message.split('`').enumerate() {
        let is_quoted = index % 2 == 1;
        let part = if is_quoted {
            text::code_span(part)
        } else {
            let words: Vec<String> = part.split(' ').map(inert_word).collect();
            words.join(" ")
        };
        // Two spans that touch would join their backticks, and neither would close.
        if markdown.ends_with('`') && part.starts_with('`') {
            markdown.push(' ');
        }
        markdown.push_str(&part);
    }
    markdown
}

fn inert_word(word: &str) -> String {
    if is_plain(word) {
        return word.to_owned();
    }
    let unpunctuated = word
        .trim_start_matches('(')
        .trim_end_matches([',', ';', ':', ')', '.']);
    word.replacen(unpunctuated, &text::code_span(unpunctuated), 1)
}

fn is_plain(word: &str) -> bool {
    let is_mild = |c: char| c.is_alphanumeric() || ".,;:()'\"?-+=%…".contains(c);
    let is_autolink = word.to_lowercase().contains("gh-") || word.contains("www.");
    word.chars().all(is_mild) && !is_autolink
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_keeps_the_case_of_a_name() {
        assert_eq!(sentence("add a fix"), "Add a fix.");
        assert_eq!(sentence("root_cause is empty"), "root_cause is empty.");
    }

    #[test]
    fn a_word_that_could_act_becomes_code() {
        assert_eq!(inert("ask @ana (GH-4), `x`"), "ask `@ana` (`GH-4`), `x`");
    }
}
