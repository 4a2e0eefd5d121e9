//! The programs that a reproduction uses, and which versions of them the sandbox has.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::base::pattern::compile;
use crate::entry::reproduction::{Block, Reproduction};
use crate::entry::requirement::{self, Requirement};
use crate::entry::{Entry, Field, Tool};
use crate::sandbox::{Ending, Sandbox, Script};
use crate::shell;

/// The shell's own words, and the utilities whose version is seldom the point.
#[rustfmt::skip]
const EVERYDAY: &[&str] = &[
    "alias", "break", "case", "cd", "command", "continue", "declare", "do", "done", "echo", "elif",
    "else", "esac", "eval", "exec", "exit", "export", "false", "fi", "for", "function", "getopts",
    "if", "kill", "let", "local", "mapfile", "popd", "printf", "pushd", "pwd", "read", "readarray",
    "readonly", "return", "set", "shift", "shopt", "source", "test", "then", "trap", "true", "type",
    "ulimit", "umask", "unset", "until", "wait", "while",
    "basename", "cat", "chmod", "cmp", "cp", "cut", "dirname", "env", "head", "ln", "ls", "mkdir",
    "mktemp", "mv", "rm", "seq", "sh", "sleep", "sort", "tail", "tee", "touch", "tr", "uniq", "wc", "whoami",
    "yes",
];

/// What people call a product, and the program that has its version.
const PRODUCTS: &[(&str, &str)] = &[
    ("python", "python3"),
    ("node.js", "node"),
    ("nodejs", "node"),
    ("rust", "rustc"),
    ("sqlite", "sqlite3"),
];

/// How many programs of one entry are looked at.
const MAX_PROGRAMS: usize = 12;
/// The exit code of the probe for a program that is not there.
const ABSENT: i32 = 127;

static VERSION: LazyLock<Regex> = LazyLock::new(|| compile(r"[0-9]+(?:\.[0-9]+)+"));

/// What the sandbox has of one program.
#[derive(Clone)]
pub(super) enum Presence {
    Absent,
    /// It is there, and does not tell its version.
    Unversioned,
    /// Asking for its version failed, with this first line. A launcher that cannot find its real
    /// program says the same whatever it is asked.
    Failing(String),
    Known(Tool),
}

/// A sandbox, and what has been learnt of its programs. Each is asked for its version once.
pub(super) struct Toolbox<'s> {
    pub sandbox: &'s Sandbox,
    known: Mutex<FxHashMap<String, Arc<OnceLock<Presence>>>>,
}

impl<'s> Toolbox<'s> {
    pub fn new(sandbox: &'s Sandbox) -> Self {
        Self {
            sandbox,
            known: Mutex::default(),
        }
    }

    /// `program` must be a plain name.
    pub fn presence(&self, program: &str) -> Presence {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = known.entry(program.to_owned()).or_default().clone();
        drop(known);
        slot.get_or_init(|| self.probe(program)).clone()
    }

    fn probe(&self, program: &str) -> Presence {
        let option = if program == "go" {
            "version"
        } else {
            "--version"
        };
        let code = format!(
            "command -v {program} > /dev/null || exit {ABSENT}; {program} {option} || exit 1"
        );
        match self.sandbox.run(None, &Script::shell(&code)) {
            Ok(ran) if ran.ending == Ending::Exited(ABSENT) => Presence::Absent,
            Ok(ran) if ran.ending == Ending::Exited(0) => {
                let version = VERSION.find(&ran.output).map(|found| found.as_str());
                let tool = version.and_then(|version| Tool::new(program, version));
                tool.map_or(Presence::Unversioned, Presence::Known)
            }
            Ok(ran) => match ran.output.lines().find(|line| !line.trim().is_empty()) {
                Some(complaint) => Presence::Failing(complaint.to_owned()),
                None => Presence::Unversioned,
            },
            Err(_) => Presence::Unversioned,
        }
    }
}

/// The programs that the entry lists as needed, and then those that its blocks name.
pub(super) fn programs(reproduction: &Reproduction, needs: &[Requirement]) -> Vec<String> {
    let blocks = [&reproduction.fails].into_iter().chain(&reproduction.setup);
    distinct(needs, blocks.chain(&reproduction.works))
}

/// Those of them that bring the problem about. One that only the fix uses does not.
pub(super) fn programs_of_problem(
    reproduction: &Reproduction,
    needs: &[Requirement],
) -> Vec<String> {
    distinct(
        needs,
        [&reproduction.fails].into_iter().chain(&reproduction.setup),
    )
}

fn distinct<'a>(needs: &[Requirement], blocks: impl Iterator<Item = &'a Block>) -> Vec<String> {
    let listed = needs.iter().map(|need| need.program.clone());
    let mut programs = Vec::new();
    for program in listed.chain(blocks.flat_map(programs_in)) {
        if !programs.contains(&program) && programs.len() < MAX_PROGRAMS {
            programs.push(program);
        }
    }
    programs
}

fn programs_in(block: &Block) -> Vec<String> {
    let mut names = vec![block.language.interpreter().to_owned()];
    if block.language.is_shell() {
        let invocations = shell::pipelines(&block.code).into_iter().flatten();
        names.extend(invocations.filter(|it| !it.is_path).map(|it| it.program));
    }
    // To the lexer, a function's name and a pattern of `case` are commands too.
    let is_own = |name: &str| {
        block.code.contains(&format!("{name}()")) || block.code.contains(&format!(" {name})"))
    };
    names.retain(|name| {
        requirement::is_program(name) && !EVERYDAY.contains(&name.as_str()) && !is_own(name)
    });
    names
}

/// The versions in which the entry says that its problem is: by `Needs:`, by a range in
/// `applies_to`, and by `fixed_in`.
pub(super) fn requirements(entry: &Entry, reproduction: &Reproduction) -> Vec<Requirement> {
    let used = programs(reproduction, &reproduction.needs);
    let program_for = |name: &str| {
        let name = name.to_lowercase();
        let product = PRODUCTS.iter().find(|(product, _)| *product == name);
        let mut candidates = used.iter();
        candidates
            .find(|program| **program == name || product.is_some_and(|it| it.1 == *program))
            .cloned()
    };
    let scope = entry.node(Field::AppliesTo);
    let subjects = ["tool", "product"].map(|key| scope.and_then(|scope| scope.get(key)?.text()));
    let stated = subjects
        .iter()
        .flatten()
        .filter_map(|text| Requirement::parse(text));

    let mut requirements = reproduction.needs.clone();
    requirements.extend(stated.filter_map(|it| {
        Some(Requirement {
            program: program_for(&it.program)?,
            ..it
        })
    }));
    let fixed_in = entry.text(Field::FixedIn);
    let (name, version) = fixed_in.rsplit_once([' ', '@']).unwrap_or(("", fixed_in));
    let version = version.trim_start_matches('v');
    let names = match name {
        "" => subjects
            .into_iter()
            .flatten()
            .chain([entry.category()])
            .collect(),
        name => vec![name],
    };
    if requirement::is_version(version)
        && let Some(program) = names.into_iter().find_map(program_for)
    {
        requirements.push(Requirement {
            program,
            from: None,
            before: Some(version.to_owned()),
        });
    }
    requirements
}
