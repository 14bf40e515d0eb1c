/* The direct solver: one island at a time, in double precision, with all of its rows solved
 * together. docs/method.md derives it. */
#ifndef ENGINE_DIRECT_DIRECT_H
#define ENGINE_DIRECT_DIRECT_H

#include "engine/direct/ordering.h"
#include "engine/dynamics/problem.h"

/* A gap under this share of a size is a touch. Single precision places shapes no better. */
#define SLOP 2e-5
/* Of its size: how far a row of a moving island may go wrong in a frame. */
#define DRIFT_TOLERANCE 1e-3
/* In sizes: an island's energy scale counts as if it could also fall this far, and its contacts
 * slide. */
#define NOMINAL_TRAVEL 3.0
/* Of the Newton method, for one kick or impact. */
enum { MOST_ITERATIONS = 25 };
/* The inertia of a body that cannot turn. */
#define NO_TURNING 1e60

typedef struct {
    int32_t body;
    double mass, inertia, size;
    double linear_damping, angular_damping;
    Twist acceleration;
    Twist previous; /* its velocity before the present kick */
    Vec rotation;   /* as the stage began, if the island has joints */
    /* Geometric stiffness: the sum of force times arm over its joints. The inertia that is added to
     * keep it stable: in the last step, in this one, and how much of that is new. */
    double tension, was_added, added, newly_added;
    double lever; /* the longest of those arms */
    bool is_damped;
    bool braced; /* a joint or a dead contact holds it */
} DirectBody;

/* Since the stage began. Rotating by `chord`, (cos - 1, sin), gives how far the turn moves a point.
 */
typedef struct {
    Vec shift, chord;
    double turn;
} Travel;

/* The island at one moment. */
typedef struct {
    ARRAY(Travel) travel;      /* by body */
    ARRAY(Gradient) gradients; /* by row */
    ARRAY(double) values;      /* by row: the length that it holds */
} Configuration;

typedef enum {
    ROW_LOCK,   /* its value may not change */
    ROW_STOP,   /* its value may not fall below zero */
    ROW_SPRING, /* it pulls its value toward zero */
    ROW_DRAG    /* it brings its speed to a target with a bounded force: friction, or a motor */
} RowKind;

/* Which of a joint's coordinates a row is. */
typedef enum { FIRST_LOCK, SECOND_LOCK, TRAVEL, MOTOR } JointCoordinate;

/* What a row stands for. Angles are multiplied by a length, so that every row is in metres. */
typedef struct {
    uint8_t kind, coordinate, normal_count;
    bool bouncing;         /* left out of the kick, since it is to be met by an impact */
    double size, per_size; /* that its tolerances are shares of; its inverse */
    double unit, offset;   /* value = unit (coordinate - offset) */
    double force;          /* when it was last solved */
    double curvature;      /* the mean speed over the step that its Jacobian does not foresee */
    union {
        struct {
            double speed, most_force;
        } drag;
        struct {
            double stiffness, damping, mass;
        } spring;
    };
    double missed, owed; /* the length by which this step, and the last, misjudged that */
    double total;        /* a contact's impulse, over the stage */
} Law;

/* Arms, the gap between the anchors and the axis are as the stage began. For a pulley, the last two
 * are its ropes, from the ground. A gear is two of these, each with the geometry of a geared joint.
 */
typedef struct {
    int32_t item, kind, a, b;
    int32_t geared; /* that joint, or PHYS2D_NONE */
    Span rows;
    Vec arm_a, arm_b, gap, axis;
    double angle, length;
    double ratio, most_impulse; /* a pulley's; a motor's, in this kick */
    double load_impulse;        /* load h^2 / 2, in the last step */
    double load;                /* the size of its force */
    double lever_a, lever_b;    /* that force's arms */
    Twist on_a, on_b;           /* impulses, over the stage */
} DirectJoint;

/* Each point is between two centres of curvature, given from the centres of mass as the stage
 * began. Its rows are the points', and then friction and rolling resistance if it has them. */
typedef struct {
    int32_t item, a, b;
    Span rows;
    uint8_t points, face;
    bool has_friction, has_rolling, bounced;
    int32_t bounces; /* at the present moment */
    Vec normal, center_a[2], center_b[2];
    double gap[2], radius_a, radius_b;
    double restitution, threshold;
    Twist on_a, on_b;
} DirectContact;

/* Of the energy, over a stage. */
typedef struct {
    double budget;      /* what it had, and has been supplied with */
    double driven;      /* of that, the work of moving supports and belts */
    double drive_speed; /* the fastest of those */
} Audit;

/* Scratch. Bodies are in elimination order; after them comes one slot for all that stand still, and
 * then the kinematic bodies that move. */
typedef struct {
    const Problem *problem;
    Ordering ordering;
    ARRAY(DirectBody) bodies;
    ARRAY(DirectJoint) joints;
    ARRAY(DirectContact) contacts;
    ARRAY(Law) laws;
    Configuration now, next;
    ARRAY(Row) rows;
    IndexArray rigid_rows;
    ARRAY(Twist) twists; /* the System's arrays by body */
    ARRAY(Block) blocks;
    System system;
    Twist *mass, *inverse_mass, *free;
    double total_mass, least_size;
    float give;            /* in the last step: h^2 / total_mass, to which its locks' compliance is
                              proportional */
    double strongest;      /* acceleration of any body by its own forces */
    double nominal_energy; /* of those forces, over a few of each body's sizes */
    bool settling;         /* it has contacts, and none slides */
    bool still;            /* it was found in equilibrium */
    double fineness;       /* `iterations` over its default, or more at a second attempt */
    bool has_restitution, has_couplings, has_springs;
    bool has_added; /* in this kick, some body has added inertia */
    bool is_driven; /* by a motor, a belt or a moving support */
    Audit audit;
    int32_t support; /* the first slot that holds it and cannot be pushed, or PHYS2D_NONE */
    int32_t watched; /* the ledger's body, or PHYS2D_NONE */
    Twist damped;    /* what damping has done to its velocity */
    int32_t steps, bounces;
    bool bounded;        /* it ran out of steps, or a kick ran out of iterations */
    bool out_of_bounces; /* impacts were left after the last round */
} Direct;

/* An island's bodies, and its links among the Problem's. */
typedef struct {
    const int32_t *bodies;
    const Link *contacts, *joints;
    int32_t body_count, contact_count, joint_count;
    int32_t *slot_of; /* by dynamic body: written */
} Members;

/* The steps on each side of a kick. It acts for half of each; an `after` of 0 ends on a velocity
 * that is in step with the positions. */
typedef struct {
    double before, after;
} Kick;

static inline double time_of(Kick kick) { return (kick.before + kick.after) / 2; }

static inline double twist_dot(const Twist *a, const Twist *b) {
    return (a->x * b->x + a->y * b->y) + a->angle * b->angle;
}

static inline void twist_add_scaled(Twist *sum, const Twist *twist, double factor) {
    sum->x += twist->x * factor;
    sum->y += twist->y * factor;
    sum->angle += twist->angle * factor;
}

static inline bool is_angular(const Gradient *gradient) {
    return !(fabs(gradient->b.x) + fabs(gradient->b.y) > 0);
}

static inline double speed_along_gradient(const Gradient *gradient, const Row *row,
                                          const Twist *velocity) {
    return twist_dot(&gradient->a, &velocity[row->a]) + twist_dot(&gradient->b, &velocity[row->b]);
}

static inline double speed_along_row(const Direct *direct, int32_t index, const Twist *velocity) {
    return speed_along_gradient(&direct->now.gradients.items[index], &direct->rows.items[index],
                                velocity);
}

/* Of a row, in the present configuration and at the present velocities. */
static inline double speed_of_row(const Direct *direct, int32_t index) {
    int32_t twin = direct->rows.items[index].twin;
    double speed = speed_along_row(direct, index, direct->system.velocity);
    return twin ? speed + speed_along_row(direct, index + twin, direct->system.velocity) : speed;
}

/* J_one M^-1 J_other', for two rows between the same bodies. */
static inline double coupling_of(const Direct *direct, int32_t a, int32_t b, const Gradient *one,
                                 const Gradient *other) {
    const Twist *of_a = &direct->inverse_mass[a], *of_b = &direct->inverse_mass[b];
    return (of_a->x * (one->a.x * other->a.x + one->a.y * other->a.y) +
            of_a->angle * one->a.angle * other->a.angle) +
           (of_b->x * (one->b.x * other->b.x + one->b.y * other->b.y) +
            of_b->angle * one->b.angle * other->b.angle);
}

static inline void set_mass(Direct *direct, int32_t slot, double mass, double inertia) {
    direct->mass[slot] = (Twist){mass, mass, inertia, 0};
    direct->inverse_mass[slot] =
        (Twist){1 / mass, 1 / mass, inertia < NO_TURNING ? 1 / inertia : 0, 0};
}

static inline bool has_moving_support(const Direct *direct) {
    return direct->system.body_count > direct->system.unknown_count + 1;
}

static inline bool has_work_left(const Direct *direct) {
    return direct->system.work < direct->system.most_work;
}

/* load.c. Loads nothing but the work spent, if factorising would take more than is allowed. Unless
 * `solving`, the island can only be tallied and stored. */
bool load_island(const Problem *problem, const Members *members, double most_work, bool solving,
                 Direct *direct);

int32_t slot_for_support(Direct *direct, int32_t body);

static inline int32_t slot_in_island(Direct *direct, const Members *members, int32_t body) {
    return is_dynamic(direct->problem->model, body) ? members->slot_of[body]
                                                    : slot_for_support(direct, body);
}

/* Member by member, since clearing whole structs of this size is slow to start. */
static inline Law *add_row(Direct *direct, int32_t a, int32_t b, RowKind kind, double size,
                           double force) {
    int32_t index = direct->system.row_count++;
    Row *row = &direct->rows.items[index];
    Law *law = &direct->laws.items[index];
    direct->least_size = lesser(direct->least_size, size);
    row->a = a, row->b = b, row->twin = 0;
    law->kind = (uint8_t)kind, law->coordinate = law->normal_count = 0, law->bouncing = false;
    law->size = size, law->per_size = 1 / size, law->unit = 1;
    law->force = kind == ROW_STOP ? greater(force, 0) : force;
    law->offset = law->curvature = law->missed = law->owed = law->total = 0;
    law->drag.speed = law->drag.most_force = 0;
    return law;
}

/* The joint's next row, whose value is its coordinate times `unit`. */
static inline Law *add_law(Direct *direct, DirectJoint *joint, JointCoordinate coordinate,
                           RowKind kind, double unit, double force) {
    double size = direct->problem->model->joints.items[joint->item].size;
    Law *law = add_row(direct, joint->a, joint->b, kind, size, force / unit);
    law->coordinate = (uint8_t)coordinate;
    law->unit = unit;
    joint->rows.count++;
    return law;
}

/* contact_rows.c */
void load_island_contacts(Direct *direct, const Members *members);

/* joint_rows.c */
void load_island_joints(Direct *direct, const Members *members);
/* Adds a joint with no rows yet. */
DirectJoint *place_joint(Direct *direct, const Members *members, int32_t item, int32_t kind);

/* couplings.c: motor, pulley and gear joints. */
bool list_gear_edges(const Model *model, const Members *members, Ordering *ordering);
void load_coupling(Direct *direct, const Members *members, int32_t item);
void finish_gear_rows(Direct *direct);
/* After the other rows have been. */
void linearise_couplings(const Direct *direct, Configuration *at);
void pose_motors(Direct *direct);
/* After a solve. Returns whether a motor's force pointed the wrong way, and is to be solved again.
 */
bool aim_motors(Direct *direct);

/* geometry.c */
/* Fills in the rows of a configuration from its travel. */
void linearise(const Direct *direct, Configuration *configuration);
/* Makes `next` the configuration that is reached from `now` by `motion` times `factor`. */
void look_ahead(Direct *direct, const Twist *motion, double factor);
void move_to_next(Direct *direct);
/* A joint's coordinates as it was loaded. */
void describe_coordinates(const DirectJoint *joint, Gradient gradients[4]);

/* energy.c */
/* Twice the kinetic energy, as seen from the island's first support or else from its centre of
 * mass. A nominal part keeps a mere tremble from counting as much. */
double energy_scale(const Direct *direct);
/* Kinetic, its springs', and the potential of its forces since it was loaded. */
double energy_of(const Direct *direct);
/* Adds what motors, belts and moving supports gave through the System's impulses. */
void enter_work(Direct *direct);
/* False if it has gained energy from nowhere, or been fired out of a jam. */
bool passes_audit(const Direct *direct);

/* masses.c */
void measure_tension(Direct *direct);
/* Gives the System its masses and free velocities for the kick. */
void pose_bodies(Direct *direct, Kick kick);
/* After the kick: credits the joints with what added inertia did, and the ledger with damping. */
void account_for_masses(Direct *direct, Kick kick);

/* kick.c */
/* Makes the System that of the kick, from the bodies' previous velocities. */
void pose_kick(Direct *direct, Kick kick);
/* A System in which no time passes: true masses, the present velocities, and every row slack. */
void pose_instant(Direct *direct);
/* For a System that has begun. */
Accuracy accuracy_of_kick(const Direct *direct);
void solve_kick(Direct *direct);
/* Takes the System's impulses as given. */
void tally_impulses(Direct *direct);
/* Makes the present velocities those that the next kick starts from. */
void keep_velocities(Direct *direct);
void finish_kick(Direct *direct, Kick kick);

/* impacts.c */
/* Leaves out the contacts that are on their way to a bounce. Returns the time to the first. */
double foresee_impacts(Direct *direct, double last_step);
/* The share of the step that was looked ahead at which a contact that was left out lands. */
double share_before_impact(const Direct *direct);
/* Whether a bounce is due within this time. */
bool impact_is_due(const Direct *direct, bool only_foreseen, double time);
void resolve_direct_impacts(Direct *direct, double time);

/* stepping.c. False if the work ran out, or the answer is not to be believed. */
bool advance_island(Direct *direct);

typedef struct {
    double farthest;   /* that a body was moved */
    double error_left; /* as a share of the sum of squares */
} Correction;

/* correction.c. Moves the bodies, and not their velocities, to mend part of any error that is over
 * this share of a size. */
Correction correct_positions(Direct *direct, double tolerance);

/* store.c */
/* Whether the island has stood still, to within rounding, for this time since it was loaded. */
bool is_in_equilibrium(const Direct *direct, double duration);
/* The stages, with this one, in which it has moved no more than the Newton method left unsolved. */
int32_t count_quiet(const Direct *direct, int32_t so_far);
/* Whether most of its mass is nearly still. */
bool is_calm(const Direct *direct);
/* What the sweep would leave under its present forces, as a share of a size. */
double error_if_swept(const Direct *direct);
/* In its present configuration. */
Shortfall shortfall_of(const Direct *direct);
/* Lets its present forces act for a time in which nothing moves. */
void hold_still(Direct *direct, double time);
/* Writes the bodies' motion and the warm starts. */
void store_island(const Direct *direct, bool still);
/* Writes the joints' impulses and the contacts' outcomes. */
void report_island(const Direct *direct);

#endif
