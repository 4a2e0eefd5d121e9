//! Commands that are sometimes the right fix and sometimes a disaster. They only warn.

use super::family::Family;
use crate::shell::call::Call;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::report::Reporter;
use crate::shell::state::State;
use crate::shell::taint::REMOTE;

/// Commands that only earn a warning.
pub const FAMILY: Family = Family {
    inspect,
    prose_starters: &["git", "curl", "wget", "usermod"],
    prose_prefixes: &[],
};

const NO_TLS: &str = "turns off certificate checks";

/// The variables that do that, each with the value that it takes, unless any will do.
const TLS_VARIABLES: &[(&str, Option<&str>)] = &[
    ("NODE_TLS_REJECT_UNAUTHORIZED", Some("0")),
    ("PYTHONHTTPSVERIFY", Some("0")),
    ("GIT_SSL_NO_VERIFY", None),
];

/// A contested use of some programs.
struct Usage {
    programs: &'static [&'static str],
    applies: fn(&Call) -> bool,
    effect: &'static str,
}

/// Only the first usage that applies is reported.
const USAGES: &[Usage] = &[
    Usage {
        programs: &["git"],
        applies: |call| call.has_word(&["push"]) && call.has_flag(&["f", "force"]),
        effect: "overwrites the remote's history",
    },
    Usage {
        programs: &["git"],
        applies: |call| call.has_word(&["reset"]) && call.has_word(&["--hard"]),
        effect: "discards uncommitted work",
    },
    Usage {
        programs: &["git"],
        applies: |call| {
            call.has_word(&["clean"])
                && call.has_flag(&["f", "force"])
                && !call.has_flag(&["n", "dry-run"])
        },
        effect: "deletes untracked files",
    },
    Usage {
        programs: &["curl"],
        applies: |call| {
            call.parse(&["o", "H", "d", "X", "u", "A", "F", "T"])
                .has(&["k", "insecure"])
        },
        effect: NO_TLS,
    },
    Usage {
        programs: &["wget"],
        applies: |call| call.has_word(&["--no-check-certificate"]),
        effect: NO_TLS,
    },
    Usage {
        programs: &["docker", "podman"],
        applies: |call| call.has_word(&["prune"]) && call.has_word(&["--volumes", "volume"]),
        effect: "deletes data in volumes",
    },
    Usage {
        programs: &["docker", "podman"],
        applies: |call| call.has_word(&["--privileged"]),
        effect: "gives a container control of the host",
    },
    Usage {
        programs: &["kubectl"],
        applies: |call| call.has_word(&["delete"]) && call.has_word(&["namespace", "ns", "--all"]),
        effect: "deletes everything in a namespace",
    },
    Usage {
        programs: &["kubectl"],
        applies: |call| call.has_word(&["apply", "create"]) && call.input.contains(REMOTE),
        effect: "applies a download to a cluster unread",
    },
    Usage {
        programs: &["terraform", "tofu"],
        applies: |call| call.has_word(&["destroy"]) && call.has_word(&["-auto-approve"]),
        effect: "destroys infrastructure without asking",
    },
    Usage {
        programs: &["psql", "mysql", "sqlite3"],
        applies: |call| call.words().any(drops_data),
        effect: "drops stored data",
    },
    Usage {
        programs: &["usermod", "gpasswd", "adduser"],
        applies: |call| call.has_word(&["sudo", "wheel"]),
        effect: "lets a user become root",
    },
];

fn inspect(event: Event, _: &State, reporter: &mut Reporter) {
    match event {
        Event::Call(call) => {
            let applies =
                |usage: &&Usage| usage.programs.contains(&call.name) && (usage.applies)(call);
            if let Some(usage) = USAGES.iter().find(applies) {
                reporter.report(HazardKind::Contested, usage.effect);
            }
        }
        Event::Assign { name, value } if disables_tls(name, value) => {
            reporter.report(HazardKind::Contested, NO_TLS)
        }
        _ => {}
    }
}

fn drops_data(sql: &str) -> bool {
    let sql = sql.to_ascii_uppercase();
    sql.contains("DROP TABLE") || sql.contains("DROP DATABASE")
}

/// Whether some value of the variable `name`, in any case, is a hazard.
pub fn is_judged_variable(name: &str) -> bool {
    let mut variables = TLS_VARIABLES.iter();
    variables.any(|(variable, _)| variable.eq_ignore_ascii_case(name))
}

fn disables_tls(name: &str, value: &str) -> bool {
    TLS_VARIABLES
        .iter()
        .any(|&(variable, off)| variable == name && off.is_none_or(|off| off == value))
}
