//! What must hold for any two texts that the matcher compares.

use crate::matcher::{self, Advice, Output, Problem, Symptom, Verdict};

/// Every error is itself, and two reports get one verdict in either order. An empty line parts them.
pub fn matcher(text: &str) {
    assert_error_lines_match_themselves(text);
    let (first, second) = text.split_once("\n\n").unwrap_or((text, text));
    let [one, other] = [first, second].map(|text| {
        let errors = matcher::quoted_errors(text);
        Problem::new(errors.iter().map(String::as_str))
    });
    assert_eq!(
        one.same_as(&other).is_some(),
        other.same_as(&one).is_some(),
        "the order of {first:?} and {second:?} matters"
    );
    for symptom in Symptom::all([first], &Advice::of([second])) {
        for line in Output::read(second).lines {
            let share = matcher::compare(&symptom, &line.signature).share;
            assert!(
                (0.0..=1.0).contains(&share),
                "{share} of {symptom:?} agrees"
            );
        }
    }
}

/// Every error line is a line of the text, and is the same error as itself unless it says too little.
fn assert_error_lines_match_themselves(text: &str) {
    for line in Output::read(text).lines {
        assert!(
            line.number <= text.split('\n').count(),
            "{line:?} is not in {text:?}"
        );
        let symptom = Symptom::new(&line.text, &Advice::of([line.text.as_str()]));
        let verdict = matcher::compare(&symptom, &line.signature).verdict;
        assert!(
            matches!(verdict, Verdict::Same | Verdict::TooGeneral),
            "{:?} against itself: {verdict}",
            line.text
        );
    }
}
