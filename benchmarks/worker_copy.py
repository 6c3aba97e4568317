"""The yardstick of benchmarks/worker.py: a stock Faust agent that only copies each message."""

import os
import tempfile

import faust

namespace = os.environ["PEFHC_NAMESPACE"]
folder = tempfile.TemporaryDirectory()
app = faust.App(
    namespace,
    broker=f"kafka://{os.environ['PEFHC_BROKER']}",
    datadir=folder.name,
    key_serializer="raw",
    value_serializer="raw",
    stream_buffer_maxsize=100_000,
    topic_disable_leader=True,
)
copies = app.topic(f"{namespace}.unique")


@app.agent(app.topic(f"{namespace}.sentences"))
async def copy(stream):
    async for key, value in stream.items():
        await copies.send(key=key, value=value)


if __name__ == "__main__":
    app.main()
