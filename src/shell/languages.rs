//! The programs that run text as code, by name.

/// POSIX shells and their relatives, and the variables that name one.
const SHELLS: &[&str] = &[
    "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh", "mksh", "$shell", "$bash",
];

/// Windows' shells, and the built-in commands that run text.
#[rustfmt::skip]
const EVALUATORS: &[&str] = &[
    "pwsh", "powershell", "iex", "invoke-expression", "eval", "source", "cmd",
];

/// The command line of an interpreter that is not a shell.
pub struct Language {
    /// The interpreter's names, without a version.
    names: &'static [&'static str],
    /// The options whose value is the program.
    pub inline: &'static [&'static str],
    /// All the options that take a value.
    pub valued: &'static [&'static str],
    /// The options with which neither standard input nor an operand is run.
    pub inert: &'static [&'static str],
}

const LANGUAGES: &[Language] = &[
    Language {
        names: &["python", "pypy", "py", "ipython", "$python"],
        inline: &["c"],
        valued: &["c", "m", "W", "X"],
        inert: &["m", "V", "version"],
    },
    Language {
        names: &["node", "nodejs", "bun", "deno", "tsx", "ts-node"],
        inline: &["e", "p", "eval", "print"],
        valued: &["e", "p", "r", "eval", "print", "require"],
        inert: &["c", "check", "v", "version"],
    },
    Language {
        names: &["perl"],
        inline: &["e", "E"],
        valued: &["e", "E", "M", "m", "I", "F", "i"],
        inert: &["c", "v"],
    },
    Language {
        names: &["ruby", "irb"],
        inline: &["e"],
        valued: &["e", "r", "I"],
        inert: &["c", "v", "version"],
    },
    Language {
        names: &["php"],
        inline: &["r", "R"],
        valued: &["r", "R", "d", "c"],
        inert: &["l", "v", "S", "version"],
    },
    Language {
        names: &[
            "lua",
            "luajit",
            "osascript",
            "rscript",
            "julia",
            "groovy",
            "tclsh",
            "elixir",
            "expect",
        ],
        inline: &["e"],
        valued: &["e", "l"],
        inert: &["v", "version"],
    },
];

/// The language that the program `name` interprets. A version, as in `python3.12`, is ignored.
pub fn language(name: &str) -> Option<&'static Language> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    LANGUAGES
        .iter()
        .find(|language| language.names.contains(&name))
}

/// The names of all that run text as code, without versions.
pub fn interpreters() -> impl Iterator<Item = &'static str> {
    let others = LANGUAGES.iter().flat_map(|language| language.names);
    SHELLS.iter().chain(EVALUATORS).chain(others).copied()
}

/// Whether the program `name` is a Unix shell.
pub fn is_shell(name: &str) -> bool {
    SHELLS.contains(&name)
}

/// Whether the program `name` runs text as code, in any language.
pub fn is_interpreter(name: &str) -> bool {
    is_shell(name) || EVALUATORS.contains(&name) || language(name).is_some()
}
