/* Particles as strips of quads. As in the renderer, one too small for the pixels is widened, and faded to match. */
#include "render/raster/sprites.h"
#include "render/batches/batches.h"
#include "render/raster/billboards.h"

#define SMALLEST_RADIUS 1.5f                                            /* pixels */
#define THINNEST_RADIUS 1.0f                                            /* of what is long */
#define POINT_ALPHA (3 / (WK_PI_F * SMALLEST_RADIUS * SMALLEST_RADIUS)) /* of a soft disc that covers one pixel */
#define USUAL_HEAT 0.55f                                                /* in a flame's puff, weighted by its light */
#define SCORCH_LIFT 0.004f                                              /* of its size */

/* A part of a texture. */
typedef struct cell {
    float left, top, right, bottom;
} cell;

/* Premultiplied. */
typedef struct shade {
    real3 light;
    float alpha;
} shade;

static cell atlas_cell(const wick_batcher *batcher, const wk_draw_list *list, int offset)
{
    const int number = ((const int *)batcher->cells.data)[list->index] + offset;
    const int row = number / WK_ATLAS_COLUMNS;
    const int margin = wk_is_puff(&list->system->draw) ? 0 : (WK_ATLAS_CELL - WK_ATLAS_SHAPE) / 2;
    const int *sides = ((const wick_texture *)batcher->textures.data)->sides;
    const float left = (float)(number % WK_ATLAS_COLUMNS * WK_ATLAS_CELL + margin);
    const float top = (float)(row * WK_ATLAS_CELL + margin);
    const float side = (float)(WK_ATLAS_CELL - 2 * margin);
    return (cell){left / (float)sides[0], top / (float)sides[1], (left + side) / (float)sides[0],
                  (top + side) / (float)sides[1]};
}

static cell flipbook_cell(const wk_system *system, const wick_particle *particle)
{
    const wk_draw_settings *draw = &system->draw;
    const int number = wk_cell_of(system, particle);
    const int row = number / (int)draw->cells[0];
    const float size[2] = {1 / (float)draw->cells[0], 1 / (float)draw->cells[1]};
    const float inset[2] = {0.5f / (float)draw->image->width, 0.5f / (float)draw->image->height};
    const float left = (float)(number % (int)draw->cells[0]) * size[0];
    return (cell){left + inset[0], (float)row * size[1] + inset[1], left + size[0] - inset[0],
                  (float)(row + 1) * size[1] - inset[1]};
}

static wick_vertex *add_strip(wick_batcher *batcher, const wk_draw_list *list, int texture, int quads, float distance)
{
    wk_strip *strip = WK_EXTEND(batcher, strips, wk_strip, 1);
    if (strip != NULL) {
        *strip = (wk_strip){batcher->vertices.count, quads, texture, distance, list->system->draw.blend == WK_ADD};
    }
    return WK_EXTEND(batcher, vertices, wick_vertex, 2 * quads + 2);
}

static shade shade_of(const wick_batcher *batcher, const wk_draw_list *list, real3 color, float alpha)
{
    return (shade){times3(color, alpha * batcher->gain), list->system->draw.blend == WK_ADD ? 0 : alpha};
}

static void set_vertex(const wick_batcher *batcher, wick_vertex *vertex, real3 point, float u, float v, shade own,
                       float softness)
{
    *vertex =
        (wick_vertex){.uv = {u, v}, .color = {own.light.x, own.light.y, own.light.z, own.alpha}, .softness = softness};
    wk_set_position(batcher, point, vertex->position);
}

static real3 color_of(const wick_particle *particle)
{
    return times3(splat3(particle->color), particle->brightness);
}

/* For the shapes that have no normal: a ball's mean. */
static real3 evenly_lit(const wick_batcher *batcher, const wk_draw_list *list, real3 point, real3 color)
{
    if (!list->system->draw.lit) {
        return color;
    }
    const wk_incident_light light = wk_light_at(batcher, point);
    const float share = 0.45f - 0.22f * dot3(splat3(light.toward), sight_line(&batcher->camera, point));
    return product3(color, along3(splat3(light.even), splat3(light.direct), share));
}

/* A quad about a particle. */
typedef struct flat {
    real3 centre, across, upward;
    flat_axes axes;
    float distance, softness, alpha;
} flat;

/* Corners go from the bottom left, by rows. */
static void add_flat(wick_batcher *batcher, const wk_draw_list *list, const flat *own, int texture, cell part,
                     const shade shades[4])
{
    wick_vertex *vertices = add_strip(batcher, list, texture, 1, own->distance);
    for (int corner = 0; corner < 4 && vertices != NULL; corner++) {
        const real3 point =
            along3(along3(own->centre, own->across, corner % 2 == 0 ? -1 : 1), own->upward, corner < 2 ? -1 : 1);
        set_vertex(batcher, &vertices[corner], point, corner % 2 == 0 ? part.left : part.right,
                   corner < 2 ? part.bottom : part.top, shades[corner], own->softness);
    }
}

static void add_evenly(wick_batcher *batcher, const wk_draw_list *list, const flat *own, cell part, shade even)
{
    add_flat(batcher, list, own, WK_ATLAS_TEXTURE, part, (shade[4]){even, even, even, even});
}

/* The grey in its colour is smoke. The rest is fire, whose picture is tinted for the hottest. */
static void add_flame(wick_batcher *batcher, const wk_draw_list *list, const flat *own, const wick_particle *particle)
{
    const real3 color = color_of(particle);
    const bool adds = list->system->draw.blend == WK_ADD;
    const float smoke = at_most(minimum(color.x, minimum(color.y, color.z)), adds ? 0 : WK_BRIGHTEST_SMOKE);
    const float blaze = adds ? 1 : square_root(clamped(largest3(color) / WK_HOTTEST_FLAME, 0, 1));
    const real3 cooling = product3(flame_tint(USUAL_HEAT * blaze), inverse3(flame_tint(USUAL_HEAT)));
    const real3 grey = make3(smoke, smoke, smoke);
    const int puff = wk_cell_of(list->system, particle);
    if (!adds) {
        add_evenly(batcher, list, own, atlas_cell(batcher, list, puff), shade_of(batcher, list, grey, own->alpha));
    }
    if (largest3(color) > smoke) {
        add_evenly(batcher, list, own, atlas_cell(batcher, list, WK_PUFF_COLUMNS * WK_PUFF_COLUMNS + puff),
                   (shade){times3(product3(minus3(color, grey), cooling), own->alpha * batcher->gain), 0});
    }
}

/* A ball's shading, as far as four corners can show it. */
static void shade_round(const wick_batcher *batcher, const wk_draw_list *list, const flat *own, real3 color,
                        shade shades[4])
{
    const wk_incident_light light = wk_light_at(batcher, own->centre);
    const real3 front = times3(sight_line(&batcher->camera, own->centre), -0.6f);
    for (int corner = 0; corner < 4; corner++) {
        const real3 normal = along3(along3(front, own->axes.right, corner % 2 == 0 ? -0.57f : 0.57f), own->axes.up,
                                    corner < 2 ? -0.57f : 0.57f);
        const float share = wk_is_puff(&list->system->draw) ? puff_share(normal, splat3(light.toward))
                                                            : matte_share(normal, splat3(light.toward));
        shades[corner] = shade_of(batcher, list,
                                  product3(color, along3(splat3(light.even), splat3(light.direct), share)), own->alpha);
    }
}

static real3 facet_color(const wick_batcher *batcher, const wk_draw_list *list, int index, real3 color)
{
    const real3 point = splat3(list->particles[index].position);
    const real3 normal = splat3(list->style_data[index].normal);
    const float facing = dot3(normal, sight_line(&batcher->camera, point));
    return list->system->draw.lit
               ? product3(color, wk_light_on_surface(batcher, point, times3(normal, facing > 0 ? -1 : 1)))
               : times3(color, 0.2f + 0.8f * fabsf(facing));
}

static flat flat_of(const wick_batcher *batcher, const wk_draw_list *list, int index, projection seen)
{
    const wk_draw_settings *draw = &list->system->draw;
    const wick_particle *particle = &list->particles[index];
    const bool round = draw->style == WK_SPHERE_STYLE || draw->style == WK_POINT_STYLE;
    const float least = SMALLEST_RADIUS / seen.scale;
    const float wide = draw->style == WK_POINT_STYLE ? least : particle->size / 2;
    const float tall = round || draw->style == WK_SURFACE_STYLE ? wide : wide * (float)draw->aspect;
    flat own = {.centre = splat3(particle->position),
                .axes = round ? (flat_axes){unit3(splat3(batcher->camera.right)),
                                            times3(unit3(splat3(batcher->camera.down)), -1)}
                              : flat_axes_of(&batcher->camera, list, index),
                .distance = seen.distance,
                .softness = draw->style == WK_SPRITE_STYLE ? (float)draw->softness * particle->size : 0,
                .alpha = particle->color[3] * at_most(wide / least, 1) * at_most(tall / least, 1) *
                         (draw->style == WK_POINT_STYLE ? POINT_ALPHA : 1)};
    own.across = times3(own.axes.right, maximum(wide, least));
    own.upward = times3(own.axes.up, maximum(tall, least));
    return own;
}

static void add_particle(wick_batcher *batcher, const wk_draw_list *list, int index, projection seen)
{
    const wk_draw_settings *draw = &list->system->draw;
    const wick_particle *particle = &list->particles[index];
    const flat own = flat_of(batcher, list, index, seen);
    const bool puff = wk_is_puff(draw);
    shade shades[4];
    if (puff && !draw->lit && draw->sprite == WK_FLAME_SPRITE) {
        add_flame(batcher, list, &own, particle);
        return;
    }
    if (draw->lit && (puff || draw->style == WK_SPHERE_STYLE)) {
        shade_round(batcher, list, &own, color_of(particle), shades);
    } else {
        const real3 color = draw->style == WK_SURFACE_STYLE ? facet_color(batcher, list, index, color_of(particle))
                                                            : evenly_lit(batcher, list, own.centre, color_of(particle));
        shades[0] = shades[1] = shades[2] = shades[3] = shade_of(batcher, list, color, own.alpha);
    }
    if (wk_has_picture(draw)) {
        add_flat(batcher, list, &own, ((const int *)batcher->cells.data)[list->index],
                 flipbook_cell(list->system, particle), shades);
    } else {
        add_flat(batcher, list, &own, WK_ATLAS_TEXTURE,
                 atlas_cell(batcher, list, puff ? wk_cell_of(list->system, particle) : 0), shades);
    }
}

/* A mark lies level, as on the ground. */
static void add_scorch(wick_batcher *batcher, const wk_draw_list *list, const wick_particle *mark, projection seen)
{
    const float radius = mark->size / 2;
    const flat own = {.centre = along3(splat3(mark->position), make3(0, 0, 1), SCORCH_LIFT * mark->size),
                      .across = make3(radius, 0, 0),
                      .upward = make3(0, radius, 0),
                      .distance = seen.distance + radius};
    add_evenly(batcher, list, &own, atlas_cell(batcher, list, 0),
               (shade){zero3(), 1 - exponential(-4 * mark->color[3])});
}

/* One end of something long. */
typedef struct end {
    real3 point, side, color;
    float radius, alpha;
} end;

/* `length` is in metres across the view, and infinite for a ribbon. */
static void widen(const wick_batcher *batcher, const wk_draw_list *list, end *tip, float length)
{
    const float drawn = maximum(tip->radius, THINNEST_RADIUS / projected(&batcher->camera, tip->point).scale);
    tip->alpha *= tip->radius / drawn * (isinf(length) ? 1 : (length + tip->radius) / (length + drawn));
    tip->radius = drawn;
    tip->color = evenly_lit(batcher, list, tip->point, tip->color);
}

static void set_rung(const wick_batcher *batcher, const wk_draw_list *list, wick_vertex pair[2], const end *tip,
                     real3 shift, cell part, float down)
{
    for (int right = 0; right < 2; right++) {
        set_vertex(batcher, &pair[right],
                   along3(tip->point, along3(shift, tip->side, right != 0 ? 1 : -1), tip->radius),
                   right != 0 ? part.right : part.left, blend(part.top, part.bottom, down),
                   shade_of(batcher, list, tip->color, tip->alpha), 0);
    }
}

static end end_at(const wick_particle *particle, real3 side)
{
    return (end){splat3(particle->position), side, color_of(particle), particle->size / 2, particle->color[3]};
}

/* The middle is the round end's widest row, drawn out. */
static void add_band(wick_batcher *batcher, const wk_draw_list *list, const end ends[2], const bool round[2],
                     float distance)
{
    const cell part = atlas_cell(batcher, list, 0);
    wick_vertex *vertices = add_strip(batcher, list, WK_ATLAS_TEXTURE, 1 + round[0] + round[1], distance);
    for (int rung = round[0] ? 0 : 1; rung < (round[1] ? 4 : 3) && vertices != NULL; rung++, vertices += 2) {
        const end *tip = &ends[rung / 2];
        const float beyond = rung == 0 ? -1.0f : rung == 3 ? 1.0f : 0.0f;
        const real3 ahead = unit3(cross3(tip->side, sight_line(&batcher->camera, tip->point)));
        set_rung(batcher, list, vertices, tip, times3(ahead, beyond), part, 0.5f - 0.5f * beyond);
    }
}

static void add_ribbon_piece(wick_batcher *batcher, const wk_draw_list *list, int index, projection seen)
{
    const int older = list->links[index].older;
    if (older >= 0) {
        end ends[2] = {end_at(&list->particles[older], ribbon_side(&batcher->camera, list, older)),
                       end_at(&list->particles[index], ribbon_side(&batcher->camera, list, index))};
        widen(batcher, list, &ends[0], HUGE_VALF);
        widen(batcher, list, &ends[1], HUGE_VALF);
        add_band(batcher, list, ends, (bool[2]){list->links[older].older < 0, list->links[index].newer < 0},
                 seen.distance);
    }
}

static void add_capsule(wick_batcher *batcher, const wk_draw_list *list, int index, projection seen)
{
    const wk_style_data *style_data = &list->style_data[index];
    const real3 centre = splat3(list->particles[index].position);
    const real3 run = across3(minus3(centre, splat3(style_data->tail)), sight_line(&batcher->camera, centre));
    end head = end_at(&list->particles[index], side_of(&batcher->camera, centre, run));
    end tail = head;
    tail.point = splat3(style_data->tail);
    if (list->system->draw.style == WK_STREAK_STYLE) {
        const float shown = at_most(length3(run) / (2 * at_least(head.radius, THINNEST_RADIUS / seen.scale)), 1);
        tail.radius = style_data->tail_size / 2;
        tail.color = blend3(head.color, splat3(style_data->tail_color), shown);
        tail.alpha = blend(head.alpha, style_data->tail_color[3], shown);
    }
    widen(batcher, list, &head, length3(run));
    widen(batcher, list, &tail, length3(run));
    add_band(batcher, list, (end[2]){tail, head}, (bool[2]){true, true}, seen.distance);
}

void wk_batch_particles(wick_batcher *batcher, const wk_draw_list *list)
{
    const int style = list->system->draw.style;
    for (int index = 0; index < list->count && !batcher->full; index++) {
        const wick_particle *particle = &list->particles[index];
        const projection seen = projected(&batcher->camera, splat3(particle->position));
        if (style == WK_RIBBON_STYLE) {
            add_ribbon_piece(batcher, list, index, seen);
        } else if (wk_has_tail(list->system)) {
            add_capsule(batcher, list, index, seen);
        } else if (style == WK_SCORCH_STYLE) {
            add_scorch(batcher, list, particle, seen);
        } else if (seen.depth >= WK_NEAREST_DEPTH && particle->color[3] > 0) {
            add_particle(batcher, list, index, seen);
        }
    }
}
