"""Runs clang-tidy on each file of a build, unless it has passed with the same input before.
Usage: tidy.py BUILD_FOLDER FOLDER_OF_PASSES
"""
import concurrent.futures
import hashlib
import json
import os
import pathlib
import shlex
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent


def fingerprint(entry: dict[str, str], setup: bytes) -> str:
    """Of the command, and of every file that it reads."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    rule = subprocess.check_output([*words[:output], "-M", entry["file"]], cwd=entry["directory"], text=True)
    digest = hashlib.sha256(setup + entry["command"].encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(pathlib.Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def findings(entry: dict[str, str], build: str, passes: pathlib.Path, setup: bytes) -> str:
    stamp = passes / fingerprint(entry, setup)
    if stamp.exists():
        return ""
    result = subprocess.run(["clang-tidy", "-p", build, "--quiet", entry["file"]],
                            capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return result.stdout or result.stderr or f"{entry['file']}: clang-tidy ended with {result.returncode}"
    stamp.touch()
    return ""


def main(build: str, passes: pathlib.Path) -> bool:
    """Returns whether all pass."""
    passes.mkdir(parents=True, exist_ok=True)
    setup = subprocess.check_output(["clang-tidy", "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    entries = json.loads(pathlib.Path(build, "compile_commands.json").read_text(encoding="utf-8"))
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [text for text in pool.map(lambda entry: findings(entry, build, passes, setup), entries) if text]
    print(*failures, f"clang-tidy: {len(failures)} of {len(entries)} files have findings", sep="\n")
    return not failures and len(entries) != 0


sys.exit(0 if main(sys.argv[1], pathlib.Path(sys.argv[2])) else 1)
