//! Calendar days: today, the one spelling that entries use, and the others that people type.

use anyhow::{Context, Result};
pub use jiff::civil::Date;

/// In UTC. `PITFALL_TODAY` fixes it, for builds and checks that must repeat.
pub fn today() -> Result<Date> {
    match std::env::var("PITFALL_TODAY") {
        Ok(text) => parse(&text).context("PITFALL_TODAY must be a date such as 2026-03-04"),
        Err(_) => Ok(jiff::tz::TimeZone::UTC
            .to_datetime(jiff::Timestamp::now())
            .date()),
    }
}

/// Only `YYYY-MM-DD`.
pub fn parse(text: &str) -> Option<Date> {
    (text.len() == 10 && text.as_bytes()[4] == b'-').then(|| text.parse().ok())?
}

pub fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / 24
}

/// Whether a day has not begun anywhere. East of Greenwich it may be tomorrow already.
pub fn is_future(day: Date, today: Date) -> bool {
    days_between(today, day) > 1
}

/// Every day that the text could mean. `03/04/2026` has two.
pub fn readings(text: &str) -> Vec<Date> {
    const MONTHS: [&str; 12] = [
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
    if let Ok(date) = text.trim().trim_end_matches('Z').parse::<Date>() {
        return vec![date];
    }
    let lower = text.to_lowercase();
    let parts: Vec<&str> = lower
        .split(['/', '.', '-', ' ', ',', '年', '月', '日'])
        .filter(|part| !part.is_empty())
        .collect();
    let named = |part: &str| {
        MONTHS
            .iter()
            .position(|month| part.len() >= 3 && month.starts_with(part))
            .map(|index| index as i8 + 1)
    };
    let number = |part: &str| {
        ["st", "nd", "rd", "th", ""]
            .iter()
            .find_map(|end| part.strip_suffix(end)?.parse::<i8>().ok())
    };
    let date = |year: &str, month: &str, day: &str| {
        Date::new(
            year.parse().ok().filter(|_| year.len() == 4)?,
            named(month).or(number(month))?,
            number(day)?,
        )
        .ok()
    };
    let [a, b, c] = parts[..] else {
        return Vec::new();
    };
    let mut dates: Vec<Date> = [date(a, b, c), date(c, b, a), date(c, a, b)]
        .into_iter()
        .flatten()
        .collect();
    dates.dedup();
    dates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_spellings_are_certain() {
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
        assert_eq!(readings("03/04/2026").len(), 2);
        assert_eq!(
            [
                readings("2026-02-30"),
                readings("3/4/26"),
                readings("yesterday")
            ],
            [[], [], []]
        );
    }
}
