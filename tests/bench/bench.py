"""Prints the tables of docs/performance.md. Usage: bench.py SIMCC BY_HAND [SECTION or MODEL ...]

The sections are `models`, `commands` and `growth`. OpenModelica runs side by side if `omc` is on PATH.
"""

import csv
import math
import os
import shutil
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path
from typing import Callable, NamedTuple, Optional

SOURCE = str(Path(__file__).resolve().parent / "Bench.mo")
TIME_LIMIT = 120  # seconds for any one process
REPEAT_TIME = 0.5  # a short command is repeated for this long, and its fastest run counts
LARGEST_ERROR = 2e-3  # relative to the peak of y; the tolerance of the Modelica Association's comparison
REFERENCE_TOLERANCE = "1e-13"
PEER_SOLVERS = {"dassl": [], "ida": ["-idaLS=klu"], "cvode": [], "gbode": ["-gbm=tsit5"]}

Signals = dict[str, list[float]]


class Model(NamedTuple):
    name: str
    tolerance: float = 1e-6  # as in its annotation
    is_by_hand: bool = True  # by_hand.c has the same equations
    is_exact: bool = False  # has a variable `exact`; else by_hand.c gives the reference
    writes_all: bool = False


MODELS = [
    Model("Lorenz", 1e-9),
    Model("Pleiades", 1e-10),
    Model("VanDerPol", 1e-7),
    Model("Robertson", 1e-8),
    Model("Hires", 1e-8),
    Model("Balls", is_by_hand=False, is_exact=True),
    Model("Chopper", is_by_hand=False, is_exact=True),
    Model("Pendulum", 1e-8, is_by_hand=False),
    Model("Rod"),
    Model("Plate"),
    Model("Cube"),
    Model("Ladder"),
    Model("Network"),
    Model("Loop", is_by_hand=False, is_exact=True),
    Model("Output", is_by_hand=False, is_exact=True, writes_all=True),
]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Result(NamedTuple):
    seconds: float
    error: float

    def counts(self) -> bool:
        return self.error <= LARGEST_ERROR

    def __str__(self) -> str:
        if math.isinf(self.error):
            return "fails"
        return f"{milliseconds(self.seconds)} ({self.error:.0e}{'' if self.counts() else ', wrong'})"


FAILED = Result(math.inf, math.inf)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g}" if seconds < 0.1 else f"{seconds * 1000:.0f}"


def run_once(command: list[str]) -> Optional[Cost]:
    """The whole process, with an empty cache."""
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    begin = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    signal.signal(signal.SIGALRM, lambda *_: process.kill())
    signal.alarm(TIME_LIMIT)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - begin
    signal.alarm(0)
    process.returncode = status
    return Cost(seconds, usage.ru_maxrss / 1024) if status == 0 else None


def measure(command: list[str]) -> Optional[Cost]:
    costs: list[Cost] = []
    while sum(cost.seconds for cost in costs) < REPEAT_TIME and len(costs) < 50:
        cost = run_once(command)
        if cost is None:
            return None
        costs.append(cost)
    return min(costs)


def read_csv(path: str) -> Signals:
    with open(path, newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return {name: [float(row[i]) for row in rows] for i, name in enumerate(names)}


def read_mat(path: str) -> Signals:
    """y and exact from the transposed layout of MAT version 4 that both tools write."""
    data = Path(path).read_bytes()
    matrices: dict[str, tuple[int, bytes]] = {}
    at = 0
    while at < len(data):
        kind, rows, columns, _, length = struct.unpack_from("<5i", data, at)
        begin = at + 20 + length
        end = begin + rows * columns * {0: 8, 2: 4, 5: 1}[kind // 10 % 10]
        matrices[data[at + 20 : begin - 1].decode()] = (rows, data[begin:end])
        at = end
    width, text = matrices["name"]
    names = [text[i : i + width].rstrip(b"\0 ").decode() for i in range(0, len(text), width)]
    places = array("i", matrices["dataInfo"][1])
    height, values = matrices["data_2"][0], array("d", matrices["data_2"][1])
    return {name: list(values[places[4 * names.index(name) + 1] - 1 :: height]) for name in ("y", "exact")}


def error_of(path: str, reference: Optional[Signals]) -> float:
    signals = read_mat(path) if path.endswith(".mat") else read_csv(path)
    if reference is None:
        pairs = list(zip(signals["y"], signals["exact"]))
    else:
        interval = reference["time"][1]
        rows = {round(t / interval, 6): y for t, y in zip(signals["time"], signals["y"])}
        pairs = [(rows.get(i, math.inf), y) for i, y in enumerate(reference["y"])]
    return max(abs(y - exact) for y, exact in pairs) / max(abs(exact) for _, exact in pairs)


def judge(command: list[str], path: str, reference: Optional[Signals]) -> Result:
    Path(path).unlink(missing_ok=True)
    cost = measure(command)
    return Result(cost.seconds, error_of(path, reference)) if cost and os.path.exists(path) else FAILED


def judge_tightening(command: Callable[[float], list[str]], model: Model, path: str,
                     reference: Optional[Signals]) -> Result:
    """A peer that misses the result at the model's tolerance gets tighter ones."""
    for factor in (1, 0.1, 0.01):
        result = judge(command(model.tolerance * factor), path, reference)
        if result.counts() or result == FAILED:
            break
    return result


def run_peer(model: Model, ending: str, reference: Optional[Signals]) -> tuple[Result, Result, str]:
    """OpenModelica from the source, and its executable with the fastest solver that gets the result."""
    pattern = ".*" if model.writes_all else "y|exact"
    call = f'simulate(Bench.{model.name}, fileNamePrefix="peer", outputFormat="{ending}", variableFilter="{pattern}");'
    Path("peer.mos").write_text(f'loadFile("{SOURCE}");\n{call}\n', encoding="utf-8")
    Path("peer").unlink(missing_ok=True)
    path = f"peer_res.{ending}"
    whole = judge(["omc", "peer.mos"], path, reference)
    if not os.path.exists("peer"):
        return whole, FAILED, ""
    tries = {
        name: judge_tightening(lambda tolerance: ["./peer", f"-s={name}", f"-tolerance={tolerance}", *flags],
                               model, path, reference)
        for name, flags in PEER_SOLVERS.items()
    }
    best = min(tries, key=lambda name: (not tries[name].counts(), tries[name].seconds))
    return whole, tries[best], best


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare_models(simcc: str, by_hand: str, models: list[Model]) -> None:
    titles = ["edit to result", "simulation", "by hand"]
    ratios: dict[str, list[float]] = {title: [] for title in titles}

    def beside(title: str, theirs: Optional[Result], ours: Result, note: str = "") -> str:
        if theirs is None or not (theirs.counts() and ours.counts()):
            return f"{theirs or ''}"
        ratios[title].append(theirs.seconds / ours.seconds)
        return f"{theirs} {note} **{ratios[title][-1]:.{1 if ratios[title][-1] < 20 else 0}f}x**".replace("  ", " ")

    print_head("Milliseconds (error), and how many times faster simcc is",
               "Model", "`simcc run`", "`omc`", "Executable", "OpenModelica's executable", "C on CVODE")
    for model in models:
        reference = None
        if not model.is_exact:
            subprocess.run([by_hand, model.name, REFERENCE_TOLERANCE, "reference.csv"], check=True)
            reference = read_csv("reference.csv")
        ending = "mat" if model.writes_all else "csv"
        path = f"ours.{ending}"
        options = ["-o", path] + ([] if model.writes_all else ["--vars", "y,exact" if model.is_exact else "y"])
        run = judge([simcc, "run", SOURCE, f"Bench.{model.name}", *options], path, reference)
        is_built = run_once([simcc, "build", SOURCE, f"Bench.{model.name}", "-o", "ours"])
        built = judge(["./ours", *options], path, reference) if is_built else FAILED
        whole, alone, solver = run_peer(model, ending, reference) if shutil.which("omc") else (None, None, "")
        hand = None
        if model.is_by_hand:
            hand = judge_tightening(lambda tolerance: [by_hand, model.name, str(tolerance), "hand.csv"],
                                    model, "hand.csv", reference)
        print_row(model.name, run, beside(titles[0], whole, run), built, beside(titles[1], alone, built, solver),
                  beside(titles[2], hand, built))
    means = [f"**{statistics.geometric_mean(ratios[title]):.1f}x**" if ratios[title] else "" for title in titles]
    print_row("Geometric mean", "", means[0], "", means[1], means[2])


def resized(name: str, size: int) -> list[str]:
    Path(f"Sized{size}.mo").write_text(f"model Sized{size} extends Bench.{name}(n = {size}); end Sized{size};\n",
                                       encoding="utf-8")
    return [SOURCE, f"Sized{size}.mo", f"Sized{size}"]


def time_commands(simcc: str) -> None:
    rows = "".join(f"{i / 10},{1 - math.exp(-2 * i / 10)}\n" for i in range(51))
    Path("measured.csv").write_text("time,y\n" + rows, encoding="utf-8")
    commands = [["check"], ["steady"], ["linearize"], ["fit", "--data", "measured.csv", "--free", "rate"],
                ["sweep", "--vary", "rate=uniform(1,2)", "--samples", "10000", "--report", "final(y)"]]
    print_head("Milliseconds for a chain of lags; the sweep has 10,000 runs", "Command", "2 states", "200 states")
    for name, *options in commands:
        costs = [measure([simcc, name, *resized("Lags", size), *options]) for size in (2, 200)]
        print_row(f"`{name}`", *(milliseconds(cost.seconds) if cost else "fails" for cost in costs))


def time_growth(simcc: str) -> None:
    print_head("From the source to the first step, in milliseconds and megabytes",
               "Model", "States", "Time", "Memory", "States", "Time", "Memory", "Growth per tenfold")
    families: list[tuple[str, int, int, Callable[[int], int]]] = [
        ("Rod", 100_000, 1_000_000, lambda n: n),
        ("Plate", 316, 1000, lambda n: n**2),
        ("Cube", 46, 100, lambda n: n**3),
        ("Ladder", 12_500, 125_000, lambda n: 2 * n),
    ]
    first_step = ["--solver", "euler", "--stop", "1e-15", "--interval", "1e-15", "--vars", "y", "-o", "ours.csv"]
    for name, small, large, states in families:
        before, after = (measure([simcc, "run", *resized(name, size), *first_step]) for size in (small, large))
        if before is None or after is None:
            print_row(name, "fails")
            continue
        scale = 10 * states(small) / states(large)
        print_row(name, states(small), milliseconds(before.seconds), round(before.megabytes),
                  states(large), milliseconds(after.seconds), round(after.megabytes),
                  f"{scale * after.seconds / before.seconds:.1f}, {scale * after.megabytes / before.megabytes:.1f}")


def main() -> None:
    simcc, by_hand = (str(Path(path).resolve()) for path in sys.argv[1:3])
    wanted = sys.argv[3:] or ["models", "commands", "growth"]
    models = [model for model in MODELS if "models" in wanted or model.name in wanted]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.pop("MAKEFLAGS", None)  # OpenModelica runs make, and needs its built-in rules
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
        if "growth" in wanted:  # first, since a child's peak memory starts from this process's own
            time_growth(simcc)
        if models:
            compare_models(simcc, by_hand, models)
        if "commands" in wanted:
            time_commands(simcc)


if __name__ == "__main__":
    main()
