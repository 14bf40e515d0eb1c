/* A run as an SVG picture. A still is an animation of one sample. */
#include "base/embedded.h"
#include "base/escape.h"
#include "base/number.h"
#include "base/output.h"
#include "scenario/words.h"
#include "view/framing.h"
#include "view/outline.h"
#include "view/svg_motion.h"

#include <stdio.h>

enum { MOST_ROWS = 160000 };
enum { PALETTE_SIZE = 6 }; /* the classes c0 to c5 in picture.css */
enum { CAPTION_HEIGHT = 26, PADDING = 12, LEAST_SCALE_BAR = 32 };

static const double HOLD_SECONDS = 1; /* on the last frame, before the loop starts again */
static const double TOLERANCE = 0.25; /* pixels */
static const double TINY_REACH = 4;   /* pixels; a dark edge would swallow a smaller body */
static const double PINNED_REACH = 8; /* likewise a joint's pin */
static const double TALLEST = 0.75;   /* the scene's height over its width */
static const double ASLEEP_OPACITY = 0.5;
static const double DEGREES = 180 / PI;

typedef struct {
    Text svg;
    const Footage *footage;
    double width, height, scale; /* of the scene, in pixels; pixels in a metre */
    Vec centre;
    int32_t first_frame, last_frame;
    const Recording *run; /* being drawn, from `first` to `last` */
    const Sample *first, *last;
    Motion motion;
} Picture;

/* Fills a key's values from a sample. False if the subject is not there to be drawn. */
typedef bool Reading(const Picture *picture, const Sample *sample, int32_t subject, double *values);

static void put_pixel(const Picture *picture, Vec point, double *values) {
    values[0] = picture->width / 2 + (point.x - picture->centre.x) * picture->scale;
    values[1] = picture->height / 2 - (point.y - picture->centre.y) * picture->scale;
}

static bool read_place(const Picture *picture, const Sample *sample, int32_t body, double *values) {
    phys2d_body_state state = sample_state(picture->run, sample, body);
    put_pixel(picture, (Vec){state.x, state.y}, values);
    return state_drawable(&state);
}

static bool read_turn(const Picture *picture, const Sample *sample, int32_t body, double *values) {
    phys2d_body_state state = sample_state(picture->run, sample, body);
    values[0] = -state.angle * DEGREES;
    return state_drawable(&state);
}

static bool read_opacity(const Picture *picture, const Sample *sample, int32_t body,
                         double *values) {
    phys2d_body_state state = sample_state(picture->run, sample, body);
    values[0] = !state_drawable(&state) ? 0 : state.sleeping ? ASLEEP_OPACITY : 1;
    return true;
}

/* From one anchor to the other, and on to the second body if the anchor lies outside it. */
static bool read_link(const Picture *picture, const Sample *sample, int32_t index, double *values) {
    const phys2d_model *model = picture->footage->scenario->model;
    phys2d_joint joint = phys2d_get_joint(model, index);
    phys2d_body_state a = sample_state(picture->run, sample, joint.a);
    phys2d_body_state b = sample_state(picture->run, sample, joint.b);
    if (!state_drawable(&a) || !state_drawable(&b)) return false;
    bool outside = vec_length(joint.anchor_b) > 1.2 * body_reach(model, joint.b);
    put_pixel(picture, state_to_world(&a, joint.anchor_a), values);
    put_pixel(picture, state_to_world(&b, joint.anchor_b), values + 2);
    put_pixel(picture, state_to_world(&b, outside ? (Vec){0, 0} : joint.anchor_b), values + 4);
    return sample->frame < picture->footage->joint_ends.items[index];
}

static bool read_link_opacity(const Picture *picture, const Sample *sample, int32_t joint,
                              double *values) {
    values[0] = read_link(picture, sample, joint, values);
    return true;
}

static double loop_share(const Picture *picture, int32_t frame) {
    return (frame - picture->first_frame) * picture->footage->scenario->scene.dt /
           picture->motion.seconds;
}

/* False if the subject is never there. */
static bool follow(Picture *picture, Reading *read, int32_t subject, int width, double tolerance) {
    Motion *motion = &picture->motion;
    motion->keys.count = 0;
    motion->width = width;
    motion->tolerance = tolerance;
    motion->decimals = tolerance < 0.02 ? 3 : tolerance < 0.2 ? 2 : 1;
    for (const Sample *sample = picture->first; sample <= picture->last; sample++) {
        Key key = {.time = loop_share(picture, sample->frame)};
        if (read(picture, sample, subject, key.values) && !array_push(&motion->keys, key))
            picture->svg.failed = true;
    }
    return motion->keys.count > 0;
}

/* Ends an element's opening tag with its opacity. */
static void add_opacity(Picture *picture, Reading *read, int32_t subject) {
    if (!follow(picture, read, subject, 1, TOLERANCE)) return;
    if (picture->motion.keys.items[0].values[0] < 1) {
        text_add(&picture->svg, " opacity=\"");
        motion_add_start(&picture->svg, &picture->motion);
        text_char(&picture->svg, '"');
    }
    text_char(&picture->svg, '>');
    motion_add_steps(&picture->svg, &picture->motion, "animate attributeName=\"opacity\"");
}

static void open_transform(Picture *picture, const char *type) {
    char opening[64];
    (void)snprintf(opening, sizeof opening,
                   "animateTransform attributeName=\"transform\" type=\"%s\"", type);
    text_printf(&picture->svg, "<g transform=\"%s(", type);
    motion_add_start(&picture->svg, &picture->motion);
    text_add(&picture->svg, ")\">");
    motion_add_smooth(&picture->svg, &picture->motion, opening);
}

static void add_body_class(Picture *picture, int32_t body, double reach) {
    const Footage *footage = picture->footage;
    phys2d_body_type type = footage->scenario->scene.bodies[body].type;
    if (picture->run != footage->runs)
        text_add(&picture->svg, "ghost");
    else if (type == PHYS2D_DYNAMIC)
        text_printf(&picture->svg, "c%d%s", footage->cast.track_of.items[body] % PALETTE_SIZE,
                    reach < TINY_REACH ? " tiny" : "");
    else
        text_add(&picture->svg, body_type_words[type]);
    if (body == footage->request->body) text_add(&picture->svg, " chosen");
}

static void add_body(Picture *picture, int32_t index) {
    const Scenario *scenario = picture->footage->scenario;
    const phys2d_body *body = &scenario->scene.bodies[index];
    double reach = body_reach(scenario->model, index) * picture->scale;
    Text *svg = &picture->svg;
    if (reach == 0 || !follow(picture, read_place, index, 2, TOLERANCE)) return;
    open_transform(picture, "translate");
    /* A tiny body's turning cannot be seen. */
    double turn_tolerance = reach < TINY_REACH / 2 ? INFINITY : DEGREES * TOLERANCE / reach;
    if (!follow(picture, read_turn, index, 1, turn_tolerance)) return;
    open_transform(picture, "rotate");
    text_add(svg, "<g class=\"");
    add_body_class(picture, index, reach);
    text_char(svg, '"');
    add_opacity(picture, read_opacity, index);
    text_add(svg, "<title>");
    escape_xml(svg, scenario->body_ids[index]);
    text_add(svg, "</title>");
    for (int32_t i = 0; i < body->shape_count; i++) {
        text_printf(svg, "<path class=\"%s\" d=\"", outline_kind(&body->shapes[i]));
        outline_path(svg, &body->shapes[i], (OutlineStyle){picture->scale, 2, body_turns(body)});
        text_add(svg, "\"/>");
    }
    text_add(svg, "</g></g></g>\n");
}

static void add_joint(Picture *picture, int32_t joint) {
    text_add(&picture->svg, "<g");
    add_opacity(picture, read_link_opacity, joint);
    if (follow(picture, read_link, joint, KEY_WIDTH, TOLERANCE)) {
        const Scenario *scenario = picture->footage->scenario;
        double reach = body_reach(scenario->model, scenario->scene.joints[joint].b);
        text_add(&picture->svg, "<polyline class=\"joint\" ");
        if (reach * picture->scale > PINNED_REACH)
            text_add(&picture->svg, "marker-start=\"url(#pin)\" marker-mid=\"url(#pin)\" ");
        text_add(&picture->svg, "points=\"");
        motion_add_start(&picture->svg, &picture->motion);
        text_add(&picture->svg, "\">");
        motion_add_smooth(&picture->svg, &picture->motion, "animate attributeName=\"points\"");
        text_add(&picture->svg, "</polyline>");
    }
    text_add(&picture->svg, "</g>\n");
}

/* False if the run has no sample among the picture's frames. */
static bool choose_run(Picture *picture, const Recording *run) {
    picture->run = run;
    picture->first = run->samples.items;
    picture->last = recording_last(run);
    while (picture->first < picture->last && picture->first->frame < picture->first_frame)
        picture->first++;
    while (picture->last > picture->first && picture->last->frame > picture->last_frame)
        picture->last--;
    return picture->first->frame >= picture->first_frame &&
           picture->last->frame <= picture->last_frame;
}

static void add_bodies(Picture *picture, bool fixed) {
    const phys2d_scene *scene = &picture->footage->scenario->scene;
    for (int32_t body = 0; body < scene->body_count; body++)
        if ((scene->bodies[body].type == PHYS2D_STATIC) == fixed) add_body(picture, body);
}

static void add_scene(Picture *picture, Footage *footage) {
    text_printf(
        &picture->svg,
        "<clipPath id=\"scene\"><rect width=\"%.0f\" height=\"%.0f\" rx=\"6\"/></clipPath>\n"
        "<g clip-path=\"url(#scene)\">\n",
        picture->width, picture->height);
    add_bodies(picture, true);
    add_bodies(picture, false);
    for (int32_t joint = 0; joint < footage->scenario->scene.joint_count; joint++)
        add_joint(picture, joint);
    if (footage->run_count == 2) {
        if (choose_run(picture, &footage->runs[1]))
            add_bodies(picture, false);
        else
            footage_note(footage, "There is no ghost: %s lacks frame %d.", footage->runs[1].label,
                         picture->first_frame);
    }
    text_add(&picture->svg, "</g>\n");
}

/* 1, 2 or 5 times a power of ten. */
static double round_length(double least) {
    double power = 1;
    while (power > least) power /= 10;
    while (power * 10 < least) power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void add_caption(Picture *picture) {
    const Footage *footage = picture->footage;
    Text *svg = &picture->svg;
    double baseline = picture->height + CAPTION_HEIGHT - 10;
    BriefNumber seconds = number_brief(picture->last_frame * footage->scenario->scene.dt, 4);
    text_printf(svg, "<text class=\"label\" x=\"%d\" y=\"%.0f\">", PADDING, baseline);
    escape_xml(svg, footage->scenario->name);
    if (picture->first_frame == picture->last_frame)
        text_printf(svg, " · frame %d", picture->last_frame);
    else if (footage->runs[0].stride > 1)
        text_printf(svg, " · 1 frame in %zu", footage->runs[0].stride);
    text_printf(svg, " · %s s</text>\n", seconds.text);

    double metres = round_length(LEAST_SCALE_BAR / picture->scale);
    double bar = metres * picture->scale;
    double left = picture->width - PADDING - bar;
    text_printf(svg,
                "<rect class=\"label\" x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"2\"/>"
                "<text class=\"label\" x=\"%.1f\" y=\"%.0f\" text-anchor=\"end\">%s m</text>\n",
                left, baseline - 5, bar, left - 6, baseline, number_brief(metres, 3).text);
    if (picture->first_frame == picture->last_frame) return;
    text_printf(svg,
                "<rect class=\"progress\" y=\"%.0f\" width=\"0\" height=\"2\"><animate "
                "attributeName=\"width\" dur=\"%.3fs\" repeatCount=\"indefinite\" "
                "keyTimes=\"0;%.5f;1\" values=\"0;%.0f;%.0f\"/></rect>\n",
                picture->height + CAPTION_HEIGHT - 2, picture->motion.seconds,
                loop_share(picture, picture->last_frame), picture->width, picture->width);
}

static void frame_picture(Picture *picture) {
    const Footage *footage = picture->footage;
    BoundingBox region = choose_region(footage);
    Vec size = vec_sub(region.high, region.low);
    double tallest = footage->request->has_region ? 10 : TALLEST;
    picture->width = footage->request->width;
    picture->height = ceil(picture->width * lesser(size.y / size.x, tallest));
    picture->scale = lesser(picture->width / size.x, picture->height / size.y);
    picture->centre = vec_mix(region.low, region.high, 0.5);
    bool still = footage->request->frame != VIEW_NO_FRAME;
    const Recording *run = &footage->runs[0];
    picture->first_frame = still ? footage->request->frame : run->samples.items[0].frame;
    picture->last_frame = still ? footage->request->frame : recording_last(run)->frame;
    picture->motion.seconds =
        (picture->last_frame - picture->first_frame) * footage->scenario->scene.dt + HOLD_SECONDS;
}

static bool save_picture(Footage *footage, const char *path, Failure *failure) {
    Picture picture = {.footage = footage};
    frame_picture(&picture);
    if (!choose_run(&picture, &footage->runs[0]))
        return fail(failure, "%s lacks frame %d; it holds frame %d", footage->runs[0].label,
                    picture.first_frame, picture.first->frame);
    if (picture.first < picture.last) footage_note_sampling(footage);
    double height = picture.height + CAPTION_HEIGHT;
    text_printf(&picture.svg,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                "viewBox=\"0 0 %.0f %.0f\" role=\"img\">\n<title>",
                picture.width, height, picture.width, height);
    escape_xml(&picture.svg, footage->scenario->name);
    text_printf(&picture.svg,
                "</title>\n<style>\n%s</style>\n"
                "<marker id=\"pin\" markerUnits=\"userSpaceOnUse\" overflow=\"visible\">"
                "<circle class=\"joint\" r=\"1.75\"/></marker>\n"
                "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" rx=\"6\"/>\n",
                embedded_find("src/view/picture.css")->text);
    add_scene(&picture, footage);
    add_caption(&picture);
    text_add(&picture.svg, "</svg>\n");
    bool fine = output_save(path, &picture.svg, failure);
    text_free(&picture.svg);
    array_free(&picture.motion.keys);
    return fine;
}

/* Even a still reads the whole run, so that all the pictures of a run show the same region. */
bool view_write_svg(const ViewRequest *request, const char *path, Failure *failure) {
    Footage footage;
    bool fine =
        footage_shoot(&footage, request, (FootageLimits){.most_rows = MOST_ROWS}, failure) &&
        save_picture(&footage, path, failure) && footage_is_whole(&footage, failure);
    footage_free(&footage);
    return fine;
}
