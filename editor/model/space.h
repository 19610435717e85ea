/* Vectors, and the view of a camera. */
#ifndef WICK_EDITOR_SPACE_H
#define WICK_EDITOR_SPACE_H

#include "wick/effect.h"

#include <math.h>

typedef struct vector {
    double v[3];
} vector;

static inline vector vector_of(const double numbers[3])
{
    const vector made = {{numbers[0], numbers[1], numbers[2]}};
    return made;
}

/* a + scale * b */
static inline vector moved(vector a, double scale, vector b)
{
    const vector sum = {{a.v[0] + scale * b.v[0], a.v[1] + scale * b.v[1], a.v[2] + scale * b.v[2]}};
    return sum;
}

static inline double dot(vector a, vector b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline vector cross(vector a, vector b)
{
    const vector product = {
        {a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2], a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
    return product;
}

vector world_axis(int axis);
/* By Rodrigues' formula, about a unit axis. */
vector turned(vector a, vector axis, double radians);
/* The `rotation`, in degrees, that gives these axes, nearest to another. */
vector euler_angles(const vector axes[3], vector nearby);

/* Places in a picture run from 0 to 1, from its top left. The depth is how far ahead a point is. */
double project(const wick_shot *shot, vector point, double place[2]);
/* The metres that the picture's height spans at a point. */
double height_at(const wick_shot *shot, vector point);

typedef struct ray {
    vector origin, direction; /* one step goes a metre ahead */
} ray;

ray ray_through(const wick_shot *shot, double x, double y);
/* False if it misses. */
bool meet_plane(ray from, vector point, vector normal, vector *hit);

typedef struct viewpoint {
    vector position, look_at;
    double height; /* of the picture at `look_at`, in metres */
    bool orthographic;
} viewpoint;

viewpoint viewpoint_of(const wick_shot *shot);
/* In radians, as a factor, and in heights of the picture. */
void orbit(viewpoint *from, double turn, double tilt, double zoom, double right, double up);

#endif
