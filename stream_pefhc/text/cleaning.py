"""Taking the dressing of feeds off a text. Letter case plays no part in it."""

import html
import re
import unicodedata

import xxhash

from stream_pefhc.text import wordlists

# Control characters are removed from every text, which frees these three as markers.
LINK = "\x01"
LABEL_END = "\x02"
REST = "\x03"

MAX_CHARACTERS = 3000

_WIRE, _OUTLET, _PAPER, _SOURCE, _DESK = (
    "|".join(wordlists.fields("dressing")[name])
    for name in ("marker", "outlet", "paper", "source", "desk")
)
_PREFIX = re.compile(
    rf"(?:[\[(#*]*(?:{_WIRE})(?: ?\d\d?)?(?:\(official\))?(?: ?[-:/|\])*]|--)+ ?(?!based|led\b)"
    rf"|[\[(#]?(?:{_OUTLET})(?: news)?(?:\) ?-?| ?:| [-|]) "
    r'|"?@\w+: |correcting and replacing |- )+'
)
_LABEL = re.compile(rf"({_DESK}) ?-")
_SUFFIX = re.compile(
    rf"(?:(?:{_OUTLET})(?: news)?(?:, citing .*)?|{_SOURCE}|(?:[\w.']+ ){{1,4}}(?:{_PAPER})"
    r"|[\w.]+\.(?:com|org|net|co\.uk))"
)
_BRACKETED = re.compile(
    rf"[\[(](?:{_OUTLET}|video|photos?|pics?|updated?|watch|live|r|tm|sm|official)[\])]"
)
_RETWEET = re.compile(r"\b(?:rt|mt):? ?@\w{1,40}:?|\(?\b(?:via|h/t|cc):? ?@\w{1,40}\)?")
_LINK = re.compile(
    r"\bhttps?:/\S*|\bwww\.\S+|(?<![\w.-])[a-z][\w.-]{0,40}\.(?:com|org|net|ly|co|me|be|gl)/\S+"
)
_CUT_LINK = re.compile(r" (?:ht|htt|https?:?) ?\.\.\.$")
_TOPIC = re.compile(r"#(?:breaking|breakingnews|news|topnews|worldnews|headlines|fb)\b")
_MARKUP = re.compile(
    r"\x1b\[[\d;]{0,20}[mK]|</?(?:a|b|i|u|em|strong|span|font|(?P<breaks>p|br|div|img|h[1-6]))"
    r"(?: [^<>=]{1,40}=[^<>]{0,500})? ?/?>",
    re.IGNORECASE,
)
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad™®©℠\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
    "\u0640\u064b-\u0652\ud800-\udfff]"
)
_PLAIN = {"’": "'", "‘": "'", "´": "'", "“": '"', "”": '"', "–": "-", "—": " - ", "−": "-"}
_PLAIN |= {"‐": "-", "‚": ",", "。": ". ", "、": ", ", "،": ",", "؟": "?", "।": ". "}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")


def normalise(text: str) -> str:
    """No markup or terminal colours, one spelling for each character, and single spaces."""
    if "<" in text or "\x1b" in text:
        text = _MARKUP.sub(lambda found: " " * bool(found["breaks"]), text)
    if "&" in text and ";" in text:
        # A number of over 4,300 digits in an entity would raise; a cut text is shorter.
        text = html.unescape(text)
    if not (text.isascii() and text.isprintable()):
        text = _FANCY.sub(lambda found: _PLAIN[found[0]], _UNSEEN.sub("", text))
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.split())


def clean(text: str) -> str:
    """The text in lower case, without dressing, and with a marker for each link."""
    text, rest = _cut(text)
    whole = text = normalise(text).casefold()
    if "/" in text or "www." in text:
        text = _LINK.sub(f" {LINK} ", text)
    if "@" in text:
        text = _RETWEET.sub(" ", text)
    if "#" in text:
        text = _TOPIC.sub(" ", text)
    if "(" in text or "[" in text:
        text = _BRACKETED.sub(" ", text)
    if text.endswith("..."):
        text = _CUT_LINK.sub("", text)
    if text != whole:
        text = " ".join(text.split()).strip(f"{LINK} :")
        text += f" {LINK}" * (LINK not in text and bool(_LINK.search(whole)))
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    if "-" in text or ":" in text or "|" in text:
        if label := _LABEL.match(text):
            text = f"{label[1]} {LABEL_END} {text[label.end() :]}"
        text = _without_credit(text)
    return text + rest


def repeat_key(cleaned: str) -> int:
    if LINK in cleaned:
        cleaned = " ".join(cleaned.replace(LINK, "").split())
    return xxhash.xxh3_64_intdigest(cleaned.rstrip(".!-:| ").encode())


def short_key(text: str) -> int:
    """For a text that says little, links and all else count; only being retweeted does not."""
    text, rest = _cut(text)
    text = normalise(text)
    while retweet := re.match(r"(?i)rt @\w+: ", text):
        text = text[retweet.end() :]
    if prefix := re.match(rf"(?i)(?:(?:{_WIRE})(?: \d\d?)?[-:] ?)+(?=\S)", text):
        text = text[prefix.end() :]
    words = (word if "/" in word else word.casefold() for word in text.split())
    text = " ".join(words)
    return xxhash.xxh3_64_intdigest(f"{text.rstrip('.!') or text}{rest}".encode(), seed=1)


def _cut(text: str) -> tuple[str, str]:
    """What is past the limit leaves its hash, so that it still tells two texts apart."""
    if len(text) <= MAX_CHARACTERS:
        return text, ""
    rest = text[MAX_CHARACTERS:].encode(errors="surrogatepass")
    return text[:MAX_CHARACTERS], f" {REST}{xxhash.xxh3_64_hexdigest(rest)}"


def _without_credit(text: str) -> str:
    """Drops " - Reuters" and the like, but not from "Form 8.3 - Deutsche Post"."""
    body = text.rstrip(f"{LINK} -")
    at = max(body.rfind(" -"), body.rfind("- "), body.rfind(": "), body.rfind("| "))
    if at > 0 and body.count(" ", 0, at) >= 2:
        credit = body[at + 2 :].strip()
        if _SUFFIX.fullmatch(credit) and (" " not in credit or not _is_form(body[:at])):
            return body[:at].rstrip(" -") + f" {LINK}" * (LINK in text[len(body) :])
    return text


def _is_form(title: str) -> bool:
    return title.startswith("form ")
