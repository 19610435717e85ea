/* Each part of the figure is a generalized cylinder (Binford 1971) through stations that its joints carry. */
#include "geometry/figure.h"

#include "base/maths.h"

#include <string.h>

#define POSES 24
#define STRIDE_SECONDS 1.2
#define STATIONS 9
#define RINGS_PER_SPAN 3
#define SIDES 12
#define RINGS ((STATIONS - 1) * RINGS_PER_SPAN + 1)
#define PART_VERTICES (RINGS * SIDES)
#define PART_TRIANGLES (2 * (RINGS - 1) * SIDES)

enum { HEAD, BODY, LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG, FEET, PARTS = FEET + 2 };
static const char *const materials[PARTS] = {"head", "body", "arms", "arms", "legs", "legs", "legs", "legs"};

/* Its half sizes from side to side, and from front to back. */
typedef struct station {
    wk_vector centre;
    double wide, deep;
} station;

/* Along a part's two bones, from 0 to 2. Its ends have no size, which closes it. */
typedef struct profile {
    double at, wide, deep;
} profile;

/* clang-format off */
static const profile head[STATIONS] = {{0, 0, 0}, {0.05, 0.055, 0.058}, {0.8, 0.05, 0.052}, {1.05, 0.056, 0.075},
    {1.3, 0.072, 0.094}, {1.55, 0.078, 0.1}, {1.8, 0.066, 0.085}, {1.96, 0.034, 0.045}, {2, 0, 0}};
static const profile body[STATIONS] = {{-0.36, 0, 0}, {-0.28, 0.12, 0.08}, {0.1, 0.172, 0.118}, {0.75, 0.145, 0.1},
    {1.25, 0.168, 0.118}, {1.65, 0.19, 0.115}, {1.88, 0.185, 0.08}, {2.04, 0.08, 0.058}, {2.08, 0, 0}};
static const profile arm[STATIONS] = {{-0.16, 0, 0}, {-0.04, 0.052, 0.055}, {0.4, 0.048, 0.053}, {0.97, 0.037, 0.039},
    {1.22, 0.041, 0.042}, {1.58, 0.023, 0.028}, {1.76, 0.02, 0.045}, {1.95, 0.012, 0.03}, {2, 0, 0}};
static const profile leg[STATIONS] = {{-0.2, 0, 0}, {-0.05, 0.085, 0.095}, {0.4, 0.08, 0.088}, {0.88, 0.055, 0.058},
    {1.08, 0.052, 0.055}, {1.35, 0.057, 0.064}, {1.8, 0.035, 0.04}, {2.03, 0.034, 0.042}, {2.08, 0, 0}};
static const profile foot[STATIONS] = {{0, 0, 0}, {0.08, 0.028, 0.03}, {0.35, 0.038, 0.045}, {0.7, 0.04, 0.046},
    {1.05, 0.045, 0.034}, {1.4, 0.048, 0.026}, {1.75, 0.042, 0.02}, {1.95, 0.022, 0.012}, {2, 0, 0}};
/* clang-format on */

static const profile *const profiles[PARTS] = {head, body, arm, arm, leg, leg, foot, foot};

/* The end of a bone that hangs from a joint, swung forward and outward by so many degrees. */
static wk_vector hung(wk_vector joint, double length, double forward, double outward)
{
    const wk_vector way = {
        {wk_sine(forward) * wk_cosine(outward), wk_sine(outward), -wk_cosine(forward) * wk_cosine(outward)}};
    return wk_along(joint, way, length);
}

/* The three joints of each part, so many degrees through the stride. Returns the height of the lower sole. */
static double place_joints(double phase, wk_vector joints[PARTS][3])
{
    double lowest = HUGE_VAL;
    joints[BODY][0] = (wk_vector){{0, 0.02 * wk_cosine(phase + 180), 0}};
    joints[BODY][1] = hung(joints[BODY][0], 0.27, 175, 0);
    joints[BODY][2] = hung(joints[BODY][1], 0.27, 172, 2 * wk_cosine(phase));
    joints[HEAD][0] = hung(joints[BODY][2], 0.03, 0, 0);
    joints[HEAD][1] = hung(joints[HEAD][0], 0.11, 160, 0);
    joints[HEAD][2] = hung(joints[HEAD][1], 0.23, 174, 0);
    for (int half = 0; half < 2; half++) {
        const double side = half == 0 ? 1 : -1;
        const double own = phase + 180 * half;
        const double lifted = fmax(wk_cosine(own + 28), 0);
        const double thigh = 7 + 23 * wk_sine(own + 12);
        const double shin = thigh - 8 - 54 * lifted * lifted;
        const double swing = -26 * wk_sine(own);
        wk_vector *limb = joints[LEFT_LEG + half];
        limb[0] = wk_along(joints[BODY][0], (wk_vector){{0.02 * wk_sine(own), 0.09 * side, 0}}, 1);
        limb[1] = hung(limb[0], 0.45, thigh, side);
        limb[2] = hung(limb[1], 0.43, shin, 0);
        const double pitch = 90 + 0.6 * shin + 8;
        wk_vector *sole = joints[FEET + half];
        sole[0] = hung(hung(limb[2], 0.035, pitch - 90, 0), -0.065, pitch, 0);
        sole[1] = hung(sole[0], 0.13, pitch - 3, 4 * side);
        sole[2] = hung(sole[1], 0.13, pitch - 8, 4 * side);
        lowest = fmin(lowest, fmin(sole[0].v[2] - 0.04, sole[2].v[2] - 0.012));
        limb = joints[LEFT_ARM + half];
        limb[0] = wk_along(joints[BODY][2], (wk_vector){{-0.025 * wk_sine(own), 0.19 * side, -0.055}}, 1);
        limb[1] = hung(limb[0], 0.3, swing, 17 * side);
        limb[2] = hung(limb[1], 0.43, 30 + 1.4 * swing, 11 * side);
    }
    return lowest;
}

/* On a Catmull-Rom spline through the stations. */
static station station_at(const profile *shape, const wk_vector joints[3], double place)
{
    const int span = (int)floor(place);
    const double t = place - span;
    const double weights[4] = {t * (t * (1 - 0.5 * t) - 0.5), 1 + t * t * (1.5 * t - 2.5),
                               t * (0.5 + t * (2 - 1.5 * t)), t * t * (0.5 * t - 0.5)};
    station sum = {0};
    for (int tap = 0; tap < 4; tap++) {
        const profile *own = &shape[wk_min(wk_max(span - 1 + tap, 0), STATIONS - 1)];
        const int bone = own->at < 1 ? 0 : 1;
        sum.centre = wk_along(
            sum.centre, wk_along(joints[bone], wk_minus(joints[bone + 1], joints[bone]), own->at - bone), weights[tap]);
        sum.wide += weights[tap] * own->wide;
        sum.deep += weights[tap] * own->deep;
    }
    return sum;
}

static void skin_part(const profile *shape, const wk_vector joints[3], double lift, float (*vertices)[3])
{
    for (int ring = 0; ring < RINGS; ring++) {
        const double place = (double)ring / RINGS_PER_SPAN;
        const double inner = wk_clamp(place, 1.5, STATIONS - 2.5);
        const station own = station_at(shape, joints, place);
        const wk_vector along =
            wk_minus(station_at(shape, joints, inner + 0.5).centre, station_at(shape, joints, inner - 0.5).centre);
        const wk_vector front = wk_unit(wk_cross(along, (wk_vector){{0, 1, 0}}), along);
        const wk_vector across = wk_unit(wk_cross(front, along), along);
        for (int side = 0; side < SIDES; side++) {
            wk_vector vertex = wk_along(wk_along(own.centre, across, own.wide * wk_cosine(360.0 * side / SIDES)), front,
                                        own.deep * wk_sine(360.0 * side / SIDES));
            vertex.v[2] += lift;
            wk_to_floats(vertex, *vertices++);
        }
    }
}

/* Each is the sum of its triangles' area vectors. */
static void find_normals(const int32_t (*triangles)[3], const float (*vertices)[3], float (*normals)[3])
{
    for (int index = 0; index < PARTS * PART_TRIANGLES; index++) {
        const int32_t *corners = triangles[index];
        const wk_vector first = wk_from_floats(vertices[corners[0]]);
        const wk_vector area = wk_cross(wk_minus(wk_from_floats(vertices[corners[1]]), first),
                                        wk_minus(wk_from_floats(vertices[corners[2]]), first));
        for (int corner = 0; corner < 3; corner++) {
            wk_to_floats(wk_along(wk_from_floats(normals[corners[corner]]), area, 1), normals[corners[corner]]);
        }
    }
}

bool wk_make_figure(wk_arena *arena, wick_asset *asset)
{
    enum { VERTICES = PARTS * PART_VERTICES };
    float(*vertices)[VERTICES][3] = wk_arena_take(arena, (POSES + 1) * sizeof *vertices);
    float(*normals)[VERTICES][3] = wk_arena_take(arena, (POSES + 1) * sizeof *normals);
    int32_t(*triangles)[3] = wk_arena_take(arena, sizeof(int32_t[PARTS][PART_TRIANGLES][3]));
    float *weights = wk_arena_take(arena, VERTICES * sizeof *weights);
    if (vertices == NULL || normals == NULL || triangles == NULL || weights == NULL) {
        return false;
    }
    int32_t(*next)[3] = triangles;
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        const int beside = vertex - vertex % SIDES + (vertex + 1) % SIDES;
        const char *wanted = asset->paint.material;
        weights[vertex] = wanted != NULL && strcmp(wanted, materials[vertex / PART_VERTICES]) == 0 ? 1 : 0;
        if (vertex % PART_VERTICES < PART_VERTICES - SIDES) {
            memcpy(next++, (int32_t[]){vertex, beside, beside + SIDES}, sizeof *next);
            memcpy(next++, (int32_t[]){vertex, beside + SIDES, vertex + SIDES}, sizeof *next);
        }
    }
    for (int pose = 0; pose <= POSES; pose++) {
        wk_vector joints[PARTS][3];
        const double lift = -place_joints(360.0 * (pose % POSES) / POSES, joints);
        for (ptrdiff_t part = 0; part < PARTS; part++) {
            skin_part(profiles[part], joints[part], lift, vertices[pose] + part * (ptrdiff_t)PART_VERTICES);
        }
        find_normals((const int32_t(*)[3])triangles, (const float(*)[3])vertices[pose], normals[pose]);
    }
    asset->mesh = (wick_mesh){
        VERTICES,  PARTS * PART_TRIANGLES, (const float *)vertices, (const int32_t *)triangles, (const float *)normals,
        POSES + 1, POSES / STRIDE_SECONDS};
    asset->paint.weights = asset->paint.weight == NULL ? weights : NULL;
    return true;
}
