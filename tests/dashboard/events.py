"""Events for the tests that need no engine."""

from stream_pefhc.dashboard import rows


def verdict(id, text=None, hidden_by=None, **changes):
    return {
        "id": id,
        "text": f"text of {id}" if text is None else text,
        "status": "duplicate" if hidden_by else "new",
        "group": hidden_by or id,
        "duplicate_of": hidden_by,
        "score": 0.9 if hidden_by else None,
        "story": hidden_by or id,
        "updates": None,
    } | changes


def record(id, text=None, hidden_by=None, time=None, judged=None, **changes):
    return rows.record_row(verdict(id, text, hidden_by, **changes), time, None, judged)


def story(id, size=2, **changes):
    event = {
        "story": id,
        "title": f"text of {id}",
        "keywords": [id],
        "size": size,
        "sources": [],
        "first_time": None,
        "last_time": None,
        "growth": 0,
        "facts": [{"id": id, "text": f"text of {id}"}],
        "left_out": {"facts": 0, "sources": 0},
        "closed": False,
        "merged_into": None,
    }
    return event | changes
