/* freeze SCENARIO: loads a scenario and writes its scene to standard output, for replay. */
#include "frozen_scene.h"
#include "scenario/scenario.h"

int main(int argc, char **argv) {
    Failure failure = {0};
    Scenario *scenario = argc == 2 ? scenario_load(argv[1], NULL, 0, &failure) : NULL;
    if (!scenario) {
        fprintf(stderr, "%s\n", argc == 2 ? failure.text : "usage: freeze SCENARIO");
        return 2;
    }
    bool written = frozen_scene_write(stdout, &scenario->scene, scenario->frames);
    scenario_free(scenario);
    return written ? 0 : 2;
}
