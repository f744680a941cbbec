"""The shared library, through ctypes. Usage: test_from_python.py LIBRARY"""
import ctypes
import pathlib
import re
import subprocess
import sys
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
LIBRARY = sys.argv.pop()
INVALID_ARGUMENT = 1


def declarations():
    """Each function of the headers: its result, name and parameters."""
    text = "".join(path.read_text() for path in (ROOT / "capi/include/mote/c").glob("*.h"))
    for result, name, parameters in re.findall(r"^MOTE_API ([\w* ]+?)\s+(\w+)\((.*?)\);", text, re.M | re.S):
        yield result, name, re.sub(r"\)\(.*?\)", ")", parameters, flags=re.S).split(",")


def zero_of(parameter):
    if "*" in parameter or "[" in parameter:
        return None
    return {"float": ctypes.c_float, "double": ctypes.c_double}.get(parameter.split()[0], ctypes.c_uint64)(0)


class SharedLibrary(unittest.TestCase):
    def setUp(self):
        self.library = ctypes.CDLL(LIBRARY)
        has_gl = hasattr(self.library, "mote_gl_create")
        self.functions = [each for each in declarations() if has_gl or not each[1].startswith("mote_gl_")]

    def test_the_example_gives_what_arithmetic_does(self):
        said = subprocess.check_output([sys.executable, ROOT / "examples/python/sparks.py", LIBRARY], text=True)
        # 400 a second for 0.75 s, and 5 m/s against 10 m/s^2 peaks at 1.25 m.
        self.assertEqual(said, "300 particles, the highest at 1.25 m\n")

    def test_it_exports_just_what_the_headers_declare(self):
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True)
        self.assertEqual(set(symbols.split()), {name for _, name, _ in self.functions})

    def test_all_nulls_give_an_error_code(self):
        self.assertGreater(len(self.functions), 60)
        for result, name, parameters in self.functions:
            code = getattr(self.library, name)(*map(zero_of, parameters))
            if result == "mote_code":
                self.assertEqual(code, INVALID_ARGUMENT, name)

    def test_a_good_world_with_all_else_null_does_no_harm(self):
        world = ctypes.c_void_p()
        self.assertEqual(self.library.mote_world_create(None, ctypes.byref(world)), 0)
        succeeded = set()
        for result, name, parameters in self.functions:
            if result == "mote_code" and "mote_world*" in parameters[0]:
                if getattr(self.library, name)(world, *map(zero_of, parameters[1:])) == 0:
                    succeeded.add(name)
        self.assertEqual(succeeded, {"mote_update", "mote_set_rooms", "mote_set_views", "mote_set_sweep_callback",
                                     "mote_set_quality"})
        self.library.mote_world_destroy(world)


unittest.main()
