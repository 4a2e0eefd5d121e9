//! The places where emoji and real scripts need an invisible character.

use super::table::kind;

/// The emoji that tag characters turn into the flag of a country's subdivision.
pub(super) const BLACK_FLAG: char = '🏴';

const ZERO_WIDTH_SPACE: char = '\u{200b}';
const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';
const ARABIC_LETTER_MARK: char = '\u{61c}';
const TEXT_STYLE: char = '\u{fe0e}';
const EMOJI_STYLE: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

/// Whether the invisible `c` does honest work between `previous` and `rest`.
///
/// Each allowance needs a visible neighbour, so none of them admits a run.
pub(super) fn is_needed(previous: char, c: char, rest: &str) -> bool {
    let next = rest.chars().next();
    match c {
        '\r' => next == Some('\n'),
        JOINER if is_emoji(previous) || previous == EMOJI_STYLE => next.is_some_and(is_emoji),
        NON_JOINER => is_joining(previous) || starts_persian_suffix(previous, rest),
        // The range is Mongolian's selectors and vowel separator.
        JOINER | '\u{180b}'..='\u{180f}' => is_joining(previous),
        ZERO_WIDTH_SPACE => is_written_without_spaces(previous),
        ARABIC_LETTER_MARK | LEFT_TO_RIGHT_MARK | RIGHT_TO_LEFT_MARK => {
            let next_word = rest.strip_prefix(' ').unwrap_or(rest);
            is_right_to_left(previous)
                || (is_visible(previous) && next_word.starts_with(is_right_to_left))
        }
        TEXT_STYLE | EMOJI_STYLE => {
            is_emoji(previous) || (next == Some(KEYCAP) && is_visible(previous))
        }
        // The other variation selectors.
        '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}' => is_ideograph(previous),
        _ => false,
    }
}

/// Persian joins its suffixes to Latin words too.
fn starts_persian_suffix(previous: char, rest: &str) -> bool {
    previous.is_alphanumeric() && is_visible(previous) && rest.starts_with(is_right_to_left)
}

fn is_visible(c: char) -> bool {
    kind(c).is_none()
}

/// Whether `c` is of a script whose letters join: Arabic to Sinhala, Myanmar, Khmer or Mongolian.
fn is_joining(c: char) -> bool {
    matches!(c, '\u{600}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{18af}')
        && is_visible(c)
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}') && is_visible(c)
}

/// Whether `c` is Thai, Lao, Myanmar or Khmer.
fn is_written_without_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17b3}')
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2100}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
        || matches!(c, '©' | '®' | '‼' | '⁉' | '〰' | '〽' | '㊗' | '㊙')
}

/// The length of the tags that `text` starts with, if they spell a real flag, and otherwise 0.
///
/// Any other spelling could be a message.
pub(super) fn flag_tags_length(text: &str) -> usize {
    const FLAGS: &[&str] = &[
        "\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}", // gbeng
        "\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}", // gbsct
        "\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}", // gbwls
    ];
    let flag = FLAGS.iter().find(|&tags| text.starts_with(tags));
    flag.map_or(0, |tags| tags.len())
}
