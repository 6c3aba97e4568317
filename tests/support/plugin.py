"""Real Kafka and Redis for the tests: those of `scripts/services`, or their own."""

import os
import uuid

import pytest

from tests.support.servers import Kafka, MissingProgramError, Redis

# Taken out of the environment, so that only a test which asks for a server can reach it.
GIVEN_BROKER = os.environ.pop("PEFHC_BROKER", None)
GIVEN_REDIS_URL = os.environ.pop("PEFHC_REDIS_URL", None)


def start_or_skip(request, kind, *arguments, **options):
    try:
        server = kind(*arguments, **options)
    except MissingProgramError as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(str(error))
    request.addfinalizer(server.close)
    server.start()
    return server


@pytest.fixture(scope="session")
def broker(request):
    return GIVEN_BROKER or start_or_skip(request, Kafka).url


@pytest.fixture(scope="session")
def redis_url(request):
    return GIVEN_REDIS_URL or start_or_skip(request, Redis).url


@pytest.fixture
def namespace():
    """Keeps a test's keys and topics apart from the others' on the shared servers."""
    return f"test-{uuid.uuid4().hex[:12]}"


@pytest.fixture
def own_redis(request):
    """Starts a Redis that the test may configure, kill and restart."""
    return lambda *arguments, **options: start_or_skip(request, Redis, *arguments, **options)


@pytest.fixture(scope="module")
def own_kafka(request):
    """Starts a broker that the module's tests may configure, kill and restart."""
    return lambda *arguments, **options: start_or_skip(request, Kafka, *arguments, **options)
