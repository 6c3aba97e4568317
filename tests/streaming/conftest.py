import random

import orjson
import pytest

from tests.support.rig import Stream, wait_for


@pytest.fixture
def open_stream(broker, redis_url, namespace):
    """Opens the test's namespace, with short timers. Failures show the workers' logs."""
    streams = []

    def open_one(**variables):
        usual = {"broker": broker, "redis_url": redis_url, "namespace": namespace}
        usual |= {"partitions": 2, "session_timeout": 4, "stats_every": 0.5}
        streams.append(Stream(**usual | variables))
        return streams[-1]

    yield open_one
    for stream in streams:
        stream.close()
        print(*(worker.log for worker in stream.workers), sep="\n")


class Stories:
    """Invented deals, each told in two ways at once on partitions 0 and 1."""

    def __init__(self):
        self._random = random.Random(1)
        self.ids = []

    def _name(self):
        choice = self._random.choice
        return "".join(choice("bdfgklmnprstvz") + choice("aeiou") for _ in range(5)).title()

    def tell(self, count):
        messages = []
        for _ in range(count):
            buyer, bought, story = self._name(), self._name(), len(self.ids) // 2
            for partition, verb in enumerate(("buys", "acquires")):
                self.ids.append(id := f"{story}-{verb}")
                text = f"{buyer} {verb} rival {bought} for ${story + 100} million in cash"
                messages.append((orjson.dumps({"id": id, "text": text}), id.encode(), partition))
        return messages

    def wait_until_judged(self, stream):
        wait_for(lambda: stream.committed() >= len(self.ids), seconds=120, pause=0.3)

    def check(self, stream):
        """Each story is paired once, and is one group with one `new` verdict."""
        self.wait_until_judged(stream)
        assert not {name: n for name, n in stream.audit(self.ids).items() if n}
        verdicts = {verdict["id"]: verdict for verdict in stream.events("verdicts")}
        pairs = {frozenset(orjson.loads(key)) for key in stream.versions("pairs")}
        stories = list(zip(self.ids[::2], self.ids[1::2], strict=True))
        assert pairs == set(map(frozenset, stories))
        for a, b in stories:
            assert {verdicts[a]["status"], verdicts[b]["status"]} == {"new", "duplicate"}
            assert verdicts[a]["group"] == verdicts[b]["group"]


@pytest.fixture
def stories():
    return Stories()
