//! The HTML tags that an entry may use.

use super::markup::escape;

/// The only tags that an entry may use as tags, each with what it becomes. Any other is shown as
/// typed, so that `Vec<String>` survives.
const KEPT_TAGS: &[(&str, &str)] = &[
    ("<details>", "<details open>"),
    ("</details>", "</details>"),
    ("<summary>", "<summary>"),
    ("</summary>", "</summary>"),
    ("<kbd>", "<kbd>"),
    ("</kbd>", "</kbd>"),
    ("<sub>", "<sub>"),
    ("</sub>", "</sub>"),
    ("<sup>", "<sup>"),
    ("</sup>", "</sup>"),
    ("<br>", "<br>"),
];

/// A body with more kept tags has the rest shown as typed. They need not be closed, and the
/// sanitiser's work on each element grows with the number that are open.
pub(super) const MAX_KEPT_TAGS: usize = 500;

/// HTML as text, but for as many kept tags as are left.
pub(super) fn escape_but_kept_tags(html: &str, tags_left: &mut usize) -> String {
    let mut escaped = String::with_capacity(html.len());
    for part in html.split_inclusive('>') {
        match KEPT_TAGS.iter().find(|(typed, _)| part.ends_with(typed)) {
            Some((typed, tag)) if *tags_left > 0 => {
                escaped += &escape(&part[..part.len() - typed.len()]);
                escaped += tag;
                *tags_left -= usize::from(*tag != "<br>");
            }
            _ => escaped += &escape(part),
        }
    }
    escaped
}
