"""Has another compiler read the sources of a build, with that build's definitions and include folders.
Usage: compile_only.py BUILD COMPILER [FLAG...]
"""
import concurrent.futures
import json
import os
import pathlib
import re
import shlex
import subprocess
import sys

# The libraries that a game does not ship, the program, and a game's view of the public headers.
TARGETS = re.compile(r"/(mote|mote_(compiler|images|importers|tools|view\w*|edit\w*|shader_export|render_gl|c_objects|threads|game_Simd))\.dir/")


def errors_in(unit):
    words = shlex.split(unit["command"])
    flags = [word for before, word in zip([""] + words, words)
             if word.startswith(("-D", "-I", "-isystem", "-std=")) or before == "-isystem"]
    run = subprocess.run([*sys.argv[2:], *flags, "-fsyntax-only", "-w", unit["file"]], capture_output=True, text=True)
    return f"{unit['file']}:\n{run.stderr}" if run.returncode else ""


units = [unit for unit in json.loads(pathlib.Path(sys.argv[1], "compile_commands.json").read_text())
         if TARGETS.search(unit["command"])]
with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
    failures = [errors for errors in pool.map(errors_in, units) if errors]
print(*failures, f"{len(units) - len(failures)} of {len(units)} units compile", sep="\n")
sys.exit(bool(failures) or not units)
