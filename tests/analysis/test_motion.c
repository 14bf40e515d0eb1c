#include "analysis/planted.h"
#include "support/suite.h"

#include <math.h>

#define BOX "'shape': {'type': 'box', 'size': [0.6, 0.8]}" /* reaches 0.5 from its centre */
#define TWO_BOXES(more) "{'frames': 120, 'bodies': [{" BOX "}, {'position': [3, 0], " BOX more "}]}"

static Measures measure(const char *json, Plant *plant) {
    return planted_measures(planted_scenario(json), plant, (Sampling){0});
}

START_TEST(a_slow_creep_is_drift_and_not_jitter) {
    Measures measures = measure(TWO_BOXES(", 'velocity': [0.0003, 0.0004]"), NULL);
    ck_assert_double_eq_tol(measures.of[MEASURE_DRIFT].value, 0.0005, 1e-12);
    ck_assert_int_eq(measures.of[MEASURE_DRIFT].body, 1);
    ck_assert_double_eq_tol(measures.of[MEASURE_DISPLACEMENT].value, 0.001, 1e-12);
    ck_assert_double_lt(measures.of[MEASURE_JITTER].value, 1e-12);
}
END_TEST

static void buzz(int body, int frame, phys2d_body_state *state) {
    if (body == 1) state->y = 0.001 * (frame % 2) * (frame == 91 ? 2 : 1);
}

START_TEST(a_buzz_is_jitter_and_not_drift) {
    Measures measures = measure(TWO_BOXES(""), buzz);
    ck_assert_double_eq_tol(measures.of[MEASURE_JITTER].value, 0.062, 1e-9);
    ck_assert_int_eq(measures.of[MEASURE_JITTER].body, 1);
    ck_assert_int_eq(measures.of[MEASURE_JITTER].frame, 92);
    ck_assert_double_eq(measures.of[MEASURE_DRIFT].value, 0);
    ck_assert_int_eq(measures.of[MEASURE_DRIFT].body, PHYS2D_NONE);
    ck_assert_ptr_nonnull(measures.of[MEASURE_SETTLE_FRAME].null_reason);
}
END_TEST

START_TEST(sparse_samples_hide_a_buzz_and_say_so) {
    Measures measures =
        planted_measures(planted_scenario(TWO_BOXES("")), buzz, (Sampling){.every = 2});
    ck_assert_double_eq(measures.of[MEASURE_JITTER].value, 0);
    ck_assert(has_note(&measures, "2 frames apart"));
    measures = planted_measures(planted_scenario(TWO_BOXES("")), buzz, (Sampling){.every = 60});
    ck_assert_ptr_nonnull(measures.of[MEASURE_JITTER].null_reason);
}
END_TEST

static void rock(int body, int frame, phys2d_body_state *state) {
    if (body == 0) state->angle = 0.002 * (frame % 2);
}

START_TEST(rocking_is_jitter) {
    ck_assert_double_eq_tol(measure(TWO_BOXES(""), rock).of[MEASURE_JITTER].value, 0.06, 1e-9);
}
END_TEST

START_TEST(a_steady_spin_is_no_jitter_however_it_is_written) {
    const Scenario *slow = planted_scenario(TWO_BOXES(", 'angular_velocity': 20"));
    Measures measures =
        planted_measures(slow, NULL, (Sampling){.wrapped = true, .no_velocities = true});
    ck_assert_double_lt(measures.of[MEASURE_JITTER].value, 1e-9);
    const Scenario *fast = planted_scenario(
        "{'frames': 60, 'bodies': [{'id': 'top', 'angular_velocity': 300, " BOX "}],"
        " 'expect': {'states': [{'frame': 60, 'body': 'top', 'angle': [299.9, 300.1]}]}}");
    ck_assert_uint_eq(planted_measures(fast, NULL, (Sampling){.wrapped = true}).states_missed, 0);
    ck_assert_uint_eq(planted_measures(fast, NULL, (Sampling){0}).states_missed, 0);
}
END_TEST

static void stop_and_sleep(int body, int frame, phys2d_body_state *state) {
    if (body == 1 && frame >= 30)
        *state = (phys2d_body_state){3.5, .sleeping = frame >= 50, .alive = true};
}

START_TEST(settling_is_found_with_or_without_velocities) {
    const Scenario *scenario = planted_scenario(TWO_BOXES(", 'velocity': [1, 0]"));
    for (int bare = 0; bare < 2; bare++) {
        Measures measures =
            planted_measures(scenario, stop_and_sleep, (Sampling){.no_velocities = bare});
        ck_assert_ptr_null(measures.of[MEASURE_SETTLE_FRAME].null_reason);
        ck_assert_double_eq(measures.of[MEASURE_SETTLE_FRAME].value, 30);
        ck_assert_int_eq(measures.of[MEASURE_SETTLE_FRAME].body, 1);
        ck_assert(has_note(&measures, "sleep from frame 50"));
    }
}
END_TEST

static void fall(int body, int frame, phys2d_body_state *state) {
    (void)body;
    state->vy = -10 * frame * PLANTED_DT;
    state->y = -state->vy * state->vy / 20;
}

/* Body 1 loses its 4 J at frame 10 and is given 1 J at frame 20. */
static void fall_and_kick(int body, int frame, phys2d_body_state *state) {
    fall(body, frame, state);
    if (body == 1) state->vx = frame < 10 ? 2 : frame < 20 ? 0 : 1;
}

#define FALLERS(top, more)                                                                         \
    "{'gravity': [0, -10], 'frames': 40, " top " 'bodies': [{" BOX more "},"                       \
    " {'id': 'b', 'mass': 2, 'position': [3, 0], " BOX "}]}"

START_TEST(energy_gain_is_the_rise_above_the_earlier_minimum) {
    ck_assert_double_lt(measure(FALLERS("", ", 'spawn': 7"), fall).of[MEASURE_ENERGY_GAIN].value,
                        1e-9);
    Measure gain = measure(FALLERS("", ""), fall_and_kick).of[MEASURE_ENERGY_GAIN];
    ck_assert_double_eq_tol(gain.value, 1, 1e-9);
    ck_assert_int_eq(gain.body, 1);
}
END_TEST

static void leave_one_out(int body, int frame, phys2d_body_state *state) {
    fall(body, frame, state);
    state->alive = body == 0;
}

START_TEST(energy_gain_is_null_where_it_cannot_be_decided) {
    const char *const driven[] = {
        FALLERS("'actions': [{'frame': 3, 'body': 'b', 'impulse': [1, 0]}],", ""),
        FALLERS("'joints': [{'type': 'revolute', 'b': 'b', 'anchor': [3, 0],"
                " 'motor': {'speed': 1, 'max_torque': 1}}],",
                ""),
        FALLERS("", ", 'type': 'kinematic', 'velocity': [1, 0]"),
        FALLERS("", ", 'type': 'static', 'material': {'surface_speed': 1}"),
    };
    for (size_t i = 0; i < sizeof driven / sizeof *driven; i++)
        ck_assert_ptr_nonnull(measure(driven[i], fall).of[MEASURE_ENERGY_GAIN].null_reason);
    Measures measures = planted_measures(planted_scenario(FALLERS("", "")), fall,
                                         (Sampling){.no_velocities = true});
    ck_assert_str_eq(measures.of[MEASURE_ENERGY_GAIN].null_reason, "the trace has no velocities");
    measures = measure(FALLERS("", ""), leave_one_out);
    ck_assert_ptr_nonnull(measures.of[MEASURE_ENERGY_GAIN].null_reason);
    ck_assert(has_note(&measures, "leaves out 1"));
}
END_TEST

SUITE(motion_measures, a_slow_creep_is_drift_and_not_jitter, a_buzz_is_jitter_and_not_drift,
      sparse_samples_hide_a_buzz_and_say_so, rocking_is_jitter,
      a_steady_spin_is_no_jitter_however_it_is_written,
      settling_is_found_with_or_without_velocities,
      energy_gain_is_the_rise_above_the_earlier_minimum,
      energy_gain_is_null_where_it_cannot_be_decided)
