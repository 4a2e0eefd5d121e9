//! Running one entry's blocks, and judging what they print.

use anyhow::Result;

use super::missing;
use super::tools::{self, Presence, Toolbox};
use super::trial::{Outcome, Trial};
use crate::check;
use crate::entry::reproduction::{Block, Reproduction, Role};
use crate::entry::requirement::Requirement;
use crate::matcher::{self, Output, Symptom, Verdict};
use crate::registry::version::is_at_least;
use crate::sandbox::{Cap, Ending, Ran, Script};
use crate::search::index::symptoms_of;
use crate::text;
use crate::view::EntryView;

/// How much of an output's end a result keeps.
const MAX_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 300;
/// How many lines at either end of an output are also compared one by one.
const SINGLE_LINES: usize = 500;

/// One entry that may be run.
pub(super) struct Attempt<'a> {
    pub entry: EntryView<'a>,
    pub reproduction: Reproduction,
    pub toolbox: &'a Toolbox<'a>,
}

/// An outcome other than `holds`, with its reason.
type Objection = (Outcome, String);

impl Attempt<'_> {
    pub fn run(&self) -> Result<Trial> {
        let (id, path) = (self.entry.id().clone(), self.entry.path().clone());
        let mut trial = Trial::new(id, path, Outcome::Holds, "");
        if let Some((outcome, reason)) = self.try_blocks(&mut trial)? {
            trial.outcome = outcome;
            trial.reason = text::harmless(&reason);
        }
        Ok(trial)
    }

    /// Runs the blocks until one decides against the entry, and notes in `trial` what was seen.
    fn try_blocks(&self, trial: &mut Trial) -> Result<Option<Objection>> {
        let symptoms = symptoms_of(&self.entry);
        let needs = tools::requirements(&self.entry, &self.reproduction);
        let programs = tools::programs(&self.reproduction, &needs);
        let programs_of_problem = tools::programs_of_problem(&self.reproduction, &needs);
        trial.expected = self
            .entry
            .symptoms()
            .map(|it| text::excerpt(it, MAX_LINE_CHARS))
            .collect();
        for program in &programs_of_problem {
            if let Presence::Known(tool) = self.toolbox.presence(program) {
                trial.tools.push(tool);
            }
        }
        if symptoms.is_empty() {
            return Ok(unavailable(
                "no symptom is specific enough to be recognised".to_owned(),
            ));
        }
        if let Some(unmet) = needs.iter().find_map(|need| self.unmet(need)) {
            return Ok(unavailable(unmet));
        }

        let failing = self.run_block(&self.reproduction.fails, Role::Fails)?;
        trial.output = excerpt(&failing);
        let matched = shown_symptom(&failing.output, &symptoms);
        trial.matched = matched.map(|line| text::shorten(&text::harmless(&line), MAX_LINE_CHARS));
        if trial.matched.is_none() || !matches!(failing.ending, Ending::Exited(_)) {
            let mut reason = "`fails` showed no symptom".to_owned();
            if failing.ending != Ending::Exited(0) {
                reason += ", but did fail; if the error has new words, add them as a symptom";
            }
            let gone = (Outcome::Gone, reason);
            return Ok(Some(
                self.obstacle(&failing, Role::Fails, &programs_of_problem)
                    .unwrap_or(gone),
            ));
        }

        let Some(works) = &self.reproduction.works else {
            return Ok(None);
        };
        let fixed = self.run_block(works, Role::Works)?;
        let reason = match (shown_symptom(&fixed.output, &symptoms), fixed.ending) {
            (None, Ending::Exited(0)) => {
                trial.fix_clears = check::can_fail(works);
                return Ok(None);
            }
            (None, Ending::Exited(code)) => format!("`works` exited with {code}"),
            _ => "`works` still shows a symptom".to_owned(),
        };
        trial.output = excerpt(&fixed);
        Ok(Some(
            self.obstacle(&fixed, Role::Works, &programs)
                .unwrap_or((Outcome::FixFails, reason)),
        ))
    }

    fn run_block(&self, block: &Block, role: Role) -> Result<Ran> {
        let setup = self
            .reproduction
            .setup
            .as_ref()
            .map(|setup| (interpreter(setup, Role::Setup), setup));
        let setup = setup.as_ref().map(|(interpreter, setup)| Script {
            interpreter,
            code: &setup.code,
        });
        let script = Script {
            interpreter: &interpreter(block, role),
            code: &block.code,
        };
        self.toolbox.sandbox.run(setup.as_ref(), &script)
    }

    /// Why the sandbox does not meet a requirement, if it does not.
    fn unmet(&self, need: &Requirement) -> Option<String> {
        let tool = match self.toolbox.presence(&need.program) {
            Presence::Absent => return Some(not_installed(&need.program)),
            Presence::Known(tool) => tool,
            _ if need.from.is_none() && need.before.is_none() => return None,
            Presence::Unversioned | Presence::Failing(_) => {
                return Some(format!(
                    "it needs `{need}`, which does not tell its version"
                ));
            }
        };
        let is_too_old = need
            .from
            .as_ref()
            .is_some_and(|from| !is_at_least(tool.version(), from));
        let is_too_new = need
            .before
            .as_ref()
            .is_some_and(|before| is_at_least(tool.version(), before));
        (is_too_old || is_too_new).then(|| format!("it needs `{need}`, and the sandbox has {tool}"))
    }

    /// Why a block that went wrong says nothing about the entry, if there is such a reason.
    fn obstacle(&self, ran: &Ran, role: Role, programs: &[String]) -> Option<Objection> {
        let printed = printed(ran);
        // What the entry is about is no obstacle, as in "python: command not found".
        let is_the_subject =
            |words: &str| self.entry.symptoms().any(|symptom| symptom.contains(words));
        let cap = match ran.ending {
            Ending::Stopped(cap) => Some(cap),
            _ => Cap::named_in(printed).filter(|&cap| {
                self.entry
                    .symptoms()
                    .all(|it| Cap::named_in(it) != Some(cap))
            }),
        };
        if let Some(cap) = cap {
            let cap = self.toolbox.sandbox.caps().describe(cap);
            return Some((
                Outcome::Timeout,
                format!("`{}` went past the cap of {cap}", role.name()),
            ));
        }
        let mut complaints = missing::complaints(printed);
        if let Some(complaint) = complaints.find(|it| !is_the_subject(it.words)) {
            return unavailable(not_installed(complaint.name));
        }
        // A script may silence the complaint.
        for program in programs {
            match self.toolbox.presence(program) {
                Presence::Absent if !is_the_subject(&format!("{program}: ")) => {
                    return unavailable(not_installed(program));
                }
                Presence::Failing(complaint) if printed.contains(&complaint) => {
                    return unavailable(not_starting(program));
                }
                _ => {}
            }
        }
        if ran.ending == Ending::NotStarted {
            return unavailable("`setup` failed".to_owned());
        }
        None
    }
}

fn unavailable(reason: String) -> Option<Objection> {
    Some((Outcome::Unavailable, reason))
}

fn not_installed(name: &str) -> String {
    format!(
        "{} is not in the sandbox; install it, or give its folder with --toolchain",
        text::quote(name)
    )
}

fn not_starting(name: &str) -> String {
    format!(
        "{} does not start in the sandbox; if it only launches another program, give that one's folder with --toolchain",
        text::quote(name)
    )
}

/// A shell stops at the first failure in `setup` and `works`, and goes on in `fails`.
fn interpreter(block: &Block, role: Role) -> String {
    let stops = block.language.is_shell() && role != Role::Fails;
    format!(
        "{}{}",
        block.language.interpreter(),
        if stops { " -e" } else { "" }
    )
}

/// The first line of an output that is one of the symptoms.
///
/// Lines are also read alone, since a run that goes on to succeed has still shown its symptom.
fn shown_symptom(output: &str, symptoms: &[Symptom]) -> Option<String> {
    let count = output.lines().count();
    let near_an_end =
        |(number, _): &(usize, &str)| *number < SINGLE_LINES || number + SINGLE_LINES >= count;
    let singles = output
        .lines()
        .enumerate()
        .filter(near_an_end)
        .map(|(_, line)| line);
    let mut lines = [output]
        .into_iter()
        .chain(singles)
        .flat_map(|text| Output::read(text).lines);
    let is_symptom = |line: &matcher::Line| {
        symptoms
            .iter()
            .any(|it| matcher::compare(it, &line.signature).verdict == Verdict::Same)
    };
    lines.find(is_symptom).map(|line| line.text)
}

fn printed(ran: &Ran) -> &str {
    let is_in_setup = !matches!(ran.ending, Ending::Exited(_)) && ran.output.is_empty();
    if is_in_setup {
        &ran.setup_output
    } else {
        &ran.output
    }
}

/// The last lines of what a run printed, harmless to show.
fn excerpt(ran: &Ran) -> String {
    text::last_lines(printed(ran), MAX_LINES, MAX_LINE_CHARS)
}
