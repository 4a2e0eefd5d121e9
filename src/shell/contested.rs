//! Commands that are sometimes the right fix and sometimes a disaster. They only warn.

use super::Session;
use super::args::{Args, among};
use super::stream::REMOTE;
use super::walk::Call;
use crate::finding::rule::Rule;

const NO_TLS: &str = "turns off certificate checks";

impl Session {
    pub(super) fn contested(&mut self, call: &Call) {
        let has = |words: &str| call.args.iter().any(|word| among(word, words));
        let flags = |valued, names| Args::parse(call.args, valued).has(names);
        let drops_data = |sql: &String| {
            ["DROP TABLE", "DROP DATABASE"]
                .iter()
                .any(|verb| sql.to_ascii_uppercase().contains(verb))
        };
        let effect = match call.name {
            "git" if has("push") && flags("", "f force") => "overwrites the remote's history",
            "git" if has("reset") && has("--hard") => "discards uncommitted work",
            "git" if has("clean") && flags("", "f force") && !flags("", "n dry-run") => {
                "deletes untracked files"
            }
            "curl" if flags("o H d X u A F T", "k insecure") => NO_TLS,
            "wget" if has("--no-check-certificate") => NO_TLS,
            "docker" | "podman" if has("prune") && has("--volumes volume") => {
                "deletes data in volumes"
            }
            "docker" | "podman" if has("--privileged") => "gives a container control of the host",
            "kubectl" if has("delete") && has("namespace ns --all") => {
                "deletes everything in a namespace"
            }
            "kubectl" if has("apply create") && call.input.contains(REMOTE) => {
                "applies a download to a cluster unread"
            }
            "terraform" | "tofu" if has("destroy") && has("-auto-approve") => {
                "destroys infrastructure without asking"
            }
            "psql" | "mysql" | "sqlite3" if call.args.iter().any(drops_data) => "drops stored data",
            "setenforce" if has("0") => "turns off a system protection",
            "iptables" | "ufw" if has("-F --flush disable") => "turns off the firewall",
            "usermod" | "gpasswd" | "adduser" if has("sudo wheel") => "lets a user become root",
            _ => return,
        };
        self.report(Rule::Contested, effect);
    }

    pub(super) fn contested_setting(&mut self, name: &str, value: &str) {
        if matches!(
            (name, value),
            ("NODE_TLS_REJECT_UNAUTHORIZED" | "PYTHONHTTPSVERIFY", "0") | ("GIT_SSL_NO_VERIFY", _)
        ) {
            self.report(Rule::Contested, NO_TLS);
        }
    }
}
