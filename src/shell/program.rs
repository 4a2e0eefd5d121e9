//! The same hazards written in Python, JavaScript, Ruby, Perl or PHP, recognised by the calls that they need.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::stream::{self, DECODED, REMOTE, SECRET, SOCKET, UNREAD};
use super::{Channel, Session, paths};
use crate::base::source;
use crate::finding::rule::Rule;

struct Calls {
    evaluates: Regex,
    shells_out: Regex,
    removes_tree: Regex,
    fetches: Regex,
    saves: Regex,
    decodes: Regex,
    reads_input: Regex,
    connects: Regex,
    attaches_shell: Regex,
    uploads: Regex,
    forks_forever: Regex,
    assigns: Regex,
}

static CALLS: LazyLock<Calls> = LazyLock::new(|| {
    let pattern = |pattern: &str| {
        Regex::new(&format!("(?-u){pattern}")).expect("the patterns in this file are valid")
    };
    Calls {
        evaluates: pattern(
            r"(?:^|[\s;(,{=:>&|?])(?:eval|exec|instance_eval|Function|loadstring)(?:\s*\(| +[\w$@<(]|\s*[;)}]|$)|vm\.runIn",
        ),
        shells_out: pattern(
            r"\b(?:system|popen|execSync|execFileSync|spawnSync|shell_exec|passthru|getoutput|subprocess\.\w+|child_process[[:punct:]]{0,3}\.exec)\b",
        ),
        removes_tree: pattern(
            r"\b(?:rmtree|rm_rf|rm_r|rmSync|remove_tree|RemoveAll|remove_dir_all)\b",
        ),
        fetches: pattern(
            r#"urlopen|\b(?:requests|httpx|axios|https?)[[:punct:]]{0,3}\.get\b|\bfetch\(|Net::HTTP|URI\.open|LWP|HTTP::Tiny|(?:file_get_contents|open|get)\(["']https?:"#,
        ),
        saves: pattern(
            r#"\b(?:copy|urlretrieve|getstore)\( *["']https?:[!#-&(-~]*["'], *["']([!#-&(-~]+)["']"#,
        ),
        decodes: pattern(
            r#"b(?:16|32|64|85)decode|\batob\(|base64_decode|decode_?(?:base)?64|fromhex|unhexlify|hex2bin|codecs\.decode|zlib\.decompress|,\s*["'](?:base64|hex)["']\)|unpack1?\(["']m"#,
        ),
        reads_input: pattern(r"(?i)stdin|readFileSync\(0|<>|\binput\(|ARGF"),
        connects: pattern(
            r"\bsocket\b|TCPSocket|fsockopen|net[[:punct:]]{0,3}\.(?:connect|Socket|createConnection)|IO::Socket|(?i:Sockets\.TCPClient)|/inet/tcp/",
        ),
        attaches_shell: pattern(
            r#"dup2|pty[[:punct:]]{0,3}\.spawn|/bin/(?:ba|z|da)?sh\b|["'](?:ba)?sh(?:["']| -i)|cmd\.exe|(?i:\biex\b|invoke-expression)|IO\.popen|\|& *getline"#,
        ),
        uploads: pattern(r"\.(?:post|put|send|sendall)\(|urlopen\(|\bfetch\("),
        forks_forever: pattern(
            r"fork(?:\(\))? +while +(?:fork|1|true)|(?:while *\(?(?:1|[Tt]rue)\)? *:?|loop|for *\(;;\))\s*\{?\s*(?:os\.|Process\.)?fork\b(?:\(\))?;?\s*(?:\}|$)",
        ),
        assigns: pattern(r"^\s*(?:(?:const|let|var|my) +)?\$?(\w+) *=|\bas +(\w+) *:"),
    }
});

/// One of these is on any line that is worth the patterns above.
static CLUES: LazyLock<aho_corasick::AhoCorasick> = LazyLock::new(|| {
    let calls = "eval( exec( Function( vm.runIn system( popen( Sync( shell_exec passthru subprocess. rmtree rm_rf fork( dup2 \
        TCPClient TcpClient";
    aho_corasick::AhoCorasick::new(calls.split(' ')).expect("a short list of literals")
});

impl Session {
    /// Judges a program that an interpreter is given whole, and gives the marks on its output.
    pub(super) fn program(&mut self, code: &str, input: &str) -> String {
        let (bare, strings) = split_strings(code);
        let mut marks = origins(code);
        if CALLS.reads_input.is_match(code) {
            marks += &stream::marks(input);
        }
        self.calls(code, &bare, &strings, &marks);
        CALLS
            .saves
            .captures_iter(code)
            .for_each(|call| self.write(&call[1], &String::from(REMOTE)));
        self.inspected |= bare.contains("hash_file(") || bare.contains("hashlib.sha");
        if CALLS.connects.is_match(code) && CALLS.attaches_shell.is_match(code) {
            self.unread_code(&String::from(SOCKET), Channel::Argument);
        }
        let reads_secret = strings.iter().any(|path| paths::is_credential(path))
            || ["(os.environ)", "=os.environ)", "(process.env)"]
                .iter()
                .any(|all| bare.contains(all));
        if reads_secret && CALLS.uploads.is_match(&bare) {
            let address = strings.iter().find(|text| text.contains("://"));
            self.send(&String::from(SECRET), address.unwrap_or(&""));
        }
        marks
    }

    /// Judges a block in some other language line by line, following plain assignments.
    pub(super) fn program_lines(&mut self, text: &str) {
        if !CLUES.is_match(text) {
            return;
        }
        let mut variables = FxHashMap::<&str, String>::default();
        let mut connected = false;
        for (at, line) in source::lines(text) {
            let (bare, strings) = split_strings(line);
            let code = &line[..bare.len()];
            // A line that only quotes such a program, as `grep` does, has its calls inside strings.
            let has_call = bare.contains(['(', '=']) || bare.contains("New-Object");
            let mut marks = if has_call {
                origins(code)
            } else {
                String::new()
            };
            for name in bare.split(|c: char| !c.is_alphanumeric() && c != '_') {
                marks.extend(
                    variables
                        .get(name)
                        .filter(|known| !marks.contains(known.as_str()))
                        .cloned(),
                );
            }
            self.locate(at + line.len() - line.trim_start().len()..at + line.len());
            self.calls(code, &bare, &strings, &marks);
            connected |= CALLS.connects.is_match(&bare);
            if connected
                && has_call
                && ["dup2", "pty.spawn", "iex ", "Invoke-Expression"]
                    .iter()
                    .any(|call| bare.contains(call))
            {
                self.unread_code(&String::from(SOCKET), Channel::Argument);
            }
            if let Some(name) = CALLS
                .assigns
                .captures(code)
                .and_then(|found| found.get(1).or(found.get(2)))
            {
                variables.insert(name.as_str(), stream::marks(&marks));
            }
        }
    }

    fn calls(&mut self, code: &str, bare: &str, strings: &[&str], marks: &str) {
        let shells_out = CALLS.shells_out.is_match(bare);
        let runs_value = CALLS.evaluates.is_match(bare)
            || (shells_out && strings.is_empty() && !bare.contains('['));
        if runs_value
            && marks.contains(UNREAD)
            && (bare.contains(['(', ';', '<']) || self.depth > 0)
        {
            self.unread_code(marks, Channel::Argument);
        }
        if shells_out || bare.contains("exec(") {
            self.run(&strings.join(" "), Channel::Argument, "");
        }
        if CALLS.removes_tree.is_match(bare) && !bare.contains(['+', '/']) && !bare.contains("join")
        {
            let home = ["homedir()", ".home()", "Dir.home"]
                .iter()
                .any(|call| code.contains(call))
                .then_some("~");
            let named = strings
                .iter()
                .copied()
                .filter(|text| text.starts_with(['/', '~']));
            named.chain(home).for_each(|path| self.delete(path));
        }
        if CALLS.forks_forever.is_match(bare) {
            self.report(
                Rule::ForkBomb,
                "starts copies of itself until the machine stops",
            );
        }
    }
}

/// The marks of what this code brings in.
fn origins(code: &str) -> String {
    let brought = [(&CALLS.fetches, REMOTE), (&CALLS.decodes, DECODED)]
        .into_iter()
        .filter(|(calls, _)| calls.is_match(code));
    stream::marks(code) + &brought.map(|(_, mark)| mark).collect::<String>()
}

/// The code with its strings and comments blanked, at the same offsets, and the strings. A last comment is cut off.
fn split_strings(code: &str) -> (String, Vec<&str>) {
    let (mut bare, mut strings, mut at) = (String::with_capacity(code.len()), Vec::new(), 0);
    while let Some(c) = code[at..].chars().next() {
        let rest = &code[at + c.len_utf8()..];
        let is_comment = (c == '#' || (c == '/' && rest.starts_with('/')))
            && (at == 0 || bare.ends_with(char::is_whitespace));
        let skipped = match c {
            '"' | '\'' | '`' => rest
                .find(c)
                .inspect(|&end| strings.push(&rest[..end]))
                .map(|end| end + 2),
            _ if is_comment => match rest.find('\n') {
                Some(end) => Some(end + 1),
                None => break,
            },
            _ => None,
        };
        match skipped {
            Some(length) => bare.extend(std::iter::repeat_n(' ', length)),
            None => bare.push(c),
        }
        at = bare.len();
    }
    (bare, strings)
}
