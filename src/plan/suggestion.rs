//! What a command's output suggests for an entry that its author is about to write.

use super::category;
use super::danger::DangerFilter;
use crate::entry::output_section;
use crate::intake::Observation;
use crate::registry::Registry;
use crate::text;

const MAX_SYMPTOM_CHARS: usize = 1000;

/// The fields that output can speak for, without its dangerous commands. It knows no cause or fix.
#[derive(Default)]
pub struct Suggestion {
    pub title: String,
    pub category: String,
    pub tags: Vec<String>,
    pub symptoms: Vec<String>,
    /// The tool and its version, if the output gives them.
    pub tool_version: String,
    /// The body's section with the output, if that says more than the symptoms do.
    pub output: String,
}

impl Suggestion {
    /// The suggestion for what was seen, in a category of this registry if one fits.
    pub fn of(seen: &Observation, registry: &Registry) -> Self {
        let mut filter = DangerFilter::default();
        let symptoms: Vec<String> = seen
            .symptoms
            .iter()
            .filter_map(|symptom| filter.keep_safe(symptom))
            .map(|symptom| text::shorten(&symptom, MAX_SYMPTOM_CHARS))
            .collect();
        let says_more = |line: &str| !line.is_empty() && !symptoms.iter().any(|own| own == line);
        let output = filter
            .keep_safe_lines(&seen.obstacles.join("\n"))
            .filter(|output| output.lines().any(says_more));
        Self {
            title: filter.keep_safe(&seen.title).unwrap_or_default(),
            category: category::choose(seen, registry, &[]),
            tags: seen.tags.clone(),
            tool_version: seen.version.clone(),
            output: output.as_deref().map(output_section).unwrap_or_default(),
            symptoms,
        }
    }
}
