"""Walks over the JSON Schema, which is the parameter table."""

import math
import random
import re


def alternatives(node):
    return node.get("anyOf") or node["allOf"]


def key_paths(choices, path=""):
    """Every key and word, with * for a name and 0 for an index."""
    for choice in choices:
        if "additionalProperties" in choice and "properties" in choice:
            for name, key in choice["properties"].items():
                yield f"{path}.{name}".lstrip(".")
                yield from key_paths(key["anyOf"], f"{path}.{name}".lstrip("."))
        elif "maxProperties" in choice:
            yield from key_paths(choice["additionalProperties"]["anyOf"], path + ".*")
        elif "anyOf" in choice.get("items", {}):
            yield from key_paths(choice["items"]["anyOf"], path + ".0")
        yield from (f"{path}={word}" for word in choice.get("enum", [choice["const"]] if "const" in choice else []))


class Dice(random.Random):
    """Draws values that the schema allows, within `spread` times the default. A share of `ends` of them lie at the ends
    of their range instead."""

    spread, ends = 10, 0.08

    def number(self, choice, usual):
        low, high = choice["minimum"], choice["maximum"]
        drawn = usual * self.spread ** self.uniform(-1, 1) * (self.choice([-1, 1]) if low < 0 else 1)
        drawn = min(max(self.choice([low, high, 0]) if self.random() < self.ends else drawn, low), high)
        return math.ceil(drawn) if choice["type"] == "integer" else drawn

    def section(self, choice):
        keys = choice["properties"]
        share = min(0.4, 4 / len(keys))
        drawn = {
            name: self.key(key)
            for name, key in keys.items()
            if name in choice["required"] + ["type"] or self.random() < share
        }
        return {name: value for name, value in drawn.items() if value is not None}

    def key(self, key):
        default = re.search(r"Default: \[?(-?[\d.]+)", key.get("description", ""))
        return self.value(key["anyOf"], abs(float(default[1].rstrip("."))) or 0.3 if default else 0.3)

    def value(self, choices, usual):
        """None for what would name a file or another part of the scene."""
        choice = self.choice(
            [
                each
                for each in choices
                if "pattern" not in each
                and each.get("properties", {}).get("type", {}).get("anyOf") != [{"const": "mesh"}]
            ]
        )
        if "const" in choice or "enum" in choice:
            return choice.get("const") or self.choice(choice["enum"])
        if "minimum" in choice:
            return self.number(choice, usual)
        if "patternProperties" in choice:
            first, second = (self.value(choice["properties"]["mean"]["anyOf"], usual) for _ in range(2))
            return self.choice(
                [first, {"over_time": {0: first, 0.1: second}}, {"over_life": {0: first, 1: second}, "smooth": True}]
            )
        if "properties" in choice:
            return self.section(choice)
        if "items" in choice:
            items = choice["items"].get("anyOf", [choice["items"]])
            return [self.value(items, usual) for _ in range(choice.get("minItems", 1))]
        if "maxProperties" in choice:
            return {name: self.key(choice["additionalProperties"]) for name in "ab"[: self.randint(1, 2)]}
        return self.random() < 0.5 if choice["type"] == "boolean" else None
