"""Cuts JSON Lines, arrays and pretty-printed JSON into values, so a bad one spoils no other."""

import json
import re
from collections.abc import Iterator

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.streams import Stream

Values = list[tuple[str, bytes]]
"""Each value's place and bytes. A blank line has no bytes."""

# A string cannot span lines, so one that lacks its closing quote ends with its line.
_STRING = r'"(?:[^"\\\n]++|\\.?)*+["\n]'
_TO_BRACKET = re.compile(rf'(?:[^"{{}}\[\]]++|{_STRING})*+[{{}}\[\]]')
_SCALAR = re.compile(rf'{_STRING}|[^"][^\n,\]{{]*+(?=[\n,\]{{])')
LOOKS_LIKE_EVENTS = re.compile(r"(?::\)\s+)?(?:event: ?[a-z_.]+\n|data: ?\{|:thump\n)")
# X's archives are scripts that assign one array: `window.YTD.tweets.part0 = [`.
LOOKS_LIKE_SCRIPT = re.compile(
    r"(?:(?:var|let|const) [\w$]+|[\w$]+(?:\.[\w$]+)+)\s*=\s*(?=\[\s*(?:[{\]]|$)|\{\s*(?:\"|$))"
)
_START = re.compile(r"[^\s,;\ufeff]")


def first_line(head: list[str]) -> str:
    """Below any comment or Markdown fence, which is refused alone."""
    lines = (line.strip() for line in head)
    return next((line for line in lines if line and not line.startswith(("#", "//", "```"))), "")


def json_values(stream: Stream) -> Iterator[Values]:
    if assignment := LOOKS_LIKE_SCRIPT.match(stream.text):
        stream.drop(assignment.end())
    line = first_line(stream.head())
    end = _end_of_value(line, 0) if line.startswith("{") else None
    spans_lines = end is None and line.endswith(("{", "[", ",", ":"))
    if line.startswith("[") or spans_lines or (end is not None and end < len(line)):
        return _by_brackets(stream)
    return _by_lines(stream)


def server_sent_events(stream: Stream) -> Iterator[Values]:
    """Mastodon's stream over HTTP, as the messages that its WebSocket would send."""
    event = "update"
    for start, lines in stream.lines():
        values: Values = []
        for number, line in enumerate(lines, start):
            field, _, content = line.partition(":")
            if field == "event":
                event = content.strip()
            elif field == "data":
                raw = content.strip().encode(errors="surrogateescape")
                if event not in ("update", "status.update"):
                    raw = json.dumps({"event": event, "payload": content.strip()}).encode()
                values.append((f"{stream.name}:{number}", raw))
        yield values


def _by_lines(stream: Stream) -> Iterator[Values]:
    name = stream.name
    for start, lines in stream.lines():
        yield [
            (f"{name}:{number}", line.strip().encode(errors="surrogateescape"))
            for number, line in enumerate(lines, start)
        ]


def _by_brackets(stream: Stream) -> Iterator[Values]:
    """The members of arrays at the top level, and values that follow one another."""
    in_array = False
    last_line = on_line = 0
    while True:
        text, line = stream.text, stream.line
        values: Values = []
        position = counted = 0
        while found := _START.search(text, position):
            position = found.start()
            if text[position] == ("]" if in_array else "["):
                in_array = not in_array
                position += 1
                continue
            end = _end_of_value(text, position)
            if end is None and not stream.ended:
                break
            line += text.count("\n", counted, position)
            counted = position
            last_line, on_line = line, on_line + 1 if line == last_line else 1
            place = f"{stream.name}:{line}" + (f".{on_line}" if on_line > 1 else "")
            values.append((place, text[position:end].encode(errors="surrogateescape")))
            position = end or len(text)
            if len(values) == 1000:
                yield values
                values = []
        stream.drop(position if found else len(text))
        yield values
        if stream.ended:
            if in_array:
                raise InputError("it ends before its array is closed; copy or fetch it again")
            return
        if (held := len(stream.text)) > limits.MAX_MESSAGE:
            raise InputError(
                f"the value on line {stream.line:,} cannot be read: {limits.TOO_LARGE}; "
                "write its records one a line, as `jq -c '.articles[]'` does"
            )
        # An unfinished value is scanned again from its start, so let it double first.
        stream.read()
        while len(stream.text) < 2 * held and not (stream.ended or stream.would_wait()):
            stream.read()


def _end_of_value(text: str, start: int) -> int | None:
    """Where a value ends, or where the next begins if it is broken. None if more must come."""
    if text[start] not in "{[":
        scalar = _SCALAR.match(text, start)
        return scalar.end() if scalar else None
    opened: list[str] = []
    position = start
    while found := _TO_BRACKET.match(text, position):
        before, position = position, found.end()
        bracket = text[position - 1]
        if bracket in "}]":
            opened.pop()
            if not opened:
                return position
        elif bracket == "{" and opened[-1:] == ["{"] and not _after_colon(text, before, position):
            return position - 1
        elif len(opened) > 100 * limits.MAX_DEPTH:
            raise InputError(limits.TOO_DEEP)
        else:
            opened.append(bracket)
    return None


def _after_colon(text: str, start: int, end: int) -> bool:
    return text[start : end - 1].rstrip().endswith(":")
