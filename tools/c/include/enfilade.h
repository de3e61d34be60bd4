// Enfilade for C99 and C++. cbindgen writes this file; docs/c.md is the manual.
//
// - A call that can fail gives ENFILADE_OK or an error, which `enfilade_error_message` explains.
// - Each struct is passed with its `size`, which is `sizeof` it, so that structs can grow. Start one
//   with its `_init` function.
// - A list is a pointer and a count. The pointer may be null if the count is 0.
// - Nothing that is passed is kept. Text is UTF-8, and ends in a zero byte.
// - One thread at a time may change a world. Any number may read it while none does.
// - No floating-point setting of the calling thread matters, and 128 KB of stack is enough.
// - Lengths are in cells, times in seconds and angles in degrees. +Z is up.

#ifndef ENFILADE_H
#define ENFILADE_H

#include <stddef.h>
#include <stdint.h>

#define ENFILADE_ACTIVITY_IDLE 0

#define ENFILADE_ACTIVITY_WALK 1

#define ENFILADE_ACTIVITY_RUN 2

#define ENFILADE_ACTIVITY_CROUCH 3

#define ENFILADE_ACTIVITY_SWIM 4

#define ENFILADE_ACTIVITY_FLY 5

#define ENFILADE_ACTIVITY_JUMP 6

#define ENFILADE_ACTIVITY_FALL 7

#define ENFILADE_ACTIVITY_LAND 8

#define ENFILADE_DRIVE_FOOT 0

#define ENFILADE_DRIVE_TRACKED 1

#define ENFILADE_DRIVE_WHEELED 2

#define ENFILADE_DRIVE_WINGED 3

#define ENFILADE_FOOTING_GROUND 0

#define ENFILADE_FOOTING_ICE 1

#define ENFILADE_FOOTING_SLIPPING 2

#define ENFILADE_FOOTING_SWIMMING 3

#define ENFILADE_FOOTING_AIRBORNE 4

#define ENFILADE_FOOTING_FLYING 5

#define ENFILADE_GAIT_WALK 0

#define ENFILADE_GAIT_RUN 1

#define ENFILADE_GAIT_CROUCH 2

// A kind of event that this interface has no name for, or no outcome.
#define ENFILADE_OTHER 0

#define ENFILADE_EVENT_LAUNCHED 1

#define ENFILADE_EVENT_PHASE_BEGAN 2

#define ENFILADE_EVENT_PIERCED 3

#define ENFILADE_EVENT_TURNED_BACK 4

#define ENFILADE_EVENT_ENDED 5

#define ENFILADE_EVENT_BOUNCED 6

#define ENFILADE_UNIT_WAYPOINT 1

#define ENFILADE_UNIT_ARRIVED 2

#define ENFILADE_UNIT_LOST_TARGET 3

#define ENFILADE_UNIT_UNREACHABLE 4

#define ENFILADE_UNIT_DIED 5

#define ENFILADE_UNIT_CRUSHED 6

#define ENFILADE_UNIT_FIRED 7

#define ENFILADE_UNIT_SCRIPT_ENDED 8

#define ENFILADE_UNIT_SCRIPT_LOOPED 9

#define ENFILADE_UNIT_USED 10

#define ENFILADE_UNIT_REFUSED 11

#define ENFILADE_UNIT_CUSTOM 12

#define ENFILADE_UNIT_FOOTING 13

#define ENFILADE_SURFACE_GROUND 0

#define ENFILADE_SURFACE_ICE 1

#define ENFILADE_SURFACE_BLOCKED 2

// It takes two points: its least corner, and its greatest.
#define ENFILADE_REGION_RECTANGLE 0

// It takes one point, and a radius.
#define ENFILADE_REGION_DISC 1

// It takes its corners, in either order.
#define ENFILADE_REGION_POLYGON 2

// In place of a team, or of the index of a controller, a munition or a weapon.
#define ENFILADE_NONE -1

#define ENFILADE_KIND_NOTHING 0

#define ENFILADE_KIND_POINT 1

#define ENFILADE_KIND_UNIT 2

#define ENFILADE_KIND_PLATFORM 3

#define ENFILADE_KIND_MISSILE 4

#define ENFILADE_KIND_TERRAIN 5

#define ENFILADE_KIND_SOLID 6

// The id is that of its unit.
#define ENFILADE_KIND_BARRIER 7

#define ENFILADE_DRIVER_GUIDANCE 0

#define ENFILADE_DRIVER_BALLISTIC 1

#define ENFILADE_DRIVER_PARABOLA 2

#define ENFILADE_DRIVER_THROW 3

#define ENFILADE_TEAMS_NONE 0

#define ENFILADE_TEAMS_ENEMIES 1

#define ENFILADE_TEAMS_ALLIES 2

#define ENFILADE_TEAMS_ALL 3

// A splash is a sphere round the impact, with no shape.
#define ENFILADE_ORIGIN_NONE 0

#define ENFILADE_ORIGIN_TARGET 1

#define ENFILADE_ORIGIN_TARGET_EDGE 2

#define ENFILADE_ORIGIN_LAUNCHER 3

#define ENFILADE_ORIGIN_LAUNCHER_EDGE 4

#define ENFILADE_LOST_FLY_ON 0

#define ENFILADE_LOST_EXPIRE 1

#define ENFILADE_LOST_RETARGET 2

// A set of classes has a bit for each. These two follow from footing, and the 62 below them are yours.
#define ENFILADE_CLASS_GROUND 4611686018427387904

#define ENFILADE_CLASS_AIR 9223372036854775808ull

#define ENFILADE_OUTCOME_ARRIVED 1

#define ENFILADE_OUTCOME_LANDED 2

#define ENFILADE_OUTCOME_EXPIRED 3

#define ENFILADE_OUTCOME_HIT 4

#define ENFILADE_OUTCOME_INTERCEPTED 5

#define ENFILADE_OUTCOME_DOCKED 6

#define ENFILADE_OUTCOME_REMOVED 7

#define ENFILADE_PLATFORM_MOVING 0

#define ENFILADE_PLATFORM_FREEZING 1

#define ENFILADE_CRUSH_STOP 0

#define ENFILADE_CRUSH_REVERSE 1

#define ENFILADE_CRUSH_CONTINUE 2

// It stays level, and goes by its `yaw` and its `spin`.
#define ENFILADE_ROTATION_OWN 0

// It points along its path.
#define ENFILADE_ROTATION_PATH 1

// It takes its path's heading, but stays level.
#define ENFILADE_ROTATION_PATH_YAW 2

// The floats in an observation.
#define ENFILADE_OBSERVATION 128

#define ENFILADE_SCENERY_PLATFORM_ACTIVATED 1

#define ENFILADE_SCENERY_PLATFORM_DEACTIVATED 2

#define ENFILADE_SCENERY_PLATFORM_FROZEN 3

#define ENFILADE_SCENERY_PLATFORM_RELEASED 4

#define ENFILADE_SCENERY_PLATFORM_DEPARTED 5

#define ENFILADE_SCENERY_PLATFORM_CROSSED 6

#define ENFILADE_SCENERY_PLATFORM_REACHED_END 7

#define ENFILADE_SCENERY_PLATFORM_REACHED_START 8

#define ENFILADE_SCENERY_VINE_GREW 9

#define ENFILADE_SCENERY_VINE_COMPLETE 10

#define ENFILADE_SCENERY_VINE_NOTHING_IN_REACH 11

#define ENFILADE_SCENERY_VINE_WEDGED 12

#define ENFILADE_SCENERY_VINE_OUT_OF_WORLD 13

#define ENFILADE_SCENERY_TRIGGER_FIRED 14

#define ENFILADE_SCENERY_TRIGGER_REFUSED 15

#define ENFILADE_SCENERY_TRIGGER_LOOP_CUT 16

#define ENFILADE_SCENERY_TRIGGER_OVERRUN 17

#define ENFILADE_UNEXPLORED 0

#define ENFILADE_EXPLORED 1

#define ENFILADE_VISIBLE 2

#define ENFILADE_FORM_BOX 0

#define ENFILADE_FORM_SPHERE 1

#define ENFILADE_FORM_CAPSULE 2

#define ENFILADE_SENSOR_NONE 0

// These two take a region.
#define ENFILADE_SENSOR_ENTER 1

#define ENFILADE_SENSOR_LEAVE 2

// These two take a place and a range.
#define ENFILADE_SENSOR_USE 3

#define ENFILADE_SENSOR_SIGHT 4

// These two take seconds.
#define ENFILADE_SENSOR_AFTER 5

#define ENFILADE_SENSOR_EVERY 6

// A weapon's movers go 1 2 3 1 2 3.
#define ENFILADE_PATTERN_STRIPE 0

// They go 1 2 3 2 1 2.
#define ENFILADE_PATTERN_BOUNCE 1

#define ENFILADE_STANCE_FIRE_AT_WILL 0

#define ENFILADE_STANCE_RETURN_FIRE 1

#define ENFILADE_STANCE_HOLD_FIRE 2

#define ENFILADE_MASK_LAUNCHES 1

#define ENFILADE_MASK_PHASES 2

#define ENFILADE_MASK_ENDINGS 4

#define ENFILADE_MASK_PAWNS 8

#define ENFILADE_MASK_COMBAT 16

#define ENFILADE_MASK_SHOTS 32

#define ENFILADE_MASK_FOOTING 64

#define ENFILADE_MASK_SCENERY 128

// Stands for a scenario's own seed, and otherwise for 0.
#define ENFILADE_DEFAULT_SEED 18446744073709551615ull

// A world's state at one moment, in memory.
typedef struct EnfiladeCheckpoint EnfiladeCheckpoint;

// Kinds of unit whose weapons and munitions one world has.
typedef struct EnfiladeUnitTypes EnfiladeUnitTypes;

// A simulation, with or without a scenario or a replay that plays into it.
typedef struct EnfiladeWorld EnfiladeWorld;

// How a call went. Later versions may add errors.
typedef int32_t EnfiladeStatus;

// Names a unit, a missile, a solid, a platform, a vine or a trigger, and never comes to mean another of its kind.
// Kinds and worlds count apart, so a unit and a missile can have the same id. 0 is none.
typedef uint64_t EnfiladeId;

// What a pawn plays. A clip is an index into its agent's clips in order of name, or `ENFILADE_NONE`.
typedef struct EnfiladeAnimation {
  EnfiladeId id;
  // An `ENFILADE_ACTIVITY_`, its clip, and how far through that it is, from 0 to 1.
  uint32_t activity;
  int32_t clip;
  float phase;
  // For channels 1 to 4: the clip, its phase, its weight, and a bit for each part that it covers.
  int32_t channel_clips[4];
  float channel_phases[4];
  float channel_alphas[4];
  uint32_t channel_masks[4];
  uint32_t reserved;
} EnfiladeAnimation;

// A unit's body. `EnfiladeUnit` has the same fields.
typedef struct EnfiladeBody {
  float mass;
  float restitution;
  float walk_speed;
  float run_speed;
  float crouch_speed;
  float swim_speed;
  float fly_speed;
  float jump_speed;
  float turn_rate;
  float acceleration;
  float turn_radius;
  float slope_limit;
  float step_height;
  float swim_depth;
  float yaw_offset;
  float packet_interval;
  // Unless it is 0, it collides with other bodies. By default it does.
  uint32_t collides;
  // An `ENFILADE_DRIVE_`.
  uint32_t drive;
} EnfiladeBody;

// New values for some of a body's speeds. Those that are negative, as all are by default, stay as they are.
typedef struct EnfiladeSpeeds {
  float walk_speed;
  float run_speed;
  float crouch_speed;
  float swim_speed;
  float fly_speed;
  float turn_rate;
  float acceleration;
} EnfiladeSpeeds;

// What a missile flies at, or where an observer or a sensor is. It is a part of other structs, so it never grows.
typedef struct EnfiladeTarget {
  // For a unit, a platform or a missile.
  EnfiladeId id;
  // For a point.
  float point[3];
  // An `ENFILADE_KIND_`.
  uint32_t kind;
} EnfiladeTarget;

// Something that happened to a missile.
typedef struct EnfiladeEvent {
  // An `ENFILADE_EVENT_`, and for an ending or a turning back an `ENFILADE_OUTCOME_`.
  uint32_t kind;
  uint32_t outcome;
  EnfiladeId missile;
  EnfiladeId launcher;
  struct EnfiladeTarget target;
  // The tags of the launch, the launcher and the target.
  uint64_t tag;
  uint64_t launcher_tag;
  uint64_t target_tag;
  // What it hit or pierced, and that thing's `ENFILADE_KIND_`.
  EnfiladeId struck;
  uint32_t struck_kind;
  int32_t mover;
  uint32_t phase;
  float position[3];
  // When in the tick it happened, from 0 to 1, and the time since the launch.
  float fraction;
  float seconds;
} EnfiladeEvent;

// One missile's effect on one unit. It has already been taken off any health that the unit has.
typedef struct EnfiladeDamage {
  EnfiladeId unit;
  uint64_t unit_tag;
  // It is 0 for a weapon that strikes at once.
  EnfiladeId missile;
  uint64_t tag;
  EnfiladeId launcher;
  uint64_t launcher_tag;
  float amount;
  float push[2];
  float position[3];
  float fraction;
  // 1 if the missile reached or hit this very unit.
  uint16_t direct;
  // 1 if it took the last of the unit's health.
  uint16_t fatal;
  // The weapon that fired it, or `ENFILADE_NONE`.
  int32_t weapon;
  // How much of the amount the unit's shield took.
  float absorbed;
} EnfiladeDamage;

// Something that happened to a unit.
typedef struct EnfiladeUnitEvent {
  // An `ENFILADE_UNIT_`, and a waypoint's index or the place of a weapon that fired.
  uint16_t kind;
  uint16_t number;
  float position[3];
  EnfiladeId unit;
  uint64_t tag;
  // The unit that it fired at or the platform that crushed it, or 0.
  EnfiladeId other;
  // The `ENFILADE_FOOTING_` before and after a change of footing.
  uint16_t from_footing;
  uint16_t to_footing;
  // All of `number`, which is also a script's line or a controller's own number.
  uint32_t whole_number;
} EnfiladeUnitEvent;

// A line to draw for a weapon that strikes at once, or for one tick of a beam.
typedef struct EnfiladeStrike {
  EnfiladeId unit;
  float from[3];
  float to[3];
  int32_t weapon;
  uint32_t reserved;
} EnfiladeStrike;

// The order to fire one missile.
typedef struct EnfiladeLaunch {
  struct EnfiladeTarget target;
  float from[3];
  // An index from `enfilade_mover`.
  int32_t mover;
  // A number of your choosing, which events carry.
  uint64_t tag;
  // The unit that fires, or 0. The missile takes its team and never hits it.
  EnfiladeId launcher;
  // A unit that it carries, or 0.
  EnfiladeId cargo;
  // Where the launcher faces. All zeros mean toward the target.
  float forward[3];
  // How near to the target's surface counts as arriving. The default is 0.1.
  float impact_range;
  float damage;
  // An index, or `ENFILADE_NONE`.
  int32_t munition;
  // In place of its launcher's, or `ENFILADE_NONE`.
  int32_t team;
  // Its index in its attack, which overlays of alternating polarity go by.
  uint32_t salvo_index;
  // Unless `has_key` is 0, what its variance is drawn from in place of its launch number.
  uint64_t key;
  uint32_t has_key;
  // Which of its launcher's attacks it is a part of.
  uint32_t attack;
  // Attach points, which only move and turn the drawn missile. One that is all zeros is not used.
  float launch_offset[3];
  float launch_forward[3];
  float impact_offset[3];
  float impact_forward[3];
} EnfiladeLaunch;

// Where and how to draw a missile.
typedef struct EnfiladeMissilePose {
  EnfiladeId id;
  uint64_t tag;
  float position[3];
  // The unit vectors along its nose and out of its back.
  float forward[3];
  float up[3];
  int32_t mover;
} EnfiladeMissilePose;

// A missile between two ticks.
typedef struct EnfiladeMissileStatus {
  EnfiladeId id;
  uint64_t tag;
  EnfiladeId launcher;
  struct EnfiladeTarget target;
  int32_t mover;
  int32_t team;
  // 1 if it is on its way back to its launcher.
  uint32_t returning;
  // Its phase and that one's `ENFILADE_DRIVER_`, and how far a blend into the next has got, or NaN.
  uint32_t phase;
  uint32_t driver;
  float blend;
  // With overlays, and without.
  float position[3];
  float core_position[3];
  float velocity[3];
  float forward[3];
  float up[3];
  // The length of its core path so far, and the time since its launch.
  float flown;
  float seconds;
  uint32_t reserved;
} EnfiladeMissileStatus;

// What a missile does. A field that is a yes or a no is 0 for no.
typedef struct EnfiladeMunition {
  float radius;
  uint32_t hits_terrain;
  uint32_t hits_solids;
  uint32_t hits_platforms;
  // An `ENFILADE_TEAMS_`.
  uint32_t hits_units;
  // How many units it passes through.
  uint32_t pierce;
  // How many of the rings count. Each is a radius and a share of the damage, going outward.
  uint32_t splash_ring_count;
  float splash_rings[16][2];
  float splash_push;
  // An `ENFILADE_TEAMS_`. The default is enemies.
  uint32_t splash_teams;
  uint32_t leads;
  // An `ENFILADE_LOST_`, and the range to retarget within.
  uint32_t when_lost;
  float retarget_range;
  uint32_t interceptable;
  // The index of the mover on which it comes back, or `ENFILADE_NONE`.
  int32_t return_mover;
  // Its own classes, and those that its splash affects, by default all.
  uint64_t classes;
  uint64_t splash_classes;
  // How many missiles it launches where it ends, with their mover and their munition or `ENFILADE_NONE`.
  uint32_t cluster_count;
  int32_t cluster_mover;
  int32_t cluster_munition;
  // If it is negative, as by default, they have this missile's damage.
  float cluster_damage;
  float cluster_spread;
  // How many times it goes on to another enemy.
  uint32_t chain_count;
  float chain_share;
  float chain_range;
  // How many times it comes off the ground.
  uint32_t bounce_count;
  float bounce_restitution;
  // The classes that its splash spares.
  uint64_t splash_excludes;
  // An `ENFILADE_ORIGIN_`. With one, the splash lies in the ground plane: round a line, whose ends are ahead of
  // and to the left of that origin, and within an arc of by default 360 degrees.
  uint32_t splash_shape_origin;
  float splash_shape_from[2];
  float splash_shape_to[2];
  float splash_shape_arc;
  // The mover of a chain's further missiles. With `ENFILADE_NONE` they fly as the first did.
  int32_t chain_mover;
  uint32_t reserved;
} EnfiladeMunition;

// How a pawn is moving.
typedef struct EnfiladePacket {
  // The sender, its tag and its tick, in its own world.
  EnfiladeId unit;
  uint64_t tag;
  uint64_t tick;
  float position[3];
  float velocity[3];
  float facing;
  // An `ENFILADE_GAIT_`, and an `ENFILADE_FOOTING_`.
  uint32_t gait;
  uint32_t footing;
  uint32_t reserved;
} EnfiladePacket;

// A platform to add. A field that is a yes or a no is 0 for no.
typedef struct EnfiladePlatform {
  uint64_t tag;
  // Whether its path is a spline through the points, and whether it goes back to the first.
  uint32_t path_spline;
  uint32_t path_closed;
  // Added to each point of the path.
  float offset[3];
  float size[3];
  float speed;
  // How far along the path it begins.
  float start;
  // An `ENFILADE_PLATFORM_`.
  uint32_t kind;
  uint32_t switched;
  uint32_t active;
  uint32_t frozen;
  float delay;
  float shake;
  float pause;
  // An `ENFILADE_ROTATION_`.
  uint32_t rotation;
  float yaw;
  float spin;
  uint32_t on_missile;
  uint32_t on_use;
  // An `ENFILADE_CRUSH_`.
  uint32_t on_crush;
  // An `ENFILADE_SURFACE_`.
  uint32_t surface;
} EnfiladePlatform;

// How a platform is drawn shaking on the stretch from one point of its path to the next.
typedef struct EnfiladeRumble {
  uint32_t point;
  float axis[3];
  float strength;
  // The speed on this stretch. If it is negative, as by default, that is the platform's own.
  float speed;
} EnfiladeRumble;

// A platform between two ticks.
typedef struct EnfiladePlatformStatus {
  uint64_t tag;
  // The middle of its top face.
  float position[3];
  float velocity[3];
  // How far it is along its path.
  float distance;
  // 1 if it is bound for its end, 1 if it is frozen, and 1 if it can be set off.
  uint32_t active;
  uint32_t frozen;
  uint32_t available;
} EnfiladePlatformStatus;

// Where and how to draw a platform.
typedef struct EnfiladePlatformPose {
  EnfiladeId id;
  uint64_t tag;
  // The middle of its top face.
  float position[3];
  // The unit vectors along its length and out of its deck.
  float forward[3];
  float up[3];
  float size[3];
} EnfiladePlatformPose;

// A world between two ticks.
typedef struct EnfiladeWorldStatus {
  uint64_t tick;
  // Where its scenario or its replay ends, or 0 if it has neither.
  uint64_t last_tick;
  uint64_t seed;
  uint32_t unit_count;
  uint32_t missile_count;
  uint32_t platform_count;
  // The pawns in each tier of detail, the nearest first.
  uint32_t tier_counts[8];
  uint32_t threads;
  float tick_rate;
  // NaN if it has no water.
  float water_level;
} EnfiladeWorldStatus;

// How a world is made and run. A scenario, a save or a replay brings its own rules, from `tick_rate` on.
typedef struct EnfiladeSettings {
  // What all chance is drawn from. The default is `ENFILADE_DEFAULT_SEED`.
  uint64_t seed;
  // Multiplies a scenario's counts and area. The default is 1.
  double scale;
  // The most threads that a tick runs on, or 0 for one on each core.
  uint32_t threads;
  // The `ENFILADE_MASK_` to report. The default is endings, pawns and combat.
  uint32_t event_mask;
  // The ticks in a second. The default is 32.
  float tick_rate;
  // The samples in a row of the heights, or 0 for no terrain, and the number of rows.
  uint32_t terrain_columns;
  uint32_t terrain_rows;
  // Where the first sample is, and the cells between samples. The default spacing is 1.
  float terrain_origin[2];
  float terrain_spacing;
  // What bodies fall by, in cells a second squared. The default is 9.8.
  float gravity;
  // The least that armour leaves of a blow. The default is 0.5.
  float least_damage;
  // The seconds after which a missile expires. The default is 60.
  float longest_flight;
  // Unless it is 0, missiles expire outside the box between these corners, whose sides are walls to bodies.
  uint32_t has_bounds;
  float bounds_low[3];
  float bounds_high[3];
} EnfiladeSettings;

// Something that happened to a platform, a vine or a trigger. What does not apply is 0.
typedef struct EnfiladeSceneryEvent {
  // An `ENFILADE_SCENERY_`.
  uint32_t kind;
  // The index of the point that was crossed or grown, or of the action that was refused.
  uint32_t number;
  // The platform, the vine or the trigger, and its tag.
  EnfiladeId id;
  uint64_t tag;
  // The unit that set a trigger off.
  EnfiladeId by;
  // Where the platform was, or the vine's new point and the normal of the surface under that.
  float position[3];
  float normal[3];
  // When in the tick it happened to a platform, from 0 to 1.
  float fraction;
  uint32_t reserved;
} EnfiladeSceneryEvent;

// An obstacle that traces strike and vines grow over.
typedef struct EnfiladeSolid {
  // It is set in one that is read.
  EnfiladeId id;
  uint64_t tag;
  // An `ENFILADE_FORM_`.
  uint32_t form;
  // For a capsule these are the centres of its two ends.
  float centre[3];
  float end[3];
  // For a sphere or a capsule.
  float radius;
  // For a box: the lengths of its edges, and how it is turned.
  float size[3];
  float yaw;
  float pitch;
  float roll;
  // An `ENFILADE_SURFACE_`.
  uint32_t surface;
  // Unless it is 0, it stops bodies and routes.
  uint32_t blocks;
} EnfiladeSolid;

// A unit between two ticks.
typedef struct EnfiladeUnitStatus {
  EnfiladeId id;
  uint64_t tag;
  // The unit that its weapon last fired at, or 0.
  EnfiladeId target;
  float position[3];
  float velocity[3];
  float radius;
  float facing;
  int32_t team;
  // `INFINITY` if it never dies.
  float health;
  // Each weapon's target or 0, and its seconds until it can attack.
  EnfiladeId targets[8];
  float reloads[8];
  // The points that its shield has left.
  float shield;
  // An `ENFILADE_STANCE_`.
  uint32_t stance;
  // The platform that it rides, or 0.
  EnfiladeId platform;
  // The name of the order that a pawn is carrying out, or "".
  char order[32];
  // Where a pawn has been sent, or NaN.
  float goal[2];
  // How it slides on ice.
  float slide[2];
  // Indices, or `ENFILADE_NONE`. The weapon is its first.
  int32_t controller;
  int32_t weapon;
  // An `ENFILADE_FOOTING_`, and an `ENFILADE_GAIT_`.
  uint32_t footing;
  uint32_t gait;
  // A pawn's tier of detail, from 0.
  uint32_t tier;
  // 1 if it is at rest, and 1 if a missile carries it.
  uint16_t asleep;
  uint16_t carried;
} EnfiladeUnitStatus;

// Where to draw a unit.
typedef struct EnfiladeUnitPose {
  EnfiladeId id;
  uint64_t tag;
  float position[3];
  float yaw;
  // The degrees by which each weapon's turret is turned from that.
  float turrets[8];
  // The degrees by which a winged body leans into its turn, positive to its left.
  float bank;
  uint32_t reserved;
} EnfiladeUnitPose;

// One of a unit's weapons.
typedef struct EnfiladeWeaponStatus {
  // The unit that it aims at or last fired at, or 0.
  EnfiladeId target;
  int32_t weapon;
  // The seconds until it can attack, or `INFINITY` if it has run out for good.
  float reload;
  // `ENFILADE_NONE` if they are not limited.
  int32_t rounds;
  // Its turret's degrees from the unit's facing.
  float turret;
} EnfiladeWeaponStatus;

// How a unit is protected. What it lacks is 0.
typedef struct EnfiladeDefences {
  // With ground or air.
  uint64_t classes;
  float armour;
  // The points that its shield has left, and has when it is full.
  float shield;
  float shield_points;
  // Likewise.
  float barrier;
  float barrier_points;
  float barrier_radius;
  float jammer_range;
  // The box that a building fills. It is turned to the unit's facing.
  float building_centre[3];
  float building_size[3];
  uint32_t reserved;
} EnfiladeDefences;

// A ray, or with a radius a sphere, that goes along a line until it strikes something.
typedef struct EnfiladeTrace {
  // A unit that it passes through, or 0.
  EnfiladeId ignore;
  float from[3];
  float to[3];
  float radius;
  // It meets each of these that is not 0. By default that is all but units.
  uint8_t terrain;
  uint8_t solids;
  uint8_t platforms;
  uint8_t units;
} EnfiladeTrace;

// Where a trace first struck something.
typedef struct EnfiladeHit {
  // What it struck, and that thing's `ENFILADE_KIND_`, which for a miss is `NOTHING`.
  EnfiladeId struck;
  uint32_t struck_kind;
  float distance;
  float point[3];
  float normal[3];
  // An `ENFILADE_SURFACE_`.
  uint32_t surface;
  uint32_t reserved;
} EnfiladeHit;

// A trigger to add. A field that is a yes or a no is 0 for no.
typedef struct EnfiladeTrigger {
  uint64_t tag;
  // An `ENFILADE_SENSOR_`, and an `ENFILADE_REGION_` for one that takes it.
  uint32_t sensor;
  uint32_t region;
  struct EnfiladeTarget place;
  // The range from the place, or a disc's radius.
  float range;
  float seconds;
  // The one unit that it notices, or 0.
  EnfiladeId only_unit;
  // The tag that a unit must have, if `has_only_tag` says so.
  uint64_t only_tag;
  uint32_t has_only_tag;
  uint32_t only_pawns;
  uint32_t once;
  float cool_down;
} EnfiladeTrigger;

// A `Defer` action of a trigger that has fired.
typedef struct EnfiladeDeferredAction {
  EnfiladeId trigger;
  // The unit that set it off, or 0.
  EnfiladeId by;
  uint32_t key;
  // The seconds from then until the end of the tick.
  float ago;
} EnfiladeDeferredAction;

// A unit to add. By default it is a still sphere of radius 0, which you can move yourself.
typedef struct EnfiladeUnit {
  // A number of your choosing, which events carry.
  uint64_t tag;
  float position[3];
  float velocity[3];
  float radius;
  float facing;
  // The height that it keeps above the ground, unless this is negative, as by default.
  float hover;
  // From 0 to 23, or `ENFILADE_NONE`.
  int32_t team;
  // Above 0. At `INFINITY`, the default, it never dies.
  float health;
  // Indices, or `ENFILADE_NONE`. A controller implies a body.
  int32_t weapon;
  int32_t controller;
  // Unless it is 0, the unit stands, slides and collides, by the fields that follow.
  uint32_t has_body;
  float mass;
  float restitution;
  float walk_speed;
  float run_speed;
  float swim_speed;
  float fly_speed;
  float jump_speed;
  float turn_rate;
  float slope_limit;
  float step_height;
  // A bit for each.
  uint64_t classes;
  // Further weapons. Those that are `ENFILADE_NONE` are left out.
  int32_t weapons[8];
  // An `ENFILADE_STANCE_`.
  uint32_t stance;
  float armour;
  float regeneration;
  // It has no shield if this is 0.
  float shield_points;
  float shield_armour;
  float shield_recharge;
  float shield_delay;
  // It has no barrier if this is 0.
  float barrier_radius;
  float barrier_points;
  float barrier_recharge;
  uint32_t barrier_reflects;
  // It has no jammer if this is 0.
  float jammer_range;
  // It has no sight, and does not start in flight, if these are negative, as by default.
  float sight;
  float altitude;
  // Unless both are 0, it is a building of this size.
  float footprint[2];
  // The rest of its body, as in `EnfiladeBody`.
  float crouch_speed;
  float acceleration;
  float turn_radius;
  float swim_depth;
  float yaw_offset;
  float packet_interval;
  uint32_t collides;
  uint32_t drive;
} EnfiladeUnit;

// A vine to add.
typedef struct EnfiladeVine {
  uint64_t tag;
  uint64_t seed;
  // The trace that finds its first surface.
  float start[3];
  float direction[3];
  float reach;
  float step;
  float offset;
  uint32_t max_points;
  float fan;
  uint32_t fan_traces;
  // The points that it grows in a second.
  float rate;
  uint32_t reserved;
} EnfiladeVine;

// What a unit fires by itself. The default is one missile a second, to 10 cells, with no damage.
typedef struct EnfiladeWeapon {
  float range;
  float period;
  float period_variance;
  uint32_t salvo;
  float salvo_gap;
  float damage;
  // An index, or `ENFILADE_NONE`.
  int32_t munition;
  // An `ENFILADE_PATTERN_`.
  uint32_t pattern;
  // Unless it is 0, it fires at missiles.
  uint32_t point_defence;
  // Unless it is 0, it lets its missiles fall.
  uint32_t drops;
  // The classes that it can fire at, by default all, and those that it picks first.
  uint64_t targets;
  uint64_t prefers;
  // Up to four amounts of extra damage, each for the units of some classes.
  uint64_t bonus_classes[4];
  float bonus_damage[4];
  float min_range;
  float wind_up;
  float scatter;
  // For one with no movers: the seconds of its beam.
  float beam;
  // It has no turret if the rate is negative, and the usual arc if that is. Both are by default.
  float turret_rate;
  float turret_arc;
  // At 0 it never runs out. If the reload is negative, as by default, it stays empty.
  uint32_t rounds;
  float reload;
  // Unless it is 0, it gains its rounds one by one.
  uint32_t stockpile;
  // What its victims' armour is multiplied by. The default is 1.
  float armour_factor;
  // The classes that it never fires at.
  uint64_t excludes;
  // After those that it prefers, it picks units of an earlier set before those of a later. Empty sets are left out.
  uint64_t priorities[16];
  float period_jitter;
  float backswing;
  float range_slop;
  // Unless it is 0, it shares one reload with its unit's other linked weapons.
  uint32_t linked;
  // Unless it is 0, its unit dies with the last shot of an attack.
  uint32_t self_destructs;
  // How many further lists of movers it has. Each is used from a distance on, and takes so many from the end of
  // the movers that are passed, in their order.
  uint32_t beyond_count;
  float beyond_distances[16];
  uint32_t beyond_mover_counts[16];
} EnfiladeWeapon;

#define ENFILADE_OK 0

// A pointer that is needed is null.
#define ENFILADE_ERROR_NULL 1

// A value is out of range, a struct's size is wrong, or an order is refused.
#define ENFILADE_ERROR_INVALID 2

// An id is stale, or has not been given out.
#define ENFILADE_ERROR_NO_SUCH_ENTITY 3

// No mover, controller, trigger or the like has the name.
#define ENFILADE_ERROR_UNKNOWN_NAME 4

// A scenario or a catalog cannot be read, or is wrong.
#define ENFILADE_ERROR_FILE 5

// A save is damaged, or is too new.
#define ENFILADE_ERROR_SAVE 6

// The world has no room.
#define ENFILADE_ERROR_FULL 7

// The library has a bug. A world that it struck can only be restored or freed.
#define ENFILADE_ERROR_PANIC 8

// A replay did not play as it was recorded.
#define ENFILADE_ERROR_DIVERGED 9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds or reloads an animation agent, from JSON such as `{"name": "elf", "clips": {"wave": {"length": 1}}}`.
EnfiladeStatus enfilade_add_agent(struct EnfiladeWorld *world,
                                  const char *agent);

// Gives pawns the agent of a name, or with null none.
EnfiladeStatus enfilade_set_agents(struct EnfiladeWorld *world,
                                   const EnfiladeId *ids,
                                   size_t count,
                                   const char *name);

// Has a pawn play a clip once, on a channel from 1 to 4 and with a weight from 0 to 1.
EnfiladeStatus enfilade_play(struct EnfiladeWorld *world,
                             EnfiladeId pawn,
                             const char *clip,
                             uint32_t channel,
                             float alpha);

// Sets an input of a pawn's agent, or with 0 clears it.
EnfiladeStatus enfilade_set_input(struct EnfiladeWorld *world,
                                  EnfiladeId pawn,
                                  const char *input,
                                  uint32_t is_set);

// What each pawn that has an agent plays, in id order, unless its tier drops animation.
EnfiladeStatus enfilade_read_animations(const struct EnfiladeWorld *world,
                                        struct EnfiladeAnimation *out,
                                        size_t size,
                                        size_t capacity,
                                        size_t *count);

EnfiladeStatus enfilade_body_init(struct EnfiladeBody *out, size_t size);

EnfiladeStatus enfilade_speeds_init(struct EnfiladeSpeeds *out, size_t size);

// A unit's body as it is now.
EnfiladeStatus enfilade_body(const struct EnfiladeWorld *world,
                             EnfiladeId unit,
                             struct EnfiladeBody *out,
                             size_t size);

// Changes a body's speeds, as a slowing spell or an upgrade does. A pawn keeps its order.
EnfiladeStatus enfilade_set_speeds(struct EnfiladeWorld *world,
                                   EnfiladeId unit,
                                   const struct EnfiladeSpeeds *speeds,
                                   size_t size);

// Why this thread's latest failed call failed. It lasts until the next one fails.
const char *enfilade_error_message(void);

// The events of missiles. A scenario that keeps a number in the air always has endings reported.
EnfiladeStatus enfilade_read_events(const struct EnfiladeWorld *world,
                                    struct EnfiladeEvent *out,
                                    size_t size,
                                    size_t capacity,
                                    size_t *count);

// What missiles did to units, in the order of time.
EnfiladeStatus enfilade_read_damage(const struct EnfiladeWorld *world,
                                    struct EnfiladeDamage *out,
                                    size_t size,
                                    size_t capacity,
                                    size_t *count);

// Pawns' reports, shots, changes of footing, and deaths.
EnfiladeStatus enfilade_read_unit_events(const struct EnfiladeWorld *world,
                                         struct EnfiladeUnitEvent *out,
                                         size_t size,
                                         size_t capacity,
                                         size_t *count);

// The lines to draw for the weapons that struck as the latest tick ended.
EnfiladeStatus enfilade_read_strikes(const struct EnfiladeWorld *world,
                                     struct EnfiladeStrike *out,
                                     size_t size,
                                     size_t capacity,
                                     size_t *count);

// Gives an `ENFILADE_REGION_`, with its points of two numbers each, an `ENFILADE_SURFACE_`.
EnfiladeStatus enfilade_paint(struct EnfiladeWorld *world,
                              uint32_t region,
                              const float *xy,
                              size_t point_count,
                              float radius,
                              uint32_t surface);

// Raises or lowers the water, or with null drains it.
EnfiladeStatus enfilade_set_water_level(struct EnfiladeWorld *world, const float *level);

// Writes the terrain's height and its `ENFILADE_SURFACE_` at each point of two numbers. Either list may be null.
EnfiladeStatus enfilade_ground_at(const struct EnfiladeWorld *world,
                                  const float *xy,
                                  size_t count,
                                  float *heights,
                                  uint32_t *surfaces);

// Applies any command, such as `{"SetWaterLevel": 2}`. The id or the index of what it made, or else 0,
// goes to `made` unless that is null.
EnfiladeStatus enfilade_apply(struct EnfiladeWorld *world,
                              const char *command,
                              uint64_t *made);

// Writes a definition as JSON, or `null` if there is none, in the manner of `enfilade_mover_name`. The kind is
// `weapon` or `munition` with an index, `platform` or `trigger` with an id, or `agent` with a pawn's id.
EnfiladeStatus enfilade_describe(const struct EnfiladeWorld *world,
                                 const char *kind,
                                 uint64_t id,
                                 char *out,
                                 size_t capacity,
                                 size_t *length);

EnfiladeStatus enfilade_launch_init(struct EnfiladeLaunch *out, size_t size);

// Fires all of the missiles or none. Their ids go to `ids`, unless that is null.
EnfiladeStatus enfilade_launch(struct EnfiladeWorld *world,
                               const struct EnfiladeLaunch *launches,
                               size_t size,
                               size_t count,
                               EnfiladeId *ids);

// Gives each missile the target at its index in the list.
EnfiladeStatus enfilade_retarget(struct EnfiladeWorld *world,
                                 const EnfiladeId *ids,
                                 const struct EnfiladeTarget *targets,
                                 size_t count);

EnfiladeStatus enfilade_remove_missiles(struct EnfiladeWorld *world,
                                        const EnfiladeId *ids,
                                        size_t count);

// The missiles to draw, at a fraction from 0 to 1 of the way through the latest tick.
EnfiladeStatus enfilade_read_missile_poses(const struct EnfiladeWorld *world,
                                           float fraction,
                                           struct EnfiladeMissilePose *out,
                                           size_t size,
                                           size_t capacity,
                                           size_t *count);

EnfiladeStatus enfilade_missile_status(const struct EnfiladeWorld *world,
                                       EnfiladeId missile,
                                       struct EnfiladeMissileStatus *out,
                                       size_t size);

// Every missile, in id order. To draw them, `enfilade_read_missile_poses` is cheaper.
EnfiladeStatus enfilade_read_missiles(const struct EnfiladeWorld *world,
                                      struct EnfiladeMissileStatus *out,
                                      size_t size,
                                      size_t capacity,
                                      size_t *count);

EnfiladeStatus enfilade_munition_init(struct EnfiladeMunition *out, size_t size);

// Adds a munition, and gives its index.
EnfiladeStatus enfilade_add_munition(struct EnfiladeWorld *world,
                                     const struct EnfiladeMunition *munition,
                                     size_t size,
                                     int32_t *out);

// The name of an `ENFILADE_OUTCOME_`, such as `arrived`, or null if there is none with that number.
// They count up from 1, and later versions add to them.
const char *enfilade_outcome_name(uint32_t outcome);

// What pawns with a `packet_interval` sent in the latest tick.
EnfiladeStatus enfilade_read_packets(const struct EnfiladeWorld *world,
                                     struct EnfiladePacket *out,
                                     size_t size,
                                     size_t capacity,
                                     size_t *count);

// Hands each pawn the packet at its index in the list. The `remote` controller follows them.
EnfiladeStatus enfilade_deliver(struct EnfiladeWorld *world,
                                const EnfiladeId *ids,
                                const struct EnfiladePacket *packets,
                                size_t size,
                                size_t count);

// Gives pawns an order such as `go_to`, `march`, `attack_move` or `halt`. It takes what it needs of some points of two
// numbers each, a unit or 0, an amount or null, and a text or null, such as a march's formation.
EnfiladeStatus enfilade_order(struct EnfiladeWorld *world,
                              const EnfiladeId *ids,
                              size_t count,
                              const char *name,
                              const float *xy,
                              size_t point_count,
                              EnfiladeId unit,
                              const float *amount,
                              const char *text);

// As `enfilade_order`, for a player's selection: it passes over units that are gone or are no pawns. Unless
// `is_queued` is 0 the order waits for those before it. How many took it goes to `ordered`, unless that is null.
EnfiladeStatus enfilade_order_selection(struct EnfiladeWorld *world,
                                        const EnfiladeId *ids,
                                        size_t count,
                                        const char *name,
                                        const float *xy,
                                        size_t point_count,
                                        EnfiladeId unit,
                                        const float *amount,
                                        const char *text,
                                        uint32_t is_queued,
                                        size_t *ordered);

// Hands bodies to a controller, or with `ENFILADE_NONE` takes them from theirs.
EnfiladeStatus enfilade_set_controllers(struct EnfiladeWorld *world,
                                        const EnfiladeId *ids,
                                        size_t count,
                                        int32_t controller);

// Has a pawn decide in the next tick, whatever its tier.
EnfiladeStatus enfilade_wake(struct EnfiladeWorld *world, EnfiladeId pawn);

// Replaces the points, units and platforms from which pawns' tiers are measured. Peers must agree on them.
EnfiladeStatus enfilade_set_observers(struct EnfiladeWorld *world,
                                      const struct EnfiladeTarget *targets,
                                      size_t count);

EnfiladeStatus enfilade_read_observers(const struct EnfiladeWorld *world,
                                       struct EnfiladeTarget *out,
                                       size_t capacity,
                                       size_t *count);

EnfiladeStatus enfilade_platform_init(struct EnfiladePlatform *out, size_t size);

EnfiladeStatus enfilade_rumble_init(struct EnfiladeRumble *out, size_t size);

// Adds a platform on a path through points of three numbers each, and gives its id.
EnfiladeStatus enfilade_add_platform(struct EnfiladeWorld *world,
                                     const struct EnfiladePlatform *platform,
                                     size_t size,
                                     const float *xyz,
                                     size_t point_count,
                                     const struct EnfiladeRumble *rumbles,
                                     size_t rumble_size,
                                     size_t rumble_count,
                                     EnfiladeId *out);

EnfiladeStatus enfilade_remove_platform(struct EnfiladeWorld *world, EnfiladeId platform);

// Sends a moving platform to its end, or with 0 back to its start.
EnfiladeStatus enfilade_set_active(struct EnfiladeWorld *world,
                                   EnfiladeId platform,
                                   uint32_t active);

// Stops a platform where it is, or with 0 lets it go on.
EnfiladeStatus enfilade_set_frozen(struct EnfiladeWorld *world,
                                   EnfiladeId platform,
                                   uint32_t frozen);

// Flips whether a moving platform is active, or whether a freezing one is frozen.
EnfiladeStatus enfilade_toggle(struct EnfiladeWorld *world, EnfiladeId platform);

EnfiladeStatus enfilade_platform_status(const struct EnfiladeWorld *world,
                                        EnfiladeId platform,
                                        struct EnfiladePlatformStatus *out,
                                        size_t size);

// The platforms to draw, at a fraction from 0 to 1 of the way through the latest tick.
EnfiladeStatus enfilade_read_platform_poses(const struct EnfiladeWorld *world,
                                            float fraction,
                                            struct EnfiladePlatformPose *out,
                                            size_t size,
                                            size_t capacity,
                                            size_t *count);

// Adds the network in the bytes of a safetensors file, in place of any of that name. The order `policy` starts it.
EnfiladeStatus enfilade_add_policy(struct EnfiladeWorld *world,
                                   const char *name,
                                   const uint8_t *bytes,
                                   size_t size);

// Writes the `ENFILADE_OBSERVATION` floats of what a unit knows of the fight around it.
EnfiladeStatus enfilade_observe(const struct EnfiladeWorld *world, EnfiladeId unit, float *out);

EnfiladeStatus enfilade_world_status(const struct EnfiladeWorld *world,
                                     struct EnfiladeWorldStatus *out,
                                     size_t size);

// How many ticks are complete.
EnfiladeStatus enfilade_tick(const struct EnfiladeWorld *world, uint64_t *out);

// Finds the index of a mover.
EnfiladeStatus enfilade_mover(const struct EnfiladeWorld *world, const char *name, int32_t *out);

// Finds the index of a controller, such as `ai`.
EnfiladeStatus enfilade_controller(const struct EnfiladeWorld *world,
                                   const char *name,
                                   int32_t *out);

// Writes a mover's name as `snprintf` would: what fits with a zero byte, and the length of the whole.
EnfiladeStatus enfilade_mover_name(const struct EnfiladeWorld *world,
                                   int32_t mover,
                                   char *out,
                                   size_t capacity,
                                   size_t *length);

// As `enfilade_mover_name`, for a controller.
EnfiladeStatus enfilade_controller_name(const struct EnfiladeWorld *world,
                                        int32_t controller,
                                        char *out,
                                        size_t capacity,
                                        size_t *length);

// Sets `out` to 1 if no two units are enemies and no missile is in the air, and to 0 if not.
EnfiladeStatus enfilade_is_decided(const struct EnfiladeWorld *world, uint32_t *out);

// The living units of one of a scenario's groups.
EnfiladeStatus enfilade_read_group(const struct EnfiladeWorld *world,
                                   const char *name,
                                   EnfiladeId *out,
                                   size_t capacity,
                                   size_t *count);

// A counter such as `launched`, `arrived` or `deaths`, by its name in the command line's JSON.
EnfiladeStatus enfilade_counter(const struct EnfiladeWorld *world, const char *name, uint64_t *out);

// Starts the counters again.
EnfiladeStatus enfilade_reset_counters(struct EnfiladeWorld *world);

// Begins a replay from the present state. It notes the hash once in so many ticks, or with 0 only at its end.
EnfiladeStatus enfilade_start_recording(struct EnfiladeWorld *world,
                                        uint32_t hash_interval);

// Drops what was recorded.
EnfiladeStatus enfilade_stop_recording(struct EnfiladeWorld *world);

// Makes a replay file of all that is recorded so far, which is yours to give to `enfilade_save_free`.
EnfiladeStatus enfilade_replay(const struct EnfiladeWorld *world,
                               uint8_t **bytes,
                               size_t *length);

// Makes a world that plays a replay. It steps, seeks, saves and is read, and takes no commands.
// Of the settings it uses the threads and the event mask.
EnfiladeStatus enfilade_world_from_replay(const struct EnfiladeSettings *settings,
                                          size_t size,
                                          const uint8_t *bytes,
                                          size_t length,
                                          struct EnfiladeWorld **out);

// Takes a world that plays a replay forward or back, until this many ticks are complete.
EnfiladeStatus enfilade_seek(struct EnfiladeWorld *world, uint64_t tick);

// The route that a body, or with null the default one, would take between two points of two numbers each. It writes two
// numbers for each of up to `capacity` points, and there are none if it could not set out. `arrives` is set to 0 if
// the route ends only as near as it can get.
EnfiladeStatus enfilade_find_route(const struct EnfiladeWorld *world,
                                   const float *from,
                                   const float *to,
                                   float radius,
                                   const struct EnfiladeBody *body,
                                   size_t size,
                                   float *out,
                                   size_t capacity,
                                   size_t *count,
                                   uint32_t *arrives);

// Sets `out` as `enfilade_find_route` would set `arrives`. It needs no search.
EnfiladeStatus enfilade_is_reachable(const struct EnfiladeWorld *world,
                                     const float *from,
                                     const float *to,
                                     float radius,
                                     const struct EnfiladeBody *body,
                                     size_t size,
                                     uint32_t *out);

// The events of platforms, then of vines, then of triggers. They need `ENFILADE_MASK_SCENERY`.
EnfiladeStatus enfilade_read_scenery_events(const struct EnfiladeWorld *world,
                                            struct EnfiladeSceneryEvent *out,
                                            size_t size,
                                            size_t capacity,
                                            size_t *count);

// Compiles a script and adds it, in place of any of that name. The order `script` starts it.
EnfiladeStatus enfilade_add_script(struct EnfiladeWorld *world, const char *name, const char *text);

// Names points, units or platforms for scripts. To a pawn the name means the nearest of them.
EnfiladeStatus enfilade_set_nodes(struct EnfiladeWorld *world,
                                  const char *name,
                                  const struct EnfiladeTarget *targets,
                                  size_t count);

// Replaces the alliances. Each has a bit for each of its teams.
EnfiladeStatus enfilade_set_alliances(struct EnfiladeWorld *world,
                                      const uint32_t *alliances,
                                      size_t count);

// Sets `out` to 1 if two teams are the same or allied, and to 0 if not.
EnfiladeStatus enfilade_are_allied(const struct EnfiladeWorld *world,
                                   int32_t one,
                                   int32_t other,
                                   uint32_t *out);

// Sets `out` to 1 if a team or any ally has ever had a unit with sight, and to 0 if it sees all.
EnfiladeStatus enfilade_is_under_fog(const struct EnfiladeWorld *world,
                                     int32_t team,
                                     uint32_t *out);

// Sets `out` to 1 if a team sees a unit, and to 0 if not.
EnfiladeStatus enfilade_sees(const struct EnfiladeWorld *world,
                             int32_t team,
                             EnfiladeId unit,
                             uint32_t *out);

// Writes what a team knows of `columns` times `rows` points that are a cell apart, row by row from a corner.
EnfiladeStatus enfilade_read_fog(const struct EnfiladeWorld *world,
                                 int32_t team,
                                 float x,
                                 float y,
                                 uint16_t columns,
                                 uint16_t rows,
                                 uint8_t *out);

EnfiladeStatus enfilade_solid_init(struct EnfiladeSolid *out, size_t size);

// Adds all of the solids or none. Their ids go to `ids`, unless that is null.
EnfiladeStatus enfilade_add_solids(struct EnfiladeWorld *world,
                                   const struct EnfiladeSolid *solids,
                                   size_t size,
                                   size_t count,
                                   EnfiladeId *ids);

EnfiladeStatus enfilade_remove_solid(struct EnfiladeWorld *world, EnfiladeId solid);

EnfiladeStatus enfilade_solid(const struct EnfiladeWorld *world,
                              EnfiladeId solid,
                              struct EnfiladeSolid *out,
                              size_t size);

// Every solid, in id order. Buildings are not among them.
EnfiladeStatus enfilade_read_solids(const struct EnfiladeWorld *world,
                                    struct EnfiladeSolid *out,
                                    size_t size,
                                    size_t capacity,
                                    size_t *count);

// Peers in step have the same hash. The command line prints it as 16 hexadecimal digits.
EnfiladeStatus enfilade_state_hash(const struct EnfiladeWorld *world, uint64_t *out);

// Copies the state into the buffers of `*checkpoint`, or if that is null into a new one.
EnfiladeStatus enfilade_checkpoint(const struct EnfiladeWorld *world,
                                   struct EnfiladeCheckpoint **checkpoint);

// Goes back to a checkpoint. From there the same calls give the same ids, events and hashes.
EnfiladeStatus enfilade_restore(struct EnfiladeWorld *world,
                                const struct EnfiladeCheckpoint *checkpoint);

// Does nothing to null.
void enfilade_checkpoint_free(struct EnfiladeCheckpoint *checkpoint);

// Makes a portable save, which is yours to give to `enfilade_save_free`.
EnfiladeStatus enfilade_save(const struct EnfiladeWorld *world, uint8_t **bytes, size_t *length);

// Takes what `enfilade_save` or `enfilade_replay` gave. It does nothing to null.
void enfilade_save_free(uint8_t *bytes, size_t length);

// Makes a world from a save. Of the settings it uses the threads and the event mask.
EnfiladeStatus enfilade_world_load(const struct EnfiladeSettings *settings,
                                   size_t size,
                                   const uint8_t *bytes,
                                   size_t length,
                                   struct EnfiladeWorld **out);

// Sets `out` to 1 if the world was loaded and checked against its save's hash, to 0 if the save or replay is of
// earlier rules, whose hash cannot be checked, and to `ENFILADE_NONE` if it was not loaded.
EnfiladeStatus enfilade_hash_was_verified(const struct EnfiladeWorld *world,
                                          int32_t *out);

// Every unit, in id order. Like each `_read_` function, it writes up to `capacity` of them and sets
// `count` to how many there are, which may be more.
EnfiladeStatus enfilade_read_units(const struct EnfiladeWorld *world,
                                   struct EnfiladeUnitStatus *out,
                                   size_t size,
                                   size_t capacity,
                                   size_t *count);

// The units to draw, at a fraction from 0 to 1 of the way through the latest tick.
EnfiladeStatus enfilade_read_unit_poses(const struct EnfiladeWorld *world,
                                        float fraction,
                                        struct EnfiladeUnitPose *out,
                                        size_t size,
                                        size_t capacity,
                                        size_t *count);

EnfiladeStatus enfilade_unit_status(const struct EnfiladeWorld *world,
                                    EnfiladeId unit,
                                    struct EnfiladeUnitStatus *out,
                                    size_t size);

// The weapon with a place among a unit's, from 0.
EnfiladeStatus enfilade_weapon_status(const struct EnfiladeWorld *world,
                                      EnfiladeId unit,
                                      size_t place,
                                      struct EnfiladeWeaponStatus *out,
                                      size_t size);

EnfiladeStatus enfilade_defences(const struct EnfiladeWorld *world,
                                 EnfiladeId unit,
                                 struct EnfiladeDefences *out,
                                 size_t size);

// The units whose centres are within a range of a point in the ground plane, in id order.
EnfiladeStatus enfilade_units_within(const struct EnfiladeWorld *world,
                                     float x,
                                     float y,
                                     float range,
                                     EnfiladeId *out,
                                     size_t capacity,
                                     size_t *count);

// As `enfilade_units_within`, for the units of which any part is within the range.
EnfiladeStatus enfilade_units_touching(const struct EnfiladeWorld *world,
                                       float x,
                                       float y,
                                       float range,
                                       EnfiladeId *out,
                                       size_t capacity,
                                       size_t *count);

// The unit whose centre is nearest to a point and within a range, which may be `INFINITY`, or 0. Unless `teams` is 0
// it looks only at the teams whose bits that has. It passes over the unit `ignore`.
EnfiladeStatus enfilade_nearest_unit(const struct EnfiladeWorld *world,
                                     float x,
                                     float y,
                                     float range,
                                     uint32_t teams,
                                     EnfiladeId ignore,
                                     EnfiladeId *out);

EnfiladeStatus enfilade_trace_init(struct EnfiladeTrace *out, size_t size);

// Writes a hit for each trace.
EnfiladeStatus enfilade_trace(const struct EnfiladeWorld *world,
                              const struct EnfiladeTrace *traces,
                              size_t size,
                              size_t count,
                              struct EnfiladeHit *out,
                              size_t hit_size);

EnfiladeStatus enfilade_trigger_init(struct EnfiladeTrigger *out, size_t size);

// Adds a trigger, and gives its id. The points are its region's. Its actions are a JSON list, such as
// `[{"Signal": "alarm"}]`, or null for none.
EnfiladeStatus enfilade_add_trigger(struct EnfiladeWorld *world,
                                    const struct EnfiladeTrigger *trigger,
                                    size_t size,
                                    const char *name,
                                    const float *xy,
                                    size_t point_count,
                                    const char *actions,
                                    EnfiladeId *out);

EnfiladeStatus enfilade_remove_trigger(struct EnfiladeWorld *world, EnfiladeId trigger);

// Replaces a trigger's actions with those of a JSON list.
EnfiladeStatus enfilade_set_actions(struct EnfiladeWorld *world,
                                    EnfiladeId trigger,
                                    const char *actions);

// Has a trigger fire at the end of the next tick, as if a unit, or with 0 none, had set it off.
EnfiladeStatus enfilade_fire(struct EnfiladeWorld *world, EnfiladeId trigger, EnfiladeId by);

// Finds the id of a trigger.
EnfiladeStatus enfilade_trigger(const struct EnfiladeWorld *world,
                                const char *name,
                                EnfiladeId *out);

// Sets `out` to 1 if the latest tick left a unit that a trigger notices in its region or its sight, and to 0 if not.
EnfiladeStatus enfilade_is_occupied(const struct EnfiladeWorld *world,
                                    EnfiladeId trigger,
                                    uint32_t *out);

// What the latest tick's triggers left to the host. No event mask hides them.
EnfiladeStatus enfilade_read_deferred_actions(const struct EnfiladeWorld *world,
                                              struct EnfiladeDeferredAction *out,
                                              size_t size,
                                              size_t capacity,
                                              size_t *count);

// Gives a world the weapons and munitions of some types, from catalogs or else built in. With no catalogs and no
// names it takes all of the built-in ones. The result is yours to give to `enfilade_unit_types_free`.
EnfiladeStatus enfilade_add_unit_types(struct EnfiladeWorld *world,
                                       const char *const *catalogs,
                                       size_t catalog_count,
                                       const char *const *names,
                                       size_t name_count,
                                       struct EnfiladeUnitTypes **out);

// Starts a unit as one of a type, at the origin and in no team.
EnfiladeStatus enfilade_unit_type(const struct EnfiladeUnitTypes *types,
                                  const char *name,
                                  struct EnfiladeUnit *out,
                                  size_t size);

// The bit of one of the types' classes, such as `light`.
EnfiladeStatus enfilade_unit_class(const struct EnfiladeUnitTypes *types,
                                   const char *name,
                                   uint64_t *out);

// Does nothing to null.
void enfilade_unit_types_free(struct EnfiladeUnitTypes *types);

EnfiladeStatus enfilade_unit_init(struct EnfiladeUnit *out, size_t size);

// Adds all of the units or none. Their ids go to `ids`, unless that is null.
EnfiladeStatus enfilade_spawn(struct EnfiladeWorld *world,
                              const struct EnfiladeUnit *units,
                              size_t size,
                              size_t count,
                              EnfiladeId *ids);

EnfiladeStatus enfilade_remove_units(struct EnfiladeWorld *world,
                                     const EnfiladeId *ids,
                                     size_t count);

// Puts units elsewhere, with three numbers for each. Missiles see them sweep there in the next tick.
EnfiladeStatus enfilade_move_units(struct EnfiladeWorld *world,
                                   const EnfiladeId *ids,
                                   const float *xyz,
                                   size_t count);

// Sets spheres' drifts or bodies' slides, with three numbers for each.
EnfiladeStatus enfilade_set_velocities(struct EnfiladeWorld *world,
                                       const EnfiladeId *ids,
                                       const float *xyz,
                                       size_t count);

// Each is above 0, and `INFINITY` makes a unit immortal. To kill one, remove it.
EnfiladeStatus enfilade_set_healths(struct EnfiladeWorld *world,
                                    const EnfiladeId *ids,
                                    const float *healths,
                                    size_t count);

// Puts units in a team from 0 to 23, or in `ENFILADE_NONE`.
EnfiladeStatus enfilade_set_teams(struct EnfiladeWorld *world,
                                  const EnfiladeId *ids,
                                  size_t count,
                                  int32_t team);

EnfiladeStatus enfilade_vine_init(struct EnfiladeVine *out, size_t size);

// Adds a vine, which takes root in the next tick, and gives its id.
EnfiladeStatus enfilade_add_vine(struct EnfiladeWorld *world,
                                 const struct EnfiladeVine *vine,
                                 size_t size,
                                 EnfiladeId *out);

EnfiladeStatus enfilade_remove_vine(struct EnfiladeWorld *world, EnfiladeId vine);

EnfiladeStatus enfilade_read_vines(const struct EnfiladeWorld *world,
                                   EnfiladeId *out,
                                   size_t capacity,
                                   size_t *count);

// Writes three numbers for each of up to `capacity` points that a vine has grown, from its root.
EnfiladeStatus enfilade_read_vine_points(const struct EnfiladeWorld *world,
                                         EnfiladeId vine,
                                         float *out,
                                         size_t capacity,
                                         size_t *count);

EnfiladeStatus enfilade_weapon_init(struct EnfiladeWeapon *out, size_t size);

// Adds a weapon that fires some movers in turn, or with none strikes at once, and gives its index.
EnfiladeStatus enfilade_add_weapon(struct EnfiladeWorld *world,
                                   const struct EnfiladeWeapon *weapon,
                                   size_t size,
                                   const int32_t *movers,
                                   size_t mover_count,
                                   int32_t *out);

// Replaces all of units' weapons. One that a unit has had keeps its reload and its rounds.
EnfiladeStatus enfilade_arm(struct EnfiladeWorld *world,
                            const EnfiladeId *ids,
                            size_t count,
                            const int32_t *weapons,
                            size_t weapon_count);

// Gives units one weapon in place of all that they have, or with `ENFILADE_NONE` disarms them.
EnfiladeStatus enfilade_set_weapons(struct EnfiladeWorld *world,
                                    const EnfiladeId *ids,
                                    size_t count,
                                    int32_t weapon);

// Gives units an `ENFILADE_STANCE_`.
EnfiladeStatus enfilade_set_stance(struct EnfiladeWorld *world,
                                   const EnfiladeId *ids,
                                   size_t count,
                                   uint32_t stance);

// Has armed units fire at a target whenever it is in range. A target of 0 takes that back.
EnfiladeStatus enfilade_attack(struct EnfiladeWorld *world,
                               const EnfiladeId *ids,
                               size_t count,
                               EnfiladeId target);

EnfiladeStatus enfilade_settings_init(struct EnfiladeSettings *out, size_t size);

// Makes an empty world with the movers of some catalogs, or with none the built-in ones.
// `heights` has the settings' columns times rows, row by row from the least Y.
EnfiladeStatus enfilade_world_new(const struct EnfiladeSettings *settings,
                                  size_t size,
                                  const char *const *catalogs,
                                  size_t catalog_count,
                                  const float *heights,
                                  struct EnfiladeWorld **out);

// Starts a built-in scene or a scenario's file. Each override is `KEY=VALUE`, as for `--set`.
EnfiladeStatus enfilade_world_from_scenario(const struct EnfiladeSettings *settings,
                                            size_t size,
                                            const char *name_or_path,
                                            const char *const *overrides,
                                            size_t override_count,
                                            struct EnfiladeWorld **out);

// The library's version, such as `1.2.3`.
const char *enfilade_version(void);

// Returns once the world's threads have ended, and does nothing to null.
void enfilade_world_free(struct EnfiladeWorld *world);

// Runs one tick, after what any scenario or replay has due. Read its events before the next.
EnfiladeStatus enfilade_step(struct EnfiladeWorld *world);

// Chooses the `ENFILADE_MASK_` to report from now on. It never changes what happens.
EnfiladeStatus enfilade_set_event_mask(struct EnfiladeWorld *world, uint32_t mask);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ENFILADE_H */
