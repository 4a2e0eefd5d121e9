//! The lexer, seen through an outline of what it makes.

use super::lexer::{MAX_NESTING, lex};
use super::syntax::{Command, FILE_HOLE, HOLE, LITERAL_DOLLAR, Mode, Redirect, Script, Word};
use crate::shell::taint;

/// A script with each word in square brackets, and each inner script in round ones.
fn outline(script: &Script) -> String {
    let pipelines = script.iter().map(|pipeline| {
        let commands: Vec<String> = pipeline.iter().map(outline_command).collect();
        commands.join(" | ")
    });
    pipelines.collect::<Vec<_>>().join("; ")
}

fn outline_command(command: &Command) -> String {
    let mut text = String::new();
    if let Some(group) = &command.group {
        text += &format!("({})", outline(group));
    }
    text.extend(command.words.iter().map(outline_word));
    for redirect in &command.redirects {
        text += &match redirect {
            Redirect::Read(word) => format!("<{}", outline_word(word)),
            Redirect::Write(word) => format!(">{}", outline_word(word)),
            Redirect::HereString(word) => format!("<<<{}", outline_word(word)),
            Redirect::Heredoc(index) => format!("<<{index}"),
        };
    }
    text
}

fn outline_word(word: &Word) -> String {
    let mut text = word.text.replace(LITERAL_DOLLAR, r"\$");
    for script in &word.substitutions {
        text = text.replacen([HOLE, FILE_HOLE], &format!("({})", outline(script)), 1);
    }
    format!("[{text}]")
}

fn code(text: &str) -> String {
    outline(&lex(text, Mode::Code).script)
}

#[test]
fn the_lexer_s_marks_are_among_those_that_input_is_cleared_of() {
    for mark in LITERAL_DOLLAR.chars().chain([HOLE, FILE_HOLE]) {
        assert!(taint::RESERVED.contains(&mark), "{mark:?}");
    }
}

#[test]
fn only_pipes_join_commands() {
    assert_eq!(
        code("a | b |& c && d || e; f &"),
        "[a] | [b] | [c]; [d]; [e]; [f]"
    );
}

#[test]
fn a_pipeline_goes_on_over_a_line_break() {
    for text in [
        "a |\n b",
        "a\n  | b",
        "a \\\n | b",
        "a `\r\n | b",
        "a ^\n | b",
    ] {
        assert_eq!(code(text), "[a] | [b]", "{text:?}");
    }
}

#[test]
fn quotes_join_words_and_protect_dollars() {
    assert_eq!(code(r#"a"b c"d '$x' "$y" \$z"#), r"[ab cd][\$x][$y][\$z]");
}

#[test]
fn substitutions_are_scripts_except_in_single_quotes() {
    assert_eq!(
        code(r#"a "x$(b | c)" `d` <(e) '`f`'"#),
        "[a][x([b] | [c])][([d])][([e])][`f`]"
    );
}

#[test]
fn redirections_are_kept_apart_from_words() {
    assert_eq!(
        code("a <in b >>out 2>&1 <<<text"),
        "[a][b]<[in]>[out]>[&1]<<<[text]"
    );
}

#[test]
fn a_placeholder_is_not_a_redirection() {
    assert_eq!(code("login <your token> now"), "[login][_][now]");
}

#[test]
fn a_heredoc_s_body_is_not_code() {
    let lexed = lex("cat <<END\nrm $(x)\nEND\nls", Mode::Code);
    assert_eq!(outline(&lexed.script), "[cat]<<0; [ls]");
    assert_eq!(outline_word(&lexed.heredocs[0]), "[rm ([x])\n]");
}

#[test]
fn a_heredoc_that_never_closes_hides_nothing() {
    assert_eq!(code("1 << 3\nls"), "[1]<<0; [ls]");
}

#[test]
fn a_quote_that_never_closes_hides_nothing() {
    assert_eq!(code("a \"b; c"), "[a][\"b]; [c]");
}

#[test]
fn prompts_are_skipped() {
    for prompt in [
        "$ ",
        "> ",
        "(venv) me@box:~$ ",
        "[me@box src]# ",
        r"PS C:\src> ",
        r"C:\src>",
    ] {
        assert_eq!(code(&format!("{prompt}ls")), "[ls]", "{prompt}");
    }
}

#[test]
fn an_angle_before_a_path_is_not_a_prompt() {
    assert_eq!(code("> /tmp/log"), ">[/tmp/log]");
}

#[test]
fn a_backslash_in_a_windows_path_escapes_nothing() {
    assert_eq!(
        code(r"rd C:\a\b %TEMP%\c d\e"),
        r"[rd][C:\a\b][%TEMP%\c][de]"
    );
}

#[test]
fn an_array_s_items_are_words() {
    assert_eq!(code(r#"CMD ["sh", "-c", "a, b"]"#), "[CMD][sh][-c][a, b]");
}

#[test]
fn a_function_s_body_follows_its_name() {
    for text in ["f() { a; }", "function f { a; }"] {
        let script = lex(text, Mode::Code).script;
        assert_eq!(script[0][0].defined_function(), Some("f"), "{text}");
        assert_eq!(outline_command(&script[1][0]), "([a])", "{text}");
    }
}

#[test]
fn prose_has_apostrophes_and_no_comments() {
    let text = "it's Bob's #1";
    assert_eq!(code(text), "[its Bobs]");
    assert_eq!(outline(&lex(text, Mode::Prose).script), "[it's][Bob's][#1]");
}

#[test]
fn nesting_past_the_limit_is_noted() {
    let too_deep = |depth| lex(&"(".repeat(depth), Mode::Code).too_deep;
    assert_eq!(too_deep(MAX_NESTING), None);
    assert_eq!(too_deep(MAX_NESTING + 1), Some(MAX_NESTING + 1));
}
