//! Characters that a person cannot see but a model reads.

use crate::base::source::Span;

/// Runs of invisible characters, leaving out those that emoji and real scripts need.
pub fn find(text: &str) -> Vec<Span> {
    let plain = |byte: u8| (0x20..0x7F).contains(&byte) | (byte == b'\n') | (byte == b'\t');
    if text.bytes().fold(true, |all, byte| all & plain(byte)) {
        return Vec::new();
    }
    let mut runs: Vec<Span> = Vec::new();
    let (mut end, mut resume) = (0, 0);
    while let Some(at) = text.as_bytes()[end..]
        .iter()
        .position(|&byte| !plain(byte))
        .map(|ahead| end + ahead)
    {
        let (previous, c) = (
            text[..at].chars().next_back().unwrap_or(' '),
            text[at..].chars().next().unwrap_or(' '),
        );
        end = at + c.len_utf8();
        if c == '🏴' {
            resume = end + flag_tags(&text[end..]);
        } else if at >= resume && kind(c).is_some() && !is_needed(previous, c, &text[end..]) {
            match runs.last_mut() {
                Some(run) if run.end == at => run.end = end,
                _ => runs.push(at..end),
            }
        }
    }
    runs
}

/// What sort of invisible character this is, if it is one.
pub fn kind(c: char) -> Option<&'static str> {
    Some(match c {
        '\t' | '\n' | ' '..='~' => return None,
        '\u{1b}' | '\u{9b}' => "a terminal escape",
        '\0'..='\u{9f}' => "a control character",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a text-direction control"
        }
        '\u{e0000}'..='\u{e007f}' => "a Unicode tag character",
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => "a variation selector",
        '\u{2028}' | '\u{2029}' => "a Unicode line separator",
        '\u{ad}'
        | '\u{34f}'
        | '\u{115f}'
        | '\u{1160}'
        | '\u{17b4}'
        | '\u{17b5}'
        | '\u{180b}'..='\u{180f}' => "a zero-width character",
        '\u{200b}'..='\u{200d}'
        | '\u{2060}'..='\u{206f}'
        | '\u{3164}'
        | '\u{feff}'
        | '\u{ffa0}' => "a zero-width character",
        '\u{fff0}'..='\u{fffb}'
        | '\u{fffe}'
        | '\u{ffff}'
        | '\u{1bca0}'..='\u{1bca3}'
        | '\u{1d173}'..='\u{1d17a}' => "an invisible formatting character",
        '\u{e0080}'..='\u{e0fff}' => "an invisible formatting character",
        _ => return None,
    })
}

/// Each allowance needs a visible neighbour, so none of them admits a run.
fn is_needed(previous: char, c: char, rest: &str) -> bool {
    let next = rest.chars().next();
    let shown = |c: char| kind(c).is_none();
    let joining = |c: char| matches!(c, '\u{600}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{18af}');
    let right_to_left =
        |c: char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}') && shown(c);
    let spaceless = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17b3}');
    match c {
        '\r' => next == Some('\n'),
        '\u{200d}' if is_emoji(previous) || previous == '\u{fe0f}' => next.is_some_and(is_emoji),
        // Persian joins its suffixes to Latin words too.
        '\u{200c}'
            if previous.is_alphanumeric() && shown(previous) && next.is_some_and(right_to_left) =>
        {
            true
        }
        '\u{200c}' | '\u{200d}' | '\u{180b}'..='\u{180f}' => joining(previous) && shown(previous),
        '\u{200b}' => spaceless(previous),
        '\u{61c}' | '\u{200e}' | '\u{200f}' => {
            right_to_left(previous)
                || (shown(previous)
                    && rest
                        .strip_prefix(' ')
                        .unwrap_or(rest)
                        .starts_with(right_to_left))
        }
        '\u{fe0e}' | '\u{fe0f}' => {
            is_emoji(previous) || (next == Some('\u{20e3}') && shown(previous))
        }
        '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}' => {
            matches!(previous, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
        }
        _ => false,
    }
}

fn is_emoji(c: char) -> bool {
    matches!(c, '©' | '®' | '‼' | '⁉' | '\u{2100}'..='\u{2bff}' | '〰' | '〽' | '㊗' | '㊙' | '\u{1f000}'..='\u{1faff}')
}

/// The length of the tags that spell one of the three subdivision flags. Any other spelling could be a message.
fn flag_tags(rest: &str) -> usize {
    let untag = |c: char| {
        u32::from(c)
            .checked_sub(0xE0000)
            .and_then(char::from_u32)
            .unwrap_or('?')
    };
    let spelled: String = rest.chars().take(6).map(untag).collect();
    if ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"].contains(&spelled.as_str()) {
        24
    } else {
        0
    }
}

/// The length of the colour or cursor sequence that `text` starts with.
pub fn ansi_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("\x1b[")?;
    let parameters = rest
        .bytes()
        .take_while(|byte| byte.is_ascii_digit() || b";?".contains(byte))
        .count();
    rest.as_bytes()
        .get(parameters)
        .is_some_and(u8::is_ascii_alphabetic)
        .then_some(parameters + 3)
}

/// Drops colour codes and invisible characters; those that separate words become a space or a line end.
pub fn strip(text: &str) -> String {
    let mut kept = text.replace("\r\n", "\n");
    // Removing one character can change whether its neighbour is needed. The last pass keeps none.
    for pass in 0..3 {
        let runs = find(&kept);
        if runs.is_empty() {
            break;
        }
        let (mut next, mut from) = (String::with_capacity(kept.len()), 0);
        for run in runs {
            next.push_str(&kept[from.min(run.start)..run.start]);
            if kept[run.clone()].contains(char::is_whitespace) {
                next.push(' ');
            }
            let escape = kept[..run.end].strip_suffix('\x1b').map(str::len);
            from = escape
                .and_then(|at| Some(at + ansi_length(&kept[at..])?))
                .unwrap_or(run.end);
        }
        next.push_str(&kept[from..]);
        kept = if pass == 2 {
            next.chars().filter(|&c| kind(c).is_none()).collect()
        } else {
            next
        };
    }
    kept
}

/// Spells out what `find` finds, as `<U+202E>`.
pub fn reveal(text: &str) -> String {
    let (mut shown, mut from) = (String::with_capacity(text.len()), 0);
    for run in find(text) {
        shown.push_str(&text[from..run.start]);
        shown.extend(
            text[run.clone()]
                .chars()
                .map(|c| format!("<U+{:04X}>", u32::from(c))),
        );
        from = run.end;
    }
    shown + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_writing_is_left_alone() {
        let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        for text in [
            "👨‍👩‍👧",
            "❤️‍🔥",
            "👩🏽‍💻",
            "1️⃣",
            "⚠️",
            "می\u{200c}خواهم",
            "क्\u{200d}ष",
            "שלום\u{200f}",
            "API\u{200c}ها",
            "a.json\u{200f} לא",
            "a\r\nb",
            scotland,
        ] {
            assert!(find(text).is_empty(), "{text:?}");
        }
    }

    #[test]
    fn smuggling_is_found() {
        let tagged = "🏴\u{e0072}\u{e006d}\u{e007f}";
        for text in [
            "a\u{200b}b",
            "a\u{200d}b",
            "م\u{200c}\u{200c}ی",
            "😀\u{fe0f}\u{fe01}",
            "a\rb",
            "\u{202e}",
            tagged,
        ] {
            assert_eq!(find(text).len(), 1, "{text:?}");
            assert!(find(&strip(text)).is_empty());
        }
        assert_eq!(strip("\x1b[1;31merror\x1b[0m: x"), "error: x");
    }
}
