// Tests that each command has its effect, and that each query sees it.

#include <math.h>

#include "check.h"

#define NEAR(a, b) (fabs((double)(a) - (double)(b)) < 0.01)

static EnfiladeSettings settings;
static EnfiladeWorld *world;
static size_t count;
static uint32_t yes;
static char text[2048];

// A new world of 64 by 64 level cells at height 1, which reports all events.
static void begin(void) {
  const float heights[4] = {1, 1, 1, 1};
  enfilade_world_free(world);
  OK(enfilade_world_new(&settings, sizeof settings, NULL, 0, heights, &world));
  OK(enfilade_set_event_mask(world, 255));
}

static void run(int ticks) {
  while (ticks-- > 0) OK(enfilade_step(world));
}

static EnfiladeUnit pawn_at(float x, float y) {
  EnfiladeUnit unit;
  OK(enfilade_unit_init(&unit, sizeof unit));
  OK(enfilade_controller(world, "ai", &unit.controller));
  unit.position[0] = x;
  unit.position[1] = y;
  unit.radius = 0.5;
  return unit;
}

static EnfiladeId spawn(EnfiladeUnit unit) {
  EnfiladeId id;
  OK(enfilade_spawn(world, &unit, sizeof unit, 1, &id));
  return id;
}

static EnfiladeUnitStatus status_of(EnfiladeId id) {
  EnfiladeUnitStatus status;
  OK(enfilade_unit_status(world, id, &status, sizeof status));
  return status;
}

static EnfiladeWorldStatus world_status(void) {
  EnfiladeWorldStatus status;
  OK(enfilade_world_status(world, &status, sizeof status));
  return status;
}

static void go_to(EnfiladeId id, float x, float y, uint32_t is_queued) {
  const float xy[2] = {x, y};
  OK(enfilade_order_selection(world, &id, 1, "go_to", xy, 1, 0, NULL, NULL, is_queued, NULL));
}

static int describes(const char *kind, uint64_t id, const char *words) {
  OK(enfilade_describe(world, kind, id, text, sizeof text, &count));
  return count == strlen(text) && strstr(text, words);
}

static EnfiladeSceneryEvent await_scenery(uint32_t kind) {
  for (int tick = 0;; tick++) {
    EnfiladeSceneryEvent events[16];
    CHECK(tick < 320);
    run(1);
    OK(enfilade_read_scenery_events(world, events, sizeof events[0], 16, &count));
    for (size_t index = 0; index < count; index++) {
      if (events[index].kind == kind) return events[index];
    }
  }
}

static EnfiladeUnitEvent await_unit(uint32_t kind) {
  for (int tick = 0;; tick++) {
    EnfiladeUnitEvent events[16];
    CHECK(tick < 320);
    run(1);
    OK(enfilade_read_unit_events(world, events, sizeof events[0], 16, &count));
    for (size_t index = 0; index < count; index++) {
      if (events[index].kind == kind) return events[index];
    }
  }
}

static void routes_go_round_paint_solids_and_water(void) {
  const float wall[4] = {-1, -32, 1, 10}, from[2] = {-8, 0}, to[2] = {8, 0}, deep = 5;
  const float points[4] = {0, 0, 8, 0}, nowhere[2] = {NAN, 0};
  float route[8][2], heights[2];
  uint32_t surfaces[2];
  EnfiladeSolid gate, found;
  EnfiladeBody body;
  EnfiladeId id;
  begin();
  OK(enfilade_paint(world, ENFILADE_REGION_RECTANGLE, wall, 2, 0, ENFILADE_SURFACE_BLOCKED));
  OK(enfilade_paint(world, ENFILADE_REGION_DISC, to, 1, 2, ENFILADE_SURFACE_ICE));
  REFUSED(enfilade_paint(world, ENFILADE_REGION_DISC, wall, 2, 1, 0), INVALID, "1 for a disc");
  REFUSED(enfilade_paint(world, ENFILADE_REGION_POLYGON, NULL, 3, 0, 0), NULL, "xy");
  OK(enfilade_ground_at(world, points, 2, heights, surfaces));
  CHECK(heights[0] == 1 && surfaces[0] == ENFILADE_SURFACE_BLOCKED && surfaces[1] == ENFILADE_SURFACE_ICE);
  REFUSED(enfilade_ground_at(world, nowhere, 1, heights, NULL), INVALID, "finite");
  OK(enfilade_find_route(world, from, to, 0.5, NULL, 0, (float *)route, 8, &count, &yes));
  CHECK(yes && count >= 3 && route[1][1] > 10 && route[count - 1][0] == 8);
  REFUSED(enfilade_find_route(world, from, NULL, 0, NULL, 0, NULL, 0, &count, &yes), NULL, "to");

  OK(enfilade_solid_init(&gate, sizeof gate));
  gate.centre[1] = 21, gate.centre[2] = 2;
  gate.size[0] = 2, gate.size[1] = 24, gate.size[2] = 4;
  gate.blocks = 1, gate.tag = 5;
  OK(enfilade_add_solids(world, &gate, sizeof gate, 1, &id));
  OK(enfilade_is_reachable(world, from, to, 0.5, NULL, 0, &yes));
  CHECK(!yes);
  gate.id = id;
  OK(enfilade_read_solids(world, &found, sizeof found, 1, &count));
  CHECK(count == 1 && !memcmp(&found, &gate, sizeof gate));
  OK(enfilade_remove_solid(world, id));
  REFUSED(enfilade_solid(world, id, &found, sizeof found), NO_SUCH_ENTITY, "solid");

  OK(enfilade_set_water_level(world, &deep));
  CHECK(world_status().water_level == deep);
  OK(enfilade_body_init(&body, sizeof body));
  OK(enfilade_is_reachable(world, from, to, 0.5, &body, sizeof body, &yes));
  CHECK(yes);
  body.swim_speed = 0;
  OK(enfilade_is_reachable(world, from, to, 0.5, &body, sizeof body, &yes));
  CHECK(!yes);
  OK(enfilade_set_water_level(world, NULL));
  CHECK(isnan(world_status().water_level));
}

static void a_pawn_shows_its_order_and_takes_a_queued_one(void) {
  EnfiladeSpeeds speeds;
  EnfiladeBody body;
  EnfiladeTarget far = {0, {500, 0, 0}, ENFILADE_KIND_POINT}, observer;
  begin();
  const EnfiladeId id = spawn(pawn_at(0, 0));
  CHECK(!status_of(id).order[0] && isnan(status_of(id).goal[0]));
  OK(enfilade_speeds_init(&speeds, sizeof speeds));
  speeds.walk_speed = 8;
  OK(enfilade_set_speeds(world, id, &speeds, sizeof speeds));
  OK(enfilade_body(world, id, &body, sizeof body));
  CHECK(body.walk_speed == 8 && body.run_speed == 4 && body.collides);
  go_to(id, 8, 0, 0);
  go_to(id, 8, 8, 1);
  run(8);
  CHECK(!strcmp(status_of(id).order, "go_to") && status_of(id).goal[0] == 8 && status_of(id).goal[1] == 0);
  run(128);
  CHECK(NEAR(status_of(id).position[1], 8));

  OK(enfilade_set_observers(world, &far, 1));
  OK(enfilade_read_observers(world, &observer, 1, &count));
  OK(enfilade_wake(world, id));
  run(32);
  CHECK(observer.point[0] == 500 && status_of(id).tier == 4 && world_status().tier_counts[4] == 1);
  OK(enfilade_controller_name(world, status_of(id).controller, text, 2, &count));
  CHECK(count == 2 && !strcmp(text, "a"));
  OK(enfilade_set_controllers(world, &id, 1, ENFILADE_NONE));
  REFUSED(enfilade_wake(world, id), INVALID, "controller");
  OK(enfilade_remove_units(world, &id, 1));
  REFUSED(enfilade_body(world, id, &body, sizeof body), NO_SUCH_ENTITY, "unit");
}

static void a_winged_body_banks(void) {
  EnfiladeUnitPose pose;
  begin();
  EnfiladeUnit plane = pawn_at(0, 0);
  plane.drive = ENFILADE_DRIVE_WINGED, plane.fly_speed = 6, plane.altitude = 4;
  const EnfiladeId id = spawn(plane);
  go_to(id, -10, 10, 0);
  run(16);
  OK(enfilade_read_unit_poses(world, 1, &pose, sizeof pose, 1, &count));
  CHECK(pose.bank > 1 && status_of(id).footing == ENFILADE_FOOTING_FLYING);
}

static void a_rifle_strikes_for_the_least_damage(void) {
  EnfiladeWeapon rifle;
  EnfiladeWeaponStatus weapon;
  EnfiladeDefences defences;
  EnfiladeStrike strike;
  EnfiladeDamage damage;
  EnfiladeId found;
  int32_t index;
  begin();
  EnfiladeUnit armoured = pawn_at(5, 0);
  armoured.team = 1, armoured.health = 50, armoured.armour = 100;
  const EnfiladeId shooter = spawn(pawn_at(0, 0)), victim = spawn(armoured);
  OK(enfilade_is_decided(world, &yes));
  CHECK(yes);
  OK(enfilade_set_teams(world, &shooter, 1, 0));
  OK(enfilade_is_decided(world, &yes));
  CHECK(!yes);
  OK(enfilade_are_allied(world, 0, 1, &yes));
  CHECK(!yes);
  OK(enfilade_is_under_fog(world, 0, &yes));
  CHECK(!yes);
  OK(enfilade_nearest_unit(world, 0, 0, INFINITY, 1 << 1, 0, &found));
  CHECK(found == victim);
  OK(enfilade_nearest_unit(world, 0, 0, 4, 0, shooter, &found));
  CHECK(found == 0);
  OK(enfilade_units_within(world, 0, 0, 4.75, NULL, 0, &count));
  CHECK(count == 1);
  OK(enfilade_units_touching(world, 0, 0, 4.75, NULL, 0, &count));
  CHECK(count == 2);

  OK(enfilade_weapon_init(&rifle, sizeof rifle));
  rifle.damage = 10, rifle.rounds = 3;
  OK(enfilade_add_weapon(world, &rifle, sizeof rifle, NULL, 0, &index));
  OK(enfilade_arm(world, &shooter, 1, &index, 1));
  CHECK(await_unit(ENFILADE_UNIT_FIRED).other == victim);
  OK(enfilade_read_strikes(world, &strike, sizeof strike, 1, &count));
  CHECK(count == 1 && strike.unit == shooter && strike.weapon == index && strike.to[0] > 4);
  OK(enfilade_read_damage(world, &damage, sizeof damage, 1, &count));
  CHECK(damage.amount == settings.least_damage && damage.weapon == index);
  OK(enfilade_weapon_status(world, shooter, 0, &weapon, sizeof weapon));
  CHECK(weapon.rounds == 2 && weapon.target == victim);
  OK(enfilade_defences(world, victim, &defences, sizeof defences));
  CHECK(defences.armour == 100 && defences.classes == ENFILADE_CLASS_GROUND);
  OK(enfilade_set_weapons(world, &shooter, 1, ENFILADE_NONE));
  REFUSED(enfilade_weapon_status(world, shooter, 0, &weapon, sizeof weapon), INVALID, "place");
}

static void definitions_reach_the_world_whole(void) {
  const int32_t movers[3] = {0, 1, 2};
  const char *name = "tank", *wrong = "tnak";
  EnfiladeUnitTypes *types;
  EnfiladeMunition munition;
  EnfiladeWeapon weapon;
  EnfiladeUnit tank;
  uint64_t armoured;
  int32_t index;
  begin();
  OK(enfilade_weapon_init(&weapon, sizeof weapon));
  weapon.excludes = 2, weapon.priorities[0] = 8, weapon.priorities[1] = 4, weapon.armour_factor = 0.5;
  weapon.period_jitter = 0.25, weapon.backswing = 0.75, weapon.range_slop = 1.5;
  weapon.linked = weapon.self_destructs = 1;
  weapon.beyond_count = 1, weapon.beyond_distances[0] = 5, weapon.beyond_mover_counts[0] = 2;
  REFUSED(enfilade_add_weapon(world, &weapon, sizeof weapon, movers, 1, &index), INVALID, "at least 2");
  OK(enfilade_add_weapon(world, &weapon, sizeof weapon, movers, 3, &index));
  CHECK(describes("weapon", 0, "\"movers\":[0]},{\"distance\":5.0,\"movers\":[1,2]}"));
  CHECK(describes("weapon", 0,
                  "\"excludes\":2,\"priorities\":[8,4],\"armour_factor\":0.5,\"period_jitter\":0.25,"
                  "\"backswing\":0.75,\"range_slop\":1.5,\"linked\":true,\"self_destructs\":true"));
  OK(enfilade_munition_init(&munition, sizeof munition));
  munition.splash_ring_count = 1, munition.splash_rings[0][0] = 1, munition.splash_excludes = 2;
  munition.splash_shape_origin = ENFILADE_ORIGIN_LAUNCHER_EDGE, munition.splash_shape_to[0] = 6;
  munition.chain_count = 1, munition.chain_mover = 2;
  OK(enfilade_add_munition(world, &munition, sizeof munition, &index));
  CHECK(describes("munition", 0, "\"chain_mover\":2"));
  CHECK(describes("munition", 0,
                  "\"excludes\":2,\"shape\":{\"origin\":\"launcher_edge\",\"line\":[[0.0,0.0],[6.0,0.0]],\"arc\":360.0"));
  CHECK(describes("munition", 1, "null"));

  REFUSED(enfilade_add_unit_types(world, NULL, 0, &wrong, 1, &types), FILE, "tank");
  OK(enfilade_add_unit_types(world, NULL, 0, &name, 1, &types));
  OK(enfilade_unit_type(types, name, &tank, sizeof tank));
  OK(enfilade_unit_class(types, "armoured", &armoured));
  CHECK(tank.classes & armoured && tank.drive == ENFILADE_DRIVE_TRACKED);
  REFUSED(enfilade_unit_type(NULL, name, &tank, sizeof tank), NULL, "types");
  enfilade_unit_types_free(types);
}

static void a_missile_has_a_status_and_attach_points(void) {
  EnfiladeLaunch launch;
  EnfiladeMissileStatus status, listed;
  EnfiladeMissilePose pose;
  EnfiladeId id;
  uint64_t launched;
  begin();
  OK(enfilade_launch_init(&launch, sizeof launch));
  OK(enfilade_mover(world, "Rocket", &launch.mover));
  launch.from[2] = launch.target.point[2] = 5, launch.target.point[0] = 30;
  launch.launch_offset[1] = 3, launch.tag = 9;
  OK(enfilade_launch(world, &launch, sizeof launch, 1, &id));
  run(1);
  OK(enfilade_missile_status(world, id, &status, sizeof status));
  OK(enfilade_read_missiles(world, &listed, sizeof listed, 1, &count));
  OK(enfilade_read_missile_poses(world, 1, &pose, sizeof pose, 1, &count));
  CHECK(!memcmp(&status, &listed, sizeof status) && status.tag == 9 && status.flown > 0);
  CHECK(pose.position[1] - status.position[1] > 2);
  OK(enfilade_mover_name(world, status.mover, text, sizeof text, &count));
  OK(enfilade_counter(world, "launched", &launched));
  CHECK(!strcmp(text, "Rocket") && launched == 1);
  OK(enfilade_reset_counters(world));
  OK(enfilade_counter(world, "launched", &launched));
  CHECK(launched == 0);
  REFUSED(enfilade_counter(world, "lunched", &launched), UNKNOWN_NAME, "lunched");
}

// Gives the tick in which a long flight expires, and how far a body fell in the first.
static uint64_t expiry_under(EnfiladeSettings rules, float *fall) {
  const EnfiladeSettings usual = settings;
  EnfiladeLaunch launch;
  EnfiladeUnit body;
  settings = rules;
  begin();
  settings = usual;
  body = pawn_at(0, 9), body.position[2] = 20;
  const EnfiladeId id = spawn(body);
  OK(enfilade_launch_init(&launch, sizeof launch));
  OK(enfilade_mover(world, "Rocket", &launch.mover));
  launch.from[2] = launch.target.point[2] = 5, launch.target.point[0] = 3000;
  OK(enfilade_launch(world, &launch, sizeof launch, 1, NULL));
  run(1);
  *fall = 20 - status_of(id).position[2];
  while (world_status().missile_count) run(1);
  return world_status().tick;
}

static void the_rules_have_their_effects(void) {
  EnfiladeSettings rules = settings;
  float fall, faster_fall;
  rules.longest_flight = 2;
  CHECK(expiry_under(rules, &fall) == 64);
  rules.gravity *= 2, rules.has_bounds = 1;
  for (int axis = 0; axis < 3; axis++) rules.bounds_low[axis] = -30, rules.bounds_high[axis] = 30;
  rules.bounds_high[0] = 2;
  CHECK(expiry_under(rules, &faster_fall) < 32 && fall > 0 && NEAR(faster_fall / fall, 2));
}

static void a_trigger_sends_a_lift_up(void) {
  const float shaft[6] = {10, 0, 2, 10, 0, 6}, plate[2] = {0, 0};
  EnfiladePlatform platform;
  EnfiladeRumble rumble;
  EnfiladePlatformStatus status;
  EnfiladePlatformPose pose;
  EnfiladeTrigger trigger;
  EnfiladeDeferredAction deferred;
  EnfiladeId lift, id, found;
  begin();
  OK(enfilade_platform_init(&platform, sizeof platform));
  OK(enfilade_rumble_init(&rumble, sizeof rumble));
  platform.tag = 3, rumble.axis[0] = 1, rumble.speed = 8;
  OK(enfilade_add_platform(world, &platform, sizeof platform, shaft, 2, &rumble, sizeof rumble, 1, &lift));
  OK(enfilade_trigger_init(&trigger, sizeof trigger));
  trigger.sensor = ENFILADE_SENSOR_ENTER, trigger.region = ENFILADE_REGION_DISC, trigger.range = 2;
  sprintf(text, "[{\"Apply\": {\"SetActive\": [%llu, true]}}, {\"Defer\": 7}]", (unsigned long long)lift);
  OK(enfilade_add_trigger(world, &trigger, sizeof trigger, "plate", plate, 1, text, &id));
  OK(enfilade_trigger(world, "plate", &found));
  const EnfiladeId pawn = spawn(pawn_at(0, 0));
  CHECK(found == id && await_scenery(ENFILADE_SCENERY_TRIGGER_FIRED).by == pawn);
  OK(enfilade_read_deferred_actions(world, &deferred, sizeof deferred, 1, &count));
  OK(enfilade_is_occupied(world, id, &yes));
  CHECK(count == 1 && deferred.key == 7 && yes);
  CHECK(await_scenery(ENFILADE_SCENERY_PLATFORM_REACHED_END).tag == 3 && world_status().tick < 64);
  OK(enfilade_read_platform_poses(world, 1, &pose, sizeof pose, 1, &count));
  CHECK(pose.id == lift && pose.position[2] == 6 && pose.size[2] == 0.25);

  OK(enfilade_toggle(world, lift));
  OK(enfilade_set_frozen(world, lift, 1));
  OK(enfilade_platform_status(world, lift, &status, sizeof status));
  CHECK(!status.active && status.frozen && status.distance == 4);
  OK(enfilade_remove_platform(world, lift));
  REFUSED(enfilade_set_active(world, lift, 1), NO_SUCH_ENTITY, "platform");
  OK(enfilade_fire(world, id, 0));
  CHECK(await_scenery(ENFILADE_SCENERY_TRIGGER_REFUSED).id == id);
  REFUSED(enfilade_set_actions(world, id, "[{\"Explode\": 1}]"), INVALID, "Explode");
  OK(enfilade_set_actions(world, id, "[{\"Signal\": \"alarm\"}]"));
  CHECK(describes("trigger", id, "alarm"));
  OK(enfilade_remove_trigger(world, id));
  REFUSED(enfilade_trigger(world, "plate", &found), UNKNOWN_NAME, "plate");
}

static void a_vine_grows(void) {
  EnfiladeVine vine;
  EnfiladeId id, listed;
  float points[4][3];
  begin();
  OK(enfilade_vine_init(&vine, sizeof vine));
  vine.start[2] = 5, vine.direction[2] = -1, vine.max_points = 3;
  OK(enfilade_add_vine(world, &vine, sizeof vine, &id));
  CHECK(await_scenery(ENFILADE_SCENERY_VINE_GREW).normal[2] == 1);
  CHECK(await_scenery(ENFILADE_SCENERY_VINE_COMPLETE).id == id);
  OK(enfilade_read_vine_points(world, id, (float *)points, 4, &count));
  CHECK(count == 3 && NEAR(points[2][2], 1.1));
  OK(enfilade_read_vines(world, &listed, 1, &count));
  OK(enfilade_remove_vine(world, listed));
  REFUSED(enfilade_read_vine_points(world, id, NULL, 0, &count), NO_SUCH_ENTITY, "vine");
}

static void a_scripted_pawn_is_animated_and_followed(void) {
  const EnfiladeTarget gate = {0, {4, 0, 1}, ENFILADE_KIND_POINT};
  EnfiladeAnimation animation;
  EnfiladePacket packet;
  begin();
  EnfiladeUnit unit = pawn_at(0, 0), ghost = pawn_at(0, 9);
  OK(enfilade_controller(world, "scripted", &unit.controller));
  OK(enfilade_controller(world, "remote", &ghost.controller));
  unit.packet_interval = 0.25, ghost.collides = 0;
  const EnfiladeId id = spawn(unit), follower = spawn(ghost);
  OK(enfilade_set_nodes(world, "Gate", &gate, 1));
  REFUSED(enfilade_add_script(world, "errand", "dance"), FILE, "dance");
  OK(enfilade_add_script(world, "errand", "gotoactor Gate"));
  OK(enfilade_order(world, &id, 1, "script", NULL, 0, 0, NULL, "errand"));
  OK(enfilade_add_agent(world, "{\"name\": \"elf\", \"clips\": {\"aim\": {\"length\": 1}, \"wave\": {\"length\": 9}},"
                               "\"inputs\": {\"armed\": {\"clip\": \"aim\", \"channel\": 1}}}"));
  OK(enfilade_set_agents(world, &id, 1, "elf"));
  OK(enfilade_set_input(world, id, "armed", 1));
  OK(enfilade_play(world, id, "wave", 2, 0.5));
  run(16);
  OK(enfilade_read_animations(world, &animation, sizeof animation, 1, &count));
  CHECK(animation.activity == ENFILADE_ACTIVITY_WALK && animation.channel_clips[0] == 0);
  CHECK(animation.channel_clips[1] == 1 && animation.channel_alphas[1] == 0.5);
  for (int tick = 0; tick < 128; tick++) {
    run(1);
    OK(enfilade_read_packets(world, &packet, sizeof packet, 1, &count));
    OK(enfilade_deliver(world, &follower, &packet, sizeof packet, count));
  }
  CHECK(status_of(id).position[0] > 3 && NEAR(status_of(follower).position[0], status_of(id).position[0]));
}

static void json_is_applied_or_refused(void) {
  const char *ball = "{\"AddSolid\": {\"form\": {\"Sphere\": {\"centre\": [0, 0, 0], \"radius\": 2}},"
                     "\"surface\": \"ice\", \"tag\": 0, \"%s\": true}}";
  EnfiladeSolid solid;
  uint64_t id;
  begin();
  sprintf(text, ball, "block");
  REFUSED(enfilade_apply(world, text, &id), INVALID, "block");
  sprintf(text, ball, "blocks");
  OK(enfilade_apply(world, text, &id));
  OK(enfilade_solid(world, id, &solid, sizeof solid));
  CHECK(solid.form == ENFILADE_FORM_SPHERE && solid.radius == 2 && solid.blocks);
  REFUSED(enfilade_apply(world, "{\"Wake\": 0}", NULL), INVALID, "an id");
  REFUSED(enfilade_apply(world, "{\"SetWaterLevel\": 1e39}", NULL), INVALID, "inf");
  REFUSED(enfilade_apply(world, "{", NULL), INVALID, "column 1");
  REFUSED(enfilade_apply(world, NULL, NULL), NULL, "command");
}

static void a_replay_plays_and_seeks(void) {
  EnfiladeWorld *playback;
  EnfiladeId unit;
  uint64_t middle, last, hash;
  uint8_t *bytes;
  size_t length;
  enfilade_world_free(world);
  OK(enfilade_world_from_scenario(&settings, sizeof settings, "squads", NULL, 0, &world));
  REFUSED(enfilade_read_group(world, "nobody", NULL, 0, &count), UNKNOWN_NAME, "nobody");
  OK(enfilade_read_group(world, "red-tank", &unit, 1, &count));
  OK(enfilade_start_recording(world, 4));
  run(8);
  OK(enfilade_state_hash(world, &middle));
  OK(enfilade_remove_units(world, &unit, 1));
  run(8);
  OK(enfilade_state_hash(world, &last));
  OK(enfilade_replay(world, &bytes, &length));
  REFUSED(enfilade_world_from_replay(&settings, sizeof settings, bytes, length / 2, &playback), SAVE, "");
  OK(enfilade_world_from_replay(&settings, sizeof settings, bytes, length, &playback));
  enfilade_save_free(bytes, length);
  OK(enfilade_stop_recording(world));
  REFUSED(enfilade_replay(world, &bytes, &length), INVALID, "record");
  REFUSED(enfilade_seek(world, 0), INVALID, "replay");

  enfilade_world_free(world);
  world = playback;
  run((int)world_status().last_tick);
  OK(enfilade_state_hash(world, &hash));
  CHECK(hash == last);
  REFUSED(enfilade_step(world), INVALID, "16");
  OK(enfilade_seek(world, 8));
  OK(enfilade_state_hash(world, &hash));
  CHECK(hash == middle);
  REFUSED(enfilade_remove_units(world, &unit, 1), INVALID, "plays a replay");
}

int main(void) {
  OK(enfilade_settings_init(&settings, sizeof settings));
  settings.threads = 1, settings.least_damage = 2;
  settings.terrain_columns = settings.terrain_rows = 2;
  settings.terrain_origin[0] = settings.terrain_origin[1] = -32;
  settings.terrain_spacing = 64;
  routes_go_round_paint_solids_and_water();
  a_pawn_shows_its_order_and_takes_a_queued_one();
  a_winged_body_banks();
  a_rifle_strikes_for_the_least_damage();
  definitions_reach_the_world_whole();
  a_missile_has_a_status_and_attach_points();
  the_rules_have_their_effects();
  a_trigger_sends_a_lift_up();
  a_vine_grows();
  a_scripted_pawn_is_animated_and_followed();
  json_is_applied_or_refused();
  a_replay_plays_and_seeks();
  enfilade_world_free(world);
  return 0;
}
