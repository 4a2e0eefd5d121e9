//! Every report of a file is read or mentioned, however it was spelt.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_says, example, outcomes, report, text};

fn ingest(input: impl ToString) -> Vec<Value> {
    Sandbox::new().ingest(input, &["--dry-run"])
}

#[test]
fn reports_after_a_broken_one_are_read() {
    let [a, b] = ["alpha", "bravo"].map(report);
    let cut = &format!("{a:#}")[..200];
    for input in [
        format!("{a}\n[info] exporting\n{b}\n"),
        format!("{a:#}\n{cut}\n{b:#}\n"),
        format!("{a}\n{}{b}\n", &a.to_string()[..200]),
        format!("[\n{a:#},\n{cut},\n{b:#}\n]"),
    ] {
        let results = ingest(&input);
        assert_eq!(
            outcomes(&results),
            ["drafted", "invalid", "drafted"],
            "{input}"
        );
    }
}

#[test]
fn a_first_line_in_brackets_is_not_taken_for_an_array() {
    let results = ingest(format!("[info] exporting\n{}\n", report("a")));
    assert_eq!(outcomes(&results), ["invalid", "drafted"]);
    assert_eq!(results[1]["source"], "stdin:2");
}

#[test]
fn half_an_emoji_does_not_cost_the_report() {
    let json = report("a").to_string();
    let results = ingest(json.replace("not a function", r"not a function \ud83d"));
    assert_eq!(outcomes(&results), ["drafted"]);
}

#[test]
fn a_flood_of_invalid_documents_is_summed_up_and_hides_no_report() {
    let results = ingest(format!("{}{}", "{}\n".repeat(1500), report("a")));
    assert_eq!(outcomes(&results[999..]), ["invalid", "drafted", "invalid"]);
    assert_eq!(results[1001]["source"], "stdin:1001");
    assert_says(text(&results[1001]["reason"]), "500 more invalid documents");
}

/// Writes each whole number as a float, as pandas and R do.
fn make_floats(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_floats),
        Value::Object(members) => members.values_mut().for_each(make_floats),
        Value::Number(number) => *value = json!(number.as_f64()),
        _ => {}
    }
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    let drafts = |document: &Value| -> Vec<Value> {
        let results = ingest(document);
        assert!(outcomes(&results).contains(&"drafted"), "{results:?}");
        results
            .iter()
            .map(|result| result["markdown"].clone())
            .collect()
    };
    for (name, part) in [("drift", ""), ("receipt", "/receipt/stepResults")] {
        let mut document = example(name);
        let expected = drafts(&document);
        make_floats(document.pointer_mut(part).unwrap());
        assert_eq!(drafts(&document), expected);
    }
}
