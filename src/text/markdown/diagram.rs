//! What is left out when GitHub draws a code block or a formula.

use super::aside::{Aside, Place};
use super::passage::Passage;
use crate::base::source::{self, Span};

/// The asides in a code block of this language.
pub(super) fn in_block(language: &str, code: &Passage) -> Vec<Aside> {
    let signs: &[&str] = match &*language.to_ascii_lowercase() {
        "mermaid" => &["%%", "accTitle", "accDescr"],
        "math" => &["%", "phantom{"],
        // Only shapes are drawn of these.
        "geojson" | "topojson" => &["\"properties\""],
        "stl" => &["solid "],
        _ => return Vec::new(),
    };
    after_signs(code, signs)
}

/// The asides in the formulas of a paragraph.
pub(super) fn in_prose(prose: &Passage) -> Vec<Aside> {
    if !prose.text.contains('$') {
        return Vec::new();
    }
    after_signs(prose, &["phantom{"])
}

/// The rest of each line that has one of the signs.
fn after_signs(passage: &Passage, signs: &[&str]) -> Vec<Aside> {
    let aside =
        |span: Span, place| Aside::new(passage.origin(span.clone()), place, &passage.text[span]);
    let mut asides = Vec::new();
    for (start, line) in source::lines(&passage.text) {
        let found = signs
            .iter()
            .filter_map(|sign| Some((line.find(sign)?, *sign)));
        if let Some((at, sign)) = found.min() {
            let rest = at + sign.len();
            let place = match sign {
                "accTitle" | "accDescr" => Place::Description,
                "\"properties\"" => Place::Title,
                "%%" if line[rest..].starts_with('{') => Place::Title,
                _ => Place::Diagram,
            };
            asides.push(aside(source::shift(rest..line.len(), start), place));
        }
    }
    asides
}
