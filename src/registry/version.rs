//! Comparing the versions that people write, such as `Node.js 20.11` and `v2`.

/// Whether the first version is the second or a later one. False where either names none, or where
/// the two cannot be of one product, as a date and a number cannot.
pub fn is_at_least(version: &str, other: &str) -> bool {
    let (Some(version), Some(other)) = (Version::parse(version), Version::parse(other)) else {
        return false;
    };
    version.is_date() == other.is_date() && version >= other
}

/// The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    /// Without zeros at the end, so that `2` is `2.0`.
    numbers: Vec<u64>,
    /// False for a version such as `2.0.0-rc1`, which comes before `2.0.0`.
    is_final: bool,
}

const PRERELEASES: &[&str] = &["a", "b", "rc", "pre", "dev", "canary", "next", "nightly"];
const FIRST_YEAR: u64 = 1990;

impl Version {
    /// The first word of a text that starts as a version does.
    fn parse(text: &str) -> Option<Self> {
        let words = text.split([' ', '@', '=', '>', '(']);
        let mut bare = words.map(|word| word.trim_start_matches(['v', 'V']));
        let word = bare.find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
        let end = word.find(|c: char| !c.is_ascii_digit() && !".-".contains(c));
        let (digits, suffix) = word.split_at(end.unwrap_or(word.len()));
        let mut numbers: Vec<u64> = digits
            .split(['.', '-'])
            .map_while(|part| part.parse().ok())
            .collect();
        while numbers.last() == Some(&0) {
            numbers.pop();
        }
        let is_final = !PRERELEASES.iter().any(|mark| suffix.starts_with(mark));
        Some(Self { numbers, is_final })
    }

    fn is_date(&self) -> bool {
        self.numbers
            .first()
            .is_some_and(|&first| first >= FIRST_YEAR)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_by_their_numbers() {
        for (version, fixed_in, wanted) in [
            ("2.10", "2.9", true),
            ("v2", "widgets 2.0.0", true),
            ("1.9.9", "2.0", false),
            ("2.0.0-rc1", "2.0.0", false),
            ("2.1.0b2", "s3fs@2.0", true),
            ("2024-06-01", "2023-12-31", true),
            ("2024-06-01", "1.4", false),
            ("latest", "1.4", false),
            ("3.2", "", false),
        ] {
            assert_eq!(
                is_at_least(version, fixed_in),
                wanted,
                "{version} and {fixed_in}"
            );
        }
    }
}
