//! Reading Python, JavaScript, Ruby, Perl and PHP, as far as to see where their text comes from
//! and goes. Nothing is parsed: calls are recognised by their names.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::clues::Clues;
use super::taint::{self, DECODED, REMOTE};

/// Compiles a pattern over ASCII, which is all that the names of calls need.
pub fn pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("a pattern written in the source")
}

static SHELLS_OUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:system|popen|execSync|execFileSync|spawnSync|shell_exec|passthru|getoutput|subprocess\.\w+|child_process[[:punct:]]{0,3}\.exec)\b",
    )
});
static FETCHES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"urlopen|\b(?:requests|httpx|axios|https?)[[:punct:]]{0,3}\.get\b|\bfetch\(|Net::HTTP|URI\.open|LWP|HTTP::Tiny|(?:file_get_contents|open|get)\(["']https?:"#,
    )
});
/// Captures the path that a download is saved to.
static SAVES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\b(?:copy|urlretrieve|getstore)\( *["']https?:[!#-&(-~]*["'], *["']([!#-&(-~]+)["']"#,
    )
});
static DECODES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"b(?:16|32|64|85)decode|\batob\(|base64_decode|decode_?(?:base)?64|fromhex|unhexlify|hex2bin|codecs\.decode|zlib\.decompress|,\s*["'](?:base64|hex)["']\)|unpack1?\(["']m"#,
    )
});
static READS_INPUT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)stdin|readFileSync\(0|<>|\binput\(|ARGF"));
static CONNECTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bsocket\b|TCPSocket|fsockopen|net[[:punct:]]{0,3}\.(?:connect|Socket|createConnection)|IO::Socket|(?i:Sockets\.TCPClient)|/inet/tcp/",
    )
});
/// Captures the name in `name = …`, or in Python's `with … as name:`.
static ASSIGNS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:(?:const|let|var|my) +)?\$?(\w+) *=|\bas +(\w+) *:"));

/// One of these is in any passage that is worth the patterns.
#[rustfmt::skip]
const CLUES: &[&str] = &[
    "eval(", "exec(", "Function(", "vm.runIn", "system(", "popen(", "Sync(", "shell_exec",
    "passthru", "subprocess.", "rmtree", "rm_rf", "fork(", "dup2", "TCPClient", "TcpClient",
];

/// Whether a passage may hold a hazard in another language. Few do, and this is much faster than
/// reading its lines.
pub fn is_worth_reading(passage: &str) -> bool {
    static SEARCHER: LazyLock<Clues> = LazyLock::new(|| Clues::new(CLUES));
    SEARCHER.occur_in(passage)
}

/// A program in another language, or one line of one.
pub struct Snippet<'a> {
    pub code: &'a str,
    /// The code with its strings and comments blanked, and a last comment cut off. A line that only
    /// quotes a program, as `grep` does, has no calls left here.
    pub bare: String,
    /// The contents of its string literals.
    pub strings: Vec<&'a str>,
    /// The marks of the text that it handles.
    pub taint: String,
    /// Whether it is known to be code, because a command hands it to an interpreter.
    pub is_run: bool,
}

impl<'a> Snippet<'a> {
    /// A whole program, with `input` on its standard input.
    pub fn program(code: &'a str, input: &str) -> Self {
        let mut snippet = Self::untainted(code);
        snippet.taint = taint_from_calls(code);
        if READS_INPUT.is_match(code) {
            snippet.taint.push_str(&taint::of(input));
        }
        snippet
    }

    /// Separates the strings and comments from the rest of `code`.
    fn untainted(code: &'a str) -> Self {
        let mut bare = String::with_capacity(code.len());
        let mut strings = Vec::new();
        // `bare` keeps the offsets of `code`, so its length is how much has been read.
        while let Some(c) = code[bare.len()..].chars().next() {
            let rest = &code[bare.len() + c.len_utf8()..];
            let is_comment_sign = c == '#' || (c == '/' && rest.starts_with('/'));
            if matches!(c, '"' | '\'' | '`')
                && let Some(length) = rest.find(c)
            {
                strings.push(&rest[..length]);
                bare.extend(std::iter::repeat_n(' ', length + 2));
            } else if is_comment_sign && (bare.is_empty() || bare.ends_with(char::is_whitespace)) {
                let Some(length) = rest.find('\n') else { break };
                bare.extend(std::iter::repeat_n(' ', length + 1));
            } else {
                bare.push(c);
            }
        }
        Self {
            code,
            bare,
            strings,
            taint: String::new(),
            is_run: false,
        }
    }

    /// Whether the code outside strings and comments holds one of `needles`.
    pub fn mentions(&self, needles: &[&str]) -> bool {
        needles.iter().any(|needle| self.bare.contains(needle))
    }

    /// Whether it has a call or an assignment, as a line of prose or of shell seldom has.
    pub fn has_call(&self) -> bool {
        self.mentions(&["(", "=", "New-Object"])
    }

    /// Whether it starts a shell or another process.
    pub fn shells_out(&self) -> bool {
        SHELLS_OUT.is_match(&self.bare)
    }

    /// The command line that it runs, taken to be all of its strings.
    pub fn command_line(&self) -> Option<String> {
        if self.shells_out() || self.mentions(&["exec("]) {
            Some(self.strings.join(" "))
        } else {
            None
        }
    }

    /// Whether it opens a connection. Strings count, since some languages name a module in one.
    pub fn connects(&self) -> bool {
        CONNECTS.is_match(self.code)
    }

    /// The paths that it saves downloads to.
    pub fn downloads(&self) -> impl Iterator<Item = &'a str> {
        let calls = SAVES.captures_iter(self.code);
        calls
            .filter_map(|call| call.get(1))
            .map(|path| path.as_str())
    }

    /// Whether it computes a checksum.
    pub fn computes_checksum(&self) -> bool {
        self.mentions(&["hash_file(", "hashlib.sha"])
    }
}

/// Reads a passage line by line, and carries taint through plain assignments.
#[derive(Default)]
pub struct LineReader<'a> {
    /// The taint of each variable.
    variables: FxHashMap<&'a str, String>,
    /// Whether a line so far has opened a connection.
    pub connected: bool,
}

impl<'a> LineReader<'a> {
    /// Reads the next line.
    pub fn read(&mut self, line: &'a str) -> Snippet<'a> {
        let mut snippet = Snippet::untainted(line);
        snippet.code = &line[..snippet.bare.len()];
        if snippet.has_call() {
            snippet.taint = taint_from_calls(snippet.code);
        }
        for name in snippet
            .bare
            .split(|c: char| !c.is_alphanumeric() && c != '_')
        {
            if let Some(marks) = self.variables.get(name)
                && !snippet.taint.contains(marks.as_str())
            {
                snippet.taint.push_str(marks);
            }
        }
        self.connected |= CONNECTS.is_match(&snippet.bare);
        if let Some(found) = ASSIGNS.captures(snippet.code)
            && let Some(name) = found.get(1).or(found.get(2))
        {
            self.variables
                .insert(name.as_str(), taint::of(&snippet.taint));
        }
        snippet
    }
}

/// The marks of what `code` holds already, and of what it downloads or decodes.
fn taint_from_calls(code: &str) -> String {
    let mut marks = taint::of(code);
    if FETCHES.is_match(code) {
        marks.push(REMOTE);
    }
    if DECODES.is_match(code) {
        marks.push(DECODED);
    }
    marks
}
