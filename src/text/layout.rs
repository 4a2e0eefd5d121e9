//! Fitting text to a length or a width.

/// The text cut to `max_chars`, if it is longer. A cut ends in `…`, at a word's end if one is near.
pub fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    let mut kept: String = text.chars().take(max_chars.saturating_sub(1)).collect();
    if let Some(last_space) = kept.rfind(' ')
        && last_space > kept.len() * 2 / 3
    {
        kept.truncate(last_space);
    }
    format!("{}…", kept.trim_end_matches([' ', ',', ';', ':']))
}

/// The words of the text, with one space between each and the next.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Breaks a line between words, starting each further line with `indent`.
pub fn wrap(line: &str, width: usize, indent: &str) -> String {
    let mut wrapped = String::new();
    let mut column = 0;
    for (position, word) in line.split(' ').enumerate() {
        let length = word.chars().count();
        if column > indent.len() && column + 1 + length > width {
            wrapped.push('\n');
            wrapped.push_str(indent);
            column = indent.len();
        } else if position > 0 {
            wrapped.push(' ');
            column += 1;
        }
        wrapped.push_str(word);
        column += length;
    }
    wrapped
}
