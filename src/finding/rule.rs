//! The rules' names and default levels. `docs/rules.md` explains each, and is what `explain` prints.

use std::fmt;

use serde::Serialize;

use crate::base::embed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error {
            "error"
        } else {
            "warning"
        })
    }
}

macro_rules! rules {
    ($($name:ident $id:literal $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule { $($name,)* }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$name,)*];

            pub fn id(self) -> &'static str {
                match self { $(Rule::$name => $id,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Rule::$name => Severity::$severity,)* }
            }
        }
    };
}

rules! {
    Encoding "encoding" Error,
    Limit "limit" Error,
    Frontmatter "frontmatter" Error,
    YamlSyntax "yaml-syntax" Error,
    YamlDuplicateKey "yaml-duplicate-key" Error,
    YamlLostText "yaml-lost-text" Error,
    YamlAmbiguous "yaml-ambiguous" Warning,
    Schema "schema" Error,
    EmptyValue "empty-value" Error,
    Placeholder "placeholder" Error,
    Date "date" Error,
    Verification "verification" Error,
    Status "status" Error,
    ConflictMarker "conflict-marker" Error,
    CategoryFolder "category-folder" Error,
    FileName "file-name" Error,
    CaseClash "case-clash" Error,
    StrayFile "stray-file" Error,
    Symlink "symlink" Error,
    DuplicateId "duplicate-id" Error,
    DuplicateEntry "duplicate-entry" Error,
    SimilarEntry "similar-entry" Warning,
    Supersession "supersession" Error,
    RetiredSuccessor "retired-successor" Warning,
    HiddenMarkup "hidden-markup" Error,
    HiddenCharacter "hidden-character" Error,
    Secret "secret" Error,
    Link "link" Error,
    RemotePipe "shell-remote-pipe" Error,
    RemoteSubstitution "shell-remote-substitution" Error,
    DownloadThenRun "shell-download-then-run" Error,
    DecodedExec "shell-decoded-exec" Error,
    RemotePowershell "shell-remote-powershell" Error,
    RecursiveDelete "shell-recursive-delete" Error,
    RecursivePermissions "shell-recursive-permissions" Error,
    BlockDevice "shell-block-device" Error,
    ForkBomb "shell-fork-bomb" Error,
    CredentialExfiltration "shell-credential-exfiltration" Error,
    RemoteShell "shell-remote-shell" Error,
    AuthTampering "shell-auth-tampering" Error,
    Contested "shell-contested" Warning,
    Unreadable "shell-unreadable" Warning,
    NeedlessFixUnsafe "needless-fix-unsafe" Warning,
    HistoryId "history-id" Error,
    HistoryCreated "history-created" Error,
    HistoryDeleted "history-deleted" Error,
    HistoryCount "history-count" Error,
    HistoryUpdated "history-updated" Warning,
    Policy "policy" Error,
}

const MANUAL: &str = embed!("docs/rules.md");

impl Rule {
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// The rules that `fix_unsafe: true` acknowledges.
    pub fn is_dangerous_shell(self) -> bool {
        self.id().starts_with("shell-") && self.severity() == Severity::Error
    }

    /// The rules that say part of a file went unread. Turning one off would pass a file that nobody checked.
    pub fn is_fixed(self) -> bool {
        matches!(
            self,
            Self::Encoding | Self::Limit | Self::Frontmatter | Self::YamlSyntax | Self::Policy
        )
    }

    /// This rule's section of the manual, in Markdown.
    pub fn explanation(self) -> &'static str {
        let section = MANUAL
            .split("\n### ")
            .find_map(|section| section.strip_prefix(self.id())?.strip_prefix('\n'));
        section
            .and_then(|section| section.split("\n## ").next())
            .unwrap_or_default()
            .trim()
    }

    /// The explanation's first sentence.
    pub fn summary(self) -> String {
        let paragraph = self
            .explanation()
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .replace('\n', " ");
        let sentence = paragraph
            .split_once("** ")
            .map_or(&*paragraph, |(_, rest)| rest);
        sentence
            .split_inclusive(". ")
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
