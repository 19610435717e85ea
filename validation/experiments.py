"""Wick's side of each comparison. A scene gives only what the laboratory did: the fuel, its power and the burner.

`coarser` multiplies the voxels' size, with the flow on the same ones, and `puffs` is how long a run is averaged over.
"""

from dataclasses import dataclass
from typing import Any

import measured
import numpy as np
import wick
from numpy.typing import NDArray

Keys = dict[str, Any]
PUFFS_TO_SETTLE = 5
FRAMES_PER_PUFF = 8


def pool(fuel: str, diameter: float, power: float | None, top: float, puffs: float, **fire: Any) -> Keys:
    source = {"shape": {"type": "disc", "radius": diameter / 2}, "fuel": fuel} | ({"power": power} if power else {})
    period = 1 / measured.cetegen_puffing(diameter)
    half = max(0.45 * top, 1.2 * diameter)
    bounds = {"min": [-half, -half, 0], "max": [half, half, top]}
    return {
        "fps": FRAMES_PER_PUFF / period,
        "warm_up": PUFFS_TO_SETTLE * period,
        "duration": puffs * period,
        "fire": {"bounds": bounds, "sources": {"pool": source}, **fire},
    }


def laboratory(fire: measured.Fire, coarser: float, puffs: float) -> Keys:
    top = 0.012 * max(fire.kelvin | fire.speed) + 0.1
    voxels = {"voxel_size": coarser * fire.voxel_size, "velocity_voxel_scale": "auto" if coarser == 1 else 1}
    return pool(fire.fuel, fire.diameter, fire.power, top, puffs, **voxels)


@dataclass(frozen=True)
class Centerline:
    values: dict[str, float]
    rows: NDArray[np.float64]
    temperature_error: float  # the mean relative error in the rise above the air
    speed_error: float


def centerline(fire: measured.Fire, coarser: float = 1, puffs: float = 50) -> Centerline:
    found = wick.measure(wick.Scene(laboratory(fire, coarser, puffs)))
    z, kelvin, speed = found.centerline.T

    def error(ours: NDArray[np.float64], theirs: dict[int, float], zero: float) -> float:
        errors = [abs(np.interp(cm / 100, z, ours) - value) / (value - zero) for cm, value in theirs.items()]
        return float(np.mean(errors)) if errors else np.nan

    return Centerline(
        found.values, found.centerline, error(kelvin, fire.kelvin, measured.AIR), error(speed, fire.speed, 0)
    )


def plume_heat(fire: measured.Fire, coarser: float = 1, puffs: float = 25) -> float:
    """The kW that cross a plane at 1.7 times the flame's height, with the enthalpy of air."""
    level = 1.7 * fire.height
    keys = pool(fire.fuel, fire.diameter, fire.power, 1.25 * level, puffs, voxel_size=coarser * fire.voxel_size)
    scene = wick.Scene(keys | {"export": {"grids": ["temperature", "vel"], "temperature_unit": 1}})
    fluxes = []
    with wick.Effect(scene) as effect:
        for _ in range(scene.frames):
            effect.advance()
            volume = effect.volume(box=([-level, -level, 0.95 * level], [level, level, 1.05 * level]))
            kelvin = np.maximum(volume.grids["temperature"], measured.AIR)
            rise = kelvin - measured.AIR
            per_volume = 353 / kelvin * (1.005 + 0.5e-4 * rise) * rise
            fluxes.append((per_volume * volume.grids["vel"][..., 2]).sum(axis=(0, 1)).mean() * volume.voxel_size**2)
    return float(np.mean(fluxes))


def default_pool(fuel: str, diameter: float, top: float, puffs: float = 20) -> dict[str, float]:
    """With the voxels and the power that Wick chooses."""
    return wick.measure(wick.Scene(pool(fuel, diameter, None, top, puffs))).values


def height_and_light(keys: Keys, step: int) -> tuple[float, float]:
    """The height below which 97% burns, and the mean of pictures from the side, with no light but the fire's own."""
    bounds = keys["fire"]["bounds"]
    top = bounds["max"][2]
    camera = {"position": [0, -5 * top, top / 2], "look_at": [0, 0, top / 2], "height": top}
    render = {"size": [64, 64], "lighting": "none", "ambient": 0, "bloom": 0}
    scene = wick.Scene(keys | {"camera": camera, "lights": {}, "render": render, "export": {"grids": ["flame"]}})
    means, layers = [], []
    with wick.Effect(scene) as effect:
        for _ in range(scene.frames // step):
            effect.advance(step)
            means.append(effect.picture().linear[..., :3].mean())
            volume = effect.volume(box=(bounds["min"], bounds["max"]))
            layers.append(volume.grids["flame"].sum(axis=(0, 1)))
    below = np.cumsum(np.sum(layers, axis=0))
    voxels = np.interp(0.97 * below[-1], below, np.arange(1, len(below) + 1))
    return float(volume.corner[2] + voxels * volume.voxel_size), float(np.mean(means))


def lamp(combustion: str, voxel_size: float, puffs: float) -> Keys:
    """A 60 cm pool, of propane or of a fuel that takes the paper's defaults."""
    fuel = {"like": "propane"} if combustion == "real" else {}
    return pool("gas", 0.6, 150 if combustion == "real" else None, 2, puffs, voxel_size=voxel_size, fuels={"gas": fuel})


def light_at(
    combustion: str, fps: float, time_scale: float = 1, voxel_size: float = 0.032, seconds: float = 30
) -> float:
    keys = lamp(combustion, voxel_size, 1) | {"fps": fps, "time_scale": time_scale, "duration": seconds / time_scale}
    return height_and_light(keys, round(fps / time_scale / 12) + 1 if fps > 1 else 1)[1]


def fireball(mass: float, **fire: Any) -> tuple[float, float]:
    """Its greatest width, and the time for 95% of its heat. The fuel bursts from a tank on the ground."""
    size = mass ** (1 / 3)
    tank = {"shape": {"type": "sphere", "radius": 0.215 * size}, "position": [0, 0, 0.215 * size], "fuel": "petrol"}
    source = tank | {"mass": mass, "start": 0, "stop": 0.043 * size}
    seconds = 3 * size**0.5
    found = wick.measure(
        wick.Scene({"fps": 60 / seconds, "duration": seconds, "fire": {"sources": {"tank": source}, **fire}})
    )
    burnt = found.series["fire.fuel_burnt"]
    return float(np.nanmax(found.series["fire.width"])), float(np.interp(0.95 * burnt[-1], burnt, found.times))


def candle(**fire: Any) -> dict[str, float]:
    """Its height counts from the foot of the wick."""
    wick_ = {"shape": {"type": "cylinder", "radius": 0.001, "height": 0.012}, "position": [0, 0, 0.006]}
    source = wick_ | {"fuel": "wax", "power": measured.CANDLE_POWER}
    bounds = {"min": [-0.02, -0.02, -0.01], "max": [0.02, 0.02, 0.08]}
    keys = {
        "warm_up": 0.5,
        "duration": 0.5,
        "fire": {"floor": False, "bounds": bounds, "sources": {"wick": source}, **fire},
    }
    return wick.measure(wick.Scene(keys)).values


def box_of(side: float) -> Keys:
    """Six walls around the origin, with that much room inside."""
    walls = {}
    for axis in range(3):
        for way in (-1, 1):
            size = [0.2 if index == axis else side + 0.4 for index in range(3)]
            position = [way * (side / 2 + 0.1) if index == axis else 0 for index in range(3)]
            walls[f"wall{axis}{'ab'[way > 0]}"] = {"shape": {"type": "box", "size": size}, "position": position}
    return walls


PADDLE = {
    "shape": {"type": "box", "size": [1, 0.1, 0.3]},
    "position": [0, 0, -0.3],
    "rotation": {"over_time": {0: [0, 0, 0], 2: [0, 0, 720]}},
}
SURROUNDINGS: dict[str, Keys] = {
    "sealed": {"solids": box_of(1.2)},
    "in the open": {},
    "stirred by a paddle": {"solids": {"paddle": PADDLE}},
    "in a 25 m/s wind": {"fire.wind": [25, 0, 0]},
}
MODELS: dict[str, Keys] = {
    "The paper's": {"combustion": "paper", "dissipation": 0, "cooling": 0},
    "Real": {},
    "Real, at two resolutions": {"velocity_voxel_scale": 2},
}


def soot_kept(surroundings: str, model: Keys, voxel_size: float = 0.05) -> float:
    """The share of a warm puff's soot that is left after two seconds."""
    puff = {
        "shape": {"type": "sphere", "radius": 0.25},
        "position": [0.15, 0, 0.15],
        "fuel": {},
        "soot": 1,
        "noise": 0,
        "stop": 0,
    }
    puff["temperature"] = measured.AIR if surroundings == "stirred by a paddle" else 600
    fire = {
        "voxel_size": voxel_size,
        "floor": False,
        "cutoff": 1e-5,
        "soot_decay": 0,
        "sources": {"puff": puff},
        **model,
    }
    scene = wick.Scene(
        {"duration": 2, "fire": fire, "export": {"grids": ["soot"], "half": False}}, SURROUNDINGS[surroundings]
    )
    with wick.Effect(scene) as effect:
        effect.advance()
        first = effect.volume().grids["soot"].sum(dtype=np.float64)
        effect.advance(scene.frames - 1)
        return float(effect.volume().grids["soot"].sum(dtype=np.float64) / first)
