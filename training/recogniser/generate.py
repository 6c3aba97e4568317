"""Generate the pairs that labelled sets lack, by changing their texts or from formulas.

There are positives as well as negatives, so that being generated is no sign of either label.
"""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np

from stream_pefhc.text import kinds, wordlists
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN, AS_VERB
from stream_pefhc.text.sentences import NOUN, VERB
from stream_pefhc.text.vectors import load_vectors
from training.recogniser.corpus import Pair
from training.recogniser.formulas import Slots, boilerplate, reordered

TAGS = "#business #world #latest #top #today #mustread #update #viral #markets #politics"
COMMENTS = ("Wow.", "So sad:", "Unbelievable!", "Look:", "Hmm...", "Good grief -", "This:")
HELPERS = ("may", "could", "set to", "expected to", "plans to", "does not", "fails to", "urged to")
DOMAINS = "com org net gov edu io co.uk de info tv"
TICKERS = "AN BE SO ALL FOR ARE HAS OUT UP BY AT KO GE MU HPQ AMD XOM"
OPENINGS = ("I", "I am", "I will", "I have", "I'm", "We", "We are", "We will", "My", "Our")
STANCES = (kinds.DENIAL, kinds.HEDGE, kinds.INTENT, kinds.NEGATOR, kinds.MAYBE, kinds.WILL)


def _made(origin: Pair, a: str, b: str, relation: str, source: str) -> Pair:
    return Pair(a, b, relation, source, origin.language, origin.group)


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
            yield _made(
                pair, pair.text_a, pair.text_b.replace(word, other), "different", "contrasts"
            )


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
                yield _made(pair, pair.text_a, text_b, "update", "restaged")
                break


def coded(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Two texts that differ only in a closing domain name or ticker."""
    slots = Slots(rng)
    for pair in pairs:
        name, other = slots.coined().lower(), slots.coined().lower()
        first, second = rng.sample(DOMAINS.split(), 2)
        codes = rng.choice(
            [
                (f"{name}.{first}", f"{name}.{second}"),
                (f"www.{name}.{first}", f"www.{name}.{second}"),
                (f"{name}.{first}", f"{other}.{first}"),
                rng.sample(TICKERS.split(), 2),
            ]
        )
        start = f"{pair.text_a} {slots.pick('at on for from with')}"
        yield _made(pair, f"{start} {codes[0]}", f"{start} {codes[1]}", "different", "coded")


def spoken(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """One statement in the first person, made by two speakers or twice by one."""
    slots = Slots(rng)
    for pair in pairs:
        said = f"{rng.choice(OPENINGS)} {' '.join(pair.text_a.split()[rng.randint(1, 3) :])}"
        form = rng.choice(["@{}:", "@{}_" + slots.pick("official news mp uk") + ":", "{}:"])
        one, other = (form.format(slots.coined()) for _ in range(2))
        if rng.random() < 0.75:
            yield _made(pair, f"{one} {said}", f"{other} {said}", "different", "spoken")
        else:
            yield _made(
                pair, f"{one} {said}", f'{one} "{said}" #{slots.coined()}', "same", "spoken"
            )


def reworded(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """A text, or its first words, with an alias or a synonym in the place of one of them."""
    others: dict[str, list[str]] = {}
    for _, line in wordlists.lines("aliases"):
        forms = [
            form for form in re.split(" =|,", line.replace("_", " ")) if form.isascii() and form
        ]
        for form in forms:
            others.setdefault(form.strip(), []).extend(f.strip() for f in forms if f != form)
    for section, line in wordlists.lines("thesaurus"):
        for words in map(str.split, line.strip("<>").split("|") if section == "sets" else []):
            for word in words:
                others.setdefault(word, []).extend(w for w in words if w != word and w.isalpha())
    for pair in pairs:
        words = pair.text_a.lower().split()[: rng.randint(4, 12)]
        if places := [at for at, word in enumerate(words) if others.get(word)]:
            at = rng.choice(places)
            changed = [*words[:at], rng.choice(others[words[at]]), *words[at + 1 :]]
            yield _made(pair, " ".join(words), " ".join(changed), "same", "reworded")


def lengthened(rng: random.Random, pairs: Sequence[Pair], others: Sequence[Pair]) -> Iterator[Pair]:
    """Both texts gain the same further sentences. A changed fact matters in a long text too."""
    by_language: dict[str, list[str]] = {}
    for other in others:
        by_language.setdefault(other.language, []).append(other.text_a)
    for pair in pairs:
        more = rng.sample(by_language[pair.language], rng.randint(1, 2))
        at, mark = rng.randint(0, len(more)), rng.choice([". ", ", ", " "])
        a, b = (mark.join([*more[:at], text, *more[at:]]) for text in (pair.text_a, pair.text_b))
        yield _made(pair, a, b, pair.relation, "lengthened")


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
            f"{text}, {slots.pick('officials sources reports')} say",
        ]
    )


def dressed(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Dressing changes no label; and a text is a paraphrase of itself in other dressing."""
    for pair in pairs:
        if rng.random() < 0.3:
            yield _made(pair, _dress(rng, pair.text_a), _dress(rng, pair.text_a), "same", "dressed")
        else:
            yield pair._replace(text_b=_dress(rng, pair.text_b), source="dressed", ids=None)


def cut_short(rng: random.Random, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """A text that was cut short is covered by its full form, which tells more if much was cut."""
    for pair in pairs:
        text = pair.text_a
        if len(text) > 30 and not text.endswith("..."):
            kept = rng.uniform(0.5, 0.95)
            start = text[: int(kept * len(text))]
            if rng.random() < 0.6 and " " in start:
                start = start.rpartition(" ")[0]
            relation = "covered" if kept < 0.8 else "same"
            cut = start + rng.choice(["...", " ...", "…"])
            yield _made(pair, text, cut, relation, "cut")


def repeated(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """One text twice, which publishers' endings will then set apart."""
    for pair in pairs:
        yield _made(pair, pair.text_a, pair.text_a, "same", "repeated")


def generated_pairs(labelled: Sequence[Pair], seed: int = 0) -> Iterator[Pair]:
    rng = random.Random(seed)
    headlines = [p for p in labelled if p.source in ("news", "outlets", "en", "written-general")]
    rewordings = [pair for pair in headlines if pair.relation == "same"]
    feeds = [pair for pair in labelled if pair.ids and pair.source not in ("wire", "tweets")]
    yield from boilerplate(rng, 5000)
    yield from contrasts(rng, rng.sample(rewordings, 2000))
    yield from restaged(rng, rng.sample(rewordings, 1000))
    yield from reworded(rng, rng.sample(headlines, 1000))
    yield from coded(rng, rng.sample(headlines, 500))
    yield from reordered(rng, 1400)
    yield from dressed(rng, rng.sample(headlines, 800))
    yield from cut_short(rng, rng.sample(feeds, 1000))
    invented = [pair for pair in labelled if pair.source.startswith("events")]
    yield from lengthened(rng, rng.sample(invented, 9000), invented)
    yield from spoken(rng, rng.sample(headlines, 1200))
    yield from repeated(rng.sample(feeds, 1500))
