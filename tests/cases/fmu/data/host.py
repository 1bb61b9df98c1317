"""A small importer: host.py FMU SCENARIO prints a CSV. It knows both versions of FMI."""

import os
import sys
import tempfile
import zipfile
from ctypes import CDLL, CFUNCTYPE, byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p, create_string_buffer
from glob import glob
from xml.etree import ElementTree

folder = tempfile.TemporaryDirectory()
zipfile.ZipFile(sys.argv[1]).extractall(folder.name)
description = ElementTree.parse(folder.name + "/modelDescription.xml").getroot()
is_2 = description.get("fmiVersion") == "2.0"
library = CDLL(os.environ.get("FMU_BINARY") or glob(folder.name + "/binaries/*/*.so")[0])
references = {v.get("name"): int(v.get("valueReference")) for v in description.find("ModelVariables")}
Flag = c_int if is_2 else c_bool
messages = []


def log(text):
    messages.append(text)
    print(text.decode(), file=sys.stderr)


log_2 = CFUNCTYPE(None, c_void_p, c_char_p, c_int, c_char_p, c_char_p, c_char_p)(lambda *a: log(a[5]))
log_3 = CFUNCTYPE(None, c_void_p, c_int, c_char_p, c_char_p)(lambda *a: log(a[3]))


def function(name_2, name_3=None):
    return getattr(library, "fmi2" + name_2 if is_2 else "fmi3" + (name_3 or name_2))


def numbers(names):
    return (c_uint * len(names))(*[references[name] for name in names]), c_size_t(len(names))


class Instance:
    def __init__(self, exchanges, **values):
        token = description.get("guid" if is_2 else "instantiationToken").encode()
        create = function("Instantiate", "InstantiateModelExchange" if exchanges else "InstantiateCoSimulation")
        create.restype = c_void_p
        if is_2:
            self.callbacks = (type(log_2) * 5)(log_2)
            self.handle = c_void_p(create(b"x", int(not exchanges), token, b"", self.callbacks, 0, 0))
            self.call("SetupExperiment", None, 1, c_double(1e-9), c_double(0), 0, c_double(0))
        elif exchanges:
            self.handle = c_void_p(create(b"x", token, b"", False, False, None, log_3))
        else:
            self.handle = c_void_p(create(b"x", token, b"", False, False, False, False, None, c_size_t(0), None, log_3, None))
        for name, value in values.items():
            self.set(name, value)
        self.call("EnterInitializationMode", None, *([] if is_2 else [True, c_double(1e-9), c_double(0), False, c_double(0)]))
        self.call("ExitInitializationMode", None)

    def call(self, name_2, name_3, *arguments):
        status = function(name_2, name_3)(self.handle, *arguments)
        if status > 1:
            sys.exit(f"{name_2} gave status {status}")

    def set(self, name, value):
        self.call("SetReal", "SetFloat64", *numbers([name]), byref(c_double(value)), c_size_t(1))

    def get(self, name):
        value = c_double()
        self.call("GetReal", "GetFloat64", *numbers([name]), byref(value), c_size_t(1))
        return value.value

    def step(self, duration):
        results = [byref(Flag()), byref(Flag()), byref(Flag()), byref(c_double())]
        self.call("DoStep", None, c_double(self.get("time")), c_double(duration), 0, *results)

    def vector(self, name_2, name_3, count):
        values = (c_double * count)()
        self.call(name_2, name_3, values, c_size_t(count))
        return list(values)

    def handle_event(self):
        room = [create_string_buffer(64) for _ in range(6)]
        self.call("NewDiscreteStates", "UpdateDiscreteStates", *room)
        self.call("EnterContinuousTimeMode", None)


def steps():
    """Two tanks at once, with long steps and an input that jumps."""
    first, second = Instance(False), Instance(False, A=1, h=3)
    print("time,first,second")
    for i in range(4):
        second.set("inflow", 0.6 if i < 2 else 0)
        first.step(5)
        second.step(5)
        print(first.get("time"), first.get("h"), second.get("h"), sep=",")


def rollback():
    """A state goes as bytes to another instance, which continues from it."""
    ball, other, state, size = Instance(False), Instance(False), c_void_p(), c_size_t()
    ball.step(0.25)
    ball.call("GetFMUstate", "GetFMUState", byref(state))
    ball.call("SerializedFMUstateSize", "SerializedFMUStateSize", state, byref(size))
    data = create_string_buffer(size.value)
    ball.call("SerializeFMUstate", "SerializeFMUState", state, data, size)
    ball.step(1.5)
    ball.call("SetFMUstate", "SetFMUState", state)
    ball.call("FreeFMUstate", "FreeFMUState", byref(state))
    other.call("DeSerializeFMUstate", "DeserializeFMUState", data, size, byref(state))
    other.call("SetFMUstate", "SetFMUState", state)
    ball.step(0.5)
    other.step(0.5)
    print("time,h,other", f"{ball.get('time')},{ball.get('h')},{other.get('h')}", sep="\n")


def exchange():
    """The ball with steps of this host's, which are exact for a parabola."""
    ball, step = Instance(True), 1e-4
    ball.handle_event()
    for i in range(1, 7501):
        h, v = ball.vector("GetContinuousStates", None, 2)
        dh, dv = ball.vector("GetDerivatives", "GetContinuousStateDerivatives", 2)
        ball.call("SetTime", None, c_double(i * step))
        ball.call("SetContinuousStates", None, (c_double * 2)(h + step * dh + step**2 * dv / 2, v + step * dv), c_size_t(2))
        needs_event = Flag()
        ball.call("CompletedIntegratorStep", None, 1, byref(needs_event), byref(Flag()))
        if needs_event:
            ball.call("EnterEventMode", None)
            ball.handle_event()
    print("time,h", f"{ball.get('time')},{ball.get('h')}", sep="\n")


def derivatives():
    model, results = Instance(True), (c_double * 2)()
    seeds = [(c_double * 2)(1, 10)] + ([] if is_2 else [c_size_t(2)])
    model.call("GetDirectionalDerivative", None, *numbers(["z", "der(x,2)"]), *numbers(["x", "u"]), *seeds, results, c_size_t(2))
    print("time,z,acceleration", f"0,{results[0]},{results[1]}", sep="\n")


def logging():
    """Counts the messages before and after a category is turned on."""
    Instance(False).step(2)
    quiet, model = len(messages), Instance(False)
    model.call("SetDebugLogging", None, 1, c_size_t(1), (c_char_p * 1)(b"logStatusWarning"))
    model.step(2)
    print("time,quiet,logged", f"0,{quiet},{len(messages)}", sep="\n")


def misuse():
    Instance(False, tau=1, outflow=2)


globals()[sys.argv[2]]()
