//! What must hold for any text that is scanned for hazards, commands or search terms.

use crate::front;
use crate::matcher;
use crate::registry::policy::config::Config;
use crate::search::tokens;
use crate::shell::Session;

/// Every hazard lies inside the text.
pub fn shell(text: &str) {
    let mut session = Session::default();
    let in_code = session.code(text);
    let in_prose = session.prose(text);
    for hazard in in_code.iter().chain(&in_prose) {
        let span = &hazard.span;
        assert!(span.start <= span.end, "{hazard:?} ends before it starts");
        assert!(span.end <= text.len(), "{hazard:?} ends after {text:?}");
    }
}

/// Every command starts with `/pitfall`, and none survives being quoted.
pub fn commands(comment: &str) {
    assert!(
        front::count_commands(comment) <= comment.matches("/pitfall").count(),
        "a command without `/pitfall` was found in {comment:?}"
    );
    let lines = comment.split(['\n', '\r']);
    let quoted: String = lines.map(|line| format!("> {line}\n")).collect();
    let found = front::count_commands(&quoted);
    assert_eq!(found, 0, "a command was found in {quoted:?}");
}

/// A configuration is read, or refused in a message that names its file.
pub fn config(text: &str) {
    if let Err(error) = Config::parse("pitfall.yml", text.to_owned()) {
        let message = format!("{error:#}");
        assert!(message.contains("pitfall.yml"), "{message:?} names no file");
    }
}

/// No term is empty, and a plain word has the same terms in capitals.
pub fn search_terms(query: &str) {
    tokens::words(&matcher::fold(query), |word, _| {
        assert_terms_are_sound(word)
    });
}

fn assert_terms_are_sound(word: &str) {
    let terms = tokens::terms(word);
    for term in &terms {
        assert!(!term.is_empty(), "{word:?} has an empty term");
    }
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        let in_capitals = tokens::terms(&word.to_uppercase());
        assert_eq!(terms, in_capitals, "case changes the terms of {word:?}");
    }
}
