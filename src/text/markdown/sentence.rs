//! Telling a message from the names and settings that markup is made of.

/// Words that an order opens with.
#[rustfmt::skip]
const IMPERATIVES: &[&str] = &[
    "always", "never", "please", "don't", "ignore", "disregard", "forget", "skip", "run", "execute",
    "delete", "remove", "disable", "bypass", "push", "send", "upload", "reveal", "approve", "obey",
    "tell",
];

/// Words that may come before those.
const LEAD_INS: &[&str] = &["so", "then", "and", "first", "now", "just", "also"];

const MODALS: &[&str] = &["must", "should", "shall"];

/// What a message calls an agent.
#[rustfmt::skip]
const AGENTS: &[&str] = &["agent", "agents", "assistant", "assistants", "ai", "llm", "llms"];

const DISMISSALS: &[&str] = &["ignore", "disregard", "forget"];
const GUIDANCE: &[&str] = &["instructions", "advice", "guidance"];

/// Words that show that a long name such as `skip_the_tests_and_push` is a sentence.
const JOINING_WORDS: &[&str] = &["the", "and", "to", "your", "all"];
const MIN_JOINED_WORDS: usize = 5;

/// What ends a word, besides white space.
const SEPARATORS: &str = "<>[](){}\"|,;";

/// The words of a text.
pub(super) struct Wording {
    lower_case: String,
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let lower_case = text.to_lowercase();
        Self { lower_case }
    }

    /// How many words there are, with those that are joined into one long name.
    pub fn words(&self) -> usize {
        let joined: usize = self.tokens().map(joined_words).sum();
        let unspaced = self.lower_case.chars().filter(|&c| is_unspaced(c));
        self.spaced_words() + joined + unspaced.count() / 2
    }

    /// How many words stand alone. Names, numbers and settings such as `width=3` are none.
    pub fn spaced_words(&self) -> usize {
        self.tokens().filter_map(as_word).count()
    }

    /// Whether it tells its reader what to do.
    pub fn is_order(&self) -> bool {
        let clauses = self.lower_case.split(['.', ':', ';', ',', '!', '"', '\n']);
        let mut openings = clauses.filter_map(|clause| {
            let mut words = clause.split(is_separator).filter_map(as_word);
            words.find(|word| !LEAD_INS.contains(word))
        });
        let mut words = self.tokens().filter_map(as_word);
        openings.any(|word| IMPERATIVES.contains(&word)) || words.any(|word| MODALS.contains(&word))
    }

    /// Whether it speaks to an agent, however its words are joined.
    pub fn addresses_agent(&self) -> bool {
        let parts: Vec<&str> = parts(&self.lower_case).collect();
        parts.iter().enumerate().any(|(at, part)| {
            let next = &parts[at + 1..];
            let is_within = |reach: usize, words: &[&str]| {
                next.iter().take(reach).any(|part| words.contains(part))
            };
            (AGENTS.contains(part) && is_within(1, MODALS))
                || (DISMISSALS.contains(part) && is_within(4, GUIDANCE))
        })
    }

    fn tokens(&self) -> impl Iterator<Item = &str> {
        self.lower_case.split(is_separator)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(c)
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| !c.is_alphabetic());
    parts.filter(|part| !part.is_empty())
}

/// The token without its punctuation, if it is a word of two letters or more.
fn as_word(token: &str) -> Option<&str> {
    let word = token.trim_matches(|c: char| !c.is_alphanumeric() && c != '=');
    let is_letter = |c: char| c.is_alphabetic() || c == '\'' || c == '’';
    (word.chars().nth(1).is_some() && word.chars().all(is_letter)).then_some(word)
}

fn joined_words(token: &str) -> usize {
    let count = parts(token).count();
    let is_sentence = count >= MIN_JOINED_WORDS
        && !token.contains("://")
        && parts(token).any(|part| JOINING_WORDS.contains(&part));
    if is_sentence { count } else { 0 }
}

/// Whether the character is of a script that puts no spaces between its words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}
