use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

/// Each document as `LINE:N`, by its member `n`, and each failure as `LINE:!`.
fn outline(text: &str) -> String {
    let parts = documents(text).map(|(line, document)| match document {
        Ok(document) => format!("{line}:{}", document.value["n"]),
        Err(_) => format!("{line}:!"),
    });
    parts.collect::<Vec<_>>().join(" ")
}

#[test]
fn documents_around_a_broken_one_are_read() {
    let cases = [
        ("[info] start\n{'n':1}\n12 done\n{'n':2}", "1:! 2:1 3:! 4:2"),
        ("{'n':1}\n{'n':\n{'n':3}\n", "1:1 2:! 3:3"),
        ("{\n 'n': 'cu\n{\n 'n': 2\n}\n", "2:! 3:2"),
        ("{'v':1,'n':'cu{'v':1,'n':2}\n", "1:! 1:2"),
        ("[\n {'n':1},\n {'n':x},\n {'n':3}\n]", "2:1 3:! 4:3"),
        ("[{'v':1,'n':x},{'v':1,'n':2}]", "1:! 1:2"),
        ("[{'n':1}\n{'n':2}]", "1:1 1:! 2:2"),
        ("[{'n':1},]", "1:1 1:!"),
        ("[{'n':1},", "1:1 1:!"),
        ("[{'n':1}", "1:1 1:!"),
        ("{'n':1},\n{'n':2},\n{'n':3}", "1:1 1:! 2:2 3:3"),
        ("log\n[\n {'n':1}\n]", "1:! 3:1"),
        ("{\n 'a': x,\n 'b': [\n  {'n':1}\n ]\n}", "2:!"),
        ("[] [{'n':1}] {'n':2}", "1:1 1:2"),
    ];
    for (text, expected) in cases {
        assert_eq!(outline(&text.replace('\'', "\"")), expected, "in {text}");
    }
}

#[test]
fn what_is_skipped_is_named() {
    let reason = |text| documents(text).find_map(|(_, read)| read.err()).unwrap();
    assert!(reason("{\n x\n}\n{}").ends_with("(lines 1 to 3 were not read)"));
    assert!(reason("[{x}, {}]").ends_with("(nothing was read from there to column 10)"));
}

#[test]
fn documents_that_each_run_to_the_end_are_not_all_tried() {
    assert!(documents(&"{\"a\":\n".repeat(10_000)).count() <= 10);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_document_that_is_cut_anywhere_costs_only_itself(cut: prop::sample::Index, is_pretty: bool) {
        let [first, second, third] = [1, 2, 3].map(|n| {
            let value = json!({"v": "0.1", "n": n, "list": [{"text": "é, {\"x\"}"}, 1.5, null]});
            if is_pretty { format!("{value:#}") } else { value.to_string() }
        });
        let cut = second.floor_char_boundary(1 + cut.index(second.len() - 1));
        let text = format!("{first}\n{}\n{third}\n", &second[..cut]);
        let read: Vec<_> = documents(&text).map(|(_, read)| Some(read.ok()?.value["n"].take())).collect();
        prop_assert_eq!(read, [Some(json!(1)), None, Some(json!(3))]);
    }

    #[test]
    fn lines_never_go_back(text in r#"[\[\]{}",:\n 1é\\]{0,40}"#) {
        prop_assert!(documents(&text).map(|(line, _)| line).is_sorted());
    }
}
