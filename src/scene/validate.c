#include "scene/resolve.h"

const wk_node *wk_blamed(const wick_scene *scene, const wk_item *section, const char *key)
{
    if (wk_given(section, key)) {
        return wk_child(section->node, key);
    }
    return section->node != NULL ? section->node : scene->item.node;
}

static wick_status validate_time(const wick_scene *scene, wick_error *error)
{
    double frames = floor(scene->duration * scene->fps + 0.5);
    if (frames < 1 || frames > WK_MOST_FRAMES) {
        return WK_REJECT(error, wk_blamed(scene, &scene->item, "duration"),
                         "%g s at %g fps is %.0f frames; expected from 1 to the limit of %d", scene->duration,
                         scene->fps, frames, WK_MOST_FRAMES);
    }
    if (scene->pace.varies) {
        return WK_REJECT(error, wk_blamed(scene, &scene->item, "time_scale"), "cannot vary; give a number, or keys");
    }
    if (scene->seconds / wk_frame_time(scene, 1) > 2 * WK_MOST_FRAMES) {
        return WK_REJECT(error, wk_blamed(scene, &scene->item, "time_scale"),
                         "runs through more than the limit of %d frames; lower it", WK_MOST_FRAMES);
    }
    if (scene->warm_up / wk_frame_time(scene, 1) > WK_MOST_FRAMES) {
        return WK_REJECT(error, wk_blamed(scene, &scene->item, "warm_up"),
                         "is longer than the limit of %d frames; shorten it", WK_MOST_FRAMES);
    }
    return WICK_OK;
}

static wick_status validate_bounds(const wick_scene *scene, wick_error *error)
{
    const wk_fire_settings *fire = &scene->fire;
    if (fire->bounds.item.node == NULL) {
        return fire->sparse
                   ? WICK_OK
                   : WK_REJECT(error, wk_blamed(scene, &fire->item, "sparse"), "false needs fire.bounds to fill");
    }
    double voxels = 1;
    for (int axis = 0; axis < 3; axis++) {
        double low = floor(fire->bounds.min[axis] / fire->voxel_size + 0.5);
        double high = floor(fire->bounds.max[axis] / fire->voxel_size + 0.5);
        bool on_floor = axis == 2 && fire->floor && low < 0 && (high > 0 || wk_given(&fire->item, "floor"));
        double side = high - (on_floor ? 0 : low);
        if (side < 1) {
            return WK_REJECT(error, wk_blamed(scene, &fire->bounds.item, "max"),
                             "its %c must lie at least a voxel (%g m) above %s", 'x' + axis, fire->voxel_size,
                             on_floor ? "the floor" : "that of min");
        }
        voxels *= side;
    }
    if (!fire->sparse && voxels > WK_MOST_VOXELS) {
        return WK_REJECT(error, wk_blamed(scene, &fire->item, "voxel_size"),
                         "the bounds hold %.3g voxels, over the limit of %d; raise voxel_size or shrink the bounds",
                         voxels, WK_MOST_VOXELS);
    }
    return WICK_OK;
}

static wick_status validate_source_size(const wick_scene *scene, const wk_source *source, wick_error *error)
{
    const wk_fire_settings *fire = &scene->fire;
    wk_moment moment = wk_body_moment(&source->body, source->start);
    wk_vector half = wk_half_span(&source->body.shape, &moment);
    wk_vector position = wk_triple(&source->body.position, &moment);
    const wk_source *first = fire->sources.items;
    moment = wk_body_moment(&first->body, first->start);
    const wk_vector first_position = wk_triple(&first->body.position, &moment);
    double own_voxels = 1;
    double bounded_voxels = fire->bounds.item.node != NULL ? 1 : HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        /* Every source is held with a margin of air, which makes even a line some tiles thick. */
        own_voxels *= 2 * half.v[axis] * wk_greatest(&source->body.scale, axis) / fire->voxel_size + 16;
        bounded_voxels *= (fire->bounds.max[axis] - fire->bounds.min[axis]) / fire->voxel_size + 1;
        const bool apart = fabs(position.v[axis] - first_position.v[axis]) > WK_FARTHEST_VOXEL * fire->voxel_size;
        if (apart || fabs(position.v[axis]) > 8.0 * WK_FARTHEST_TILE * fire->voxel_size) {
            return WK_REJECT(error, wk_blamed(scene, &source->body.item, "position"),
                             "lies past the limit of %d voxels from the %s; move it or raise fire.voxel_size",
                             apart ? WK_FARTHEST_VOXEL : 8 * WK_FARTHEST_TILE, apart ? "first source" : "origin");
        }
    }
    if (fmin(own_voxels, bounded_voxels) > WK_MOST_VOXELS) {
        return WK_REJECT(error, wk_blamed(scene, &fire->item, "voxel_size"),
                         "the box around source \"%.60s\" holds %.3g voxels, over the limit of %d; raise voxel_size",
                         source->body.item.name, own_voxels, WK_MOST_VOXELS);
    }
    return WICK_OK;
}

static wick_status validate_source(const wick_scene *scene, const wk_source *source, wick_error *error)
{
    const wk_item *item = &source->body.item;
    if (source->body.shape.type == WK_PLANE) {
        return WK_REJECT(error, wk_blamed(scene, &source->body.shape.item, "type"),
                         "a plane is for solids only; use a rectangle or a disc");
    }
    if (source->stop < source->start) {
        return WK_REJECT(error, wk_blamed(scene, item, "stop"), "lies before the start, %g s; make it later",
                         source->start + 0.0);
    }
    const wk_amount *amounts = source->fuel.items;
    double total = 0;
    for (int index = 0; index < source->fuel.count; index++) {
        total += amounts[index].share.key_count == 0 ? amounts[index].share.mean[0] : 0;
    }
    if (total > 1 + 1e-9) {
        return WK_REJECT(error, wk_blamed(scene, item, "fuel"), "the shares add up to %g; lower them to 1 at most",
                         total);
    }
    return validate_source_size(scene, source, error);
}

static wick_status validate_spread(const wick_scene *scene, const wk_value *rate, const char *key, wick_error *error)
{
    double most = WK_MOST_SPREAD * scene->fire.voxel_size * scene->fire.voxel_size / wk_frame_time(scene, 1);
    if (wk_greatest(rate, 0) > most) {
        return WK_REJECT(error, wk_blamed(scene, &scene->fire.item, key),
                         "%s is over the limit of %.3g m^2/s for this voxel_size and fps; lower it or raise voxel_size",
                         key, most);
    }
    return WICK_OK;
}

static wick_status validate_fire(const wick_scene *scene, wick_error *error)
{
    const wk_fire_settings *fire = &scene->fire;
    if (fire->max_temperature < fire->air_temperature + 1) {
        return WK_REJECT(error, wk_blamed(scene, &fire->item, "max_temperature"),
                         "max_temperature must lie above air_temperature, %g K", fire->air_temperature);
    }
    if (fire->upres == 3 || fire->upres * fire->velocity_voxel_scale > 4) {
        return WK_REJECT(error, wk_blamed(scene, &fire->item, "upres"),
                         "expected 1, 2 or 4, and at most %d beside this fire's velocity_voxel_scale of %d",
                         4 / fire->velocity_voxel_scale, fire->velocity_voxel_scale);
    }
    WK_TRY(validate_bounds(scene, error));
    for (int index = 0; index < fire->sources.count; index++) {
        WK_TRY(validate_source(scene, (const wk_source *)fire->sources.items + index, error));
    }
    return WICK_OK;
}

wick_status wk_check_limits(wick_scene *scene, wick_error *error)
{
    WK_TRY(validate_spread(scene, &scene->fire.diffusion, "diffusion", error));
    WK_TRY(validate_spread(scene, &scene->fire.viscosity, "viscosity", error));
    return wk_count_particles(scene, error);
}

static wick_status validate_colors(const wk_color_graph *graph, wick_error *error)
{
    static const char *const names[] = {"red", "green", "blue"};
    int graphs = 0;
    for (int channel = 0; channel < 3; channel++) {
        graphs += wk_given(&graph->item, names[channel]) ? 1 : 0;
    }
    if (graph->item.node != NULL && graphs + (graph->ramp.present ? 3 : 0) + (graph->picture != NULL ? 3 : 0) != 3) {
        return WK_REJECT(error, graph->item.node, "needs a ramp, a picture, or all of red, green and blue");
    }
    if (wk_given(&graph->item, "range") && (graph->picture == NULL || graph->range[0] >= graph->range[1])) {
        return WK_REJECT(error, wk_child(graph->item.node, "range"),
                         "needs a picture, and the lower temperature first");
    }
    for (int channel = 0; channel < graphs; channel++) {
        const double *points = graph->channels[channel];
        if (points[0] >= points[1] || points[1] >= points[2]) {
            return WK_REJECT(error, wk_child(graph->item.node, names[channel]),
                             "the three temperatures must rise, as in [800, 1200, 2000, 1]");
        }
    }
    return WICK_OK;
}

static wick_status validate_picture(const wick_scene *scene, wick_error *error)
{
    const wk_camera_settings *camera = &scene->camera;
    wk_moment moment = wk_scene_moment(scene, wk_frame_time(scene, 1));
    if (scene->render.size[0] * scene->render.size[1] > WK_MOST_PIXELS) {
        return WK_REJECT(error, wk_blamed(scene, &scene->render.item, "size"),
                         "is over the limit of %d pixels (8192 by 8192); make it smaller", WK_MOST_PIXELS);
    }
    if (wk_given(&camera->item, "fov") && wk_given(&camera->item, "height")) {
        return WK_REJECT(error, wk_blamed(scene, &camera->item, "height"),
                         "makes the camera orthographic, so it cannot stand beside fov; keep one of them");
    }
    if (wk_given(&camera->item, "focal_length") &&
        (wk_given(&camera->item, "fov") || wk_given(&camera->item, "height"))) {
        return WK_REJECT(error, wk_blamed(scene, &camera->item, "focal_length"),
                         "cannot stand beside fov or height; keep one of them");
    }
    if (wk_given(&camera->item, "position") && wk_given(&camera->item, "look_at") &&
        wk_length(wk_minus(wk_triple(&camera->position, &moment), wk_triple(&camera->look_at, &moment))) == 0) {
        return WK_REJECT(error, wk_blamed(scene, &camera->item, "look_at"),
                         "is where the camera stands; move one of them");
    }
    for (int index = 0; index < scene->lights.count; index++) {
        const wk_light *light = (const wk_light *)scene->lights.items + index;
        if (light->direction.present && wk_length(wk_triple(&light->direction, &moment)) == 0) {
            return WK_REJECT(error, wk_blamed(scene, &light->item, "direction"),
                             "has no length; [0, 0, -1] shines down");
        }
    }
    for (int index = 0; index < scene->volumes.count; index++) {
        WK_TRY(validate_colors(&((const wk_volume_settings *)scene->volumes.items)[index].look.colors, error));
    }
    return validate_colors(&scene->fire.look.colors, error);
}

/* Each pose walks up its chain. */
static wick_status validate_solids(const wick_scene *scene, wick_error *error)
{
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index].body;
        if (wk_is_shell(&body->shape)) {
            return WK_REJECT(error, wk_blamed(scene, &body->shape.item, "shell"),
                             "is for sources, emitters and masks; a solid is its surface");
        }
        int length = 0;
        for (const wk_body *link = body; link != NULL; link = link->parent) {
            if (++length > WK_LONGEST_CHAIN) {
                return WK_REJECT(error, wk_blamed(scene, &body->item, "attach_to"),
                                 "makes a chain longer than the limit of %d solids", WK_LONGEST_CHAIN);
            }
        }
    }
    return WICK_OK;
}

wick_status wk_validate(wick_scene *scene, wick_error *error)
{
    WK_TRY(validate_solids(scene, error));
    WK_TRY(validate_time(scene, error));
    WK_TRY(validate_fire(scene, error));
    WK_TRY(wk_validate_systems(scene, error));
    WK_TRY(wk_check_limits(scene, error));
    return validate_picture(scene, error);
}
