//! What fetches a source, and what a failed fetch leaves.

use std::sync::{Arc, Mutex};

use http::{HeaderMap, StatusCode, Uri};

use super::scene::*;
use crate::support::web::Host;
use crate::support::{Sandbox, TOKEN};

/// A registry's site, which records each request's `Authorization` and may ask for one.
struct Site {
    host: Host,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn of(registry: &Sandbox, is_private: bool) -> Self {
        let out = registry.outside("site");
        registry.run(&["build", "--out", &out]).exits(0);
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        let answer = async move |uri: Uri, headers: HeaderMap| {
            let given = headers
                .get("authorization")
                .map_or("", |it| it.to_str().unwrap());
            seen.lock().unwrap().push(given.to_owned());
            if is_private && given != format!("Bearer {TOKEN}") {
                return Err(StatusCode::UNAUTHORIZED);
            }
            std::fs::read(format!("{out}{}", uri.path())).map_err(|_| StatusCode::NOT_FOUND)
        };
        let host = Host::start(axum::Router::new().fallback(answer));
        Self { host, requests }
    }

    fn url(&self) -> String {
        format!("http://{}/", self.host.address)
    }
}

#[test]
fn a_project_s_file_alone_fetches_nothing() {
    let (author, colleague, public) = (application(), application(), Sandbox::with(&[""]));
    let site = Site::of(&public, false);
    add(&author, "public", &site.url());
    colleague.write(
        ".pitfall-sources.json",
        author.read(".pitfall-sources.json"),
    );
    site.requests.lock().unwrap().clear();

    colleague
        .run(&["search", ERROR])
        .exits(2)
        .says("run `pitfall source sync`");
    colleague
        .run(&["source", "list"])
        .exits(0)
        .says("not fetched");
    fail_with(&colleague, ERROR).says("has not been fetched");
    assert!(hook(&colleague, &failure_event("one", "make", ERROR)).is_null());
    assert_eq!(fixes(&author, ERROR).len(), 1);
    assert_eq!(site.requests.lock().unwrap().len(), 0);

    colleague.run(&["source", "sync"]).exits(0);
    assert_eq!(fixes(&colleague, ERROR).len(), 1);
}

#[test]
fn a_private_site_gets_the_token_that_is_named_after_its_host_and_no_other() {
    let (mut app, team) = (application(), Sandbox::with(&[""]));
    let site = Site::of(&team, true);
    app.set("GITHUB_TOKEN", TOKEN);
    app.set("PITFALL_TOKEN_EXAMPLE_COM", TOKEN);
    app.run(&["source", "add", "team", &site.url()])
        .exits(2)
        .says("PITFALL_TOKEN_127_0_0_1");
    assert!(site.requests.lock().unwrap().iter().all(String::is_empty));
    assert!(!app.root().join(".pitfall-sources.json").exists());

    app.set("PITFALL_TOKEN_127_0_0_1", TOKEN);
    add(&app, "team", &site.url());
    assert!(!app.read(".pitfall-sources.json").contains(TOKEN));
    assert_eq!(fixes(&app, ERROR).len(), 1);
}

#[test]
fn a_dead_source_keeps_its_copy_and_does_not_stop_the_rest() {
    let (app, dead, alive) = (application(), Sandbox::with(&[""]), Sandbox::new());
    add(&app, "dead", &pushed(&dead));
    add(&app, "alive", &pushed(&alive));
    drop(dead);
    alive.put(2, "");
    alive.commit();
    let synced = app
        .run(&["source", "sync", "--format", "json"])
        .exits(2)
        .says("`git clone` failed");
    assert_eq!(synced.json()["sources"][0]["old"], true);
    assert_eq!(fixes(&app, "fatal: E0002 happened").len(), 1);
    app.run(&["search", "--strong", ERROR])
        .exits(0)
        .says("From an old copy");
}

#[test]
fn a_source_that_is_not_whole_or_not_good_does_not_replace_its_copy() {
    type Harm = fn(&Sandbox);
    let harms: [(&str, Harm); 3] = [
        ("lost all its entries", |team| {
            team.remove("pitfalls/git/trap-1.md")
        }),
        ("schemas/pitfall.schema.json", |team| {
            team.write("schemas/pitfall.schema.json", "{")
        }),
        ("no pitfalls/ folder", |team| {
            std::fs::remove_dir_all(team.root().join("pitfalls")).unwrap()
        }),
    ];
    for (reason, harm) in harms {
        let (app, team) = with_team(&[""]);
        harm(&team);
        app.run(&["source", "sync"]).exits(2).says(reason);
        assert_eq!(fixes(&app, ERROR).len(), 1, "{reason}");
    }
}

#[test]
fn a_site_in_the_middle_of_an_update_does_not_replace_its_copy() {
    let (app, public) = (application(), Sandbox::with(&[""]));
    let site = Site::of(&public, false);
    add(&app, "public", &site.url());
    std::fs::write(
        public.outside("site/api/v1/sources/0.json"),
        r#"{"files": {}}"#,
    )
    .unwrap();
    app.run(&["source", "sync"])
        .exits(2)
        .says("does not match its digest");
    assert_eq!(fixes(&app, ERROR).len(), 1);
}

#[test]
fn a_damaged_copy_counts_as_none_until_the_next_sync() {
    let (app, _team) = with_team(&[""]);
    for copy in std::fs::read_dir(app.outside(".cache/pitfall/sources")).unwrap() {
        std::fs::write(copy.unwrap().path(), "damaged").unwrap();
    }
    let public = Sandbox::with(&["", ""]);
    add(&app, "public", &folder(&public));
    app.run(&["search", "--strong", ERROR])
        .exits(0)
        .says("`team` has not been fetched");
    app.run(&["source", "sync"]).exits(0);
    assert_eq!(fixes(&app, ERROR), [format!("team: {FIX}")]);
}

#[test]
fn a_git_source_can_be_a_folder_on_a_branch() {
    let (app, repository) = (application(), application());
    repository.write(
        "docs/kb/pitfalls/git/trap-1.md",
        crate::support::entry(1, ""),
    );
    let address = pushed(&repository);
    app.run(&["source", "add", "team", &address])
        .exits(2)
        .says("--folder");
    let add = [
        "source", "add", "team", &address, "--folder", "docs/kb", "--ref",
    ];
    app.run(&[&add[..], &["absent"]].concat())
        .exits(2)
        .says("absent");
    app.run(&[&add[..], &["main"]].concat()).exits(0);
    assert_eq!(fixes(&app, ERROR).len(), 1);
}

#[test]
fn a_git_address_cannot_run_a_command() {
    let app = application();
    std::fs::write(
        app.outside(".gitconfig"),
        "[protocol \"ext\"]\nallow = always\n",
    )
    .unwrap();
    app.run(&["source", "add", "team", "ext::touch canary"])
        .exits(2)
        .says("not allowed");
    assert!(!app.root().join("canary").exists());
}
