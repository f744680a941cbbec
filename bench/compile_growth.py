#!/usr/bin/env python3
"""Measures how the compiler's CPU time and peak memory grow, and what the worst files cost.

Usage: compile_growth.py MOTE [CASE...], with any part of a case's name.
Each run is `mote check` in 1 GiB of address space. Fails if one crashes, runs out of memory, takes
over 5 s of CPU time, or does not end as its case says.
"""
import os
import pathlib
import re
import resource
import subprocess
import sys
import tempfile

GALLERY = pathlib.Path(__file__).resolve().parent.parent / "effects"
MEMORY = 1 << 30
SECONDS = 5
MIB = 1 << 20


def each(count, text):
    """`text` for each number below `count`; in it, {i} is that number and {j} the next."""
    return "".join(text.format(i=i, j=i + 1) for i in range(count))


def effect(ops="", declarations=""):
    return f"<Effect>{declarations}<Emitter name='e'>{ops}</Emitter></Effect>"


def grenades(copies):
    """The gallery's largest effect, with its emitters repeated under new names."""
    text = (GALLERY / "grenade.xml").read_text()
    emitters = "".join(re.findall(r"<Emitter.*?</Emitter>", text, re.DOTALL))
    named = re.compile(r'(<Emitter name="| emitter=")')
    more = "".join(named.sub(rf"\g<1>n{i}", emitters) for i in range(copies - 1))
    return text.replace("</Effect>", more + "</Effect>")


def doubling(ops, declarations="", levels=30):
    """Templates that each use the next one twice."""
    uses = each(levels, "<Template name='t{i}'><Use template='t{j}'/><Use template='t{j}'/></Template>")
    return effect("<Use template='t0'/>", f"{declarations}{uses}<Template name='t{levels}'>{ops}</Template>")


def balanced(levels, leaf):
    return leaf if levels == 0 else "({0}+{0})".format(balanced(levels - 1, leaf))


def delay_line(count):
    """Attributes that each take the next one's value a step later."""
    return (each(count, "<Attribute name='a{i}'/>") + f"<Attribute name='a{count}' value='0 .. 1'/>"
            + each(count, "<Set name='a{i}' value='a{j}'/>") + f"<Set name='a{count}' value='a{count} + 1'/>")


def with_mesh(text, uses=1):
    return {"fx.xml": effect("<InitMesh mesh='m.obj'/>" * uses), "m.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + text}


def family(emits):
    return "<Effect>" + "".join(
        f"<Emitter name='e{i}'><Spawn/>" + (f"<Emit on='death' emitter='e{i + 1}'/>" * emits if i < 255 else
                                            "<Emit on='death' emitter='e0' maxDepth='64'/>") + "</Emitter>"
        for i in range(256)) + "</Effect>"


# Valid at each size.
GROWTH = {
    "grenades": ((1, 10, 25), grenades),
    "forces": ((1000, 10000), lambda n: effect(each(n, "<ForceField force='vec3(age, {i}, 0)'/>"))),
    "curves": ((2000, 20000), lambda n: effect(each(n, "<SizeAge size='0: 1; 1: {i}'/>"))),
    "reads of size": ((2000, 20000), lambda n: effect(each(n, "<KillIf test='size.x > {i}'/>"))),
    "attribute reads": ((2000, 20000), lambda n: effect(
        each(n, "<Init name='size' value='size + a'/>") + "<Attribute name='a' value='0 .. 1'/>")),
    "lets": ((9000, 90000), lambda n: effect("", each(n, "<Let name='a{i}' value='{i}'/>"))),
    "emits": ((100, 1000), lambda n: effect(
        each(10 * n, "<ForceField force='age + {i}'/>")
        + each(n, "<Emit on='alive' emitter='e' rate='1 .. {j}' maxDepth='1'/>") + "<Spawn/>")),
    "delay line": ((12, 120), lambda n: effect(
        delay_line(n - 10) + each(100 * n, "<Set name='size' value='size + a0 * {i}'/>"))),
    "triangles": ((100000, 1000000), lambda n: with_mesh("f 1 2 3\n" * n)),
}

# What the first line of diagnostics must say; nothing for a file that is just inside the limits.
WORST = {
    "a huge file": ("MiB", lambda: effect(" " * 60 * MIB)),
    "elements": ("elements", lambda: effect("<a/>" * (2 * MIB - 20))),
    "open elements": ("still open", lambda: "<a>" * (2 * MIB)),
    "attributes": ("attributes", lambda: effect("<Spawn " + each(700000, "a{i}='' ") + "/>")),
    "errors on a long line": ("unknown", lambda: effect(" " * 7 * MIB + "<Spwan/>" * 90000)),
    "near misses": ("unknown", lambda: doubling(
        f"<InitSize size='{'n' * 60}'/>", each(50000, "<Let name='" + "n" * 55 + "{i}' value='1'/>"), 13)),
    "a long value": ("a value", lambda: effect("<InitSize size='" + "1 " * 3 * MIB + "'/>")),
    "doubling templates": ("elements", lambda: doubling("<InitSize size='1'/>")),
    "doubling text": ("MiB", lambda: doubling(f"<InitSize size='{balanced(15, '1')}'/>")),
    "a long Let, often": ("MiB", lambda: effect(
        "<InitSize size='a'/>" * 50000, f"<Let name='a' value='{'(' * 200}1{')' * 200}'/>")),
    "a chain of Lets": ("deep", lambda: effect(
        "<InitSize size='a0(1)'/>", each(90000, "<Let name='a{i}' value='a{j}'/>"))),
    "factors times reads": ("ops", lambda: effect(
        "<SizeAge size='age'/>" * 40000 + "<KillIf test='size > 1'/>" * 40000)),
    "ops in all emitters": ("ops", lambda: f"<Effect><Let name='a' value='{balanced(14, 'age')}'/>"
                            + "<Emitter><KillIf test='a > 1'/></Emitter>" * 256 + "</Effect>"),
    "nearly too many ops": ("", lambda: "<Effect>" + ("<Emitter>" + each(
        170, "<Set name='size' value='sin(size * age + {i})'/>") + "</Emitter>") * 250 + "</Effect>"),
    "ops that follow the time": ("ops", lambda: "<Effect>" + ("<Emitter>" + each(
        5, "<KillIf test='sin((time + age + {i})" + " * age" * 135 + ") > 1'/>") + "</Emitter>") * 250 + "</Effect>"),
    "a long name in every range": ("", lambda: f"<Effect><Param name='{'n' * 1000}' value='1'/>" + (
        f"<Emitter><Attribute name='a' value='{'n' * 1000}'/>" + "<Set name='a' value='a+a+a+a+a+a+a+a+a'/>" * 2000
        + "<KillIf test='a > 1'/></Emitter>") * 10 + "</Effect>"),
    "a large inheritance, often": ("floats", lambda: effect(
        each(128, "<Attribute name='a{i}' value='vec4(0 .. 1)'/>") + "<Emit on='alive' rate='1' emitter='c'/>" * 1024
        + "</Emitter><Emitter name='c'>" + each(128, "<Init name='color' value='color + parent.a{i}'/>"))),
    "a padded name, often": ("", lambda: effect(
        f"<Attribute name='a{' ' * 500000}'/>" + "<Init name='size' value='a'/>" * 60000)),
    "the ends of many beams": ("ops", lambda: effect(
        "<Beam to='1'/>" * 60000 + "<Emit on='death' emitter='c'/>" * 1024
        + "</Emitter><Emitter name='c'>" + "<Init name='velocity' value='parent.from'/>" * 9000)),
    "the largest family": ("", lambda: family(4)),
    "flipbooks": ("frames", lambda: "<Effect>" + ("<Emitter><Billboard tiles='256 256'/>" + each(
        64, "<Variant frames='65000-{i}'/>") + "</Emitter>") * 256 + "</Effect>"),
    "one mesh, often": ("", lambda: with_mesh("f 1 2 3\n" * 500000, 5000)),
    "faces": ("triangles", lambda: with_mesh("f 1 2 3\n" * 8000000)),
    "one face": ("corners", lambda: with_mesh("f" + " 1 2 3" * 300000)),
    "vertices": ("vertices", lambda: with_mesh("v 0 0 0\n" * 8000000)),
    "groups": ("", lambda: with_mesh("g a\nf 1 2 3\n" * 1000000)),
}


def write(folder, files):
    for name, text in (files if isinstance(files, dict) else {"fx.xml": files}).items():
        (folder / name).write_text(text)


def limit():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS + 1, SECONDS + 1))


def run(mote, name, make, refusal):
    """Prints a row, and returns whether the run ended as it should."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = pathlib.Path(temporary)
        # A child's peak starts from its parent's, so another process makes the files.
        if os.fork() == 0:
            write(folder, make())
            os._exit(0)
        os.wait()
        size = sum(file.stat().st_size for file in folder.iterdir())
        (folder / "lib").symlink_to(GALLERY / "lib")
        with open(folder / "log", "w+", errors="replace") as log:
            child = subprocess.Popen([mote, "check", "fx.xml"], cwd=folder, stdout=subprocess.DEVNULL,
                                     stderr=log, preexec_fn=limit)
            _, status, usage = os.wait4(child.pid, 0)
            log.seek(0)
            message = next((line.split("error: ")[1] for line in log if "error: " in line), "").strip()
    status = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    good = seconds <= SECONDS and status == (1 if refusal else 0) and refusal in message
    print(f"{name:28} {size:10,} B {seconds:7.3f} s {usage.ru_maxrss / 1024:5.0f} MiB  "
          f"{'' if good else f'FAILED ({status}) '}{message[:70]}", flush=True)
    return good


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    mote = os.path.abspath(sys.argv[1])
    cases = [(f"{name} × {size}", lambda make=make, size=size: make(size), "")
             for name, (sizes, make) in GROWTH.items() for size in sizes]
    cases += [(name, make, refusal) for name, (refusal, make) in WORST.items()]
    results = [run(mote, *case) for case in cases if any(part in case[0] for part in sys.argv[2:] or [""])]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
