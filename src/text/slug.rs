//! Turning a title into a name for a file or a branch.

use super::secret;

/// Lower-case words joined by hyphens, cut at a word's end. Other scripts are transliterated.
///
/// Secrets are left out, since they would not be recognised afterwards.
pub fn slug(text: &str, max_length: usize) -> String {
    let ascii = deunicode::deunicode_with_tofu(&secret::mask(text), " ")
        .to_ascii_lowercase()
        .replace('\'', "");
    let words = ascii
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = String::new();
    for word in words {
        if slug.is_empty() {
            slug.push_str(&word[..word.len().min(max_length)]);
        } else if slug.len() + 1 + word.len() <= max_length {
            slug.push('-');
            slug.push_str(word);
        } else {
            break;
        }
    }
    slug
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_is_readable_in_any_script() {
        assert_eq!(
            slug("Café doesn't start: 日本", 40),
            "cafe-doesnt-start-ri-ben"
        );
    }

    #[test]
    fn a_slug_is_cut_at_the_end_of_a_word() {
        assert_eq!(slug("alpha beta gamma", 12), "alpha-beta");
    }
}
