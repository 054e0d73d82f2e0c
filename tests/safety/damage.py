"""Seeded damage to JSON, which keeps it well formed so that it gets past the parser."""

import json

ODD_VALUES = [
    None, True, 0, -1, 2, 10**9, 10**400, 0.5, 1e308, float("nan"), float("inf"), "", "x", "\0",
    "\ud800", "../x", "0001-01-01T00:00:00+23:59", [], [[]], [1, 2], ["a"] * 3, {}, {"a": 1},
]  # fmt: skip


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged_json(text, chance):
    document = json.loads(text)
    every = list(places(document))
    if not every or chance.random() < 0.05:
        return chance.choice(
            [text[: len(text) // 2], "[" * 50_000, json.dumps(chance.choice(ODD_VALUES))]
        )
    holder, key = chance.choice(every)
    if chance.random() < 0.15:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD_VALUES)
    return json.dumps(document)
