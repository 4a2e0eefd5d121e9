//! Every outcome, and what leads to it.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{PROJECT, provided};

#[test]
#[ignore = "needs bubblewrap"]
fn each_outcome_is_shown_with_what_was_expected_and_printed() {
    let registry = registry();
    put(&registry, 1, "", &blocks("", SHOW, PASS));
    put(
        &registry,
        2,
        "",
        &blocks("", "echo 'fatal: another matter'; exit 1", PASS),
    );
    put(
        &registry,
        3,
        "",
        &blocks("", SHOW, "echo trying; false; echo unreached"),
    );
    put(
        &registry,
        4,
        "",
        &blocks("", SHOW, &format!("{PASS}; {SHOW}")),
    );
    put(
        &registry,
        5,
        "",
        &blocks("", "echo waiting; sleep 60", PASS),
    );
    put(&registry, 6, "", &blocks("", "frobnicate --now", PASS));
    put(
        &registry,
        7,
        "",
        &blocks("echo preparing; false", SHOW, PASS),
    );
    put(&registry, 8, "", &blocks("", SHOW, ""));
    put(&registry, 9, "", "");
    let ran = registry
        .run(&["reproduce", "--timeout", "3"])
        .exits(1)
        .says("[8/8]");
    assert_snapshot!(ran.out, @"
    holds: pitfalls/git/trap-1.md (00000001)
      Reproduced, and the fix clears it.
      printed:  fatal: E0001 happened

    gone: pitfalls/git/trap-2.md (00000002)
      Not reproduced.
      why:      `fails` showed no symptom, but did fail; if the error has new words, add them as a symptom
      expected: fatal: E0002 happened
      printed:  fatal: another matter

    fix-fails: pitfalls/git/trap-3.md (00000003)
      Reproduced, but the fix does not clear it.
      why:      `works` exited with 1
      printed:  trying

    fix-fails: pitfalls/git/trap-4.md (00000004)
      Reproduced, but the fix does not clear it.
      why:      `works` still shows a symptom
      printed:  fatal: E0004 happened

    timeout: pitfalls/git/trap-5.md (00000005)
      Stopped at a cap.
      why:      `fails` went past the cap of 3 s of time
      printed:  waiting

    unavailable: pitfalls/git/trap-6.md (00000006)
      Not tried.
      why:      `frobnicate` is not in the sandbox; install it, or give its folder with --toolchain
      printed:  sh: 1: frobnicate: not found

    unavailable: pitfalls/git/trap-7.md (00000007)
      Not tried.
      why:      `setup` failed
      printed:  preparing

    holds: pitfalls/git/trap-8.md (00000008)
      Reproduced. The fix was not tested.
      printed:  fatal: E0008 happened

    9 entries: 2 hold, 1 gone, 2 fix-fails, 1 timeout, 2 unavailable, 1 with nothing to run.
    ");
    for (entry, code) in [
        ("trap-1", 0),
        ("trap-2", 1),
        ("trap-3", 1),
        ("trap-6", 0),
        ("trap-9", 0),
    ] {
        registry.run(&["reproduce", entry]).exits(code);
    }
    registry
        .run(&["reproduce", "trap-5", "--timeout", "1"])
        .exits(1);
}

#[test]
#[ignore = "needs bubblewrap"]
fn each_block_starts_afresh_after_setup_whose_output_does_not_count() {
    let fresh = "test \"$(cat state)\" = new";
    let registry = with(&blocks(
        "echo new >> state",
        &format!("{fresh} && {SHOW}; echo used > state"),
        fresh,
    ));
    put(&registry, 2, "", &blocks(SHOW, "true", PASS));
    assert_eq!(
        outcomes(&registry, &[]),
        ["holds", "gone `fails` showed no symptom"]
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_symptom_counts_in_a_run_that_goes_on_to_succeed() {
    let registry = with(&blocks(
        "",
        &format!("seq 50; {SHOW}; echo '3 passed'"),
        PASS,
    ));
    assert_eq!(outcomes(&registry, &[]), ["holds"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn what_is_missing_or_of_another_version_is_unavailable_and_never_gone() {
    let registry = registry();
    let bash = blocks("", "bash -c true", PASS);
    put(
        &registry,
        1,
        "",
        &blocks("", "frobnicate 2> /dev/null", PASS),
    );
    put(&registry, 2, "", &blocks("", SHOW, "frobnicate"));
    put(&registry, 3, "", &format!("\nNeeds: bash >=99\n{bash}"));
    put(
        &registry,
        4,
        "",
        &format!("\nNeeds: `bash >=1 <2.0`.\n{bash}"),
    );
    put(&registry, 5, "fixed_in: bash 2.0", &bash);
    put(
        &registry,
        6,
        "fixed_in: '2.0'\napplies_to: {tool: bash}",
        &bash,
    );
    put(
        &registry,
        7,
        "",
        "\n```python fails\nimport frobnicate\n```\n",
    );
    put(&registry, 8, "", &format!("\nNeeds: bash >=2 <99\n{bash}"));
    put(
        &registry,
        9,
        "symptoms: ['sh: 1: frobnicate: not found']",
        &blocks("", "frobnicate", "false"),
    );
    let version = regex::Regex::new(r"has bash [0-9.]+").unwrap();
    assert_snapshot!(version.replace_all(&outcomes(&registry, &[]).join("\n"), "has bash N"), @"
    unavailable `frobnicate` is not in the sandbox; install it, or give its folder with --toolchain
    unavailable `frobnicate` is not in the sandbox; install it, or give its folder with --toolchain
    unavailable it needs `bash >=99`, and the sandbox has bash N
    unavailable it needs `bash >=1 <2.0`, and the sandbox has bash N
    unavailable it needs `bash <2.0`, and the sandbox has bash N
    unavailable it needs `bash <2.0`, and the sandbox has bash N
    unavailable `frobnicate` is not in the sandbox; install it, or give its folder with --toolchain
    gone `fails` showed no symptom
    fix-fails `works` exited with 1
    ");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_real_failure_is_not_put_down_to_a_missing_tool() {
    let registry = with(&blocks("", SHOW, "echo 'GET /health: not found'; false"));
    put(&registry, 2, "", &blocks("", "true", "frobnicate"));
    assert_eq!(
        outcomes(&registry, &[]),
        [
            "fix-fails `works` exited with 1",
            "gone `fails` showed no symptom"
        ]
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_tool_that_only_the_fix_uses_is_not_what_it_reproduced_with() {
    let registry = with(&blocks("", &format!("{SHOW} | sed -n p"), "bash -c true"));
    let tools = results(&registry, &[])[0]["tools"].take();
    assert_eq!((&tools[0]["name"], tools.get(1)), (&"sed".into(), None));
}

#[test]
#[ignore = "needs bubblewrap"]
fn with_a_base_only_the_changed_entries_are_tried() {
    let registry = with(&blocks("", "true", PASS));
    registry.commit();
    put(&registry, 2, "", &blocks("", SHOW, PASS));
    assert_eq!(outcomes(&registry, &["--base", "main"]), ["holds"]);
}

#[test]
#[ignore = "needs bubblewrap, and the tools that the entries use"]
fn our_own_entries_hold() {
    let toolchain = provided("PITFALL_RUST");
    let args = [
        "--root",
        PROJECT,
        "--toolchain",
        toolchain.to_str().unwrap(),
    ];
    let mut registry = registry();
    registry.set("PITFALL_TODAY", "2100-01-01");
    let mut results = results(&registry, &args);
    let total = results.len();
    results.retain(|result| result["outcome"] != "holds");
    let held = total - results.len();
    results.retain(|result| !matches!(result["outcome"].as_str(), Some("none" | "unavailable")));
    assert!(results.is_empty(), "{results:#?}");
    assert!(held >= 35, "only {held} hold");
}
