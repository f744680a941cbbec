#!/usr/bin/env python3
"""Compiles an effect, plays it and reads its particles, through ctypes and the shared library.

Usage: sparks.py PATH_TO_LIBMOTE
"""
import ctypes as c
import sys

EFFECT = b"""<Effect name="sparks">
  <Param name="rate" value="100"/>
  <Emitter>
    <Spawn rate="rate"/>
    <InitVelocity velocity="0 5 0"/>
    <ForceField force="0 -10 0"/>
    <KillAge age="1"/>
  </Emitter>
</Effect>"""


class Sized(c.Structure):
    """A struct that starts with its size. It may leave out last fields that it does not need."""

    def __init__(self, **fields):
        super().__init__(struct_size=c.sizeof(self), **fields)


class WorldSettings(Sized):
    _fields_ = [("struct_size", c.c_uint32), ("isa", c.c_uint32), ("memory_limit", c.c_uint64)]


class CompilationInfo(Sized):
    _fields_ = [("struct_size", c.c_uint32), ("diagnostics", c.c_uint32),
                ("dependencies", c.c_uint32), ("unused", c.c_uint32),
                ("bytecode", c.c_void_p), ("bytecode_bytes", c.c_size_t)]


class Particle(Sized):
    _fields_ = [("struct_size", c.c_uint32), ("emitter", c.c_uint32), ("instance", c.c_uint64),
                ("position", c.c_double * 3), ("velocity", c.c_float * 3), ("age", c.c_float)]


def main(library_path):
    library = c.CDLL(library_path)
    library.mote_error_message.restype = c.c_char_p

    def call(name, *arguments):
        if getattr(library, "mote_" + name)(*arguments) != 0:
            raise RuntimeError(f"mote_{name}: {library.mote_error_message().decode()}")

    compilation, info = c.c_void_p(), CompilationInfo()
    call("compile", EFFECT, c.c_size_t(len(EFFECT)), b"sparks.xml", c.byref(compilation))
    call("compilation_get_info", compilation, c.byref(info))

    world, effect, instance = c.c_void_p(), c.c_uint64(), c.c_uint64()
    call("world_create", c.byref(WorldSettings(memory_limit=1 << 20)), c.byref(world))
    call("load", world, c.c_void_p(info.bytecode), c.c_size_t(info.bytecode_bytes), c.byref(effect))
    library.mote_compilation_destroy(compilation)

    call("play", world, effect, None, c.byref(instance))
    call("set", world, instance, b"rate", c.byref(c.c_float(400)), c.c_size_t(1))
    for _ in range(45):
        call("update", world, c.c_double(1 / 60))

    heights = []
    visitor = c.CFUNCTYPE(None, c.c_void_p, c.POINTER(Particle))
    call("for_each_particle", world, visitor(lambda _, each: heights.append(each[0].position[1])), None)
    library.mote_world_destroy(world)
    print(f"{len(heights)} particles, the highest at {max(heights):.2f} m")


if __name__ == "__main__":
    main(sys.argv[1])
