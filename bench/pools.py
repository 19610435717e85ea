"""Default fires beside the correlations for real ones, and presets at twice their voxel size."""

import argparse
import json
import math
import subprocess
from pathlib import Path

import yaml
from common import WICK, table

POOLS = {0.3: (0.5, 5), 1: (1, 8), 3: (2, 12)}  # metres across: seconds of warm-up, and of measuring
FUEL_HEAT_K = 16000  # the built-in fuel's
AIR_DENSITY_TIMES_K = 353
AIR_KJ_PER_KG_K = 1.005


def measure(scene: str, *settings: str) -> dict[str, float]:
    words = [word for setting in settings for word in ("--set", setting)]
    fire: dict[str, float] = json.loads(subprocess.check_output([WICK, "measure", scene, "--json", *words]))["fire"]
    return fire


def beside_real_fires(_: argparse.Namespace, folder: Path) -> None:
    rows = []
    for width, (warm_up, duration) in POOLS.items():
        source = {"shape": {"type": "disc", "radius": width / 2}}
        (folder / "pool.yaml").write_text(json.dumps({"fire": {"sources": {"pool": source}}}))
        fire = measure(str(folder / "pool.yaml"), f"warm_up={warm_up}", f"duration={duration}")
        power = fire["burn_rate"] * FUEL_HEAT_K * AIR_DENSITY_TIMES_K / fire["peak_temperature"] * AIR_KJ_PER_KG_K
        figures = [fire["puffing"], 1.5 / math.sqrt(width), power, fire["height"], 0.235 * power**0.4 - 1.02 * width]
        rows.append([width, *(f"{figure:.2f}" for figure in figures)])
    table(["Pool, m", "Puffs a second", "1.5 / √D", "kW", "Flame, m", "Heskestad's"], *rows)


def halved_voxels(_: argparse.Namespace, __: Path) -> None:
    rows = []
    for name in ("campfire", "torch", "candle", "dark-room"):
        size = yaml.safe_load(subprocess.check_output([WICK, "new", name]))["fire"]["voxel_size"]
        heights = [measure(name, f"fire.voxel_size={size * factor}")["height"] for factor in (2, 1)]
        rows.append([name, *(f"{height:.3g}" for height in heights)])
    table(["Flame height, m", "Voxels doubled", "The preset's"], *rows)
