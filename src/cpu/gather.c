/* The clusters' light on the solids and in the haze, for a square of pixels. It is worked out at every eighth pixel,
 * and then halfway between, again and again, but only where the shape or the light of the neighbours differs. */
#include "cpu/clusters.h"
#include "cpu/marcher.h"

#define SIDE (WK_SQUARE + 1)
#define WIDEST_GAP 8
#define UNSEEN 0.004f /* a difference of light on the film that may be spread over the gap */

typedef struct post {
    float point[3], normal[3];
    float distance;
    float extent; /* of the haze that it sees, from 0 to 2 */
    int16_t solid, convex;
} post;

typedef struct square {
    const wk_shot *shot;
    int left, top, last[2];
    bool haze; /* which of the two is being gathered */
    post posts[SIDE * SIDE];
    wk_gleam gleams[SIDE * SIDE];
    int32_t wanted[SIDE * SIDE];
    int wanted_count;
} square;

_Static_assert(sizeof(square) <= WK_SCRATCH_BYTES, "a square fits the scratch memory");

/* Haze is sampled evenly in a measure that runs from -1 to 1 along a line, and crowds where it passes the fire. */
typedef struct passage {
    real nearest, width, from, to;
} passage;

static passage passage_of(const wk_shot *shot, const ray *eye, real far)
{
    const wk_cluster *fire = shot->clusters[WK_FROM_FIRE].nodes;
    const real3 offset = minus3(splat3(fire->centre), eye->origin);
    const real3 aside = across3(offset, eye->direction);
    passage own = {.nearest = dot3(offset, eye->direction), .width = square_root(dot3(aside, aside) + fire->spread)};
    own.from = -own.nearest / (absolute(own.nearest) + own.width);
    own.to = (far - own.nearest) / (absolute(far - own.nearest) + own.width);
    return own;
}

static void survey(square *own)
{
    const wk_shot *shot = own->shot;
    for (int row = 0; row <= own->last[1]; row += PACKET_HEIGHT) {
        for (int column = 0; column <= own->last[0]; column += PACKET_WIDTH) {
            const whole x = column + lane_numbers() % PACKET_WIDTH;
            const whole y = row + lane_numbers() / PACKET_WIDTH;
            const whole inside = (x <= own->last[0]) & (y <= own->last[1]);
            const ray eye = camera_ray(shot, to_real(x + own->left) + 0.5f, to_real(y + own->top) + 0.5f);
            const meeting met = nearest_solid(shot, &eye, splat(NO_HIT), inside, splat_whole(-1), true);
            const stance at = stance_at(shot, &eye, &met);
            const passage through = shot->in_haze != NULL ? passage_of(shot, &eye, met.distance) : (passage){0};
            for (unsigned left = lane_bits(inside); left != 0; left &= left - 1) {
                const int lane = __builtin_ctz(left);
                post *here = &own->posts[x[lane] + SIDE * y[lane]];
                get_lane(here->point, at.point, lane);
                get_lane(here->normal, at.normal, lane);
                here->distance = met.distance[lane];
                here->extent = through.to[lane] - through.from[lane];
                here->solid = (int16_t)met.solid[lane];
                here->convex = (int16_t)at.convex[lane];
            }
        }
    }
}

static gleaming on_solids(const square *own, whole posts)
{
    const wk_shot *shot = own->shot;
    receivers who = {.active = splat_whole(-1), .facing = true, .fineness = {1, 1}};
    whole matte = {0};
    WK_EACH_LANE (lane) {
        const post *here = &own->posts[posts[lane]];
        set_lane(&who.at.point, lane, here->point);
        set_lane(&who.at.normal, lane, here->normal);
        who.at.convex[lane] = here->convex;
        matte[lane] = shot->surfaces[here->solid].role == WK_MATTE ? -1 : 0;
    }
    gleaming sum = {0};
    gather_clusters(shot, &shot->clusters[WK_FROM_FIRE], &who, &sum);
    who.active = matte;
    gather_clusters(shot, &shot->clusters[WK_FROM_LAMPS], &who, &sum);
    sum.toward = times3(sum.toward, 1.0f / at_least(maximum(sum3(sum.light), 0.2f * length3(sum.toward)), 1e-30f));
    return sum;
}

/* The smoke's shadow on the haze behind it is left to the pixels, which know it more sharply. */
static gleaming in_haze(const square *own, whole posts)
{
    const wk_shot *shot = own->shot;
    const ray eye = camera_ray(shot, to_real(posts % SIDE + own->left) + 0.5f, to_real(posts / SIDE + own->top) + 0.5f);
    real far = {0};
    WK_EACH_LANE (lane) {
        far[lane] = own->posts[posts[lane]].distance;
    }
    const passage through = passage_of(shot, &eye, far);
    const real stride = (through.to - through.from) / (float)shot->haze_samples;
    receivers who = {
        .at = {.point = eye.origin, .convex = splat_whole(-1)}, .active = splat_whole(-1), .fineness = {0.3f, 0.1f}};
    gleaming sum = {0};
    real distance = splat(0.0f);
    real depth = splat(0.0f);
    real dimmed = splat(0.0f);
    for (int index = 0; index < shot->haze_samples; index++) {
        const real measure = clamped(through.from + ((float)index + 0.5f) * stride, -0.9999f, 0.9999f);
        const real rest = 1.0f - absolute(measure);
        const real next = through.nearest + through.width * measure / rest;
        if (shot->medium.brick_count > 0) {
            depth += smoke_depth(shot, &(ray){who.at.point, eye.direction}, next - distance, 2 * shot->shadow_step,
                                 splat(0.5f), who.active);
        }
        distance = next;
        who.at.point = along3(eye.origin, eye.direction, distance);
        gleaming here = {0};
        gather_clusters(shot, &shot->clusters[WK_FROM_FIRE], &who, &here);
        const real share = shot->haze * (0.25f / KERNEL_PI) * exponential(-shot->haze * distance) * through.width *
                           stride / (rest * rest);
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
    for (int first = 0; first < own->wanted_count; first += WK_LANES) {
        whole posts = {0};
        WK_EACH_LANE (lane) {
            posts[lane] = own->wanted[wk_min(first + lane, own->wanted_count - 1)];
        }
        const gleaming found = own->haze ? in_haze(own, posts) : on_solids(own, posts);
        WK_EACH_LANE (lane) {
            get_lane(own->gleams[posts[lane]].light, found.light, lane);
            get_lane(own->gleams[posts[lane]].lean, found.toward, lane);
        }
    }
    own->wanted_count = 0;
}

WK_INLINE float dot_of(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

WK_INLINE bool are_alike(const square *own, const post *a, const post *b)
{
    if (own->haze) {
        return fabsf(a->extent - b->extent) < 0.03f;
    }
    const float apart[3] = {b->point[0] - a->point[0], b->point[1] - a->point[1], b->point[2] - a->point[2]};
    const float rise = dot_of(apart, a->normal);
    return a->solid == b->solid && dot_of(a->normal, b->normal) > 0.96f && rise * rise <= 0.04f * dot_of(apart, apart);
}

/* Gives the post the mean of its neighbours, which lie so many posts before and after it, or false. */
WK_INLINE bool fill_in(square *own, int index, const int *offsets, int pairs, float tolerance)
{
    wk_gleam mean = {0};
    float least = HUGE_VALF;
    float most = 0;
    for (int which = 0; which < 2 * pairs; which++) {
        const int other = index + (which % 2 == 0 ? -1 : 1) * offsets[which / 2];
        const wk_gleam *gleam = &own->gleams[other];
        const float light = gleam->light[0] + gleam->light[1] + gleam->light[2];
        if (!are_alike(own, &own->posts[index], &own->posts[other])) {
            return false;
        }
        least = light < least ? light : least;
        most = light > most ? light : most;
        for (int channel = 0; channel < 3; channel++) {
            mean.light[channel] += gleam->light[channel] * (0.5f / (float)pairs);
            mean.lean[channel] += gleam->lean[channel] * (0.5f / (float)pairs);
        }
    }
    own->gleams[index] = mean;
    const int solid = own->posts[index].solid;
    const float shown = own->shot->gain * (own->haze ? 1 : own->shot->surfaces[solid].color[0] / KERNEL_PI);
    return most - least <= tolerance * most || (2 * least >= most && (most - least) * shown < UNSEEN);
}

WK_INLINE bool takes_light(const square *own, int index)
{
    const int solid = own->posts[index].solid;
    return own->haze || (solid >= 0 && own->shot->surfaces[solid].role != WK_HOLDOUT);
}

/* First the centres of the cells that are twice `gap` wide, and then the middles of their sides. */
static void refine(square *own, int gap)
{
    const float tolerance = (own->haze ? 0.6f : 0.3f) / (float)gap;
    for (int y = gap; y < own->last[1]; y += 2 * gap) {
        for (int x = gap; x < own->last[0]; x += 2 * gap) {
            const int index = x + SIDE * y;
            if (takes_light(own, index) &&
                !fill_in(own, index, (int[]){gap * (SIDE + 1), gap * (SIDE - 1)}, 2, tolerance)) {
                own->wanted[own->wanted_count++] = index;
            }
        }
    }
    work_out_wanted(own);
    for (int y = 0; y <= own->last[1]; y += gap) {
        for (int x = y % (2 * gap) == 0 ? gap : 0; x <= own->last[0]; x += 2 * gap) {
            const int index = x + SIDE * y;
            const bool across = x > 0 && x < own->last[0];
            const bool down = y > 0 && y < own->last[1];
            if (takes_light(own, index) && !fill_in(own, index, (int[]){across ? gap : gap * SIDE, gap * SIDE},
                                                    across && down ? 2 : 1, tolerance)) {
                own->wanted[own->wanted_count++] = index;
            }
        }
    }
    work_out_wanted(own);
}

static void gather_into(square *own, bool haze, wk_gleam *pixels)
{
    const wk_shot *shot = own->shot;
    own->haze = haze;
    memset(own->gleams, 0, sizeof own->gleams);
    for (int y = 0; y <= own->last[1]; y += WIDEST_GAP) {
        for (int x = 0; x <= own->last[0]; x += WIDEST_GAP) {
            if (takes_light(own, x + SIDE * y)) {
                own->wanted[own->wanted_count++] = x + SIDE * y;
            }
        }
    }
    work_out_wanted(own);
    for (int gap = WIDEST_GAP / 2; gap > 0; gap /= 2) {
        refine(own, gap);
    }
    for (int y = 0; y < wk_min(WK_SQUARE, shot->height - own->top); y++) {
        memcpy(pixels + own->left + (ptrdiff_t)shot->width * (own->top + y), own->gleams + (ptrdiff_t)SIDE * y,
               (size_t)wk_min(WK_SQUARE, shot->width - own->left) * sizeof *pixels);
    }
}

void WK_PASS(gather_square)(const void *job, int item, void *scratch)
{
    const wk_shot *shot = job;
    square *own = scratch;
    own->shot = shot;
    own->left = item % wk_squares(shot->width) * WK_SQUARE;
    own->top = item / wk_squares(shot->width) * WK_SQUARE;
    own->last[0] = wk_min(WK_SQUARE, (shot->width - own->left + WIDEST_GAP - 1) / WIDEST_GAP * WIDEST_GAP);
    own->last[1] = wk_min(WK_SQUARE, (shot->height - own->top + WIDEST_GAP - 1) / WIDEST_GAP * WIDEST_GAP);
    own->wanted_count = 0;
    survey(own);
    if (shot->on_solids != NULL) {
        gather_into(own, false, shot->on_solids);
    }
    if (shot->in_haze != NULL) {
        gather_into(own, true, shot->in_haze);
    }
}
