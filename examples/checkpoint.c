/* Steps a world, copies it, and shows that the copy's future is the same to the bit.
 * Build with: cc checkpoint.c $(pkg-config --cflags --libs phys2d) */
#include <phys2d.h>
#include <stdio.h>
#include <string.h>

/* Steps on, and prints the box's place in hexadecimal, which keeps every bit. */
static bool run(phys2d_world *world, int frames, char text[static 128]) {
    for (int i = 0; i < frames; i++)
        if (!phys2d_step(world, NULL)) return false;
    phys2d_body_state box = phys2d_get_body(world, 1);
    snprintf(text, 128, "frame %d: %a %a %a", phys2d_frame(world), box.x, box.y, box.angle);
    return puts(text) >= 0;
}

int main(void) {
    phys2d_shape shapes[] = {phys2d_default_shape(PHYS2D_BOX), phys2d_default_shape(PHYS2D_BOX)};
    shapes[0].half_size = (phys2d_vec){20, 0.5};
    shapes[1].half_size = (phys2d_vec){0.5, 0.25};
    phys2d_body bodies[] = {phys2d_default_body(), phys2d_default_body()};
    for (int i = 0; i < 2; i++) bodies[i].shapes = &shapes[i], bodies[i].shape_count = 1;
    bodies[0].type = PHYS2D_STATIC;
    bodies[1].position = (phys2d_vec){0, 2};
    bodies[1].angular_velocity = 7;
    phys2d_scene scene = phys2d_default_scene();
    scene.bodies = bodies;
    scene.body_count = 2;

    phys2d_error error;
    phys2d_model *model = phys2d_compile(&scene, &error);
    phys2d_world *world = model ? phys2d_world_create(model, NULL, &error) : NULL;
    if (!world) {
        fprintf(stderr, "%s\n", error.cause);
        return 1;
    }

    char start[128], future[128], copied_future[128];
    phys2d_world *copy = run(world, 35, start) ? phys2d_world_copy(world, NULL, NULL) : NULL;
    bool same = copy && run(world, 100, future) && run(copy, 100, copied_future) &&
                strcmp(future, copied_future) == 0;
    puts(same ? "The copy's future is bit-identical." : "The futures differ.");

    phys2d_world_free(copy);
    phys2d_world_free(world);
    phys2d_model_free(model);
    return same ? 0 : 1;
}
