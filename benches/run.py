#!/usr/bin/env python3
"""Benchmarks of a release build, through its command line and protocols. Linux or macOS; Python's library only.

`check` also times Sourcemeta's `jsonschema` (pip install sourcemeta-jsonschema) when PEER is the path to its binary.
Python's own jsonschema package installs a command of the same name, so PATH is not searched.
With BASELINE set to another build of pitfall, `check` is also timed in turn with that one's.
"""

import argparse
import asyncio
import contextlib
import http.server
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
EXAMPLE_REPORT = json.dumps(json.loads((PROJECT / "examples/breadcrumb.json").read_text())).encode()
Command = list[str]


def make_registry(root: Path, count: int) -> None:
    """Entries with the bodies and the vocabulary of this project's own, and the same bytes every time."""
    rng = random.Random(1)
    texts = [path.read_text(encoding="utf-8") for path in sorted(PROJECT.glob("pitfalls/*/*.md"))]
    words = re.findall(r"[a-z]{3,}", " ".join(texts).lower())

    def phrase(length: int) -> str:
        return " ".join(rng.choices(words, k=length)) + f" {rng.choice(words)}_{rng.choice(words)}"

    for number in range(count):
        path = root / f"pitfalls/area-{number % 100:02}/entry-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f'---\nid: {uuid.UUID(int=rng.getrandbits(128), version=4)}\ntitle: "{phrase(6)[:110]}"\ncategory: {path.parent.name}\n'
            f'tags:\n  - topic-{rng.randrange(300)}\nsymptoms:\n  - "{phrase(7)}"\n  - "{phrase(7)}"\nroot_cause: "{phrase(24)}."\n'
            f'fix: "{phrase(20)}."\ncreated: 2026-03-04\n---\n' + rng.choice(texts).split("\n---\n", 1)[1],
            encoding="utf-8",
        )


def mebibytes(maxrss: int) -> float:
    return maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def once(command: Command, folder: Path, given: bytes) -> tuple[float, float]:
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert child.stdin
    child.stdin.write(given)
    child.stdin.close()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, mebibytes(usage.ru_maxrss)


def compare(
    commands: dict[str, Command], folder: Path, runs: int, before: Callable[[], None] = lambda: None, inputs: dict[str, bytes] | None = None
) -> None:
    """Interleaved, after one warm-up. Peak memory cannot read lower than this script's own."""
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, command in commands.items():
            before()
            samples[name].append(once(command, folder, (inputs or {}).get(name, b"")))
    medians = {name: statistics.median(seconds for seconds, _ in runs[1:]) for name, runs in samples.items()}
    for name, median in medians.items():
        memory = max(peak for _, peak in samples[name])
        print(f"{name:28} {median * 1000:8.1f} ms {median / next(iter(medians.values())):6.2f}x {memory:6.0f} MiB")


def check(binary: str, root: Path, scratch: Path) -> None:
    commands = {"cat": ["sh", "-c", "find pitfalls -name '*.md' -exec cat {} +"], "pitfall check": [binary, "check"]}
    if peer := os.environ.get("PEER"):
        (scratch / "frontmatter").mkdir()
        for path in root.glob("pitfalls/*/*.md"):
            (scratch / "frontmatter" / f"{path.stem}.yaml").write_bytes(path.read_bytes().split(b"---\n")[1])
        commands["jsonschema validate"] = [peer, "validate", str(PROJECT / "schemas/pitfall.schema.json"), str(scratch / "frontmatter")]
    else:
        print("PEER is not set, so jsonschema is not timed")
    compare(commands, root, 11)
    if baseline := os.environ.get("BASELINE"):
        compare({"the baseline's check": [baseline, "check"], "pitfall check": [binary, "check"]}, root, 41)


def base(binary: str, root: Path, scratch: Path) -> None:
    clone = Path(shutil.copytree(root, scratch / "clone"))
    # Git reads every file again that is not older than its index.
    time.sleep(1.1)
    for words in (["init", "-qb", "main"], ["add", "-A"], ["commit", "-qm", "base"]):
        subprocess.run(["git", "-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.com", *words], cwd=clone, check=True)
    subprocess.run([binary, "new", "--title", "One more entry", "--category", "area-00"], cwd=clone, check=True, capture_output=True)
    compare({"pitfall check": [binary, "check", "--draft"], "with --base, one new entry": [binary, "check", "--draft", "--base", "main"]}, clone, 11)


def build(binary: str, root: Path, scratch: Path) -> None:
    out = scratch / "site"
    compare({"pitfall build": [binary, "build", "--out", str(out)]}, root, 3, lambda: shutil.rmtree(out, ignore_errors=True))
    print(f"largest page: {max(page.stat().st_size for page in out.rglob('*.html')) / 1024:.0f} KiB")


def write_log(path: Path, error: str) -> None:
    """A failed CI run of 10 MB, with timestamps and colour. One line in fifty is an error of its own."""
    rng = random.Random(1)
    words = re.findall(r"[a-z]{3,}", (PROJECT / "docs/rules.md").read_text(encoding="utf-8"))
    lines: list[str] = []
    size = 0
    while size < 10_000_000:
        label = "\x1b[31merror\x1b[0m:" if len(lines) % 50 == 0 else "\x1b[32mCompiling\x1b[0m"
        lines.append(f"2026-03-04T10:00:00.{len(lines):07}Z {label} {' '.join(rng.choices(words, k=7))}")
        size += len(lines[-1]) + 1
    path.write_text("\n".join([*lines, f"error: {json.loads(error)}", "Process completed with exit code 1."]), encoding="utf-8")


def search(binary: str, root: Path, scratch: Path) -> None:
    texts = [path.read_text(encoding="utf-8") for path in sorted(root.glob("pitfalls/*/*.md"))[:300]]
    symptoms = [re.findall(r"symptoms:\n  - (.*)", text)[0] for text in texts]
    frames = 'Traceback (most recent call last):\n  File "/srv/app/main.py", line 12, in run\n    client.send(request)\n'
    os.environ["PITFALL_CACHE"] = str(scratch / "cache")
    lookup = [binary, "search", frames + symptoms[0]]
    compare({"grep -rF": ["grep", "-rF", symptoms[0], "pitfalls"], "pitfall search": lookup}, root, 21)
    compare({"with an empty cache": lookup}, root, 5, lambda: shutil.rmtree(scratch / "cache"))
    write_log(scratch / "build.log", symptoms[0])
    compare({"with a log of 10 MB": ["sh", "-c", f'"$0" search --strong - < {scratch}/build.log', binary]}, root, 5)
    with subprocess.Popen([binary, "mcp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def ask(method: str, params: dict[str, object]) -> float:
            assert server.stdout
            start = time.perf_counter()
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
            assert '"isError":true' not in server.stdout.readline()
            return time.perf_counter() - start

        ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}})
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin, flush=True)
        times = [ask("tools/call", {"name": "search_pitfalls", "arguments": {"query": frames + symptom}}) for symptom in symptoms]
    print(f"warm query, whole MCP round trip: median {statistics.median(times) * 1000:.2f} ms")


def advice(binary: str, root: Path, scratch: Path) -> None:
    """The hook and the wrapper, in an application whose one source is the registry."""
    app = scratch / "app"
    subprocess.run(["git", "init", "-q", str(app)], check=True)
    for variable in ("PITFALL_CACHE", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        os.environ[variable] = str(scratch / variable)
    subprocess.run([binary, "source", "add", "bench", str(root)], cwd=app, check=True, capture_output=True)
    first = min(root.glob("pitfalls/*/*.md")).read_text(encoding="utf-8")
    symptom = json.loads(re.findall(r"symptoms:\n  - (.*)", first)[0])
    frames = 'Traceback (most recent call last):\n  File "/srv/app/main.py", line 12, in run\n    client.send(request)\n'
    commands = {"grep -rF": ["grep", "-rF", symptom, str(root / "pitfalls")]}
    inputs = {}
    for name, error in (("hook, a known error", symptom), ("hook, an unknown error", "the ledger is sealed for this quarter")):
        # With no conversation, the hook gives its advice every time.
        event = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "python3 main.py"}}
        inputs[name] = json.dumps(event | {"error": f"Exit code 1\n{frames}RuntimeError: {error}"}).encode()
        commands[name] = [binary, "hook"]
        reply = subprocess.run(commands[name], cwd=app, input=inputs[name], capture_output=True, check=True).stdout
        assert bool(reply) == (error == symptom), name
    compare(commands, app, 41, inputs=inputs)
    compare({"true": ["true"], "pitfall run -- true": [binary, "run", "--", "true"]}, app, 101)


def reproduce(binary: str, _: Path, scratch: Path) -> None:
    """What the sandbox and the matcher cost for each entry, with scripts that do next to nothing, on one thread."""
    root = scratch / "reproduced"
    make_registry(root, 100)
    for path in root.glob("pitfalls/*/*.md"):
        fields = path.read_text(encoding="utf-8").split("\n---\n")[0]
        symptom = re.findall(r"symptoms:\n  - (.*)", fields)[0]
        blocks = f"```sh setup\n: > made\n```\n```sh fails\necho {symptom}\n```\n```sh works\ntest -f made\n```\n"
        path.write_text(f"{fields}\n---\n{blocks}", encoding="utf-8")
    start = time.perf_counter()
    ran = subprocess.run([binary, "reproduce"], cwd=root, env=os.environ | {"RAYON_NUM_THREADS": "1"}, capture_output=True, text=True, check=True)
    assert ran.stdout.endswith("100 hold.\n"), ran.stdout[-200:]
    print(f"{(time.perf_counter() - start) * 10:.0f} ms for each entry")


def report(number: int) -> bytes:
    """A request with a report whose error and fingerprint no other number gives."""
    name = "".join(chr(ord("k") + int(digit)) for digit in str(number))
    body = EXAMPLE_REPORT.replace(b"client_setup", name.encode()).replace(b"createClient", f"load_{name}_data".encode())
    return b"POST /reports HTTP/1.1\r\nHost: bench\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


async def flood(port: int, requests: list[bytes]) -> list[float]:
    async def lane(share: list[bytes]) -> list[float]:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        times = []
        for request in share:
            start = time.perf_counter()
            writer.write(request)
            assert (await reader.readuntil(b"}")).startswith(b"HTTP/1.1 202")
            times.append(time.perf_counter() - start)
        writer.close()
        return times

    lanes = await asyncio.wait_for(asyncio.gather(*(lane(requests[first::32]) for first in range(32))), 590)
    return [seconds for times in lanes for seconds in times]


def served_registry(root: Path, config: str) -> str:
    """Commits a small registry, and gives the commit."""
    make_registry(root, 50)
    (root / ".github").mkdir()
    (root / ".github/pitfall.yml").write_text("serve: {reports_per_minute: 100000000}\n" + config)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "base"]):
        subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", *words], cwd=root, check=True)
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True).strip()


def start_server(binary: str, root: Path, options: Command, variables: dict[str, str]) -> tuple[subprocess.Popen[bytes], int]:
    """A running `pitfall serve`, and its port."""
    log = root.with_suffix(".log")
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--spool", str(root.with_suffix(".db")), *options]
    server = subprocess.Popen(command, cwd=root, stderr=log.open("w"), env=os.environ | variables)
    while not (ports := re.findall(r"127.0.0.1:(\d+)", log.read_text())):
        assert server.poll() is None, log.read_text()
        time.sleep(0.1)
    return server, int(ports[0])


def serve(binary: str, _: Path, scratch: Path) -> None:
    served_registry(scratch / "served", "")
    server, port = start_server(binary, scratch / "served", [], {})
    try:
        start = time.perf_counter()
        times = sorted(asyncio.run(flood(port, [report(0)] * 20_000)))
        rate = len(times) / (time.perf_counter() - start)
    finally:
        server.terminate()
    memory = mebibytes(os.wait4(server.pid, 0)[2].ru_maxrss)
    print(f"{len(times)} reports: {rate:.0f} a second, p99 {times[len(times) * 99 // 100] * 1000:.1f} ms, {memory:.0f} MiB")


def start_github(commit: str, calls: list[str]) -> str:
    """Serves as much of GitHub as a server that opens no draft asks for, and gives the address."""
    answers = {"": {"default_branch": "main", "full_name": "bench/registry"}, "/git/ref/heads/main": {"object": {"sha": commit}}}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            calls.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answers.get(self.path.removeprefix("/repos/bench/registry"), [])).encode())

        def log_message(self, *_: object) -> None:
            pass

    github = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=github.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{github.server_port}"


def cpu_seconds(pid: int) -> float:
    stat = Path(f"/proc/{pid}/stat")
    if stat.exists():
        return sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")
    minutes, seconds = subprocess.check_output(["ps", "-o", "time=", "-p", str(pid)], text=True).split(":")
    return int(minutes) * 60 + float(seconds)


def wait_until_held(spool: sqlite3.Connection, count: int) -> None:
    """Waits until the worker has looked at every report, and holds that so many different ones are pending."""
    query = "SELECT count(DISTINCT problem), count(*) - count(result) FROM reports WHERE state = 'pending'"
    while True:
        problems, unseen = spool.execute(query).fetchone()
        assert problems == count, f"{problems} problems wait"
        if not unseen:
            return
        time.sleep(1)


def multiply(spool: sqlite3.Connection, count: int, factor: int) -> None:
    """Copies the first reports as further problems, which is quicker than posting as many."""
    same = "received, fingerprint, wording, report_key, sender, state, not_before, result"
    for offset in range(count, count * factor, count):
        with spool:
            spool.execute(
                f"INSERT INTO reports (number, id, problem, turn, {same}) "
                f"SELECT number + {offset}, id || '-{offset}', problem || '-{offset}', turn + {offset}, {same} FROM reports WHERE number <= {count}"
            )
            spool.execute(f"INSERT INTO observations SELECT number + {offset}, json FROM observations WHERE number <= {count}")


def idle(binary: str, _: Path, scratch: Path) -> None:
    """What a server costs while 150,000 different reports wait for the cap on open drafts."""
    calls: list[str] = []
    commit = served_registry(scratch / "idle", "intake: {max_open_drafts: 0}")
    variables = {"GITHUB_API_URL": start_github(commit, calls), "GITHUB_TOKEN": "bench"}
    server, port = start_server(binary, scratch / "idle", ["--repo", "bench/registry"], variables)
    try:
        start = time.perf_counter()
        count = len(asyncio.run(flood(port, [report(number) for number in range(3_000)])))
        with contextlib.closing(sqlite3.connect(scratch / "idle.db")) as spool:
            wait_until_held(spool, count)
            print(f"{count} reports taken and held in {time.perf_counter() - start:.0f} s, with {len(calls)} calls", flush=True)
            multiply(spool, count, 50)
            wait_until_held(spool, 150_000)
        calls.clear()
        before = cpu_seconds(server.pid)
        time.sleep(180)
        print(f"three idle minutes: {len(calls)} calls, {cpu_seconds(server.pid) - before:.2f} s of CPU")
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (check, base, search, advice, reproduce, build, serve, idle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(benchmarks)}; all by default")
    parser.add_argument("--bin", type=Path, default=PROJECT / "target/release/pitfall")
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--registry", type=Path, help="use this registry instead of making one")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = args.registry or Path(folder, "registry")
        if not args.registry:
            make_registry(root, args.entries)
        for name in args.names or benchmarks:
            print(f"== {name}", flush=True)
            benchmarks[name](str(args.bin.resolve()), root, Path(folder))


if __name__ == "__main__":
    main()
