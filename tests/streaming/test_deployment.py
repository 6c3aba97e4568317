"""The Procfile, the compose file, the Kubernetes example and scripts/services."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import kubernetes_validate
import orjson
import pytest
import yaml

from stream_pefhc.settings import load_settings
from tests.support.rig import wait_for

ROOT = Path(__file__).parents[2]


def test_the_procfile_under_honcho(open_stream, stories):
    stream = open_stream(http_port=0)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    honcho = stream.start(
        ["env", f"PATH={path}", "honcho", "-d", ROOT, "start", "-c", "worker=2", "worker", "pairs"]
    )
    try:
        stream.send(stories.tell(3))
        wait_for(lambda: honcho.log.count('"match_id"') >= 3, seconds=300)
        wait_for(lambda: len({stats["worker"] for stats in stream.events("stats")}) == 2)
        stories.check(stream)
    finally:
        honcho.stop(signal.SIGTERM)


def test_the_compose_file_is_valid_and_publishes_only_to_loopback():
    if not shutil.which("docker") or subprocess.run(["docker", "compose", "version"]).returncode:
        pytest.skip("install Docker's compose plugin")
    command = ["docker", "compose", "-f", ROOT / "docker/compose.yaml", "config", "--format=json"]
    services = orjson.loads(subprocess.check_output(command))["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert not {"ports", "container_name"} & set(services["worker"]), "workers could not scale"
    assert "/health" in services["worker"]["healthcheck"]["test"][-1]


def test_the_kubernetes_example_fits_the_schema_and_the_worker(open_stream):
    resources = list(yaml.safe_load_all((ROOT / "docker/kubernetes.yaml").read_text()))
    for resource in resources:
        kubernetes_validate.validate(resource, "1.33", strict=True)
    kinds = {resource["kind"]: resource for resource in resources}
    (container,) = kinds["Deployment"]["spec"]["template"]["spec"]["containers"]
    settings = load_settings({}, kinds["ConfigMap"]["data"])
    assert [port["containerPort"] for port in container["ports"]] == [settings.http_port]
    worker = open_stream().start().wait_until_ready()
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert worker.get(container[probe]["httpGet"]["path"])[0] == 200


@pytest.mark.usefixtures("broker", "redis_url")
def test_services_gives_a_command_its_servers_and_passes_on_its_status():
    command = f'echo Rain | "{sys.executable}" -m stream_pefhc produce - && exit 7'
    done = subprocess.run([sys.executable, ROOT / "scripts/services", "sh", "-c", command])
    assert done.returncode == 7
