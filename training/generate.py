"""Generate the pairs that labelled sets lack: templates, contrasts, dressing and other scripts.

A real feed sets a headline beside thousands of its own formula, so the classifier must see that
one changed slot is different news even where the wording around it changes too. Each kind has
positives as well, so that being generated is no sign of either label.
"""

import functools
import random
import re
from collections.abc import Iterator, Sequence

import numpy as np

from stream_pefhc.text import kinds
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN, AS_VERB
from stream_pefhc.text.sentences import NOUN, VERB
from stream_pefhc.text.vectors import load_vectors
from training.corpus import HERE, Pair

PLAIN_NAMES = """Summit Harbor Pioneer Liberty Eagle Granite Silver Golden Crown Beacon Heritage
    Frontier Apex Cedar Falcon Northern Pacific United General National First Premier Advanced
    Bright Blue Red Green Iron Stone River Lake Star Sun Oak Maple Arrow Shield Anchor Bridge Core
    Edge Insight Vision Quest Spirit Signal Unity Alliance Progress Standard Royal Modern Prime"""
TRADES = """Energy Resources Mining Foods Systems Networks Software Medical Health Bank Financial
    Capital Realty Properties Logistics Media Brands Industries Motors Steel Power Water Research
    Solutions Therapeutics Insurance Partners Trust Services Labs Hotels Airlines Gold Oil"""
GOODS = """Battery Cement Coffee Cloud Security Packaging Dental Solar Wind Robotics Payments
    Fertilizer Vaccine Sensor Textile Furniture Shipping Storage Lighting Dairy Glass Plastics
    Analytics Broadband Aviation Copper Timber Insulin Toy Paint"""
TOWNS = """Boston Denver Austin Toronto London Dublin Oslo Madrid Lisbon Sydney Mumbai Nairobi
    Phoenix Reading Mobile Buffalo Bath Nice Leeds Lyon Tampa Calgary Perth Geneva"""
FIRST_NAMES = "Ann Mark Grace Bill Rosa Frank Priya Victor Dawn Omar Joy Peter Mei Carl"
SURNAMES = "Baker Stone Okafor Young Lindqvist Price Rao Hunter Moreau Wood Tanaka Bell Novak"
SYLLABLES = "al be cor dy en fi gen ha ix jo ka lu mer no op pra qui ro syn ta ul ve wex zo"
LEGAL = ("", "", "", " Inc.", ", Inc.", " Corp.", " Corporation", " Ltd", " plc", " Group", " AG")
TAGS = "#business #world #latest #top #today #mustread #update #viral #markets #politics"
COMMENTS = ("Wow.", "So sad:", "Unbelievable!", "Look:", "Hmm...", "Good grief -", "This:")
DIRECTED = """fines/fined hires/hired accuses/accused defeats/defeated rescues/rescued hits/hit
    overtakes/overtaken criticises/criticised funds/funded bans/banned replaces/replaced
    praises/praised arrests/arrested sues/sued acquires/acquired destroys/destroyed"""
SHARED = "meets marries faces plays joins"
HELPERS = ("may", "could", "set to", "expected to", "plans to", "does not", "fails to", "urged to")
STANCES = (kinds.DENIAL, kinds.HEDGE, kinds.INTENT, kinds.NEGATOR, kinds.MAYBE, kinds.WILL)
# Letters of other alphabets, one for each of a to z.
ALPHABETS = ("абцдефгхийклмнопярстувшжыз", "அபசடஎஃகஹஇஜஙலமநஒணழரஸதஉவறஷயள")


@functools.cache
def _nouns() -> list[str]:
    lexicon = load_lexicon()
    rows = {word: lexicon.entry(word) for word in load_vectors().words[1000:25000]}
    return [word.title() for word, row in rows.items() if lexicon.lemma[row, AS_NOUN] == row >= 0]


class Slots:
    """Draws the values of a formula's slots."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.nouns = _nouns()

    def pick(self, words: str) -> str:
        return self.rng.choice(words.split())

    def coined(self) -> str:
        return "".join(self.pick(SYLLABLES) for _ in range(self.rng.randint(2, 4))).title()

    def company(self) -> str:
        start = self.rng.choice(
            [self.coined(), self.pick(PLAIN_NAMES), self.rng.choice(self.nouns)]
        )
        middle = [self.pick(PLAIN_NAMES)] * (self.rng.random() < 0.25)
        return " ".join([start, *middle, *[self.pick(TRADES)] * (self.rng.random() < 0.7)])

    def goods(self) -> str:
        if self.rng.random() < 0.3:
            return self.pick(GOODS)
        return " ".join(self.rng.sample(self.nouns, self.rng.randint(1, 3)))

    def sister(self, company: str) -> str:
        """Another company, which may well share a word with this one."""
        first, *rest = company.split()
        chance = self.rng.random()
        if rest and chance < 0.25:
            return " ".join([self.company().split()[0], *rest])
        if rest and chance < 0.4:
            return f"{first} {self.pick(TRADES)}"
        return self.company()

    def draw(self) -> dict[str, str]:
        return {
            "c": self.company(),
            "d": self.company(),
            "p": f"{self.pick(FIRST_NAMES)} {self.pick(SURNAMES)}",
            "t": self.pick(TOWNS),
            "g": self.goods(),
            "G": f"{self.goods()} ",
            "D": f"{self.company()} ",
            "q": f"{self.pick('First Second Third Fourth')} Quarter",
            "y": str(self.rng.randint(2012, 2026)),
            "m": f"{self.pick('January March May July October')} {self.rng.randint(1, 28)}",
            "n": f"${self.rng.randint(2, 900)} Million",
        }

    def fill(self, wording: str, values: dict[str, str]) -> str:
        """The same company may come with another legal form, a ticker, or without its trade."""
        company, chance = values["c"], self.rng.random()
        if chance < 0.1 and len(company.split()[0]) > 7:
            company = company.split()[0]
        company += self.rng.choice(LEGAL) + f" ({company[:4].upper()})" * (chance > 0.93)
        wording = re.sub(r"\[(.*?)\]", lambda found: self.rng.choice(found[1].split("/")), wording)
        return wording.format_map(values | {"c": company})


def boilerplate(rng: random.Random, count: int) -> Iterator[Pair]:
    text = (HERE / "boilerplate.txt").read_text(encoding="utf-8")
    subjects = [
        [line.split(" | ") for line in paragraph.splitlines()]
        for paragraph in text.split("\n\n")[1:]
    ]
    slots = Slots(rng)
    for _ in range(count):
        events = rng.choice(subjects)
        event, other_event = rng.sample(events, 2)
        first, second = rng.sample(event, 2)
        values = slots.draw()
        others, chance = dict(values), rng.random()
        label = int(chance < 0.3)
        if chance > 0.8:
            second = rng.choice(other_event)
        elif not label:
            second = first if rng.random() < 0.3 else second
            shared = [
                name
                for name in "cccdptggGGDD"
                if f"{{{name}}}" in first and f"{{{name}}}" in second
            ]
            name = rng.choice(shared or "y")
            others[name] = slots.sister(values[name]) if name in "cd" else slots.draw()[name]
            if name == "g" and rng.random() < 0.3:
                others[name] += f" {values[name].split()[-1]}"
            elif name in "GD" and rng.random() < 0.5:
                others[name] = ""
            if others[name] == values[name]:
                continue
        yield Pair(
            label, slots.fill(first, values), slots.fill(second, others), "boilerplate", event[0]
        )


def reordered(rng: random.Random, count: int) -> Iterator[Pair]:
    """The same words in another order: most orders keep the meaning, and some exchange roles."""
    slots = Slots(rng)
    for _ in range(count):
        x, y = (rng.choice([slots.coined, slots.company, slots.goods])() for _ in range(2))
        acts, acted = slots.pick(DIRECTED).split("/")
        both, place = slots.pick(SHARED), f"in {slots.pick(TOWNS)}"
        topic = f"{slots.pick('over after amid')} {slots.goods().lower()}"
        n, m = rng.sample(range(2, 90), 2)
        tail = rng.choice(["", place, topic, f"{place} {topic}"])
        label, a, b = rng.choice(
            [
                (1, f"{x} {acts} {y} {tail}", f"{y} {slots.pick('is - -')} {acted} by {x} {tail}"),
                (
                    1,
                    f"{x} {acts} {topic.split()[1]} of {y}",
                    f"{topic.split()[1]} of {y} {acted} by {x}",
                ),
                (1, f"{x} {both} {y} {tail}", f"{y} {both} {x} {tail}"),
                (1, f"{x} and {y} sign deal {tail}", f"{y} and {x} sign deal {tail}"),
                (1, f"{x} {acts} {y} {place} {topic}", f"{topic}, {x} {acts} {y} {place}"),
                (1, f"{x} {acts} {y} {place} {topic}", f"{x} {acts} {y} {topic} {place}"),
                (1, f"{x} {acts} {y} {tail}, mayor says", f"Mayor: {x} {acts} {y} {tail}"),
                (1, f"{n} dead, {m} hurt {place} {topic}", f"{m} hurt, {n} dead {place} {topic}"),
                (
                    1,
                    f"{x} may sell {y} {tail}",
                    f"{x} {slots.pick('could might')} divest {y} {tail}",
                ),
                (0, f"{x} {acts} {y} {tail}", f"{y} {acts} {x} {rng.choice([tail, place])}"),
                (0, f"{x} {acts} {y} {tail}", f"{x} {acted} by {y} {tail}"),
                (0, f"{x} {acts} {y} {tail}", f"{y} files claim against {x} {tail}"),
            ]
        )
        yield Pair(label, a, b.replace(" - ", " "), "reordered", acts)


def _rival_nouns() -> dict[int, list[str]]:
    """Common nouns by the parent of their first sense."""
    lexicon = load_lexicon()
    rivals: dict[int, dict[int, str]] = {}
    for word in load_vectors().words[300:15000]:
        row = lexicon.entry(word)
        if (
            row >= 0
            and lexicon.lemma[row, AS_NOUN] == row
            and lexicon.counts[row].argmax() == AS_NOUN
        ):
            sense = int(lexicon.first_sense[row, AS_NOUN])
            for parent in lexicon.hypernyms.at(sense).tolist():
                rivals.setdefault(parent, {}).setdefault(sense, word)
    return {parent: list(words.values()) for parent, words in rivals.items()}


def contrasts(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """A true rewording in which one shared name or concrete noun is exchanged for a rival."""
    analyser, lexicon, rivals, slots = Analyser(), load_lexicon(), _rival_nouns(), Slots(rng)
    concrete = lexicon.synset("physical_entity.n.01")
    for pair in pairs:
        choices = []
        tokens = analyser.analyse([pair.text_b]).tokens
        for token, word in zip(tokens, analyser.words(pair.text_b), strict=True):
            once = all(t.lower().count(word.lower()) == 1 for t in (pair.text_a, pair.text_b))
            if not (once and word.isalpha() and len(word) > 3) or token["marks"] & kinds.ASIDE:
                continue
            sense = int(token["sense"])
            if token["kind"] == kinds.UNKNOWN and word.istitle():
                choices.append((word, slots.coined()))
            elif token["kind"] == kinds.PROPER or (
                token["kind"] == kinds.WORD
                and token["tag"] == NOUN
                and sense >= 0
                and concrete in lexicon.ancestors(sense)
            ):
                parents = lexicon.hypernyms.at(sense).tolist() if sense >= 0 else []
                others = [
                    other
                    for parent in parents
                    for other in rivals.get(parent, [])
                    if sense not in lexicon.senses(other, AS_NOUN)
                ]
                choices += [(word, rng.choice(others))] if others else []
        if choices:
            word, other = rng.choice(choices)
            yield Pair(0, pair.text_a, pair.text_b.replace(word, other), "contrasts", pair.group)


def restaged(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """A true rewording in which one text comes to deny the event, or only to expect it."""
    analyser, lexicon = Analyser(), load_lexicon()
    for pair in pairs:
        both = analyser.analyse([pair.text_a, pair.text_b])
        if np.isin(both.tokens["kind"], STANCES).any():
            continue
        for token, word in zip(
            both.tokens[both.starts[1] :], analyser.words(pair.text_b), strict=True
        ):
            plain = token["kind"] == kinds.WORD and word.isalpha() and word.endswith("s")
            if plain and token["tag"] == VERB and lexicon.lemma[token["entry"], AS_VERB] >= 0:
                verb = lexicon.word(lexicon.lemma[token["entry"], AS_VERB])
                text_b = pair.text_b.replace(word, f"{rng.choice(HELPERS)} {verb}", 1)
                yield Pair(0, pair.text_a, text_b, "contrasts", pair.group)
                break


def _dress(rng: random.Random, text: str) -> str:
    slots = Slots(rng)
    handle, tags = f"@{slots.coined()}", " ".join(rng.sample(TAGS.split(), rng.randint(1, 3)))
    return rng.choice(
        [
            f"{text} https://example.com/{slots.coined()} {tags}",
            f"{text}. {tags} #{slots.coined()}",
            f"{rng.choice(COMMENTS)} {text.upper()}",
            f"{rng.choice(COMMENTS)} RT {handle}: {text}",
            f"{handle} {text.lower()}",
            f"{text} https://example.com/a {handle}",
            f"{text} | {slots.coined()}",
            f"{text}, {slots.pick('officials sources reports')} say",
        ]
    )


def dressed(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Dressing changes no label; and a text is a paraphrase of itself in other dressing."""
    for pair in pairs:
        if rng.random() < 0.3:
            yield Pair(1, _dress(rng, pair.text_a), _dress(rng, pair.text_a), "dressed", pair.group)
        else:
            yield pair._replace(text_b=_dress(rng, pair.text_b), source="dressed")


def respelt(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """English in another alphabet is a language without a lexicon, and with known labels."""
    tables = [str.maketrans("abcdefghijklmnopqrstuvwxyz", letters) for letters in ALPHABETS]
    for pair in pairs:
        table = rng.choice(tables)
        a, b = (
            re.sub(r"\b(?:the|an?|of|to|in|is)\b", "", text.lower()).translate(table)
            for text in (pair.text_a, pair.text_b)
        )
        yield Pair(pair.label, a, b, "respelt", pair.group)


def generated_pairs(labelled: Sequence[Pair], seed: int = 0) -> Iterator[Pair]:
    rng = random.Random(seed)
    headlines = [
        pair
        for pair in labelled
        if pair.source in ("news", "sts-headlines", "mined-news", "written-wire", "written-general")
    ]
    yield from boilerplate(rng, 5000)
    yield from contrasts(rng, rng.sample([pair for pair in headlines if pair.label], 1200))
    yield from restaged(rng, rng.sample([pair for pair in headlines if pair.label], 1000))
    orders = list(reordered(rng, 900))
    yield from orders
    yield from dressed(rng, rng.sample(headlines, 800))
    yield from respelt(
        rng, rng.sample(headlines, 800) + [p for p in orders if " by " not in p.text_b][:250]
    )
