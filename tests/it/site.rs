//! `build`: the API, the pages, the folder that they go into, and reading a published site.

mod browser;
mod feedback;
mod folder;
mod pages;
mod published;
mod withheld;

use std::collections::BTreeMap;

use std::path::Path;

use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::support::{Ran, Sandbox, assert_says, entry, id};

/// The texts of a site's files, by path.
type Files = BTreeMap<String, String>;

fn run_build(sandbox: &Sandbox) -> Ran {
    sandbox.run(&["build", "--out", &sandbox.outside("site")])
}

/// Builds the sandbox's site, and reads all of it.
fn build(sandbox: &Sandbox) -> Files {
    run_build(sandbox).exits(0);
    read_folder(sandbox.outside("site").as_ref(), "")
}

fn read_folder(folder: &Path, prefix: &str) -> Files {
    let mut files = Files::new();
    for file in std::fs::read_dir(folder).unwrap() {
        let file = file.unwrap();
        let name = format!("{prefix}{}", file.file_name().to_str().unwrap());
        if file.path().is_dir() {
            files.extend(read_folder(&file.path(), &format!("{name}/")));
        } else {
            files.insert(name, std::fs::read_to_string(file.path()).unwrap());
        }
    }
    files
}

/// The page of the entry with this number.
fn page(site: &Files, number: usize) -> &str {
    &site[&format!("p/{}.html", id(number))]
}

fn document(site: &Files, path: &str) -> Value {
    serde_json::from_str(&site[path]).unwrap()
}

#[track_caller]
/// Follows every link of the pages, the feed and `llms.txt`, and gives their number.
fn assert_no_link_is_dead(site: &Files) -> usize {
    let links = Regex::new(r#"<[a-z]+ [^<>]*?(?:href|src)="([^"]*)"|\]\(([^)]*)\)\:"#).unwrap();
    let mut followed = 0;
    for (name, page) in site {
        if !name.ends_with("ml") && !name.ends_with(".txt") {
            continue;
        }
        let page_url = Url::parse(&format!("http://site.example/sub/{name}")).unwrap();
        for found in links.captures_iter(page) {
            let (_, [link]) = found.extract();
            let link = link.replace("&#x2f;", "/");
            let target = page_url.join(&link).unwrap();
            let path = target.path().strip_prefix("/sub/");
            let is_on_site = path.is_some_and(|path| site.contains_key(path));
            assert!(
                is_on_site || link.starts_with("https://example.com/"),
                "{link} in {name} is dead"
            );
            followed += 1;
        }
    }
    followed
}

#[test]
fn each_shard_of_the_index_names_its_category() {
    let site = build(&Sandbox::with(&[""]));
    assert_eq!(document(&site, "index/git.json")["category"], "git");
    assert_eq!(document(&site, "index.json").get("category"), None);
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

/// The awkward entries, among enough others for three pages of one category.
fn large() -> Sandbox {
    let sandbox = awkward();
    for number in 4..=250 {
        sandbox.put(number, "");
    }
    sandbox
}

#[test]
fn pages_keep_text_as_text_and_code_intact() {
    let site = build(&awkward());
    let version = Regex::new(r"\b[0-9a-f]{16}\b").unwrap();
    insta::assert_snapshot!(version.replace_all(page(&site, 2), "VERSION"));
}

#[test]
fn no_page_or_feed_has_an_entry_s_script() {
    let site = build(&awkward());
    for (name, page) in site.iter().filter(|(name, _)| name.ends_with("ml")) {
        for markup in ["<script>", "<img src=x"] {
            assert!(!page.contains(markup), "{name} has {markup}");
        }
    }
}

#[test]
fn an_old_entry_s_page_says_so() {
    let site = build(&Sandbox::with(&["created: 2024-01-01"]));
    assert_says(page(&site, 1), "May be out of date");
}

#[test]
fn the_index_counts_entries_and_names_live_successors() {
    let index = document(&build(&awkward()), "api/v1/index.json");
    assert_eq!(index["count"], 3);
    assert_eq!(index["entries"][0]["live_successor"], id(2));
}

#[test]
fn an_entry_s_file_is_published_unchanged() {
    assert_eq!(
        build(&awkward())["pitfalls/git/trap-3.md"],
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
    let site = build(&Sandbox::with(&[&format!("fix: {}", Value::from(fix))]));
    let link = r#"<a href="https://example.com/a" rel="nofollow noopener noreferrer">this</a>"#;
    let shown = format!(
        "{typed}\n1. Run <code>a &lt;b&gt;</code>, see {link}:<pre tabindex=\"0\"><code>ls \\\n  -l\n</code></pre>2. Done<"
    );
    assert_says(page(&site, 1), &shown);
}

#[test]
fn a_traceback_s_underline_opens_no_code_block() {
    let site = build(&Sandbox::with(&[r#"root_cause: "f(a)\n~~~~^^^\nx""#]));
    assert_says(page(&site, 1), "f(a)\n~~~~^^^\nx");
}

#[test]
fn no_link_is_dead() {
    let followed = assert_no_link_is_dead(&build(&large()));
    assert!(followed > 3000, "only {followed} links were found");
}

#[test]
fn a_long_list_is_cut_into_pages() {
    let site = build(&large());
    assert_eq!(site["c/git.html"].matches("<li>").count(), 100);
    assert_eq!(site["c/git.3.html"].matches("<li>").count(), 50);
}

#[test]
fn two_builds_agree() {
    let sandbox = large();
    let first = build(&sandbox);
    std::fs::remove_dir_all(sandbox.outside("site")).unwrap();
    let second = build(&sandbox);
    assert_eq!(first.len(), second.len(), "the number of files differs");
    for (name, text) in &first {
        assert_eq!(second.get(name), Some(text), "{name} differs");
    }
}

#[test]
fn a_registry_with_errors_is_not_built() {
    run_build(&Sandbox::with(&["fix: TODO"]))
        .exits(1)
        .says("nothing was built");
}
