//! Making other people's text short, and inert wherever it is shown.

pub mod invisible;
pub mod link;
pub mod markdown;
pub mod secret;
pub mod templates;

/// At most `most` characters, ending in `…` at a word's end when cut.
pub fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let kept: String = text.chars().take(most.saturating_sub(1)).collect();
    let end = kept
        .rfind(' ')
        .filter(|&at| at > kept.len() * 2 / 3)
        .unwrap_or(kept.len());
    format!("{}…", kept[..end].trim_end_matches([' ', ',', ';', ':']))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Breaks a line between words, starting each further line with `indent`.
pub fn wrap(line: &str, width: usize, indent: &str) -> String {
    let (mut wrapped, mut used) = (String::new(), 0);
    for word in line.split(' ') {
        let length = word.chars().count();
        if used > indent.len() && used + 1 + length > width {
            wrapped.extend(["\n", indent]);
            used = indent.len();
        } else if !wrapped.is_empty() {
            wrapped.push(' ');
            used += 1;
        }
        wrapped.push_str(word);
        used += length;
    }
    wrapped
}

/// Only words and mild punctuation, for a title or a commit's subject, where there are no code spans.
pub fn plain(text: &str) -> String {
    one_line(&harmless(text).replace(
        |c: char| !c.is_alphanumeric() && !".,:'()_-…".contains(c),
        " ",
    ))
}

/// With secrets masked and invisible characters spelled out.
pub fn harmless(text: &str) -> String {
    invisible::reveal(&secret::mask(text))
}

/// Harmless, on one line and short. Masking comes first, as a cut secret is no longer recognised.
pub fn excerpt(text: &str, most: usize) -> String {
    shorten(
        &one_line(&harmless(
            &text[..text.floor_char_boundary(most * 4 + 1024)],
        )),
        most,
    )
}

/// A value as a message quotes it.
pub fn quote(text: &str) -> String {
    format!("`{}`", excerpt(text, 60).replace('`', "'"))
}

fn backticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A Markdown code span, in which nothing mentions, links or closes.
pub fn code_span(text: &str) -> String {
    let text = one_line(&harmless(text));
    let ticks = backticks_around(&text, 1);
    let pad = if text.is_empty() || text.starts_with('`') || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A Markdown code block that the text cannot end.
pub fn code_block(text: &str, language: &str) -> String {
    let text = harmless(text);
    let fence = backticks_around(&text, 3);
    format!(
        "{fence}{language}\n{}\n{fence}",
        text.trim_end_matches(['\r', '\n'])
    )
}

/// Breaks the phrases that GitHub obeys in a commit message, where code spans do not protect.
///
/// A squash merge can copy a pull request's title and body into one.
pub fn without_directives(text: &str) -> String {
    static DIRECTIVE: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let phrases = r"\[(?:skip[ -](?:ci|actions)|(?:ci|actions) skip|no ci)\]|skip-checks:|co-authored-by:";
        let references = r"#[0-9]|gh-[0-9]|@[a-z0-9]|(?:www\.|redirect\.)?github\.com/[^\s/]+/[^\s/]+/(?:issues|pull|discussions|commit)/";
        regex::Regex::new(&format!("(?i){phrases}|{references}")).expect("a valid pattern")
    });
    let defuse = |found: &regex::Captures| match &found[0] {
        link if link.contains('/') => format!(
            "redirect.github.com{}",
            &link[link.find('/').unwrap_or(0)..]
        ),
        phrase if phrase.starts_with('[') => format!("({})", phrase.trim_matches(['[', ']'])),
        trailer if trailer.ends_with(':') => trailer.replace(':', " -"),
        reference => format!(
            "{} {}",
            &reference[..reference.len() - 1],
            &reference[reference.len() - 1..]
        ),
    };
    DIRECTIVE.replace_all(text, defuse).into_owned()
}

/// Breaks what an Actions runner would take for a command in a log.
pub fn without_workflow_commands(text: &str) -> String {
    let defuse = |line: &str| {
        if line.trim_start().starts_with("::") {
            line.replacen("::", ": :", 1)
        } else {
            line.into()
        }
    };
    text.replace("##[", "## [")
        .split_inclusive(['\n', '\r'])
        .map(defuse)
        .collect()
}

/// Lower-case words joined by hyphens, cut at a word's end. Other scripts are transliterated.
///
/// Secrets are left out, since they would not be recognised afterwards.
pub fn slug(text: &str, most: usize) -> String {
    let ascii = deunicode::deunicode_with_tofu(&secret::mask(text), " ")
        .to_ascii_lowercase()
        .replace('\'', "");
    let mut slug = String::new();
    for word in ascii
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        if slug.is_empty() {
            slug.push_str(&word[..word.len().min(most)]);
        } else if slug.len() + 1 + word.len() <= most {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    slug
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let bare = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let word = Some(bare(word)).filter(|word| word.len() <= 80)?;
    let distances = candidates.into_iter().map(|candidate| {
        let other = bare(candidate);
        let is_part =
            word.len() >= 5 && other.len() >= 5 && (other.contains(&word) || word.contains(&other));
        (
            strsim::osa_distance(&word, &other).min(if is_part { 1 } else { usize::MAX }),
            candidate,
        )
    });
    distances
        .filter(|(distance, _)| *distance <= word.len().max(3) / 3)
        .min_by_key(|pair| pair.0)
        .map(|pair| pair.1)
}

/// `1 entry`, `2 entries`.
pub fn count(number: usize, noun: &str) -> String {
    match (
        number,
        noun.strip_suffix('y')
            .filter(|stem| !stem.ends_with(['a', 'e'])),
    ) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_are_broken() {
        assert_eq!(
            without_directives("@team fixes #3, GH-4 [Skip CI] https://github.com/a/b/issues/5"),
            "@ team fixes # 3, GH- 4 (Skip CI) https://redirect.github.com/a/b/issues/5"
        );
        assert_eq!(
            without_workflow_commands("a ##[error]\n  ::stop::x"),
            "a ## [error]\n  : :stop::x"
        );
    }

    #[test]
    fn code_cannot_be_escaped_from() {
        assert_eq!(code_span("`a`` b"), "``` `a`` b ```");
        assert_eq!(code_block("````\n@x", "text"), "`````text\n````\n@x\n`````");
    }

    #[test]
    fn slugs_are_readable_in_any_script() {
        assert_eq!(
            slug("Café doesn't start: 日本", 40),
            "cafe-doesnt-start-ri-ben"
        );
        assert_eq!(slug("alpha beta gamma", 12), "alpha-beta");
    }
}
