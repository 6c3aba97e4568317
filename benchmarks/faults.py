"""Real headlines through workers that are killed, paused and cut off, against a calm run.

Usage: python -m benchmarks.faults DATA_DIR [--seed N]
The seed fixes the order, targets and lengths of the faults. It fails if a promise is broken.
"""

import argparse
import contextlib
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import redis

from benchmarks.worker_input import write_wire
from tests.support.failover import ReplicatedRedis, replicate
from tests.support.rig import PEFHC, Relay, Stream, wait_for
from tests.support.servers import HOST, Kafka, Redis
from tests.support.stories import audit_stories, stories_hold

SECONDS_A_FAULT = 12
TAKEOVER_SECONDS = 15
PAUSE_SECONDS = 35
"""Longer than both a worker's session and the lease on regrouping."""
LAST_EVENTS = 60
"""Seconds to wait for the stories' last events, since a killed worker may hold that lease."""


class Site:
    """Servers behind relays, and workers that are started again when they exit.

    Redis has a replica. Its relay stands for a host name that follows the master. With
    `sentinel`, the workers ask a Sentinel for the master instead.
    """

    def __init__(self, stack, arguments, sentinel):
        if sentinel:
            self.replicated = ReplicatedRedis(stack)
            self.redis = self.replicated.master
        else:
            self.redis, self.replica = (stack.enter_context(Redis()) for _ in range(2))
            replicate(self.replica, self.redis)
        self.kafka = stack.enter_context(contextlib.closing(Kafka()))
        self.relays = {
            name: stack.enter_context(contextlib.closing(Relay(server.port)))
            for name, server in (("redis", self.redis), ("kafka", self.kafka))
        }
        broker = f"{HOST}:{self.relays['kafka'].port}"
        self.kafka.config["advertised.listeners"] = f"PLAINTEXT://{broker}"
        self.kafka.start()
        url = self.replicated.url if sentinel else f"redis://{HOST}:{self.relays['redis'].port}"
        self.stream = Stream(broker=broker, redis_url=url, partitions=arguments.partitions)
        stack.callback(self.stream.close)
        self.admin = redis.Redis.from_url(self.redis.url)
        self.random = random.Random(arguments.seed)
        self.workers = [self.stream.start() for _ in range(arguments.workers)]
        self.exits, self.takeovers, self.paused_holders = [], [], 0

    def supervise(self):
        for index, worker in enumerate(self.workers):
            if not worker.alive:
                self.exits.append(worker.log.strip().rpartition("\n")[2])
                print(f"a worker exited by itself:\n{worker.log[-3000:]}", file=sys.stderr)
                self.workers[index] = self.stream.start()

    def settle(self):
        while True:
            self.supervise()
            with contextlib.suppress(ChildProcessError):
                return self.stream.wait_until_shared(*self.workers)

    def take_one(self):
        return self.workers.pop(self.random.randrange(len(self.workers)))

    def kill_a_worker(self):
        self.take_one().stop(signal.SIGKILL)
        self.workers.append(self.stream.start())

    def kill_a_worker_and_wait(self):
        self.settle()
        self.take_one().stop(signal.SIGKILL)
        killed = time.monotonic()
        self.stream.wait_until_shared(*self.workers)
        self.takeovers.append(time.monotonic() - killed)
        self.workers.append(self.stream.start())

    def terminate_a_worker(self):
        self.settle()
        worker = self.take_one()
        if worker.stop():
            self.exits.append(worker.log.strip().rpartition("\n")[2])
        self.workers.append(self.stream.start())

    def add_a_worker_for_a_while(self):
        guest = self.stream.start().wait_until_ready()
        time.sleep(self.random.uniform(0, 3))
        guest.stop()

    def pause_the_lease_holder(self):
        """It is the one whose pause keeps the lease from being freed."""
        lease = f"{self.stream.settings.namespace}:lease"
        worker, deadline = self.random.choice(self.workers), time.monotonic() + 20
        while time.monotonic() < deadline:
            if holder := self.admin.get(lease):
                worker.process.send_signal(signal.SIGSTOP)
                time.sleep(0.7)
                if self.admin.get(lease) == holder:
                    self.paused_holders += 1
                    break
                worker.process.send_signal(signal.SIGCONT)
            time.sleep(0.002)
        worker.process.send_signal(signal.SIGSTOP)
        time.sleep(PAUSE_SECONDS)
        worker.process.send_signal(signal.SIGCONT)

    def restart(self, server, how):
        server.stop(how)
        time.sleep(self.random.uniform(0, 4))
        server.start()

    def restart_kafka(self):
        self.restart(self.kafka, signal.SIGTERM)

    def kill_kafka(self):
        self.restart(self.kafka, signal.SIGKILL)

    def restart_redis(self):
        self.restart(self.redis, signal.SIGTERM)

    def kill_redis(self):
        self.restart(self.redis, signal.SIGKILL)

    def drop_kafka_replies(self):
        with self.relays["kafka"].dropping_replies():
            time.sleep(self.random.uniform(0.2, 3))

    def drop_redis_replies(self):
        with self.relays["redis"].dropping_replies():
            time.sleep(self.random.uniform(0.2, 3))

    def fill_redis(self):
        self.admin.config_set("maxmemory", 1)
        time.sleep(self.random.uniform(2, 6))
        self.admin.config_set("maxmemory", 0)

    def fail_redis_over(self):
        """The old master stays up as a replica, and keeps the workers' connections open."""
        replicate(self.replica, self.redis)
        self.admin.execute_command("FAILOVER")
        self.redis, self.replica = self.replica, self.redis
        self.admin = redis.Redis.from_url(self.redis.url)
        wait_for(lambda: self.admin.info("replication")["role"] == "master")
        time.sleep(self.random.uniform(0, 3))
        self.relays["redis"].target = self.redis.port

    def lose_the_master(self):
        self.replicated.lose_the_master()

    def have_sentinel_hand_over(self):
        self.replicated.hand_over()


FAULTS = (
    Site.kill_a_worker,
    Site.kill_a_worker_and_wait,
    Site.terminate_a_worker,
    Site.add_a_worker_for_a_while,
    Site.pause_the_lease_holder,
    Site.restart_kafka,
    Site.kill_kafka,
    Site.restart_redis,
    Site.kill_redis,
    Site.drop_kafka_replies,
    Site.drop_redis_replies,
    Site.fill_redis,
    Site.fail_redis_over,
)
SENTINEL_FAULTS = (Site.lose_the_master, Site.have_sentinel_hand_over)


def run(arguments, lines, ids, faults, kinds=FAULTS):
    """Each fault gets an equal part of the input, which flows while it strikes."""
    with contextlib.ExitStack() as stack:
        site, began = Site(stack, arguments, kinds is SENTINEL_FAULTS), time.monotonic()
        site.settle()
        plan = [kinds[number % len(kinds)] for number in range(faults)]
        site.random.shuffle(plan)
        share = -(-len(lines) // (faults or 1))
        rate = share / SECONDS_A_FAULT if faults else 4000
        for number, fault in enumerate(plan or [None]):
            part = stack.enter_context(tempfile.NamedTemporaryFile(suffix=".jsonl"))
            Path(part.name).write_bytes(b"".join(lines[number * share : (number + 1) * share]))
            command = [*PEFHC, "produce", part.name, f"--rate={rate}"]
            producer = subprocess.Popen(
                command, env=site.stream.environment(), stderr=subprocess.PIPE, text=True
            )
            stack.callback(producer.kill)
            if fault:
                time.sleep(site.random.uniform(3, 6))
                site.supervise()
                print(f"{time.monotonic() - began:4.0f} s  {fault.__name__}", file=sys.stderr)
                fault(site)
            complaint = producer.communicate()[1]
            if producer.returncode:
                sys.exit(complaint)
        sent = len(site.stream.messages("sentences"))
        wait_for(lambda: site.supervise() or site.stream.committed() >= sent, 600, pause=1)
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: site.supervise() or stories_hold(site.stream), LAST_EVENTS, pause=5)
        for worker in site.workers:
            worker.stop()
        verdicts = site.stream.events("verdicts")
        statuses = Counter({v["id"]: v["status"] for v in verdicts}.values())
        broken = site.stream.audit(ids) | audit_stories(site.stream)
        print(f"{faults} faults in {time.monotonic() - began:.0f} s")
        print(f"  duplicates: {statuses['duplicate']:,} of {statuses.total():,}")
        print(f"  updates: {len({v['id'] for v in verdicts if v['updates']}):,}")
        print(f"  stories: {len(site.stream.versions('stories')):,}")
        print(f"  verdicts sent again: {len(verdicts) - statuses.total():,}")
        print(*(f"  {name}: {count}" for name, count in broken.items()), sep="\n")
        print(f"  workers that exited by themselves: {len(site.exits)}", *site.exits)
        if faults and kinds is FAULTS:
            print(f"  pauses that caught the lease's holder: {site.paused_holders}")
            print("  seconds to take partitions over:", *(f"{s:.1f}" for s in site.takeovers))
        kept = not any(broken.values()) and all(s <= TAKEOVER_SECONDS for s in site.takeovers)
        return kept, statuses["duplicate"] / statuses.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--workers", type=int, default=3)
    parser.add_argument("--partitions", type=int, default=6)
    parser.add_argument("--faults", type=int, default=3 * len(FAULTS))
    parser.add_argument("--sentinel-faults", type=int, default=3 * len(SENTINEL_FAULTS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=int, default=40, help="after which the run fails")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("the run is out of time"))
    signal.alarm(arguments.minutes * 60)
    with tempfile.NamedTemporaryFile() as file:
        ids = write_wire(arguments.data, Path(file.name), 0, arguments.records)
        lines = file.readlines()
    passed, calm = run(arguments, lines, ids, 0)
    for count, kinds in ((arguments.faults, FAULTS), (arguments.sentinel_faults, SENTINEL_FAULTS)):
        if count:
            kept, share = run(arguments, lines, ids, count, kinds)
            change = share / calm - 1
            print(f"  duplicate share: {share:.3%}, against {calm:.3%} calm ({change:+.2%} of it)")
            passed &= kept and abs(change) <= 0.01
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
