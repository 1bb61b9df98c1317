"""Fills ControlledTank.mo from Python.

simcc emit ControlledTank.mo -o tank && make -C tank libmodel.so
python3 fill.py tank/libmodel.so
"""

import os
import sys
from ctypes import CDLL, c_char_p, c_double, c_int, c_void_p


class Model:
    """One instance of a compiled model; its variables are read and set by name."""

    def __init__(self, path: str) -> None:
        self.library = CDLL(os.path.abspath(path))
        self.library.simcc_create.restype = c_void_p
        self.library.simcc_get.restype = c_double
        self.library.simcc_error.restype = c_char_p
        self.handle = c_void_p(self.library.simcc_create())
        if not self.handle:
            raise MemoryError("cannot create the model")

    def call(self, function: str, *arguments: object) -> int:
        result = int(getattr(self.library, function)(self.handle, *arguments))
        if result < 0:
            raise RuntimeError(self.library.simcc_error(self.handle).decode())
        return result

    def find(self, name: str) -> c_int:
        return c_int(self.call("simcc_find", name.encode()))

    def __getitem__(self, name: str) -> float:
        return float(self.library.simcc_get(self.handle, self.find(name)))

    def __setitem__(self, name: str, value: float) -> None:
        self.call("simcc_set", self.find(name), c_double(value))

    def close(self) -> None:
        self.library.simcc_free(self.handle)


def main() -> None:
    tank = Model(sys.argv[1])
    tank["h"] = 1.0
    tank["inflow"] = 0.4
    tank.call("simcc_start", c_double(0))
    print("time,h")
    for _ in range(20):
        tank.call("simcc_step", c_double(0.5))
        print(f"{tank['time']},{tank['h']}")
    tank.close()


if __name__ == "__main__":
    main()
