//! The fields of an entry's frontmatter, and the one table that says what each is.
//!
//! The schema alone decides a field's shape. This table says what the field means to the tool.
//! To add a field, add its row here and its property to `schemas/pitfall.schema.json`.

use std::fmt;

/// What kind of text a field holds, which decides how it is checked and shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Paragraphs of Markdown.
    Markdown,
    /// Sentences or pasted output, shown as typed.
    Sentences,
    /// Code for the reader to run.
    Code,
    /// Short names in free text, such as a model or a version.
    Names,
    /// A day, as `YYYY-MM-DD`.
    Date,
    /// Values of a fixed form: ids, slugs, numbers, flags, addresses and records of those.
    Data,
}

impl Holds {
    /// Whether this is text of any length, in which a `#` or a `-` can be part of what is said.
    pub fn is_running_text(self) -> bool {
        matches!(self, Self::Markdown | Self::Sentences | Self::Code)
    }
}

/// A property that only some fields have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Property {
    Required,
    Advice,
    Managed,
    OwnWords,
    Label,
}

struct Row {
    key: &'static str,
    holds: Holds,
    properties: &'static [Property],
}

macro_rules! fields {
    ($($name:ident = $key:literal, $holds:ident, [$($property:ident),*];)*) => {
        /// A top-level field of the frontmatter. They sort in the order that a new entry has them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Field {
            $($name,)*
        }

        impl Field {
            /// Every field, in order.
            pub const ALL: &[Field] = &[$(Field::$name,)*];

            /// The field with this key. A registry's own schema may allow keys that are no field.
            pub fn from_key(key: &str) -> Option<Self> {
                match key {
                    $($key => Some(Self::$name),)*
                    _ => None,
                }
            }

            const fn row(self) -> Row {
                match self {
                    $(Self::$name => Row {
                        key: $key,
                        holds: Holds::$holds,
                        properties: &[$(Property::$property),*],
                    },)*
                }
            }
        }
    };
}

fields! {
    Id              = "id",                Data,      [Required, Managed];
    Title           = "title",             Sentences, [Required, Advice, OwnWords];
    Category        = "category",          Data,      [Required, Label];
    Tags            = "tags",              Data,      [Required, Label];
    Symptoms        = "symptoms",          Sentences, [Required, Advice];
    RootCause       = "root_cause",        Markdown,  [Required, Advice, OwnWords];
    Fix             = "fix",               Markdown,  [Required, Advice, OwnWords];
    FixCode         = "fix_code",          Code,      [Advice];
    FixUnsafe       = "fix_unsafe",        Data,      [];
    Severity        = "severity",          Data,      [];
    AppliesTo       = "applies_to",        Names,     [];
    Agent           = "agent",             Names,     [];
    ModelVersion    = "model_version",     Names,     [];
    VerifiedCount   = "verified_count",    Data,      [Managed];
    Created         = "created",           Date,      [Required];
    Links           = "links",             Data,      [];
    Aliases         = "_aliases",          Sentences, [];
    Updated         = "updated",           Date,      [];
    LastVerified    = "last_verified",     Date,      [];
    VerificationPrs = "verification_prs",  Data,      [Managed];
    Status          = "status",            Data,      [];
    SupersededBy    = "superseded_by",     Data,      [];
    FixedIn         = "fixed_in",          Names,     [];
    ObservedOn      = "observed_on",       Names,     [];
    NotReproducedOn = "not_reproduced_on", Names,     [];
    Provenance      = "provenance",        Data,      [];
}

impl Field {
    /// The field's name in the frontmatter.
    pub const fn key(self) -> &'static str {
        self.row().key
    }

    /// What kind of text the field holds.
    pub const fn holds(self) -> Holds {
        self.row().holds
    }

    /// Whether every entry has the field, under the base schema.
    pub fn is_required(self) -> bool {
        self.row().properties.contains(&Property::Required)
    }

    /// Whether readers act on the field. Such a field may not be empty, and a change to it is a
    /// change of advice, which sets `updated`.
    pub fn is_advice(self) -> bool {
        self.row().properties.contains(&Property::Advice)
    }

    /// Whether only the tool writes the field, so that a command may not set it.
    pub fn is_managed(self) -> bool {
        self.row().properties.contains(&Property::Managed)
    }

    /// Whether the field is one text in its author's own words. A value such as `...` is a
    /// placeholder there, while in pasted output it can be the real thing.
    pub fn is_own_words(self) -> bool {
        self.row().properties.contains(&Property::OwnWords)
    }

    /// Whether the field files the entry under topics, of which `todo` is as good as any.
    pub fn is_label(self) -> bool {
        self.row().properties.contains(&Property::Label)
    }

    /// The fields that hold one kind of text, in order.
    pub fn holding(holds: Holds) -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(move |field| field.holds() == holds)
    }

    /// The fields that readers act on, in order.
    pub fn advice() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|field| field.is_advice())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;
    use crate::base::embed;

    fn base_schema() -> Value {
        serde_json::from_str(embed!("schemas/pitfall.schema.json")).unwrap()
    }

    #[test]
    fn the_table_has_a_row_for_each_property_of_the_schema() {
        let schema = base_schema();
        let properties = schema["properties"].as_object().unwrap();
        let in_schema: BTreeSet<&str> = properties.keys().map(String::as_str).collect();
        let in_table: BTreeSet<&str> = Field::ALL.iter().map(|field| field.key()).collect();
        let in_one_only: Vec<_> = in_table.symmetric_difference(&in_schema).collect();
        assert!(
            in_one_only.is_empty(),
            "{in_one_only:?} must be both in src/entry/field.rs and in schemas/pitfall.schema.json"
        );
    }

    #[test]
    fn the_table_and_the_schema_agree_on_required_fields_and_dates() {
        let schema = base_schema();
        let required = schema["required"].as_array().unwrap();
        for field in Field::ALL {
            let is_required = required.contains(&field.key().into());
            assert_eq!(field.is_required(), is_required, "is `{field}` required?");
            let is_date = schema["properties"][field.key()]["format"] == "date";
            assert_eq!(
                field.holds() == Holds::Date,
                is_date,
                "is `{field}` a date?"
            );
        }
    }
}
