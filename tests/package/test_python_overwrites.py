"""Python's outputs leave the scene's own files alone."""

import json
import os
from pathlib import Path

import pytest
import wick
from conftest import FLAME

WRITES = {
    "backdrop": lambda scene: wick.Effect(scene).record("new.png", "plate.png"),
    "link": lambda scene: wick.Effect(scene).write("link.png"),
    "volumes": lambda scene: wick.Effect(scene).record("./in.#.vdb"),
    "description": lambda scene: wick.flipbook(scene, "spark.png", grid=1, cell=8),
}


@pytest.mark.parametrize("name", WRITES)
def test_no_output_replaces_an_input(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wick.Effect(wick.Scene(FLAME)).record("plate.png", "in.#.vdb")
    os.link("plate.png", "link.png")
    render = FLAME["render"] | {"background": "plate.png"}
    Path("spark.json").write_text(json.dumps(FLAME | {"render": render, "volumes": {"a": {"file": "in.#.vdb"}}}))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(wick.BadInput, match="would replace"):
        WRITES[name](wick.Scene("spark.json"))
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
