"""Prints the tables of docs/performance.md. Usage: bench.py SIMCC BY_HAND [SECTION or MODEL ...]

The sections are `models`, `commands`, `growth` and `memory`. OpenModelica runs side by side if `omc` is on PATH.
"""

import contextlib
import csv
import functools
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
PAUSE = 5  # seconds, in which a virtual machine may hand its free memory back to the host
LARGEST_ERROR = 2e-3  # relative to the peak of y; the tolerance of the Modelica Association's comparison
LIKE_ERROR = 2  # errors within this factor count as equal accuracy
REFERENCE_TOLERANCE = "1e-13"
PEER_TIME_LIMIT = 10  # seconds for one simulation by a peer, where simcc needs a tenth at the most
PEER_PATIENCE = 1.2  # a peer's solver is stopped once it has taken this multiple of the best one's time
SLOW_PEER = 0.1  # seconds, from which a simulation is more than starting a process
PEER_SOLVERS = {"ida": ["-idaLS=klu"], "gbode": ["-gbm=tsit5"], "cvode": [], "dassl": []}

Signals = dict[str, list[float]]


class Model(NamedTuple):
    name: str
    tolerance: float = 1e-6  # as in its annotation
    is_by_hand: bool = True  # by_hand.c has the same equations
    is_exact: bool = False  # has a variable `exact`; else by_hand.c gives the reference
    writes_all: bool = False
    is_small: bool = True


MODELS = [
    Model("Lorenz", 1e-9),
    Model("Pleiades", 1e-10),
    Model("VanDerPol", 1e-7),
    Model("Robertson", 1e-8),
    Model("Hires", 1e-8),
    Model("Balls", is_by_hand=False, is_exact=True),
    Model("Chopper", is_by_hand=False, is_exact=True),
    Model("Pendulum", 1e-8, is_by_hand=False),
    Model("Rod", is_small=False),
    Model("Plate", is_small=False),
    Model("Cube", is_small=False),
    Model("Ladder", is_small=False),
    Model("Network", is_small=False),
    Model("Loop", is_by_hand=False, is_exact=True, is_small=False),
    Model("Output", is_by_hand=False, is_exact=True, writes_all=True, is_small=False),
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


def run_once(command: list[str], limit: float = TIME_LIMIT) -> Optional[Cost]:
    """The whole process, with an empty cache. At the limit it is ended with all that it has started."""
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    begin = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)

    def end(*_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    signal.signal(signal.SIGALRM, end)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        _, status, usage = os.wait4(process.pid, 0)
    except KeyboardInterrupt:
        end()
        raise
    seconds = time.perf_counter() - begin
    signal.setitimer(signal.ITIMER_REAL, 0)
    process.returncode = status
    return Cost(seconds, usage.ru_maxrss / 1024) if status == 0 else None


def measure(command: list[str], limit: float = TIME_LIMIT, fewest: int = 1) -> Optional[Cost]:
    """The limit is for the first run, which decides whether the command is worth repeating."""
    costs: list[Cost] = []
    while len(costs) < fewest or (sum(cost.seconds for cost in costs) < REPEAT_TIME and len(costs) < 50):
        cost = run_once(command, TIME_LIMIT if costs else limit)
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


def judge(command: list[str], path: str, reference: Optional[Signals], limit: float = TIME_LIMIT) -> Result:
    Path(path).unlink(missing_ok=True)
    cost = measure(command, limit)
    try:
        return Result(cost.seconds, error_of(path, reference)) if cost else FAILED
    except (OSError, LookupError, ValueError, struct.error):  # omc reports success whatever became of the result
        return FAILED


def judge_tightening(command: Callable[[float], list[str]], model: Model, path: str, reference: Optional[Signals],
                     limit: float = PEER_TIME_LIMIT) -> Result:
    """A peer that misses the result at the model's tolerance gets tighter ones."""
    for factor in (1, 0.1, 0.01):
        result = judge(command(model.tolerance * factor), path, reference, limit)
        if result.counts() or result == FAILED:
            break
    return result


def judge_matching(command: Callable[[float], list[str]], model: Model, path: str, reference: Optional[Signals],
                   ours: Result) -> Result:
    """With the loosest tolerance that comes near simcc's error, or else the tightest that is tried."""
    for halves in range(7):
        result = judge(command(model.tolerance * 10 ** (-halves / 2)), path, reference, PEER_TIME_LIMIT)
        if result.error <= LIKE_ERROR * ours.error:
            break
    return result


def run_peer(model: Model, ending: str, reference: Optional[Signals]) -> tuple[Result, Result, str]:
    """OpenModelica from the source, and its executable with the fastest solver that gets the result."""
    pattern = ".*" if model.writes_all else "y|exact"
    call = (f'simulate(Bench.{model.name}, fileNamePrefix="peer", outputFormat="{ending}", variableFilter="{pattern}", '
            f'simflags="-alarm={PEER_TIME_LIMIT}");')
    Path("peer.mos").write_text(f'loadFile("{SOURCE}");\n{call}\n', encoding="utf-8")
    Path("peer").unlink(missing_ok=True)
    path = f"peer_res.{ending}"
    whole = judge(["omc", "peer.mos"], path, reference)
    best, best_name = FAILED, ""
    for name, flags in PEER_SOLVERS.items() if os.path.exists("peer") else ():
        limit = PEER_PATIENCE * best.seconds + SLOW_PEER if best.counts() else PEER_TIME_LIMIT
        result = judge_tightening(lambda tolerance: ["./peer", f"-s={name}", f"-tolerance={tolerance}", *flags],
                                  model, path, reference, limit)
        if (not result.counts(), result.seconds) < (not best.counts(), best.seconds):
            best, best_name = result, name
    return whole, best, best_name


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")


class Comparison(NamedTuple):
    """Of one model. A peer that did not run is None."""

    model: Model
    run: Result
    built: Result
    omc: Optional[Result]
    peer: Optional[Result]
    hand: Optional[Result]
    matched: Optional[Result]  # the hand-written program at simcc's accuracy


def ratio_of(theirs: Optional[Result], ours: Result) -> Optional[float]:
    return theirs.seconds / ours.seconds if theirs and theirs.counts() and ours.counts() else None


def times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio < 20 else 0}f}x"


def beside(theirs: Optional[Result], ours: Result, note: str = "") -> str:
    ratio = ratio_of(theirs, ours)
    return f"{theirs} {note} **{times(ratio)}**".replace("  ", " ") if ratio else f"{theirs or ''}"


def print_means(rows: list[Comparison]) -> None:
    small, large = [r for r in rows if r.model.is_small], [r for r in rows if not r.model.is_small]
    figures = {
        "Edit to result against `omc`, small models": [ratio_of(r.omc, r.run) for r in small],
        "Edit to result against `omc`, all models": [ratio_of(r.omc, r.run) for r in rows],
        f"Simulation against OpenModelica, where that takes over {SLOW_PEER} s":
            [ratio_of(r.peer, r.built) for r in rows if r.peer and r.peer.seconds > SLOW_PEER],
        "Simulation against C on CVODE, small models": [ratio_of(r.hand, r.built) for r in small],
        "Simulation against C on CVODE, large ones": [ratio_of(r.hand, r.built) for r in large],
        "Small models, with CVODE at simcc's accuracy": [ratio_of(r.matched, r.built) for r in small],
        "Large ones, likewise": [ratio_of(r.matched, r.built) for r in large],
    }
    print_head("How many times faster simcc is, where both get the result",
               "Figure", "Models", "Geometric mean", "Least")
    for title, candidates in figures.items():
        ratios = [ratio for ratio in candidates if ratio]
        if ratios:
            print_row(title, len(ratios), times(statistics.geometric_mean(ratios)), times(min(ratios)))


def hand_command(by_hand: str, model: Model, tolerance: float) -> list[str]:
    return [by_hand, model.name, str(tolerance), "hand.csv"]


def compare_models(simcc: str, by_hand: str, models: list[Model]) -> None:
    rows: list[Comparison] = []
    print_head("Milliseconds (error), and how many times faster simcc is",
               "Model", "`simcc run`", "`omc`", "Executable", "OpenModelica's executable", "C on CVODE",
               "Likewise, at simcc's accuracy")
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
        hand = matched = None
        if model.is_by_hand:
            command = functools.partial(hand_command, by_hand, model)
            hand = judge_tightening(command, model, "hand.csv", reference)
            matched = judge_matching(command, model, "hand.csv", reference, built)
        print_row(model.name, run, beside(whole, run), built, beside(alone, built, solver), beside(hand, built),
                  beside(matched, built))
        rows.append(Comparison(model, run, built, whole, alone, hand, matched))
    print_means(rows)


def resized(name: str, size: int) -> list[str]:
    Path(f"Sized{size}.mo").write_text(f"model Sized{size} extends Bench.{name}(n = {size}); end Sized{size};\n",
                                       encoding="utf-8")
    return [SOURCE, f"Sized{size}.mo", f"Sized{size}"]


def time_commands(simcc: str) -> None:
    rows = "".join(f"{i / 10},{1 - math.exp(-2 * i / 10)}\n" for i in range(51))
    Path("measured.csv").write_text("time,y\n" + rows, encoding="utf-8")
    commands = [["check"], ["steady"], ["linearize"], ["fit", "--data", "measured.csv", "--free", "rate"],
                ["sweep", "--vary", "rate=uniform(1,2)", "--samples", "10000", "--report", "final(y)"]]
    print_head("Milliseconds for a chain of lags; the sweep has 10,000 runs", "Command", "2 states", "200 states",
               "2,000 states")
    for name, *options in commands:
        costs = [measure([simcc, name, *resized("Lags", size), *options]) for size in (2, 200, 2000)]
        print_row(f"`{name}`", *(milliseconds(cost.seconds) if cost else "fails" for cost in costs))


def time_growth(simcc: str) -> None:
    print_head("From the source to the first step, in milliseconds and megabytes",
               "Model", "States", "Time", "Memory", "States", "Time", "Memory", "Growth per tenfold",
               "After a pause")
    families: list[tuple[str, int, int, Callable[[int], int]]] = [
        ("Rod", 100_000, 1_000_000, lambda n: n),
        ("Plate", 316, 1000, lambda n: n**2),
        ("Cube", 46, 100, lambda n: n**3),
        ("Ladder", 16_700, 167_000, lambda n: 2 * n),  # a million equations
    ]
    first_step = ["--solver", "euler", "--stop", "1e-15", "--interval", "1e-15", "--vars", "y", "-o", "ours.csv"]
    for name, small, large, states in families:
        commands = [[simcc, "run", *resized(name, size), *first_step] for size in (small, large)]
        time.sleep(PAUSE)
        cold = run_once(commands[1])
        before, after = (measure(command, fewest=3) for command in commands)
        if cold is None or before is None or after is None:
            print_row(name, "fails")
            continue
        scale = 10 * states(small) / states(large)
        print_row(name, states(small), milliseconds(before.seconds), round(before.megabytes),
                  states(large), milliseconds(after.seconds), round(after.megabytes),
                  f"{scale * after.seconds / before.seconds:.1f}, {scale * after.megabytes / before.megabytes:.1f}",
                  milliseconds(cold.seconds))


def weigh_long_runs(simcc: str) -> None:
    """On libtcc, so that the C compiler's memory does not count."""
    print_head("Peak megabytes of a run with events, a delay, a transport and strings",
               "Output", "50,000 events", "500,000 events")
    for ending in ("csv", "mat", "svg", "html"):
        command = [simcc, "run", SOURCE, "Bench.Echo", "--engine", "tcc", "-o", f"long.{ending}"]
        costs = [run_once([*command, "--stop", stop]) for stop in ("2.5e4", "2.5e5")]
        print_row(f"`.{ending}`", *(f"{cost.megabytes:.1f}" if cost else "fails" for cost in costs))
        Path(f"long.{ending}").unlink(missing_ok=True)


def main() -> None:
    simcc, by_hand = (str(Path(path).resolve()) for path in sys.argv[1:3])
    wanted = sys.argv[3:] or ["models", "commands", "growth", "memory"]
    models = [model for model in MODELS if "models" in wanted or model.name in wanted]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.pop("MAKEFLAGS", None)  # OpenModelica runs make, and needs its built-in rules
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
        if "memory" in wanted:  # these two first, since a child's peak memory starts from this process's own
            weigh_long_runs(simcc)
        if "growth" in wanted:
            time_growth(simcc)
        if models:
            compare_models(simcc, by_hand, models)
        if "commands" in wanted:
            time_commands(simcc)


if __name__ == "__main__":
    main()
