#!/usr/bin/env python3
"""Times a save until `mote view` shows it, on a display of its own (Xvfb).

Usage: reload_latency.py MOTE [EFFECT...], with names from the gallery.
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

SAVES = 15
MARKER = """<Emitter name="marker"><Burst count="1" cycles="forever" interval="1"/><KillAge age="1.5"/>
  <InitSize size="0.5"/><Init name="position" value="-3 4 0"/><InitColor color="{}"/>
  <Billboard texture="builtin:square"/></Emitter></Effect>"""
GREEN, MAGENTA = "#0f0", "#f0f"


def await_color(screen, color):
    """Looks at the square's middle. The file ends with 1280 by 720 pixels: blue, green, red, unused."""
    pixel = len(screen) - 4 * (1280 * (720 - 160) - 508)
    deadline = time.monotonic() + 30
    while (screen[pixel + 1] - screen[pixel]) * (1 if color == GREEN else -1) < 100:
        if time.monotonic() > deadline:
            sys.exit("the save did not show")
        time.sleep(0.002)


def measure(mote, file, screen, options):
    source = file.read_text()

    def save(name):
        file.with_suffix(".new").write_text(source.replace("</Effect>", MARKER.format(name)))
        file.with_suffix(".new").rename(file)

    save(MAGENTA)
    seconds = []
    with subprocess.Popen([mote, "view", file, "--eye=0,2,8", "--look=0,2,0", "--time=1", *options]) as viewer:
        try:
            await_color(screen, MAGENTA)
            for index in range(SAVES):
                name = (GREEN, MAGENTA)[index % 2]
                time.sleep(0.4 + 0.013 * index)  # out of step with the frames
                start = time.monotonic()
                save(name)
                await_color(screen, name)
                seconds.append(time.monotonic() - start)
        finally:
            viewer.terminate()
    file.write_text(source)
    return f"{1000 * statistics.median(seconds):.0f} (at most {1000 * max(seconds):.0f})"


def main(mote, *names):
    if not shutil.which("Xvfb"):
        sys.exit("Xvfb is not installed; Debian's package is xvfb")
    with tempfile.TemporaryDirectory() as scratch:
        effects = shutil.copytree(pathlib.Path(__file__).parent.parent / "effects", pathlib.Path(scratch, "effects"))
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-fbdir", scratch, "-noreset", "-screen", "0", "1280x720x24"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
                with open(pathlib.Path(scratch, "Xvfb_screen0"), "rb") as dump:
                    screen = mmap.mmap(dump.fileno(), 0, access=mmap.ACCESS_READ)
                print("Median ms from a save to the screen")
                for name in names or ("torch", "campfire", "grenade", "fountain"):
                    paused, playing = (measure(mote, effects / f"{name}.xml", screen, each) for each in (["--paused"], []))
                    print(f"{name:14} paused {paused:20} playing {playing}")
            finally:
                server.terminate()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
