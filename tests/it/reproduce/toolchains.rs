//! Tools from outside the system's folders.

use std::os::unix::fs::PermissionsExt;

use super::scene::*;
use crate::support::Sandbox;

/// Makes a toolchain beside the registry, whose program `widget` is in `bin`, and gives its folder.
fn toolchain(registry: &Sandbox, bin: &str) -> String {
    let program = format!("../kit/{bin}/widget");
    registry.write(
        &program,
        format!("#!/bin/sh\necho 'widget 1.2.3'\n{SHOW}\n"),
    );
    std::fs::set_permissions(
        registry.root().join(program),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    for path in [
        "credentials.toml",
        "etc/npmrc",
        "lib/.npmrc",
        "bin.env",
        "lib/node_modules/npm/npmrc",
        "share/a/b/credentials",
        "share/.token",
        "share/.credentials.json",
        "conf/secrets.prod.json",
        "conf/credentials.toml.bak",
        "conf/credentials.xml",
    ] {
        registry.write(&format!("../kit/{path}"), "canary\n");
    }
    registry.outside("kit")
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_toolchain_is_read_only_and_comes_without_the_credentials_beside_it() {
    for bin in ["bin", "."] {
        let registry = with(&blocks("", "widget", ""));
        let kit = toolchain(&registry, bin);
        assert_eq!(results(&registry, &[])[0]["outcome"], "unavailable");
        registry
            .run(&["reproduce", "--toolchain", &kit])
            .exits(0)
            .says("Reproduced with widget 1.2.3");

        let script = format!(
            "grep -rs canary {kit}; echo changed 2> /dev/null >> {kit}/{bin}/widget || echo read-only"
        );
        assert_eq!(
            printed(&registry, &script, &["--toolchain", &kit]),
            "read-only"
        );
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn only_the_default_branch_s_configuration_can_name_a_toolchain() {
    let registry = with(&blocks("", "widget", ""));
    let kit = toolchain(&registry, "bin");
    registry.commit();
    let repository = registry.git();
    let start = repository.head().unwrap().peel_to_commit().unwrap();
    repository.branch("topic", &start, false).unwrap();
    repository.set_head("refs/heads/topic").unwrap();
    registry.write(
        ".github/pitfall.yml",
        format!("reproduce:\n  toolchains: ['{kit}']\n"),
    );
    let commit = registry.commit();
    assert_eq!(results(&registry, &[])[0]["outcome"], "unavailable");

    repository
        .reference("refs/heads/main", commit.parse().unwrap(), true, "merge")
        .unwrap();
    assert_eq!(outcomes(&registry, &[]), ["holds"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_launcher_without_its_program_is_unavailable() {
    let registry = with(&blocks("", "widget build", ""));
    let kit = toolchain(&registry, "bin");
    let launcher = "#!/bin/sh\necho 'error: no default toolchain is set'\nexit 1\n";
    registry.write("../kit/bin/widget", launcher);
    registry
        .run(&["reproduce", "--toolchain", &kit])
        .exits(0)
        .says("`widget` does not start in the sandbox");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_home_folder_is_no_toolchain() {
    let registry = with(&blocks("", SHOW, ""));
    registry
        .run(&["reproduce", "--toolchain", "~"])
        .exits(2)
        .says("personal files");
    registry
        .run(&["reproduce", "--toolchain", "absent"])
        .exits(2)
        .says("absent");
}
