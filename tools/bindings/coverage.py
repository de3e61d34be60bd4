"""Fails if C, C# or Python lacks a command, a method of `World`, a field or a kind of the library.

It reads the sources, so it shows that a name is bound. The bindings' tests show that it works.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Methods that a binding may offer through another.
THROUGH = {
    "add_platforms": "add_platform",
    "add_solid": "add_solids",
    "add_solids": "add_solid",
    "animation": "read_animations",
    "attack": "attack_all",
    "checkpoint_into": "checkpoint",
    "deliver": "deliver_all",
    "has_missile": "missile",
    "launch": "launch_all",
    "move_unit": "move_units",
    "order": "order_all",
    "platform_count": "read_platform_poses",
    "platform_pose": "read_platform_poses",
    "position": "unit",
    "remove_missile": "remove_missiles",
    "remove_unit": "remove_units",
    "retarget": "retarget_all",
    "set_agent": "set_agents",
    "set_controller": "set_controllers",
    "set_health": "set_healths",
    "set_team": "set_teams",
    "set_velocity": "set_velocities",
    "set_weapon": "set_weapons",
    "solid": "read_solids",
    "spawn": "spawn_all",
    "trace": "trace_all",
    "vine_path": "vines",
    "vine_points": "vines",
    "visibility": "read_fog",
}

# Methods that no binding needs.
UNBOUND = {
    "advance": "it would pass over a scenario's commands",
    "builder_with_controllers": "custom controllers are Rust",
    "controller_state": "custom controllers are Rust",
    "end_warm_up": "a scenario does it",
    "event_mask": "the caller set it",
    "is_timed": "the caller set it",
    "launch_batches": "it takes a closure",
    "policy": "the caller added it",
    "projected_speedup": "it is for benchmarks",
    "record_as_reactions": "a scenario does it",
    "save_with": "it takes a Rust type",
    "warm_up": "ticks are counted without it",
}

# What one language does otherwise.
OWN_WAY = {
    ("C", "simd"),  # It always takes the fastest.
    ("Python", "builder"),  # It has `WorldBuilder::default`.
    ("Python", "controller_name"),  # It has only the built-in controllers.
    ("Python", "events"),  # It keeps what `step` gives.
}

# Each struct of the library, with where its fields are in C and in Python. A dash means that
# Python takes them from the library's own list, by serde or by `Columns`.
STRUCTS = """
Animation       EnfiladeAnimation       AnimationRow
Body            EnfiladeBody            Body
Body            EnfiladeUnit            -
Damage          EnfiladeDamage          -
Defences        EnfiladeDefences        DefencesRow
DeferredAction  EnfiladeDeferredAction  DeferredActionRow
Event           EnfiladeEvent           -
Hit             EnfiladeHit             HitRow
Launch          EnfiladeLaunch          launch
MissilePose     EnfiladeMissilePose     PoseRow
MissileStatus   EnfiladeMissileStatus   MissileRow
Munition        EnfiladeMunition        add_munition
Order           enfilade_order_selection order
Packet          EnfiladePacket          PacketRow
Platform        EnfiladePlatform        add_platform
PlatformEvent   EnfiladeSceneryEvent    -
PlatformPose    EnfiladePlatformPose    PlatformPoseRow
PlatformStatus  EnfiladePlatformStatus  PlatformRow
RouteQuery      enfilade_find_route     find_route
Solid           EnfiladeSolid           SolidRow
Speeds          EnfiladeSpeeds          -
Splash          EnfiladeMunition        Splash
SplashShape     EnfiladeMunition        SplashShape
Strike          EnfiladeStrike          StrikeRow
Trace           EnfiladeTrace           TraceRow
Trigger         enfilade_add_trigger    add_trigger
TriggerEvent    EnfiladeSceneryEvent    -
Unit            EnfiladeUnit            spawn
UnitEvent       EnfiladeUnitEvent       -
UnitPose        EnfiladeUnitPose        UnitPoseRow
UnitStatus      EnfiladeUnitStatus      UnitRow
Vine            EnfiladeVine            add_vine
VineEvent       EnfiladeSceneryEvent    -
Weapon          enfilade_add_weapon     add_weapon
WeaponStatus    EnfiladeWeaponStatus    WeaponStatusRow
"""

# Fields that a binding may have under another name.
RENAMED = {
    "Launch": {"attachments": "impact_offset", "from": "start", "target": "at_unit"},
    "Munition": {"bounces": "bounce_count"},
    "Order": {"is_queued": "queued", "points": "xy"},
    "PlatformEvent": {"platform": "id"},
    "RouteQuery": {"from": "start", "to": "end"},
    "SplashShape": {"line": "splash_shape_from"},
    "Splash": {"rings": "splash_rings"},
    "Strike": {"from": "start", "to": "end"},
    "Trace": {"from": "start", "to": "end"},
    "Trigger": {"sensor": "enter"},
    "TriggerEvent": {"trigger": "id"},
    "VineEvent": {"vine": "id"},
    "Weapon": {"ammunition": "rounds"},
}

# Each enum, with the prefix of its constants in C. Python has the library's own names.
ENUMS = {
    "Activity": "ACTIVITY",
    "Drive": "DRIVE",
    "Driver": "DRIVER",
    "EventKind": "EVENT",
    "Footing": "FOOTING",
    "Form": "FORM",
    "Gait": "GAIT",
    "OnCrush": "CRUSH",
    "Pattern": "PATTERN",
    "PlatformEventKind": "SCENERY_PLATFORM",
    "PlatformKind": "PLATFORM",
    "PlatformRotation": "ROTATION",
    "Region": "REGION",
    "Sensor": "SENSOR",
    "SplashOrigin": "ORIGIN",
    "Stance": "STANCE",
    "Struck": "KIND",
    "Surface": "SURFACE",
    "Target": "KIND",
    "Teams": "TEAMS",
    "TriggerEventKind": "SCENERY_TRIGGER",
    "UnitEventKind": "UNIT",
    "VineStop": "SCENERY_VINE",
    "WhenLost": "LOST",
}


def source(*patterns: str) -> str:
    """The files' text, without comments and docstrings, which bind nothing."""
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    text = "\n".join(path.read_text("utf-8") for path in paths)
    return re.sub(r'(?s)""".*?"""|//[^\n]*', "", text)


def found(pattern: str, text: str) -> list[str]:
    """It must match, so that a change of layout cannot leave nothing to check."""
    return re.findall(pattern, text, re.MULTILINE | re.DOTALL) or sys.exit(f"nothing is {pattern}")


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


LIBRARY = source("src/**/*.rs")
HEADER = source("tools/c/include/enfilade.h")
C = source("tools/c/src/*.rs", "tools/bindings/src/*.rs")
NATIVE = source("tools/python/src/*.rs", "tools/bindings/src/*.rs")
PYTHON = source("tools/python/python/enfilade/*.py")


def missing_methods() -> Iterator[str]:
    commands = found(r"^ {12}([A-Z]\w+)\(\w+: ", source("src/model/command.rs"))
    methods = found(r"^    pub fn (\w+)", "".join(found(r"^impl World \{.*?^\}", LIBRARY)))
    call = r"\b(?:world(?:_mut)?(?:\(\))?|playback|simulation(?:_mut\(\)\?)?|World)\s*(?:\.|::)(?=(\w+))"
    applied = {snake(name) for name in commands if f'"{name}"' in PYTHON}
    bound = {"C": set(found(call, C)), "Python": set(found(call, NATIVE)) | applied}
    for name in sorted({*map(snake, commands), *methods} - set(UNBOUND)):
        for language, names in bound.items():
            if not {name, THROUGH.get(name)} & names and (language, name) not in OWN_WAY:
                yield f"{language} lacks World::{name}"
    for name in {*THROUGH, *UNBOUND} - set(methods):
        yield f"there is no World::{name}"


def declared_in_c(name: str) -> str:
    """A struct's fields, or a function's parameters with the fields of its structs."""
    if name.startswith("Enfilade"):
        return found(rf"^typedef struct {name} \{{(.*?)\}}", HEADER)[0]
    parameters = found(rf"\b{name}\((.*?)\);", HEADER)[0]
    structs = re.findall(r"const struct (Enfilade(?!World)\w+)", parameters)
    return parameters + "".join(map(declared_in_c, structs))


def declared_in_python(name: str) -> str:
    if name.endswith("Row"):
        return found(rf"row!\({name} \{{(.*?)\}}", NATIVE)[0]
    if name[0].isupper():
        return found(rf"^class {name}\b(.*?)^\S", PYTHON)[0]
    return found(rf"^    def {name}\((.*?)\) ->", PYTHON)[0]


def missing_fields() -> Iterator[str]:
    for struct, in_c, in_python in map(str.split, STRUCTS.strip().splitlines()):
        body = found(rf"^( *)pub struct {struct}(?: for [^{{]*)? \{{(.*?)^\1\}}", LIBRARY)[0][1]
        # A launch's fields are private, behind setters of their names.
        visibility = r"pub\(crate\)" if struct == "Launch" else "pub"
        fields = found(rf"(?:{visibility} |^ {{8}})(\w+)(?::| =)", body)
        places = {"C": declared_in_c(in_c)}
        if in_python != "-":
            places["Python"] = declared_in_python(in_python)
        for field in fields:
            names = f"{field}|{RENAMED.get(struct, {}).get(field, field)}"
            # C flattens what is nested, as in `splash_push` and `shield_points`.
            prefix = (
                "(splash_(shape_)?|has_)?" if struct in ("Splash", "SplashShape", "Unit") else ""
            )
            for language, text in places.items():
                is_bound = re.search(rf"\b{prefix}({names})(\b|_)", text)
                if not is_bound and (struct, field) != ("Launch", "shot"):
                    yield f"{language} lacks {struct}::{field}"


def missing_constants() -> Iterator[str]:
    for enum, prefix in ENUMS.items():
        for variant in found(
            r"^    ([A-Z]\w+)", found(rf"^pub enum {enum} \{{(.*?)^\}}", LIBRARY)[0]
        ):
            constant = f"ENFILADE_{prefix}_{snake(variant).upper()}"
            if f"#define {constant} " not in HEADER:
                yield f"C lacks {constant}"


def missing_uses() -> Iterator[str]:
    wrapper = [f"tools/csharp/Enfilade/{name}*.cs" for name in ("Marshalling", "Structs", "World")]
    users = {
        "C#": source(*wrapper),
        "The C tests": source("tools/c/tests/*.c", "tools/c/examples/*.c"),
    }
    for function in found(r"\b(enfilade_\w+)\(", HEADER):
        for user, text in users.items():
            if not re.search(rf"\b{function}\b", text):
                yield f"{user}: no use of {function}"


if __name__ == "__main__":
    gaps = [*missing_methods(), *missing_fields(), *missing_constants(), *missing_uses()]
    sys.exit("\n".join(gaps) or None)
