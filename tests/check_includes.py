"""Checks that includes run only along the arrows of docs/architecture.md. Usage: check_includes.py"""
import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent
LIBRARIES = ("vm", "compiler", "runtime", "render_gl", "capi")

# Whose public headers each folder may include, besides its own, and whose private ones.
PUBLIC = {"vm": (), "compiler": ("vm",), "runtime": ("vm",), "render_gl": ("runtime", "vm"),
          "capi": LIBRARIES, "tools": LIBRARIES[:-1], "examples": LIBRARIES}
PRIVATE = {"vm": (), "compiler": ("vm",), "runtime": ("vm",), "render_gl": ("runtime",),
           "capi": ("vm",), "tools": LIBRARIES[:-1], "examples": ()}

# What each folder knows nothing of.
XML, FILES, GL, THREADS = r"pugixml|fmt/", r"filesystem$|[fi]o?stream$|cstdio$", r"E?GL|imgui", r"thread$|mutex$|chrono$"
UNKNOWN = {"vm": (XML, FILES, GL, THREADS), "runtime": (XML, FILES, GL, THREADS), "compiler": (GL,),
           "render_gl": (XML, FILES, THREADS, r"EGL|GLFW")}
EXCEPTIONS = {"runtime/src/thread_pool.cpp": THREADS}  # a library of its own


def fault_in(file, header):
    folder = file.parts[0]
    owner = next((each for each in LIBRARIES if (ROOT / each / "include" / header).is_file()), None)
    if owner:
        return None if owner in (folder, *PUBLIC[folder]) else f"{folder} may not use {owner}"
    if ".." in header:
        return "headers are named from the root"
    if (ROOT / header).is_file():
        owner = header.split("/")[0]
        if "include" in file.parts:
            return "a public header may not include a private one"
        return None if owner in (folder, *PRIVATE[folder]) else f"{folder} may not use the inside of {owner}"
    unknown = set(UNKNOWN.get(folder, ())) - {EXCEPTIONS.get(file.as_posix())}
    return f"{folder} knows nothing of this" if any(re.match(each, header) for each in unknown) else None


def main():
    assert fault_in(pathlib.Path("vm/src/a.cpp"), "mote/world.hpp")
    assert fault_in(pathlib.Path("runtime/src/a.cpp"), "fstream")
    assert fault_in(pathlib.Path("examples/a.cpp"), "vm/src/pools.hpp")
    checked, faults = 0, 0
    for folder in PUBLIC:
        for path in sorted((ROOT / folder).rglob("*.[ch]*")):
            file = path.relative_to(ROOT)
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if match := re.match(r'\s*#\s*include\s*[<"](.+?)[>"]', line):
                    checked += 1
                    if fault := fault_in(file, match[1]):
                        print(f"{file}:{number}: error: {match[1]}: {fault}")
                        faults += 1
    print(f"{checked} includes, {faults} against the arrows")
    return faults != 0 or checked == 0


sys.exit(main())
