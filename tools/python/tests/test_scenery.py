"""Solids, platforms, vines and triggers."""

import numpy as np
import pytest
from enfilade import Disc, Rumble, Terrain, World


def test_solids_are_traced_and_read_back() -> None:
    world = World()
    ids = [
        world.add_solid((5, 0, 0), size=(2, 2, 2), turn=(45, 0, 0), surface="ice"),
        world.add_solid((0, 5, 0), radius=1, tag=2**64 - 1),
        world.add_solid((0, 0, 5), end=(0, 0, 9), radius=2),
    ]
    hits = world.trace((0, 0, 0), 9 * np.eye(3))
    assert hits["struck"].tolist() == ids and hits["surface"][0] == "ice"
    assert hits["distance"] == pytest.approx([5 - 2**0.5, 4, 3], abs=1e-4)
    solids = world.solids()
    assert solids["form"].tolist() == ["box", "sphere", "capsule"]
    assert (solids["yaw"][0], solids["tag"][1], solids["end"][2, 2]) == (45, 2**64 - 1, 9)


def test_a_trigger_sends_a_lift_up() -> None:
    world = World()
    lift = world.add_platform([(9, 0, 2), (9, 0, 6)], rumbles={0: Rumble((1, 0, 0), 0, speed=8)})
    actions = [{"Apply": {"SetActive": [lift, True]}}, {"Defer": 7}]
    plate = world.add_trigger("plate", actions, enter=Disc((0, 0), 2))
    unit = world.spawn((0, 0, 0))
    world.step(64)
    assert world.trigger("plate") == plate and world.is_occupied(plate)
    assert world.trigger_events()[["tick", "kind", "unit"]].tolist() == [(1, "fired", unit)]
    assert world.deferred_actions()[["trigger", "key", "by"]].tolist() == [(plate, 7, unit)]
    assert world.platform_events()["kind"][-1] == "reached_end"
    assert world.platform_poses()["position"].tolist() == [[9, 0, 6]]

    world.toggle(lift)
    world.set_frozen(lift, True)
    assert world.platforms()[["id", "active", "frozen"]].tolist() == [(lift, False, True)]
    world.remove_platform(lift)
    world.fire(plate)
    world.step()
    assert world.trigger_events()["kind"].tolist() == ["fired", "refused"]
    world.set_actions(plate, [{"Signal": "alarm"}])
    assert world.describe("trigger", plate)["actions"] == [{"Signal": "alarm"}]
    world.remove_trigger(plate)
    assert world.describe("trigger", plate) is None


def test_a_missile_from_an_attach_point_sets_a_platform_off() -> None:
    world = World()
    platform = world.add_platform([(20, 0, 2), (20, 0, 6)], rotation=(90, 0))
    missile = world.launch("Rocket", (0, 0, 2), at_platform=platform, launch_offset=(0, 3, 0))
    world.step()
    assert world.missile_poses()["position"][0, 1] - world.missiles(missile)["position"][1] > 2
    world.step(128)
    assert world.platforms()["active"][0]
    assert world.platform_poses()["forward"][0] == pytest.approx([0, 1, 0], abs=1e-5)


def test_sensors_take_places_and_times() -> None:
    world = World()
    tower = world.spawn((0, 0, 0))
    world.spawn((3, 0, 0), tag=5)
    world.add_trigger("watch", sight=4, at_unit=tower, only_tag=5, tag=1)
    world.add_trigger("clock", every=0.5, tag=2)
    world.add_trigger("alarm", after=0.25, tag=3)
    world.step(32)
    assert world.trigger_events()[["tick", "tag"]].tolist() == [(1, 1), (8, 3), (16, 2), (32, 2)]


def test_vines_grow_or_say_why_not() -> None:
    world = World(terrain=Terrain.flat(64))
    rooted = world.add_vine((0, 0, 5), (0, 0, -1), max_points=3)
    lost = world.add_vine((0, 0, 5), (0, 0, 1))
    world.step(32)
    assert set(world.vine_events()["kind"]) == {"grew", "complete", "nothing_in_reach"}
    assert world.vines()[lost].shape == (0, 3)
    assert world.vines()[rooted][:, 2] == pytest.approx([0.1] * 3, abs=0.01)
    world.remove_vine(lost)
    assert list(world.vines()) == [rooted]
