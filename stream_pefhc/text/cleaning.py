"""Taking the dressing of feeds off a text, and nothing that could be part of what it says."""

import html
import re
import unicodedata

import xxhash

from stream_pefhc.text import dressing
from stream_pefhc.text.markers import LINK, REST

MAX_CHARACTERS = 3000

_RETWEET = re.compile(
    r"(?=[rmvhc(])(?:\b(?:rt|mt):? ?@\w{1,40}:?|\(?\b(?:via|h/t|cc):? ?@\w{1,40}\)?)"
)
_MENTIONS = re.compile(r"(?:@[a-z]\w* )+", re.ASCII)
# An address with a path is a link. A domain alone is a name, and stays.
_DOMAIN = re.compile(
    r"(?:https?://(?:www\.)?|www\.)((?![\w-]{1,4}\.\w\w\b)[\w-]+(?:\.[a-z]{2,12}){1,3})/?"
    r"(?=[,.;!?)]?(?: |$))"
)
_LINK = re.compile(
    r"https?:/[!-~]*|\bwww\.[!-~]+|(?<![\w.-])[a-z][\w-]{0,40}+(?:\.[\w-]{1,40}){0,3}\."
    r"(?:(?:com|org|net|ly|co|me|be|gl)/[!-~]+|[a-z]{2,4}/(?:[a-z/_-]*+\d[!-~]*|\w{5,10}$))",
    re.ASCII,
)
_CUT_LINK = re.compile(r" (?:ht|htt|https?:?) ?\.\.\.$")
_GLUED_HASHTAG = re.compile(r"#(?<=[^\s(\"']#)(?=[^\W\d])")
_SPACED_MARK = re.compile(r"(?<=\d) (\.|,(?= \d{3}\b)) (?=\d)")
_MARKUP = re.compile(
    r"\x1b\[[\d;]{0,20}[mK]|</?(?:a|b|i|u|em|strong|span|font|(?P<breaks>p|br|div|img|h[1-6]))"
    r"(?: [^<>=]{1,40}=[^<>]{0,500})? ?/?>",
    re.IGNORECASE,
)
_UNSEEN = (
    "\x00-\x08\x0e-\x1b\x7f\xad™®©℠\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
    "\u0640\u064b-\u0652\ud800-\udfff"
)
_PLAIN = dict.fromkeys("’‘´", "'") | dict.fromkeys("“”„«»「」", '"') | dict.fromkeys("–−‐‑", "-")
_PLAIN |= {"—": " - ", "‚": ",", "。": ". ", "、": ", ", "،": ",", "؟": "?", "।": ". "}
_PLAIN |= {"【": "[", "】": "]", "٫": ".", "٬": ",", "٪": "%", "，": ", "}
_FANCY = re.compile(f"[{_UNSEEN}{re.escape(''.join(_PLAIN))}]")


def normalise(text: str) -> str:
    """No markup or terminal colours, one spelling for each character, and single spaces."""
    if "<" in text or "\x1b" in text:
        text = _MARKUP.sub(lambda found: " " * bool(found["breaks"]), text)
    if "&" in text and ";" in text:
        # A number of over 4,300 digits in an entity would raise; a cut text is shorter.
        text = html.unescape(text)
    if not (text.isascii() and text.isprintable()):
        text = _FANCY.sub(lambda found: _PLAIN.get(found[0], ""), text)
        text = unicodedata.normalize("NFKC", text)
    elif "  " not in text and " . " not in text and " , " not in text:
        return text.strip()
    text = " ".join(text.split())
    if " . " in text or " , " in text:
        text = _SPACED_MARK.sub(r"\1", text)  # some services write "5 . 6" and "1 , 200"
    return text


def clean(text: str, source: str | None = None) -> str:
    """The text in lower case, without dressing, and with markers for links and for its ending."""
    rest = ""
    if len(text) > MAX_CHARACTERS:
        text, rest = _cut(text)
    whole = text = normalise(text).casefold()
    if "/" in text or "www." in text:
        text = " ".join([_mark_links(w) if "/" in w or "www." in w else w for w in text.split()])
    if "@" in text:
        text = _RETWEET.sub(" ", text)
    if "#" in text:
        text = dressing.without_topics(_GLUED_HASHTAG.sub(" #", text))
    if "(" in text or "[" in text:
        text = dressing.without_notes(text)
    if text.endswith("..."):
        text = _CUT_LINK.sub("", text)
    if text != whole:
        linked = LINK in text
        text = " ".join(text.split()).strip(f"{LINK} :")
        text += f" {LINK}" * (linked and LINK not in text)
    text = dressing.without_labels(text.removeprefix("- "))
    if "-" in text:
        text = dressing.with_desk_marked(text)
    if " -" in text or "- " in text or ": " in text or "|" in text or not text.isascii():
        text = dressing.with_ending_marked(text, normalise(source).casefold() if source else "")
    return text + rest


def _mark_links(word: str) -> str:
    if word.startswith(("http://t.co/", "https://t.co/")) and word.isascii():
        return LINK  # most links by far, which spares them both patterns
    return _LINK.sub(f" {LINK} ", _DOMAIN.sub(r"\1", word))


def leading_mentions(text: str, cleaned: str) -> int:
    """How many mentions stand before what looks like the start of a sentence.

    A small letter after them goes on with their sentence, as in "@Kelbro shares fall".
    """
    if not (mentions := _MENTIONS.match(cleaned)):
        return 0
    last = mentions[0].split()[-1]
    goes_on = re.search(rf"(?i:{last})\s+(\S)", text[:MAX_CHARACTERS])
    return mentions[0].count(" ") if goes_on and not goes_on[1].islower() else 0


def repeat_key(cleaned: str) -> int:
    if LINK in cleaned:
        cleaned = " ".join(cleaned.replace(LINK, "").split())
    return xxhash.xxh3_64_intdigest(cleaned.rstrip(".!-:| ").encode())


def short_key(text: str, link: str | None) -> int:
    """For a text that says little, such as "Photo", links and all else count.

    Only being retweeted and a label such as "UPDATE 1-" do not.
    """
    text, rest = _cut(text) if len(text) > MAX_CHARACTERS else (text, "")
    text = normalise(text)
    while retweet := re.match(r"(?i)rt @\w+: ", text):
        text, link = text[retweet.end() :], None
    words = (
        word if "/" in word else _GLUED_HASHTAG.sub(" #", word.casefold()) for word in text.split()
    )
    text = dressing.without_labels(" ".join(words))
    key = f"{text.rstrip('.!') or text}{rest}{LINK + link if link and '://' not in text else ''}"
    return xxhash.xxh3_64_intdigest(key.encode(errors="surrogatepass"), seed=1)


def _cut(text: str) -> tuple[str, str]:
    """What is past the limit leaves its hash, so that it still tells two texts apart."""
    rest = text[MAX_CHARACTERS:].encode(errors="surrogatepass")
    return text[:MAX_CHARACTERS], f" {REST}{xxhash.xxh3_64_hexdigest(rest)}"
