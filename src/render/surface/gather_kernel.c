/* The clusters' light on the solids and in the haze, for a square of pixels, by irradiance caching (Ward, Rubinstein
 * and Clear 1988). It is worked out at every eighth pixel, and then halfway between, again and again, but only where
 * the shape or the light of the neighbours differs. */
#include "light/photons/clusters.h"
#include "render/volume/marcher.h"

#define SIDE (WK_SQUARE + 1)
#define WIDEST_GAP 8
#define UNSEEN 0.004f /* a difference of light on the film that may be spread over the gap */

typedef struct square {
    const wk_shot *shot;
    int left, top, last[2];
    bool haze; /* which of the two is being gathered */
    wk_square_work *work;
} square;

/* Haze is sampled evenly in a measure that runs from -1 to 1 along a line, and crowds where it passes the fire. */
typedef struct haze_measure {
    real nearest, width, from, to;
} haze_measure;

static haze_measure passage_of(const wk_shot *shot, const ray *eye, real far)
{
    const wk_cluster *fire = shot->stage.clusters[WK_FROM_FIRE].nodes;
    const real3 offset = minus3(splat3(fire->centre), eye->origin);
    const real3 aside = across3(offset, eye->direction);
    haze_measure own = {.nearest = dot3(offset, eye->direction),
                        .width = square_root(dot3(aside, aside) + fire->spread)};
    own.from = -own.nearest / (absolute(own.nearest) + own.width);
    own.to = (far - own.nearest) / (absolute(far - own.nearest) + own.width);
    return own;
}

static void survey(square *own)
{
    const wk_shot *shot = own->shot;
    EACH_PACKET (column, row, 0, 0, own->last[0] + 1, own->last[1] + 1) {
        const integer x = column + lane_numbers() % PACKET_WIDTH;
        const integer y = row + lane_numbers() / PACKET_WIDTH;
        const integer inside = (x <= own->last[0]) & (y <= own->last[1]);
        const ray eye = camera_ray(shot, to_real(x + own->left) + 0.5f, to_real(y + own->top) + 0.5f);
        const ray_hit met = nearest_solid(&shot->stage, &eye, splat(NO_HIT), inside, splat_integer(-1), true);
        const surface_point at = stance_at(&shot->stage, &eye, &met);
        const haze_measure through = shot->in_haze != NULL ? passage_of(shot, &eye, met.distance) : (haze_measure){0};
        WK_EACH_LANE (lane) {
            if (LANE(inside, lane) == 0) {
                continue;
            }
            wk_cache_record *here = &own->work->records[LANE(x, lane) + SIDE * LANE(y, lane)];
            get_lane(here->point, at.point, lane);
            get_lane(here->normal, at.normal, lane);
            here->distance = LANE(met.distance, lane);
            here->extent = LANE(through.to, lane) - LANE(through.from, lane);
            here->solid = (int16_t)LANE(met.solid, lane);
            here->convex = (int16_t)LANE(at.convex, lane);
        }
    }
}

static incoming_light on_solids(const square *own, integer records)
{
    const wk_shot *shot = own->shot;
    receivers who = {.active = EVERY_LANE, .facing = true, .fineness = {1, 1}};
    integer roles = {0};
    WK_EACH_LANE (lane) {
        const wk_cache_record *here = &own->work->records[LANE(records, lane)];
        set_lane(&who.at.point, lane, here->point);
        set_lane(&who.at.normal, lane, here->normal);
        LANE(who.at.convex, lane) = here->convex;
        LANE(roles, lane) = shot->stage.surfaces[here->solid].role;
    }
    incoming_light sum = {0};
    for (int kind = 0; kind < WK_EMITTER_KINDS; kind++) {
        gather_clusters(&shot->stage, &shot->stage.clusters[kind], &who, &sum);
        who.active = roles == WK_MATTE;
    }
    sum.toward = times3(sum.toward, 1.0f / at_least(maximum(sum3(sum.light), 0.2f * length3(sum.toward)), 1e-30f));
    return sum;
}

/* The smoke's shadow on the haze behind it is left to the pixels, which know it more sharply. */
static incoming_light in_haze(const square *own, integer records)
{
    const wk_shot *shot = own->shot;
    const ray eye =
        camera_ray(shot, to_real(records % SIDE + own->left) + 0.5f, to_real(records / SIDE + own->top) + 0.5f);
    real far = {0};
    WK_EACH_LANE (lane) {
        LANE(far, lane) = own->work->records[LANE(records, lane)].distance;
    }
    const haze_measure through = passage_of(shot, &eye, far);
    const real stride = (through.to - through.from) / (float)shot->haze_samples;
    receivers who = {
        .at = {.point = eye.origin, .convex = splat_integer(-1)}, .active = EVERY_LANE, .fineness = {0.3f, 0.1f}};
    incoming_light sum = {0};
    real distance = splat(0.0f);
    real depth = splat(0.0f);
    real dimmed = splat(0.0f);
    for (int index = 0; index < shot->haze_samples; index++) {
        const real measure = clamped(through.from + ((float)index + 0.5f) * stride, -0.9999f, 0.9999f);
        const real rest = 1.0f - absolute(measure);
        const real next = through.nearest + through.width * measure / rest;
        if (shot->stage.medium.brick_count > 0) {
            const ray onward = {who.at.point, eye.direction};
            depth += smoke_depth(&shot->stage, &onward, next - distance, 2 * shot->stage.shadow_step, who.active);
        }
        distance = next;
        who.at.point = along3(eye.origin, eye.direction, distance);
        incoming_light here = {0};
        gather_clusters(&shot->stage, &shot->stage.clusters[WK_FROM_FIRE], &who, &here);
        const real share = shot->stage.haze * (0.25f / WK_PI_F) * exponential(-shot->stage.haze * distance) *
                           through.width * stride / (rest * rest);
        sum.light = along3(sum.light, here.light, share);
        dimmed += sum3(here.light) * share * exponential(-depth);
    }
    const real passed = exponential(-depth);
    sum.toward.x =
        clamped((dimmed / at_least(sum3(sum.light), 1e-30f) - passed + 0.005f) / (1.01f - passed), 0.0f, 1.0f);
    return sum;
}

static void work_out_wanted(square *own)
{
    const int count = own->work->wanted_count;
    EACH_VECTOR_IN (first, 0, count) {
        integer records = {0};
        WK_EACH_LANE (lane) {
            LANE(records, lane) = own->work->wanted[wk_min(first + lane, count - 1)];
        }
        const incoming_light found = own->haze ? in_haze(own, records) : on_solids(own, records);
        WK_EACH_LANE (lane) {
            get_lane(own->work->irradiances[LANE(records, lane)].light, found.light, lane);
            get_lane(own->work->irradiances[LANE(records, lane)].lean, found.toward, lane);
        }
    }
}

#define dot_of(a, b) ((a)[0] * (b)[0] + (a)[1] * (b)[1] + (a)[2] * (b)[2])

WK_INLINE bool are_alike(const square *own, const wk_cache_record *a, const wk_cache_record *b)
{
    if (own->haze) {
        return fabsf(a->extent - b->extent) < 0.03f;
    }
    const float apart[3] = {b->point[0] - a->point[0], b->point[1] - a->point[1], b->point[2] - a->point[2]};
    const float rise = dot_of(apart, a->normal);
    return a->solid == b->solid && dot_of(a->normal, b->normal) > 0.96f && rise * rise <= 0.04f * dot_of(apart, apart);
}

/* Gives the record the mean of its neighbours, which lie so many records before and after it, or false. */
WK_INLINE bool fill_in(square *own, int index, int first, int second, int pairs, float tolerance)
{
    struct wk_irradiance mean = {0};
    float least = HUGE_VALF;
    float most = 0;
    for (int which = 0; which < 2 * pairs; which++) {
        const int other = index + (which % 2 == 0 ? -1 : 1) * (which < 2 ? first : second);
        const wk_irradiance *irradiance = &own->work->irradiances[other];
        const float light = irradiance->light[0] + irradiance->light[1] + irradiance->light[2];
        if (!are_alike(own, &own->work->records[index], &own->work->records[other])) {
            return false;
        }
        least = light < least ? light : least;
        most = light > most ? light : most;
        for (int channel = 0; channel < 3; channel++) {
            mean.light[channel] += irradiance->light[channel] * (0.5f / (float)pairs);
            mean.lean[channel] += irradiance->lean[channel] * (0.5f / (float)pairs);
        }
    }
    own->work->irradiances[index] = mean;
    const int solid = own->work->records[index].solid;
    const float shown = own->shot->gain * (own->haze ? 1 : own->shot->stage.surfaces[solid].color[0] / WK_PI_F);
    return most - least <= tolerance * most || (2 * least >= most && (most - least) * shown < UNSEEN);
}

WK_INLINE bool takes_light(const square *own, int index)
{
    const int solid = own->work->records[index].solid;
    return own->haze || (solid >= 0 && own->shot->stage.surfaces[solid].role != WK_HOLDOUT);
}

WK_INLINE void want(square *own, int index)
{
    own->work->wanted[atomic_next(&own->work->wanted_count)] = index;
}

/* Each thread takes a part of a row. */
#define PARTS (WK_ON_DEVICE ? 4 : 1)

static void want_first_posts(square *own)
{
    EACH_STRIDED (row, 0, own->last[1] / WIDEST_GAP + 1) {
        for (int x = 0; x <= own->last[0]; x += WIDEST_GAP) {
            if (takes_light(own, x + SIDE * row * WIDEST_GAP)) {
                want(own, x + SIDE * row * WIDEST_GAP);
            }
        }
    }
}

/* Of the cells that are twice `gap` wide. */
static void fill_centres(square *own, int gap, float tolerance)
{
    EACH_STRIDED (part, 0, PARTS * own->last[1] / (2 * gap)) {
        for (int x = gap + part % PARTS * 2 * gap; x < own->last[0]; x += PARTS * 2 * gap) {
            const int index = x + SIDE * (gap + part / PARTS * 2 * gap);
            if (takes_light(own, index) && !fill_in(own, index, gap * (SIDE + 1), gap * (SIDE - 1), 2, tolerance)) {
                want(own, index);
            }
        }
    }
}

static void fill_sides(square *own, int gap, float tolerance)
{
    EACH_STRIDED (part, 0, PARTS * (own->last[1] / gap + 1)) {
        const int y = part / PARTS * gap;
        for (int x = (y % (2 * gap) == 0 ? gap : 0) + part % PARTS * 2 * gap; x <= own->last[0]; x += PARTS * 2 * gap) {
            const int index = x + SIDE * y;
            const bool across = x > 0 && x < own->last[0];
            const bool down = y > 0 && y < own->last[1];
            if (takes_light(own, index) &&
                !fill_in(own, index, across ? gap : gap * SIDE, gap * SIDE, across && down ? 2 : 1, tolerance)) {
                want(own, index);
            }
        }
    }
}

WK_INLINE void gather_into(square *own, wk_irradiance *pixels)
{
    const wk_shot *shot = own->shot;
    EACH_STRIDED (index, 0, WK_CACHE_RECORDS) {
        own->work->irradiances[index] = (struct wk_irradiance){0};
    }
    for (int stage = 0; WIDEST_GAP >> (stage + 1) / 2 > 0; stage++) {
        const int gap = WIDEST_GAP >> (stage + 1) / 2;
        const float tolerance = (own->haze ? 0.6f : 0.3f) / (float)gap;
        if (IS_FIRST_IN_GROUP) {
            own->work->wanted_count = 0;
        }
        group_barrier();
        if (stage == 0) {
            want_first_posts(own);
        } else if (stage % 2 != 0) {
            fill_centres(own, gap, tolerance);
        } else {
            fill_sides(own, gap, tolerance);
        }
        group_barrier();
        work_out_wanted(own);
        group_barrier();
    }
    for (int y = 0; y < wk_min(WK_SQUARE, shot->height - own->top); y++) {
        EACH_STRIDED (x, 0, wk_min(WK_SQUARE, shot->width - own->left)) {
            pixels[own->left + x + (ptrdiff_t)shot->width * (own->top + y)] = own->work->irradiances[x + SIDE * y];
        }
    }
    group_barrier();
}

#if WK_ON_DEVICE
WK_GROUP_KERNEL(gather_square, wk_gather_args, args)
#else
WK_KERNEL_WITH(gather_square, wk_gather_args, args, wk_square_work)
#endif
{
    const wk_shot *shot = args->shot;
    square own = {.shot = shot,
                  .left = (args->first + item) % wk_squares(shot->width) * WK_SQUARE,
                  .top = (args->first + item) / wk_squares(shot->width) * WK_SQUARE};
#if WK_ON_DEVICE
    own.work = &args->work[item];
#else
    own.work = work;
#endif
    own.last[0] = wk_min(WK_SQUARE, (shot->width - own.left + WIDEST_GAP - 1) / WIDEST_GAP * WIDEST_GAP);
    own.last[1] = wk_min(WK_SQUARE, (shot->height - own.top + WIDEST_GAP - 1) / WIDEST_GAP * WIDEST_GAP);
    survey(&own);
    for (int which = shot->on_solids != NULL ? 0 : 1; which < (shot->in_haze != NULL ? 2 : 1); which++) {
        own.haze = which == 1;
        gather_into(&own, own.haze ? shot->in_haze : shot->on_solids);
    }
}
