"""Whole documents as input (section 4.2 of the paper)."""

import re
from dataclasses import replace

from stream_pefhc.records import limits
from stream_pefhc.records.items import Item, Record, Rejection
from stream_pefhc.records.times import format_time

_WORD = re.compile(r"\w")


def sentence_id(document: str, number: int) -> str:
    """Sentences are numbered from 1, with no gaps."""
    return f"{document}#{number}"


def split_document(record: Record) -> list[Item]:
    from stream_pefhc.text.splitting import split_sentences

    parts = list(filter(_WORD.search, split_sentences(record.text)))
    if len(parts) > limits.MAX_RECORDS:
        return [Rejection(record.place, limits.TOO_MANY, record.id)]
    time = None if record.time is None else format_time(record.time)
    items: list[Item] = []
    number = 1
    for text in parts or [record.text]:
        id = sentence_id(record.id, number)
        if cause := limits.check(id, text):
            items.append(Rejection(record.place, f"in a sentence, {cause}", record.id))
            continue
        fields = {"id": id, "text": text, "time": time, "document": record.id}
        items.append(replace(record, id=id, text=text, original=fields, document=record.id))
        number += 1
    for item in reversed(items):
        if isinstance(item, Record):
            item.last = True
            break
    return items
