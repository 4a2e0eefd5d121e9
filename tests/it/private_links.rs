//! A private registry's links to its own hosts.

use crate::support::{Sandbox, assert_says, id};

fn linking_to(address: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[&format!("links: [\"{address}\"]\nfix: See <{address}>.")]);
    let config = "links: {private_hosts: [Wiki.internal, 10.0.0.8, jira]}";
    sandbox.write(".github/pitfall.yml", config);
    sandbox
}

#[test]
fn a_listed_host_passes_with_its_subdomains_and_ports() {
    for address in [
        "https://wiki.internal/page",
        "https://team.wiki.internal:8443/page",
        "http://10.0.0.8/page",
        "http://jira/browse/1",
    ] {
        assert_eq!(linking_to(address).findings(&[]), [""; 0], "{address}");
    }
}

#[test]
fn any_other_objection_stands() {
    for address in [
        "https://otherwiki.internal/page",
        "https://wiki.internal.corp/page",
        "http://10.0.0.80/page",
        "https://me@wiki.internal/page",
        "ftp://wiki.internal/page",
    ] {
        let check = linking_to(address).run(&["check"]);
        check.exits(1).says("error[link]");
    }
}

#[test]
fn the_site_shows_the_link() {
    let sandbox = linking_to("https://wiki.internal/page");
    sandbox.put(1, "links: [\"https://wiki.internal/page\"]");
    sandbox.run(&["build", "--out", "site"]).exits(0);
    let page = sandbox.read(&format!("site/p/{}.html", id(1)));
    let page = page.replace("&#x2f;", "/");
    assert_says(&page, "href=\"https://wiki.internal/page\"");
}
