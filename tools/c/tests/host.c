// Tests what a host may do to the library on Linux: change the floating-point mode, give it a small
// stack, and count on its threads being gone. The argument is a catalog.

#define _GNU_SOURCE
#include <dirent.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>

#include "check.h"

enum { SIDE = 8, SCENES = 8, TICKS = 8 };

static const char *catalog;

// The hash of a world of the host's own, and then of each scene.
typedef struct {
  uint64_t of[1 + SCENES];
} Hashes;

static EnfiladeSettings default_settings(uint32_t threads) {
  EnfiladeSettings settings;
  OK(enfilade_settings_init(&settings, sizeof settings));
  settings.threads = threads;
  return settings;
}

// Steps, reads, rolls back, saves and loads. It frees the world, and gives the last hash.
static uint64_t exercise(EnfiladeWorld *world) {
  const EnfiladeSettings settings = default_settings(1);
  EnfiladeCheckpoint *checkpoint = NULL;
  EnfiladeUnitStatus unit;
  EnfiladeUnitPose unit_pose;
  EnfiladeMissilePose missile_pose;
  EnfiladeTrace trace;
  EnfiladeHit hit;
  uint8_t *save;
  size_t count, length;
  uint64_t hash;
  for (int tick = 0; tick < TICKS; tick++) {
    OK(enfilade_step(world));
  }
  OK(enfilade_checkpoint(world, &checkpoint));
  OK(enfilade_step(world));
  OK(enfilade_read_units(world, &unit, sizeof unit, 1, &count));
  OK(enfilade_read_unit_poses(world, 0.3f, &unit_pose, sizeof unit_pose, 1, &count));
  OK(enfilade_read_missile_poses(world, 0.3f, &missile_pose, sizeof missile_pose, 1, &count));
  OK(enfilade_trace_init(&trace, sizeof trace));
  trace.from[2] = 9.1f;
  trace.to[0] = 3.3f;
  OK(enfilade_trace(world, &trace, sizeof trace, 1, &hit, sizeof hit));
  OK(enfilade_restore(world, checkpoint));
  enfilade_checkpoint_free(checkpoint);
  OK(enfilade_save(world, &save, &length));
  enfilade_world_free(world);

  OK(enfilade_world_load(&settings, sizeof settings, save, length, &world));
  enfilade_save_free(save, length);
  OK(enfilade_step(world));
  OK(enfilade_state_hash(world, &hash));
  enfilade_world_free(world);
  return hash;
}

static EnfiladeWorld *own_world(void) {
  static const float heights[SIDE * SIDE] = {0.1f, 0.7f, 0.3f, 1.0e-40f, 0.9f};
  EnfiladeSettings settings = default_settings(1);
  settings.terrain_columns = settings.terrain_rows = SIDE;
  settings.terrain_spacing = 1.1f;
  EnfiladeWorld *world;
  OK(enfilade_world_new(&settings, sizeof settings, &catalog, 1, heights, &world));

  EnfiladeUnit unit;
  EnfiladeLaunch launch;
  OK(enfilade_unit_init(&unit, sizeof unit));
  OK(enfilade_launch_init(&launch, sizeof launch));
  unit.position[0] = 5.3f;
  unit.radius = 0.3f;
  OK(enfilade_spawn(world, &unit, sizeof unit, 1, &launch.target.id));
  launch.target.kind = ENFILADE_KIND_UNIT;
  launch.mover = 0;
  OK(enfilade_launch(world, &launch, sizeof launch, 1, NULL));
  // The binding compares this with 0 before the library sees it.
  unit.hover = NAN;
  REFUSED(enfilade_spawn(world, &unit, sizeof unit, 1, NULL), INVALID, "hover");
  return world;
}

// It does no arithmetic of its own, so that it can run with every exception unmasked.
// JSON is parsed by recursion, and a trigger can add a trigger. It gives the status.
static EnfiladeStatus apply_nested_triggers(int depth) {
  static char text[16384];
  const EnfiladeSettings settings = default_settings(1);
  EnfiladeWorld *world;
  text[0] = 0;
  for (int level = 0; level < depth; level++) {
    strcat(text, "{\"AddTrigger\": {\"name\": \"a\", \"sensor\": \"None\", \"only_pawns\": false, "
                 "\"once\": false, \"cool_down\": 0, \"tag\": 0, \"actions\": [{\"Apply\": ");
  }
  strcat(text, "{\"SetWaterLevel\": null}");
  for (int level = 0; level < depth; level++) strcat(text, "}]}}");
  OK(enfilade_world_new(&settings, sizeof settings, NULL, 0, NULL, &world));
  const EnfiladeStatus status = enfilade_apply(world, text, NULL);
  enfilade_world_free(world);
  return status;
}

static void *run_everything(void *hashes) {
  const char *scenes[SCENES] = {"battle",    "missile-storm", "ice-rink", "crowd",
                                "platforms", "patrol",        "vines",    "squads"};
  uint64_t *hash = ((Hashes *)hashes)->of;
  *hash++ = exercise(own_world());
  OK(apply_nested_triggers(8));
  REFUSED(apply_nested_triggers(9), INVALID, "trigger");
  REFUSED(apply_nested_triggers(31), INVALID, "nested");
  REFUSED(apply_nested_triggers(99), INVALID, "recursion");
  for (int scene = 0; scene < SCENES; scene++) {
    EnfiladeSettings settings = default_settings(1);
    EnfiladeWorld *world;
    settings.scale = 0.004;
    OK(enfilade_world_from_scenario(&settings, sizeof settings, scenes[scene], NULL, 0, &world));
    *hash++ = exercise(world);
  }
  return NULL;
}

static void no_floating_point_mode_matters(const Hashes *expected) {
  const int modes[][2] = {{FE_UPWARD, 0}, {FE_TOWARDZERO, FE_ALL_EXCEPT}};
  for (size_t index = 0; index < sizeof modes / sizeof modes[0]; index++) {
    Hashes found;
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(modes[index][0]);
    // Most AArch64 cores cannot trap.
    feenableexcept(modes[index][1]);
    fenv_t before, after;
    fegetenv(&before);
    run_everything(&found);
    fegetenv(&after);
    fesetenv(FE_DFL_ENV);
    CHECK(!memcmp(&found, expected, sizeof found));
#ifdef __x86_64__
    CHECK(after.__mxcsr == before.__mxcsr);
#else
    CHECK(after.__fpcr == before.__fpcr);
#endif
  }
}

static void everything_runs_in_128_kb_of_stack(const Hashes *expected) {
  Hashes found;
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 128 << 10));
  CHECK(!pthread_create(&thread, &attributes, run_everything, &found));
  CHECK(!pthread_join(thread, NULL) && !memcmp(&found, expected, sizeof found));
  pthread_attr_destroy(&attributes);
}

// The kernel lists a thread for a moment after it has been joined, but marks it as exiting.
static int is_running(const char *task) {
  const unsigned exiting = 4;
  char path[300], line[512];
  unsigned flags = exiting;
  snprintf(path, sizeof path, "/proc/self/task/%s/stat", task);
  FILE *file = fopen(path, "r");
  if (file) {
    if (fgets(line, sizeof line, file)) {
      CHECK(sscanf(strrchr(line, ')'), ") %*c %*d %*d %*d %*d %*d %u", &flags) == 1);
    }
    fclose(file);
  }
  return !(flags & exiting);
}

static int running_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  CHECK(tasks);
  for (struct dirent *task; (task = readdir(tasks));) {
    count += task->d_name[0] != '.' && is_running(task->d_name);
  }
  closedir(tasks);
  return count;
}

static void freeing_a_world_ends_its_threads(void) {
  // A tick is shared out only if there are several shards of units.
  static EnfiladeUnit units[3 * 4096];
  const size_t count = sizeof units / sizeof units[0];
  for (size_t index = 0; index < count; index++) {
    OK(enfilade_unit_init(&units[index], sizeof units[0]));
    units[index].velocity[0] = 1;
  }
  for (int round = 0; round < 20; round++) {
    const EnfiladeSettings settings = default_settings(4);
    EnfiladeWorld *world;
    OK(enfilade_world_new(&settings, sizeof settings, NULL, 0, NULL, &world));
    OK(enfilade_spawn(world, units, sizeof units[0], count, NULL));
    OK(enfilade_step(world));
    CHECK(running_threads() > 1);
    enfilade_world_free(world);
    CHECK(running_threads() == 1);
  }
}

int main(int count, char **arguments) {
  Hashes expected;
  CHECK(count == 2);
  catalog = arguments[1];
  run_everything(&expected);
  freeing_a_world_ends_its_threads();
  no_floating_point_mode_matters(&expected);
  everything_runs_in_128_kb_of_stack(&expected);
  return 0;
}
