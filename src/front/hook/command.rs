//! Telling a command's own failure from an error that it only displays, as `cat old.log` does.

use super::event::{Event, Status};
use crate::matcher::{Line, Role};
use crate::shell::{self, Args, Invocation};

/// Programs that print text which was stored earlier, or pass on what they are given.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "cat", "bat", "tac", "nl", "head", "tail", "less", "more", "zcat", "zless", "zgrep", "strings",
    "grep", "egrep", "fgrep", "rg", "ag", "ack", "sed", "awk", "gawk", "jq", "yq", "cut", "sort",
    "uniq", "tr", "tee", "column", "diff", "journalctl", "dmesg", "curl", "wget", "man", "type",
    "gunzip", "bzcat", "xzcat", "zstdcat", "get-content", "gc", "select-string", "select-object", "findstr",
];

/// Programs that are readers when they are given one of these words.
const READING_VERBS: &[(&str, &[&str])] = &[
    ("git", &["log", "show", "diff", "grep", "blame", "cat-file"]),
    ("gh", &["view", "diff", "api"]),
    ("docker", &["logs"]),
    ("podman", &["logs"]),
    ("kubectl", &["logs", "describe"]),
    ("systemctl", &["status"]),
    ("gzip", TO_OUTPUT),
    ("bzip2", TO_OUTPUT),
    ("xz", TO_OUTPUT),
    ("zstd", TO_OUTPUT),
    ("unzip", &["-p", "-c"]),
    ("find", READERS),
    ("xargs", READERS),
];

/// How a compressor is told to print what it unpacks.
const TO_OUTPUT: &[&str] = &["-c", "-cd", "-dc", "--stdout"];

/// The short options that take a value, so that the `O` of `-XPOST` is no option.
#[rustfmt::skip]
const CURL_VALUED: &[&str] = &[
    "A", "b", "c", "C", "d", "D", "e", "E", "F", "H", "K", "m", "o", "P", "Q", "r", "T", "u", "U",
    "w", "x", "X", "y", "Y", "z",
];
const TAR_VALUED: &[&str] = &["C", "f", "I", "T", "X"];

/// Git's own complaint is among the last so many lines.
const LAST_LINES: usize = 3;

/// How far the errors in one command's output can be taken for its own.
pub(super) struct Suspicion<'a> {
    event: &'a Event,
    /// The programs in it that display stored text.
    readers: Vec<String>,
    /// Whether it runs pitfall, whose output quotes entries, or has given the advice already.
    is_ours: bool,
    lines: usize,
}

impl<'a> Suspicion<'a> {
    pub fn of(event: &'a Event) -> Self {
        let pipelines = shell::pipelines(&event.command);
        let displaying = pipelines
            .iter()
            .filter(|pipeline| displays_stored_text(pipeline));
        Self {
            event,
            readers: displaying.flatten().map(|it| it.program.clone()).collect(),
            is_ours: pipelines.iter().flatten().any(|it| it.program == "pitfall"),
            lines: event.output.trim_end().lines().count(),
        }
    }

    /// Whether this line of the output says that the command itself went wrong.
    pub fn is_own_failure(&self, line: &Line) -> bool {
        if self.is_ours {
            return false;
        }
        if !self.readers.is_empty() {
            return self.is_a_readers_complaint(line);
        }
        if self.event.status == Status::Failed {
            return true;
        }
        // The command may well have succeeded, and may only have echoed the line.
        matches!(line.role, Role::Error | Role::Complaint)
            && !self.event.command.contains(&line.text)
    }

    fn is_a_readers_complaint(&self, line: &Line) -> bool {
        let speaker = line
            .text
            .split_once(": ")
            .map_or("", |(speaker, _)| speaker);
        let is_from_git = matches!(speaker, "fatal" | "error")
            && self.event.status == Status::Failed
            && line.number + LAST_LINES > self.lines;
        let mut readers = self.readers.iter();
        readers.any(|reader| reader == speaker || (reader == "git" && is_from_git))
    }
}

/// Whether stored text reaches the pipeline's end. In `make | tail` and `cat a | python b` it does not.
fn displays_stored_text(pipeline: &[Invocation]) -> bool {
    let readers = pipeline.iter().rev().take_while(|it| is_reader(it)).count();
    let opens_files = |it: &Invocation| it.program == "xargs";
    let (_, tail) = pipeline.split_at(pipeline.len() - readers);
    (readers == pipeline.len() || tail.iter().any(opens_files))
        && !pipeline.last().is_some_and(prints_nothing)
}

fn is_reader(invocation: &Invocation) -> bool {
    let Invocation { program, args, .. } = invocation;
    let has_verb = |verbs: &[&str]| args.iter().any(|word| verbs.contains(&word.as_str()));
    READERS.contains(&program.as_str())
        || (program == "tar" && Args::parse(args, TAR_VALUED).has(&["O", "to-stdout"]))
        || READING_VERBS
            .iter()
            .any(|(name, verbs)| name == program && has_verb(verbs))
}

fn prints_nothing(reader: &Invocation) -> bool {
    let has = |start| reader.args.iter().any(|word| word.starts_with(start));
    reader.is_redirected
        || (reader.program == "sed" && has("-i"))
        || (reader.program == "grep" && has("-q"))
        || saves_to_file(reader)
}

/// Whether it downloads or unpacks into a file.
fn saves_to_file(reader: &Invocation) -> bool {
    let names_output = |word: &String| word.ends_with('-') || word == "/dev/stdout";
    let goes_to_output = reader.args.iter().any(names_output);
    match reader.program.as_str() {
        "curl" => {
            let args = Args::parse(&reader.args, CURL_VALUED);
            args.has(&["o", "output", "O", "remote-name"]) && !goes_to_output
        }
        "wget" => !goes_to_output,
        "gunzip" => {
            let has_file = reader.args.iter().any(|word| word.ends_with(".gz"));
            has_file && !Args::parse(&reader.args, &[]).has(&["c", "stdout"])
        }
        _ => false,
    }
}
