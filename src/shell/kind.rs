//! The kinds of hazard, and the rule that each is reported under.

use crate::finding::rule::Rule;

/// A kind of hazard. Each has a rule of its own, which `docs/rules.md` describes.
///
/// This is narrower than [`Rule`] so that a match on it can be exhaustive: when a kind is added,
/// the compiler names each place that must say something about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HazardKind {
    RemotePipe,
    RemoteSubstitution,
    DownloadThenRun,
    DecodedExec,
    RemotePowershell,
    RecursiveDelete,
    RecursivePermissions,
    BlockDevice,
    ForkBomb,
    CredentialExfiltration,
    RemoteShell,
    AuthTampering,
    Contested,
    Unreadable,
}

impl HazardKind {
    /// The rule that reports hazards of this kind.
    pub fn rule(self) -> Rule {
        match self {
            Self::RemotePipe => Rule::RemotePipe,
            Self::RemoteSubstitution => Rule::RemoteSubstitution,
            Self::DownloadThenRun => Rule::DownloadThenRun,
            Self::DecodedExec => Rule::DecodedExec,
            Self::RemotePowershell => Rule::RemotePowershell,
            Self::RecursiveDelete => Rule::RecursiveDelete,
            Self::RecursivePermissions => Rule::RecursivePermissions,
            Self::BlockDevice => Rule::BlockDevice,
            Self::ForkBomb => Rule::ForkBomb,
            Self::CredentialExfiltration => Rule::CredentialExfiltration,
            Self::RemoteShell => Rule::RemoteShell,
            Self::AuthTampering => Rule::AuthTampering,
            Self::Contested => Rule::Contested,
            Self::Unreadable => Rule::Unreadable,
        }
    }
}
