//! Finding the error in whole output, and finding none where a run passed.

use crate::support::Sandbox;

/// The entry that every log here is searched against.
pub(super) const FIELDS: &str =
    "symptoms: [\"fatal: the pack index is truncated\", \"the cache volume is not mounted\"]";
const ERROR: &str = "fatal: the pack index is truncated";
const COMPLAINT: &str = "the cache volume is not mounted";
const FAILED: &str = "Process completed with exit code 1.";

/// A log with so many lines of progress before these.
fn log(progress: usize, lines: &[&str]) -> String {
    let steps = (0..progress).map(|step| format!("Fetching part {step} of the index\n"));
    steps
        .chain(lines.iter().map(|line| format!("{line}\n")))
        .collect()
}

/// A test for each log, which gives the number of the line that matches in it, and the list of them all.
macro_rules! logs {
    ($($name:ident: $log:expr => $line:expr;)*) => {
        pub(super) fn every_log() -> Vec<String> {
            vec![$($log),*]
        }
        $(
            #[test]
            fn $name() {
                assert_eq!(matching_line(&$log), $line);
            }
        )*
    };
}

logs! {
    an_error_is_found_deep_in_a_log: log(5000, &[ERROR, FAILED]) => Some(5001);
    an_error_is_found_behind_a_timestamp_and_colour:
        log(40, &[&format!("2026-03-04T10:00:00.1234567Z \x1b[1;31m{ERROR}\x1b[0m\r")]) => Some(41);
    an_error_is_found_after_a_progress_bar: log(40, &[&format!("10%\r50%\r{ERROR}")]) => Some(41);
    an_error_is_found_at_the_end_of_a_long_line: log(40, &[&format!("{}{ERROR}", "é word ".repeat(900))]) => Some(41);
    an_error_is_found_under_its_heading:
        log(40, &["Error at setup.cfg:3:", "  the pack index is truncated"]) => Some(41);
    the_last_error_is_found_after_a_flood_of_others:
        (0..3000).map(|number| format!("error: case {number} went astray\n")).collect::<String>() + ERROR => Some(3001);
    an_error_that_the_run_got_over_is_none: log(40, &[ERROR, "Retrying", "The build exited with 0."]) => None;
    an_error_counts_if_any_step_failed: log(40, &[ERROR, "Step exited with 1.", "Upload exited with 0."]) => Some(41);
    a_complaint_counts_in_a_log_that_failed: log(40, &[COMPLAINT, FAILED]) => Some(41);
    a_complaint_does_not_count_in_a_long_log_that_did_not_fail: log(40, &[COMPLAINT]) => None;
    a_complaint_counts_in_short_output: log(10, &[COMPLAINT]) => Some(11);
    a_warning_in_a_log_is_no_error: log(40, &[&format!("warning: {COMPLAINT}"), FAILED]) => None;
    a_warning_counts_when_it_is_what_was_asked: format!("warning: {COMPLAINT}") => Some(1);
    source_code_in_a_traceback_is_no_error:
        log(5, &["  File \"a.py\", line 3, in go", &format!("    stop('{ERROR}')"), "KeyboardInterrupt"]) => None;
    an_echoed_command_is_no_error: log(5, &[&format!("+ grep '{ERROR}' build.log")]) => None;
}

fn matching_line(log: &str) -> Option<u64> {
    let found = Sandbox::with(&[FIELDS])
        .feed(&["search", "-", "--strong", "--format", "json"], log)
        .json();
    found["hits"][0]["matched"]["line"]["number"].as_u64()
}

#[test]
fn a_long_log_that_passed_gets_no_guesses() {
    let ran = Sandbox::with(&[FIELDS]).feed(&["search", "-"], log(40, &["BUILD SUCCESS"]));
    assert_eq!(
        ran.exits(0).out,
        "Nothing known matches.\nTo start an entry for it: COMMAND 2>&1 | pitfall new --from -\n"
    );
}
