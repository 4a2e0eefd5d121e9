//! The names of the tool's branches.
//!
//! One request always gives one name, so the branch is a lock: runs may race, crash or repeat and
//! still make one pull request. The names are a stored format, and `v1` covers how they are derived.

use crate::base::digest;
use crate::entry::EntryId;
use crate::intake::Fingerprint;

/// What the name of each of them starts with.
pub const PREFIX: &str = "pitfall/v1/";
const REPORT_PREFIX: &str = "pitfall/v1/report-";

/// The branch of the report's draft that has this key.
pub fn of_report(key: &Fingerprint) -> String {
    format!("{REPORT_PREFIX}{}", digits(key))
}

/// As much of a key as names hold.
pub fn digits(key: &Fingerprint) -> String {
    format!("{:.20}", key.hex())
}

/// The branch of a whole entry that an agent submitted.
pub(super) fn of_submission(id: &EntryId) -> String {
    format!("{PREFIX}submit-{:.20}", id.as_str().replace('-', ""))
}

/// The branch of a step in an entry's life. `identity` is what tells two such requests apart.
pub(super) fn of_step(step: &str, identity: &str) -> String {
    format!("{PREFIX}{step}-{:.16}", digest::hex(identity))
}

/// The branch for a step that has been proposed before, as when an entry is retired, restored and
/// retired again. The first round has the step's own branch.
pub fn of_round(step_branch: &str, round: usize) -> String {
    match round {
        1 => step_branch.to_owned(),
        _ => format!("{step_branch}-{round}"),
    }
}

/// Whether the branch is that of any round of a step.
pub fn is_round_of(branch: &str, step_branch: &str) -> bool {
    let without_round = branch.rsplit_once('-').map(|(start, _)| start);
    branch == step_branch || without_round == Some(step_branch)
}

/// Whether the branch is named as the tool names its own.
pub fn is_ours(branch: &str) -> bool {
    branch.starts_with(PREFIX)
}

/// Whether the branch is named as a report's draft.
pub fn is_report(branch: &str) -> bool {
    branch.starts_with(REPORT_PREFIX)
}
