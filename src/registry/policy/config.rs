//! A registry's settings, from `.github/pitfall.yml`. Every setting has a default.
//!
//! To add a setting, add it here, to `schemas/config.schema.json`, to `templates/init/pitfall.yml`
//! and to `docs/configuration.md`.

mod lenient;
mod mentions;
mod validate;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::mentions::with_category_renamed;
use crate::base::date::Date;
use crate::base::source::{self, Source};
use crate::finding::rule::Rule;
use crate::text::link::{self, Objection};

/// All of a registry's settings.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Config {
    /// The level of each rule that does not keep its own, by the rule's id.
    #[serde(deserialize_with = "lenient::or_default")]
    pub rules: BTreeMap<String, Level>,
    /// The ids of entries that may be deleted.
    #[serde(deserialize_with = "lenient::or_default")]
    pub takedowns: Vec<String>,
    /// Where entries may link to.
    #[serde(deserialize_with = "lenient::or_default")]
    pub links: Links,
    /// When an entry is stale.
    #[serde(deserialize_with = "lenient::or_default")]
    pub stale: Stale,
    /// What a reproduction may use.
    #[serde(deserialize_with = "lenient::or_default")]
    pub reproduce: Reproduce,
    /// Which reports become drafts.
    #[serde(deserialize_with = "lenient::or_default")]
    pub intake: Intake,
    /// The labels of pull requests and issues.
    #[serde(deserialize_with = "lenient::or_default")]
    pub labels: Labels,
    /// What the bot allows, and how it merges.
    #[serde(deserialize_with = "lenient::or_default")]
    pub bot: Bot,
    /// How GitHub is called.
    #[serde(deserialize_with = "lenient::or_default")]
    pub github: GitHub,
    /// What the endpoint accepts.
    #[serde(deserialize_with = "lenient::or_default")]
    pub serve: Serve,
}

impl Config {
    /// Reads the text of the configuration file at `path`.
    ///
    /// The text is validated first, by the parser that reads entries, because that one can point
    /// at a mistake and refuses aliases and repeated keys.
    pub fn parse(path: &str, text: String) -> Result<Self> {
        let source = Arc::new(Source::new(path, text));
        let root = validate::valid_tree(&source)?;
        if root.pairs().is_empty() {
            return Ok(Self::default());
        }
        // Directives and document markers are left out, since YAML 1.1 is stricter about them.
        let settings = &source.text[source::line_start(&source.text, root.span.start)..];
        serde_yaml::from_str(&lenient::for_yaml_1_1(settings))
            .with_context(|| format!("{path}: a number is out of range"))
    }

    /// The level that is set for a rule, if any.
    pub fn level(&self, rule: Rule) -> Option<Level> {
        self.rules.get(rule.id()).copied()
    }
}

/// How a rule's findings are reported.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}

/// A person's permission in the repository. A greater role may do all that a lesser one may.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Anyone,
    /// Whoever opened the issue or the pull request, or sent the report that a draft was made from.
    Author,
    Triage,
    Write,
    Maintain,
    Admin,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anyone => "anyone",
            Self::Author => "author",
            Self::Triage => "triage",
            Self::Write => "write",
            Self::Maintain => "maintain",
            Self::Admin => "admin",
        })
    }
}

/// What says that two reports are of one problem.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Routing {
    /// The words of their errors.
    Error,
    /// The fingerprint that their format defines.
    Fingerprint,
}

/// A way to merge a pull request. It serialises as GitHub's API spells it.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum MergeMethod {
    Squash,
    Merge,
    Rebase,
}

/// A format that reports come in.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum ReportFormat {
    Breadcrumb,
    Receipt,
    Drift,
    /// A person's own words, in the form for errors.
    Written,
}

/// Declares a section of the file, with each setting's default beside its type.
macro_rules! section {
    (
        $(#[$about:meta])*
        $name:ident { $($(#[$attribute:meta])* $setting:ident: $kind:ty = $default:expr,)* }
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, Deserialize, PartialEq)]
        #[serde(default)]
        pub struct $name {
            $($(#[$attribute])* pub $setting: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($setting: $default,)* }
            }
        }
    };
}

section! {
    /// The `links` section: where entries may link to, besides the public web.
    Links {
        /// The private hosts that the registry's readers can reach. Each covers its subdomains.
        private_hosts: Vec<String> = Vec::new(),
    }
}

impl Links {
    /// What is wrong with linking to this address from an entry of this registry, if anything.
    pub fn objection(&self, url: &Url) -> Option<Objection> {
        let mut hosts = self.private_hosts.iter();
        let is_listed = hosts.any(|host| link::is_on_domain(url, host));
        link::objection(url).filter(|objection| !is_listed || *objection != Objection::NotPublic)
    }
}

section! {
    /// The `stale` section: when an entry needs another look.
    Stale {
        /// The days without a confirmation after which an entry is stale.
        days: u32 = 180,
        /// The number of refutations that make an entry stale.
        refutations: usize = 2,
        /// The day from which days are counted at the earliest, as for entries that moved in then.
        since: Option<Date> = None,
    }
}

section! {
    /// The `reproduce` section: what a reproduction may use. Only the default branch's counts.
    Reproduce {
        /// How long `setup` and one other block may take.
        timeout_seconds: u32 = 30,
        /// The memory of all their processes.
        memory_mib: u32 = 1024,
        /// The folders of tools that are outside the system's.
        toolchains: Vec<String> = Vec::new(),
    }
}

section! {
    /// The `intake` section: which reports become drafts, and where those go.
    Intake {
        /// The formats whose reports are taken.
        formats: Vec<ReportFormat> = vec![
            ReportFormat::Breadcrumb,
            ReportFormat::Receipt,
            ReportFormat::Drift,
            ReportFormat::Written,
        ],
        /// The attributions of the failures that are worth a draft.
        attributions: Vec<String> = strings(&[
            "external_interface_failure",
            "website_compatibility_failure",
            "repository_failure",
            "unknown",
        ]),
        /// The least confidence that a report may claim, from 0 to 1.
        min_confidence: f64 = 0.5,
        /// The domains or origins to take no reports about. Each covers its subdomains.
        denied_origins: Vec<String> = Vec::new(),
        /// The only origins to take reports about. An empty list accepts all.
        origins: Vec<String> = Vec::new(),
        /// Whether reports are routed by their errors, or by their fingerprints alone.
        routing: Routing = Routing::Error,
        /// The most new drafts in one run, or in an hour over MCP.
        max_new_drafts: usize = 20,
        /// The number of open drafts at which the bot and the endpoint make reports wait.
        max_open_drafts: usize = 50,
        /// The most drafts that somebody without write access opens in a day, through the bot or the endpoint.
        max_drafts_per_sender: usize = 5,
        /// The logins, and the endpoint's names for senders, to take no reports from.
        denied_senders: Vec<String> = Vec::new(),
        /// The category for each host, which covers its subdomains.
        categories: BTreeMap<String, String> = BTreeMap::new(),
        /// The category for a report that names no existing one. Unset, it is the site's name.
        #[serde(deserialize_with = "lenient::some_text")]
        default_category: Option<String> = None,
    }
}

section! {
    /// The `labels` section: the names of the labels that the tool sets.
    Labels {
        /// The label of a pull request that was drafted from a report.
        draft: String = "pitfall-draft".into(),
        /// The label of a draft that may be the same problem as an entry or another draft.
        twin: String = "pitfall-twin".into(),
        /// The label of a draft whose problem an entry calls fixed.
        regression: String = "pitfall-regression".into(),
        /// The label of a pull request with an entry that sets `fix_unsafe`.
        r#unsafe: String = "fix-unsafe".into(),
        /// The label of the issue that lists the open drafts.
        queue: String = "pitfall-queue".into(),
        /// The label of the issue that lists stale entries.
        stale: String = "pitfall-stale".into(),
    }
}

section! {
    /// The `bot` section: who may give commands, and how the bot merges.
    Bot {
        /// The least role for each command that does not keep its own, by the command's name.
        commands: BTreeMap<String, Role> = BTreeMap::new(),
        /// Whether an entry that sets `fix_unsafe` needs `/pitfall ack-unsafe`.
        #[serde(deserialize_with = "lenient::boolean")]
        require_unsafe_ack: bool = false,
        /// How `/pitfall merge` merges.
        merge_method: MergeMethod = MergeMethod::Squash,
    }
}

section! {
    /// The `github` section: how the API is called.
    GitHub {
        /// Whether pull requests are opened as drafts, which not every plan has.
        #[serde(deserialize_with = "lenient::boolean")]
        draft_pull_requests: bool = true,
        /// The pause between writes, and the first wait before a retry.
        write_pause_ms: u64 = 1000,
        /// The time that one request may take.
        timeout_seconds: u64 = 30,
        /// The longest wait for a rate limit to pass.
        max_wait_seconds: u64 = 180,
    }
}

section! {
    /// The `serve` section: what the HTTP endpoint accepts.
    Serve {
        /// The size of the largest report.
        max_payload_bytes: usize = 32 * 1024,
        /// The most reports that one client may send in a minute.
        reports_per_minute: u32 = 20,
        /// The Breadcrumb event types to accept.
        events: Vec<String> = strings(&[
            "task_failed",
            "task_degraded",
            "task_succeeded_with_friction",
        ]),
    }
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::embed;
    use crate::finding::rule::Severity;

    fn parse(text: &str) -> Config {
        Config::parse("pitfall.yml", text.to_owned()).unwrap()
    }

    #[test]
    fn the_commented_settings_that_init_writes_are_the_defaults() {
        let template = embed!("templates/init/pitfall.yml");
        let (_, settings) = template.split_once("version: 1").unwrap();
        let mut config = parse(&settings.replace("\n# ", "\n"));

        // By default no level is set, so the example has to repeat its rule's own.
        let example = std::mem::take(&mut config.rules);
        let expected = BTreeMap::from([("shell-contested".to_owned(), Level::Warning)]);
        assert_eq!(example, expected);
        let rule = Rule::from_id("shell-contested").unwrap();
        assert_eq!(rule.severity(), Severity::Warning);

        // Roles are written out, so that a later release's defaults cannot widen them.
        let roles = std::mem::take(&mut config.bot.commands);
        assert_eq!(roles.get("merge"), None);

        assert_eq!(config, Config::default());
    }

    #[test]
    fn a_file_or_a_heading_with_nothing_under_it_sets_nothing() {
        for text in [
            "",
            "# only a comment\n",
            "---\n",
            "null\n",
            "version:\nrules:\ntakedowns:\nstale:\n",
            "rules: ~\ntakedowns: null\nbot: ~\n",
        ] {
            assert_eq!(parse(text), Config::default(), "{text:?}");
        }
    }

    #[test]
    fn a_bare_value_has_the_type_that_the_schema_gives_it() {
        let config = parse(
            "rules: {placeholder: off}\n\
             labels: {draft: 4.10, stale: no}\n\
             intake: {default_category: null, min_confidence: 1}\n\
             bot: {require_unsafe_ack: yes}\n\
             github: {draft_pull_requests: Off}\n",
        );
        assert_eq!(config.rules["placeholder"], Level::Off);
        assert_eq!(config.labels.draft, "4.10");
        assert_eq!(config.labels.stale, "no");
        assert_eq!(config.intake.default_category.as_deref(), Some("null"));
        assert_eq!(config.intake.min_confidence, 1.0);
        assert!(config.bot.require_unsafe_ack, "`yes` is true");
        assert!(!config.github.draft_pull_requests, "`Off` is false");
    }

    #[test]
    fn text_that_only_yaml_1_2_allows_is_read() {
        for text in [
            "stale:\n\t# a comment\n\t\n  days:\t9\n",
            "# a comment\n...\nstale: {days: 9}\n...\n",
            "%YAML 1.2\n---\nstale: {days: 9}\n",
            "stale: {days: 9}\nintake: {origins: [https://example.com:8443/?a]}\n",
        ] {
            assert_eq!(parse(text).stale.days, 9, "{text:?}");
        }
    }

    #[test]
    fn a_comment_cannot_hide_a_setting() {
        for separator in ['\u{85}', '\u{2028}', '\u{2029}'] {
            let text = format!("# note{separator}stale: {{days: 0}}\n");
            assert_eq!(parse(&text), Config::default(), "{text:?}");
        }
    }

    #[test]
    fn a_number_too_large_for_its_setting_is_refused() {
        let text = "stale: {days: 99999999999}".to_owned();
        let error = Config::parse("pitfall.yml", text).unwrap_err();
        assert_eq!(error.to_string(), "pitfall.yml: a number is out of range");
    }
}
