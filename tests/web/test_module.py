import gzip
import hashlib
import subprocess
import sys

import pytest
from conftest import BUILD, SITE

sys.path.insert(0, str(BUILD / "python"))
import wick  # noqa: E402

SMALL = {"preview": True, "render.size": [96, 54]}


@pytest.fixture
def run(browser, address):
    """Runs the body of an async function that has `wick` and `given`."""
    browser.get(address + "wick.js")

    def call(body, *given):
        script = """const [given, done] = arguments;
            import("./wick.js").then(async ({Wick}) => {
                const wick = await Wick.load(await WebAssembly.compileStreaming(fetch("wick.wasm")));
                %s
            }).then(done, (error) => done(String(error)));"""
        return browser.execute_async_script(script % body, list(given))

    return call


def test_it_is_under_600_kb_compressed():
    assert sum(len(gzip.compress((SITE / name).read_bytes())) for name in ("wick.wasm", "wick.js")) < 600_000


@pytest.mark.parametrize("preset", ["torch", "candle", "incense", "paper-fixed", "sparks"])
def test_a_seconds_picture_has_the_native_bits(run, preset):
    found = run(
        """const effect = wick.read(wick.presets().get(given[0]), {settings: given[1]}).play();
        for (let frame = 0; frame < 24; frame++) effect.advance();
        return [...new Uint8Array(await crypto.subtle.digest("SHA-256", effect.render().linear))];""",
        preset,
        SMALL,
    )
    effect = wick.Effect(wick.Scene(preset, SMALL))
    effect.advance(24)
    linear = effect.picture().linear
    assert linear[..., :3].max() > 0.05 and bytes(found) == hashlib.sha256(linear.tobytes()).digest()


def test_an_effect_is_steered_and_batched(run):
    found = run(
        """const scene = wick.read("particles: {größe: {rate: 10, life: 9}}");
        const effect = scene.play({yUp: true});
        effect.set("particles.größe.rate", 30);
        effect.move({position: [0, 2, 0]});
        effect.step(1);
        const view = {position: [0, 0, 9], forward: [0, 0, -1], up: [0, 1, 0], fov: 40, pixels: [640, 480]};
        const {vertices, indices, batches} = scene.batcher().fill([effect], view);
        const middle = (vertices[1] + vertices[31]) / 2;
        effect.restart(3);
        return [indices.length, batches.length, Math.round(100 * middle), effect.stats().particles];"""
    )
    assert found == [6 * 30, 1, 200, 0]


def test_a_failure_throws_wicks_message(run):
    assert 'did you mean "fire"' in run("wick.read('fyre: {}')")


def test_its_types_accept_a_right_use_and_refuse_a_wrong_one(tmp_path):
    def errors(call):
        (tmp_path / "use.ts").write_text(f'import {{Wick}} from "{SITE}/wick.js"; declare const wick: Wick; {call};')
        command = ["tsc", "--strict", "--noEmit", "--target", "es2020", "--typeRoots", ".", "use.ts"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert errors('wick.read("").play({seed: 1}).step(0.1)') == ""
    assert "not assignable" in errors('wick.read("").play().step("soon")')
