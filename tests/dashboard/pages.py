"""The feed that the browser tests show, and the means to show it."""

import contextlib
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import orjson

from tests.support.rig import PEFHC

MARKUP = "</script><img src=x onerror=alert(1)> <b>$script</b> <!--"
AWKWARD_ID = "<i>it's #2 & more</i>"
FIRST, REWORDED = "Norvik buys Tellmark for $2 billion", "Norvik acquires Tellmark for $2 billion"
ARABIC = "إغلاق جسر الميناء بعد أضرار العاصفة الليلة."
TAMIL = "புயல் சேதத்தால் துறைமுகப் பாலம் இன்று மூடப்பட்டது"
LONG = "Minutes of the parish council. " + "The motion was carried again. " * 3000 + "Finis"
REPEATS = 40
"""More than a page holds."""
HEADLINES = {
    "deal": FIRST,
    AWKWARD_ID: REWORDED,
    "toll-12": "Ferry capsizes off Skarvoy island, 12 dead",
    "toll-20": "Ferry capsizes off Skarvoy island, 20 dead",
    **{f"ferry-{n}": "Ferry capsizes off Skarvoy island, 20 dead" for n in range(REPEATS)},
    **dict.fromkeys(("markup", "markup-again"), f"Harbour bridge closes after storm {MARKUP}"),
    **dict.fromkeys(("arabic", "arabic-again"), ARABIC),
    **dict.fromkeys(("tamil", "tamil-again"), TAMIL),
    "leeds": "Kestrel Air strike grounds flights and strands families in Leeds",
    "tamworth": "Kestrel Air strike grounds flights as pilots march on Tamworth headquarters",
    "long": LONG,
    "unbroken": "W" * 400,
    "bad": 7,
}
LINES = [
    orjson.dumps(
        {"id": id, "text": text, "source": f"Outlet {n}", "time": f"2024-03-01T09:{n:02}Z"}
    )
    for n, (id, text) in enumerate(HEADLINES.items())
]


def write_report(folder, *inputs):
    """Gives its address. An input is a file's lines, or a path."""
    paths = []
    for number, lines in enumerate(inputs, 1):
        paths.append(folder / f"feed-{number}.jsonl" if isinstance(lines, list) else lines)
        if isinstance(lines, list):
            paths[-1].write_bytes(b"".join(line + b"\n" for line in lines))
    subprocess.run(
        [*PEFHC, "dedup", *paths, "--report", folder / "report.html"], stdout=subprocess.DEVNULL
    )
    return (folder / "report.html").as_uri()


@contextlib.contextmanager
def dashboard_of(stream):
    """Gives its address, and checks that it stops cleanly."""
    command = [*PEFHC, "dashboard", "--port", "0"]
    with subprocess.Popen(
        command, env=stream.environment(), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(
                found[0] for line in process.stderr if (found := re.search(r"http://\S+", line))
            )
        finally:
            process.terminate()
            print(process.stderr.read(), file=sys.stderr)
    assert process.returncode == 0


def aside(function, *arguments):
    """Playwright runs this thread's event loop, so a call that needs its own goes in another."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(function, *arguments).result()


def tile(page, label):
    return page.locator(".tiles > div", has=page.get_by_text(label, exact=True)).locator(".value")


def search(page, query):
    page.get_by_role("searchbox", name="Words of a headline").fill(query)
    page.keyboard.press("Enter")
