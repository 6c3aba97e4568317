import pytest

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.settings import Settings


@pytest.fixture(params=["memory", "redis"])
def make_engine(request, namespace):
    """One contract for both stores. Each engine that it makes has a stream of its own."""
    shared = request.param == "redis"
    place = {"redis_url": request.getfixturevalue("redis_url")} if shared else {}
    made = []

    def make(guest=False, **settings):
        name = f"{namespace}-{len(made)}"
        made.append(open_engine(Settings(namespace=name, **place, **settings), shared, guest=guest))
        return made[-1]

    yield make
    for engine in made:
        engine.close()
