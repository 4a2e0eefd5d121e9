"""Fails on a dependency that the source never names, or whose licence is not one that an MIT binary can carry."""

import json
import re
import subprocess
import sys
from pathlib import Path

ALLOWED = {
    "0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0", "CDLA-Permissive-2.0", "ISC", "MIT", "MIT-0",
    "MPL-2.0", "Unicode-3.0", "Unlicense", "Zlib",
}


def is_allowed(expression: str) -> bool:
    """Each licence becomes 1 or 0, and the SPDX expression is then reduced from its innermost brackets."""
    plain = re.sub(r" WITH \S+?(?=[ )]|$)", "", expression.replace("/", " OR "))
    text = "(" + re.sub(r"[\w.+-]+", lambda word: word[0] if word[0] in ("AND", "OR") else str(int(word[0] in ALLOWED)), plain) + ")"
    while "(" in text:
        text = re.sub(r"\(([^()]*)\)", lambda group: str(int(any("0" not in choice for choice in group[1].split("OR")))), text)
    return text == "1"


def main() -> None:
    assert is_allowed("(MIT OR GPL-3.0) AND ISC") and not is_allowed("MIT AND GPL-3.0")
    command = ["cargo", "metadata", "--locked", "--all-features", "--format-version", "1"]
    packages = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["packages"]
    problems = [f"{p['name']} has the licence {p['license']}" for p in packages if not is_allowed(p["license"] or "none")]
    for dependency in next(p for p in packages if p["name"] == "pitfall")["dependencies"]:
        files = [*Path("src").rglob("*.rs"), *(Path("tests/it").rglob("*.rs") if dependency["kind"] else [])]
        if not any(dependency["name"].replace("-", "_") + "::" in file.read_text(encoding="utf-8") for file in files):
            problems.append(f"{dependency['name']} is never used")
    if problems:
        sys.exit("\n".join(problems))
    print(f"{len(packages)} packages have usable licences, and every dependency is used")


if __name__ == "__main__":
    main()
