//! What a 202 is worth when the spool's files are copied, deleted or damaged.

use std::fs;
use std::os::unix::fs::FileExt;

use super::{FAST, Server, configured, spool, terminate};
use crate::support::{Sandbox, eventually, report};

/// A registry whose spool holds one report, from a server that has been stopped.
fn stopped() -> (Sandbox, serde_json::Value) {
    let sandbox = configured(FAST);
    let mut server = Server::start(&sandbox, "spool.db", &[]);
    let id = server.deliver(report("a"), &[])["id"].take();
    terminate(&mut server);
    (sandbox, id)
}

fn overwrite(path: &str, offset: u64) {
    let file = fs::File::options().write(true).open(path).unwrap();
    file.write_all_at(&[b'x'; 4096], offset).unwrap();
}

#[test]
fn after_a_clean_stop_the_one_file_holds_every_report() {
    let (sandbox, id) = stopped();
    fs::copy(sandbox.outside("spool.db"), sandbox.outside("copy.db")).unwrap();
    let shown = spool(&sandbox, "copy.db", &["show", "--state", "done"]);
    assert_eq!(shown["reports"][0]["id"], id);
}

#[test]
fn a_spool_that_is_lost_takes_no_report_and_is_unhealthy() {
    let mishaps: [fn(&str); 6] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::remove_file(format!("{path}-wal")).unwrap(),
        |path| {
            fs::copy(path, format!("{path}.new")).unwrap();
            fs::rename(format!("{path}.new"), path).unwrap();
        },
        |path| fs::write(path, "").unwrap(),
        |path| overwrite(path, 0),
        // A page far from the header.
        |path| overwrite(path, fs::metadata(path).unwrap().len() - 2 * 4096),
    ];
    for (number, mishap) in mishaps.into_iter().enumerate() {
        let sandbox = configured(FAST);
        let server = Server::start(&sandbox, "spool.db", &[]);
        assert_eq!(server.get("/health").status, 200);
        mishap(&sandbox.outside("spool.db"));
        assert_eq!(server.get("/health").status, 503, "mishap {number}");
        assert_eq!(server.post(report("b"), &[]).status, 500, "mishap {number}");
        eventually(|| server.log.lock().unwrap().contains("restart the server"));
    }
}

#[test]
fn no_server_starts_on_a_damaged_spool() {
    let (sandbox, _) = stopped();
    let path = sandbox.outside("spool.db");
    overwrite(&path, 4096);
    let ran = sandbox.run(&["serve", "--listen", "127.0.0.1:0", "--spool", &path]);
    ran.exits(2).says("is damaged; move it");
}
