// A small whole game with no window. Red builds a bunker, marches through a choke, takes Blue's base
// and holds it. Blue raids the bunker meanwhile. It prints what examples/skirmish.rs does.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "enfilade.h"

enum { RED, BLUE };
enum { SECOND = 32, CORNER = -40, POINTS = 81, MOST_UNITS = 64, MOST_EVENTS = 256 };

typedef enum { MARCHING, ATTACKING, HOLDING } Plan;

// All of the game that is not in the world. It is rolled back with that.
typedef struct {
  Plan plan;
  EnfiladeId selection[MOST_UNITS], bunker;
  size_t selected;
  char log[256];
  int logged;
} Player;

// What a renderer would be given.
typedef struct {
  EnfiladeUnitPose poses[MOST_UNITS];
  size_t pose_count;
  uint8_t fog[POINTS][POINTS];
} Frame;

static void check(EnfiladeStatus status) {
  if (status != ENFILADE_OK) {
    fprintf(stderr, "%s\n", enfilade_error_message());
    exit(1);
  }
}

static EnfiladeWorldStatus status_of(const EnfiladeWorld *world) {
  EnfiladeWorldStatus status;
  check(enfilade_world_status(world, &status, sizeof status));
  return status;
}

// A wall runs from south to north, with one gap.
static EnfiladeWorld *make_map(void) {
  const float heights[3][3] = {{0}}, walls[2][4] = {{-1, -40, 1, -3}, {-1, 3, 1, 40}};
  EnfiladeSettings settings;
  EnfiladeWorld *world;
  check(enfilade_settings_init(&settings, sizeof settings));
  settings.terrain_columns = settings.terrain_rows = 3;
  settings.terrain_origin[0] = settings.terrain_origin[1] = CORNER;
  settings.terrain_spacing = -CORNER;
  check(enfilade_world_new(&settings, sizeof settings, NULL, 0, heights[0], &world));
  for (int wall = 0; wall < 2; wall++) {
    check(enfilade_paint(world, ENFILADE_REGION_RECTANGLE, walls[wall], 2, 0,
                         ENFILADE_SURFACE_BLOCKED));
  }
  return world;
}

static void rank(EnfiladeWorld *world, const EnfiladeUnitTypes *types, const char *name, int team,
                 float x, float y, int count, EnfiladeId *ids) {
  EnfiladeUnit unit;
  check(enfilade_unit_type(types, name, &unit, sizeof unit));
  unit.team = team;
  unit.position[0] = x;
  for (int file = 0; file < count; file++) {
    unit.position[1] = y + 2 * (float)file;
    check(enfilade_spawn(world, &unit, sizeof unit, 1, ids ? &ids[file] : NULL));
  }
}

// Units that have died may stay in a selection. It gives how many took the order.
static size_t command(EnfiladeWorld *world, const Player *player, const char *name,
                      const float *point, const char *text) {
  size_t ordered;
  check(enfilade_order_selection(world, player->selection, player->selected, name, point,
                                 point ? 1 : 0, 0, NULL, text, 0, &ordered));
  return ordered;
}

static void set_up(EnfiladeWorld *world, Player *player) {
  const float raid[2] = {-20, -22}, beyond_the_choke[2] = {10, 0};
  EnfiladeUnitTypes *types;
  EnfiladeId raiders[4];
  check(enfilade_add_unit_types(world, NULL, 0, NULL, 0, &types));
  rank(world, types, "rifleman", RED, -20, -9, 10, NULL);
  rank(world, types, "tank", RED, -23, -3, 4, NULL);
  rank(world, types, "lancer", RED, -26, -1, 2, NULL);
  rank(world, types, "swordsman", BLUE, 24, 6, 3, NULL);
  rank(world, types, "rifleman", BLUE, 26, 4, 5, NULL);
  rank(world, types, "depot", BLUE, 31, 9, 1, NULL);
  rank(world, types, "gunship", BLUE, 30, -34, 4, raiders);
  rank(world, types, "bunker", RED, -20, -28, 1, &player->bunker);
  enfilade_unit_types_free(types);
  check(enfilade_order(world, raiders, 4, "attack_move", raid, 1, 0, NULL, NULL));

  // A drag of the mouse over the army.
  check(enfilade_units_within(world, -22, 0, 12, player->selection, MOST_UNITS, &player->selected));
  command(world, player, "march", beyond_the_choke, "box");
}

static void note(Player *player, const EnfiladeWorld *world, const char *text) {
  player->logged += snprintf(player->log + player->logged, sizeof player->log - (size_t)player->logged,
                             "%" PRIu64 " s: %s\n", status_of(world).tick / SECOND, text);
}

static int is_busy(const Player *player, const EnfiladeWorld *world) {
  for (size_t index = 0; index < player->selected; index++) {
    EnfiladeUnitStatus unit;
    if (enfilade_unit_status(world, player->selection[index], &unit, sizeof unit) == ENFILADE_OK &&
        unit.order[0]) {
      return 1;
    }
  }
  return 0;
}

// Runs one tick, and answers what happened in it.
static void play(Player *player, EnfiladeWorld *world) {
  const float base[2] = {28, 9};
  EnfiladeUnitEvent events[MOST_EVENTS];
  size_t count;
  char text[64];
  check(enfilade_step(world));
  check(enfilade_read_unit_events(world, events, sizeof events[0], MOST_EVENTS, &count));
  for (size_t index = 0; index < count && index < MOST_EVENTS; index++) {
    if (events[index].kind == ENFILADE_UNIT_DIED && events[index].unit == player->bunker) {
      note(player, world, "the bunker is lost");
    }
  }
  if (player->plan == HOLDING || is_busy(player, world)) {
    return;
  }
  if (player->plan == MARCHING) {
    player->plan = ATTACKING;
    sprintf(text, "%zu units are Attacking", command(world, player, "attack_move", base, NULL));
  } else {
    player->plan = HOLDING;
    sprintf(text, "%zu units are Holding", command(world, player, "hold", NULL, NULL));
  }
  note(player, world, text);
}

static void draw(const EnfiladeWorld *world, Frame *frame) {
  size_t count;
  check(enfilade_read_fog(world, RED, CORNER, CORNER, POINTS, POINTS, (uint8_t *)frame->fog));
  check(enfilade_read_unit_poses(world, 1, frame->poses, sizeof frame->poses[0], MOST_UNITS, &count));
  frame->pose_count = 0;
  for (size_t index = 0; index < count; index++) {
    uint32_t is_seen;
    check(enfilade_sees(world, RED, frame->poses[index].id, &is_seen));
    if (is_seen) {
      frame->poses[frame->pose_count++] = frame->poses[index];
    }
  }
}

// Plays on to a tick, draws each, and gives the last one's hash.
static uint64_t play_until(uint64_t tick, Player *player, EnfiladeWorld *world, Frame *frame) {
  uint64_t hash;
  while (status_of(world).tick < tick) {
    play(player, world);
    draw(world, frame);
  }
  check(enfilade_state_hash(world, &hash));
  return hash;
}

int main(void) {
  static Player player;
  static Frame frame;
  EnfiladeCheckpoint *checkpoint = NULL;
  EnfiladeWorld *world = make_map();
  set_up(world, &player);
  play_until(22 * SECOND, &player, world, &frame);

  // In the thick of it, go back ten seconds and play them again.
  const Player earlier = player;
  check(enfilade_checkpoint(world, &checkpoint));
  const uint64_t first = play_until(32 * SECOND, &player, world, &frame);
  check(enfilade_restore(world, checkpoint));
  player = earlier;
  if (play_until(32 * SECOND, &player, world, &frame) != first) {
    fputs("the rollback went otherwise\n", stderr);
    return 1;
  }

  const uint64_t hash = play_until(60 * SECOND, &player, world, &frame);
  fputs(player.log, stdout);
  for (int row = POINTS - 1; row >= 0; row -= 4) {
    for (int column = 0; column < POINTS; column += 2) {
      putchar("#. "[frame.fog[row][column]]);
    }
    putchar('\n');
  }
  printf("Red sees %zu of %" PRIu32 " units. The hash is %016" PRIx64 ".\n", frame.pose_count,
         status_of(world).unit_count, hash);
  enfilade_checkpoint_free(checkpoint);
  enfilade_world_free(world);
  return 0;
}
