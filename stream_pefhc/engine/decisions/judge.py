"""From candidates to decisions: what each sentence matches, and which group it joins."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from stream_pefhc.engine.decisions.chains import Chains
from stream_pefhc.engine.decisions.matching import NO_OFFERS, Case, Matcher, Offers, Scored
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.stories.updates import find_updates, latest_updated
from stream_pefhc.engine.window.columns import UNDECIDED, matchable
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import ALONE, Commit, Decision, Match, Store
from stream_pefhc.text.sentences import Array

Matches = dict[int, Offers]


class Judge:
    """Works in entry numbers, which are the same for every engine on a store."""

    def __init__(self, settings: Settings, store: Store, replica: Replica, scorer: Scorer) -> None:
        self._settings, self._store, self._matcher = settings, store, Matcher(replica, scorer)
        self._replica, self._window = replica, replica.window
        self._method = replica.method

    def decide(
        self, fresh: Sequence[int], earlier: Iterable[int], offered: Matches | None = None
    ) -> dict[int, Decision]:
        """The stored decision of each sentence, made now where there is none.

        Two engines may decide one sentence. The store keeps the first decision and the other
        engine adopts it. A sentence erased before anyone decided it has none. A caller that has
        the `offers` of the fresh sentences passes them as `offered`.
        """
        decisions, undecided = self.recall(earlier)
        # A decision that an earlier release stored has no story.
        decisions |= self._with_stories({n: d for n, d in decisions.items() if d.story is None})
        pending = {*fresh, *undecided}
        offered = self.offers(fresh) if offered is None else offered
        matches = self._match_with_forebears(pending, offered | self.offers(sorted(undecided)))
        while pending:
            made = self._group(pending, matches)
            verbs = self._replica.verb_labels(made) if self._store.shared else {}
            lone = self._settings.min_group_size == 1
            stored = self._store.commit(Commit(made, verbs, lone)) or made
            self._learn(stored)
            decisions |= stored
            pending -= stored.keys()
        if self._method.chains:
            self.chain([(n, match[0]) for n in sorted(decisions) for match in decisions[n].matches])
        return decisions

    def offers(self, numbers: Sequence[int]) -> Matches:
        """Finds and scores candidates, which needs neither decisions nor stories."""
        if not numbers:
            return {}
        slots = np.array(numbers, np.int64) - self._window.base
        return self._matcher.offers(self._replica.index.candidates(slots))

    def ask(self, numbers: Sequence[int]) -> dict[int, Decision]:
        """What would be decided, with nothing stored of these sentences."""
        matches = self._with_updates(numbers, self.offers(numbers))
        self.decide((), self._unknown(matches))
        return self._group(set(numbers), matches)

    def accept(self, candidates: Array) -> dict[int, list[Match]]:
        """The candidates that are paraphrases, the best first."""
        offers = self._matcher.offers(candidates).items()
        return {n: found for n, each in offers if (found := self._matcher.paraphrases(each.likely))}

    def chain(self, pairs: Sequence[tuple[int, int]], late: bool = False) -> None:
        """Store the merges that these pairs of later and earlier sentence make, in their order."""
        base = self._window.base
        links = [(a, self.group_of(a), self.group_of(b)) for a, b in pairs if b >= base]
        links = [link for link in links if link[1] != link[2]]
        chains = Chains(self._store, self._replica, (g for link in links for g in link[1:]))
        for link in links:
            chains.link(*link, late)
        if chains.merges:
            self._store.chain(chains.merges)

    def group_of(self, number: int) -> int:
        """The representative that it joined, or -1 while this engine does not know."""
        back = int(self._window.facts["group"][number - self._window.base])
        return -1 if back == UNDECIDED else number - back

    def recall(self, numbers: Iterable[int]) -> tuple[dict[int, Decision], list[int]]:
        """The stored decisions, and the sentences that have none yet."""
        base, texts = self._window.base, self._window.texts
        held = [number for number in numbers if number >= base]
        stored = self._store.decisions(held)
        self._learn(stored)
        return stored, [n for n in held if n not in stored and texts[n - base] is not None]

    def _learn(self, decisions: Mapping[int, Decision]) -> None:
        if not decisions:
            return
        slots = np.fromiter(decisions, np.int64, len(decisions)) - self._window.base
        backs = [0 if made.group is None else n - made.group for n, made in decisions.items()]
        self._window.facts["group"][slots] = backs
        shown = slots - np.array(backs, np.int64)
        self._window.facts["hides"][shown[(shown >= 0) & (shown < slots)]] = True
        rows, updated = self._replica.tracker.threads.rows, self._replica.updated_ids
        for number, made in decisions.items():
            if made.updates is not None and made.updates_id is not None:
                rows["updates"][number - self._window.base] = number - made.updates
                updated[number] = made.updates_id

    def _with_stories(self, made: dict[int, Decision]) -> dict[int, Decision]:
        groups = [number if each.group is None else each.group for number, each in made.items()]
        stories = self._replica.tracker.on_arrival(list(made), groups) if made else []
        for number, story in zip(list(made), stories, strict=True):
            if story is not None:
                made[number] = made[number]._replace(story=story)
        return made

    def _with_updates(self, numbers: Sequence[int], matches: Matches) -> Matches:
        news = [n for n in numbers if n not in matches or not self._matcher.told(matches[n])]
        for number, updated in find_updates(self._replica, news).items():
            matches[number] = matches.get(number, NO_OFFERS)._replace(updated=updated)
        return matches

    def _unknown(self, matches: Matches) -> set[int]:
        base, groups = self._window.base, self._window.facts["group"]
        likely = [each.number for found in matches.values() for each in found.likely]
        matched = np.array(likely + [n for found in matches.values() for n in found.updated], int)
        return set(matched[groups[matched - base] == UNDECIDED].tolist())

    def _match_with_forebears(self, pending: set[int], offered: Matches) -> Matches:
        """Match the pending sentences. A match that nobody has decided yet becomes pending too.

        Nobody waits for a slow or dead engine. Undecided sentences can form a long chain, so each
        further round takes in a wider stretch before them.
        """
        matches: Matches = {}
        frontier, stretch = sorted(pending), 0
        while frontier:
            found = self._with_updates(frontier, offered)
            matches |= found
            unknown = self._unknown(found) - pending
            if unknown and stretch:
                unknown.update(range(max(self._store.floor, min(unknown) - stretch), min(unknown)))
            frontier = self.recall(sorted(unknown - pending))[1]
            pending.update(frontier)
            offered = self.offers(frontier)
            stretch = 4 * stretch + 4
        return matches

    def _group(self, numbers: set[int], matches: Matches) -> dict[int, Decision]:
        made = dict.fromkeys(sorted(numbers), ALONE)
        revisions, joining = self._replica.identities.revisions, {}
        for number in made:
            if revisions and (corrected := revisions.get(number)) is not None:
                made[number] = corrected
            elif (offers := matches.get(number)) and offers.likely:
                joining[number] = offers
        if self._method.chains:
            self._join_chains(joining, made)
        else:
            for wave in _waves(joining):
                made |= self._join({n: self._case(n, joining[n], made) for n in wave})
        for number, offers in matches.items():
            if offers.updated and number in made and made[number].group is None:
                groups = [self._group_among(each, made) for each in offers.updated]
                fact = latest_updated(self._replica, number, offers.updated, groups)
                if fact is not None:
                    id = self._window.ids[fact - self._window.base]
                    made[number] = made[number]._replace(updates=fact, updates_id=id)
        return self._with_stories(made)

    def _group_among(self, number: int, made: Mapping[int, Decision]) -> int:
        if (decision := made.get(number)) is None:
            return self.group_of(number)
        return number if decision.group is None else decision.group

    def _join_chains(self, joining: Matches, made: dict[int, Decision]) -> None:
        """Under the paper's method any match may merge two groups, so sentences go one by one."""
        known = (self.group_of(each.number) for found in joining.values() for each in found.likely)
        chains = Chains(self._store, self._replica, known)
        for number, offers in joining.items():
            made |= self._join({number: self._case(number, offers, made, chains)})
            own = self._group_among(number, made)
            for match in made[number].matches:
                chains.link(number, own, self._group_among(match[0], made))

    def _case(
        self,
        number: int,
        offers: Offers,
        made: Mapping[int, Decision],
        chains: Chains | None = None,
    ) -> Case:
        base, keys = self._window.base, self._window.sentences.keys
        facts, span = self._window.facts, self._replica.span
        groups = [self._group_among(each.number, made) for each in offers.likely]
        if chains is not None:
            groups = list(map(chains.root, groups))
        is_open = {
            g: g >= base and matchable(facts, number - base, g - base, span) for g in {*groups}
        }
        shown = [group if is_open[group] else None for group in groups]
        # A copy of a shown record stands for that record.
        likely = [
            each._replace(number=group)
            if group is not None and keys[group - base] == keys[each.number - base]
            else each
            for each, group in zip(offers.likely, shown, strict=True)
        ]
        return Case(Offers(likely, offers.unlikely), shown)

    def _join(self, cases: Mapping[int, Case]) -> dict[int, Decision]:
        """Each sentence joins the group of a shown record that is in the window and covers it.

        An exact repeat goes wherever its earlier copy went, and so does any paraphrase under the
        paper's method.
        """
        follow, made = self._method.chains, {}
        others = {n: case for n, case in cases.items() if case.offers.likely[0].route != "exact"}
        covers = {} if follow else self._matcher.covers(others)
        for number, ((likely, *_), shown) in cases.items():
            if follow or number not in others:
                leads = {each.number: group for each, group in zip(likely, shown, strict=True)}
                best = (m[0] for m in self._matcher.paraphrases(likely) if leads[m[0]] is not None)
                cover = {each.number: each for each in likely}.get(next(best, -1))
                group = cover and leads[cover.number]
            else:
                cover = covers.get(number)
                group = cover and cover.number
            made[number] = self._decision(likely, cover, group)
        return made

    def _decision(self, likely: list[Scored], cover: Scored | None, group: int | None) -> Decision:
        base, ids = self._window.base, self._window.ids
        matches = self._matcher.paraphrases(likely)[: self._settings.max_matches]
        if cover is None or group is None:
            return Decision(tuple(matches))
        same = self._matcher.paraphrases([cover])
        if same and same[0] not in matches:
            matches[self._settings.max_matches - 1 :] = same
        score = same[0][1] if same else round(cover.covered, 4)
        names = ids[group - base], ids[cover.number - base]
        return Decision(tuple(matches), group, *names, score, covered=not same)


def _waves(joining: Matches) -> list[list[int]]:
    """Sets of sentences, each of which needs only the decisions of the sets before it."""
    depths: dict[int, int] = {}
    waves: list[list[int]] = []
    for number, offers in joining.items():
        depth = depths[number] = 1 + max([depths.get(each.number, -1) for each in offers.likely])
        if depth == len(waves):
            waves.append([])
        waves[depth].append(number)
    return waves
