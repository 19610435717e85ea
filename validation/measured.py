"""Measured fires, and the laws for other sizes. Units are SI, but power is in kW."""

from dataclasses import dataclass
from math import sqrt

AIR = 293.0


@dataclass(frozen=True)
class Fire:
    """One of NIST's pool fires in the MaCFP database (Hamins, Falkenstein-Smith, Sung and others; MIT licence).

    The profiles are time averages on the axis, by the height in cm.
    """

    name: str
    fuel: str
    radiant_share: float
    diameter: float
    power: float
    height: float
    puffing: float
    voxel_size: float
    kelvin: dict[int, float]
    speed: dict[int, float]


METHANE = Fire(
    "Methane, 37 cm", "methane", 0.21, 0.37, 34.5, 0.74, 2.5, 0.01,
    {10: 1292, 14: 1339, 20: 1360, 30: 1216, 45: 970, 60: 749, 75: 592},
    {10: 1.65, 20: 2.63, 30: 3.15, 45: 3.41, 60: 3.44, 75: 3.23, 88: 3.07},
)  # fmt: skip
METHANOL = Fire(
    "Methanol, 30 cm", "methanol", 0.22, 0.301, 19.2, 0.41, 2.7, 0.01,
    {11: 1235, 21: 1085, 31: 904, 41: 720, 61: 503, 91: 403},
    {10: 1.65, 20: 2.36, 30: 2.59, 63: 2.33, 93: 2.15},
)  # fmt: skip
LARGE_METHANOL = Fire(
    "Methanol, 1 m", "methanol", 0.22, 1.006, 249, 1.23, 1.4, 0.02,
    {11: 1274, 31: 1371, 61: 1202, 81: 1008, 101: 819, 141: 605, 201: 472},
    {},
)  # fmt: skip
FIRES = [METHANE, METHANOL, LARGE_METHANOL]

CANDLE_POWER, CANDLE_HEIGHT = 0.077, 0.042  # Hamins, Bundy and Dillon 2005


def heskestad_height(power: float, diameter: float) -> float:
    return float(0.235 * power**0.4 - 1.02 * diameter)


def cetegen_puffing(diameter: float) -> float:
    return 1.5 / sqrt(diameter)


def mccaffrey_plume(power: float, z: float) -> tuple[float, float]:
    """The rise in temperature and the speed on the axis, above the flame."""
    x = z / power**0.4
    return 21.6 * x ** (-5 / 3), 1.12 * power**0.2 * x ** (-1 / 3)


def roberts_fireball(mass: float) -> tuple[float, float]:
    """Its width, and how long it burns."""
    return 5.8 * mass ** (1 / 3), 0.45 * mass ** (1 / 3)
