"""Weapons, defences and sight, against what can be worked out by hand."""

import pytest
from enfilade import InvalidValueError, Terrain, World


@pytest.fixture
def world() -> World:
    return World(terrain=Terrain.flat(64))


def test_a_blow_gains_its_bonus_and_meets_a_shield_and_armour(world: World) -> None:
    rifle = world.add_weapon(damage=10, bonus={3: 5}, period=9)
    world.spawn((5, 5, 1), team=0, weapons=[rifle])
    world.spawn((9, 5, 1), team=1, health=50, classes=3, armour=2, shield={"points": 4})
    world.step(32)
    assert world.units()["health"][1] == 50 - (10 + 5 - 4 - 2)


def test_stances_and_alliances_hold_fire(world: World) -> None:
    rifle = world.add_weapon(damage=1, period=9)
    gunner = world.spawn((5, 5, 1), team=0, weapon=rifle, stance="hold_fire")
    world.spawn([(7, 5, 1), (9, 5, 1)], team=[1, 2], health=5)
    world.set_alliances([[0, 1]])
    world.step(32)
    assert world.units()["health"][1:].tolist() == [5, 5]
    world.set_stance(gunner, "fire_at_will")
    world.step(32)
    assert world.units()["health"][1:].tolist() == [5, 4]


def test_a_team_sees_as_far_as_its_sight(world: World) -> None:
    world.spawn((5, 5, 0), team=0, sight=3.5)
    others = world.spawn([(8, 5, 0), (12, 5, 0)], team=1, radius=0.1)
    world.step()
    assert world.sees(0, others).tolist() == [True, False]
    assert world.fog(0, (5, 5), 6, 1).tolist() == [[2, 2, 2, 2, 0, 0]]


def test_a_class_beyond_the_last_is_refused(world: World) -> None:
    with pytest.raises(InvalidValueError, match="62"):
        world.add_weapon(targets=62)
