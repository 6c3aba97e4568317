"""A feed's XML as a tree, through expat. What expat refuses is mended, and given to it again.

Many feeds are ill-formed. The fast libraries that take them drop words or entries without a sign:
"AT&T" becomes "AT". Mending keeps every character of the text, and takes linear time.
"""

import contextlib
import html
import json
import re
from collections import Counter
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from stream_pefhc.errors import InputError

FEEDS, ENTRIES = ("rss", "feed", "rdf"), ("item", "entry")
MAX_TAGS = 1_000_000

_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]{1,40})""")
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "cp949"}
_WESTERN = ("iso-8859-1", "windows-1252", "latin1")
"""These are often declared for what is UTF-8, so they are tried after it."""
_ASCII = "<a+b-\\x41>"
_NAME = r"[A-Za-z_][A-Za-z0-9_.:-]*+"
_MARKUP = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?[^<>]*+>|<!(?i:doctype)[^<>]*+>"
    rf"""|<(?P<end>/?)(?P<name>{_NAME})(?P<rest>[\s/](?:"[^"<]*+"|[^<>])*+)?>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"""(?<![\w.:-])({_NAME})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_REFERENCE = re.compile(r"&(#[0-9]{1,8};|#[xX][0-9A-Fa-f]{1,8};|\w{1,32};)")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_markup(data: bytes) -> tuple[list[Element], bool]:
    """The outermost elements, and whether the document is whole. Prefixes stay in the names."""
    text = _decoded(data)
    if "<!ENTITY" in text:
        raise InputError("it declares XML entities, which can expand without bound")
    if text.count("<") > MAX_TAGS:
        raise InputError(f"it has more than the limit of {MAX_TAGS:,} tags; split it")
    with contextlib.suppress(expat.ExpatError, UnicodeError):
        return [_tree(text)], True
    mended, whole = _mended(text)
    return list(_tree(f"<all>{_FORBIDDEN.sub(' ', mended)}</all>")), whole


def local_name(name: str) -> str:
    return name.rpartition(":")[2].lower()


def unescape(text: str) -> str:
    """Unlike `html.unescape`, it leaves alone whatever is not a whole, known reference."""
    return _REFERENCE.sub(
        lambda found: (
            html5.get(found[1], found[0]) if found[1][0] != "#" else html.unescape(found[0])
        ),
        text,
    )


def _decoded(data: bytes) -> str:
    """By its first bytes or its declaration, and where those are wrong, by what is usual."""
    names = [json.detect_encoding(data), "cp1252"]
    if declared := _DECLARED.match(data):
        name = declared[1].decode().lower()
        with contextlib.suppress(LookupError, ValueError):
            if name not in _WESTERN and _ASCII.encode().decode(name) == _ASCII:
                names.insert(0, _SUPERSETS.get(name, name))
    for name in names:
        with contextlib.suppress(UnicodeError):
            return data.decode(name)
    return data.decode("latin-1")


def _tree(text: str) -> Element:
    def refuse(*_: object) -> None:
        raise expat.ExpatError("under a DOCTYPE, expat would drop references such as &eacute;")

    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, refuse
    parser.Parse(text, True)
    return builder.close()


def _mended(text: str) -> tuple[str, bool]:
    mender, done = _Mender(), 0
    for found in _MARKUP.finditer(text):
        mender.text(unescape(text[done : found.start()]) + (found["data"] or ""))
        done = found.end()
        if found["end"]:
            mender.end(found["name"].lower(), found[0])
        elif found["name"]:
            mender.start(found["name"].lower(), found["rest"] or "", found[0])
    return mender.finish()


class _Mender:
    """Writes well-formed XML, from tags and texts in their order."""

    def __init__(self) -> None:
        self._parts = [""]
        self._open: list[tuple[str, int, str]] = []
        """Each open element's name, its place in the parts, and its tag as it was written."""
        self._counts = Counter[str]()

    def text(self, text: str) -> None:
        if text:
            self._parts.append(html.escape(text, quote=False))

    def start(self, name: str, rest: str, written: str) -> None:
        if not self._open and local_name(name) not in FEEDS:
            return  # such as a server's warning before the feed
        if local_name(name) in ENTRIES:
            self.end(name, "")
        values = {key: "".join(value) for key, *value in _ATTRIBUTE.findall(rest)}
        attributes = "".join(f' {k}="{html.escape(unescape(v))}"' for k, v in values.items())
        if rest.endswith("/"):
            self._parts.append(f"<{name}{attributes}/>")
        else:
            self._open.append((name, len(self._parts), written))
            self._counts[name] += 1
            self._parts.append(f"<{name}{attributes}>")

    def end(self, name: str, written: str) -> None:
        """What was left open inside an entry is a field. Inside a field it is text, as <br> is."""
        if not self._counts[name]:
            self.text(written)
            return
        parts, outer = self._parts, local_name(name)
        while True:
            inner, at, tag = self._open.pop()
            self._counts[inner] -= 1
            if inner == name or outer in (*FEEDS, "channel"):
                parts.append(f"</{inner}>")
            elif outer in ENTRIES:
                has_text = at + 1 < len(parts) and not parts[at + 1].startswith("<")
                parts[at + has_text] += f"</{inner}>"
            else:
                parts[at] = html.escape(tag, quote=False)
            if inner == name:
                return

    def finish(self) -> tuple[str, bool]:
        """An entry that the document's end cuts short is left out, since its words may be too."""
        whole = not self._open
        for depth, (name, at, _) in enumerate(self._open):
            if local_name(name) in ENTRIES:
                del self._parts[at:], self._open[depth:]
                break
        self._parts += [f"</{name}>" for name, _, _ in reversed(self._open)]
        return "".join(self._parts), whole
