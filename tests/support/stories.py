"""What a consumer of a stream's topics can check of its stories."""

from collections import Counter

from tests.support.rig import Stream


def audit_stories(stream: Stream) -> dict[str, int]:
    """Counts of each broken promise, for records whose texts were not edited or deleted."""
    verdicts = {verdict["id"]: verdict for verdict in stream.events("verdicts")}
    latest = {story["story"]: story for story in stream.events("stories")}

    def final(story: str) -> str:
        for _ in latest:
            if not (into := latest.get(story, {}).get("merged_into")):
                break
            story = into
        return story

    story_of = {id: final(verdict["story"]) for id, verdict in verdicts.items()}
    sizes = Counter(story_of.values())
    shown = Counter(story_of[id] for id, v in verdicts.items() if v["status"] == "new")
    return {
        "stories without an event": sum(n > 1 and id not in latest for id, n in sizes.items()),
        "stories of a wrong size": sum(story["size"] != sizes[id] for id, story in latest.items()),
        "stories with facts missing or extra": sum(
            len(story["facts"]) + story["left_out"]["facts"] != shown[id]
            for id, story in latest.items()
        ),
        "groups in two stories": sum(
            story_of[id] != story_of.get(v["group"]) for id, v in verdicts.items()
        ),
        "updates of another story": sum(
            story_of[id] != story_of.get(v["updates"]) for id, v in verdicts.items() if v["updates"]
        ),
    }


def stories_hold(stream: Stream) -> bool:
    return not any(audit_stories(stream).values())
