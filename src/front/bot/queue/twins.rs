//! Linking open drafts that have one error. Runs that race cannot see each other's drafts.

use anyhow::Result;

use super::standing::{OpenDraft, Standing};
use crate::front::bot::connection::Connection;
use crate::front::bot::failures::Failures;
use crate::plan::marker::Marker;
use crate::publish::Thread;

const MAX_NAMED: usize = 3;
/// The most drafts that one sweep links, at three requests each.
const MAX_LINKED: usize = 30;

/// Has each such draft name the others, and labels it. A maintainer who then takes the label off
/// is not asked again about the same drafts.
pub(super) fn link(connection: &Connection, standing: &mut Standing, failures: &mut Failures) {
    let mut linked = 0;
    for index in 0..standing.drafts.len() {
        if linked == MAX_LINKED || failures.is_stopped() {
            return;
        }
        let open = &standing.drafts[index];
        let twins = with_same_error(open, &standing.drafts);
        let record = standing.ledger.drafts.entry(open.pull.number.0);
        let record = record.or_default();
        if twins.iter().all(|twin| record.twins.contains(twin)) {
            continue;
        }
        linked += 1;
        if failures.tolerate(name(connection, open, &twins)).is_some() {
            failures.note_success();
            record.twins = twins;
            standing.drafts[index].is_twin = true;
        }
    }
}

/// The numbers of the oldest other drafts that have this one's error.
fn with_same_error(open: &OpenDraft, all: &[OpenDraft]) -> Vec<u64> {
    let problem = &open.draft.problem;
    all.iter()
        .filter(|other| other.pull.number != open.pull.number)
        .filter(|other| !was_split(open, other) && !was_split(other, open))
        .filter(|other| problem.same_as(&other.draft.problem).is_some())
        .map(|other| other.pull.number.0)
        .take(MAX_NAMED)
        .collect()
}

/// Whether a maintainer has split the second draft from the first.
fn was_split(from: &OpenDraft, other: &OpenDraft) -> bool {
    let mut wordings = other.draft.first.seen.iter();
    wordings.any(|wording| from.draft.first.split.contains(wording))
}

/// The comment comes last, since it is what says that the work is done.
fn name(connection: &Connection, open: &OpenDraft, twins: &[u64]) -> Result<()> {
    let Connection {
        run,
        client,
        config,
        ..
    } = connection;
    let number = open.pull.number;
    if !open.is_twin {
        run.write("labelled a likely twin", || {
            client.add_labels(number, &[&config.labels.twin])
        })?;
    }
    let mut text = "### Is this a duplicate?\n\n".to_owned();
    for twin in twins {
        text += &format!(
            "- The draft #{twin} has the same error. To keep that one and close this, comment `/pitfall duplicate #{twin}`.\n"
        );
    }
    let marker = Marker::Twins(twins.to_vec());
    run.upsert_comment(&mut Thread::load(client, number)?, marker, &text)
}
