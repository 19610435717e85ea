/* Where a scene's bodies are, for an editor to outline and pick them. */
#include "geometry/pose.h"
#include "scene/scene.h"
#include "wick/authoring.h"

#include <stdio.h>
#include <string.h>

/* `box` is in the body's own metres, or NULL for that of its shape. */
static wick_placement place(const char *list, const wk_body *body, const wk_box *box, double time)
{
    const wk_moment moment = wk_body_moment(body, time);
    const wk_frame world = wk_world_frame();
    const wk_frame own = wk_body_frame(body, &moment);
    const wk_moment carried = wk_body_moment(body->parent != NULL ? body->parent : body, time);
    const wk_frame parent = body->parent != NULL ? wk_body_frame(body->parent, &carried) : world;
    const wk_vector scale = wk_triple(&body->scale, &moment);
    wk_box around = {0};
    if (box == NULL && body->shape.type != WK_PLANE) {
        const wk_shape shape = wk_shape_in(&world, body, &moment);
        around = wk_box_of(&shape);
    }
    wick_placement found = {.size = sizeof found};
    snprintf(found.path, sizeof found.path, "%s.%s", list, body->item.name);
    wk_vector origin = own.origin;
    for (int axis = 0; axis < 3; axis++) {
        /* A mesh's frame lies at its centre. */
        const double offset = body->shape.type == WK_MESH ? body->shape.mesh->centre.v[axis] * scale.v[axis] : 0;
        origin = wk_minus(origin, wk_times(own.axes[axis], offset));
        found.low[axis] = box != NULL ? box->low.v[axis] * scale.v[axis] : around.low.v[axis] + offset;
        found.high[axis] = box != NULL ? box->high.v[axis] * scale.v[axis] : around.high.v[axis] + offset;
        memcpy(found.axes[axis], own.axes[axis].v, sizeof found.axes[axis]);
        memcpy(found.parent_axes[axis], parent.axes[axis].v, sizeof found.parent_axes[axis]);
    }
    memcpy(found.origin, origin.v, sizeof found.origin);
    return found;
}

void wick_scene_visit_placements(const wick_scene *scene, int frame,
                                 void (*visit)(void *context, const wick_placement *placement), void *context)
{
    const struct {
        const char *path;
        const wk_list *list;
        size_t size;
    } kinds[] = {{"fire.sources", &scene->fire.sources, sizeof(wk_source)},
                 {"volumes", &scene->volumes, sizeof(wk_volume_settings)},
                 {"particles", &scene->particles, sizeof(wk_system)},
                 {"solids", &scene->solids, sizeof(wk_solid)}};
    for (int kind = 0; kind < WK_COUNT(kinds); kind++) {
        for (int index = 0; index < kinds[kind].list->count; index++) {
            const void *item = (const char *)kinds[kind].list->items + (size_t)index * kinds[kind].size;
            const wk_box *box = kinds[kind].list == &scene->volumes ? &((const wk_volume_settings *)item)->box : NULL;
            const wick_placement found = place(kinds[kind].path, item, box, wk_film_time(scene, frame));
            visit(context, &found);
        }
    }
}
