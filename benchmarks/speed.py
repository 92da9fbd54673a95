"""Times `asymmetry check` on a folder of skills, as ratios to work that it cannot avoid.

Run it with the Python in which asymmetry is installed. docs/performance.md gives the method.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

CHECK = [sys.executable, "-m", "asymmetry", "check", "--no-config", "--format", "json"]
IMPORT_ONLY = [
    sys.executable,
    "-c",
    "import lark, markdown_it, networkx, typer; from pydantic import BaseModel",
]
PARSE_ONLY = [
    sys.executable,
    "-c",
    """
import sys
from pathlib import Path
from markdown_it import MarkdownIt

parser = MarkdownIt("commonmark").enable("table")
for file in Path(sys.argv[1]).rglob("SKILL.md"):
    parser.parse(file.read_text("utf-8", "replace"))
""",
]
SINGLE_SKILLS = 9


def run(*command: str | Path) -> tuple[float, bytes]:
    """Seconds on the wall clock, and the output. A run that fails ends the benchmark."""
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    elapsed = time.perf_counter() - began
    if done.returncode not in (0, 1) or b"Traceback" in done.stderr:  # 1 is a failed gate
        sys.exit(f"a timed command failed:\n{done.stderr.decode(errors='replace')}")
    return elapsed, done.stdout


def show(label: str, pairs: list[tuple[float, float]]) -> None:
    """Each pair is our time, and that of the baseline that ran beside it."""
    ratios = [ours / baseline for ours, baseline in pairs]
    seconds = statistics.median(ours for ours, _ in pairs)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"{label:<10}{seconds:7.2f} s  {statistics.median(ratios):.2f}x  ({spread})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for SKILL.md files")
    parser.add_argument("--rounds", type=int, default=3, help="how often to time the whole folder")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.rglob("SKILL.md"))
    if not files:
        parser.error(f"{arguments.folder} holds no SKILL.md")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Both sides start with their bytecode cached.
    run(*CHECK, files[0])
    run(*IMPORT_ONLY)
    one_core, two_cores = [], []
    for _ in range(arguments.rounds):
        serial, report = run(*CHECK, "--jobs", "1", arguments.folder)
        baseline, _ = run(*PARSE_ONLY, arguments.folder)
        parallel, same_report = run(*CHECK, "--jobs", "2", arguments.folder)
        if report != same_report:
            sys.exit("the report depends on --jobs")
        one_core.append((serial, baseline))
        two_cores.append((parallel, baseline))
    sample = files[:: max(len(files) // SINGLE_SKILLS, 1)][:SINGLE_SKILLS]

    print(f"skills analysed: {len(json.loads(report)['skills']):,}; files parsed: {len(files):,}")
    show("one core", one_core)
    show("two cores", two_cores)
    show("one skill", [(run(*CHECK, file)[0], run(*IMPORT_ONLY)[0]) for file in sample])


if __name__ == "__main__":
    main()
