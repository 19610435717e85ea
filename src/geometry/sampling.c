/* Each shape maps three even numbers to an even spread of places, so that random numbers and lattices both serve. What
 * no such map gives is had by rejection sampling. */
#include "geometry/sampling.h"

#include "base/random.h"
#include "compute/doubles.h"
#include "compute/random.h"
#include "geometry/deforming_mesh.h"

#define MOST_ATTEMPTS 4096
#define MOST_ATTEMPTS_AT_STRETCH 64

/* Before `scale`. */
typedef struct candidate {
    real3 point, normal;
    float off_centre; /* the square of the share of the way from the middle to the rim */
    bool valid;
    int triangle;
} candidate;

#define UPWARD make3(0, 0, 1)

/* Picks among parts by their sizes, and leaves `u` even within the part. */
static int pick_part(float *u, const float *sizes, int count)
{
    float total = 0;
    for (int part = 0; part < count; part++) {
        total += sizes[part];
    }
    int part = 0;
    for (*u *= total; part < count - 1 && *u >= sizes[part]; part++) {
        *u -= sizes[part];
    }
    *u = clamped(*u / sizes[part], 0, 1);
    return part;
}

static real3 about_z(float radius, float turns, float z)
{
    rotation2 about = turning_of(turns);
    return make3(radius * about.cosine, radius * about.sine, z);
}

static candidate at(real3 point, real3 normal, real3 half)
{
    real3 share = make3(point.x / half.x, point.y / half.y, point.z / half.z);
    return (candidate){point, normal, dot3(share, share), true, -1};
}

static candidate in_box(real3 half, real3 n, bool surface)
{
    const float sides[3] = {half.x, half.y, half.z};
    float unit[3] = {2 * n.x - 1, 2 * n.y - 1, 2 * n.z - 1};
    int face = 0;
    if (surface) {
        const float areas[3] = {half.y * half.z, half.z * half.x, half.x * half.y};
        face = pick_part(&n.x, areas, 3);
        unit[face] = n.x < 0.5f ? -1 : 1;
        unit[(face + 1) % 3] = 4 * n.x - (n.x < 0.5f ? 1.0f : 3.0f);
        unit[(face + 2) % 3] = 2 * n.y - 1;
    }
    for (int axis = 1; axis < 3 && !surface; axis++) {
        face = (1 - fabsf(unit[axis])) * sides[axis] < (1 - fabsf(unit[face])) * sides[face] ? axis : face;
    }
    float normal[3] = {0};
    normal[face] = unit[face] < 0 ? -1 : 1;
    return at(product3(splat3(unit), half), splat3(normal), half);
}

/* A cylinder, or with `cone` a cone. Inside, the normal is that of the nearest face. */
static candidate in_cylinder_or_cone(real3 half, real3 n, bool surface, bool cone)
{
    const float radius = half.x;
    const float height = 2 * half.z;
    const float slant = cone ? length2(radius, height) : height;
    const real3 side_normal = about_z(height / slant, n.y, cone ? radius / slant : 0);
    if (!surface) {
        float width = cone ? cube_root(n.x) : 1;
        float up = height * (cone ? 1 - width : n.x);
        float out = radius * width * square_root(n.z);
        float to_end = cone ? up : minimum(up, height - up);
        real3 end_normal = make3(0, 0, to_end == up ? -1 : 1);
        return at(about_z(out, n.y, up - half.z),
                  (radius * width - out) * height / slant < to_end ? side_normal : end_normal, half);
    }
    const float areas[3] = {radius, cone ? slant : 2 * height, radius};
    const int part = pick_part(&n.x, areas, cone ? 2 : 3);
    const float out = square_root(n.x);
    if (part != 1) {
        return at(about_z(radius * out, n.y, (float)(part - 1) * half.z), make3(0, 0, (float)(part - 1)), half);
    }
    return at(about_z(cone ? radius * out : radius, n.y, half.z - height * (cone ? out : n.x)), side_normal, half);
}

/* The tube's outer side is larger than its inner, so a place on the inner may swap to its mirror image. */
static candidate in_torus(const wk_shape *shape, real3 n, bool surface, uint32_t seed)
{
    rotation2 round = turning_of(n.y);
    float depth = surface ? 1 : square_root(n.z);
    if (random_unit(seed, WK_FOR_POSITION + 3) * shape->radius < -shape->tube * depth * round.cosine) {
        round.cosine = -round.cosine;
    }
    real3 normal = about_z(round.cosine, n.x, round.sine);
    return (candidate){along3(about_z(shape->radius, n.x, 0), normal, shape->tube * depth), normal, surface ? 0 : n.z,
                       true, -1};
}

static candidate in_ring(const wk_shape *shape, real3 n)
{
    float inner = at_least(shape->radius - shape->tube, 0);
    float outer = shape->radius + shape->tube;
    float out = square_root(inner * inner + n.y * (outer - inner) * (outer + inner));
    float share = clamped((out - shape->radius) / shape->tube, -1, 1);
    return (candidate){about_z(out, n.x, 0), UPWARD, share * share, true, -1};
}

static candidate in_mesh(const wk_mesh *mesh, const wk_posed_mesh *posed, real3 half, double first, real3 n,
                         bool surface)
{
    if (!surface) {
        const wk_box box = wk_box_of_pose(posed);
        const wk_vector size = wk_minus(box.high, box.low);
        wk_vector point = wk_along(
            box.low, (wk_vector){{size.v[0] * wk_narrow(first), size.v[1] * (wk_wide)n.y, size.v[2] * (wk_wide)n.z}},
            1);
        candidate inside = at(real3_of(point), unit3(real3_of(point)), half);
        inside.valid = wk_mesh_contains(posed, point);
        return inside;
    }
    const double wanted = wk_product(first, FOLLOW(mesh->areas)[mesh->count - 1]);
    WK_FIND_LAST(low, mesh->count, !wk_is_less(wanted, FOLLOW(mesh->areas)[low - 1]))
    const triangle3 tri = triangle_at(posed, posed->vertices, low);
    const double before = low > 0 ? FOLLOW(mesh->areas)[low - 1] : wk_widen(0);
    const float out =
        (float)sqrt(wk_clamp(wk_difference(wanted, before) / wk_difference(FOLLOW(mesh->areas)[low], before), 0, 1));
    candidate on = at(blend3(tri.a, blend3(tri.b, tri.c, n.y), out), unit3(area_vector(tri)), half);
    on.triangle = low;
    return on;
}

static bool is_flat(const wk_shape *shape)
{
    return shape->type == WK_DISC || shape->type == WK_RING || shape->type == WK_RECTANGLE || shape->type == WK_POLYGON;
}

/* `first` is n.x with more digits, to pick among a mesh's many triangles. */
static INLINED candidate candidate_of(const wk_shape *shape, const wk_mesh *mesh, double first, real3 n, bool surface,
                                      uint32_t seed)
{
    const real3 half = make3(shape->half_size[0] / shape->scale[0], shape->half_size[1] / shape->scale[1],
                             shape->half_size[2] / shape->scale[2]);
    switch (shape->type) {
    case WK_LINE:
        return at(make3(0, 0, half.z * (2 * n.x - 1)), about_z(1, n.y, 0), half);
    case WK_DISC:
        return at(about_z(half.x * square_root(n.x), n.y, 0), UPWARD, half);
    case WK_RECTANGLE:
        return at(make3(half.x * (2 * n.x - 1), half.y * (2 * n.y - 1), 0), UPWARD, half);
    case WK_SPHERE: {
        real3 way = on_sphere(1 - 2 * n.x, n.y);
        return at(times3(way, half.x * (surface ? 1 : at_most(cube_root(n.z), 1))), way, half);
    }
    case WK_RING:
        return in_ring(shape, n);
    case WK_TORUS:
        return in_torus(shape, n, surface, seed);
    case WK_BOX:
        return in_box(half, n, surface);
    case WK_CYLINDER:
    case WK_CONE:
        return in_cylinder_or_cone(half, n, surface, shape->type == WK_CONE);
    default:
        return mesh != NULL ? in_mesh(mesh, &shape->mesh, half, first, n, surface) : at(zero3(), UPWARD, half);
    }
}

/* Shares the request's places among `parts` as evenly as can be. Narrows it to its own part, and returns where that
 * part's middle lies. */
static wk_wide split(wk_sample_request *request, wk_wide parts)
{
    const uint64_t count = (uint64_t)wk_clamp(floor(parts + 0.5), 1, (wk_wide)request->total);
    const uint64_t part = ((request->rank + 1) * count - 1) / request->total;
    const uint64_t first = part * request->total / count;
    request->rank -= first;
    request->total = (part + 1) * request->total / count - first;
    return ((wk_wide)part + 0.5) / (wk_wide)count;
}

/* Rows and columns for a rectangle or a box, and else a lattice. */
static wk_vector regular_numbers(const wk_shape *shape, wk_sample_request request, int dimensions)
{
    const wk_vector half = wk_from_floats(shape->half_size);
    wk_vector n = {{0}};
    if (request.total > 0 && (shape->type == WK_RECTANGLE || (shape->type == WK_BOX && dimensions == 3))) {
        if (dimensions == 3) {
            n.v[2] = split(&request, wk_power((wk_wide)request.total * half.v[2] * half.v[2] / (half.v[0] * half.v[1]),
                                              (wk_wide)1 / 3));
        }
        n.v[1] = split(&request, sqrt((wk_wide)request.total * half.v[1] / half.v[0]));
        n.v[0] = split(&request, (wk_wide)request.total);
        return n;
    }
    const bool counted = request.total > 0;
    for (int axis = counted ? 1 : 0; axis < 3; axis++) {
        n.v[axis] = counted ? wk_lattice((int64_t)request.rank, wk_max(dimensions - 1, 1), axis - 1)
                            : wk_lattice((int64_t)request.rank, dimensions, axis);
    }
    n.v[0] = counted ? ((wk_wide)request.rank + 0.5) / (wk_wide)request.total : n.v[0];
    return n;
}

INLINED wk_shape_sample wk_sample_shape(const wk_shape *shape, const wk_mesh *mesh, const wk_sample_request *request)
{
    if (shape->type == WK_POINT) {
        return (wk_shape_sample){zero3(), zero3(), -1};
    }
    const real3 scale = splat3(shape->scale);
    const real3 shrink = make3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    const bool thin = is_flat(shape) || shape->type == WK_LINE;
    const bool regular = request->spacing == WK_REGULAR_SPACING;
    bool surface = thin || request->from == WK_FROM_SURFACE ||
                   (mesh != NULL && (wk_narrow(mesh->volume) == 0 || shape->padding > 0));
    const bool stretched = surface && !thin && !regular && (scale.x != scale.y || scale.x != scale.z);
    const bool hollow = surface && (shape->type == WK_SPHERE || shape->type == WK_BOX || shape->type == WK_CYLINDER);
    if (regular && !surface && mesh != NULL && mesh->inner_count > 0 && request->total <= (uint64_t)mesh->inner_count) {
        const real3 point = splat3(FOLLOW(mesh->inner)[request->rank % (uint64_t)mesh->inner_count]);
        return (wk_shape_sample){product3(point, scale), unit3(product3(point, shrink)), -1};
    }
    for (int attempt = 0;; attempt++, READ_AGAIN()) {
        const uint32_t seed = request->seed + (uint32_t)attempt * 0x85ebca6bU;
        surface |= attempt == MOST_ATTEMPTS;
        const uint32_t digits = rehashed(seed, WK_FOR_POSITION);
        double first = wk_advanced(wk_widen((wk_wide)(digits >> 8) * 0x1p-24), ((digits & 0xff) + 0.5) * 0x1p-32);
        real3 n = make3((float)wk_narrow(first), random_unit(seed, WK_FOR_POSITION + 1),
                        random_unit(seed, WK_FOR_POSITION + 2));
        if (regular && (surface || mesh == NULL)) {
            const wk_vector even = regular_numbers(shape, *request, shape->type == WK_LINE ? 1 : 3 - surface);
            first = wk_widen(even.v[0]);
            n = real3_of(even);
        }
        candidate next = candidate_of(shape, mesh, first, n, surface, seed);
        real3 normal = product3(next.normal, shrink);
        float kept = next.valid ? 1 : 0;
        if (stretched && attempt < MOST_ATTEMPTS_AT_STRETCH) {
            kept *= length3(normal) / largest3(shrink);
        }
        if (request->spacing == WK_GAUSSIAN_SPACING) {
            kept *= exponential(-4.5f * (next.off_centre - (hollow ? 1.0f : 0.0f)));
        }
        if (kept >= 1 || random_unit(seed, WK_FOR_POSITION + 4) < kept || attempt == MOST_ATTEMPTS) {
            const real3 point = product3(next.point, scale);
            const bool in_shell = mesh != NULL && shape->padding > 0;
            return (wk_shape_sample){
                in_shell ? along3(point, unit3(normal), shape->padding * random_signed(seed, WK_FOR_POSITION + 7))
                         : point,
                unit3(normal), next.triangle};
        }
    }
}

/* A triangle's normal, at a length that grows as the triangle does. */
static real3 scaled_normal(triangle3 tri)
{
    const real3 area = area_vector(tri);
    return times3(area, 1 / at_least(square_root(length3(area)), 1e-18f));
}

/* A point inside goes with the nearest triangle and its normal, which is exact for a mesh that moves, turns or grows.
 */
static real3 deforming_velocity(const wk_shape *shape, const wk_shape_sample *sampled)
{
    const int triangle =
        sampled->triangle >= 0 ? sampled->triangle : nearest_of_mesh(shape, sampled->point, 1e18f).triangle;
    if (triangle < 0) {
        return zero3();
    }
    const triangle3 tri = relative_to(scaled_triangle(shape, triangle), sampled->point);
    const triangle3 moves = corner_velocities(shape, triangle);
    const real3 in_plane = foot_velocity(tri, moves, basis_of(tri));
    const real3 normal = scaled_normal(tri);
    const float height = sampled->triangle >= 0 ? 0 : -dot3(tri.a, normal) / at_least(dot3(normal, normal), 1e-30f);
    const float period = 1 / shape->mesh.pace;
    const real3 first = scaled_normal(moved_triangle(tri, moves, -shape->mesh.share * period));
    const real3 last = scaled_normal(moved_triangle(tri, moves, (1 - shape->mesh.share) * period));
    return along3(in_plane, minus3(last, first), height * shape->mesh.pace);
}

/* How far a point of the shape goes as its keys resize it, before `scale`. */
static wk_vector resizing(const wk_geometry *shape, wk_vector point, const wk_moment *from, const wk_moment *to)
{
    if (shape->type == WK_RING || shape->type == WK_TORUS) {
        const wk_wide thickness = wk_number(&shape->thickness, from);
        const wk_wide fattening = thickness > 0 ? wk_change(&shape->thickness, from, to).v[0] / thickness : 0;
        const wk_vector radial = wk_unit((wk_vector){{point.v[0], point.v[1], 0}}, (wk_vector){{0}});
        const wk_vector in_tube = wk_along(point, radial, -wk_number(&shape->radius, from));
        return wk_along(wk_times(radial, wk_change(&shape->radius, from, to).v[0]), in_tube, fattening);
    }
    const wk_vector half = wk_half_size(shape, from);
    const wk_vector growth = wk_growth(shape, from, to);
    for (int axis = 0; axis < 3; axis++) {
        point.v[axis] *= half.v[axis] > 0 ? growth.v[axis] / half.v[axis] : 0;
    }
    return point;
}

wk_vector wk_deformation_velocity(const wk_body *body, const wk_shape *shape, const wk_shape_sample *sampled,
                                  const wk_moment *from, const wk_moment *to)
{
    const wk_vector scale = wk_triple(&body->scale, from);
    const wk_vector stretch = wk_change(&body->scale, from, to);
    wk_vector local = vector_of(sampled->point);
    for (int axis = 0; axis < 3; axis++) {
        local.v[axis] /= scale.v[axis];
    }
    wk_vector velocity = resizing(&body->shape, local, from, to);
    for (int axis = 0; axis < 3; axis++) {
        velocity.v[axis] = (velocity.v[axis] * (scale.v[axis] + stretch.v[axis]) + local.v[axis] * stretch.v[axis]) /
                           wk_difference(to->time, from->time);
    }
    return shape->mesh.pace > 0 ? wk_along(velocity, vector_of(deforming_velocity(shape, sampled)), 1) : velocity;
}

#if !WK_ON_DEVICE
double wk_projected_area(const wk_shape *shape, const wk_mesh *mesh, wk_vector view)
{
    const wk_vector half = wk_from_floats(shape->half_size);
    const wk_vector scale = wk_from_floats(shape->scale);
    wk_vector local_view;
    wk_vector faces; /* what the view sees of a quarter of each face of the shape's box */
    for (int axis = 0; axis < 3; axis++) {
        local_view.v[axis] = wk_dot(view, wk_from_floats(shape->axes[axis]));
        faces.v[axis] = fabs(local_view.v[axis]) * half.v[(axis + 1) % 3] * half.v[(axis + 2) % 3];
        local_view.v[axis] *= scale.v[(axis + 1) % 3] * scale.v[(axis + 2) % 3];
    }
    const double side = sqrt(faces.v[0] * faces.v[0] + faces.v[1] * faces.v[1]);
    const double end = WK_PI * faces.v[2];
    const double hole = fmax((double)((shape->radius - shape->tube) / (shape->radius + shape->tube)), 0);
    double area = 0;
    switch (shape->type) {
    case WK_SPHERE:
        return WK_PI * wk_length(faces);
    case WK_DISC:
    case WK_CYLINDER:
        return end + 4 * side;
    case WK_RING:
    case WK_TORUS:
        return fmin(end + 3.8 * side, sqrt(end * end * (1 - hole * hole) * (1 - hole * hole) + 36 * side * side));
    case WK_CONE:
        return fmax(end, end / 2 + 2 * side);
    case WK_POLYGON:
    case WK_MESH:
        for (int index = 0; index < mesh->count; index++) {
            const real3 twice = area_vector(triangle_at(&shape->mesh, shape->mesh.vertices, index));
            area += fabs(wk_dot(vector_of(twice), local_view)) / 2;
        }
        return mesh->volume > 0 ? area / 2 : area;
    default:
        return 4 * (faces.v[0] + faces.v[1] + faces.v[2]);
    }
}
#endif
