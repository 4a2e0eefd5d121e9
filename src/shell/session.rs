//! Scanning the passages of one entry, in order.

use super::lex::Mode;
use super::report::Hazard;
use super::state::State;
use super::{taint, walk};

/// A scan of one entry. It remembers files, variables and the working folder from one passage to
/// the next, because an entry often downloads in one code block and runs in another.
#[derive(Default)]
pub struct Session {
    state: State,
}

impl Session {
    /// Scans a code block or span, where quotes and comments are data unless something runs them.
    pub fn code(&mut self, text: &str) -> Vec<Hazard> {
        // Most code spans are only a name, which matters only if it could be a known file's.
        if !self.state.has_files() && is_name(text) {
            return Vec::new();
        }
        self.scan(text, Mode::Code)
    }

    /// Scans sentences, where a command may start at any word and an apostrophe is just that.
    pub fn prose(&mut self, text: &str) -> Vec<Hazard> {
        if !may_hold_command(text) {
            return Vec::new();
        }
        self.scan(text, Mode::Prose)
    }

    fn scan(&mut self, text: &str, mode: Mode) -> Vec<Hazard> {
        walk::passage(&mut self.state, &taint::neutralise(text), mode)
    }
}

/// Whether `text` holds a dangerous command, read either as prose or as code. This is for text
/// that is not Markdown, where nothing says which it is. A contested command does not count.
pub fn is_dangerous(text: &str) -> bool {
    let has_danger = |hazards: Vec<Hazard>| hazards.iter().any(Hazard::is_dangerous);
    has_danger(Session::default().prose(text)) || has_danger(Session::default().code(text))
}

/// Whether `text` is one identifier or file name, such as `max_tokens` or `setup.py`.
fn is_name(text: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.';
    text.bytes().all(is_name_byte) && text.contains(['_', '.'])
}

/// Whether prose is worth lexing. Every hazard needs a path, a pipe, a redirection, a call or an
/// option, and most sentences have none.
fn may_hold_command(text: &str) -> bool {
    memchr::memchr3(b'|', b'/', b'\\', text.as_bytes()).is_some()
        || memchr::memchr3(b'~', b'$', b'>', text.as_bytes()).is_some()
        || text.contains(" -")
        || text.contains("()")
}

#[cfg(test)]
mod tests {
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
        let text = "It's fixed by sudo rm -rf /usr and a reboot.";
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
