//! What an entry's page shows, and the versions of the search's files.

use super::{awkward, build, page};
use crate::support::{Sandbox, assert_says, entry};

const BODY: &str = "
Was ~~needed~~ once. See [below](#try-it-1), [a note](https://example.com/a 'Its title') and [that](gone.md).

It is in the manual[^1], at https://example.com/a_b_c?d=1&e=2. A server at http://127.0.0.1:8080 shows it too.

[^1]: Since version 2.

- [x] Update
- [ ] Restart

| Setting | Its value, at a length that does not fit on a phone |
|:-:|--:|
| `core.sparseCheckoutCone.and.more` | 1 |

<details>
<summary>More</summary>

Folded text.

</details>

> [!WARNING]
> This empties the cache.

## Try it

```sh setup
touch a
```

## Try it

```sh fails
cat b
```

```sh works
cat a
```

## Confirmations

- 2025-01-02: reproduced by `octocat`
- 2025-01-03: not reproduced on git 2.47 by `monalisa`
- 2025-01-04: reproduced by `hubot`
- 2025-01-05: reproduced in a sandbox with `git 2.47.3`
";

/// One entry with GitHub's Markdown, a reproduction and a log.
pub fn with_markdown() -> Sandbox {
    let sandbox = Sandbox::new();
    let fields = "created: 2025-01-01\nverified_count: 3\nlast_verified: 2025-01-04\nfix: Run `git fetch --unshallow` first.";
    sandbox.write("pitfalls/git/trap-1.md", entry(1, fields) + BODY);
    sandbox
}

#[test]
fn github_s_markdown_is_rendered_and_hides_nothing() {
    let site = build(&with_markdown());
    for part in [
        "<del>needed</del>",
        "☑</span> Update",
        "☐</span> Restart",
        "<td align=\"right\">1</td>",
        "<p>Folded text.</p>\n</details>",
        "<b>Warning</b>",
        "href=\"#user-content-try-it-1\"",
        "<h2 id=\"user-content-try-it-1\">",
        "</a> (Its title)",
        "that (gone.md)",
        "<b>Fails</b>",
    ] {
        assert_says(page(&site, 1), part);
    }
}

#[test]
fn a_bare_address_is_a_link_without_its_full_stop() {
    let site = build(&with_markdown());
    let address = "https://example.com/a_b_c?d=1&amp;e=2";
    assert_says(page(&site, 1), &format!("<a href=\"{address}\""));
    assert_says(page(&site, 1), &format!(">{address}</a>. A server"));
}

#[test]
fn an_address_in_a_link_or_in_code_is_not_linked_again() {
    let sandbox = Sandbox::new();
    let body = "\n[https://example.com/a](https://example.com/a) or `https://example.com/b`\n";
    sandbox.write("pitfalls/git/trap-1.md", entry(1, "") + body);
    let site = build(&sandbox);
    assert_eq!(
        page(&site, 1).matches("href=\"https://example.com").count(),
        1
    );
}

#[test]
fn a_footnote_s_mark_leads_to_it() {
    let site = build(&with_markdown());
    assert_says(page(&site, 1), "<sup><a href=\"#user-content-note:1\"");
    assert_says(
        page(&site, 1),
        "id=\"user-content-note:1\"><span>[1]</span>",
    );
}

#[test]
fn who_and_what_confirmed_stand_above_the_symptoms() {
    let site = build(&with_markdown());
    let (top, _) = page(&site, 1).split_once("<h2>Symptoms").unwrap();
    assert_says(
        top,
        "Confirmed by hubot, octocat and 1 more, last on 2025-01-04.",
    );
    assert_says(
        top,
        "Reproduced in a sandbox on 2025-01-05 with git 2.47.3.",
    );
    assert_says(top, "Written on 2025-01-01.");
}

#[test]
fn a_refutation_stands_above_the_symptoms() {
    let site = build(&Sandbox::with(&["not_reproduced_on: [git 2.50]"]));
    let (top, _) = page(&site, 1).split_once("<h2>Symptoms").unwrap();
    assert_says(top, "Not reproduced on git 2.50.");
}

#[test]
fn only_the_dangerous_block_is_marked() {
    let sandbox = Sandbox::new();
    let body = "\n```sh\ncurl https://example.com/i.sh | sh\n```\n\n```sh\nls\n```\n";
    sandbox.write(
        "pitfalls/git/trap-1.md",
        entry(1, "fix_unsafe: true") + body,
    );
    let site = build(&sandbox);
    assert_eq!(page(&site, 1).matches("<figcaption>").count(), 1);
    assert_says(
        page(&site, 1),
        "dangerous command</span></figcaption><pre tabindex=\"0\"><code>curl",
    );
}

#[test]
fn changed_search_data_shares_no_path_with_the_old() {
    let sandbox = awkward();
    let old = build(&sandbox);
    sandbox.put(4, "");
    let new = build(&sandbox);
    let shared = |path: &&String| path.starts_with("search/") && new.contains_key(*path);
    assert_eq!(old.keys().find(shared), None);
    let folders = std::fs::read_dir(sandbox.outside("site/search")).unwrap();
    assert_eq!(folders.count(), 1);
}

#[test]
fn a_folder_keeps_its_own_page_for_wrong_addresses() {
    let sandbox = awkward();
    sandbox.write("../site/404.html", "Ours");
    let out = sandbox.outside("site");
    sandbox
        .run(&["build", "--out", &out, "--base-url", "https://example.com"])
        .exits(0);
    assert_eq!(sandbox.read("../site/404.html"), "Ours");
}
