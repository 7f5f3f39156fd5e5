#!/usr/bin/env python3
"""Times `arenascope run --repeat` beside TFLite, on one thread with its default delegate, and prints the ratios.

Run it with a Python that has TensorFlow. Both sides report the median time of one run on random inputs. They take
turns for several rounds, and each side's best round counts, so that a busy machine slows neither more than the other.
"""

import argparse
import re
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.lite.tools import flatbuffer_utils


def tflite_content(model: Path) -> bytes:
    """A circle file whose operators TFLite has too lacks only the identifier and the version of a tflite file."""
    if model.suffix != ".circle":
        return model.read_bytes()
    parsed = flatbuffer_utils.convert_bytearray_to_object(model.read_bytes())
    parsed.version = 3
    return bytes(flatbuffer_utils.convert_object_to_bytearray(parsed))


def load_interpreter(model: Path) -> tf.lite.Interpreter:
    interpreter = tf.lite.Interpreter(model_content=tflite_content(model), num_threads=1)
    interpreter.allocate_tensors()
    random = np.random.default_rng(0)
    for details in interpreter.get_input_details():
        largest = 1 if np.issubdtype(details["dtype"], np.floating) else 127
        interpreter.set_tensor(details["index"], random.uniform(0, largest, details["shape"]).astype(details["dtype"]))
    return interpreter


def tflite_milliseconds(interpreter: tf.lite.Interpreter, repeat: int) -> float:
    times = []
    for _ in range(repeat):
        started = time.perf_counter()
        interpreter.invoke()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def arenascope_milliseconds(program: Path, model: Path, repeat: int) -> float:
    command = [str(program.resolve()), "run", str(model), "--runtime", "ideal", "--repeat", str(repeat)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    median = re.search(r"median ([0-9.]+) ms", output)
    if median is None:
        raise SystemExit(f"{program} printed no median time for {model}")
    return float(median[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the arenascope program, from a Release build")
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--repeat", type=int, default=200, help="runs in a round")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()

    ratios: dict[str, list[float]] = defaultdict(list)
    print("| model | type | arenascope, ms | TFLite, ms | ratio |\n| --- | --- | ---: | ---: | ---: |")
    for model in arguments.models:
        interpreter = load_interpreter(model)
        kind = np.dtype(interpreter.get_input_details()[0]["dtype"]).name
        rounds = [(arenascope_milliseconds(arguments.program, model, arguments.repeat),
                   tflite_milliseconds(interpreter, arguments.repeat)) for _ in range(arguments.rounds)]
        ours, theirs = map(min, zip(*rounds))
        ratios[kind].append(ours / theirs)
        print(f"| {model.stem} | {kind} | {ours:.4f} | {theirs:.4f} | {ours / theirs:.2f} |")
    for kind, values in ratios.items():
        print(f"| geometric mean | {kind} | | | {statistics.geometric_mean(values):.2f} |")


if __name__ == "__main__":
    main()
