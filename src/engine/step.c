/* One frame, as a list of phases. */
#include "engine/collide/collide.h"
#include "engine/dynamics/dynamics.h"
#include "engine/report/report.h"
#include "engine/support/error.h"

/* The contacts at a time in the frame, and those that could form within `lookahead` of it. */
static bool detect(World *world, Stage *stage, double time, double lookahead) {
    for (;;) {
        place_pieces(world, stage->pieces.items, stage->pieces.count, time, lookahead);
        if (!update_pairs(world, stage, lookahead)) return false;
        end_phase(world, PHYS2D_PHASE_BROAD);
        if (!find_contacts(world, stage, lookahead) || !drop_buried_contacts(world, stage)) {
            return false;
        }
        end_phase(world, PHYS2D_PHASE_NARROW);
        mark_touched_sleepers(world, stage);
        if (!world->any_waking) return true;
        if (!update_roster(world)) return false;
    }
}

/* Decides for each island whether it flies, is solved, or waits for two shorter stages. */
static bool plan(World *world, Stage *stage, unsigned *plans) {
    bool continuous = world->model->solver.continuous, deferring = false;
    do {
        if ((stage->depth == 0 && !update_roster(world)) ||
            !detect(world, stage, stage->start, stage->duration)) {
            return false;
        }
        study_graph(world, stage);
        if (continuous && !choose_deferred(world, stage, &deferring)) return false;
    } while (world->any_waking);
    *plans = plan_bodies(world, stage);
    if (deferring && !hand_down(world, stage, stage + 1)) return false;
    end_phase(world, PHYS2D_PHASE_ISLANDS);
    return true;
}

static bool advance_by_substeps(World *world, Stage *stage, unsigned plans) {
    return clear_totals(world) && solve_by_substeps(world, stage, plans);
}

static bool advance_by_impulses(World *world, Stage *stage) {
    integrate_by_euler(world, stage);
    end_phase(world, PHYS2D_PHASE_INTEGRATE);
    if (!detect(world, stage, stage->start + stage->duration, 0)) return false;
    if (world->model->solver.sleep) find_islands(world, stage);
    end_phase(world, PHYS2D_PHASE_ISLANDS);
    return clear_totals(world) && solve_by_impulses(world, stage);
}

static void cap_speeds(World *world, const Stage *stage) {
    for (size_t i = 0; world->model->solver.max_speed > 0 && i < stage->bodies.count; i++) {
        cap_speed(world, stage->bodies.items[i]);
    }
}

/* Moves the stage's bodies from its start to its end: the fast ones by calling itself for each
 * half. */
static bool advance(World *world, Stage *stage) {
    const phys2d_solver *settings = &world->model->solver;
    bool substeps = settings->kind == PHYS2D_SUBSTEP;
    unsigned plans = 0;
    if (substeps) cap_speeds(world, stage);
    if ((substeps || settings->continuous) && !plan(world, stage, &plans)) return false;
    account_forces(world, stage);
    if (!(substeps ? advance_by_substeps(world, stage, plans)
                   : advance_by_impulses(world, stage))) {
        return false;
    }
    cap_speeds(world, stage);
    if (settings->continuous && !guard_stage(world, stage)) return false;
    end_phase(world, PHYS2D_PHASE_GUARD);
    if (!report_waypoints(world, stage, stage->start + stage->duration)) return false;
    if (stage->depth == 0 && !put_islands_to_sleep(world, stage)) return false;
    end_phase(world, PHYS2D_PHASE_SLEEP);
    if (!(plans & 1U << PLAN_DEFER)) return true;

    Stage *below = stage + 1;
    for (int half = 0; half < 2; half++) {
        below->start = stage->start + half * below->duration;
        if (!advance(world, below)) return false;
    }
    return take_back(world, stage, below);
}

static bool anything_stirs(const World *world) {
    for (size_t i = 0; i < world->kinematics.count; i++) {
        if (is_moving(&world->motion[world->kinematics.items[i]])) return true;
    }
    return world->stages[0].bodies.count > 0;
}

static void move_kinematics(World *world) {
    for (size_t i = 0; i < world->kinematics.count; i++) {
        int32_t body = world->kinematics.items[i];
        world->motion[body] = motion_at(world, body, world->model->dt);
    }
}

static bool check_finite(World *world) {
    const IndexArray *bodies = &world->stages[0].bodies;
    for (size_t i = 0; atomic_load(&world->suspect) && i < bodies->count; i++) {
        if (is_finite(&world->motion[bodies->items[i]])) continue;
        refuse(&world->error, PHYS2D_NOT_FINITE, NULL, "its state has stopped being finite");
        world->error.body = source_of(world, bodies->items[i]);
        return false;
    }
    return true;
}

static void begin_ledger(World *world) {
    if (world->watched < 0) return;
    world->ledger = (phys2d_ledger){.rest = PHYS2D_REST_ASLEEP};
    if (!is_dynamic(world->model, world->watched)) world->ledger.rest = PHYS2D_REST_NOT_DYNAMIC;
}

static void finish_ledger(World *world) {
    if (world->watched >= 0 && !world->model->solver.sleep && is_awake(world, world->watched)) {
        world->ledger.rest = PHYS2D_REST_SLEEP_OFF;
    }
}

static bool step(World *world) {
    Stage *top = &world->stages[0];
    begin_ledger(world);
    begin_report(world);
    begin_joint_reports(world);
    if (!apply_actions(world) || !update_roster(world)) return false;
    update_accelerations(world);
    end_phase(world, PHYS2D_PHASE_ACTIONS);
    world->frame++;
    if (anything_stirs(world) && !(report_waypoints(world, top, 0) && advance(world, top))) {
        return false;
    }
    if (!check_finite(world) || !break_joints(world) || !wake_marked(world) ||
        !finish_report(world)) {
        return false;
    }
    move_kinematics(world);
    spawn_bodies(world);
    finish_ledger(world);
    end_phase(world, PHYS2D_PHASE_REPORT);
    return true;
}

bool phys2d_step(phys2d_world *world, phys2d_error *error) {
    if (world->error.status == PHYS2D_OK && step(world)) return true;
    if (world->error.status == PHYS2D_OK) refuse_for_memory(&world->error);
    if (error) *error = world->error;
    return false;
}
