//! English plurals, for the nouns that messages count.

/// The number with its noun: `1 entry`, `2 entries`.
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}
