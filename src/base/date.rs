//! Calendar days: today, the one spelling that entries use, and the others that people type.

use anyhow::{Context, Result};
use jiff::Timestamp;
pub use jiff::civil::Date;
use jiff::tz::TimeZone;

const MONTHS: &[&str] = &[
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SEPARATORS: &[char] = &['/', '.', '-', ' ', ',', '年', '月', '日'];
const ORDINAL_ENDINGS: &[&str] = &["st", "nd", "rd", "th"];

/// Today's date in UTC. `PITFALL_TODAY` sets it, for builds and checks that must repeat.
pub fn today() -> Result<Date> {
    match std::env::var("PITFALL_TODAY") {
        Ok(text) => parse(&text).context("PITFALL_TODAY must be a date such as 2026-03-04"),
        Err(_) => Ok(TimeZone::UTC.to_datetime(Timestamp::now()).date()),
    }
}

/// The date that is written as `YYYY-MM-DD`. `None` for any other spelling.
pub fn parse(text: &str) -> Option<Date> {
    if text.len() != "YYYY-MM-DD".len() || text.as_bytes()[4] != b'-' {
        return None;
    }
    text.parse().ok()
}

/// The number of days from `earlier` to `later`. It is negative if they are the other way round.
pub fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / 24
}

/// Whether a day has not begun anywhere. East of Greenwich it may be tomorrow already.
pub fn is_future(day: Date, today: Date) -> bool {
    days_between(today, day) > 1
}

/// Every day that the text could mean. `03/04/2026` has two.
pub fn readings(text: &str) -> Vec<Date> {
    if let Ok(date) = text.trim().trim_end_matches('Z').parse::<Date>() {
        return vec![date];
    }
    let text = text.to_lowercase();
    let parts: Vec<&str> = text
        .split(SEPARATORS)
        .filter(|part| !part.is_empty())
        .collect();
    let [first, second, third] = parts[..] else {
        return Vec::new();
    };
    let year_first = from_parts(first, second, third);
    let day_first = from_parts(third, second, first);
    let month_first = from_parts(third, first, second);
    let mut dates: Vec<Date> = [year_first, day_first, month_first]
        .into_iter()
        .flatten()
        .collect();
    dates.dedup();
    dates
}

fn from_parts(year: &str, month: &str, day: &str) -> Option<Date> {
    if year.len() != 4 {
        return None;
    }
    let month = month_by_name(month).or_else(|| ordinal(month))?;
    Date::new(year.parse().ok()?, month, ordinal(day)?).ok()
}

/// The number of the month whose name starts with these three or more letters.
fn month_by_name(name: &str) -> Option<i8> {
    if name.len() < 3 {
        return None;
    }
    let index = MONTHS.iter().position(|month| month.starts_with(name))?;
    i8::try_from(index + 1).ok()
}

/// The number in `14` or `14th`.
fn ordinal(text: &str) -> Option<i8> {
    let digits = ORDINAL_ENDINGS
        .iter()
        .find_map(|end| text.strip_suffix(end));
    digits.unwrap_or(text).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certain_spelling_has_one_reading() {
        let day = jiff::civil::date(2026, 3, 14);
        for text in [
            "2026/3/14",
            "14.03.2026",
            "3/14/2026",
            "March 14th, 2026",
            "14 Mar 2026",
            "20260314",
            "2026-03-14T10:00:00Z",
            "2026年3月14日",
        ] {
            assert_eq!(readings(text), [day], "{text}");
        }
    }

    #[test]
    fn an_ambiguous_spelling_has_two_readings() {
        assert_eq!(readings("03/04/2026").len(), 2);
    }

    #[test]
    fn what_names_no_certain_day_has_no_reading() {
        for text in ["2026-02-30", "3/4/26", "yesterday"] {
            assert_eq!(readings(text), [], "{text}");
        }
    }
}
