//! Guessing which name somebody meant to type.

/// A longer word is no slip of the hand, and would be slow to compare.
const MAX_WORD_BYTES: usize = 80;

/// A shorter word is part of too many others for that to mean anything.
const MIN_PART_BYTES: usize = 5;

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = normalise(word);
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let max_distance = word.len().max(3) / 3;
    let (candidate, distance) = candidates
        .into_iter()
        .map(|candidate| (candidate, distance(&word, &normalise(candidate))))
        .min_by_key(|&(_, distance)| distance)?;
    (distance <= max_distance).then_some(candidate)
}

/// Whether two names differ at most in case, and in what stands between their words.
pub fn is_same_name(a: &str, b: &str) -> bool {
    normalise(a) == normalise(b)
}

fn normalise(word: &str) -> String {
    word.to_lowercase()
        .replace(|c: char| c == '-' || c == '_' || c.is_whitespace(), "")
}

/// The number of edits between two words. One that holds the other is a single edit from it.
fn distance(a: &str, b: &str) -> usize {
    let edits = strsim::osa_distance(a, b);
    let is_part = a.len().min(b.len()) >= MIN_PART_BYTES && (a.contains(b) || b.contains(a));
    if is_part { edits.min(1) } else { edits }
}
