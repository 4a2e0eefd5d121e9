//! The rules, and the one table that gives each its id, default severity and properties.
//!
//! To add a rule, add its row here and its section to `docs/rules.md`, which `explain` prints.
//! The tests below say what that section lacks.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::base::embed;

const MANUAL: &str = embed!("docs/rules.md");

/// How much a finding matters. Only an error fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A property that only some rules have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Property {
    /// See [`Rule::is_fixed`].
    Fixed,
    /// See [`Rule::is_dangerous_shell`].
    DangerousShell,
    /// See [`Rule::withholds_entry`].
    Withholds,
}

struct Row {
    id: &'static str,
    severity: Severity,
    properties: &'static [Property],
}

macro_rules! rules {
    ($($name:ident = $id:literal, $severity:ident, [$($property:ident),*];)*) => {
        /// A kind of problem that `check` reports. Findings at one place sort in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $($name,)*
        }

        impl Rule {
            /// Every rule, in order.
            pub const ALL: &[Rule] = &[$(Rule::$name,)*];

            /// The rule that configuration and the command line call by this id.
            pub fn from_id(id: &str) -> Option<Self> {
                match id {
                    $($id => Some(Self::$name),)*
                    _ => None,
                }
            }

            const fn row(self) -> Row {
                match self {
                    $(Self::$name => Row {
                        id: $id,
                        severity: Severity::$severity,
                        properties: &[$(Property::$property),*],
                    },)*
                }
            }
        }
    };
}

rules! {
    Encoding = "encoding", Error, [Fixed, Withholds];
    Limit = "limit", Error, [Fixed, Withholds];
    Frontmatter = "frontmatter", Error, [Fixed, Withholds];
    YamlSyntax = "yaml-syntax", Error, [Fixed, Withholds];
    YamlDuplicateKey = "yaml-duplicate-key", Error, [Withholds];
    YamlLostText = "yaml-lost-text", Error, [];
    YamlAmbiguous = "yaml-ambiguous", Warning, [];
    Schema = "schema", Error, [];
    EmptyValue = "empty-value", Error, [];
    Placeholder = "placeholder", Error, [];
    Date = "date", Error, [];
    Verification = "verification", Error, [];
    Status = "status", Error, [];
    ConflictMarker = "conflict-marker", Error, [];
    Reproduction = "reproduction", Error, [];
    UntestedFix = "untested-fix", Warning, [];
    CategoryFolder = "category-folder", Error, [];
    FileName = "file-name", Error, [];
    CaseClash = "case-clash", Error, [];
    StrayFile = "stray-file", Error, [];
    Symlink = "symlink", Error, [];
    DuplicateId = "duplicate-id", Error, [];
    DuplicateEntry = "duplicate-entry", Error, [];
    SimilarEntry = "similar-entry", Warning, [];
    SymptomOutput = "symptom-output", Warning, [];
    SymptomGeneral = "symptom-general", Warning, [];
    SymptomShared = "symptom-shared", Warning, [];
    Supersession = "supersession", Error, [];
    RetiredSuccessor = "retired-successor", Warning, [];
    HiddenMarkup = "hidden-markup", Error, [Withholds];
    HiddenCharacter = "hidden-character", Error, [Withholds];
    Secret = "secret", Error, [Withholds];
    Link = "link", Error, [];
    RemotePipe = "shell-remote-pipe", Error, [DangerousShell, Withholds];
    RemoteSubstitution = "shell-remote-substitution", Error, [DangerousShell, Withholds];
    DownloadThenRun = "shell-download-then-run", Error, [DangerousShell, Withholds];
    DecodedExec = "shell-decoded-exec", Error, [DangerousShell, Withholds];
    RemotePowershell = "shell-remote-powershell", Error, [DangerousShell, Withholds];
    RecursiveDelete = "shell-recursive-delete", Error, [DangerousShell, Withholds];
    RecursivePermissions = "shell-recursive-permissions", Error, [DangerousShell, Withholds];
    BlockDevice = "shell-block-device", Error, [DangerousShell, Withholds];
    ForkBomb = "shell-fork-bomb", Error, [DangerousShell, Withholds];
    CredentialExfiltration = "shell-credential-exfiltration", Error, [DangerousShell, Withholds];
    RemoteShell = "shell-remote-shell", Error, [DangerousShell, Withholds];
    AuthTampering = "shell-auth-tampering", Error, [DangerousShell, Withholds];
    Contested = "shell-contested", Warning, [];
    Unreadable = "shell-unreadable", Error, [DangerousShell, Withholds];
    NeedlessFixUnsafe = "needless-fix-unsafe", Warning, [];
    HistoryId = "history-id", Error, [];
    HistoryCreated = "history-created", Error, [];
    HistoryDeleted = "history-deleted", Error, [];
    HistoryCount = "history-count", Error, [];
    HistoryUpdated = "history-updated", Warning, [];
    Policy = "policy", Error, [Fixed, Withholds];
}

impl Rule {
    /// The rule's name in configuration, in output and in the manual.
    pub fn id(self) -> &'static str {
        self.row().id
    }

    /// The severity of its findings, unless configuration says otherwise.
    pub fn severity(self) -> Severity {
        self.row().severity
    }

    /// Whether configuration is barred from changing this rule.
    ///
    /// These rules say that part of a file went unread, so turning one off would pass a file that
    /// nobody checked.
    pub fn is_fixed(self) -> bool {
        self.has(Property::Fixed)
    }

    /// Whether this rule reports a dangerous command, which `fix_unsafe: true` acknowledges.
    pub fn is_dangerous_shell(self) -> bool {
        self.has(Property::DangerousShell)
    }

    /// Whether an error of this rule keeps the entry from readers.
    ///
    /// Such an entry went partly unread, may tell an agent more than it showed its reviewer, holds
    /// a secret, or advises a dangerous command.
    pub fn withholds_entry(self) -> bool {
        self.has(Property::Withholds)
    }

    fn has(self, property: Property) -> bool {
        self.row().properties.contains(&property)
    }

    /// This rule's section of the manual, in Markdown and without its heading.
    pub fn explanation(self) -> &'static str {
        for section in MANUAL.split("\n### ") {
            if let Some((heading, body)) = section.split_once('\n')
                && heading == self.id()
            {
                // The last section of a chapter runs on into the next chapter's introduction.
                let end = body.find("\n## ").unwrap_or(body.len());
                return body[..end].trim();
            }
        }
        ""
    }

    /// The first sentence of the explanation, after the severity in bold that opens it.
    pub fn summary(self) -> String {
        let paragraph = self.explanation().split("\n\n").next().unwrap_or_default();
        let paragraph = paragraph.replace('\n', " ");
        let sentences = match paragraph.split_once("** ") {
            Some((_severity, sentences)) => sentences,
            None => &paragraph,
        };
        let first = sentences.split_inclusive(". ").next().unwrap_or_default();
        first.trim().to_owned()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unread_or_dangerous_entry_is_withheld() {
        for rule in Rule::ALL {
            if rule.is_fixed() || rule.is_dangerous_shell() {
                assert!(rule.withholds_entry(), "{rule} must withhold the entry");
            }
        }
    }

    #[test]
    fn the_manual_has_a_section_for_every_rule() {
        for rule in Rule::ALL {
            let has_section = !rule.explanation().is_empty();
            assert!(has_section, "add a section `### {rule}` to docs/rules.md");
        }
    }

    #[test]
    fn the_manual_has_no_other_sections_and_keeps_the_order() {
        let headings: Vec<&str> = MANUAL
            .lines()
            .filter_map(|line| line.strip_prefix("### "))
            .collect();
        let ids: Vec<&str> = Rule::ALL.iter().map(|rule| rule.id()).collect();
        assert_eq!(headings, ids, "docs/rules.md must follow the table");
    }

    #[test]
    fn a_section_opens_with_the_severity() {
        for rule in Rule::ALL {
            let opening = match rule.severity() {
                Severity::Error => "**Error.**",
                Severity::Warning => "**Warning.**",
            };
            assert!(
                rule.explanation().starts_with(opening),
                "open `### {rule}` in docs/rules.md with `{opening}`"
            );
        }
    }

    #[test]
    fn a_section_has_an_example_before_and_after() {
        for rule in Rule::ALL {
            for label in ["Before:", "After:"] {
                assert!(
                    rule.explanation().contains(label),
                    "give `### {rule}` in docs/rules.md an example under `{label}`"
                );
            }
        }
    }

    #[test]
    fn the_manual_gives_every_rule_a_summary() {
        for rule in Rule::ALL {
            let summary = rule.summary();
            assert!(summary.ends_with('.'), "{rule} has the summary {summary:?}");
        }
    }
}
