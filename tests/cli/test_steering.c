#include "support/shell.h"

#include <stdio.h>

static void write_yard(const char *name, const char *more_actions) {
    char text[2000];
    (void)snprintf(
        text, sizeof text,
        "{'frames': 40, 'bodies': ["
        "{'id': 'floor', 'type': 'static', 'position': [0, -1], 'shape': {'type': 'box', 'size': "
        "[20, 1]}},"
        "{'id': 'ball', 'shape': {'type': 'circle', 'radius': 0.4}, 'repeat': {'count': 3, 'step': "
        "[1, 0]}},"
        "{'id': 'arm', 'position': [-4, 2], 'shape': {'type': 'box', 'size': [2, 0.2]}}],"
        "'joints': [{'id': 'pin', 'type': 'revolute', 'b': 'arm'}],"
        "'expect': {'states': [{'frame': 'last', 'body': 'arm', 'x': [-4.1, -3.9]}]},"
        "'actions': [{'frame': 0, 'body': 'ball_0', 'vx': 5}%s]}",
        more_actions);
    scratch_write_json(name, text);
}

static void write_script(void) {
    write_yard("yard.json", "");
    write_yard(
        "scripted.json",
        ",{'frame': 0, 'body': 'ball_*', 'vx': 1, 'torque': 0.3, 'for': 5},"
        "{'frame': 2, 'joint': 'pin', 'motor': {'speed': 2, 'max_torque': 9}},"
        "{'frame': 2, 'body': 'ball_1', 'force': [0, 9], 'point': [1.2, 0], 'until': 6},"
        "{'frame': 3, 'gravity': [1, -5]}, {'frame': 3, 'body': 'floor', 'position': [0, -2]},"
        "{'frame': 4, 'body': 'ball_2', 'remove': true}");
    scratch_write_json(
        "lines", "[{'body': 'ball_*', 'vx': 1, 'torque': 0.3, 'for': 5}]\n\n"
                 "[{'joint': 'pin', 'motor': {'speed': 2, 'max_torque': 9}},"
                 "{'body': 'ball_1', 'force': [0, 9], 'point': [1.2, 0], 'until': 6}]\n"
                 "[{'gravity': [1, -5]}, {'body': 'floor', 'position': [0, -2]},] // a remark\n"
                 "[{'body': 'ball_2', 'remove': true}]\n[]\n[]\n[]");
}

START_TEST(lines_act_as_the_file_would_and_are_recorded) {
    write_script();
    const char *run =
        "phys2dsim run --precision exact --value total.energy --value floor.y --values";
    const char *scripted = shell_ok("%s scripted.csv scripted.json --frames 8", run);
    ck_assert_str_eq(shell_ok("%s live.csv yard.json --actions - --record taken.json <lines", run),
                     scripted);
    ck_assert_str_eq(scratch_read("live.csv"), scratch_read("scripted.csv"));
    ck_assert_str_eq(shell_ok("phys2dsim run --precision exact taken.json"), scripted);
    shell_ok("phys2dsim check taken.json --update && phys2dsim check taken.json");

    static const char *const savers[] = {"sed 's/$/\r/'", "tr '\\n' '\\r'", "gzip",
                                         "iconv -f UTF-8 -t UTF-16"};
    for (size_t i = 0; i < sizeof savers / sizeof *savers; i++)
        ck_assert_str_eq(
            shell_ok(
                "%s <lines >saved && phys2dsim run yard.json --precision exact --actions saved",
                savers[i]),
            scripted);
}
END_TEST

START_TEST(a_run_from_a_snapshot_is_recorded_from_frame_0) {
    write_script();
    shell_ok("phys2dsim snapshot yard.json --frame 5 -o five.snap");
    const char *steered =
        shell_ok("echo '[{\"body\": \"arm\", \"torque\": 9}]' | phys2dsim run yard.json "
                 "--snapshot five.snap --actions - --record taken.json --precision exact");
    assert_contains(scratch_read("taken.json"), "{\"frame\": 5, \"body\": \"arm\", \"torque\": 9");
    ck_assert_str_eq(shell_ok("phys2dsim run taken.json --from 5 --precision exact"), steered);
}
END_TEST

/* The controller writes only once it has read, so a frame that was not flushed would hang it. */
static const char *converse(const char *options, const char *controller) {
    return shell_ok(
        "rm -f pipe; mkfifo pipe; phys2dsim run yard.json --format jsonl --actions - %s <pipe | "
        "{ exec 3>pipe; read -r head; %s; }",
        options, controller);
}

START_TEST(each_kept_frame_waits_for_its_line) {
    write_yard("yard.json", "");
    const char *answer = "while read -r frame; do echo \"${frame%%,*}\"; echo >&3; done";
    ck_assert_str_eq(converse("--frames 5 --every 2", answer),
                     "{\"frame\":0\n{\"frame\":2\n{\"frame\":4\n{\"frame\":5\n");
    converse("--record left.json", "read -r frame; exec <&-; echo '[{\"gravity\": [0, 3]}]' >&3");
    assert_contains(scratch_read("left.json"), "{\"frame\": 0, \"gravity\": [0, 3]}");
    shell_ok("phys2dsim run yard.json --actions - --record none.json </dev/null && phys2dsim run "
             "none.json");
}
END_TEST

START_TEST(a_bad_line_is_named_and_leaves_the_output_whole) {
    static const char *const cases[][2] = {
        {"[{'body': 'arn', 'vx': 1}]", ":3:3: [0].body: there is no body called \"arn\"; did you"},
        {"[{'body': 'arm', 'vx': 1}, {'body': 'arm', 'frame': 2, 'vx': 1}]",
         "[1].frame: a live action acts now"},
        {"[{'body': 'arm', 'vx': 1, 'every': 2}]", "[0].every: a live"},
        {"[{'body': 'arm', 'torque': 1, 'until': 2}]", "later than the present frame"},
        {"[{'body': 'arm', 'vx': 1e99}]", "[0].vx: must be"},
        {"[{'body': 'arm'}]", "does nothing"},
        {"[{'explosion': {'position': [0, 0], 'radius': 1e-9, 'impulse': 1}}]", "too small"},
        {"[3]", "must be an object"},
        {"{'body': 'arm', 'vx': 1}", ":3:1: a line must be a list"},
        {"// a title", "a line must be a list"},
        {"[{'body': 'arm',", "the line ends early"},
    };
    write_yard("yard.json", "");
    const char *right = shell_ok("phys2dsim run yard.json --frames 2 --format json");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scratch_write_json("bad", cases[i][0]);
        Outcome outcome =
            shell("{ echo []; echo []; cat bad; echo; echo []; } | "
                  "phys2dsim run yard.json --actions - -o out.json --record taken.json");
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, "standard input:3:");
        assert_contains(outcome.err, cases[i][1]);
        ck_assert_str_eq(scratch_read("out.json"), right);
        ck_assert_str_eq(shell_ok("phys2dsim run taken.json --format json"), right);
    }
}
END_TEST

START_TEST(options_that_cannot_steer_are_refused) {
    write_script();
    assert_refused("phys2dsim run yard.json --record out.json", "needs --actions");
    assert_refused("phys2dsim run - --actions - <yard.json", "only one input");
    assert_refused("phys2dsim run yard.json --actions lines --engine cat", "cannot be steered");
    assert_refused("phys2dsim run yard.json --actions lines --record -",
                   "both go to standard output");
    assert_refused("phys2dsim run yard.json --actions lines --record lines",
                   "would replace an input");
    assert_refused("phys2dsim run yard.json --actions nothing", "cannot read nothing");
    assert_refused("phys2dsim run yard.json --actions /dev/zero",
                   "longer than the limit of 16 MiB");
}
END_TEST

SUITE(steering, lines_act_as_the_file_would_and_are_recorded,
      a_run_from_a_snapshot_is_recorded_from_frame_0, each_kept_frame_waits_for_its_line,
      a_bad_line_is_named_and_leaves_the_output_whole, options_that_cannot_steer_are_refused)
