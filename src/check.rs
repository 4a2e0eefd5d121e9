//! The rules. Each is a plain function that looks at one entry, or at the whole registry.

mod dates;
pub mod fix;
mod hidden;
mod history;
mod identity;
mod lifecycle;
mod links;
mod location;
mod lost_text;
mod schema;
mod secrets;
mod shell;
mod supersession;
mod unfinished;

use std::sync::Arc;

pub use history::ADVICE;
pub use location::is_reserved;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::base::date::Date;
use crate::base::source::{self, Span};
use crate::entry::Entry;
use crate::entry::yaml::Node;
use crate::finding::rule::{Rule, Severity};
use crate::finding::{self, Finding};
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::registry::policy::config::Level;
use crate::text::markdown::{self, Outline};

#[derive(Clone, Copy)]
pub struct Options {
    pub today: Date,
    /// Gaps are expected, and only warn.
    pub draft: bool,
}

const ENTRY_RULES: &[fn(&mut Subject)] = &[
    location::check,
    schema::check,
    lost_text::check,
    unfinished::check,
    dates::check,
    lifecycle::check,
    hidden::check,
    secrets::check,
    links::check,
    shell::check,
];

/// Where a problem takes two entries, the one that `is_new` gets the blame.
type RegistryRule = fn(&Registry, is_new: &dyn Fn(usize) -> bool) -> Vec<Finding>;
const REGISTRY_RULES: &[RegistryRule] = &[
    identity::ids,
    identity::copies,
    location::case_clashes,
    supersession::check,
];

/// Every problem in the registry, in order.
pub fn registry(registry: &Registry, options: Options) -> Vec<Finding> {
    selection(registry, &|_| true, options)
}

/// The problems of the files whose paths are selected, those that they share with other files included.
pub fn selection(
    registry: &Registry,
    is_selected: &(dyn Fn(&str) -> bool + Sync),
    options: Options,
) -> Vec<Finding> {
    let each = || {
        registry
            .entries
            .par_iter()
            .filter(|entry| is_selected(entry.path()))
            .flat_map_iter(|entry| raw(entry, &registry.policy, options.today))
            .collect::<Vec<_>>()
    };
    let (mut findings, together) = rayon::join(each, || {
        whole(registry, &|index| {
            is_selected(registry.entries[index].path())
        })
    });
    findings.extend(
        together
            .into_iter()
            .filter(|finding| is_selected(finding.path())),
    );
    grade(findings, &registry.policy, options)
}

/// The problems that `head` has and `base` is not to blame for, and the rules of history.
pub fn change(base: &Registry, head: &Registry, options: Options) -> Vec<Finding> {
    let is_new: Vec<bool> = head
        .entries
        .par_iter()
        .map(|entry| !base.holds(entry))
        .collect();
    let touched: Vec<&Arc<Entry>> = head
        .entries
        .iter()
        .zip(&is_new)
        .filter(|pair| *pair.1)
        .map(|pair| pair.0)
        .collect();
    let mut findings: Vec<Finding> = touched
        .par_iter()
        .flat_map_iter(|entry| raw(entry, &head.policy, options.today))
        .collect();
    let mut together = whole(head, &|index| is_new[index]);
    if !together.is_empty() {
        // Only an untouched file has the very same source in both versions.
        let key = |finding: &Finding| {
            (
                Arc::as_ptr(&finding.source),
                finding.rule,
                finding.span.start,
            )
        };
        let old: FxHashSet<_> = whole(base, &|_| false).iter().map(key).collect();
        together.retain(|finding| !old.contains(&key(finding)));
    }
    findings.extend(together);
    findings.extend(history::check(base, head, &touched, options.today));
    grade(findings, &head.policy, options)
}

/// What a change to the schema or configuration would break. `head` still has the base's policy.
pub fn policy_change(
    head: &Registry,
    proposed: &anyhow::Result<Arc<Policy>>,
    path: &str,
    options: Options,
) -> Vec<Finding> {
    let proposed = match proposed {
        Ok(policy) => head.under(policy.clone()),
        Err(error) => {
            return vec![Finding::about_path(
                Rule::Policy,
                path,
                format!("{error:#}"),
                "once merged, this would stop every check; mend it first",
            )];
        }
    };
    let key = |finding: &Finding| {
        (
            Arc::as_ptr(&finding.source),
            finding.rule,
            finding.span.start,
        )
    };
    let known: FxHashSet<_> = registry(head, options)
        .iter()
        .filter(|finding| finding.is_error())
        .map(key)
        .collect();
    let mut broken = registry(&proposed, options);
    broken.retain(|finding| finding.is_error() && !known.contains(&key(finding)));
    broken
        .iter_mut()
        .for_each(|finding| finding.message += &format!(" (under the changed {path})"));
    broken
}

/// The problems of one entry that need no other to be seen.
pub fn entry(entry: &Entry, policy: &Policy, options: Options) -> Vec<Finding> {
    grade(raw(entry, policy, options.today), policy, options)
}

/// Why an entry must not be handed to an agent. No configuration can waive these.
pub fn objection_to_serving(entry: &Entry, policy: &Policy, today: Date) -> Option<Finding> {
    let is_grave = |finding: &Finding| {
        let rule = finding.rule;
        rule.is_fixed()
            || rule.is_dangerous_shell()
            || matches!(
                rule,
                Rule::HiddenMarkup | Rule::HiddenCharacter | Rule::Secret | Rule::YamlDuplicateKey
            )
    };
    raw(entry, policy, today)
        .into_iter()
        .find(|finding| finding.is_error() && is_grave(finding))
}

/// Applies the configured levels, and sorts.
pub fn grade(mut findings: Vec<Finding>, policy: &Policy, options: Options) -> Vec<Finding> {
    findings.retain_mut(|finding| {
        let level = policy.config.level(finding.rule);
        match level {
            Some(Level::Warning) => finding.severity = Severity::Warning,
            // A rule that is an error by default keeps its milder cases, such as an acknowledged command.
            Some(Level::Error) if finding.rule.severity() == Severity::Warning => {
                finding.severity = Severity::Error
            }
            _ => {}
        }
        if options.draft && finding.rule == Rule::Placeholder {
            finding.severity = Severity::Warning;
        }
        level != Some(Level::Off)
    });
    finding::sort(&mut findings);
    findings
}

fn whole(registry: &Registry, is_new: &dyn Fn(usize) -> bool) -> Vec<Finding> {
    REGISTRY_RULES
        .iter()
        .flat_map(|rule| rule(registry, is_new))
        .chain(registry.strays.iter().cloned())
        .collect()
}

fn raw(entry: &Entry, policy: &Policy, today: Date) -> Vec<Finding> {
    // The text of a file in an unknown encoding is a guess, and not worth judging or mending.
    if entry
        .problems
        .iter()
        .any(|problem| problem.rule == Rule::Encoding && problem.fix.is_none())
    {
        return entry.problems.clone();
    }
    let fields = ["root_cause", "fix"]
        .into_iter()
        .filter_map(|key| entry.node(key));
    let mut texts: Vec<Text> = fields
        .filter_map(|node| Some(Text::new(entry, Some(node), node.text()?)))
        .collect();
    texts.push(Text::new(entry, None, entry.body()));
    let mut subject = Subject {
        entry,
        policy,
        today,
        texts: &texts,
        findings: entry.problems.clone(),
    };
    ENTRY_RULES.iter().for_each(|rule| rule(&mut subject));
    subject.findings
}

/// What an entry rule sees and reports to.
struct Subject<'a> {
    entry: &'a Entry,
    policy: &'a Policy,
    today: Date,
    /// `root_cause`, `fix` and the body, each parsed once.
    texts: &'a [Text<'a>],
    findings: Vec<Finding>,
}

impl Subject<'_> {
    fn finding(
        &self,
        rule: Rule,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Finding {
        Finding::new(rule, &self.entry.source, span, message, help)
    }

    fn report(&mut self, rule: Rule, span: Span, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.findings.push(self.finding(rule, span, message, help));
    }

    fn warn(&mut self, rule: Rule, span: Span, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.findings
            .push(self.finding(rule, span, message, help).into_warning());
    }
}

/// Markdown from the body or from a field.
struct Text<'a> {
    text: &'a str,
    outline: Outline,
    origin: Origin<'a>,
}

impl<'a> Text<'a> {
    fn new(entry: &'a Entry, field: Option<&'a Node>, text: &'a str) -> Self {
        Self {
            text,
            outline: markdown::outline(text),
            origin: Origin::new(entry, field),
        }
    }
}

/// The way back from a decoded field, or from the body, to the file.
struct Origin<'a> {
    entry: &'a Entry,
    field: Option<&'a Node>,
    offsets: std::cell::OnceCell<Vec<usize>>,
}

impl<'a> Origin<'a> {
    fn new(entry: &'a Entry, field: Option<&'a Node>) -> Self {
        Self {
            entry,
            field,
            offsets: std::cell::OnceCell::new(),
        }
    }

    fn of(&self, span: Span) -> Span {
        let file = &self.entry.source.text;
        let span = match self.field {
            None => source::shift(span, self.entry.front.body),
            Some(field) => {
                let offsets = self.offsets.get_or_init(|| field.origins(file));
                let at = |offset: usize| offsets[offset.min(offsets.len() - 1)];
                at(span.start)..at(span.end)
            }
        };
        file.floor_char_boundary(span.start)
            ..file.ceil_char_boundary(span.end.max(span.start).min(file.len()))
    }
}
