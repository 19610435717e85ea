/* Meshes from a scene's own lists or from its loader, checked and turned into Wick's axes and units. */
#include "geometry/import.h"

#include "geometry/figure.h"
#include "geometry/file_space.h"
#include "geometry/mesh.h"
#include "geometry/paint.h"
#include "geometry/spline.h"

#include <stdlib.h>
#include <string.h>

#define FAR_MESH 100.0 /* metres */

static bool mirrors(const int axes[3])
{
    const wk_vector x = wk_converted((const float[]){1, 0, 0}, axes, 1);
    const wk_vector y = wk_converted((const float[]){0, 1, 0}, axes, 1);
    return wk_dot(wk_cross(x, y), wk_converted((const float[]){0, 0, 1}, axes, 1)) < 0;
}

static wick_status check_counts(wk_reader *in, const wk_node *node, const char *name, const wick_mesh *given)
{
    if (given->vertices == NULL || given->triangles == NULL || given->triangle_count < 1 ||
        given->triangle_count > WICK_MOST_TRIANGLES) {
        return WK_REJECT(in->error, node, "%.200s has %d triangles; expected from 1 to the limit of %d", name,
                         given->triangle_count, WICK_MOST_TRIANGLES);
    }
    const double size = (double)wk_max(given->pose_count, 1) * wk_max(given->vertex_count, given->triangle_count);
    if (size > WICK_MOST_POSED_VERTICES) {
        return WK_REJECT(in->error, node, "%.200s has %.3g vertices in all its poses; expected at most %d", name, size,
                         WICK_MOST_POSED_VERTICES);
    }
    for (int index = 0; index < 3 * given->triangle_count; index++) {
        if (given->triangles[index] < 0 || given->triangles[index] >= given->vertex_count) {
            return WK_REJECT(in->error, node, "triangle %d of %.200s names vertex %d of %d; the first is 0", index / 3,
                             name, given->triangles[index], given->vertex_count);
        }
    }
    return WICK_OK;
}

static wick_status check_area(wk_reader *in, const wk_node *node, const char *name, const wk_mesh *mesh)
{
    return mesh->count > 0 && mesh->areas[mesh->count - 1] > 0 ? WICK_OK
                                                               : WK_REJECT(in->error, node, "%.200s has no area", name);
}

/* A mesh that was saved far from its origin is moved to it, by whole metres, which rounds nothing. */
static void recentre(wk_mesh *mesh, size_t floats)
{
    wk_box box = wk_empty_box();
    for (size_t index = 0; index < floats; index += 3) {
        wk_include_ball(&box, mesh->vertices + index, 0);
    }
    const wk_vector middle = wk_middle(&box);
    for (size_t axis = 0; axis < 3; axis++) {
        if (fabs(middle.v[axis]) > fmax(FAR_MESH, 2 * (box.high.v[axis] - box.low.v[axis]))) {
            mesh->centre.v[axis] = floor(middle.v[axis] + 0.5);
            for (size_t index = axis; index < floats; index += 3) {
                mesh->vertices[index] -= (float)mesh->centre.v[axis];
            }
        }
    }
}

static wick_status keep_mesh(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wk_geometry *shape = out;
    wk_mesh *mesh = (wk_mesh *)shape->mesh;
    const wick_mesh *given = &asset->mesh;
    const wk_conversion into = wk_conversion_of(&shape->item, &shape->import, asset);
    WK_TRY(check_counts(in, node, asset->file, given));
    WK_TRY(wk_check_axes(in, node, asset));
    WK_TRY(wk_check_times(in, node, asset, given->pose_count, given->poses_per_second));
    *mesh = (wk_mesh){given->triangle_count, given->vertex_count, wk_max(given->pose_count, 1),
                      .poses_per_second = given->poses_per_second};
    const size_t floats = 3 * (size_t)mesh->vertex_count * (size_t)mesh->pose_count;
    mesh->triangles = wk_arena_copy(in->arena, given->triangles, 3 * (size_t)mesh->count * sizeof(int32_t));
    mesh->vertices = wk_arena_take(in->arena, (given->normals != NULL ? 2 : 1) * floats * sizeof(float));
    const bool timed = (asset->pose_times != NULL || shape->import.time_offset != 0) && mesh->pose_count > 1;
    mesh->times = timed ? wk_arena_take(in->arena, (size_t)mesh->pose_count * sizeof(double)) : NULL;
    if (mesh->triangles == NULL || mesh->vertices == NULL || (timed && mesh->times == NULL)) {
        return WK_NO_MEMORY(in->error);
    }
    for (int pose = 0; pose < mesh->pose_count && timed; pose++) {
        mesh->times[pose] = (asset->pose_times != NULL ? asset->pose_times[pose] : pose / given->poses_per_second) +
                            shape->import.time_offset;
    }
    for (ptrdiff_t corner = mirrors(into.axes) ? 3 * (ptrdiff_t)mesh->count - 1 : 0; corner > 0; corner -= 3) {
        mesh->triangles[corner] = given->triangles[corner - 1];
        mesh->triangles[corner - 1] = given->triangles[corner];
    }
    mesh->normals = given->normals != NULL ? mesh->vertices + floats : NULL;
    for (size_t index = 0; index < floats; index += 3) {
        const wk_vector vertex = wk_converted(given->vertices + index, into.axes, into.unit);
        if (!(wk_length(vertex) <= WK_FARTHEST_VERTEX)) {
            return WK_REJECT(in->error, node, "vertex %zu of %.200s is not a number (NaN), or lies over %g m away",
                             index / 3 % (size_t)mesh->vertex_count, asset->file, WK_FARTHEST_VERTEX);
        }
        wk_to_floats(vertex, mesh->vertices + index);
        if (mesh->normals != NULL) {
            const wk_vector normal = wk_converted(given->normals + index, into.axes, 1);
            wk_to_floats(isfinite(wk_length(normal)) ? wk_unit(normal, (wk_vector){{0}}) : (wk_vector){{0}},
                         mesh->normals + index);
        }
    }
    recentre(mesh, floats);
    return wk_complete_mesh(in->arena, mesh) ? check_area(in, node, asset->file, mesh) : WK_NO_MEMORY(in->error);
}

/* What is needed only while a painted part is cut out. */
typedef struct painting {
    wk_geometry *shape;
    wk_arena scratch;
    wick_image texture;
} painting;

static wick_status keep_paint_texture(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    painting *own = out;
    if (asset->survey.numbered || !wk_is_image(&asset->image, WICK_MOST_TEXTURE_SIDE)) {
        return WK_REJECT(in->error, node, "expected one picture, of up to the limit of %d pixels a side",
                         WICK_MOST_TEXTURE_SIDE);
    }
    own->texture = asset->image;
    own->texture.rgba =
        wk_arena_copy(&own->scratch, asset->image.rgba, 4 * (size_t)asset->image.width * (size_t)asset->image.height);
    return own->texture.rgba != NULL ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status keep_painted_part(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    painting *own = out;
    const wk_paint *paint = &own->shape->paint;
    const wick_paint *found = &asset->paint;
    WK_TRY(check_counts(in, node, asset->file, &asset->mesh));
    if (((paint->material != NULL || paint->weight != NULL) && found->weights == NULL) ||
        (paint->vertex_color && found->colors == NULL) || (paint->texture != NULL && found->uvs == NULL)) {
        return WK_REJECT(in->error, paint->item.node, "%.200s has no such paint", asset->file);
    }
    wick_asset part = *asset;
    if (!wk_cut_painted_part(&own->scratch, asset, paint, &own->texture, &part.mesh)) {
        return WK_NO_MEMORY(in->error);
    }
    if (part.mesh.triangle_count == 0 || part.mesh.vertices == NULL) {
        return WK_REJECT(in->error, paint->item.node, "takes %s of %.200s; change its threshold, or the paint",
                         part.mesh.triangle_count == 0 ? "none" : "more triangles than the limit allows out",
                         asset->file);
    }
    WK_TRY(keep_mesh(in, node, &part, own->shape));
    ((wk_mesh *)own->shape->mesh)->volume = 0;
    return WICK_OK;
}

static wick_status load_painted_part(wk_reader *in, const wick_loader *loader, wk_geometry *shape)
{
    const wk_paint *paint = &shape->paint;
    const wick_paint wish = {paint->material, paint->weight, paint->vertex_color, .with_uvs = paint->texture != NULL};
    if (shape->import.file == NULL ||
        (wish.material == NULL && wish.weight == NULL && !wish.with_colors && !wish.with_uvs)) {
        return WK_REJECT(in->error, paint->item.node,
                         "needs a mesh's file, and one of material, texture, vertex_color and weight");
    }
    painting own = {shape, .scratch.allocator = in->arena->allocator};
    wick_status status = WICK_OK;
    if (paint->texture != NULL) {
        status = wk_load(in, loader, wk_child(paint->item.node, "texture"),
                         (wick_asset){.kind = WICK_IMAGE, .wish.number = -1}, keep_paint_texture, &own);
    }
    if (status == WICK_OK) {
        status = wk_load(in, loader, wk_child(shape->item.node, "file"),
                         (wick_asset){.kind = WICK_MESH, .part = shape->import.object, .paint = wish},
                         keep_painted_part, &own);
    }
    wk_arena_free(&own.scratch);
    return status;
}

static wick_status keep_figure(wk_reader *in, wk_geometry *shape)
{
    painting own = {shape, .scratch.allocator = in->arena->allocator};
    wick_asset figure = {.file = "the figure", .paint = {shape->paint.material, .weight = shape->paint.weight}};
    shape->type = WK_MESH;
    shape->import.loop = true;
    const wick_status status = !wk_make_figure(&own.scratch, &figure) ? WK_NO_MEMORY(in->error)
                               : shape->paint.item.node != NULL ? keep_painted_part(in, shape->item.node, &figure, &own)
                                                                : keep_mesh(in, shape->item.node, &figure, shape);
    wk_arena_free(&own.scratch);
    return status;
}

static wick_status keep_written_mesh(wk_reader *in, wk_geometry *shape)
{
    int32_t *indices = wk_arena_take(in->arena, 3 * (size_t)shape->triangles.count * sizeof *indices);
    if (indices == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    for (int index = 0; index < 3 * shape->triangles.count; index++) {
        indices[index] = (int32_t)((const float *)shape->triangles.items)[index];
    }
    const wick_asset written = {
        .file = "the mesh",
        .mesh = {shape->vertices.count, shape->triangles.count, shape->vertices.items, .triangles = indices}};
    return keep_mesh(in, wk_child(shape->item.node, "triangles"), &written, shape);
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

static bool same_import(const wk_geometry *a, const wk_geometry *b)
{
    return a->import.file != NULL && a->paint.item.node == NULL && b->paint.item.node == NULL &&
           same_text(a->import.file, b->import.file) && same_text(a->import.object, b->import.object) &&
           a->import.unit == b->import.unit && a->import.time_offset == b->import.time_offset &&
           a->import.up_axis == b->import.up_axis && wk_given(&a->item, "up_axis") == wk_given(&b->item, "up_axis");
}

/* Solids, sources, particle systems, what those draw, and masks, in that order. */
static wk_geometry *geometry_at(const wick_scene *scene, int index)
{
    wk_system *systems = scene->particles.items;
    if (index < scene->solids.count) {
        return &((wk_solid *)scene->solids.items)[index].body.shape;
    }
    index -= scene->solids.count;
    if (index < scene->fire.sources.count) {
        return &((wk_source *)scene->fire.sources.items)[index].body.shape;
    }
    index -= scene->fire.sources.count;
    if (index < 2 * scene->particles.count) {
        return index < scene->particles.count ? &systems[index].body.shape
                                              : &systems[index - scene->particles.count].draw.shape;
    }
    return &((wk_mask_settings **)scene->masks.items)[index - 2 * scene->particles.count]->body.shape;
}

static wick_status make_mesh(wk_reader *in, const wick_loader *loader, const wick_scene *scene, int index)
{
    wk_geometry *shape = geometry_at(scene, index);
    const wk_node *node = shape->item.node;
    const bool named = shape->import.file != NULL;
    if (shape->type == WK_MESH && ((shape->vertices.count > 0) == named || (shape->triangles.count > 0) == named)) {
        return WK_REJECT(in->error, node, "a mesh needs a file, or else both vertices and triangles");
    }
    for (int earlier = 0; earlier < index; earlier++) {
        if (same_import(shape, geometry_at(scene, earlier))) {
            shape->mesh = geometry_at(scene, earlier)->mesh;
            return WICK_OK;
        }
    }
    wk_mesh *mesh = wk_arena_take(in->arena, sizeof *mesh);
    shape->mesh = mesh;
    if (mesh == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    if (shape->type == WK_POLYGON) {
        return wk_mesh_of_polygon(in->arena, shape->points.items, shape->points.count, mesh)
                   ? check_area(in, wk_child(node, "points"), "the polygon", shape->mesh)
                   : WK_NO_MEMORY(in->error);
    }
    if (shape->type == WK_CURVE) {
        shape->type = WK_MESH;
        return wk_mesh_of_curve(in->arena, shape, mesh) ? check_area(in, wk_child(node, "points"), "the curve", mesh)
                                                        : WK_NO_MEMORY(in->error);
    }
    if (shape->type == WK_FIGURE) {
        return keep_figure(in, shape);
    }
    if (shape->paint.item.node != NULL) {
        return load_painted_part(in, loader, shape);
    }
    const wick_asset wanted = {.kind = WICK_MESH, .part = shape->import.object};
    return named ? wk_load(in, loader, wk_child(node, "file"), wanted, keep_mesh, shape) : keep_written_mesh(in, shape);
}

/* An icosahedron with its corners out of place. */
static wick_status make_shard(wk_reader *in, wk_geometry *shape)
{
    static const float vertices[][3] = {{-0.35f, 0.80f, 0.10f},   {0.62f, 0.55f, -0.10f},  {-0.60f, -0.62f, 0.05f},
                                        {0.38f, -0.95f, -0.12f},  {0.10f, -0.30f, 0.62f},  {-0.05f, 0.52f, 0.70f},
                                        {-0.12f, -0.50f, -0.72f}, {0.08f, 0.36f, -0.58f},  {0.95f, -0.08f, -0.40f},
                                        {0.66f, 0.05f, 0.50f},    {-0.70f, 0.12f, -0.52f}, {-0.98f, -0.05f, 0.34f}};
    static const int32_t triangles[][3] = {{0, 11, 5}, {0, 5, 1},  {0, 1, 7},   {0, 7, 10}, {0, 10, 11},
                                           {1, 5, 9},  {5, 11, 4}, {11, 10, 2}, {10, 7, 6}, {7, 1, 8},
                                           {3, 9, 4},  {3, 4, 2},  {3, 2, 6},   {3, 6, 8},  {3, 8, 9},
                                           {4, 9, 5},  {2, 4, 11}, {6, 2, 10},  {8, 6, 7},  {9, 8, 1}};
    const wick_asset shard = {.file = "a shard",
                              .mesh = {WK_COUNT(vertices), WK_COUNT(triangles), (const float *)vertices,
                                       .triangles = (const int32_t *)triangles}};
    shape->type = WK_MESH;
    shape->mesh = wk_arena_take(in->arena, sizeof *shape->mesh);
    return shape->mesh != NULL ? keep_mesh(in, NULL, &shard, shape) : WK_NO_MEMORY(in->error);
}

static wick_status flatten_curves(wk_reader *in, const wk_list *forces)
{
    for (int index = 0; index < forces->count; index++) {
        wk_force_settings *force = (wk_force_settings *)forces->items + index;
        if (force->type == WK_CURVE_FORCE &&
            !wk_flatten_spline(in->arena, &force->knots, force->closed, &force->polyline)) {
            return WK_NO_MEMORY(in->error);
        }
    }
    return WICK_OK;
}

wick_status wk_load_geometry(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    const int first_system = scene->solids.count + scene->fire.sources.count;
    for (int index = 0; index < first_system + 2 * scene->particles.count + scene->masks.count; index++) {
        const int type = geometry_at(scene, index)->type;
        const bool emits = index >= first_system && index < first_system + scene->particles.count;
        if (type >= WK_MESH || (type == WK_POLYGON && emits)) {
            WK_TRY(make_mesh(in, loader, scene, index));
        }
    }
    WK_TRY(flatten_curves(in, &scene->fire.forces));
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        const bool shards = system->draw.style == WK_MESH_STYLE && system->draw.shape.item.node == NULL;
        WK_TRY(flatten_curves(in, &system->forces));
        WK_TRY(shards ? make_shard(in, &system->draw.shape) : WICK_OK);
    }
    return wk_load_camera(in, loader, &scene->camera);
}

wick_status wk_spread_inner_points(wk_reader *in, wick_scene *scene)
{
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        wk_mesh *mesh = (wk_mesh *)system->body.shape.mesh;
        if (mesh != NULL && mesh->volume > 0 && system->from == WK_FROM_VOLUME &&
            system->spacing == WK_REGULAR_SPACING &&
            !wk_find_inner_points(in->arena, mesh, fmax(system->alive, system->sites))) {
            return WK_NO_MEMORY(in->error);
        }
    }
    return WICK_OK;
}
