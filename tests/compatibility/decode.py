"""A decoder of `.mote` files that goes by docs/bytecode.md and docs/ops.md alone, to show that those
are enough. Usage: decode.py MOTE. It compares what it reads with `mote disasm`.
"""
import pathlib
import re
import struct
import subprocess
import sys
import zlib

HERE = pathlib.Path(__file__).resolve().parent


def read_op_table():
    """For each opcode: its name, the least number of inputs, whether it takes more, and its outputs."""
    def width(operands):
        words = [each.split() for each in operands.split(",") if each.strip() and "…" not in each]
        return sum(int(each[1]) if len(each) == 2 else 1 for each in words)

    rows = re.findall(r"^\| (\d+) \| `(\w+)` \|(.*?)\|(.*?)\|", (HERE / "../../docs/ops.md").read_text(encoding="utf-8"), re.M)
    return {int(code): (name, width(inputs), "…" in inputs, width(outputs)) for code, name, inputs, outputs in rows}


class Decoder:
    def __init__(self, data, ops):
        self.data, self.at, self.ops = data, 0, ops

    def take(self, layout):
        values = struct.unpack_from("<" + layout, self.data, self.at)
        self.at += struct.calcsize("<" + layout)
        return values[0] if len(values) == 1 else values

    def list(self, count_type, read):
        return [read() for _ in range(self.take(count_type))]

    def param(self):
        _name, width, _boolean = self.take("HBB")
        self.take(f"{3 * width}f")

    def curve(self):
        _interpolation, width, keys = self.take("BBH")
        self.take(f"{keys * (1 + width)}f")

    def look(self):
        self.take("HBB4fBBB")
        self.list("B", lambda: self.take("8fHHfB"))

    def stream(self):
        operands = len(self.list("I", lambda: self.take("BH")))
        names = []
        for opcode, inputs in self.list("H", lambda: self.take("BH")):
            name, least, takes_more, outputs = self.ops[opcode]
            assert inputs == least or (takes_more and inputs > least), name
            operands -= inputs + outputs
            names.append(name)
        assert operands == 0
        return names

    def emitter(self):
        self.take("HBBIBHHHH")
        self.list("H", lambda: self.take("H"))
        return [name for _ in range(5) for name in self.stream()]

    def effect(self):
        """Returns its name, and the names of all its instructions."""
        assert self.take("4sIII") == (b"MOTE", 1, len(self.data), zlib.crc32(self.data[16:]))
        strings = self.list("H", lambda: self.take(f"{self.take('H')}s").decode())
        name = strings[self.take("HfBffB")[0]]
        self.list("H", lambda: self.take("f"))
        self.list("H", self.param)
        self.list("H", self.curve)
        self.list("H", lambda: self.list("I", lambda: self.take("10f")))
        self.list("H", lambda: self.list("I", lambda: self.take("f")))
        self.list("H", self.look)
        self.list("B", lambda: self.take("H3f"))
        instructions = sum(self.list("H", self.emitter), [])
        assert self.at == len(self.data)
        return name, instructions


def main(mote):
    files = sorted(HERE.glob("version_1/*.mote"))
    assert files
    for file in files:
        listing = subprocess.check_output([mote, "disasm", file], text=True)
        expected = listing.split()[1], re.findall(r"^    ([A-Z]\w+)", listing, re.M)
        assert Decoder(file.read_bytes(), read_op_table()).effect() == expected, file
    print(f"Decoded {len(files)} files")


main(sys.argv[1])
