"""Bad input gets an ordinary exception that says what is wrong, and changes nothing."""

import pickle
from collections.abc import Callable

import enfilade
import numpy as np
import pytest
from enfilade import Terrain, World

AT = (0, 0, 1)
CIRCULAR: dict[str, object] = {}
CIRCULAR["Wake"] = CIRCULAR
CASES = [
    (lambda w: w.apply(CIRCULAR), ValueError, "within itself"),
    (lambda w: w.apply({"Explode": 1}), ValueError, "unknown variant `Explode`"),
    (lambda w: w.set_water_level(np.nan), ValueError, "finite"),
    (lambda w: w.set_speeds(1, sped=1), ValueError, "unknown field `sped`"),
    (lambda w: w.add_solid(AT, size=AT, radius=1), ValueError, "a solid takes"),
    (lambda w: w.add_platform([(0, 0)]), ValueError, "path has shape"),
    (lambda w: w.add_platform([]), ValueError, "points"),
    (lambda w: w.set_active(2**40, True), KeyError, "platform .* does not exist"),
    (lambda w: w.remove_vine(0), ValueError, "an id"),
    (lambda w: w.add_trigger("a", after=1, every=1), ValueError, "after and every"),
    (lambda w: w.add_trigger("a", use=1), ValueError, "one place"),
    (lambda w: w.add_script("a", "dance"), ValueError, "dance"),
    (lambda w: w.find_route(AT, AT), ValueError, "start has shape"),
    (lambda w: w.units([2**40]), KeyError, "does not exist"),
    (lambda w: w.weapon_statuses(2**40), KeyError, "does not exist"),
    (lambda w: w.deliver(1, w.units()), ValueError, "rows of `packets"),
    (lambda w: w.add_unit_types("tnak"), ValueError, "tank"),
    (lambda w: w.describe("wepon", 0), ValueError, "`weapon`"),
    (lambda w: w.seek(0), ValueError, "replay"),
    (lambda w: World.from_replay(w.save()), enfilade.SaveError, "replay"),
    (lambda w: w.spawn((1, 2)), ValueError, r"position has shape \(2,\); expected \(\.\.\., 3\)"),
    (lambda w: w.spawn(1), ValueError, "position has shape"),
    (lambda w: w.spawn([AT, (1, 2)]), ValueError, "position must be real numbers"),
    (lambda w: w.spawn((1j, 0, 0)), ValueError, "position must be real numbers"),
    (lambda w: w.spawn(None), ValueError, "NaN"),
    (lambda w: w.spawn([AT, (1e300, 0, 0)]), ValueError, "inf"),
    (lambda w: w.spawn([AT] * 2, radius=[1] * 3), ValueError, r"position has \(2,\), radius has"),
    (lambda w: w.spawn(AT, tag=-1), ValueError, "tag is -1"),
    (lambda w: w.spawn(AT, team=256), ValueError, "team is 256"),
    (lambda w: w.spawn(AT, weapon=0), ValueError, "the weapon is 0"),
    (lambda w: w.spawn(AT, body={"mas": 1}), ValueError, "unknown field `mas`"),
    (lambda w: w.spawn(AT, body={}, controller="playr"), KeyError, "did you mean `player`"),
    (lambda w: w.remove_units(np.ones(1)), ValueError, "units must be integers"),
    (lambda w: w.remove_units(w.units()["id"] > 0), ValueError, "booleans"),
    (lambda w: w.remove_units([True]), ValueError, "booleans"),
    (lambda w: w.add_weapon("Swarm", salvo=70000), ValueError, "salvo is 70000"),
    (lambda w: enfilade.sweep("crowd", {"ticks": [1]}, ticks=2), ValueError, "also be set"),
    (lambda w: w.remove_units(0), ValueError, "id is 0"),
    (lambda w: w.remove_units([*w.units()["id"], 2**64 - 1]), KeyError, "^unit .* not exist$"),
    (lambda w: w.remove_missiles(2**40), KeyError, "does not exist"),
    (lambda w: w.order(w.units()["id"], "halt"), ValueError, "controller"),
    (lambda w: w.launch("Swarn", AT, at_point=AT), KeyError, "did you mean `Swarm`"),
    (lambda w: w.launch(999, AT, at_point=AT), ValueError, "the mover is 999"),
    (lambda w: w.launch("Swarm", AT), ValueError, "target is missing"),
    (lambda w: w.launch("Swarm", AT, at_point=AT, at_unit=1), ValueError, "at_point and at_unit"),
    (lambda w: w.add_munition(hits_units="foes"), ValueError, "`enemies`"),
    (lambda w: w.add_munition(when_lost="sulk"), ValueError, "`fly_on`"),
    (lambda w: w.add_weapon("Swarm", salvo=0), ValueError, "is 0"),
    (lambda w: w.step(-1), ValueError, "ticks is -1"),
    (lambda w: w.set_event_mask(["all"]), ValueError, "`launches`"),
    (lambda w: World.load(w.save()[:-1]), enfilade.SaveError, "."),
    (lambda w: World(simd="sse"), ValueError, "`portable`"),
    (lambda w: World(threads=0), ValueError, "threads"),
    (lambda w: World("absent.xml"), FileNotFoundError, "absent.xml"),
    (lambda w: World.from_scenario("batle"), FileNotFoundError, "battle"),
    (lambda w: World.from_scenario("crowd", overrides={"tiks": 1}), enfilade.FileError, "tiks"),
    (lambda w: World.from_scenario("crowd", overrides={"ticks": 1j}), ValueError, "TOML"),
    (lambda w: Terrain.heightmap(__file__, black=0), ValueError, "`black` and `white`"),
    (lambda w: Terrain.heightmap(__file__, encoding="rgb"), ValueError, "`terrain_rgb`"),
    (lambda w: Terrain([1, 2, 3]), ValueError, r"\(rows, columns\)"),
    (lambda w: Terrain.flat(4).height_at((np.nan, 0)), ValueError, "finite"),
]


@pytest.mark.parametrize(("call", "kind", "message"), CASES)
def test_refusal(call: Callable[[World], object], kind: type[Exception], message: str) -> None:
    world = World()
    world.spawn(AT)
    before = world.state_hash()
    with pytest.raises(kind, match=message) as caught:
        call(world)
    assert isinstance(caught.value, enfilade.EnfiladeError)
    assert world.state_hash() == before
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (caught.type, str(caught.value))
