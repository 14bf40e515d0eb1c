/* bench-ENGINE SCENARIO THREADS [PATH=VALUE...]
 * Prints the milliseconds that a frame took, loading aside, and the mean height at which the
 * dynamic bodies end, which shows whether two engines did the same work. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_OVERRIDES = 16 };

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double mean_height(const phys2d_scene *scene) {
    double sum = 0, count = 0;
    for (int32_t i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].type != PHYS2D_DYNAMIC) continue;
        sum += driver_position(i).y;
        count++;
    }
    return sum / count;
}

static bool measure(const Scenario *scenario, int32_t threads, Failure *failure) {
    if (!driver_load(scenario, threads, failure)) return false;
    double start = milliseconds();
    for (int32_t frame = 0; frame < scenario->frames; frame++)
        if (!driver_step(&scenario->scene, failure)) return false;
    double elapsed = milliseconds() - start;
    printf("%.6f %.4f\n", elapsed / scenario->frames, mean_height(&scenario->scene));
    return true;
}

static Scenario *load(int argc, char **argv, Failure *failure) {
    Override overrides[MAX_OVERRIDES];
    size_t count = 0;
    for (; (int)count + 3 < argc && count < MAX_OVERRIDES; count++) {
        char *path = argv[count + 3], *equals = strchr(path, '=');
        if (!equals) break;
        *equals = '\0';
        overrides[count] = (Override){path, equals + 1};
    }
    if ((int)count + 3 == argc) return scenario_load(argv[1], overrides, count, failure);
    fail(failure, "usage: %s SCENARIO THREADS [PATH=VALUE...]", argv[0]);
    return NULL;
}

int main(int argc, char **argv) {
    Failure failure = {0};
    Scenario *scenario = load(argc, argv, &failure);
    if (scenario && measure(scenario, (int32_t)strtol(argv[2], NULL, 10), &failure)) return 0;
    fprintf(stderr, "%s\n", failure.text);
    return 2;
}
