#!/usr/bin/env python3
"""Times `arenascope pack` beside other allocators, in CPU seconds of the whole process.

A peer is NAME=COMMAND, where {input}, {capacity} and {output} stand for the problem's CSV file, the bytes to fit
and a file that it may write. It must end with status 0 only if the problem fits. docs/performance.md has one.
"""

import argparse
import math
import os
import random
import re
import resource
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Lifetime = tuple[int, int]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    succeeded: bool
    output: str


def measure(command: list[str], cpu_limit: int) -> Measurement:
    def limit_cpu() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_limit, cpu_limit))

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          preexec_fn=limit_cpu) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Measurement(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, process.returncode == 0, output)


def measure_typical(command: list[str], cpu_limit: int) -> Measurement:
    """The median of five runs, or one run if that is slow enough to be steady."""
    runs = [measure(command, cpu_limit)]
    if runs[0].seconds < 0.3:
        runs += [measure(command, cpu_limit) for _ in range(4)]
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def compare_with_peers(options: argparse.Namespace, folder: Path) -> bool:
    own = shlex.quote(options.program) + " pack {input} --capacity {capacity} -o {output}"
    commands = {"arenascope": own} | dict(peer.split("=", 1) for peer in options.peer)
    runs: dict[str, list[Measurement]] = {name: [] for name in commands}
    print_header("problem", *commands)
    for problem in options.tight:
        for name, template in commands.items():
            command = [word.format(input=problem, capacity=options.capacity, output=folder / "packed.csv")
                       for word in shlex.split(template)]
            runs[name].append(measure_typical(command, options.cpu_limit))
        print_row(problem.stem, *(f"{each[-1].seconds:.3f} s" + ("" if each[-1].succeeded else ", no answer")
                                  for each in runs.values()))
    totals = [sum(run.seconds for run in each) for each in runs.values()]
    print_row("all", *(f"{total:.3f} s" for total in totals))
    print_row("ours / theirs, all", *(f"{totals[0] / total:.3f}" for total in totals))
    ratios = [[ours.seconds / theirs.seconds for ours, theirs in zip(runs["arenascope"], each)] for each in runs.values()]
    print_row("ours / theirs, geometric mean", *(f"{statistics.geometric_mean(each):.3f}" for each in ratios))
    start_up = measure_typical([options.program, "--version"], options.cpu_limit)
    print(f"\nOf each of our runs, starting the program takes {start_up.seconds:.3f} s.")
    return all(run.succeeded for run in runs["arenascope"])


def scattered(draw: random.Random, count: int) -> tuple[Lifetime, int]:
    """About a hundred alive, of even lengths and sizes: the load is near its peak everywhere."""
    lower = draw.randrange(count)
    return (lower, lower + draw.randint(1, 200)), draw.randint(1, 65536)


def network_like(draw: random.Random, count: int) -> tuple[Lifetime, int]:
    """Most die at once and a few live very long; sizes range from 64 bytes to 4 MiB."""
    lower = draw.randrange(count)
    return (lower, lower + 1 + min(math.floor(draw.paretovariate(0.7)), 20000)), round(2 ** draw.uniform(6, 22))


def generate(kind: Callable[[random.Random, int], tuple[Lifetime, int]], count: int, folder: Path) -> Path:
    draw = random.Random(1)
    path = folder / f"{kind.__name__}.csv"
    with path.open("w") as file:
        file.write("id,lower,upper,size\n")
        for index in range(count):
            (lower, upper), size = kind(draw, count)
            file.write(f"{index},{lower},{upper},{size}\n")
    return path


def cut_rectangle(draw: random.Random, count: int, capacity: int) -> list[tuple[Lifetime, int]]:
    """Buffers that fill an arena completely, less one in twenty. So a packing exists, but it has almost no slack."""
    pieces = [((0, 1024), capacity // 1024)]
    while len(pieces) < count:
        pieces.sort(key=lambda piece: (piece[0][1] - piece[0][0]) * piece[1] * draw.random())
        (lower, upper), size = pieces.pop()
        if draw.random() < (upper - lower - 1) / (upper - lower + size - 2):
            cut = draw.randrange(lower + 1, upper)
            pieces += [((lower, cut), size), ((cut, upper), size)]
        else:
            cut = draw.randrange(1, size)
            pieces += [((lower, upper), cut), ((lower, upper), size - cut)]
    return [(lifetime, size * 1024) for lifetime, size in draw.sample(pieces, count - count // 20)]


def pack_unseen(options: argparse.Namespace, folder: Path) -> None:
    print_header("buffers", "fit the capacity", "median CPU time", "worst arena, above the capacity")
    for count in 50, 150, 300:
        runs = []
        for seed in range(options.unseen):
            rows = cut_rectangle(random.Random(seed), count, options.capacity)
            path = folder / "unseen.csv"
            path.write_text("id,lower,upper,size\n" + "".join(
                f"{index},{lower},{upper},{size}\n" for index, ((lower, upper), size) in enumerate(rows)))
            runs.append(measure([options.program, "pack", str(path), "--capacity", str(options.capacity)], options.cpu_limit))
        worst = max(number_in("^arena +#", run.output) for run in runs) / options.capacity - 1
        print_row(str(len(rows)), f"{sum(run.succeeded for run in runs)} of {len(runs)}",
                  f"{statistics.median(run.seconds for run in runs):.2f} s", f"{100 * max(worst, 0):.1f} %")


def write_crowd(kind: str, count: int, path: Path) -> None:
    """Starts and ends are drawn evenly, so up to half of all buffers are alive at once."""
    draw = random.Random(1)
    with path.open("w") as file:
        file.write("id,lower,upper,size,alignment,offset\n")
        for index in range(count):
            lower, upper = sorted(draw.sample(range(count), 2))
            alignment = 2 ** draw.randrange(7) if kind == "aligned" else 1
            offset = index * 4096 if kind == "pinned" and index % 100 == 0 else ""
            file.write(f"{index},{lower},{upper},{draw.randint(1, 4096)},{alignment},{offset}\n")


def seconds_to_answer(command: list[str], answer: Path, interrupts: bool) -> float:
    """The wall time from one second after the start, when the limit or Ctrl-C comes, to the written answer."""
    answer.unlink(missing_ok=True)
    due = time.monotonic() + 1
    with subprocess.Popen(command + ([] if interrupts else ["--time-limit", "1"]), stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        if interrupts:
            time.sleep(1)
            process.send_signal(signal.SIGINT)
    if not answer.exists():
        sys.exit(f"no answer from {shlex.join(command)}")
    return max(time.monotonic() - due, 0)


def stop_early(options: argparse.Namespace, folder: Path) -> None:
    print_header("problem", "planner", "answer after the time limit", "answer after Ctrl-C")
    problem, answer = folder / "crowd.csv", folder / "packed.csv"
    for kind in "plain", "aligned", "pinned":
        write_crowd(kind, options.stopped, problem)
        for planner in "optimal", "greedy":
            command = [options.program, "pack", str(problem), "--planner", planner, "-o", str(answer)]
            print_row(kind, planner, *(f"{seconds_to_answer(command, answer, interrupts):.2f} s"
                                       for interrupts in (False, True)))


def number_in(pattern: str, output: str) -> int:
    found = re.search(pattern.replace("#", r"([\d,]+)"), output, re.MULTILINE)
    if found is None:
        sys.exit(f"unexpected output:\n{output}")
    return int(found[1].replace(",", ""))


def pack_large(options: argparse.Namespace, problems: list[Path], folder: Path) -> None:
    print_header("problem", "buffers", "above the bound", "CPU time", "peak memory")
    for problem in problems:
        run = measure([options.program, "pack", str(problem), "-o", str(folder / "packed.csv")], options.cpu_limit)
        excess = number_in("^arena +#", run.output) / number_in("^lower bound +#", run.output) - 1
        print_row(problem.stem, f"{number_in('# buffers', run.output):,}", f"{100 * excess:.2f} %" if excess else "0",
                  f"{run.seconds:.2f} s", f"{run.peak_bytes / 1e6:.0f} MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the arenascope program")
    parser.add_argument("--tight", nargs="+", type=Path, default=[], help="problems that all must fit into --capacity")
    parser.add_argument("--capacity", type=int, default=1048576)
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--large", nargs="+", type=Path, default=[], help="problems to pack as small as possible")
    parser.add_argument("--generated", type=int, default=1000000, help="buffers in each generated problem; 0 for none")
    parser.add_argument("--unseen", type=int, default=0, help="generated tight problems of each size")
    parser.add_argument("--stopped", type=int, default=0, help="buffers in generated problems that are stopped early")
    parser.add_argument("--cpu-limit", type=int, default=120, help="CPU seconds after which a run is ended")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        all_fit = not options.tight or compare_with_peers(options, folder)
        if options.unseen:
            pack_unseen(options, folder)
        if options.stopped:
            stop_early(options, folder)
        kinds = [scattered, network_like] if options.generated else []
        if large := options.large + [generate(kind, options.generated, folder) for kind in kinds]:
            pack_large(options, large, folder)
    return 0 if all_fit else 1


if __name__ == "__main__":
    sys.exit(main())
