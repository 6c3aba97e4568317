"""The embedded run beside its peers: python -m benchmarks.speed DATA_DIR [PART...]

Every figure is for a whole process, with its start, reading and writing.
"""

import argparse
import compileall
import contextlib
import itertools
import lzma
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import orjson
import psutil
import redis

import stream_pefhc
from benchmarks.worker_input import write_wire
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.files import read_files
from stream_pefhc.records.items import Origin
from stream_pefhc.settings import Settings
from tests.support.servers import Redis

PEFHC = (sys.executable, "-m", "stream_pefhc")
YEAR, LEAST = 902_975, 2_000
START, COUNT = 300_000, 100_000


class Cost(NamedTuple):
    cpu: float
    wall: float
    memory: int
    output: int


def cost(*command, watch=None, runs=1):
    """The cheapest of some runs. `watch` is called with the process twice a second."""
    costs = []
    for _ in range(runs):
        with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as usage:
            # Through `time`, since a child's own peak memory starts at its parent's.
            timed = ["time", "-o", usage.name, "-f", "%U %S %e %M", *map(str, command)]
            with psutil.Popen(timed, stdout=output, stderr=subprocess.DEVNULL) as process:
                while watch and process.poll() is None:
                    time.sleep(0.5)
                    with contextlib.suppress(psutil.Error, IndexError):
                        watch(process.children()[0], output.tell())
            if process.returncode:
                raise SystemExit(f"{command} exited with {process.returncode}")
            user, system, wall, kilobytes = map(float, usage.read().split())
            costs.append(Cost(user + system, wall, int(kilobytes) * 1024, output.tell()))
    return min(costs)


def write_texts(path, texts):
    lines = [orjson.dumps({"id": str(n), "text": text}) + b"\n" for n, text in enumerate(texts)]
    path.write_bytes(b"".join(lines))
    return len(lines)


@contextlib.contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def unpacked(data, folder, name):
    path = folder / f"{Path(name).name}.jsonl"
    if name == "wire":
        write_wire(data, path, START, COUNT, times=False)
    else:
        path.write_bytes(lzma.decompress((data / f"{name}.jsonl.xz").read_bytes()))
    return path


@one_core()
def race(path, flags, pythons, runs):
    """All take turns, so that a busy spell slows all alike. `pythons` has each peer's."""
    commands = {"pefhc": (*PEFHC, "dedup", *flags, path)}
    for name, python in pythons.items():
        commands[name] = (python, "-m", "benchmarks.speed_peers", name, path)
    turns = [{name: cost(*words).cpu for name, words in commands.items()} for _ in range(runs)]
    seconds = {name: min(turn[name] for turn in turns) for name in commands}
    count, ours = len(path.read_bytes().splitlines()), seconds.pop("pefhc")
    print(f"{path.stem}, {count:,} records: pefhc {count / ours:,.0f} a CPU-second", *flags)
    for name, theirs in seconds.items():
        print(f"  {name} {count / theirs:,.0f}: pefhc is {theirs / ours:.2f}x")


def peers(data, folder):
    hashers = dict.fromkeys(("datasketch", "rensa"), sys.executable)
    for name in ("wire", "streams/tweets", "feeds/de", "feeds/ta", "feeds/zh"):
        race(unpacked(data, folder, name), ["--fast"], hashers, runs=3)


def encoder(data, folder):
    """MiniLM's libraries need a newer click than Faust allows, so they live in another Python."""
    pythons = {"minilm": os.environ.get("MINILM_PYTHON", sys.executable)}
    race(unpacked(data, folder, "stories/news"), [], pythons, runs=3)
    race(unpacked(data, folder, "wire"), [], pythons, runs=1)


@one_core()
def growth(data, folder):
    """The least job is large enough to load the compiled kernels."""
    path, costs = folder / "wire.jsonl", {}
    for count in (LEAST, YEAR // 10, YEAR):
        write_wire(data, path, 0, count, times=False)
        costs[count] = cost(*PEFHC, "dedup", "--fast", path)
    base = costs.pop(LEAST)
    added = (costs[YEAR].memory - costs[YEAR // 10].memory) / (YEAR - YEAR // 10)
    print(f"from the smaller window to the larger, each headline adds {added:,.0f} B")
    for count, each in costs.items():
        more = count - LEAST
        print(
            f"{count:,} in one window: {1e6 * each.cpu / count:.1f} µs a headline "
            f"({1e6 * (each.cpu - base.cpu) / more:.1f} without the start), peak "
            f"{each.memory / 1e6:,.0f} MB, of which {base.memory / 1e6:,.0f} MB at the start and "
            f"{(each.memory - base.memory) / more:,.0f} B a headline"
        )


def stored(data, folder):
    path = folder / "wire.jsonl"
    write_wire(data, path, 0, YEAR, times=False)
    with Redis() as server:
        cost(*PEFHC, "dedup", "--fast", "--redis-url", server.url, path)
        held = redis.Redis.from_url(server.url).info("memory")["used_memory"]
        write_texts(path, ["One more"])
        load = cost(*PEFHC, "dedup", "--redis-url", server.url, path)
        print(f"in Redis: {held / YEAR:,.0f} B each; loaded in {load.wall:.1f} s")


def year(data, folder):
    path, samples = folder / "wire.jsonl", []
    write_wire(data, path, 0, YEAR)
    with Redis() as server:
        client = redis.Redis.from_url(server.url)

        def watch(process, written):
            held = client.info("memory")["used_memory"]
            samples.append((written, process.memory_info().rss, held))

        total = cost(*PEFHC, "dedup", "--redis-url", server.url, path, watch=watch).output
    for sixth, some in itertools.groupby(samples, lambda sample: 6 * sample[0] // (total + 1)):
        _, process, held = map(max, zip(*some, strict=True))
        print(
            f"sixth {sixth + 1} of the year: process {process / 1e6:.0f} MB, "
            f"Redis {held / 1e6:.1f} MB"
        )


def worst(data, folder):
    path, chance = folder / "worst.jsonl", random.Random(0)
    write_wire(data, path, START, COUNT, times=False)
    usual = cost(*PEFHC, "dedup", path).cpu
    vocabulary = sorted(
        {word for line in path.read_text().splitlines() for word in line.split()[3:]}
    )
    names = [word for word in vocabulary if word.isalpha() and word.istitle()][::10]

    def some(count):
        return " ".join(chance.choices(names, k=count))

    cases = {
        "identical": lambda n: "Central bank leaves interest rates unchanged",
        "one template": lambda n: f"Harbour Fund reports net asset value of {n} euros",
        "one verb": lambda n: f"{some(2)} buys {some(3)}",
        "no verbs": lambda n: f"The {some(1)} of the {some(1)} in the {some(1)}",
    }
    for name, text in cases.items():
        write_texts(path, map(text, range(COUNT)))
        verdicts, pairs = (cost(*PEFHC, "dedup", path, "--emit", e) for e in ("verdicts", "pairs"))
        print(
            f"{name}: {verdicts.cpu / usual:.2f}x the usual cost; "
            f"{pairs.output / COUNT:.0f} B of pairs a record"
        )


def stages(data, folder):
    """Two engines take turns at batches, as workers do, and each follows the other's."""
    path, size, spent = folder / "wire.jsonl", 500, Counter()
    write_wire(data, path, START, COUNT, times=False)
    records = [record for batch in read_files([path], Settings()) for record in batch]
    with Redis() as server:
        client = redis.Redis.from_url(server.url)
        engines = [open_engine(Settings(redis_url=server.url), redis=True) for _ in range(2)]
        open_engine(Settings()).process(records[:size])

        def clocks():
            used = client.info("cpu")
            return time.process_time(), used["used_cpu_sys"] + used["used_cpu_user"]

        def timed(name, call, *arguments):
            before = clocks()
            call(*arguments)
            for who, start, stop in zip(("engine", "Redis"), before, clocks(), strict=True):
                spent[f"{who}, {name}"] += stop - start

        for turn, at in enumerate(range(0, COUNT, size)):
            origins = [Origin(0, offset, time.time()) for offset in range(at, at + size)]
            timed("judging", engines[turn % 2].process, records[at : at + size], origins)
            timed("following", engines[1 - turn % 2].sync)
    for name, seconds in spent.items():
        print(f"{name}: {1e6 * seconds / COUNT:.1f} µs a record")


PARTS = {part.__name__: part for part in (peers, encoder, growth, stored, year, worst, stages)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    if not shutil.which("time"):
        parser.error("GNU time is needed: install the package `time`")
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    sys.stdout.reconfigure(line_buffering=True)
    # An installed package has its bytecode, as the peers do, and a checkout may not.
    compileall.compile_dir(Path(stream_pefhc.__file__).parent, quiet=1)
    cost(*PEFHC, "compile")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or PARTS:
            PARTS[name](arguments.data, Path(scratch))
