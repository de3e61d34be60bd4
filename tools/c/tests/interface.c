// Tests the interface as C and as C++. The arguments are a catalog, the command line's hash of
// `battle --scale 0.004 --seed 3 --ticks 16 --set weapons.rifle.damage=9`, and a save of earlier rules.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static EnfiladeSettings settings;

static EnfiladeWorld *empty_world(void) {
  EnfiladeWorld *world;
  OK(enfilade_world_new(&settings, sizeof settings, NULL, 0, NULL, &world));
  return world;
}

static uint64_t hash_of(const EnfiladeWorld *world) {
  uint64_t hash;
  OK(enfilade_state_hash(world, &hash));
  return hash;
}

static void a_scenario_gives_the_hash_of_the_command_line(const char *expected) {
  EnfiladeSettings small = settings;
  const char *change = "weapons.rifle.damage=9";
  EnfiladeWorld *world;
  small.seed = 3;
  small.scale = 0.004;
  OK(enfilade_world_from_scenario(&small, sizeof small, "battle", &change, 1, &world));
  for (int tick = 0; tick < 16; tick++) {
    OK(enfilade_step(world));
  }
  CHECK(hash_of(world) == strtoull(expected, NULL, 16));
  enfilade_world_free(world);
}

static void a_world_that_cannot_be_made_is_null(const char *catalog) {
  const char *missing = "missing.xml";
  const uint8_t rubbish[64] = {0};
  EnfiladeWorld *made, *world;
  int32_t mover;
  OK(enfilade_world_new(&settings, sizeof settings, &catalog, 1, NULL, &made));
  REFUSED(enfilade_mover(made, "Grapple", &mover), UNKNOWN_NAME, "Grapple");
  world = made;
  REFUSED(enfilade_world_new(&settings, sizeof settings, &missing, 1, NULL, &world), FILE, missing);
  CHECK(world == NULL);
  REFUSED(enfilade_world_new(NULL, sizeof settings, NULL, 0, NULL, &world), NULL, "settings");
  REFUSED(enfilade_world_new(&settings, sizeof settings, NULL, 1, NULL, &world), NULL, "catalogs");
  REFUSED(enfilade_world_new(&settings, sizeof settings, NULL, 0, NULL, NULL), NULL, "out");
  REFUSED(enfilade_world_from_scenario(&settings, sizeof settings, "batle", NULL, 0, &world), FILE,
          "`battle`");
  REFUSED(enfilade_world_load(&settings, sizeof settings, rubbish, 64, &world), SAVE, "");
  EnfiladeSettings wrong = settings;
  wrong.terrain_rows = 3;
  REFUSED(enfilade_world_new(&wrong, sizeof wrong, NULL, 0, NULL, &world), INVALID, "terrain");
  wrong.event_mask = 0xffff;
  REFUSED(enfilade_world_new(&wrong, sizeof wrong, NULL, 0, NULL, &world), INVALID, "event_mask");
  enfilade_world_free(NULL);
  enfilade_world_free(made);
}

static void a_refused_call_changes_nothing(void) {
  EnfiladeWorld *world = empty_world();
  EnfiladeUnit units[2];
  EnfiladeLaunch launch;
  EnfiladeMunition munition;
  EnfiladeId ids[2], none = 0;
  const float places[6] = {1, 2, 3, 4, 5, 6};
  size_t count;
  int32_t index;
  OK(enfilade_unit_init(&units[0], sizeof units[0]));
  units[1] = units[0];
  OK(enfilade_spawn(world, units, sizeof units[0], 2, ids));
  OK(enfilade_remove_units(world, &ids[1], 1));
  OK(enfilade_launch_init(&launch, sizeof launch));
  OK(enfilade_munition_init(&munition, sizeof munition));
  const uint64_t before = hash_of(world);

  REFUSED(enfilade_step(NULL), NULL, "world");
  REFUSED(enfilade_restore(world, NULL), NULL, "checkpoint");
  REFUSED(enfilade_spawn(world, NULL, sizeof units[0], 1, NULL), NULL, "units");
  REFUSED(enfilade_move_units(world, ids, NULL, 1), NULL, "xyz");
  REFUSED(enfilade_add_munition(world, &munition, sizeof munition, NULL), NULL, "out");
  REFUSED(enfilade_read_units(world, NULL, sizeof(EnfiladeUnitStatus), 1, &count), NULL, "out");
  REFUSED(enfilade_move_units(world, ids, places, 2), NO_SUCH_ENTITY, "does not exist");
  REFUSED(enfilade_remove_units(world, &none, 1), NO_SUCH_ENTITY, "0");
  REFUSED(enfilade_remove_missiles(world, ids, 1), NO_SUCH_ENTITY, "missile");
  REFUSED(enfilade_order(world, ids, 1, "halt", NULL, 0, 0, NULL, NULL), INVALID, "controller");
  REFUSED(enfilade_attack(world, ids, 1, 0), INVALID, "weapon");
  REFUSED(enfilade_spawn(world, units, sizeof units[0], SIZE_MAX, NULL), INVALID, "count");
  REFUSED(enfilade_spawn(world, units, sizeof units[0] + 8, 1, NULL), INVALID, "size");
  REFUSED(enfilade_spawn(world, units, sizeof(void *), 1, NULL), INVALID, "size");
  REFUSED(enfilade_set_healths(world, ids, units[0].velocity, 1), INVALID, "health");
  units[1].radius = NAN;
  REFUSED(enfilade_spawn(world, units, sizeof units[0], 2, NULL), INVALID, "radius");
  munition.splash_ring_count = 17;
  REFUSED(enfilade_add_munition(world, &munition, sizeof munition, &index), INVALID, "ring");
  launch.mover = 9999;
  REFUSED(enfilade_launch(world, &launch, sizeof launch, 1, NULL), INVALID, "mover");
  CHECK(hash_of(world) == before);
  enfilade_world_free(world);
}

static void a_seed_of_zero_is_a_seed(void) {
  const char *seeds[2] = {"seed=5", "seed=0"};
  uint64_t hashes[3];
  for (int index = 0; index < 3; index++) {
    EnfiladeSettings small = settings;
    EnfiladeWorld *world;
    small.scale = 0.001;
    small.seed = index == 2 ? 0 : small.seed;
    OK(enfilade_world_from_scenario(&small, sizeof small, "ice-rink", &seeds[index % 2], 1, &world));
    hashes[index] = hash_of(world);
    enfilade_world_free(world);
  }
  CHECK(hashes[2] == hashes[1] && hashes[2] != hashes[0]);
}

static void a_read_writes_what_fits_and_an_order_takes_text(void) {
  EnfiladeWorld *world = empty_world();
  EnfiladeUnit units[2];
  EnfiladeUnitStatus status;
  EnfiladeId ids[2];
  size_t count;
  OK(enfilade_unit_init(&units[0], sizeof units[0]));
  OK(enfilade_controller(world, "scripted", &units[0].controller));
  units[1] = units[0];
  OK(enfilade_spawn(world, units, sizeof units[0], 2, ids));
  OK(enfilade_read_units(world, &status, sizeof status, 1, &count));
  CHECK(count == 2 && status.id == ids[0] && status.team == ENFILADE_NONE && isinf(status.health));
  REFUSED(enfilade_order(world, ids, 2, "signal", NULL, 0, 0, NULL, NULL), INVALID, "event");
  OK(enfilade_order(world, ids, 2, "signal", NULL, 0, 0, NULL, "alarm"));
  enfilade_world_free(world);
}

static void a_shot_is_traced_turned_and_reported(void) {
  EnfiladeWorld *world = empty_world();
  EnfiladeUnit unit;
  EnfiladeId victim, missile;
  const float health = 5, drift[3] = {0, 0, 32};
  OK(enfilade_unit_init(&unit, sizeof unit));
  unit.position[0] = 4;
  unit.position[2] = -1;
  unit.radius = 1;
  unit.tag = 21;
  OK(enfilade_spawn(world, &unit, sizeof unit, 1, &victim));
  OK(enfilade_set_healths(world, &victim, &health, 1));
  OK(enfilade_set_velocities(world, &victim, drift, 1));
  OK(enfilade_step(world));
  OK(enfilade_set_velocities(world, &victim, unit.velocity, 1));
  EnfiladeUnitPose pose;
  size_t count;
  OK(enfilade_read_unit_poses(world, 0.5f, &pose, sizeof pose, 1, &count));
  CHECK(pose.id == victim && pose.position[2] == -0.5f);

  EnfiladeTrace traces[2];
  EnfiladeHit hits[2];
  OK(enfilade_trace_init(&traces[0], sizeof traces[0]));
  traces[0].to[0] = 9;
  traces[1] = traces[0];
  traces[1].units = 1;
  OK(enfilade_trace(world, traces, sizeof traces[0], 2, hits, sizeof hits[0]));
  CHECK(hits[0].struck_kind == ENFILADE_KIND_NOTHING);
  CHECK(hits[1].struck == victim && hits[1].distance == 3 && hits[1].normal[0] == -1);

  EnfiladeLaunch launch;
  const EnfiladeTarget target = {victim, {0, 0, 0}, ENFILADE_KIND_UNIT};
  OK(enfilade_launch_init(&launch, sizeof launch));
  OK(enfilade_mover(world, "Bolt", &launch.mover));
  launch.target.point[0] = 99;
  launch.damage = 5;
  launch.tag = 42;
  OK(enfilade_launch(world, &launch, sizeof launch, 1, &missile));
  OK(enfilade_retarget(world, &missile, &target, 1));
  EnfiladeEvent event;
  do {
    OK(enfilade_step(world));
    OK(enfilade_read_events(world, &event, sizeof event, 1, &count));
  } while (count == 0);
  CHECK(event.missile == missile && event.outcome == ENFILADE_OUTCOME_ARRIVED && event.tag == 42);
  CHECK(event.target.id == victim && event.target_tag == 21 && fabs(event.position[0] - 2.9) < 1e-3);
  EnfiladeDamage damage;
  EnfiladeUnitEvent death;
  OK(enfilade_read_damage(world, &damage, sizeof damage, 1, &count));
  CHECK(count == 1 && damage.amount == 5 && damage.direct && damage.fatal);
  OK(enfilade_read_unit_events(world, &death, sizeof death, 1, &count));
  CHECK(count == 1 && death.kind == ENFILADE_UNIT_DIED && death.unit == victim);
  enfilade_world_free(world);
}

static void outcomes_have_their_numbers_and_names(void) {
  const uint32_t codes[] = {ENFILADE_OUTCOME_ARRIVED, ENFILADE_OUTCOME_LANDED,
                            ENFILADE_OUTCOME_EXPIRED, ENFILADE_OUTCOME_HIT,
                            ENFILADE_OUTCOME_INTERCEPTED, ENFILADE_OUTCOME_DOCKED,
                            ENFILADE_OUTCOME_REMOVED};
  const char *names[] = {"arrived", "landed", "expired", "hit", "intercepted", "docked", "removed"};
  for (uint32_t index = 0; index < sizeof codes / sizeof codes[0]; index++) {
    CHECK(codes[index] == index + 1 && !strcmp(enfilade_outcome_name(codes[index]), names[index]));
  }
  CHECK(!enfilade_outcome_name(ENFILADE_OTHER) && !enfilade_outcome_name(UINT32_MAX));
}

static int32_t verification_of(EnfiladeWorld *world) {
  int32_t verified;
  OK(enfilade_hash_was_verified(world, &verified));
  enfilade_world_free(world);
  return verified;
}

static void a_world_says_whether_its_hash_was_verified(const char *earlier_save) {
  static uint8_t earlier[1 << 20];
  FILE *file = fopen(earlier_save, "rb");
  CHECK(file);
  size_t length = fread(earlier, 1, sizeof earlier, file);
  fclose(file);
  EnfiladeWorld *world;
  OK(enfilade_world_load(&settings, sizeof settings, earlier, length, &world));
  uint8_t *save;
  OK(enfilade_save(world, &save, &length));
  CHECK(verification_of(world) == 0);
  OK(enfilade_world_load(&settings, sizeof settings, save, length, &world));
  enfilade_save_free(save, length);
  CHECK(verification_of(world) == 1 && verification_of(empty_world()) == ENFILADE_NONE);
}

static void an_enemy_in_sight_is_struck_through_its_defences(void) {
  EnfiladeWorld *world = empty_world();
  EnfiladeWeapon rifle;
  EnfiladeUnit units[2];
  EnfiladeUnitStatus statuses[2];
  EnfiladeId ids[2];
  const uint32_t alliance = 3;
  uint32_t is_seen;
  uint8_t fog[2];
  size_t count;
  OK(enfilade_weapon_init(&rifle, sizeof rifle));
  rifle.damage = 10;
  rifle.period = 9;
  rifle.bonus_classes[0] = 8;
  rifle.bonus_damage[0] = 5;
  OK(enfilade_unit_init(&units[0], sizeof units[0]));
  units[0].position[2] = 1;
  units[1] = units[0];
  OK(enfilade_add_weapon(world, &rifle, sizeof rifle, NULL, 0, &units[0].weapons[0]));
  units[0].team = 0;
  units[0].sight = 4.5f;
  units[0].stance = ENFILADE_STANCE_HOLD_FIRE;
  units[1].team = 1;
  units[1].position[0] = 3;
  units[1].health = 50;
  units[1].classes = 8;
  units[1].armour = 2;
  units[1].shield_points = 4;
  OK(enfilade_spawn(world, units, sizeof units[0], 2, ids));
  OK(enfilade_step(world));
  OK(enfilade_sees(world, 0, ids[1], &is_seen));
  OK(enfilade_read_fog(world, 0, 4, 0, 2, 1, fog));
  CHECK(is_seen && fog[0] == ENFILADE_VISIBLE && fog[1] == ENFILADE_UNEXPLORED);

  float seen[ENFILADE_OBSERVATION];
  OK(enfilade_observe(world, ids[0], seen));
  CHECK(seen[8] == 1 && seen[12] == 0.54f && seen[16] == 0);
  REFUSED(enfilade_add_policy(world, "sly", (const uint8_t *)"pickle", 6), FILE, "not a safetensors file");

  REFUSED(enfilade_set_stance(world, ids, 1, 3), INVALID, "stance");
  OK(enfilade_set_stance(world, ids, 1, ENFILADE_STANCE_FIRE_AT_WILL));
  for (size_t alliances = 2; alliances-- > 0;) {
    OK(enfilade_set_alliances(world, &alliance, alliances));
    for (int tick = 0; tick < 32; tick++) OK(enfilade_step(world));
    OK(enfilade_read_units(world, statuses, sizeof statuses[0], 2, &count));
    CHECK(statuses[1].health == (alliances ? 50 : 50 - (10 + 5 - 4 - 2)));
  }
  enfilade_world_free(world);
}

int main(int count, char **arguments) {
  CHECK(count == 4 && strchr(enfilade_version(), '.'));
  OK(enfilade_settings_init(&settings, sizeof settings));
  a_scenario_gives_the_hash_of_the_command_line(arguments[2]);
  a_world_that_cannot_be_made_is_null(arguments[1]);
  a_refused_call_changes_nothing();
  a_seed_of_zero_is_a_seed();
  a_read_writes_what_fits_and_an_order_takes_text();
  a_shot_is_traced_turned_and_reported();
  an_enemy_in_sight_is_struck_through_its_defences();
  outcomes_have_their_numbers_and_names();
  a_world_says_whether_its_hash_was_verified(arguments[3]);
  return 0;
}
