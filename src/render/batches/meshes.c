/* Debris and solids as opaque triangles, lit at their vertices. */
#include "base/random.h"
#include "compute/one_lane.h"
#include "geometry/mesh_queries.h"
#include "render/batches/batches.h"

#define COARSE_STEPS 3 /* in a quarter of a turn, or along a side */
#define FINE_STEPS 7
#define MOTTLE_CELLS 8 /* across its texture */
#define LEAST_MOTTLE 0.3f
#define FARTHEST_GROUND 3000.0f /* times the distance at which its rings begin to widen */

typedef struct solid {
    wk_shape shape;
    real3 color;
    float per_mottle; /* from unstretched metres to its texture; 0 for none */
    int steps;
    float fog;
    real3 fog_color;
} solid;

/* The point and the normal are in the shape's space. */
static void set_vertex(const wick_batcher *batcher, const solid *own, wick_vertex *vertex, real3 local, real3 normal)
{
    const wk_shape *shape = &own->shape;
    const real3 point = plus3(splat3(shape->centre), combined3(shape->axes, local));
    const real3 plain = times3(product3(local, inverse3(splat3(shape->scale))), own->per_mottle);
    const real3 light =
        product3(own->color, wk_light_on_surface(batcher, point, unit3(combined3(shape->axes, normal))));
    const float clear = exponential(-own->fog * length3(minus3(point, splat3(batcher->camera.position))));
    const real3 shown = blend3(own->fog_color, times3(light, batcher->gain), clear);
    *vertex = (wick_vertex){.uv = {plain.x + 0.6f * plain.z, plain.y + 0.8f * plain.z},
                            .color = {shown.x, shown.y, shown.z, 1}};
    wk_set_position(batcher, point, vertex->position);
}

/* Room for so many cells' vertices, by rows, with their triangles. */
static wick_vertex *add_lattice(wick_batcher *batcher, int columns, int rows)
{
    const int first = batcher->vertices.count;
    uint32_t *indices = WK_EXTEND(batcher, indices, uint32_t, 6 * columns * rows);
    for (int index = 0; index < 6 * columns * rows && indices != NULL; index++) {
        static const int corners[6] = {0, 1, 2, 2, 1, 3};
        const int corner = corners[index % 6];
        indices[index] =
            (uint32_t)(first + index / 6 % columns + corner % 2 + (columns + 1) * (index / 6 / columns + corner / 2));
    }
    return WK_EXTEND(batcher, vertices, wick_vertex, (columns + 1) * (rows + 1));
}

/* A point of a profile that is turned about z, as shares of the shape's half size. */
typedef struct profile_point {
    float out, up;
} profile_point;

static profile_point on_line(profile_point from, profile_point to, float share)
{
    return (profile_point){blend(from.out, to.out, share), blend(from.up, to.up, share)};
}

/* The outside lies to the right of the way along it. */
static profile_point profile_of(const wk_shape *shape, int part, float share)
{
    const float tube = shape->tube / at_least(shape->radius + shape->tube, 1e-20f);
    const rotation2 about = turning_of(shape->type == WK_SPHERE ? (share - 0.5f) / 2 : share);
    switch (shape->type) {
    case WK_SPHERE:
        return (profile_point){about.cosine, about.sine};
    case WK_TORUS:
        return (profile_point){1 - tube + tube * about.cosine, about.sine};
    case WK_RING:
        return (profile_point){1 - 2 * tube * share, 0};
    case WK_PLANE:
        return (profile_point){raised(FARTHEST_GROUND, (1 - share) * (1 - share)) - 1 + 2 * (1 - share), 0};
    case WK_DISC:
        return (profile_point){1 - share, 0};
    default: {
        const profile_point corners[4] = {{0, -1}, {1, -1}, {shape->type == WK_CONE ? 0 : 1, 1}, {0, 1}};
        return on_line(corners[part], corners[part + 1], share);
    }
    }
}

static void add_revolution(wick_batcher *batcher, const solid *own, int part)
{
    const wk_shape *shape = &own->shape;
    const real3 half = splat3(shape->half_size);
    const int columns = (shape->type == WK_PLANE ? 8 : 4) * own->steps;
    const int rows = (shape->type == WK_PLANE                               ? 8
                      : shape->type == WK_SPHERE || shape->type == WK_TORUS ? 2
                                                                            : 1) *
                     own->steps;
    wick_vertex *vertex = add_lattice(batcher, columns, rows);
    for (int row = 0; row <= rows && vertex != NULL; row++) {
        const float share = (float)row / (float)rows;
        const profile_point at = profile_of(shape, part, share);
        const profile_point before = profile_of(shape, part, share - 0.001f);
        const profile_point after = profile_of(shape, part, share + 0.001f);
        for (int column = 0; column <= columns; column++) {
            const rotation2 about = turning_of((float)column / (float)columns);
            const float rise = after.up - before.up;
            const real3 normal = make3(rise * about.cosine, rise * about.sine, before.out - after.out);
            set_vertex(batcher, own, vertex++, product3(make3(at.out * about.cosine, at.out * about.sine, at.up), half),
                       half.z > 0 ? product3(normal, inverse3(half)) : make3(0, 0, 1));
        }
    }
}

static void add_box(wick_batcher *batcher, const solid *own)
{
    const int steps = own->steps > COARSE_STEPS ? 2 * own->steps : 1;
    for (int side = 0; side < 6; side++) {
        wick_vertex *vertices = add_lattice(batcher, steps, steps);
        for (int index = 0; index < (steps + 1) * (steps + 1) && vertices != NULL; index++) {
            const int row = index / (steps + 1);
            const float sign = side % 2 == 0 ? -1 : 1;
            float point[3];
            float normal[3] = {0};
            point[side / 2] = normal[side / 2] = sign;
            point[(side / 2 + 1) % 3] = sign * (2 * (float)(index % (steps + 1)) / (float)steps - 1);
            point[(side / 2 + 2) % 3] = 2 * (float)row / (float)steps - 1;
            set_vertex(batcher, own, &vertices[index], product3(splat3(point), splat3(own->shape.half_size)),
                       splat3(normal));
        }
    }
}

static void add_triangle(wick_batcher *batcher, const solid *own, triangle3 face, triangle3 normals)
{
    const uint32_t first = (uint32_t)batcher->vertices.count;
    uint32_t *indices = WK_EXTEND(batcher, indices, uint32_t, 3);
    wick_vertex *vertices = WK_EXTEND(batcher, vertices, wick_vertex, 3);
    for (uint32_t corner = 0; corner < 3 && vertices != NULL; corner++) {
        indices[corner] = first + corner;
        set_vertex(batcher, own, &vertices[corner], (real3[]){face.a, face.b, face.c}[corner],
                   (real3[]){normals.a, normals.b, normals.c}[corner]);
    }
}

static void add_mesh(wick_batcher *batcher, const solid *own)
{
    const wk_posed_mesh *mesh = &own->shape.mesh;
    const real3 inverse = inverse3(splat3(own->shape.scale));
    for (const wk_mesh_node *node = mesh->nodes; node < mesh->nodes + mesh->node_count; node++) {
        for (int triangle = node->first; triangle < node->first + node->count; triangle++) {
            const triangle3 face = scaled_triangle(&own->shape, triangle);
            triangle3 normals = {area_vector(face), area_vector(face), area_vector(face)};
            if (mesh->normals != NULL) {
                normals = triangle_at(mesh, mesh->normals, triangle);
                normals = (triangle3){product3(normals.a, inverse), product3(normals.b, inverse),
                                      product3(normals.c, inverse)};
            }
            add_triangle(batcher, own, face, normals);
        }
    }
}

/* A fan, which is right if the first corner sees all the others. */
static void add_polygon(wick_batcher *batcher, const solid *own)
{
    const real3 up = make3(0, 0, 1);
    for (ptrdiff_t last = 2; last < own->shape.corner_count; last++) {
        real3 points[3];
        for (int corner = 0; corner < 3; corner++) {
            const float *pair = own->shape.corners + 2 * (corner > 0 ? last - 2 + corner : 0);
            points[corner] = product3(make3(pair[0], pair[1], 0), splat3(own->shape.scale));
        }
        add_triangle(batcher, own, (triangle3){points[0], points[1], points[2]}, (triangle3){up, up, up});
    }
}

static void add_solid(wick_batcher *batcher, const solid *own)
{
    const int type = own->shape.type;
    if (type == WK_MESH) {
        add_mesh(batcher, own);
    } else if (type == WK_POLYGON) {
        add_polygon(batcher, own);
    } else if (type == WK_BOX || type == WK_RECTANGLE) {
        add_box(batcher, own);
    }
    const int parts = type == WK_CYLINDER ? 3
                      : type == WK_CONE   ? 2
                                        : type == WK_SPHERE || type == WK_TORUS || type == WK_RING || type == WK_DISC ||
                                              type == WK_PLANE;
    for (int part = 0; part < parts; part++) {
        add_revolution(batcher, own, part);
    }
}

void wk_batch_debris(wick_batcher *batcher, const wk_draw_list *list, uint32_t key)
{
    for (const wick_particle *own = list->particles; own < list->particles + list->count && !batcher->full; own++) {
        if (own->size > 0 && own->color[3] > 0) {
            const wk_surface surface =
                wk_surface_of_piece(&(wk_piece){list->system, *own, wk_hash(key, (uint32_t)own->id)}, batcher->time, 0);
            add_solid(batcher, &(solid){surface.shape, splat3(surface.color), .steps = COARSE_STEPS});
        }
    }
}

/* A plane is a wide disc, whose rings are closest under the effect. */
void wk_batch_solids(wick_batcher *batcher, const wick_scene *scene)
{
    const wk_moment moment = wk_scene_moment(scene, batcher->time);
    float fog_color[3];
    wk_to_floats(
        wk_triple(scene->render.horizon.present ? &scene->render.horizon : &scene->render.background.color, &moment),
        fog_color);
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_solid *given = (const wk_solid *)scene->solids.items + index;
        float color[3];
        wk_to_floats(wk_times(wk_triple(&given->color, &moment), given->role == WK_HOLDOUT ? 0 : 1), color);
        solid own = {wk_pose(&given->body, &moment, batcher->origin),
                     splat3(color),
                     (float)given->mottle > LEAST_MOTTLE ? 1 / (MOTTLE_CELLS * (float)given->mottle_size) : 0,
                     FINE_STEPS,
                     (float)scene->render.fog,
                     splat3(fog_color)};
        if (own.shape.type == WK_PLANE) {
            own.shape.half_size[0] = own.shape.half_size[1] =
                0.1f * length3(minus3(splat3(batcher->camera.position), splat3(own.shape.centre)));
        }
        add_solid(batcher, &own);
    }
}
