"""A host's loop, against what can be worked out by hand."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from enfilade import Body, Splash, Terrain, World
from matplotlib.image import imsave
from numpy.testing import assert_allclose, assert_array_equal

MOVERS = """
version = 1
[[movers]]
name = "Slow"
phases = [{ driver = "guidance", speed = 8, turn_rate = "instant" }]
[[movers]]
name = "Fast"
phases = [{ driver = "guidance", speed = 16, turn_rate = "instant" }]
"""


@pytest.fixture
def world(tmp_path: Path) -> World:
    (tmp_path / "movers.toml").write_text(MOVERS)
    return World(tmp_path / "movers.toml", terrain=Terrain.flat(64))


def test_launches_broadcast_and_take_distance_over_speed(world: World) -> None:
    points = [(4, 0, 1), (0, 6, 1), (-8, 0, 1)]
    tags = [[1, 2, 3], [4, 5, 2**64 - 1]]
    ids = world.launch([["Slow"], ["Fast"]], (0, 0, 1), at_point=points, impact_range=0.5, tag=tags)
    assert ids.shape == (2, 3) and world.missile_count == 6
    world.step(4)
    missiles = world.missiles()
    assert_array_equal(missiles["id"], ids.ravel())
    assert_allclose(missiles["position"][:3], [(1, 0, 1), (0, 1, 1), (-1, 0, 1)], atol=1e-4)
    assert_array_equal(missiles["target_point"][3:], points)
    assert set(missiles["driver"]) == {"guidance"}
    assert_allclose(world.missile_poses(0.5)["position"][0], (0.875, 0, 1), atol=1e-4)

    world.step(32)
    events = np.sort(world.events(), order="missile")
    assert set(events["kind"]) == {"arrived"}
    assert events["tag"].reshape(2, 3).tolist() == tags
    assert [world.movers[index] for index in events["mover"]] == ["Slow"] * 3 + ["Fast"] * 3
    assert_allclose(events["seconds"], (np.array([3.5, 5.5, 7.5]) / [[8], [16]]).ravel(), 1e-4)


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "i1", "u8", object])
def test_any_dtype_and_layout_is_taken(world: World, dtype: str) -> None:
    positions = np.asfortranarray(np.arange(24).reshape(4, 6).astype(dtype))[::-1, ::2]
    ids = world.spawn(positions, team=np.arange(4, dtype=">i2"))
    assert_array_equal(world.units()["position"], positions.astype(float))
    assert world.units()["team"].tolist() == [0, 1, 2, 3]
    world.remove_units(ids.astype(np.int64)[::2])
    assert_array_equal(world.units()["id"], ids[1::2])


def test_nothing_is_a_fine_number_of_things(world: World) -> None:
    assert world.spawn([]).shape == world.launch("Slow", (0, 0, 1), at_unit=[]).shape == (0,)
    world.move_units([], [])
    assert world.trace([], []).size == world.units().size == 0


def test_the_host_moves_its_units(world: World) -> None:
    carried, drifting = world.spawn([(0, 0, 1), (9, 9, 1)], tag=[7, 8], facing=90)
    world.move_units(carried, (2, 0, 1))
    world.set_velocities(drifting, (32, 0, 0))
    world.step()
    poses = world.unit_poses(0.5)
    assert_allclose(poses["position"], [(1, 0, 1), (9.5, 9, 1)])
    assert poses["tag"].tolist() == [7, 8] and poses["yaw"].tolist() == [90, 90]
    assert world.units_within((2, 1), 1.5).tolist() == [carried]


def test_missiles_are_retargeted_intercepted_and_removed(world: World) -> None:
    unit = world.spawn((0, 4, 1))
    turned, removed, shot = world.launch("Slow", [(0, 0, 1)] * 3, at_point=(30, 0, 1))
    world.retarget(turned, at_unit=unit)
    world.remove_missiles(removed)
    world.launch("Fast", (6, 0, 1), at_missile=shot)
    world.step(32)
    endings = {row["missile"]: row for row in world.events()}
    kinds = [endings[missile]["kind"] for missile in (turned, removed, shot)]
    assert kinds == ["arrived", "removed", "intercepted"]
    assert (endings[turned]["target_kind"], endings[turned]["target"]) == ("unit", unit)


def test_a_splash_shares_its_damage_by_ring(world: World) -> None:
    shell = world.add_munition(splash=Splash([(1, 1), (3, 0.25)]), when_lost={"retarget": 5})
    places = [(8, 0.5, 1), (8, 2, 1), (8, 9, 1), (8, -0.5, 1)]
    near, far, _, _ = world.spawn(places, team=[1, 1, 1, 0], health=10)
    world.launch("Fast", (0, 0, 1), at_point=(8, 0, 1), munition=shell, damage=12, team=0)
    world.step(32)
    damage = world.damage()[["unit", "amount", "fatal"]]
    assert damage.tolist() == [(near, 12, True), (far, 3, False)]
    assert world.units()["health"].tolist() == [7, 10, 10]
    assert world.unit_events()[["kind", "unit"]].tolist() == [("died", near)]


def test_a_weapon_fires_at_whom_it_is_told(world: World) -> None:
    gun = world.add_weapon("Slow", beyond={5: ["Fast"]}, salvo=2, damage=1, period=9, range=12)
    gunner, near, far = world.spawn([(0, 0, 1), (3, 0, 1), (8, 0, 1)], team=0)
    world.set_teams([near, far], 1)
    world.set_healths([near, far], [5, 6])
    world.set_weapons(gunner, gun)
    world.attack(gunner, far)
    world.step(48)
    assert world.events()[["mover", "launcher"]].tolist() == [(world.mover("Fast"), gunner)] * 2
    assert_array_equal(world.units()["health"], [np.nan, 5, 4])
    assert world.units()["weapon"].tolist() == [gun, -1, -1]


def test_pawns_take_orders(world: World) -> None:
    body = Body(walk_speed=4, run_speed=4)
    walker = world.spawn((5, 5, 0), radius=0.4, body=body, controller="player")
    goer = world.spawn((5, 20, 0), radius=0.4, body=body)
    world.set_controllers(goer, "ai")
    world.order(walker, "move", points=(1, 0))
    world.order(goer, "go_to", points=(7, 20))
    world.step(32)
    units = world.units()
    assert_allclose(units["position"], [(9, 5, 0), (7, 20, 0)], atol=0.45)
    assert units[["controller", "footing"]].tolist() == [("player", "ground"), ("ai", "ground")]
    assert world.unit_events()[["kind", "unit"]].tolist()[-1] == ("arrived", goer)


def test_traces_meet_the_ground_and_units(world: World) -> None:
    unit = world.spawn((5, 5, 2), radius=1)
    hits = world.trace((5, 5, 10), [(5, 5, -1), (5, 5, -1), (5, 5, 9)], units=[True, False, True])
    assert hits["hit"].tolist() == [True, True, False]
    assert hits[["struck_kind", "struck"]].tolist() == [("unit", unit), ("terrain", 0), ("", 0)]
    assert_allclose(hits["distance"], [7, 10, np.nan], atol=1e-3)
    assert world.trace((5, 5, 10), (5, 5, 1), units=True, ignore=unit)["hit"] is np.False_


def test_terrain_is_indexed_by_y_and_then_x(tmp_path: Path) -> None:
    terrain = Terrain([[0, 1, 2], [10, 11, 12]]).placed((100, 0), 2)
    terrain = terrain.painted([["ice", "blocked"]]).with_water(3)
    terrain = pickle.loads(pickle.dumps(World(terrain=terrain).terrain))
    assert (terrain.extent, terrain.water_level) == (((100, 0), (104, 2)), 3)
    assert_allclose(terrain.height_at([(103, 0), (100, 1)]), [1.5, 5])
    assert terrain.surface_at([(100.5, 1), (103.5, 1)]).tolist() == ["ice", "blocked"]

    np.full(6, 65535, "<u2").tofile(tmp_path / "map.r16")
    raw = Terrain.heightmap(tmp_path / "map.r16", black=1, white=5, samples=(3, 2))
    assert raw.height_at(raw.extent[1]) == 5
    hills = Terrain.hills(32, height=2, wavelength=8)
    heights = hills.height_at(np.linspace(*hills.extent))
    assert 0 <= heights.min() < heights.max() <= 2


def test_heightmaps_take_a_byte_order_flips_and_encodings(tmp_path: Path) -> None:
    corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
    np.array([[1, 2], [3, 4]], ">u2").tofile(tmp_path / "map.raw")
    for flips, heights in (
        ({}, [3, 4, 1, 2]),
        ({"flip_x": True}, [4, 3, 2, 1]),
        ({"flip_y": True}, [1, 2, 3, 4]),
    ):
        raw = Terrain.heightmap(
            tmp_path / "map.raw", black=0, white=65535, byte_order="big", **flips
        )
        assert_allclose(raw.height_at(corners), heights, 1e-5)

    # Each is 100 metres.
    for encoding, colour in ("terrain_rgb", (1, 138, 136)), ("terrarium", (128, 100, 0)):
        imsave(tmp_path / "tile.png", np.full((2, 2, 3), colour, "u1"))
        tile = Terrain.heightmap(tmp_path / "tile.png", encoding=encoding, metres_per_cell=20)
        assert_allclose(tile.height_at(corners), 5, 1e-5)
