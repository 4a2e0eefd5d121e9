//! What a script cannot do, shown with the tests' own files, variables and loopback listener.

use std::net::TcpListener;
use std::process::Command;

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{Sandbox, eventually, finish};

/// A word that marks the tests' own processes and files.
fn marker() -> String {
    format!("canary-{}", uuid::Uuid::new_v4().simple())
}

/// Whether some process has this word in its command line.
fn is_running(marker: &str) -> bool {
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    let mut lines =
        processes.filter_map(|process| std::fs::read(process.path().join("cmdline")).ok());
    lines.any(|line| String::from_utf8_lossy(&line).contains(marker))
}

/// A script that starts a process which leaves its session and its streams, and waits for it to run.
fn daemon(marker: &str) -> String {
    format!(
        "setsid sh -c 'touch started; sleep 50; :' {marker} > /dev/null 2>&1 &\nuntil test -f started; do sleep 0.05; done"
    )
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_cannot_read_the_registry_or_the_home() {
    let registry = registry();
    let secret = marker();
    registry.write("note.txt", &secret);
    std::fs::write(registry.outside("note.txt"), &secret).unwrap();
    let home = registry.outside("");
    let script = format!(
        "cat {home}note.txt {home}registry/note.txt ~/note.txt 2>&1 | grep -c 'No such file'; ls -A ~ ."
    );
    assert_eq!(printed(&registry, &script, &[]), "3\n.:\n\n/tmp/home:");
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_can_write_only_in_its_own_folder_which_is_thrown_away() {
    let registry = registry();
    let name = marker();
    let folders = format!("/ /usr /etc /dev /script {} /tmp .", registry.outside(""));
    let script = format!(
        "for folder in {folders}; do touch $folder/{name} 2> /dev/null && echo $folder; done"
    );
    assert_eq!(printed(&registry, &script, &[]), "/tmp\n.");
    assert!(!std::path::Path::new("/tmp").join(&name).exists());
    assert!(!std::path::Path::new(&registry.outside(&name)).exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_inherits_no_variable() {
    let mut registry = registry();
    registry.set("CANARY", "seen");
    let script = "cat /proc/[0-9]*/environ | tr '\\0' '\\n' | cut -d= -f1 | sort -u | tr '\\n' ' '";
    assert_eq!(
        printed(&registry, script, &[]),
        "HOME LANG PATH PWD TZ USER"
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_inherits_no_input_and_no_descriptor() {
    let registry = with(&blocks("", "cat; cat <&7; echo ended", ""));
    registry.write("note.txt", "from the descriptor");
    let args = [
        "-c",
        "$0 reproduce 7< note.txt",
        env!("CARGO_BIN_EXE_pitfall"),
    ];
    let ran = finish(
        registry.prepare(Command::new("sh"), &args),
        b"from the input",
    )
    .says("ended");
    assert!(!ran.out.contains("from the"), "{}", ran.out);
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_has_no_terminal_though_pitfall_has() {
    let registry = with(&blocks(
        "",
        "(: < /dev/tty) 2> /dev/null || test -t 1 || echo no-terminal",
        "",
    ));
    let mut session = crate::support::pty::Session::start(&registry, "$0 reproduce");
    session.expect("no-terminal");
    session.ends_with(1);
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_cannot_connect() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let script =
        format!("import socket\nprint(socket.socket().connect_ex(('127.0.0.1', {port})) != 0)");
    let registry = with(&format!("\n```python fails\n{script}\n```\n"));
    assert_eq!(results(&registry, &[])[0]["output"], "True");
    assert!(listener.accept().is_err(), "the script connected");
}

#[test]
#[ignore = "needs bubblewrap"]
fn nothing_outlives_a_run_that_ends_or_is_stopped() {
    for (ending, outcome) in [("true", "gone"), ("sleep 50", "timeout")] {
        let marker = marker();
        let registry = with(&blocks(
            "",
            &format!("{}\necho up; {ending}", daemon(&marker)),
            "",
        ));
        let result = results(&registry, &["--timeout", "2"]).remove(0);
        assert_eq!(
            (&result["outcome"], &result["output"]),
            (&outcome.into(), &"up".into())
        );
        assert!(!is_running(&marker), "it outlived {ending}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn nothing_outlives_pitfall_when_that_is_killed() {
    let marker = marker();
    let registry = with(&blocks("", &format!("{}\nsleep 50", daemon(&marker)), ""));
    let mut pitfall = registry.command(&["reproduce"]).spawn().unwrap();
    eventually(|| is_running(&marker));
    pitfall.kill().unwrap();
    pitfall.wait().unwrap();
    // The bound is well short of the daemon's own sleep.
    let has_ended = (0..200).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        !is_running(&marker)
    });
    assert!(has_ended, "the script lives on");
}

#[test]
#[ignore = "needs bubblewrap"]
fn each_cap_stops_a_modest_overrun() {
    let registry: Sandbox = registry();
    registry.write(
        ".github/pitfall.yml",
        "reproduce: {memory_mib: 100, timeout_seconds: 10}",
    );
    let hold = "python3 -c 'import time; kept = b\"x\" * (60 << 20); time.sleep(5)'";
    for (number, overrun) in (1..).zip([
        "python3 -c 'kept = b\"x\" * (300 << 20)' || exit".to_owned(),
        format!("{hold} & {hold} & wait"),
        "for n in $(seq 300); do sleep 5 & done".to_owned(),
        "for n in 1 2 3; do head -c 50000000 /dev/zero > $n || exit; done".to_owned(),
        "yes | head -c 2000000; sleep 5".to_owned(),
    ]) {
        put(
            &registry,
            number,
            "",
            &blocks("", &format!("{overrun}\n{SHOW}"), ""),
        );
    }
    registry.commit();
    assert_snapshot!(outcomes(&registry, &[]).join("\n"), @"
    timeout `fails` went past the cap of 100 MiB of memory
    timeout `fails` went past the cap of 100 MiB of memory
    timeout `fails` went past the cap of 256 processes
    timeout `fails` went past the cap of 128 MiB of disk
    timeout `fails` went past the cap of 1 MiB of output
    ");
}

/// Root's sandbox is started in another way, and the other tests run as root in CI.
#[test]
#[ignore = "needs bubblewrap, and to run as root"]
fn an_ordinary_user_gets_the_same_sandbox() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    let registry = registry();
    let home = registry.outside("");
    std::fs::set_permissions(&home, PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::copy(env!("CARGO_BIN_EXE_pitfall"), registry.outside("pitfall")).unwrap();
    put(
        &registry,
        1,
        "",
        &blocks("", &format!("test -e {home} || {SHOW}"), PASS),
    );
    put(
        &registry,
        2,
        "",
        &blocks("", "for n in $(seq 300); do sleep 5 & done", PASS),
    );
    let mut command = registry.prepare(Command::new(registry.outside("pitfall")), &["reproduce"]);
    command.uid(54321).gid(54321);
    finish(command, b"")
        .says("holds: pitfalls/git/trap-1.md")
        .says("the cap of 256 processes");
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_cannot_make_a_namespace_to_get_round_the_caps() {
    let script = "unshare --user true 2> /dev/null || echo refused";
    assert_eq!(printed(&registry(), script, &[]), "refused");
}
