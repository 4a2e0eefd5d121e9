//! What an agent is told, and whether it can give back from that alone.

use serde_json::{Value, json};

use super::{Client, call, mixed_registry, submission};
use crate::support::{Sandbox, assert_says, id, text};

#[test]
fn explanations_are_short_and_counted() {
    let sandbox = mixed_registry();
    sandbox.put(5, "");
    let mut client = Client::start(&sandbox, &[]);
    let mut answers = String::new();
    // An ordinary entry, an unsafe one, a withheld one, and none.
    for number in [5, 2, 3, 9] {
        let output = format!("Fetching\nfatal: E000{number} happened\n");
        let answer = client.call("explain_error", json!({"output": output}));
        answers += &format!("{}\n", answer.unwrap());
    }
    insta::assert_snapshot!(answers);

    for _retry in 0..2 {
        client
            .call("confirm_pitfall", json!({"id": id(5)}))
            .unwrap();
    }
    let stats = sandbox.run(&["stats", "--format", "json"]).json();
    let best = &stats["entries"][0];
    assert_eq!(
        json!([best["id"], best["shown"], best["helped"]]),
        json!([id(5), 1, 1])
    );
    assert_says(&stats["unknown"].to_string(), "E0009");
}

#[test]
fn the_instructions_follow_the_leave_to_write() {
    let sandbox = Sandbox::new();
    for (flags, asks) in [(&[][..], false), (&["--allow-writes"], true)] {
        let instructions = &Client::start(&sandbox, flags).instructions;
        assert!(instructions.len() < 2000);
        assert_says(instructions, "explain_error");
        assert_says(instructions, "submit_pitfall");
        assert_eq!(instructions.contains("confirm"), asks, "{instructions}");
    }
}

/// A value with only what a schema requires, as its own words suggest it.
fn example_of(schema: &Value) -> Value {
    if let Some(choices) = schema["enum"].as_array() {
        return choices.last().unwrap().clone();
    }
    match text(&schema["type"]) {
        "object" => {
            let names = schema["required"].as_array().into_iter().flatten();
            let member = |name| (name, example_of(&schema["properties"][name]));
            names.map(text).map(member).collect()
        }
        "array" => json!([example_of(&schema["items"])]),
        "boolean" => false.into(),
        "number" => schema["maximum"].clone(),
        _ => {
            let words = schema["description"].as_str().unwrap_or_default();
            let example = words.split('`').nth(1);
            example
                .unwrap_or("TypeError: createClient is not a function")
                .into()
        }
    }
}

#[test]
fn a_report_can_be_made_from_the_served_schema() {
    let sandbox = Sandbox::with(&[""]);
    let mut client = Client::start(&sandbox, &[]);
    let tools = client.tools();
    let tool = tools.iter().find(|tool| tool["name"] == "report_friction");
    let arguments = example_of(&tool.unwrap()["inputSchema"]);
    let result = client.call("report_friction", arguments).unwrap();
    assert_eq!(result["outcome"], "previewed", "{result}");
}

#[test]
fn a_refused_report_lists_all_that_it_lacks() {
    let report = json!({"target": {"type": "cli"}, "friction": [{"summary": "It broke."}]});
    let refusal = call(
        &Sandbox::new(),
        "report_friction",
        json!({"report": report}),
    );
    insta::assert_snapshot!(refusal.unwrap_err());
}

#[test]
fn an_edit_changes_what_it_names_and_passes_the_check() {
    let sandbox = Sandbox::with(&[""]);
    let mut client = Client::start(&sandbox, &[]);
    let edit = json!({
        "id": "trap-1", "title": "", "fix": "Fetch it all.", "add_tags": ["ci", "fetch"], "add_to_body": "Seen in CI.",
        "add_symptoms": ["fatal: no history in /home/ana/app"], "remove_symptoms": ["fatal: E0001 happened"],
    });
    let edited = client.call("propose_edit", edit).unwrap();
    insta::assert_snapshot!(text(&edited["markdown"]));
    for (edit, reason) in [
        (json!({"id": "trap-1"}), "changes nothing"),
        (
            json!({"id": "trap-1", "fix": "Run `rm -rf /`."}),
            "deletes the root",
        ),
        (
            json!({"id": "trap-1", "remove_symptoms": ["x"]}),
            "no symptom",
        ),
    ] {
        assert_says(&client.call("propose_edit", edit).unwrap_err(), reason);
    }
}

#[test]
fn a_whole_output_is_submitted_as_its_error() {
    let mut whole = submission();
    whole["symptoms"] = json!([
        "Traceback (most recent call last):\n  File \"/srv/app/main.py\", line 3, in <module>\n    import yaml_tools\nModuleNotFoundError: No module named 'yaml_tools'"
    ]);
    let preview = call(&Sandbox::new(), "submit_pitfall", whole).unwrap();
    let markdown = text(&preview["markdown"]);
    assert_says(markdown, "No module named 'yaml_tools'");
    assert!(!markdown.contains("main.py"), "{markdown}");
}

#[test]
fn a_submission_can_carry_a_reproduction() {
    let mut proven = submission();
    proven["reproduction"] = json!({"fails": "make", "works": "make -B"});
    let preview = call(&Sandbox::new(), "submit_pitfall", proven).unwrap();
    let section = "## Reproduce\n\n```sh fails\nmake\n```\n\n```sh works\nmake -B\n```\n";
    assert_says(text(&preview["markdown"]), section);
}

#[test]
fn arguments_may_come_as_texts_or_as_null() {
    let sandbox = Sandbox::with(&["", ""]);
    let mut client = Client::start(&sandbox, &[]);
    let found = client.call(
        "search_pitfalls",
        json!({"query": "fatal happened", "top_k": "1"}),
    );
    assert_eq!(found.unwrap()["hits"].as_array().unwrap().len(), 1);
    let several = client.call("get_pitfalls", json!({"ids": r#"["trap-2"]"#}));
    assert_eq!(several.unwrap()["entries"][0]["id"], id(2));
    client.call("list_categories", Value::Null).unwrap();
}

#[test]
fn a_long_fix_keeps_its_first_sentences_and_a_long_list_says_what_it_lost() {
    let tags: Vec<String> = (0..23).map(|number| format!("t{number}")).collect();
    let fix = "Fetch more history. ".repeat(200);
    let sandbox = Sandbox::with(&[&format!("fix: {fix}\ntags: [{}]", tags.join(", "))]);
    let found = call(
        &sandbox,
        "search_pitfalls",
        json!({"query": "fatal: E0001 happened"}),
    );
    assert_says(
        text(&found.unwrap()["hits"][0]["fix"]),
        "history. [cut short",
    );
    let whole = call(&sandbox, "get_pitfall", json!({"id": id(1)})).unwrap();
    assert_eq!(whole["record"]["items_left_out"], json!({"tags": 3}));
}

#[test]
fn a_health_check_may_leave_without_a_word() {
    Sandbox::new().run(&["mcp"]).exits(0);
}
