#include "geometry/spline.h"

#define ENOUGH_PIECES 96
#define TUBE_SIDES 8
#define TO_CORNER 1.0539 /* over the radius of a circle of the same area */

/* An open curve goes straight on past its ends. */
static wk_vector knot_at(const wk_list *knots, bool closed, int index)
{
    const float(*points)[3] = knots->items;
    if (closed || (index >= 0 && index < knots->count)) {
        return wk_from_floats(points[(index + knots->count) % knots->count]);
    }
    const int end = index < 0 ? 0 : knots->count - 1;
    return wk_minus(wk_times(wk_from_floats(points[end]), 2), wk_from_floats(points[index < 0 ? 1 : end - 1]));
}

/* The centripetal form (Yuksel, Schaefer and Keyser 2011), which makes no loops between uneven points. */
static wk_vector spline_at(const wk_list *knots, bool closed, int span, double share)
{
    wk_vector points[4];
    double at[4] = {0};
    for (int index = 0; index < 4; index++) {
        points[index] = knot_at(knots, closed, span - 1 + index);
        at[index] = index > 0 ? at[index - 1] + sqrt(wk_length(wk_minus(points[index], points[index - 1])) + 1e-12) : 0;
    }
    const double time = at[1] + share * (at[2] - at[1]);
    for (int level = 1; level <= 3; level++) {
        for (int index = 0; index + level < 4; index++) {
            const double from = level < 3 ? at[index] : at[1];
            const double to = level < 3 ? at[index + level] : at[2];
            points[index] =
                wk_along(points[index], wk_minus(points[index + 1], points[index]), (time - from) / (to - from));
        }
    }
    return points[0];
}

bool wk_flatten_spline(wk_arena *arena, const wk_list *knots, bool closed, wk_list *polyline)
{
    const int spans = knots->count - (closed ? 0 : 1);
    const int pieces = (int)wk_clamp((double)ENOUGH_PIECES / spans, 2, 12);
    float(*points)[3] = wk_arena_take(arena, (size_t)(spans * pieces + 1) * sizeof *points);
    *polyline = (wk_list){points, spans * pieces + 1};
    for (int index = 0; index < polyline->count && points != NULL; index++) {
        const int span = wk_min(index / pieces, spans - 1);
        wk_to_floats(spline_at(knots, closed, span, (double)(index - span * pieces) / pieces), points[index]);
    }
    return points != NULL;
}

/* Each ring takes its axes from the last, so that the tube does not twist. */
static void place_rings(const wk_list *line, bool closed, double radius, float (*vertices)[3])
{
    const float(*points)[3] = line->items;
    const int last = line->count - 1;
    wk_vector across = {{0.48, 0.6, 0.64}};
    for (int ring = 0; ring <= last; ring++) {
        const int before = ring > 0 ? ring - 1 : closed ? last - 1 : 0;
        const int after = ring < last ? ring + 1 : closed ? 1 : last;
        const wk_vector along =
            wk_unit(wk_minus(wk_from_floats(points[after]), wk_from_floats(points[before])), (wk_vector){{0, 0, 1}});
        across = wk_along(across, along, -wk_dot(across, along));
        across = wk_unit(across, wk_unit(wk_cross(along, (wk_vector){{1, 0, 0}}), (wk_vector){{0, 1, 0}}));
        for (int side = 0; side < TUBE_SIDES; side++) {
            const double degrees = 360.0 * side / TUBE_SIDES;
            const wk_vector out =
                wk_along(wk_times(across, wk_cosine(degrees)), wk_cross(along, across), wk_sine(degrees));
            wk_to_floats(wk_along(wk_from_floats(points[ring]), out, radius), *vertices++);
        }
    }
}

static int32_t *add_triangle(int32_t *next, int a, int b, int c)
{
    next[0] = a;
    next[1] = b;
    next[2] = c;
    return next + 3;
}

bool wk_mesh_of_curve(wk_arena *arena, const wk_geometry *curve, wk_mesh *mesh)
{
    wk_list line;
    if (!wk_flatten_spline(arena, &curve->knots, curve->closed, &line)) {
        return false;
    }
    const int last = (line.count - 1) * TUBE_SIDES;
    *mesh = (wk_mesh){2 * last + 2 * (TUBE_SIDES - 2), last + TUBE_SIDES, .pose_count = 1};
    mesh->vertices = wk_arena_take(arena, (size_t)mesh->vertex_count * sizeof(float[3]));
    mesh->triangles = wk_arena_take(arena, (size_t)mesh->count * sizeof(int32_t[3]));
    if (mesh->vertices == NULL || mesh->triangles == NULL) {
        return false;
    }
    place_rings(&line, curve->closed, TO_CORNER * curve->width / 2, (float(*)[3])mesh->vertices);
    int32_t *next = mesh->triangles;
    for (int vertex = 0; vertex < last; vertex++) {
        const int beside = vertex - vertex % TUBE_SIDES + (vertex + 1) % TUBE_SIDES;
        next = add_triangle(next, vertex, beside, beside + TUBE_SIDES);
        next = add_triangle(next, vertex, beside + TUBE_SIDES, vertex + TUBE_SIDES);
    }
    for (int side = 1; side + 1 < TUBE_SIDES; side++) {
        next = add_triangle(next, 0, side + 1, side);
        next = add_triangle(next, last, last + side, last + side + 1);
    }
    return wk_complete_mesh(arena, mesh);
}
