//! No accepted report is lost, whenever a server is killed or GitHub fails.

use super::*;

/// Numbers that look random, and are the same in every run.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) % bound
    }
}

/// Fails a third of GitHub's calls, and half of those after carrying them out.
fn make_unreliable(github: &GitHub) {
    let mut random = Random(7);
    github.meddle(move |_, _| {
        if random.below(3) != 0 {
            return None;
        }
        Some(Fault {
            after: random.below(2) == 0,
            ..Fault::new(502, "Bad Gateway")
        })
    });
}

fn start_servers(github: &GitHub, spools: &[&str]) -> Vec<Server> {
    let start = |spool: &&str| Server::start(&github.clone, spool, &["--repo", REPO]);
    spools.iter().map(start).collect()
}

/// Submits reports until told to stop, and gives the ids of those that got a 202.
fn submit_until(stop: &AtomicBool, address: SocketAddr, round: usize) -> Vec<Value> {
    let mut ids = Vec::new();
    for number in (0..500).take_while(|_| !stop.load(Ordering::Relaxed)) {
        let report = report(&format!("c{}", round * 2 + number % 3));
        if let Some(answer) = request(address, "POST /reports", &[], &report.to_string())
            && answer.status == 202
            && answer.body["id"].is_string()
        {
            ids.push(answer.body["id"].clone());
        }
    }
    ids
}

/// A report that got a 202.
struct Accepted {
    /// The position of the server that took it.
    server: usize,
    id: Value,
}

/// Has four clients submit reports, and kills the servers under them after `lifetime`.
fn submit_and_kill(servers: Vec<Server>, lifetime: Duration, round: usize) -> Vec<Accepted> {
    let stop = &AtomicBool::new(false);
    // A server's first report is slow, and on a busy machine would take up its whole life.
    let mut accepted = Vec::new();
    for (position, server) in servers.iter().enumerate() {
        let id = server.submit(report(&format!("c{}", round * 2)), &[]);
        accepted.push(Accepted {
            server: position,
            id,
        });
    }
    std::thread::scope(|scope| {
        let mut clients = Vec::new();
        for server in (0..servers.len()).cycle().take(4) {
            let address = servers[server].address;
            clients.push(scope.spawn(move || {
                let ids = submit_until(stop, address, round);
                ids.into_iter().map(move |id| Accepted { server, id })
            }));
        }
        std::thread::sleep(lifetime);
        drop(servers);
        stop.store(true, Ordering::Relaxed);
        for client in clients {
            accepted.extend(client.join().unwrap());
        }
    });
    accepted
}

/// Holds that, with one server to each spool, every 202 ends in a pull request, and that no
/// branch has two of those or none.
fn assert_every_202_survives(spools: &[&str]) {
    let github = GitHub::start(configured(FAST));
    make_unreliable(&github);
    let mut random = Random(7);
    let mut accepted = Vec::new();
    for round in 0..8 {
        let lifetime = Duration::from_millis(150 + random.below(600));
        let servers = start_servers(&github, spools);
        accepted.extend(submit_and_kill(servers, lifetime, round));
    }

    github.heal();
    for name in spools {
        spool(&github.clone, name, &["retry"]);
    }
    let servers = start_servers(&github, spools);
    for report in &accepted {
        let status = servers[report.server].settled(&report.id);
        assert!(
            status["pull_request"].is_string(),
            "no pull request in {status}"
        );
    }
    for name in spools {
        eventually(|| spool(&github.clone, name, &[])["pending"] == 0);
    }
    let hub = github.hub();
    let branches: BTreeSet<_> = (1..=hub.pulls())
        .map(|number| &hub.pull(number).branch)
        .collect();
    assert_eq!(
        branches.len(),
        hub.pulls(),
        "two pull requests share a branch"
    );
    assert_eq!(
        hub.branches.len() - 1,
        hub.pulls(),
        "a branch has no pull request"
    );
}

#[test]
fn every_202_survives_kills_and_outages_with_one_server() {
    assert_every_202_survives(&["one.db"]);
}

#[test]
fn every_202_survives_kills_and_outages_with_two_servers() {
    assert_every_202_survives(&["left.db", "right.db"]);
}
