/* From particles to their primitives in the picture. One too small to be sampled evenly by the pixels is widened, and
 * its alpha lowered to match, so that it fades instead of flickering. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "render/raster/args.h"
#include "render/raster/sprites.h"

#define SMALLEST_RADIUS 1.5f /* pixels */
#define THINNEST_RADIUS 1.0f /* of what is long */
#define PIXEL_RADIUS 0.5642f /* of a disc as large as one */
#define FARTHEST_PIXEL 1e6f
#define SHORTEST_PIECE 1.0f /* pixels, of a ribbon */
#define BLUR_MARGIN 2e4f    /* pixels about the picture, past which a sweep is cut off */

/* Right, down, and toward the eye. */
static real3 to_view_space(const wk_camera *camera, real3 point, real3 direction)
{
    const real3 line = sight_line(camera, point);
    const real3 right = unit3(across3(splat3(camera->right), line));
    return make3(dot3(direction, right), dot3(direction, cross3(line, right)), -dot3(direction, line));
}

static void set_box(wk_primitive *primitive, const wk_camera *camera, float x, float y, float radius)
{
    const float wide = 0.5f * fabsf(primitive->blur[0]);
    const float tall = 0.5f * fabsf(primitive->blur[1]);
    primitive->box[0] =
        (int16_t)clamped(minimum(primitive->x - primitive->radius, x - radius) - wide, 0, (float)camera->width);
    primitive->box[1] =
        (int16_t)clamped(minimum(primitive->y - primitive->radius, y - radius) - tall, 0, (float)camera->height);
    primitive->box[2] =
        (int16_t)clamped(maximum(primitive->x + primitive->radius, x + radius) + wide + 1, 0, (float)camera->width);
    primitive->box[3] =
        (int16_t)clamped(maximum(primitive->y + primitive->radius, y + radius) + tall + 1, 0, (float)camera->height);
}

/* For the shapes that have no normal: a ball's mean, which is most when the light is behind the eye. */
static void light_evenly(const wk_setup_args *args, int index, GLOBAL float *color)
{
    if (args->received == NULL) {
        return;
    }
    const wk_incident_light *light = &args->received[index];
    const real3 line = sight_line(&args->film->world.camera, splat3(args->particles[index].position));
    const float share = 0.45f - 0.22f * dot3(splat3(light->toward), line);
    for (int channel = 0; channel < 3; channel++) {
        color[channel] *= light->even[channel] + share * light->direct[channel];
    }
}

static void color_of(const wick_particle *particle, GLOBAL float *color)
{
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = particle->color[channel] * particle->brightness;
    }
    color[3] = particle->color[3];
}

/* Unlit, a ball still looks round, as if lit from beside the camera. */
static void light_by_normal(const wk_setup_args *args, int index, rotation2 about, wk_primitive *primitive)
{
    TABLE struct wk_incident_light headlight = {{0.2f, 0.2f, 0.2f}, {0.8f, 0.8f, 0.8f}, {-0.36f, -0.48f, 0.8f}};
    TABLE struct wk_incident_light glow = {.even = {1, 1, 1}};
    struct wk_incident_light light = primitive->kind == WK_BALL ? headlight : glow;
    real3 toward = splat3(light.toward);
    if (args->received != NULL) {
        light = args->received[index];
        toward =
            to_view_space(&args->film->world.camera, splat3(args->particles[index].position), splat3(light.toward));
    }
    primitive->flat.toward[0] = toward.x * about.cosine - toward.y * about.sine;
    primitive->flat.toward[1] = toward.x * about.sine + toward.y * about.cosine;
    primitive->flat.toward[2] = toward.z;
    for (int channel = 0; channel < 3; channel++) {
        primitive->flat.direct[channel] = primitive->color[channel] * light.direct[channel];
        primitive->color[channel] *= light.even[channel];
    }
}

static uint8_t kind_of(const wk_draw_settings *draw)
{
    TABLE uint8_t kinds[] = {
        [WK_POINT_STYLE] = WK_POINT_PRIMITIVE,     [WK_SPRITE_STYLE] = WK_SOFT_DISC, [WK_STREAK_STYLE] = WK_CAPSULE,
        [WK_RIBBON_STYLE] = WK_RIBBON_PIECE,       [WK_SURFACE_STYLE] = WK_OVAL,     [WK_LINE_STYLE] = WK_CAPSULE,
        [WK_POLYGON_STYLE] = WK_POLYGON_PRIMITIVE, [WK_ELLIPSE_STYLE] = WK_OVAL,     [WK_SPHERE_STYLE] = WK_BALL};
    if (draw->style == WK_SPRITE_STYLE && draw->textured) {
        return WK_TEXTURED;
    }
    return wk_is_puff(draw) ? WK_PUFF : kinds[draw->style];
}

/* The finest mipmap level (Williams 1983) whose texels are not much smaller than a pixel. */
static uint8_t level_of(const wk_texture *texture, float texels_across, float pixels_across)
{
    uint8_t level = 0;
    while (level + 1 < texture->level_count && texels_across > 1.5f * pixels_across * (float)(1 << level)) {
        level++;
    }
    return level;
}

/* To the least that is drawn, with the circle of confusion. */
static float widened(float radius, float confusion, float least)
{
    return at_least(confusion > 0 ? length2(radius, confusion) : radius, least);
}

static void set_up_flat(const wk_setup_args *args, int index, float radius, float confusion, wk_primitive *primitive)
{
    const wk_draw_settings *draw = &args->system->draw;
    const wick_particle *particle = &args->particles[index];
    rotation2 about = turning_of(primitive->kind == WK_BALL ? 0 : particle->angle / 360);
    float half[2] = {radius, primitive->kind == WK_BALL ? radius : radius * (float)wk_narrow(draw->aspect)};
    if (draw->style == WK_SURFACE_STYLE) {
        const real3 normal = to_view_space(&args->film->world.camera, splat3(particle->position),
                                           splat3(args->style_data[index].normal));
        const float tilt = length2(normal.x, normal.y);
        about = tilt > 1e-4f ? (rotation2){normal.y / tilt, normal.x / tilt} : (rotation2){1, 0};
        half[1] = radius * fabsf(normal.z);
        for (int channel = 0; channel < 3 && args->received == NULL; channel++) {
            primitive->color[channel] *= 0.2f + 0.8f * fabsf(normal.z);
        }
    }
    for (int side = 0; side < 2; side++) {
        const float drawn = widened(half[side], confusion, SMALLEST_RADIUS);
        primitive->color[3] *= at_most(half[side] / drawn, 1);
        half[side] = at_most(drawn, FARTHEST_PIXEL);
    }
    primitive->flat.to_unit[0][0] = about.cosine / half[0];
    primitive->flat.to_unit[0][1] = -about.sine / half[0];
    primitive->flat.to_unit[1][0] = about.sine / half[1];
    primitive->flat.to_unit[1][1] = about.cosine / half[1];
    primitive->radius =
        (primitive->kind == WK_TEXTURED ? length2(half[0], half[1]) : maximum(half[0], half[1])) + 0.75f;
    primitive->depth = draw->style == WK_SPRITE_STYLE ? (float)wk_narrow(draw->softness) * particle->size : 0;
    if (primitive->kind == WK_BALL) {
        primitive->depth = particle->size / 2;
    } else if (primitive->kind == WK_PUFF || primitive->kind == WK_TEXTURED) {
        const bool puff = primitive->kind == WK_PUFF;
        const wk_texture *texture = puff ? args->puffs : FOLLOW(draw->image);
        primitive->cell = (uint16_t)wk_cell_of(args->system, particle);
        primitive->level = level_of(
            texture, (float)texture->width / (puff ? WK_PUFF_COLUMNS : (float)wk_narrow(draw->cells[0])), 2 * half[0]);
    }
    if (primitive->kind == WK_BALL || primitive->kind == WK_PUFF) {
        light_by_normal(args, index, about, primitive);
    } else {
        light_evenly(args, index, primitive->color);
    }
}

/* The direction of a ribbon through one of its particles, in the picture; 0 at an end, which is left round. */
static void cut_at(const wk_setup_args *args, int index, GLOBAL float *cut)
{
    const wk_camera *camera = &args->film->world.camera;
    const wk_link link = args->links[index];
    const int neighbours[2] = {link.older, link.newer};
    const projection here = projected(camera, splat3(args->particles[index].position));
    cut[0] = cut[1] = 0;
    for (int side = 0; side < 2 && link.older >= 0 && link.newer >= 0 && here.depth >= WK_NEAREST_DEPTH; side++) {
        const projection there = projected(camera, splat3(args->particles[neighbours[side]].position));
        const float length = at_least(length2(there.x - here.x, there.y - here.y), 1e-6f) * (side == 0 ? -1.0f : 1.0f);
        cut[0] += (there.x - here.x) / length;
        cut[1] += (there.y - here.y) / length;
    }
}

static bool lie_apart(const wk_setup_args *args, int one, int other)
{
    const wk_camera *camera = &args->film->world.camera;
    const projection first = projected(camera, splat3(args->particles[one].position));
    const projection second = projected(camera, splat3(args->particles[other].position));
    return minimum(first.depth, second.depth) < WK_NEAREST_DEPTH ||
           length2(first.x - second.x, first.y - second.y) >= SHORTEST_PIECE;
}

/* A piece with no length has no direction to cut its joints by, and would be drawn over its neighbours. So the
 * particles that lie too close to the last one kept are left out: radial-distance simplification. The ends stay. */
static void simplify_from(const wk_setup_args *args, int head)
{
    GLOBAL wk_link *links = args->links;
    int kept = head;
    for (int next = links[head].older; next >= 0;) {
        const int older = links[next].older;
        const bool apart = lie_apart(args, kept, next);
        if (older < 0 && !apart && kept != head) {
            links[kept].older = -1;
            kept = links[kept].newer;
        }
        if (older < 0 || apart) {
            links[kept].older = next;
            links[next].newer = kept;
            kept = next;
        } else {
            links[next].older = -1;
        }
        next = older;
    }
}

WK_KERNEL(simplify_ribbons, wk_setup_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        if (args->links[index].is_head) {
            simplify_from(args, index);
        }
    }
}

/* One end of something long. */
typedef struct end {
    real3 point;
    float size;
} end;

/* Brings an end that lies behind the camera up to just in front of it. */
static projection clipped(const wk_camera *camera, end *tip, const end *other)
{
    const projection seen = projected(camera, tip->point);
    const float far = projected(camera, other->point).depth;
    if (seen.depth >= WK_NEAREST_DEPTH || far < WK_NEAREST_DEPTH) {
        return seen;
    }
    const float share = (at_least(0.02f * far, 1.01f * WK_NEAREST_DEPTH) - seen.depth) / (far - seen.depth);
    tip->point = blend3(tip->point, other->point, share);
    return projected(camera, tip->point);
}

/* False if it is not seen. */
static bool set_up_capsule(const wk_setup_args *args, int index, wk_primitive *primitive)
{
    const wk_camera *camera = &args->film->world.camera;
    const wk_style_data *style_data = &args->style_data[index];
    const int older = primitive->kind == WK_RIBBON_PIECE ? args->links[index].older : index;
    if (older < 0) {
        return false;
    }
    end head = {.point = splat3(args->particles[index].position), .size = args->particles[index].size};
    end tail = {.point = splat3(style_data->tail), .size = args->particles[older].size};
    color_of(&args->particles[older], primitive->tail.color);
    if (primitive->kind == WK_RIBBON_PIECE) {
        tail.point = splat3(args->particles[older].position);
        cut_at(args, index, primitive->tail.cuts[0]);
        cut_at(args, older, primitive->tail.cuts[1]);
    } else if (args->system->draw.style == WK_STREAK_STYLE) {
        tail.size = style_data->tail_size;
        COPY(primitive->tail.color, style_data->tail_color, 4);
    }
    light_evenly(args, index, primitive->color);
    light_evenly(args, older, primitive->tail.color);
    const projection front = clipped(camera, &head, &tail);
    const projection back = clipped(camera, &tail, &head);
    const float length = length2(back.x - front.x, back.y - front.y);
    const float radii[2] = {0.5f * head.size * front.scale, 0.5f * tail.size * back.scale};
    if (primitive->kind == WK_CAPSULE) {
        /* A tail that lies within the head is hidden by it, and may not cut it in two. */
        const float shown = at_most(length / (2 * at_least(radii[0], THINNEST_RADIUS)), 1);
        for (int channel = 0; channel < 4 && shown < 1; channel++) {
            primitive->tail.color[channel] = blend(primitive->color[channel], primitive->tail.color[channel], shown);
        }
    }
    GLOBAL float *alphas[2] = {&primitive->color[3], &primitive->tail.color[3]};
    const float drawn[2] = {widened(radii[0], defocus(camera, front.depth), THINNEST_RADIUS),
                            widened(radii[1], defocus(camera, back.depth), THINNEST_RADIUS)};
    for (int which = 0; which < 2; which++) {
        const float kept = at_most(radii[which] / drawn[which], 1);
        *alphas[which] *=
            primitive->kind == WK_RIBBON_PIECE ? kept : kept * (length + radii[which]) / (length + drawn[which]);
    }
    primitive->x = front.x;
    primitive->y = front.y;
    primitive->radius = at_most(drawn[0], FARTHEST_PIXEL);
    primitive->distance = front.distance;
    primitive->tail.x = back.x;
    primitive->tail.y = back.y;
    primitive->tail.radius = at_most(drawn[1], FARTHEST_PIXEL);
    primitive->tail.distance = back.distance;
    return front.depth >= WK_NEAREST_DEPTH && back.depth >= WK_NEAREST_DEPTH && (length < FARTHEST_PIXEL) &&
           *alphas[0] + *alphas[1] > 0;
}

/* A particle that bounces within the shutter was never behind the surface, so its straight way is held against that. */
static real3 pushed_outside(const wk_film *film, real3 from, real3 to, float seconds)
{
    const float step = 0.01f * length3(minus3(to, from));
    for (const wk_surface *solid = film->world.surfaces; solid < film->world.surfaces + film->world.surface_count;
         solid++) {
        const real3 point = along3(to, splat3(solid->motion.centre), -seconds);
        const float depth = solid->shape.type != WK_MESH ? -shape_distance(&solid->shape, point) : 0;
        if (depth > step) {
            real3 normal = zero3();
            for (int corner = 0; corner < 4; corner++) {
                normal = along3(normal, tetrahedron(corner),
                                shape_distance(&solid->shape, along3(point, tetrahedron(corner), step)));
            }
            to = along3(to, unit3(normal), depth);
        }
    }
    return to;
}

/* How far a particle lies from its place in the picture, `seconds` after the frame's time. z is its depth then. */
static real3 shift_after(const wk_setup_args *args, const wick_particle *particle, float seconds)
{
    const real3 point = splat3(particle->position);
    real3 there = along3(point, splat3(particle->velocity), seconds);
    if (wk_meets_solids(args->system)) {
        there = pushed_outside(args->film, point, there, seconds);
    }
    const projection now = projected(&args->film->world.camera, point);
    const projection fixed = projected(&args->film->world.camera, there);
    const projection moved = projected(seconds < 0 ? &args->opening : &args->closing, there);
    const float share = 2 * fabsf(seconds) / args->shutter;
    if (share >= 1) {
        return make3(moved.x - now.x, moved.y - now.y, moved.depth);
    }
    /* Between two cameras, places blend as they are before the division by depth. */
    const float far = share / moved.scale;
    const float near = (1 - share) / fixed.scale;
    return make3(blend(fixed.x, moved.x, far / (near + far)) - now.x,
                 blend(fixed.y, moved.y, far / (near + far)) - now.y, blend(fixed.depth, moved.depth, share));
}

/* Where a primitive starts and ends while the shutter is open, from its place, and the share of its time that this
 * takes.
 */
typedef struct sweep {
    real3 ends[2];
    float share;
} sweep;

/* It does not reach back before a birth or on past a death, nor much nearer to the camera than it is. */
static sweep sweep_of(const wk_setup_args *args, const wick_particle *particle)
{
    const float half = args->shutter / 2;
    const float depth = projected(&args->film->world.camera, splat3(particle->position)).depth;
    const float nearest = at_least(0.25f * depth, WK_NEAREST_DEPTH);
    const float times[2] = {-minimum(half, particle->age), clamped(particle->life - particle->age, 0, half)};
    sweep made = {{zero3(), zero3()}, 1};
    for (int side = 0; side < 2 && depth > nearest; side++) {
        made.ends[side] = shift_after(args, particle, times[side]);
        if (made.ends[side].z < nearest) {
            const float kept = (depth - nearest) / (depth - made.ends[side].z);
            made.ends[side] = shift_after(args, particle, kept * times[side]);
            made.share -= (1 - kept) * fabsf(times[side]) / at_least(times[1] - times[0], 1e-30f);
        }
    }
    return made;
}

/* Leaves out what lies so far from the picture that it would only cost the rest its precision. */
static void crop_sweep(const wk_camera *camera, const wk_primitive *primitive, sweep *path)
{
    const real3 start = path->ends[0];
    const real3 run = minus3(path->ends[1], start);
    const float margin = BLUR_MARGIN + primitive->radius + 0.5f * (float)(camera->width + camera->height);
    const float length = length2(run.x, run.y);
    if (length > margin) {
        const float nearest = ((0.5f * (float)camera->width - primitive->x - start.x) * (run.x / length) +
                               (0.5f * (float)camera->height - primitive->y - start.y) * (run.y / length));
        const float first = clamped((nearest - margin) / length, 0, 1);
        const float last = clamped((nearest + margin) / length, 0, 1);
        path->ends[0] = along3(start, run, first);
        path->ends[1] = along3(start, run, last);
        path->share *= last - first;
    }
}

/* Moves the primitive to the middle of its sweep. A piece of ribbon takes the mean of its two ends'. */
static void blur(const wk_setup_args *args, int index, wk_primitive *primitive)
{
    sweep path = sweep_of(args, &args->particles[index]);
    if (primitive->kind == WK_RIBBON_PIECE) {
        const sweep other = sweep_of(args, &args->particles[args->links[index].older]);
        path = (sweep){{blend3(path.ends[0], other.ends[0], 0.5f), blend3(path.ends[1], other.ends[1], 0.5f)},
                       0.5f * (path.share + other.share)};
    }
    crop_sweep(&args->film->world.camera, primitive, &path);
    const real3 middle = blend3(path.ends[0], path.ends[1], 0.5f);
    primitive->blur[0] = path.ends[1].x - path.ends[0].x;
    primitive->blur[1] = path.ends[1].y - path.ends[0].y;
    primitive->x += middle.x;
    primitive->y += middle.y;
    primitive->color[3] *= path.share;
    if (primitive->kind >= WK_CAPSULE) {
        primitive->tail.x += middle.x;
        primitive->tail.y += middle.y;
        primitive->tail.color[3] *= path.share;
    }
}

static void make_primitive(const wk_setup_args *args, int index, wk_primitive *primitive)
{
    const wk_film *film = args->film;
    const wick_particle *particle = &args->particles[index];
    const projection seen = projected(&film->world.camera, splat3(particle->position));
    *primitive = (struct wk_primitive){.x = seen.x,
                                       .y = seen.y,
                                       .radius = 1.42f,
                                       .distance = seen.distance,
                                       .depth_bias = 1.5f / seen.scale + 1e-4f * fabsf(seen.distance),
                                       .kind = kind_of(&args->system->draw),
                                       .system = (uint16_t)args->index};
    color_of(particle, primitive->color);
    if (film->layers[WK_MOTION_LAYER] != NULL) {
        const real3 moved =
            screen_motion(&film->world.camera, &film->earlier, splat3(particle->position), splat3(particle->velocity));
        primitive->motion[0] = clamped(moved.x * film->frame_seconds, -FARTHEST_PIXEL, FARTHEST_PIXEL);
        primitive->motion[1] = clamped(moved.y * film->frame_seconds, -FARTHEST_PIXEL, FARTHEST_PIXEL);
    }
    const float confusion = defocus(&film->world.camera, seen.depth);
    bool shows = seen.depth >= WK_NEAREST_DEPTH && primitive->color[3] > 0;
    if (primitive->kind >= WK_CAPSULE) {
        shows = set_up_capsule(args, index, primitive);
    } else if (primitive->kind != WK_POINT_PRIMITIVE) {
        set_up_flat(args, index, 0.5f * particle->size * seen.scale, confusion, primitive);
    } else if (confusion > 1) {
        primitive->kind = WK_OVAL;
        set_up_flat(args, index, PIXEL_RADIUS, confusion, primitive);
    } else {
        light_evenly(args, index, primitive->color);
    }
    if (args->shutter > 0 && shows) {
        blur(args, index, primitive);
    }
    if (primitive->kind == WK_POINT_PRIMITIVE && length2(primitive->blur[0], primitive->blur[1]) < 1 &&
        in_picture(&film->world.camera, seen, 2) != 0) {
        shows = shows && wk_point_shows(film, floored(seen.x - 0.5f), floored(seen.y - 0.5f), seen.distance);
        primitive->depth_bias = 0;
    }
    if (shows && fabsf(primitive->x) + fabsf(primitive->y) < 10 * FARTHEST_PIXEL) {
        const bool tailed = primitive->kind >= WK_CAPSULE;
        set_box(primitive, &film->world.camera, tailed ? primitive->tail.x : primitive->x,
                tailed ? primitive->tail.y : primitive->y, tailed ? primitive->tail.radius : 0);
    }
}

WK_KERNEL(set_up_primitives, wk_setup_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        make_primitive(args, index, &args->primitives[index]);
    }
}
