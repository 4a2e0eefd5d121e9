use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::matcher::{Gist, Problem};

const ERROR: &str = "WidgetError: the spool does not allow snapshots";

#[track_caller]
fn assert_errors(text: &str, errors: &[&str]) {
    assert_eq!(quoted_errors(text), errors, "{text}");
}

#[test]
fn an_error_is_taken_out_of_the_tale_around_it() {
    for tale in [
        "I ran the sample twice and it threw ERROR. The guide was no help.",
        "The job stopped at startup with ERROR, although nothing had changed.",
        "Following the page ends in \"ERROR\" on every machine.",
        "ERROR. I had only copied the sample.",
    ] {
        let errors = quoted_errors(&tale.replace("ERROR", ERROR));
        assert_eq!(errors.len(), 1, "{tale}");
        assert_eq!(errors[0].trim_end_matches('.'), ERROR, "{tale}");
    }
}

#[test]
fn an_error_without_a_mark_is_known_by_the_verb_before_it() {
    let error = "spool quota exceeded for this tenant";
    for tale in [
        "On the runner widgetctl said ERROR.",
        "It restarts all day, each time logging ERROR.",
        "The sidecar's log had ERROR.",
        "I changed nothing, and here is the last line: ERROR.",
    ] {
        assert_errors(&tale.replace("ERROR", error), &[error]);
    }
}

#[test]
fn what_a_document_says_is_no_error() {
    for description in [
        "The README gives no upper bound for its dependencies.",
        "The guide said widget spools need a snapshot policy.",
        "In shell form the app never gets SIGTERM; it is killed ten seconds later.",
    ] {
        assert_errors(description, &[]);
    }
}

#[test]
fn a_tool_s_second_sentence_stays() {
    let error = "ApiError: got status: 400 Bad Request. Please use a valid widget";
    assert_errors(&format!("The client throws {error}."), &[error]);
}

#[test]
fn margins_stamps_frames_and_wrapping_are_undone() {
    for output in [
        "npm ERR!   File \"/a/b.py\", line 3, in <module>\nnpm ERR!     import widgets\nnpm ERR! ERROR",
        "╷\n│ ERROR\n╵",
        "#7 0.311 ERROR\n#7 0.311     at open (/app/spool.js:10:3)",
        "2026/03/11 14:02:51 [error] 29#29: *118 ERROR",
    ] {
        assert_errors(&output.replace("ERROR", ERROR), &[ERROR]);
    }
    assert_errors(
        "remote: error: the widget spool of this project does not allow any\nremote: snapshots to be taken",
        &["error: the widget spool of this project does not allow any snapshots to be taken"],
    );
}

#[test]
fn the_reason_comes_before_the_announcement() {
    let reason = "the spool does not allow snapshots";
    let announcement = "error: failed to run the build script of `widgets`";
    assert_errors(
        &format!("{announcement}\n  {reason}"),
        &[reason, announcement],
    );
    assert_errors(
        &format!("{announcement}\n\nCaused by:\n  {reason}"),
        &[reason, announcement],
    );
}

#[test]
fn an_announcement_after_the_error_is_left_out() {
    assert_errors(
        &format!("{ERROR}\nerror: failed to push some refs to 'https://a.example/b'"),
        &[ERROR],
    );
}

/// Pieces of output and of tales, which the patterns turn on.
fn accounts() -> impl Strategy<Value = String> {
    let pieces = prop::sample::select(vec![
        ERROR,
        " threw ",
        " said ",
        "I ",
        "\"",
        "`",
        "“",
        "”",
        ". ",
        ": ",
        ", so ",
        "; ",
        " (",
        ") ",
        "\n",
        "\nCaused by:\n",
        "│ ",
        "é",
        "失敗",
        "not found",
        "failed",
        "{\"message\": \"the spool does not allow it\"}",
        "Please ",
        "/a/b/c.py",
        "\r",
        " - ",
    ]);
    prop::collection::vec(pieces, 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn errors_are_single_lines_of_the_sender_s_own_words(text in accounts()) {
        for error in quoted_errors(&text) {
            prop_assert!(!error.contains('\n'));
            for word in error.split(' ') {
                prop_assert!(text.contains(word), "{word:?} was made up");
            }
            prop_assert!(error.contains(Gist::of(&error).message));
        }
    }

    #[test]
    fn sameness_goes_both_ways_and_is_no_contradiction(one in accounts(), other in accounts()) {
        let problem = |text: &str| Problem::new(quoted_errors(text).iter().map(String::as_str));
        let (one, other) = (problem(&one), problem(&other));
        let is_same = one.same_as(&other).is_some();
        prop_assert_eq!(is_same, other.same_as(&one).is_some());
        prop_assert!(!(is_same && one.contradicts(&other)));
    }
}
