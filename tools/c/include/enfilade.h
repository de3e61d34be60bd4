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

#define ENFILADE_TEAMS_NONE 0

#define ENFILADE_TEAMS_ENEMIES 1

#define ENFILADE_TEAMS_ALLIES 2

#define ENFILADE_TEAMS_ALL 3

#define ENFILADE_LOST_FLY_ON 0

#define ENFILADE_LOST_EXPIRE 1

#define ENFILADE_LOST_RETARGET 2

// A weapon's movers go 1 2 3 1 2 3.
#define ENFILADE_PATTERN_STRIPE 0

// They go 1 2 3 2 1 2.
#define ENFILADE_PATTERN_BOUNCE 1

// A set of classes has a bit for each. These two follow from footing, and the 62 below them are yours.
#define ENFILADE_CLASS_GROUND 4611686018427387904

#define ENFILADE_CLASS_AIR 9223372036854775808ull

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

#define ENFILADE_OUTCOME_ARRIVED 1

#define ENFILADE_OUTCOME_LANDED 2

#define ENFILADE_OUTCOME_EXPIRED 3

#define ENFILADE_OUTCOME_HIT 4

#define ENFILADE_OUTCOME_INTERCEPTED 5

#define ENFILADE_OUTCOME_DOCKED 6

#define ENFILADE_OUTCOME_REMOVED 7

#define ENFILADE_UNEXPLORED 0

#define ENFILADE_EXPLORED 1

#define ENFILADE_VISIBLE 2

#define ENFILADE_STANCE_FIRE_AT_WILL 0

#define ENFILADE_STANCE_RETURN_FIRE 1

#define ENFILADE_STANCE_HOLD_FIRE 2

#define ENFILADE_MASK_LAUNCHES 1

#define ENFILADE_MASK_PHASES 2

#define ENFILADE_MASK_ENDINGS 4

#define ENFILADE_MASK_PAWNS 8

#define ENFILADE_MASK_COMBAT 16

#define ENFILADE_MASK_SHOTS 32

// Stands for a scenario's own seed, and otherwise for 0.
#define ENFILADE_DEFAULT_SEED 18446744073709551615ull

// A world's state at one moment, in memory.
typedef struct EnfiladeCheckpoint EnfiladeCheckpoint;

// A simulation, with or without a scenario that plays into it.
typedef struct EnfiladeWorld EnfiladeWorld;

// How a call went. Later versions may add errors.
typedef int32_t EnfiladeStatus;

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
} EnfiladeMunition;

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
  uint32_t reserved;
} EnfiladeWeapon;

// Names a unit, a missile, a solid or a platform, and never comes to mean another of its kind.
// Kinds and worlds count apart, so a unit and a missile can have the same id. 0 is none.
typedef uint64_t EnfiladeId;

// What a missile flies at. It is a part of other structs, so it never grows.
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
} EnfiladeDamage;

// Something that happened to a unit.
typedef struct EnfiladeUnitEvent {
  // An `ENFILADE_UNIT_`, and a waypoint's index or the place of a weapon that fired.
  uint16_t kind;
  uint16_t number;
  float position[3];
  EnfiladeId unit;
  uint64_t tag;
} EnfiladeUnitEvent;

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

// How a world is made and run. A scenario or a save brings its own tick rate and terrain.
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
} EnfiladeSettings;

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
} EnfiladeHit;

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
} EnfiladeUnit;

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
} EnfiladeUnitStatus;

// Where to draw a unit.
typedef struct EnfiladeUnitPose {
  EnfiladeId id;
  uint64_t tag;
  float position[3];
  float yaw;
  // The degrees by which each weapon's turret is turned from that.
  float turrets[8];
} EnfiladeUnitPose;

#define ENFILADE_OK 0

// A pointer that is needed is null.
#define ENFILADE_ERROR_NULL 1

// A value is out of range, a struct's size is wrong, or an order is refused.
#define ENFILADE_ERROR_INVALID 2

// An id is stale, or has not been given out.
#define ENFILADE_ERROR_NO_SUCH_ENTITY 3

// No mover or controller has the name.
#define ENFILADE_ERROR_UNKNOWN_NAME 4

// A scenario or a catalog cannot be read, or is wrong.
#define ENFILADE_ERROR_FILE 5

// A save is damaged, or is too new.
#define ENFILADE_ERROR_SAVE 6

// The world has no room.
#define ENFILADE_ERROR_FULL 7

// The library has a bug. A world that it struck can only be restored or freed.
#define ENFILADE_ERROR_PANIC 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

EnfiladeStatus enfilade_munition_init(struct EnfiladeMunition *out, size_t size);

EnfiladeStatus enfilade_weapon_init(struct EnfiladeWeapon *out, size_t size);

// Adds a munition, and gives its index.
EnfiladeStatus enfilade_add_munition(struct EnfiladeWorld *world,
                                     const struct EnfiladeMunition *munition,
                                     size_t size,
                                     int32_t *out);

// Adds a weapon that fires some movers in turn, or with none strikes at once, and gives its index.
EnfiladeStatus enfilade_add_weapon(struct EnfiladeWorld *world,
                                   const struct EnfiladeWeapon *weapon,
                                   size_t size,
                                   const int32_t *movers,
                                   size_t mover_count,
                                   int32_t *out);

// Has armed units fire at a target whenever it is in range. A target of 0 takes that back.
EnfiladeStatus enfilade_attack(struct EnfiladeWorld *world,
                               const EnfiladeId *ids,
                               size_t count,
                               EnfiladeId target);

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

// Pawns' reports, and deaths.
EnfiladeStatus enfilade_read_unit_events(const struct EnfiladeWorld *world,
                                         struct EnfiladeUnitEvent *out,
                                         size_t size,
                                         size_t capacity,
                                         size_t *count);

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

// The name of an `ENFILADE_OUTCOME_`, such as `arrived`, or null if there is none with that number.
// They count up from 1, and later versions add to them.
const char *enfilade_outcome_name(uint32_t outcome);

// Replaces the alliances. Each has a bit for each of its teams.
EnfiladeStatus enfilade_set_alliances(struct EnfiladeWorld *world,
                                      const uint32_t *alliances,
                                      size_t count);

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

// Takes what `enfilade_save` gave. It does nothing to null.
void enfilade_save_free(uint8_t *bytes, size_t length);

// Makes a world from a save. Of the settings it uses the threads and the event mask.
EnfiladeStatus enfilade_world_load(const struct EnfiladeSettings *settings,
                                   size_t size,
                                   const uint8_t *bytes,
                                   size_t length,
                                   struct EnfiladeWorld **out);

// Sets `out` to 1 if the world was loaded and checked against its save's hash, to 0 if the save is of
// earlier rules, whose hash cannot be checked, and to `ENFILADE_NONE` if it was not loaded.
EnfiladeStatus enfilade_hash_was_verified(const struct EnfiladeWorld *world,
                                          int32_t *out);

EnfiladeStatus enfilade_trace_init(struct EnfiladeTrace *out, size_t size);

// Writes a hit for each trace.
EnfiladeStatus enfilade_trace(const struct EnfiladeWorld *world,
                              const struct EnfiladeTrace *traces,
                              size_t size,
                              size_t count,
                              struct EnfiladeHit *out,
                              size_t hit_size);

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

// Gives units an `ENFILADE_STANCE_`.
EnfiladeStatus enfilade_set_stance(struct EnfiladeWorld *world,
                                   const EnfiladeId *ids,
                                   size_t count,
                                   uint32_t stance);

// Gives pawns an order such as `go_to`, `attack_move` or `halt`. It takes what it needs of some points of two
// numbers each, a unit or 0, an amount or null, and a text or null.
EnfiladeStatus enfilade_order(struct EnfiladeWorld *world,
                              const EnfiladeId *ids,
                              size_t count,
                              const char *name,
                              const float *xy,
                              size_t point_count,
                              EnfiladeId unit,
                              const float *amount,
                              const char *text);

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

// Runs one tick, after what any scenario has due. Read its events before the next.
EnfiladeStatus enfilade_step(struct EnfiladeWorld *world);

// How many ticks are complete.
EnfiladeStatus enfilade_tick(const struct EnfiladeWorld *world, uint64_t *out);

// Finds the index of a mover.
EnfiladeStatus enfilade_mover(const struct EnfiladeWorld *world, const char *name, int32_t *out);

// Finds the index of a controller, such as `ai`.
EnfiladeStatus enfilade_controller(const struct EnfiladeWorld *world,
                                   const char *name,
                                   int32_t *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ENFILADE_H */
