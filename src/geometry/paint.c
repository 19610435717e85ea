/* Triangles are quartered where a texture may change within them, and cut along the threshold's contour. */
#include "geometry/paint.h"

#define MOST_QUARTERINGS 6

/* Barycentric coordinates in one of the whole's triangles. */
typedef struct piece {
    wk_vector corners[3];
} piece;

typedef struct cutter {
    const wick_asset *whole;
    const wk_paint *paint;
    const wick_image *texture;
    const int32_t *triangle;
    int64_t count, room;
    float *vertices; /* NULL while it counts */
} cutter;

static double interpolated(const cutter *own, const float *values, int width, int component, wk_vector at)
{
    double sum = 0;
    for (int corner = 0; corner < 3; corner++) {
        sum += at.v[corner] * (double)values[(ptrdiff_t)own->triangle[corner] * width + component];
    }
    return sum;
}

/* The texture repeats. */
static double texel_at(const cutter *own, int channel, wk_vector at)
{
    const wick_image *image = own->texture;
    const double u = interpolated(own, own->whole->paint.uvs, 2, 0, at);
    const double v = interpolated(own, own->whole->paint.uvs, 2, 1, at);
    const int x = (int)wk_clamp((u == 1 ? 1 : u - floor(u)) * image->width, 0, image->width - 1);
    const int y = (int)wk_clamp((v == 1 ? 1 : v - floor(v)) * image->height, 0, image->height - 1);
    return image->rgba[4 * ((ptrdiff_t)y * image->width + x) + channel] / 255.0;
}

/* How far the least of the paint's values lies on the side that is taken. */
static double margin_at(const cutter *own, wk_vector at)
{
    const wk_paint *paint = own->paint;
    const int channels = paint->channel < 0 ? 3 : 1;
    double color = paint->vertex_color ? 0 : 1;
    double texel = own->texture->rgba != NULL ? 0 : 1;
    for (int channel = wk_max(paint->channel, 0); channel < wk_max(paint->channel, 0) + channels; channel++) {
        color += paint->vertex_color ? interpolated(own, own->whole->paint.colors, 4, channel, at) / channels : 0;
        texel += own->texture->rgba != NULL ? texel_at(own, channel, at) / channels : 0;
    }
    const double weight =
        own->whole->paint.weights != NULL ? interpolated(own, own->whole->paint.weights, 1, 0, at) : 1;
    const double margin = fmin(weight, fmin(color, texel)) - wk_clamp(paint->threshold, 1e-6, 1 - 1e-6);
    return paint->invert ? -margin : margin;
}

static void take(cutter *own, wk_vector a, wk_vector b, wk_vector c)
{
    const wick_mesh *mesh = &own->whole->mesh;
    const wk_vector corners[3] = {a, b, c};
    for (ptrdiff_t pose = 0; pose < wk_max(mesh->pose_count, 1) && own->vertices != NULL; pose++) {
        for (int number = 0; number < 9; number++) {
            own->vertices[9 * (pose * own->room + own->count) + number] = (float)interpolated(
                own, mesh->vertices + 3 * pose * mesh->vertex_count, 3, number % 3, corners[number / 3]);
        }
    }
    own->count++;
}

/* Sutherland and Hodgman's clipping (1974). */
static void clip(cutter *own, const piece *part)
{
    wk_vector kept[4];
    double margins[3];
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        margins[corner] = margin_at(own, part->corners[corner]);
    }
    for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        if (margins[from] > 0) {
            kept[count++] = part->corners[from];
        }
        if ((margins[from] > 0) != (margins[to] > 0)) {
            kept[count++] = wk_along(part->corners[from], wk_minus(part->corners[to], part->corners[from]),
                                     margins[from] / (margins[from] - margins[to]));
        }
    }
    for (int corner = 2; corner < count; corner++) {
        take(own, kept[0], kept[corner - 1], kept[corner]);
    }
}

/* Whether all the corners that so many quarterings would give lie on one side. */
static bool is_even(const cutter *own, const piece *part, int quarterings)
{
    const int side = 1 << quarterings;
    const bool taken = margin_at(own, part->corners[0]) > 0;
    for (int row = 0; row <= side; row++) {
        for (int column = 0; row + column <= side; column++) {
            const wk_vector at = wk_along(wk_along(wk_times(part->corners[0], (double)(side - row - column) / side),
                                                   part->corners[1], (double)row / side),
                                          part->corners[2], (double)column / side);
            if ((margin_at(own, at) > 0) != taken) {
                return false;
            }
        }
    }
    return true;
}

static void cut(cutter *own, const piece *part, int quarterings)
{
    if (quarterings == 0 || is_even(own, part, quarterings)) {
        clip(own, part);
        return;
    }
    piece middle;
    for (int corner = 0; corner < 3; corner++) {
        middle.corners[corner] = wk_times(wk_along(part->corners[corner], part->corners[(corner + 1) % 3], 1), 0.5);
    }
    cut(own, &middle, quarterings - 1);
    for (int corner = 0; corner < 3; corner++) {
        cut(own, &(piece){{part->corners[corner], middle.corners[corner], middle.corners[(corner + 2) % 3]}},
            quarterings - 1);
    }
}

static int quarterings_of(const cutter *own)
{
    double texels = 0;
    for (int corner = 0; corner < 3 && own->texture->rgba != NULL; corner++) {
        const float *from = own->whole->paint.uvs + 2 * (ptrdiff_t)own->triangle[corner];
        const float *to = own->whole->paint.uvs + 2 * (ptrdiff_t)own->triangle[(corner + 1) % 3];
        texels = fmax(texels, fmax(fabs((double)(to[0] - from[0])) * own->texture->width,
                                   fabs((double)(to[1] - from[1])) * own->texture->height));
    }
    int quarterings = 0;
    while (quarterings < MOST_QUARTERINGS && texels > 1 << quarterings) {
        quarterings++;
    }
    return quarterings;
}

static void cut_all(cutter *own)
{
    const wick_mesh *mesh = &own->whole->mesh;
    own->count = 0;
    for (ptrdiff_t index = 0; index < mesh->triangle_count && own->count <= WICK_MOST_TRIANGLES; index++) {
        own->triangle = mesh->triangles + 3 * index;
        cut(own, &(piece){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}}, quarterings_of(own));
    }
}

bool wk_cut_painted_part(wk_arena *arena, const wick_asset *whole, const wk_paint *paint, const wick_image *texture,
                         wick_mesh *part)
{
    cutter own = {whole, paint, .texture = texture};
    cut_all(&own);
    own.room = own.count;
    *part = (wick_mesh){3 * (int)own.count, (int)own.count, .pose_count = whole->mesh.pose_count,
                        .poses_per_second = whole->mesh.poses_per_second};
    const size_t vertices = (size_t)part->vertex_count * (size_t)wk_max(part->pose_count, 1);
    if (own.count > WICK_MOST_TRIANGLES || vertices > WICK_MOST_POSED_VERTICES) {
        return true;
    }
    int32_t *triangles = wk_arena_take(arena, (size_t)part->vertex_count * sizeof *triangles);
    part->triangles = triangles;
    part->vertices = own.vertices = wk_arena_take(arena, vertices * sizeof(float[3]));
    if (triangles == NULL || own.vertices == NULL) {
        return false;
    }
    for (int corner = 0; corner < part->vertex_count; corner++) {
        triangles[corner] = corner;
    }
    cut_all(&own);
    return true;
}
