//! Which characters are invisible.

/// What a message calls this character, if it is an invisible one.
pub fn kind(c: char) -> Option<&'static str> {
    let kind = match c {
        '\t' | '\n' | ' '..='~' => return None,
        '\u{1b}' | '\u{9b}' => "a terminal escape",
        '\0'..='\u{9f}' => "a control character",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a text-direction control"
        }
        '\u{e0000}'..='\u{e007f}' => "a Unicode tag character",
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => "a variation selector",
        '\u{fdd0}'..='\u{fdef}' => "a Unicode noncharacter",
        _ if u32::from(c) & 0xFFFE == 0xFFFE => "a Unicode noncharacter",
        '\u{2028}' | '\u{2029}' => "a Unicode line separator",
        '\u{ad}'
        | '\u{34f}'
        | '\u{115f}'
        | '\u{1160}'
        | '\u{17b4}'
        | '\u{17b5}'
        | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200d}'
        | '\u{2060}'..='\u{206f}'
        | '\u{3164}'
        | '\u{feff}'
        | '\u{ffa0}' => "a zero-width character",
        '\u{fff0}'..='\u{fffb}'
        | '\u{1bca0}'..='\u{1bca3}'
        | '\u{1d173}'..='\u{1d17a}'
        | '\u{e0080}'..='\u{e0fff}' => "an invisible formatting character",
        _ => return None,
    };
    Some(kind)
}
