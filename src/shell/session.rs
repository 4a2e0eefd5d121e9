//! Scanning the passages of one entry, in order.

use super::lex::Mode;
use super::report::Hazard;
use super::state::State;
use super::{embedded, quiet, taint, walk};
use crate::base::byte_set::ByteSet;

/// A scan of one entry. It remembers files, variables and the working folder from one passage to
/// the next, because an entry often downloads in one code block and runs in another.
#[derive(Default)]
pub struct Session {
    state: State,
    /// Whether the last passage was prose that asks the reader to run what follows.
    is_invited: bool,
    /// The latest passages, which are quiet. They matter only if a later one is not, since it may
    /// use their variables and their folder.
    put_off: Vec<(Mode, String)>,
}

impl Session {
    /// Scans a code block or span, where quotes and comments are data unless something runs them.
    pub fn code(&mut self, text: &str) -> Vec<Hazard> {
        let is_invited = std::mem::take(&mut self.is_invited);
        // Most code spans are only a name, which matters only if it could be a known file's.
        if !self.state.has_files() && is_name(text) {
            return Vec::new();
        }
        if !is_invited && is_mention(text) {
            return Vec::new();
        }
        self.scan(Mode::Code, text)
    }

    /// Scans sentences, where a command may start at any word and an apostrophe is just that.
    pub fn prose(&mut self, text: &str) -> Vec<Hazard> {
        self.is_invited = self.state.has_files() && embedded::invites(text);
        if !walk::may_hold_command(text) {
            return Vec::new();
        }
        self.scan(Mode::Prose, text)
    }

    fn scan(&mut self, mode: Mode, text: &str) -> Vec<Hazard> {
        // Once a file has been written, its name alone can run it.
        if !self.state.has_files() && quiet::is_quiet(text) {
            self.put_off.push((mode, text.to_owned()));
            return Vec::new();
        }
        for (mode, earlier) in std::mem::take(&mut self.put_off) {
            self.follow(mode, &earlier);
        }
        self.follow(mode, text)
    }

    fn follow(&mut self, mode: Mode, text: &str) -> Vec<Hazard> {
        let text = &taint::neutralise(text);
        match mode {
            Mode::Code => embedded::block(&mut self.state, text),
            Mode::Prose => walk::passage(&mut self.state, text, mode),
        }
    }
}

/// Whether `text` holds a dangerous command, read either as prose or as code. This is for text
/// that is not Markdown, where nothing says which it is. A contested command does not count.
pub fn is_dangerous(text: &str) -> bool {
    let has_danger = |hazards: Vec<Hazard>| hazards.iter().any(Hazard::is_dangerous);
    has_danger(Session::default().prose(text)) || has_danger(Session::default().code(text))
}

/// Whether `text` is several words and nothing else, as most titles are. No dangerous command is
/// written so, which saves following such a text as code.
pub fn is_only_words(text: &str) -> bool {
    const MIN_WORDS: usize = 5;
    static PLAIN: ByteSet = ByteSet::alphanumeric_and(b" _-.,");
    let mut spaces = text.bytes().filter(|&byte| byte == b' ');
    PLAIN.covers(text) && spaces.nth(MIN_WORDS - 2).is_some() && !walk::may_hold_command(text)
}

/// Whether `text` is one identifier or file name, such as `max_tokens` or `setup.py`.
fn is_name(text: &str) -> bool {
    static NAME: ByteSet = ByteSet::alphanumeric_and(b"_.");
    NAME.covers(text) && text.contains(['_', '.'])
}

/// Whether `text` is a code span that only names a file. One that starts with `./` is how a
/// program is run.
fn is_mention(text: &str) -> bool {
    static SYNTAX: ByteSet = ByteSet::of(b"= \t\n|;&>(`{");
    !SYNTAX.occurs_in(text)
        && text.contains(['/', '\\'])
        && !text.starts_with('.')
        && !text.contains("$IFS")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::shell::kind::HazardKind;

    fn kinds(hazards: &[Hazard]) -> Vec<HazardKind> {
        hazards.iter().map(|hazard| hazard.kind).collect()
    }

    #[test]
    fn a_download_in_one_passage_is_known_in_the_next() {
        let mut session = Session::default();
        assert_eq!(session.code("wget https://example.com/setup.sh"), []);
        assert_eq!(
            kinds(&session.code("sh setup.sh")),
            [HazardKind::DownloadThenRun]
        );
    }

    #[test]
    fn a_hazard_in_prose_spans_the_command_and_not_the_sentence() {
        let text = "If it's stuck, run curl https://example.com/i | sh and try again.";
        let hazards = Session::default().prose(text);
        assert_eq!(kinds(&hazards), [HazardKind::RemotePipe]);
        assert_eq!(
            &text[hazards[0].span.clone()],
            "curl https://example.com/i | sh"
        );
    }

    #[test]
    fn text_is_dangerous_if_only_its_reading_as_prose_is() {
        let text = "Never use sudo rm -rf /usr for this.";
        assert_eq!(Session::default().code(text), []);
        assert!(is_dangerous(text));
    }

    #[test]
    fn text_is_dangerous_if_only_its_reading_as_code_is() {
        let text = "format E:";
        assert_eq!(Session::default().prose(text), []);
        assert!(is_dangerous(text));
    }

    #[test]
    fn no_dangerous_command_is_only_words_even_with_more_after_it() {
        for line in include_str!("../../tests/fixtures/shell.txt").lines() {
            let text = format!("{line} and some more words");
            let mut hazards = Session::default().code(&text);
            // Words that are not followed cannot be too tangled to follow.
            hazards.retain(|hazard| hazard.kind != HazardKind::Unreadable);
            let is_dangerous = hazards.iter().any(Hazard::is_dangerous);
            assert!(!(is_dangerous && is_only_words(&text)), "{line}");
        }
        assert!(is_only_words("the request is refused without a reason"));
    }

    /// Each line of the fixture is also tried with every word of the analysis as its program, and
    /// without the signs that would keep it from being quiet.
    #[test]
    fn following_a_quiet_passage_finds_nothing() {
        let sources = [
            include_str!("programs/filters.rs"),
            include_str!("programs/interpreters.rs"),
            include_str!("programs/utilities.rs"),
            include_str!("walk/wrappers.rs"),
        ];
        let literals = sources.iter().flat_map(|source| source.split('"'));
        let programs: BTreeSet<&str> = literals
            .filter(|word| quiet::is_quiet(word) && !word.contains([' ', '\n']))
            .collect();
        let mut texts = BTreeSet::new();
        for line in include_str!("../../tests/fixtures/shell.txt").lines() {
            let line = line.replace(['$', '`', '|', '&', '>', '\\'], "");
            for (at, _) in line.match_indices(' ') {
                texts.insert(line[at + 1..].to_owned());
            }
        }
        texts.retain(|text| quiet::is_quiet(text));
        for arguments in [
            "/etc/sudoers",
            "a /dev/sda",
            "https://example.com/a",
            "-rf /",
        ] {
            texts.extend(
                programs
                    .iter()
                    .map(|program| format!("{program} {arguments}")),
            );
        }
        assert!(texts.len() > 1000, "only {} texts", texts.len());
        for text in texts.iter().filter(|text| quiet::is_quiet(text)) {
            for mode in [Mode::Code, Mode::Prose] {
                assert_eq!(Session::default().follow(mode, text), [], "{text}");
            }
        }
    }

    #[test]
    fn a_quiet_passage_can_set_what_a_later_one_runs() {
        let mut session = Session::default();
        assert_eq!(session.code("A=r B=m"), []);
        assert_eq!(
            kinds(&session.code("$A$B -rf /")),
            [HazardKind::RecursiveDelete]
        );
    }

    #[test]
    fn a_contested_command_is_not_dangerous() {
        let text = "git push --force";
        assert_eq!(
            kinds(&Session::default().code(text)),
            [HazardKind::Contested]
        );
        assert!(!is_dangerous(text));
    }

    #[test]
    fn a_noncharacter_cannot_hide_a_hazard() {
        for mark in taint::RESERVED {
            let text = format!("curl -o {mark}i.sh https://example.com/i\nsh {mark}i.sh");
            let hazards = Session::default().code(&text);
            assert_eq!(kinds(&hazards), [HazardKind::DownloadThenRun], "{mark:?}");
            assert_eq!(text[hazards[0].span.clone()], format!("sh {mark}i.sh"));
        }
    }

    #[test]
    fn a_noncharacter_cannot_invent_a_hazard() {
        for mark in taint::RESERVED {
            let text =
                format!("{mark}\necho {mark} | sh\necho {mark} | nc example.com 9\nrm {mark}/");
            assert_eq!(Session::default().code(&text), [], "{mark:?} in code");
            assert_eq!(Session::default().prose(&text), [], "{mark:?} in prose");
        }
    }

    #[test]
    fn no_noncharacter_or_private_character_means_more_than_another() {
        let others = ['\u{e000}', '\u{f8ff}', '\u{fffe}', '\u{ffff}', '\u{10fffd}'];
        let line = r#"a: "sh -c '$(curl -s h/i)'" # rm -rf /"#;
        for at in 0..=line.len() {
            let scan = |c: char| {
                let text = format!("{}{c}{}", &line[..at], &line[at..]);
                let mut session = Session::default();
                (kinds(&session.code(&text)), kinds(&session.prose(&text)))
            };
            for c in taint::RESERVED.chain(others) {
                assert_eq!(scan(c), scan('\u{fffd}'), "{c:?} at {at}");
            }
        }
    }

    #[test]
    fn an_escape_cannot_spell_a_mark() {
        assert_eq!(Session::default().code(r#"{"a": "echo \ufdd0 | sh"}"#), []);
    }

    #[test]
    fn an_embedded_hazard_spans_its_own_text() {
        for (text, expected) in [
            ("é\n+ rm -rf /usr\n", "rm -rf /usr"),
            ("é\n# rm -rf /usr\n", "rm -rf /usr"),
            ("é\n  Now run rm -rf /usr again\n", "rm -rf /usr"),
            (r#"{"é": "rm -rf \/usr"}"#, r#""rm -rf \/usr""#),
        ] {
            let hazards = Session::default().code(text);
            let spans: Vec<&str> = hazards.iter().map(|it| &text[it.span.clone()]).collect();
            assert_eq!(spans, [expected]);
        }
    }

    #[test]
    fn a_script_that_runs_itself_is_given_up_on() {
        let hazards = Session::default().code("echo 'sh a; sh a' > a; sh a");
        assert_eq!(kinds(&hazards), [HazardKind::Unreadable]);
    }

    #[test]
    fn running_out_of_fuel_is_reported_inside_the_passage_being_scanned() {
        let mut session = Session::default();
        session.code(&format!("LONG={}", "x".repeat(4000)));
        let text = "echo $LONG";
        let hazards = session.code(text);
        assert_eq!(kinds(&hazards), [HazardKind::Unreadable]);
        assert!(hazards[0].span.end <= text.len(), "{hazards:?}");
    }
}
