//! The table of facts at the foot of an entry's page.
//!
//! A field that this file does not name comes last, under a label made from its key. So a new
//! field is shown without any change here.

use serde::Serialize;

use crate::entry::Field;
use crate::view::EntryView;

/// The fields that come first, in this order and under these labels.
const LABELLED: &[(Field, &str)] = &[
    (Field::AppliesTo, "Applies to"),
    (Field::Severity, "Severity"),
    (Field::ModelVersion, "Model"),
    (Field::ObservedOn, "Seen on"),
    (Field::NotReproducedOn, "Not reproduced on"),
    (Field::Agent, "By"),
];

/// The fields that have a place of their own on the page, or that only programs read.
const NOT_FACTS: &[Field] = &[
    Field::Id,
    Field::Title,
    Field::Category,
    Field::Tags,
    Field::Symptoms,
    Field::RootCause,
    Field::Fix,
    Field::FixCode,
    Field::FixUnsafe,
    Field::Links,
    Field::Aliases,
    Field::VerificationPrs,
    Field::Status,
    Field::SupersededBy,
    Field::FixedIn,
    Field::Provenance,
    Field::VerifiedCount,
    Field::LastVerified,
    Field::Created,
    Field::Updated,
];

/// One row of the table.
#[derive(Serialize)]
pub(super) struct Fact {
    label: String,
    value: String,
}

/// A fact for each such field that the entry has.
pub(super) fn of(entry: &EntryView) -> Vec<Fact> {
    let mut fields: Vec<Field> = Field::ALL.to_vec();
    fields.retain(|field| !NOT_FACTS.contains(field));
    fields.sort_by_key(|&field| labelled_position(field).unwrap_or(usize::MAX));

    let mut facts = Vec::new();
    for field in fields {
        let value = value(entry, field);
        if !value.is_empty() {
            let label = label(field);
            facts.push(Fact { label, value });
        }
    }
    facts
}

fn labelled_position(field: Field) -> Option<usize> {
    LABELLED.iter().position(|&(labelled, _)| labelled == field)
}

fn label(field: Field) -> String {
    if let Some(position) = labelled_position(field) {
        let (_, label) = LABELLED[position];
        return label.to_owned();
    }
    let mut words = field.key().trim_start_matches('_').replace('_', " ");
    words[..1].make_ascii_uppercase();
    words
}

fn value(entry: &EntryView, field: Field) -> String {
    match field {
        Field::Severity => entry.text(field).replace('-', " "),
        _ => {
            let mut texts = Vec::new();
            if let Some(node) = entry.node(field) {
                node.scalars(&mut |node, _| texts.extend(node.stated_text()));
            }
            texts.join(", ")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_without_a_label_is_called_by_its_key() {
        assert_eq!(label(Field::FixedIn), "Fixed in");
        assert_eq!(label(Field::Aliases), "Aliases");
    }
}
