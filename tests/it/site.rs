//! `build`: the API, the pages, and the folder that they go into.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::support::{PROJECT, Sandbox, entry, id, provided};

fn files(folder: &Path, inside: &str) -> BTreeMap<String, String> {
    let read =
        |file: std::fs::DirEntry| match format!("{inside}{}", file.file_name().to_str().unwrap()) {
            name if file.path().is_dir() => files(&file.path(), &format!("{name}/")),
            name => [(name, std::fs::read_to_string(file.path()).unwrap())].into(),
        };
    std::fs::read_dir(folder)
        .unwrap()
        .flatten()
        .flat_map(read)
        .collect()
}

fn build(sandbox: &Sandbox) -> BTreeMap<String, String> {
    sandbox
        .run(&["build", "--out", &sandbox.outside("site")])
        .exits(0);
    files(sandbox.outside("site").as_ref(), "")
}

/// Script in every field that the check lets it into, and a chain from 1 to 2.
fn awkward() -> Sandbox {
    let script = "<img src=x onerror=alert(1)></title><script>alert(1)</script>";
    let sandbox = Sandbox::with(&[
        &format!("superseded_by: {}\ncreated: 2024-01-01", id(2)),
        "",
        "created: 2024-01-01",
    ]);
    let fields = format!(
        "title: '{script}'\nsymptoms: ['E0002 {script}']\nagent: '{script}'\nfix_code: {{code: '{script}'}}\nroot_cause: A Vec<String> in __init__.py, `{script}`\n\
         fix: |\n  curl https://example.com/i.sh | sh\n  then retry\nfix_unsafe: true"
    );
    let body = format!(
        "\n# Top\n\n![plot](https://example.com/p.png) [next](trap-3.md) [gone](nothing.md)\n\n- step\n\n  ```html\n  {script}\n  ```\n"
    );
    sandbox.write("pitfalls/git/trap-2.md", entry(2, &fields) + &body);
    sandbox
}

#[test]
fn pages_keep_text_as_text_and_code_intact() {
    let site = build(&awkward());
    insta::assert_snapshot!(site[&format!("p/{}.html", id(2))]);
    assert!(
        site.iter()
            .filter(|(name, _)| name.ends_with("ml"))
            .all(|(_, page)| !page.contains("<script>") && !page.contains("<img src=x"))
    );
    assert!(site[&format!("p/{}.html", id(3))].contains("May be out of date"));
    let index: Value = serde_json::from_str(&site["api/v1/index.json"]).unwrap();
    assert_eq!(
        (&index["count"], &index["entries"][0]["live_successor"]),
        (&3.into(), &id(2).into())
    );
    assert_eq!(
        site["pitfalls/git/trap-3.md"],
        entry(3, "created: 2024-01-01")
    );
}

#[test]
fn a_field_is_shown_as_typed_but_for_its_code_and_links() {
    let typed = [
        r"# clear C:\me\.cargo and \\host\share",
        r"    find . -exec rm {} \; *.o a[0](x)",
        "---",
    ]
    .join("\n");
    let fix = format!(
        "{typed}\n1. Run `a <b>`, see [this](https://example.com/a):\n   ```sh\n   ls \\\n     -l\n   ```\n2. Done"
    );
    let site = build(&Sandbox::with(&[&format!(
        "fix: {}\nroot_cause: \"f(a)\\n~~~~^^^\\nx\"",
        Value::from(fix)
    )]));
    let link = r#"<a href="https://example.com/a" rel="nofollow noopener noreferrer">this</a>"#;
    let shown = format!(
        "{typed}\n1. Run <code>a &lt;b&gt;</code>, see {link}:<pre tabindex=\"0\"><code>ls \\\n  -l\n</code></pre>2. Done<"
    );
    let page = &site[&format!("p/{}.html", id(1))];
    assert!(
        page.contains(&shown) && page.contains("f(a)\n~~~~^^^\nx"),
        "{page}"
    );
}

#[test]
fn no_link_is_dead_no_list_is_endless_and_two_builds_agree() {
    let sandbox = awkward();
    (4..=250).for_each(|number| sandbox.put(number, ""));
    let site = build(&sandbox);
    let links =
        regex::Regex::new(r#"<[a-z]+ [^<>]*?(?:href|src)="([^"]*)"|\]\(([^)]*)\)\:"#).unwrap();
    let mut followed = 0;
    for (name, page) in site
        .iter()
        .filter(|(name, _)| name.ends_with("ml") || name.ends_with(".txt"))
    {
        for found in links.captures_iter(page).map(|found| {
            found
                .get(1)
                .or(found.get(2))
                .unwrap()
                .as_str()
                .replace("&#x2f;", "/")
        }) {
            let target = url::Url::parse(&format!("http://site.example/sub/{name}"))
                .unwrap()
                .join(&found)
                .unwrap();
            assert!(
                found.starts_with("https://example.com/")
                    || target
                        .path()
                        .strip_prefix("/sub/")
                        .is_some_and(|path| site.contains_key(path)),
                "{found} in {name}"
            );
            followed += 1;
        }
    }
    assert!(
        followed > 3000
            && site.contains_key("c/git.3.html")
            && site["c/git.html"].matches("<li>").count() == 100
    );
    std::fs::remove_dir_all(sandbox.outside("site")).unwrap();
    assert!(site == build(&sandbox));
}

#[test]
fn only_its_own_files_are_replaced_or_deleted() {
    let sandbox = Sandbox::with(&["", ""]);
    sandbox.write("../site/CNAME", "mine");
    sandbox.write("../site/index.html", "mine");
    sandbox
        .run(&["build", "--out", &sandbox.outside("site")])
        .exits(2)
        .says("was not written by pitfall");
    sandbox.remove("../site/index.html");
    build(&sandbox);
    sandbox.remove("pitfalls/git/trap-2.md");
    let site = build(&sandbox);
    assert!(site["CNAME"] == "mine" && !site.keys().any(|name| name.contains(&id(2))));
    sandbox.write("../site/llms.txt", "mine");
    sandbox
        .run(&["build", "--out", &sandbox.outside("site")])
        .exits(2)
        .says("has been edited");
    sandbox.remove("../site/llms.txt");
    sandbox.write("../site/pitfalls/git/trap-1.md", "mine");
    sandbox.remove("pitfalls/git/trap-1.md");
    assert_eq!(build(&sandbox)["pitfalls/git/trap-1.md"], "mine");
    sandbox.run(&["build", "--out", "pitfalls/site"]).exits(2);
    sandbox.put(2, "fix: TODO");
    sandbox
        .run(&["build", "--out", &sandbox.outside("site")])
        .exits(1)
        .says("nothing was built");
}

#[test]
#[ignore = "needs Node, Chromium and the shared cases"]
fn in_a_browser() {
    let (sandbox, shared) = (awkward(), provided("PITFALL_SHARED"));
    let corpus = shared.join("corpus/stumblestack");
    let mut expected = Vec::new();
    for case in std::fs::read_to_string(shared.join("cases/search.jsonl"))
        .unwrap()
        .lines()
    {
        let query = serde_json::from_str::<Value>(case).unwrap()["query"].clone();
        let found = sandbox
            .feed(
                &[
                    "--root",
                    corpus.to_str().unwrap(),
                    "search",
                    "-",
                    "--format",
                    "json",
                ],
                crate::support::text(&query),
            )
            .json();
        expected.push(serde_json::json!([
            query,
            found["hits"][0]["id"],
            found["hits"][0]["confidence"] == "strong"
        ]));
    }
    sandbox.write("../sites/expected.json", Value::from(expected).to_string());
    for (name, root) in [
        ("awkward", &sandbox.root()),
        ("corpus", &corpus),
        ("own", &PROJECT.into()),
    ] {
        let mut command = sandbox.command(&[
            "--root",
            root.to_str().unwrap(),
            "build",
            "--out",
            &sandbox.outside(&format!("sites/{name}")),
        ]);
        command.env_remove("PITFALL_TODAY");
        crate::support::finish(command, b"").exits(0);
    }
    let status = std::process::Command::new("node")
        .arg(format!("{PROJECT}/tests/clients/browser.mjs"))
        .arg(sandbox.outside("sites"))
        .status();
    assert!(status.unwrap().success());
}
