//! Removing a terminal's escape sequences from captured output.

use std::sync::LazyLock;

use anstream::adapter::strip_str;
use regex::Regex;

use crate::base::pattern::compile;

/// How logs, source code and viewers write the escape character.
const ESCAPE: &str = r"(?:\\+(?:x1[bB]|u001[bB]|u\{1[bB]\}|0?33|[eE])|\^\[|<ESC>|<0x1[bB]>|ESC|#033|%1[bB]|&#27;|&#x1[bB];|[␛←�])";

/// A sequence whose escape character is spelt out or lost.
///
/// Only those that style or redraw count. A key's sequence, such as `^[[A`, is shown because it is the error.
static SPELT_OUT: LazyLock<Regex> = LazyLock::new(|| {
    let control = r"(?:\??[0-9][0-9;:]*[A-HJKSTfhlm]|[HJKm])";
    let command = format!(r"\][0-9]+;[^\n\]]*?(?:\\+(?:a|x07|u0007|007)|\^G|{ESCAPE}\\\\?)");
    let bare_colour = r"\[(?:(?:[0-9]{1,3};)+[0-9]{1,3}|0?[0-4]|2[2-4]|[349][0-9])m";
    // What looks like a colour in `rate(errors[30m])` stays.
    let duration = r"(?<duration>\[[0-9]+m(?: ?[0-9]+s|s|in|:[0-9a-z]*)?\])";
    let pattern = format!(
        r"{ESCAPE}(?:\[{control}|\([B0]|{command})|\u{{9b}}{control}|{duration}|{bare_colour}"
    );
    compile(&pattern)
});

/// The text without colours, cursor movements, titles, links and choices of character set.
pub fn strip_escapes(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    // A sequence that was cut off must not take the lines after it along.
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            kept.push('\n');
        }
        if line.contains('\x1b') {
            kept.extend(strip_str(line));
        } else {
            kept.push_str(line);
        }
    }
    if !kept.contains(['[', ']', '\u{9b}']) && !kept.contains("(B") {
        return kept;
    }
    SPELT_OUT.replace_all(&kept, "$duration").into_owned()
}
