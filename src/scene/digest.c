/* A scene's digests: hashes of its resolved values and of the files that they name, so that two texts which mean the
 * same have the same. Stored caches are found by them, so a key that is added must count only where a scene gives it.
 */
#include "base/random.h"
#include "scene/resolve.h"
#include "scene/rows.h"

#include <string.h>

typedef struct digest {
    wk_outdated last; /* of the keys that count */
    bool layout_only; /* leaves out the numbers that may change while an effect plays */
    bool is_real;
    uint32_t halves[2];
    bool over_life; /* whether any value follows a life, which may last as long as the scene */
} digest;

static void add_bytes(digest *sum, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint32_t)) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)bytes + done, size - done < sizeof bits ? size - done : sizeof bits);
        const uint32_t first = wk_hash(sum->halves[0], bits);
        sum->halves[0] = wk_hash(sum->halves[1], first);
        sum->halves[1] = first + sum->halves[1];
    }
}

#define ADD(sum, field) add_bytes(sum, &(field), sizeof(field))

static void add_text(digest *sum, const char *text)
{
    add_bytes(sum, text != NULL ? text : "", text != NULL ? strlen(text) + 1 : 1);
}

static void add_value(digest *sum, const wk_value *value)
{
    if (sum->layout_only) {
        ADD(sum, value->present);
        return;
    }
    const bool flags[] = {value->present, value->over_life, value->loop, value->smooth};
    ADD(sum, flags);
    ADD(sum, value->mean);
    ADD(sum, value->vary);
    ADD(sum, value->vary_ratio);
    ADD(sum, value->key_count);
    add_bytes(sum, value->keys, (size_t)value->key_count * sizeof(wk_key));
    sum->over_life |= value->over_life;
}

/* What the rows do not reach. */
static void add_files(digest *sum, const wk_section *section, const void *item)
{
    if (section == &wk_shape_section && ((const wk_geometry *)item)->mesh != NULL) {
        const wk_mesh *mesh = ((const wk_geometry *)item)->mesh;
        ADD(sum, mesh->poses_per_second);
        add_bytes(sum, mesh->times, mesh->times != NULL ? (size_t)mesh->pose_count * sizeof *mesh->times : 0);
        add_bytes(sum, mesh->triangles, 3 * (size_t)mesh->count * sizeof *mesh->triangles);
        add_bytes(sum, mesh->centre.v, wk_length(mesh->centre) > 0 ? sizeof mesh->centre.v : 0);
        add_bytes(sum, mesh->vertices,
                  3 * (size_t)mesh->vertex_count * (size_t)wk_max(mesh->pose_count, 1) * sizeof(float));
    } else if (section == &wk_force_section) {
        const wk_force_settings *force = item;
        const int *counts = force->field.counts;
        ADD(sum, force->field.to_index);
        ADD(sum, force->field.outside);
        add_bytes(sum, force->field.values,
                  (size_t)counts[0] * (size_t)counts[1] * (size_t)counts[2] * (force->type == WK_FLOW ? 3U : 1U) *
                      sizeof(float));
    } else if (section == &wk_source_section && ((const wk_source *)item)->outward && !sum->layout_only) {
        add_text(sum, "outward");
    } else if (section == &wk_system_section && !sum->layout_only) {
        ADD(sum, ((const wk_system *)item)->outward);
    }
}

static void add_section(digest *sum, const wk_section *section, const char *item);

static void add_list(digest *sum, const wk_parameter *row, const wk_list *list)
{
    ADD(sum, list->count);
    if (row->type == WK_CORNERS) {
        add_bytes(sum, list->items, (size_t)list->count * (size_t)row->components * sizeof(float));
        return;
    }
    for (int index = 0; index < list->count; index++) {
        if (row->type == WK_WORDS) {
            add_text(sum, ((const wk_choice *)list->items)[index].name);
        } else if (row->type == WK_AMOUNTS) {
            ADD(sum, ((const wk_amount *)list->items)[index].fuel);
            add_value(sum, &((const wk_amount *)list->items)[index].share);
        } else {
            add_section(sum, row->section, (const char *)list->items + (size_t)index * row->section->size);
        }
    }
}

/* What a backdrop's 8-bit pixels leave out. */
static void add_plates(digest *sum, const wk_background *background)
{
    if (background->linear_rgba != NULL) {
        add_bytes(sum, background->linear_rgba,
                  (size_t)background->image.width * (size_t)background->image.height * sizeof(float[4]));
    }
    if (background->numbered) {
        add_text(sum, background->file);
        ADD(sum, background->lowest_frame);
        ADD(sum, background->last_frame);
    }
}

static void add_field(digest *sum, const wk_parameter *row, const void *field)
{
    switch (row->type) {
    case WK_NUMBER:
        add_bytes(sum, field, (size_t)wk_components(row) * sizeof(double));
        break;
    case WK_INTEGER:
    case WK_WORD:
    case WK_FLAG:
        add_bytes(sum, field, row->type == WK_FLAG ? sizeof(bool) : sizeof(int));
        break;
    case WK_NAME:
        add_text(sum, *(const char *const *)field);
        break;
    case WK_BACKGROUND: {
        const wk_background *background = field;
        add_value(sum, &background->color);
        add_bytes(sum, "environment", background->environment ? sizeof "environment" : 0);
        ADD(sum, background->transparent);
        add_bytes(sum, background->image.rgba, 4 * (size_t)background->image.width * (size_t)background->image.height);
        if (sum->last == WK_EXPORT) {
            add_plates(sum, background);
        }
        break;
    }
    case WK_SETTINGS:
        break;
    case WK_VALUE:
    case WK_COLOR:
    case WK_RAMP:
        add_value(sum, field);
        break;
    case WK_SECTION:
        add_section(sum, row->section, field);
        break;
    default:
        add_list(sum, row, field);
    }
}

static void add_section(digest *sum, const wk_section *section, const char *item)
{
    /* For these, being there at all changes what happens. */
    static const char *const telling[] = {"bounce", "feeds_fire", "bounds"};
    /* A look alone brings `fire` into a scene, and changes nothing of a state. */
    const char *name = ((const wk_item *)item)->name;
    add_text(sum, sum->layout_only && name != NULL && strcmp(name, "fire") == 0 ? NULL : name);
    for (int index = 0; index < WK_COUNT(telling); index++) {
        add_text(sum, wk_given((const wk_item *)item, telling[index]) ? telling[index] : NULL);
    }
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        const bool is_duration = section == &wk_scene_section && row->offset == offsetof(wick_scene, duration);
        /* Such a default changes with the source's size. The voxels' own size is what a state is laid out by. */
        const bool follows = sum->layout_only && wk_follows_the_source(row) &&
                             !wk_given((const wk_item *)item, row->name) && strcmp(row->name, "voxel_size") != 0;
        const bool given = wk_given((const wk_item *)item, row->name) &&
                           (row->only_for == 0 || wk_row_applies(row, *(const int *)(item + section->rows->offset)));
        const bool left_out = ((row->flags & WK_WHERE_GIVEN) != 0 && !given) ||
                              ((row->flags & WK_WHERE_REAL) != 0 && !sum->is_real &&
                               !(row->type == WK_INTEGER && *(const int *)(item + row->offset) > 1));
        /* A speed ramp only picks the times that are shown. */
        if (section == &wk_scene_section && row->offset == offsetof(wick_scene, pace)) {
            ADD(sum, ((const wick_scene *)item)->time_scale);
        } else if (row->outdates <= sum->last && !is_duration && !follows && !left_out) {
            add_field(sum, row, item + row->offset);
        }
    }
    add_files(sum, section, item);
}

/* What the systems' `draw` sections, which otherwise outdate only the picture, ask of the simulation. */
static void add_drawing(digest *sum, const wick_scene *scene)
{
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const wk_draw_settings *draw = &system->draw;
        const bool hides = (system->deaths & WK_DIES_INVISIBLE) != 0;
        const double needs[] = {index, wk_has_tail(system) ? draw->length : -1, draw->style == WK_RIBBON_STYLE,
                                draw->style == WK_SURFACE_STYLE, hides ? draw->blend : -1};
        if (wk_has_tail(system) || draw->style == WK_RIBBON_STYLE || draw->style == WK_SURFACE_STYLE || hides) {
            ADD(sum, needs);
        }
        if (wk_tumbles_to_rest(system)) {
            add_text(sum, system->body.item.name);
        }
    }
}

/* Where it matters whether the scene gives a key, even at its default. */
static void add_given_keys(digest *sum, const wick_scene *scene)
{
    const wk_fire_settings *fire = &scene->fire;
    if (fire->floor && wk_given(&fire->item, "floor")) {
        add_text(sum, "floor");
    }
    if (wk_given(&fire->item, "max_substeps")) {
        add_text(sum, "max_substeps");
    }
    for (int index = 0; index < fire->sources.count; index++) {
        const wk_source *source = (const wk_source *)fire->sources.items + index;
        if (sum->is_real) {
            add_text(sum, wk_given(&source->body.item, "temperature") ? "temperature" : NULL);
        }
        if (source->solid_fuel.count > 0 && source->fuel.count == 0 && !source->only_solid) {
            add_text(sum, source->body.item.name);
        }
    }
}

/* The duration and the files of volumes and cameras bear on the simulation through these. */
static void add_sizes(digest *sum, const wick_scene *scene)
{
    if (scene->has_fire && wk_given(&scene->fire.item, "turbulence_size")) {
        ADD(sum, scene->source_size);
    }
    const wk_camera_settings *camera = &scene->camera;
    if (scene->watches && camera->focal_length.present) {
        add_value(sum, &camera->focal_length);
        add_value(sum, &camera->sensor);
    }
    for (int side = 0; side < 2 && scene->watches; side++) {
        if (wk_greatest(&camera->shift, side) != 0 || wk_least(&camera->shift, side) != 0) {
            add_value(sum, &camera->shift);
        }
    }
    for (int index = 0; index < scene->volumes.count && scene->watches; index++) {
        ADD(sum, ((const wk_volume_settings *)scene->volumes.items)[index].box);
    }
}

static void add_picture(digest *sum, const wick_scene *scene)
{
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index].body;
        const wk_mesh *mesh = body->shape.mesh;
        add_text(sum, wk_given(&body->item, "role") ? "role" : NULL);
        if (mesh != NULL && mesh->normals != NULL) {
            add_bytes(sum, mesh->normals, 3 * (size_t)mesh->vertex_count * (size_t)mesh->pose_count * sizeof(float));
        }
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_texture *image = wk_system_at(scene, index)->draw.image;
        if (image != NULL) {
            ADD(sum, image->width);
            add_bytes(sum, image + 1, wk_texture_bytes(image->width, image->height, image->floats) - sizeof *image);
        }
    }
    for (int index = 0; index < scene->lights.count; index++) {
        const wk_environment *environment = ((const wk_light *)scene->lights.items)[index].environment;
        if (environment != NULL) {
            ADD(sum, environment->parts);
        }
    }
    if (!scene->space.is_rec709) {
        ADD(sum, scene->space.chromaticities);
    }
    if (scene->fire.look.colors.picture != NULL) {
        add_value(sum, &scene->fire.look.colors.ramp);
    }
    for (int index = 0; index < scene->volumes.count; index++) {
        const wk_node *look = ((const wk_volume_settings *)scene->volumes.items)[index].look.item.node;
        for (const wk_node *key = look != NULL ? look->first : NULL; key != NULL; key = key->next) {
            add_text(sum, key->key);
        }
    }
}

static uint64_t total_of(const digest *sum)
{
    return (uint64_t)sum->halves[0] << 32 | sum->halves[1];
}

uint64_t wick_scene_digest(const wick_scene *scene, wick_digest_kind kind)
{
    const wk_outdated needed = scene->watches ? WK_PICTURE : WK_SIMULATION;
    digest sum = {.last = kind == WICK_OF_SCENE ? WK_EXPORT : needed,
                  .is_real = scene->fire.combustion == WK_REAL_FUELS};
    add_section(&sum, &wk_scene_section, (const char *)scene);
    for (int index = 0; index < scene->particles.count; index++) {
        if ((wk_system_at(scene, index)->deaths & WK_DIES_INVISIBLE) != 0) {
            add_value(&sum, &scene->render.background.color);
        }
    }
    for (int index = 0; index < scene->fire.sources.count; index++) {
        ADD(&sum, ((const wk_source *)scene->fire.sources.items)[index].body_radius);
    }
    if (sum.over_life || sum.last > WK_SIMULATION || scene->loop) {
        ADD(&sum, *(wk_has_speed_ramp(scene) ? &scene->seconds : &scene->duration));
    }
    if (wk_has_speed_ramp(scene) && sum.last > WK_SIMULATION) {
        add_value(&sum, &scene->pace);
    }
    if (kind != WICK_OF_CACHE_FORMAT_1) {
        add_drawing(&sum, scene);
        add_given_keys(&sum, scene);
        add_sizes(&sum, scene);
    }
    if (kind == WICK_OF_SCENE) {
        add_picture(&sum, scene);
    }
    return total_of(&sum);
}

uint64_t wk_layout_digest(const wick_scene *scene)
{
    digest sum = {.last = WK_SIMULATION, .layout_only = true, .is_real = scene->fire.combustion == WK_REAL_FUELS};
    add_section(&sum, &wk_scene_section, (const char *)scene);
    add_drawing(&sum, scene);
    return total_of(&sum);
}
