"""Runs every comparison, and writes docs/validation.md and its plots. With names, it prints only those sections."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import experiments
import matplotlib.pyplot as plots
import measured
import numpy as np

DOCS = Path(__file__).parents[1] / "docs"
# Each has its fuel, its diameter, and the height of its bounds.
POOLS = [("heptane", 0.1, 0.75), ("heptane", 0.3, 2), ("heptane", 1, 7), ("heptane", 3, 19), ("heptane", 10, 46)]
POOLS += [("wood", 1, 1.6), ("diesel", 30, 70)]


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [heading, ["---"] * len(heading), *rows])


def percent(error: float) -> str:
    return "" if np.isnan(error) else f"{error:.0%}"


def beside(ours: float, theirs: float) -> str:
    if np.isnan(ours):
        return f"none, against {theirs:.3g}"
    return f"{ours:.3g} against {theirs:.3g} ({round(100 * (ours / theirs - 1)):+d}%)"


def save(name: str) -> None:
    plots.tight_layout()
    plots.savefig(DOCS / name, dpi=80, metadata={"Software": None})


def fires() -> str:
    _, axes = plots.subplots(2, len(measured.FIRES), figsize=(13, 7))
    rows = []
    for fire, column in zip(measured.FIRES, axes.T, strict=True):
        found = experiments.centerline(fire)
        for index, (plot, points, unit) in enumerate(zip(column, (fire.kelvin, fire.speed), ("K", "m/s"), strict=True)):
            shown = found.rows[found.rows[:, 0] < 0.011 * max(fire.kelvin | fire.speed)]
            law = np.linspace(0.2 * fire.power**0.4, shown[-1, 0])
            mccaffrey = [measured.mccaffrey_plume(fire.power, z)[index] + (1 - index) * measured.AIR for z in law]
            plot.plot(shown[:, 0], shown[:, 1 + index], label="Wick")
            plot.plot(np.array(list(points)) / 100, list(points.values()), "ko", label="Measured")
            plot.plot(law, mccaffrey, "k:", label="McCaffrey's plume")
            plot.set(title=fire.name, xlabel="Height, m", ylabel=unit, ylim=0)
        rows.append(
            [
                f"{fire.name}, at {100 * fire.voxel_size:g} cm",
                percent(found.temperature_error),
                percent(found.speed_error),
                beside(found.values["fire.heat_release"], fire.power),
                beside(found.values["fire.flame_height"], fire.height),
                beside(found.values["fire.puffing"], fire.puffing),
            ]
        )
    axes[0, 0].legend()
    save("validation-fires.png")
    rows += [
        ["FDS at 1 cm", "10% (5 to 21)", "9% (7 to 12)", "", "", ""],
        ["FDS at 2 cm", "21% (15 to 30)", "22% (10 to 32)", "", "", ""],
    ]
    plume = beside(
        experiments.plume_heat(measured.METHANE), (1 - measured.METHANE.radiant_share) * measured.METHANE.power
    )
    return f"""## Measured fires

These are NIST's pool fires in the MaCFP database (Hamins, Falkenstein-Smith, Sung and others; MIT licence), which are
good to about 5% in temperature and 13% in speed. An error is the mean, over a fire's heights, of the relative error
in the rise above 293 K or in the speed. FDS's are over four such fires, from its results for MaCFP in 2021. Each run
is 50 puffs long, and another seed moves its errors by a few points. The strength of the random stir was chosen on
these three fires, and the flame's stand-off on them and on the pools below.

{table(["Fire", "Temperature", "Speed", "kW", "Flame, m", "Puffs a second"], rows)}

![Temperature and speed on the axis](validation-fires.png)

At 1.7 flame heights, the methane's plume carries the kW that are not radiated: {plume}."""


def pools() -> str:
    found = [experiments.default_pool(*each) for each in POOLS]
    sizes = [diameter for _, diameter, _ in POOLS]
    heights = [
        (each["fire.flame_height"], measured.heskestad_height(each["fire.heat_release"], size))
        for each, size in zip(found, sizes, strict=True)
    ]
    puffs = [(each["fire.puffing"], measured.cetegen_puffing(size)) for each, size in zip(found, sizes, strict=True)]
    _, axes = plots.subplots(1, 2, figsize=(13, 4))
    for plot, pairs, name, law in zip(
        axes, (heights, puffs), ("Flame, m", "Puffs a second"), ("Heskestad", "Cetegen and Ahmed"), strict=True
    ):
        plot.loglog(sizes, [ours for ours, _ in pairs], "o", label="Wick")
        plot.loglog(sizes, [theirs for _, theirs in pairs], "k+", markersize=14, label=law)
        plot.set(xlabel="Diameter, m", ylabel=name)
        plot.legend()
    save("validation-pools.png")
    rows = [
        [f"{fuel}, {size:g} m", f"{each['fire.heat_release']:,.0f}", beside(*height), beside(*puff)]
        for (fuel, size, _), each, height, puff in zip(POOLS, found, heights, puffs, strict=True)
    ]
    candle = beside(1000 * experiments.candle()["fire.flame_height"], 1000 * measured.CANDLE_HEIGHT)
    return f"""## Other sizes

Each is a disc with a fuel, at the power and voxel size that Wick chooses, over 20 puffs. The laws are Heskestad's
`0.235 Q^0.4 − 1.02 D` for the height below which 97% of the heat is released, and Cetegen and Ahmed's `1.5 / √D`.

{table(["Pool", "kW", "Flame, m", "Puffs a second"], rows)}

![Height and puffing against the laws](validation-pools.png)

A candle of 77 W has a flame whose height in mm is {candle}, as Hamins, Bundy and Dillon measured it. A steady flame's
diffusion was fitted to that."""


def fireballs() -> str:
    masses = (1, 100, 10_000)
    rows = [[f"{mass:,}", *map(beside, experiments.fireball(mass), measured.roberts_fireball(mass))] for mass in masses]
    return f"""## Fireballs

Petrol bursts from a tank on the ground, beside Roberts's `5.8 M^(1/3)` m and `0.45 M^(1/3)` s. The time is that in
which 95% of the heat is released. The [spray](model.md#sources) takes its reach and its time from those laws, so this
is a check and no prediction.

{table(["kg", "Greatest width, m", "Time, s"], rows)}"""


def convergence() -> str:
    sizes = (0.032, 0.016, 0.008)
    found = [experiments.height_and_light(experiments.lamp("real", size, 16), 3) for size in sizes]
    rows = [
        [f"{100 * size:g}", f"{height:.2f}", f"{light:.3g}"] for size, (height, light) in zip(sizes, found, strict=True)
    ]
    clocks = {"1 fps": (1, 1), "240 fps": (240, 1), "`time_scale` 0.1": (24, 0.1)}
    lights = []
    for model in ("real", "paper"):
        usual = experiments.light_at(model, 24)
        lights.append(
            [model, *(f"{experiments.light_at(model, *clock) / usual - 1:+.0%}" for clock in clocks.values())]
        )
    return f"""## Voxels and frames

A pool of 60 cm and 150 kW of propane, over 16 puffs; its default voxel is 1.6 cm. The light is the mean of pictures
from the side.

{table(["Voxel, cm", "Flame, m", "Light"], rows)}

Its light over 30 s at 3.2 cm, against that at 24 fps:

{table(["Fuel", *clocks], lights)}"""


def conservation() -> str:
    rows = [
        [name, *(f"{experiments.soot_kept(name, model):.2%}" for model in experiments.MODELS.values())]
        for name in experiments.SURROUNDINGS
    ]
    return f"""## Conservation

What is left of a puff of soot after 2 s, with no decay and a `cutoff` of 0.00001.

{table(["", *experiments.MODELS], rows)}"""


SECTIONS: dict[str, Callable[[], str]] = {
    each.__name__: each for each in (fires, pools, fireballs, convergence, conservation)
}
HEADING = """# Validation

`./dev validate` writes this page. One set of constants serves all the fires, and [the model](model.md) says what they
are."""

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"validate: no section {', '.join(unknown)}; expected some of {', '.join(SECTIONS)}")
    parts = [HEADING]
    for name in sys.argv[1:] or SECTIONS:
        parts.append(SECTIONS[name]())
        print(parts[-1], flush=True)
    if len(sys.argv) == 1:
        (DOCS / "validation.md").write_text("\n\n".join(parts) + "\n")
