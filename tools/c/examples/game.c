// A game's whole loop. The game owns four raiders and their health. The world owns a tank, which
// drives up and fires by itself, and the game calls in an air strike. Then it rolls back and saves.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "enfilade.h"

enum { RAIDERS = 4, TICKS = 128, ROOM = 64 };

static void must(EnfiladeStatus status) {
  if (status != ENFILADE_OK) {
    fprintf(stderr, "error: %s\n", enfilade_error_message());
    exit(EXIT_FAILURE);
  }
}

typedef struct Game {
  EnfiladeId raiders[RAIDERS];
  float health[RAIDERS];
  int32_t mortar, shell;
  size_t endings, drawn;
} Game;

static void set_up(EnfiladeWorld *world, Game *game) {
  EnfiladeMunition shell;
  must(enfilade_munition_init(&shell, sizeof shell));
  shell.leads = 1;
  shell.splash_ring_count = 1;
  shell.splash_rings[0][0] = 2.5f;
  shell.splash_rings[0][1] = 0.5f;
  must(enfilade_add_munition(world, &shell, sizeof shell, &game->shell));
  must(enfilade_mover(world, "Mortar", &game->mortar));

  int32_t rocket;
  EnfiladeWeapon gun;
  EnfiladeUnit tank;
  EnfiladeId tank_id;
  must(enfilade_mover(world, "Rocket", &rocket));
  must(enfilade_weapon_init(&gun, sizeof gun));
  gun.range = 15;
  gun.damage = 10;
  must(enfilade_unit_init(&tank, sizeof tank));
  tank.radius = 0.5f;
  tank.team = 0;
  must(enfilade_add_weapon(world, &gun, sizeof gun, &rocket, 1, &tank.weapon));
  must(enfilade_controller(world, "ai", &tank.controller));
  must(enfilade_spawn(world, &tank, sizeof tank, 1, &tank_id));
  const float goal[2] = {6, 0};
  must(enfilade_order(world, &tank_id, 1, "go_to", goal, 1, 0, NULL, NULL));

  EnfiladeUnit raiders[RAIDERS];
  for (int index = 0; index < RAIDERS; index++) {
    must(enfilade_unit_init(&raiders[index], sizeof raiders[index]));
    raiders[index].position[0] = 16;
    raiders[index].radius = 0.5f;
    raiders[index].team = 1;
    raiders[index].tag = (uint64_t)index;
    game->health[index] = 100;
  }
  must(enfilade_spawn(world, raiders, sizeof raiders[0], RAIDERS, game->raiders));
}

static void call_air_strike(EnfiladeWorld *world, const Game *game) {
  EnfiladeLaunch shells[RAIDERS];
  for (int index = 0; index < RAIDERS; index++) {
    must(enfilade_launch_init(&shells[index], sizeof shells[index]));
    shells[index].from[2] = 10;
    shells[index].target.kind = ENFILADE_KIND_UNIT;
    shells[index].target.id = game->raiders[index];
    shells[index].mover = game->mortar;
    shells[index].munition = game->shell;
    shells[index].team = 0;
    shells[index].damage = 20;
  }
  must(enfilade_launch(world, shells, sizeof shells[0], RAIDERS, NULL));
}

static void play_tick(EnfiladeWorld *world, Game *game) {
  uint64_t tick;
  must(enfilade_tick(world, &tick));
  float places[RAIDERS][3];
  for (int index = 0; index < RAIDERS; index++) {
    places[index][0] = 16 - (float)tick / 64;
    places[index][1] = 2 * (float)index;
    places[index][2] = 1;
  }
  must(enfilade_move_units(world, game->raiders, places[0], RAIDERS));
  if (tick == 8) {
    call_air_strike(world, game);
  }
  must(enfilade_step(world));

  size_t count;
  EnfiladeDamage damage[ROOM];
  must(enfilade_read_damage(world, damage, sizeof damage[0], ROOM, &count));
  for (size_t index = 0; index < count && index < ROOM; index++) {
    game->health[damage[index].unit_tag] -= damage[index].amount;
  }
  EnfiladeEvent events[ROOM];
  must(enfilade_read_events(world, events, sizeof events[0], ROOM, &count));
  for (size_t index = 0; index < count && index < ROOM; index++) {
    game->endings += events[index].kind == ENFILADE_EVENT_ENDED;
  }
  EnfiladeMissilePose poses[ROOM];
  must(enfilade_read_missile_poses(world, 0.5f, poses, sizeof poses[0], ROOM, &count));
  game->drawn += count;
}

// The game is passed by value, so that each call starts from the same one.
static uint64_t play(const char *title, EnfiladeWorld *world, Game game) {
  uint64_t hash;
  for (int tick = 0; tick < TICKS; tick++) {
    play_tick(world, &game);
  }
  must(enfilade_state_hash(world, &hash));
  printf("%-12s %016" PRIx64 ": %zu missiles ended, %zu were drawn, and the first raider has %g\n",
         title, hash, game.endings, game.drawn, game.health[0]);
  return hash;
}

int main(void) {
  const float heights[2][2] = {{0, 0}, {0, 1}};
  EnfiladeSettings settings;
  EnfiladeWorld *world, *loaded;
  must(enfilade_settings_init(&settings, sizeof settings));
  settings.seed = 7;
  settings.terrain_columns = settings.terrain_rows = 2;
  settings.terrain_origin[0] = settings.terrain_origin[1] = -32;
  settings.terrain_spacing = 64;
  must(enfilade_world_new(&settings, sizeof settings, NULL, 0, heights[0], &world));
  Game game = {0};
  set_up(world, &game);

  EnfiladeCheckpoint *start = NULL;
  uint8_t *save;
  size_t length;
  must(enfilade_checkpoint(world, &start));
  must(enfilade_save(world, &save, &length));
  const uint64_t first = play("played", world, game);
  must(enfilade_restore(world, start));
  const uint64_t again = play("rolled back", world, game);
  must(enfilade_world_load(&settings, sizeof settings, save, length, &loaded));
  const uint64_t resumed = play("loaded", loaded, game);

  enfilade_save_free(save, length);
  enfilade_checkpoint_free(start);
  enfilade_world_free(loaded);
  enfilade_world_free(world);
  return first == again && first == resumed ? EXIT_SUCCESS : EXIT_FAILURE;
}
