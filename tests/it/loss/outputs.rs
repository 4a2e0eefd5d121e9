//! A flag that names an output replaces only what pitfall wrote.

use crate::support::{Ran, Sandbox, report};

fn ingest_with_receipt(sandbox: &Sandbox, receipt: &str) -> Ran {
    sandbox.write("b.json", report("b").to_string());
    sandbox.run(&["ingest", "--dry-run", "--receipt", receipt, "b.json"])
}

#[test]
fn a_receipt_replaces_no_other_file() {
    let sandbox = Sandbox::new();
    let theirs = r#"{"producer": "other 1.0", "receipt": {}}"#;
    for text in [&report("a").to_string(), "notes", theirs] {
        sandbox.write("a.json", text);
        let ran = ingest_with_receipt(&sandbox, "a.json").exits(2);
        assert_eq!(ran.out, "", "the run went ahead");
        ran.says("a.json is not a receipt that pitfall wrote");
        let ran = sandbox.run(&["bot", "--receipt", "a.json"]).exits(2);
        ran.says("a.json is not a receipt that pitfall wrote");
        assert_eq!(sandbox.read("a.json"), text);
    }
}

#[test]
fn a_receipt_replaces_an_empty_file_and_then_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("receipt.json", "");
    for _ in 0..2 {
        ingest_with_receipt(&sandbox, "receipt.json").exits(0);
        sandbox.run(&["receipt", "verify", "receipt.json"]).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_receipt_replaces_no_link() {
    let sandbox = Sandbox::new();
    sandbox.write("empty", "");
    let link = sandbox.root().join("link");
    std::os::unix::fs::symlink("empty", &link).unwrap();
    ingest_with_receipt(&sandbox, "link").exits(2);
    assert!(link.is_symlink());
}

#[test]
fn manual_pages_replace_only_earlier_ones() {
    let sandbox = Sandbox::new();
    let write = || sandbox.run(&["man", "--out", "man"]);
    write().exits(0);
    write().exits(0);
    sandbox.write("man/pitfall-check.1", "mine");
    write().exits(2).says("is not a manual page that pitfall");
    assert_eq!(sandbox.read("man/pitfall-check.1"), "mine");
}
