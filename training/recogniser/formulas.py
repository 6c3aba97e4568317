"""Generate pairs from formulas with slots: company notices, and headlines in two orders.

A real feed sets a headline beside thousands of its own formula, so the classifier must see that
one changed slot is different news even where the wording around it changes too.
"""

import functools
import random
import re
from collections.abc import Iterator

from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN
from stream_pefhc.text.vectors import load_vectors
from training.recogniser.corpus import HERE, Pair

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
QUARTERS = ("First", "Second", "Third", "Fourth")
LEGAL = ("", "", "", " Inc.", ", Inc.", " Corp.", " Corporation", " Ltd", " plc", " Group", " AG")
DIRECTED = """fines/fined hires/hired accuses/accused defeats/defeated rescues/rescued hits/hit
    overtakes/overtaken criticises/criticised funds/funded bans/banned replaces/replaced
    praises/praised arrests/arrested sues/sued acquires/acquired destroys/destroyed"""
SHARED = "meets marries faces plays joins"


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
            "q": f"{self.rng.choice(QUARTERS)} Quarter",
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
        if label and rng.random() < 0.2:
            second = first
            others["q"] = f"Q{QUARTERS.index(values['q'].split()[0]) + 1}"
            others["n"] = values["n"].replace("Million", "mln")
        elif chance > 0.8:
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
        texts = slots.fill(first, values), slots.fill(second, others)
        yield Pair(*texts, "same" if label else "different", "boilerplate", "en", event[0])


def reordered(rng: random.Random, count: int) -> Iterator[Pair]:
    """The same words in another order: most orders keep the meaning, and some exchange roles."""
    slots = Slots(rng)
    for _ in range(count):
        x, y = (rng.choice([slots.coined, slots.company, slots.goods])() for _ in range(2))
        acts, acted = slots.pick(DIRECTED).split("/")
        both, place = slots.pick(SHARED), f"in {slots.pick(TOWNS)}"
        topic = f"{slots.pick('over after amid')} {slots.goods().lower()}"
        n, m = rng.sample(range(2, 90), 2)
        tail = rng.choice(
            ["", place, topic, f"{place} {topic}", f"for ${n}.{m} million", f"on May {n % 28 + 1}"]
        )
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
                (1, f"{x} {acts} {y} {tail}", f"{y} {acted} by {x} {tail}"),
                (1, f"{x} {acts} {y} {place}", f"{place[3:]} {y} {acted} by {x}"),
                (1, f"{x} buys {y} {tail}", f"{y} sold to {x} {tail}"),
                (0, f"{x} {acts} {y} {tail}", f"{x} {acted} by {y} {tail}"),
                (0, f"{x} {acts} {y} {tail}", f"{y} files claim against {x} {tail}"),
            ]
        )
        relation = "same" if label else "different"
        yield Pair(a, b.replace(" - ", " "), relation, "reordered", "en", acts)
