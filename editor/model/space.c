#include "model/space.h"

#define MOST_PITCH 1.55 /* radians */
#define DEGREES (180 / 3.14159265358979323846)

vector world_axis(int axis)
{
    vector unit = {{0}};
    unit.v[axis] = 1;
    return unit;
}

vector turned(vector a, vector axis, double radians)
{
    const vector along = moved((vector){{0}}, dot(axis, a) * (1 - cos(radians)), axis);
    return moved(moved(along, cos(radians), a), sin(radians), cross(axis, a));
}

vector euler_angles(const vector axes[3], vector nearby)
{
    const double level = hypot(axes[0].v[0], axes[0].v[1]);
    const double y = atan2(-axes[0].v[2], level) * DEGREES;
    const double x = level > 1e-6 ? atan2(axes[1].v[2], axes[2].v[2]) * DEGREES : 0;
    const double z = (level > 1e-6 ? atan2(axes[0].v[1], axes[0].v[0]) : atan2(-axes[1].v[0], axes[1].v[1])) * DEGREES;
    vector choices[2] = {{{x, y, z}}, {{x + 180, 180 - y, z + 180}}};
    double distances[2] = {0, 0};
    for (int index = 0; index < 6; index++) {
        double *angle = &choices[index / 3].v[index % 3];
        *angle += 360 * round((nearby.v[index % 3] - *angle) / 360);
        distances[index / 3] += fabs(*angle - nearby.v[index % 3]);
    }
    return choices[distances[1] < distances[0] ? 1 : 0];
}

double project(const wick_shot *shot, vector point, double place[2])
{
    const vector offset = moved(point, -1, vector_of(shot->position));
    const double depth = dot(offset, vector_of(shot->forward));
    const double distance = shot->orthographic ? 1 : fmax(depth, 1e-9);
    place[0] = 0.5 + (dot(offset, vector_of(shot->right)) / distance - shot->shift[0]) / shot->span[0];
    place[1] = 0.5 - (dot(offset, vector_of(shot->up)) / distance - shot->shift[1]) / shot->span[1];
    return depth;
}

double height_at(const wick_shot *shot, vector point)
{
    double place[2];
    return shot->span[1] * (shot->orthographic ? 1 : project(shot, point, place));
}

ray ray_through(const wick_shot *shot, double x, double y)
{
    const vector aside = moved(moved((vector){{0}}, (x - 0.5) * shot->span[0] + shot->shift[0], vector_of(shot->right)),
                               (0.5 - y) * shot->span[1] + shot->shift[1], vector_of(shot->up));
    return (ray){moved(vector_of(shot->position), shot->orthographic ? 1 : 0, aside),
                 moved(vector_of(shot->forward), shot->orthographic ? 0 : 1, aside)};
}

bool meet_plane(ray from, vector point, vector normal, vector *hit)
{
    const double steps = dot(moved(point, -1, from.origin), normal) / dot(from.direction, normal);
    *hit = moved(from.origin, steps, from.direction);
    return steps > 0 && steps < 1e7;
}

viewpoint viewpoint_of(const wick_shot *shot)
{
    const vector look_at = moved(vector_of(shot->position), shot->focus, vector_of(shot->forward));
    return (viewpoint){vector_of(shot->position), look_at, height_at(shot, look_at), shot->orthographic};
}

void orbit(viewpoint *from, double turn, double tilt, double zoom, double right, double up)
{
    const vector ahead = moved(from->look_at, -1, from->position);
    const double distance = sqrt(dot(ahead, ahead));
    const double heading = atan2(ahead.v[1], ahead.v[0]) + turn;
    const double pitch = fmin(fmax(asin(ahead.v[2] / distance) + tilt, -MOST_PITCH), MOST_PITCH);
    const vector forward = {{cos(pitch) * cos(heading), cos(pitch) * sin(heading), sin(pitch)}};
    const vector aside = {{sin(heading), -cos(heading), 0}};
    zoom = fmin(fmax(zoom * distance, 1e-3), 1e5) / distance;
    from->look_at = moved(moved(from->look_at, right * from->height, aside), up * from->height, cross(aside, forward));
    from->position = moved(from->look_at, -zoom * distance, forward);
    from->height *= zoom;
}
