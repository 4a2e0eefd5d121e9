//! An entry's reproduction: up to three code blocks in its body, and the tools that they need.
//!
//! A block is named by the word after its language, as in `sh fails`. This is a stored format.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::requirement::Requirement;
use crate::base::source::{self, Span};
use crate::text::{self, markdown, quote};

/// What starts the paragraph that lists tools and their versions.
const NEEDS: &str = "Needs:";

/// The blocks of one entry.
#[derive(Debug)]
pub struct Reproduction {
    /// What both of the others start from.
    pub setup: Option<Block>,
    /// It shows one of the entry's symptoms.
    pub fails: Block,
    /// It does the same with the fix, and succeeds.
    pub works: Option<Block>,
    pub needs: Vec<Requirement>,
}

#[derive(Debug)]
pub struct Block {
    pub language: Language,
    pub code: String,
    /// Its opening fence, in the body.
    pub fence: Span,
}

/// What a block is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Setup,
    Fails,
    Works,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Sh,
    Bash,
    Python,
    JavaScript,
}

/// Why a body's blocks cannot be run.
#[derive(Debug)]
pub struct Malformed {
    /// In the body.
    pub span: Span,
    pub message: String,
    pub help: &'static str,
}

impl Role {
    const ALL: [Self; 3] = [Self::Setup, Self::Fails, Self::Works];

    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Fails => "fails",
            Self::Works => "works",
        }
    }

    fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == word)
    }
}

impl Language {
    fn named(name: &str) -> Option<Self> {
        match &*name.to_lowercase() {
            "sh" | "shell" => Some(Self::Sh),
            "bash" => Some(Self::Bash),
            "python" | "py" => Some(Self::Python),
            "javascript" | "js" => Some(Self::JavaScript),
            _ => None,
        }
    }

    /// The program that runs it.
    pub fn interpreter(self) -> &'static str {
        match self {
            Self::Sh => "sh",
            Self::Bash => "bash",
            Self::Python => "python3",
            Self::JavaScript => "node",
        }
    }

    pub fn is_shell(self) -> bool {
        matches!(self, Self::Sh | Self::Bash)
    }
}

impl Reproduction {
    /// The reproduction in a body, if it has one.
    pub fn read(body: &str) -> Result<Option<Self>, Malformed> {
        let (fenced, needs) = parts(body);
        let mut blocks: [Option<Block>; 3] = Default::default();
        for fenced in fenced {
            let Some((role, block)) = fenced.into_block()? else {
                continue;
            };
            let fence = block.fence.clone();
            if blocks[role as usize].replace(block).is_some() {
                let message = format!("this is a second `{}` block", role.name());
                return Err(Malformed::new(
                    fence,
                    message,
                    "join the two, or take the name off one",
                ));
            }
        }
        let [setup, fails, works] = blocks;
        let Some(fails) = fails else {
            let Some(other) = setup.or(works) else {
                return Ok(None);
            };
            let help = "add a block that starts ```sh fails, and shows the symptom";
            return Err(Malformed::new(
                other.fence,
                "the reproduction has no `fails` block",
                help,
            ));
        };
        let mut requirements = Vec::new();
        for (span, list) in needs {
            for item in list.trim_end_matches('.').split(',') {
                requirements.push(Requirement::parse(item).ok_or_else(|| {
                    let message =
                        format!("{} is not a program with a range of versions", quote(item));
                    Malformed::new(
                        span.clone(),
                        message,
                        "write it as in `Needs: python3 >=3.9 <3.11, git`",
                    )
                })?);
            }
        }
        Ok(Some(Self {
            setup,
            fails,
            works,
            needs: requirements,
        }))
    }

    /// A body's section with these shell scripts, of which those that are empty are left out.
    pub fn section(setup: &str, fails: &str, works: &str) -> String {
        let mut section = String::new();
        for (role, code) in Role::ALL.into_iter().zip([setup, fails, works]) {
            if !code.trim().is_empty() {
                let block = text::verbatim_block(code, &format!("sh {}", role.name()));
                section += &format!("\n\n{block}");
            }
        }
        if section.is_empty() {
            section
        } else {
            format!("## Reproduce{section}")
        }
    }
}

/// Any fenced block.
struct Fenced {
    info: String,
    code: String,
    fence: Span,
}

/// A body's fenced blocks, and what follows the label in each paragraph of needs.
fn parts(body: &str) -> (Vec<Fenced>, Vec<(Span, String)>) {
    let mut blocks = Vec::new();
    let mut needs = Vec::new();
    let mut text = String::new();
    let mut info = None;
    for (event, span) in Parser::new_ext(body, markdown::DIALECT).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                info = Some(words.into_string());
                text.clear();
            }
            Event::Start(Tag::Paragraph) => text.clear(),
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::SoftBreak => text.push(' '),
            Event::End(TagEnd::CodeBlock) => blocks.extend(info.take().map(|info| Fenced {
                info,
                code: text.replace("\r\n", "\n"),
                fence: span.start..source::line_end(body, span.start),
            })),
            Event::End(TagEnd::Paragraph) => {
                needs.extend(
                    text.strip_prefix(NEEDS)
                        .map(|list| (span, list.trim().to_owned())),
                );
            }
            _ => {}
        }
    }
    (blocks, needs)
}

impl Fenced {
    /// The block with its role, unless it is an ordinary one.
    fn into_block(self) -> Result<Option<(Role, Block)>, Malformed> {
        let Self { info, code, fence } = self;
        let malformed = |message: String, help| Err(Malformed::new(fence.clone(), message, help));
        let words: Vec<&str> = info.split_whitespace().collect();
        let (language, word) = match words[..] {
            [word] if Role::named(word).is_some() => {
                return malformed(
                    format!("this `{word}` block names no language"),
                    "write `sh` before the word",
                );
            }
            [language, word, ..] => (language, word),
            _ => return Ok(None),
        };
        let Some(role) = Role::named(word) else {
            let is_slip =
                |role: &Role| strsim::osa_distance(&word.to_lowercase(), role.name()) <= 1;
            return match Role::ALL
                .into_iter()
                .find(is_slip)
                .filter(|_| Language::named(language).is_some())
            {
                Some(meant) => malformed(
                    format!(
                        "{} names no block; did you mean `{}`?",
                        quote(word),
                        meant.name()
                    ),
                    "the names are `setup`, `fails` and `works`",
                ),
                None => Ok(None),
            };
        };
        let Some(language) = Language::named(language) else {
            let help = "write it in `sh`, `bash`, `python` or `js`; a shell script can write and build other code";
            return malformed(
                format!("a block in {} cannot be run", quote(language)),
                help,
            );
        };
        if words.len() > 2 {
            return malformed(
                format!("nothing may follow `{word}` here"),
                "list tools and versions in a paragraph that starts `Needs:`",
            );
        }
        if code.trim().is_empty() {
            return malformed(
                format!("this `{word}` block is empty"),
                "write its commands, or remove it",
            );
        }
        Ok(Some((
            role,
            Block {
                language,
                code,
                fence,
            },
        )))
    }
}

impl Malformed {
    fn new(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self {
            span,
            message: message.into(),
            help,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn a_written_section_reads_back_as_its_scripts() {
        let mut runner = TestRunner::deterministic();
        let script = "x([ -~é]|\n|```|\n```sh works\n|\nNeeds: ){0,12}x";
        for _ in 0..500 {
            let (setup, fails, works) = (script, script, script)
                .new_tree(&mut runner)
                .unwrap()
                .current();
            let section = Reproduction::section(&setup, &fails, &works);
            for body in [section.replace('\n', "\r\n"), section] {
                let read = Reproduction::read(&body).unwrap().unwrap();
                let blocks = [read.setup.unwrap(), read.fails, read.works.unwrap()];
                let scripts: Vec<&str> = blocks.iter().map(|block| block.code.trim_end()).collect();
                assert_eq!(scripts, [&setup, &fails, &works]);
            }
        }
    }
}
