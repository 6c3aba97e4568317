"""The worker through real Kafka and Redis: cost, latency, scaling and agreement with `dedup`.

Usage: python -m benchmarks.worker DATA_DIR [cpu] [latency] [agreement]
"""

import argparse
import asyncio
import contextlib
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import orjson

from benchmarks.worker_input import write_wire
from stream_pefhc.streaming.reading import read_topics
from stream_pefhc.streaming.topics import topic_name
from tests.support.rig import PEFHC, Stream, wait_for
from tests.support.servers import Kafka, Redis

COPY_AGENT = (sys.executable, "-m", "benchmarks.worker_copy", "worker", "--without-web")
HELD, PACED_SECONDS = 18_000, 45


@contextlib.contextmanager
def fresh_stream(kafka, **variables):
    with Redis() as redis:
        namespace = f"run-{time.monotonic_ns()}"
        stream = Stream(broker=kafka.url, redis_url=redis.url, namespace=namespace, **variables)
        with contextlib.closing(stream):
            stream.send([])
            yield stream


def drain(stream, count):
    def done():
        for worker in stream.workers:
            if not worker.alive:
                sys.exit(worker.log)
        return stream.committed() >= count

    wait_for(done, seconds=1800, pause=0.5)


def stop_and_time(stream):
    """The CPU-seconds of the workers' whole lives, their start included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for worker in stream.workers:
        worker.stop()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu_so_far(worker):
    return worker.metrics()["process_cpu_seconds_total"]


def measure_cpu(kafka, data, folder, records):
    path = folder / "untimed.jsonl"
    write_wire(data, path, 300_000, records, times=False)
    seconds, starts = {}, {}
    for name, workers, fast in (
        ("copy-only Faust agent", 0, "false"),
        ("one worker with --fast", 1, "true"),
        ("one worker", 1, "false"),
        ("two workers", 2, "false"),
    ):
        with fresh_stream(kafka, fast=fast) as stream:
            if workers:
                stream.wait_until_shared(*(stream.start() for _ in range(workers)))
                starts[name] = sum(map(cpu_so_far, stream.workers))
            else:
                stream.start(COPY_AGENT)
            stream.run("produce", path).check_returncode()
            drain(stream, records)
            seconds[name] = stop_and_time(stream)
        print(f"{name}: {seconds[name]:.1f} CPU-s, {records / seconds[name]:,.0f} a CPU-second")
    for name, start in starts.items():
        print(f"{name}, once started: {1e6 * (seconds[name] - start) / records:.0f} µs a record")


async def watch_verdicts(stream, path, rate):
    """When a consumer first had each record's verdict."""
    arrivals, producer, ended = {}, None, None
    topics = [topic_name(stream.settings, "verdicts")]
    async with contextlib.aclosing(read_topics(stream.settings, topics, follow=True)) as batches:
        async for messages in batches:
            now = time.time()
            for message in messages:
                arrivals.setdefault(orjson.loads(message.value)["id"], now)
            if len(arrivals) >= HELD and not producer:
                producer = subprocess.Popen(
                    [*PEFHC, "produce", path, f"--rate={rate}"],
                    env=stream.environment(),
                    stderr=subprocess.DEVNULL,
                )
            if producer and producer.poll() is not None and now - (ended := ended or now) > 3:
                return arrivals
    return arrivals


def measure_latency(kafka, data, folder, _):
    """The window is filled first, so far that a regrouping falls within the paced records."""
    held, path = folder / "held.jsonl", folder / "paced.jsonl"
    write_wire(data, held, 300_000, HELD, times=False)
    for rate, variables in ((1000, {"fast": "true"}), (100, {})):
        ids = write_wire(data, path, 300_000 + HELD, rate * PACED_SECONDS, times=False)
        with fresh_stream(kafka, **variables) as stream:
            stream.run("produce", held).check_returncode()
            worker = stream.start().wait_until_ready()
            drain(stream, HELD)
            before = cpu_so_far(worker)
            arrivals = asyncio.run(watch_verdicts(stream, path, rate))
            busy = (cpu_so_far(worker) - before) / PACED_SECONDS
            sent = {m.key.decode(): m.timestamp / 1000 for m in stream.messages("sentences")}
        waits = [1000 * (arrivals.get(id, np.inf) - sent[id]) for id in ids]
        p50, p99, most = np.percentile(waits, [50, 99, 100], method="higher")
        print(
            f"from produce to verdict at {rate:,} a second{' with --fast' * bool(variables)}: "
            f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, max {most:.0f} ms, over {len(waits):,} records; "
            f"{busy:.0%} of a core"
        )


def by_id(done):
    done.check_returncode()
    return {event["id"]: event for event in map(orjson.loads, done.stdout.split("\n")[:-1])}


def measure_agreement(kafka, data, folder, records):
    wire = folder / "wire.jsonl"
    write_wire(data, wire, 0, records)
    for path in (data / "streams" / "news.csv", wire):
        for name, variables in (("off", {"regroup_every": 0}), ("on", {})):
            with fresh_stream(kafka, partitions=1, **variables) as stream:
                embedded = by_id(stream.run("dedup", path))
                stream.run("produce", path).check_returncode()
                stream.start().wait_until_ready()
                began = time.monotonic()
                drain(stream, len(embedded))
                elapsed = time.monotonic() - began
                time.sleep(12 if name == "on" else 0)  # for the regrouping of a quiet stream
                seconds = stop_and_time(stream)
                streamed = by_id(stream.run("tail", "verdicts"))
                pairs = stream.run("tail", "pairs").stdout.split("\n")[:-1]
            equal = sum(streamed.get(id) == verdict for id, verdict in embedded.items())
            routes = Counter(orjson.loads(pair)["route"] for pair in pairs)
            print(
                f"{path.name}, regrouping {name}: {equal:,} of {len(embedded):,} verdicts equal "
                f"dedup's; {elapsed:.0f} s, {seconds:.1f} CPU-s; pairs {dict(routes.most_common())}"
            )


def main():
    parts = {"cpu": measure_cpu, "latency": measure_latency, "agreement": measure_agreement}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--records", type=int, default=100_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts).difference(parts):
        parser.error(f"there is no part {unknown.pop()}")
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Kafka() as kafka, tempfile.TemporaryDirectory() as folder:
        with fresh_stream(kafka) as stream:  # compiles, and has Kafka set up its groups
            stream.start().wait_until_ready()
        for name in arguments.parts or parts:
            parts[name](kafka, arguments.data, Path(folder), arguments.records)


if __name__ == "__main__":
    main()
