#!/usr/bin/env python3
"""Times a save until `mote view` shows it, on a display of its own (Xvfb).

Usage: reload_latency.py MOTE [CASE...]
Each effect gets one more emitter, a square whose colour each save changes.
"""
import mmap
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

ROOT = pathlib.Path(__file__).parent.parent
SAVES = 15
WIDTH, HEIGHT = 1280, 720
MARKER = """<Emitter name="marker"><Burst count="1" cycles="forever" interval="1"/><KillAge age="1.5"/>
  <InitSize size="{size}"/><Init name="position" value="0 {height} 0"/><InitColor color="{color}"/>
  <Billboard texture="builtin:square" layer="9" depthTest="false">{steps}</Billboard></Emitter></Effect>"""
GREEN, MAGENTA = "#0f0", "#f0f"


class Case(NamedTuple):
    file: str
    time: float
    height: float = 2  # of what the camera faces, from four times as far
    options: tuple[str, ...] = ()
    steps: str = ""  # of the square's pixel program, with a new number at each save


CASES = {
    "torch": Case("effects/torch.xml", 1),
    "campfire": Case("effects/campfire.xml", 1),
    "grenade": Case("effects/grenade.xml", 1),
    "staged": Case("effects/grenade.xml", 1, options=("--hdr", "--light=day", "--figure", "--wall")),
    "pixels": Case("effects/grenade.xml", 1, steps='<Pixel alpha="{} + uv.x"/>'),
    "fountain": Case("bench/workloads/fountain.xml", 50),
    "sorted": Case("bench/workloads/fountain_sorted.xml", 50),
    "cued": Case("bench/workloads/fountain.xml", 50, options=("--restart=1",)),
    "fireworks": Case("bench/workloads/fireworks.xml", 50, height=45),
}


def await_color(screen: mmap.mmap, color: str) -> None:
    """The square is somewhere on the picture's middle row. The file ends with the pixels: blue, green, red, unused."""
    row = len(screen) - 4 * WIDTH * (HEIGHT - 342)
    wanted = bytes((0, 255, 0) if color == GREEN else (255, 0, 255))
    deadline = time.monotonic() + 60
    while True:
        pixels = screen[row:row + 4 * WIDTH]
        if any(all(abs(a - b) < 64 for a, b in zip(pixels[at:at + 3], wanted)) for at in range(4 * 300, 4 * WIDTH, 4 * 12)):
            return
        if time.monotonic() > deadline:
            sys.exit("the save did not show")
        time.sleep(0.003)


def measure(mote: str, case: Case, file: pathlib.Path, screen: mmap.mmap, *options: str) -> str:
    source = file.read_text()

    def save(color: str) -> None:
        marker = MARKER.format(size=case.height / 4, height=case.height, color=color, steps=case.steps.format(1 + time.monotonic() % 9))
        file.with_suffix(".new").write_text(source.replace("</Effect>", marker))
        file.with_suffix(".new").rename(file)

    save(MAGENTA)
    seconds = []
    view = [f"--eye=0,{case.height},{4 * case.height}", f"--look=0,{case.height},0", f"--time={case.time}"]
    with subprocess.Popen([mote, "view", str(file), *view, *case.options, *options]) as viewer:
        try:
            await_color(screen, MAGENTA)
            for index in range(SAVES):
                color = (GREEN, MAGENTA)[index % 2]
                time.sleep(0.1 + 0.073 * index)  # so that saves fall in each stage of a picture's making
                start = time.monotonic()
                save(color)
                await_color(screen, color)
                seconds.append(time.monotonic() - start)
        finally:
            viewer.terminate()
    file.write_text(source)
    return f"{1000 * statistics.median(seconds):.0f} (at most {1000 * max(seconds):.0f})"


def main(mote: str, *names: str) -> None:
    if not shutil.which("Xvfb"):
        sys.exit("Xvfb is not installed; Debian's package is xvfb")
    if not CASES.keys() >= set(names):
        sys.exit("the cases are " + ", ".join(CASES))
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("effects", "bench/workloads"):
            shutil.copytree(ROOT / folder, pathlib.Path(scratch, folder))
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-fbdir", scratch, "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
                with open(pathlib.Path(scratch, "Xvfb_screen0"), "rb") as dump:
                    screen = mmap.mmap(dump.fileno(), 0, access=mmap.ACCESS_READ)
                print("Median ms from a save to the screen")
                for name in names or CASES:
                    case = CASES[name]
                    file = pathlib.Path(scratch, case.file)
                    paused, playing = measure(mote, case, file, screen, "--paused"), measure(mote, case, file, screen)
                    print(f"{name:14} paused {paused:20} playing {playing}", flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
