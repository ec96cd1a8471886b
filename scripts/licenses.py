"""Writes the licences of the crates that are linked into the library to the file named."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"]
LICENSE_FILE = re.compile(r"licen[cs]e|copying|notice|copyright", re.IGNORECASE)
RULE = "\n" + "=" * 100 + "\n"


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments], text=True)


def linked_crates() -> set[str]:
    """Each as `name vVERSION`. Macros and build scripts leave no code of their own in the jar."""
    tree = cargo(
        *["tree", "--package=pigiron-bridge", "--edges=normal,no-proc-macro", "--prefix=none"],
        *[f"--target={target}" for target in TARGETS],
    )
    return {" ".join(line.split()[:2]) for line in tree.splitlines()}


def main(output: Path) -> None:
    linked = linked_crates()
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    index = ["The Rust standard library: MIT OR Apache-2.0"]
    crates_by_text: defaultdict[str, list[str]] = defaultdict(list)
    for package in json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]:
        crate = f"{package['name']} v{package['version']}"
        if crate not in linked or package["source"] is None:
            continue
        index.append(f"{crate}: {package['license']} ({package['repository']})")
        for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if file.is_file() and LICENSE_FILE.search(file.name):
                crates_by_text[file.read_text("utf-8", "replace").strip()].append(crate)
    sections = ["Pigiron's native library contains:\n\n" + "\n".join(index)]
    sections += [f"From {', '.join(crates)}:\n\n{text}" for text, crates in crates_by_text.items()]
    output.write_text(RULE.join(section + "\n" for section in sections), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
