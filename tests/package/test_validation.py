"""A coarse form of ./dev validate. Its runs are short, so its bounds allow for their scatter."""

import experiments
import measured
import pytest
from pytest import approx


@pytest.mark.parametrize("fire", measured.FIRES, ids=lambda fire: fire.name)
def test_the_measured_fires_come_out_with_doubled_voxels(fire):
    found = experiments.centerline(fire, coarser=2, puffs=20)
    assert found.temperature_error < 0.25
    assert found.speed_error < 0.25 or not fire.speed
    assert found.values["fire.heat_release"] == approx(fire.power, rel=0.02)
    assert found.values["fire.flame_height"] == approx(fire.height, rel=0.25)
    assert found.values["fire.puffing"] == approx(fire.puffing, rel=0.15)


def test_the_plume_carries_the_heat_that_is_not_radiated():
    fire = measured.METHANE
    assert experiments.plume_heat(fire, coarser=3) == approx((1 - fire.radiant_share) * fire.power, rel=0.1)


def test_a_fireball_follows_roberts():
    assert experiments.fireball(100) == approx(measured.roberts_fireball(100), rel=0.3)


@pytest.mark.parametrize("model", experiments.MODELS)
@pytest.mark.parametrize("surroundings", experiments.SURROUNDINGS)
def test_soot_is_conserved(surroundings, model):
    assert experiments.soot_kept(surroundings, experiments.MODELS[model]) == approx(1, abs=0.02)


def test_a_default_pool_has_the_laws_height_and_puffing():
    found = experiments.default_pool("heptane", 3, top=19, puffs=10)
    assert found["fire.flame_height"] == approx(measured.heskestad_height(found["fire.heat_release"], 3), rel=0.2)
    assert found["fire.puffing"] == approx(measured.cetegen_puffing(3), rel=0.15)
