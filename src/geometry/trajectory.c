/* The step is cut at every key, and each piece is halved until a quadratic through its ends and its middle fits. */
#include "geometry/trajectory.h"

#define SOLID_TOLERANCE 2e-4   /* of a segment's own motion; its velocity is then within 0.2% */
#define EMITTER_TOLERANCE 2e-5 /* its segments cost the particles nothing */
#define NEGLIGIBLE 1e-7        /* metres, or radians */
#define WIDEST_TURN 60         /* degrees in a segment, so that no whole turn hides between two samples */
#define MOST_GROWTH 0.2        /* from a segment's middle to its end, unless that is under SMALLEST_SIZE */
#define SMALLEST_SIZE 1e-6     /* metres */
#define SHORTEST_SEGMENT 1e-6  /* of the step; floats cannot tell the times within a shorter one apart */
#define SAMPLES 5

typedef struct fitting {
    const wk_moving_body *moving_body;
    wk_budget *budget;
    wk_segments *list;
    int first;
    double margin; /* seconds */
} fitting;

static wk_moment moment_of(const wk_moving_body *moving_body, const wk_body *body, double time)
{
    wk_moment moment = wk_body_moment(body, time);
    if (moving_body->system != NULL && body == moving_body->body) {
        moment.seed = moving_body->instance->seed;
    }
    return moment;
}

static double next_key(const wk_value *value, const wk_moment *moment)
{
    if (value->key_count < 2) {
        return HUGE_VAL;
    }
    const wk_key *keys = value->keys;
    const wk_key_clock timing = wk_key_clock_of(value, moment);
    const double period = keys[value->key_count - 1].at - keys->at;
    const double at = (moment->time - timing.zero) / timing.unit;
    const double loops = value->loop ? period * floor((at - keys->at) / period) : 0;
    WK_FIND_LAST(next, value->key_count + (value->loop ? 0 : 1), keys[next - 1].at + loops <= at)
    return next < value->key_count ? timing.zero + (keys[next].at + loops) * timing.unit : HUGE_VAL;
}

static bool is_animated(const wk_geometry *shape)
{
    return shape->mesh != NULL && shape->mesh->pose_count > 1;
}

/* When the mesh's vertices next change their velocities, or `limit`. */
static double next_pose(const wk_geometry *shape, double time, double limit)
{
    const wk_posed_mesh now = wk_mesh_at(shape->mesh, time, shape->import.loop);
    if (now.pace > 0) {
        return fmin(time + fmax(1 - (double)now.share, 1e-7) / (double)now.pace, limit);
    }
    double probe = limit;
    for (int halving = 0; halving < 48 && time < limit; halving++) {
        const wk_posed_mesh then = wk_mesh_at(shape->mesh, probe, shape->import.loop);
        *(then.pace == 0 && then.vertices == now.vertices ? &time : &limit) = probe;
        probe = (time + limit) / 2;
    }
    return limit;
}

static double next_break(const wk_moving_body *moving_body, double time)
{
    const wk_geometry *shape = &moving_body->body->shape;
    double next = moving_body->to;
    if (moving_body->system == NULL || is_animated(shape)) {
        const wk_moment moment = moment_of(moving_body, moving_body->body, time);
        const wk_value *const sizes[] = {
            &moving_body->body->scale, &shape->radius, &shape->thickness, &shape->length, &shape->height, &shape->size};
        for (int index = 0; index < WK_COUNT(sizes); index++) {
            next = fmin(next, next_key(sizes[index], &moment));
        }
    }
    for (const wk_body *body = moving_body->body; body != NULL; body = body->parent) {
        const wk_moment moment = moment_of(moving_body, body, time);
        next = fmin(next, fmin(next_key(&body->position, &moment), next_key(&body->rotation, &moment)));
    }
    return fmax(is_animated(shape) ? next_pose(shape, time, next) : next, time);
}

/* At least the degrees by which the keys turn it, if none of them turns back between the two times. */
static double turn_between(const wk_moving_body *moving_body, double from, double to)
{
    double degrees = 0;
    for (const wk_body *body = moving_body->body; body != NULL; body = body->parent) {
        const wk_moment first = moment_of(moving_body, body, from);
        const wk_moment last = moment_of(moving_body, body, to);
        const wk_vector turn = wk_minus(wk_triple(&body->rotation, &last), wk_triple(&body->rotation, &first));
        degrees += fabs(turn.v[0]) + fabs(turn.v[1]) + fabs(turn.v[2]);
    }
    return degrees;
}

static wk_frame frame_at(const wk_moving_body *moving_body, double time)
{
    const wk_moment moment = moment_of(moving_body, moving_body->body, time);
    const wk_geometry *shape = &moving_body->body->shape;
    wk_frame local = wk_body_frame(moving_body->body, &moment);
    if (moving_body->system == NULL) {
        local.origin = wk_minus(local.origin, moving_body->instance->origin);
        return local;
    }
    if (is_animated(shape)) {
        const wk_posed_mesh posed = wk_mesh_at(shape->mesh, time, shape->import.loop);
        const wk_frame inner = wk_mesh_frame(shape->mesh, &posed, wk_triple(&moving_body->body->scale, &moment));
        local = wk_frame_in(&local, &inner);
    }
    return wk_placed(moving_body->instance, time, local);
}

/* How far an emitter's frame may be off, since a mesh's share of the way between two poses is only a float. */
static double rounding_at(const wk_moving_body *moving_body, double time)
{
    const wk_geometry *shape = &moving_body->body->shape;
    if (moving_body->system == NULL || !is_animated(shape)) {
        return 0;
    }
    const wk_moment moment = moment_of(moving_body, moving_body->body, time);
    const wk_posed_mesh posed = wk_mesh_at(shape->mesh, time, shape->import.loop);
    const double run = posed.pace > 0 ? (double)(posed.speed / posed.pace) : 0;
    return 2e-7 * (1 + run * wk_largest(wk_triple(&moving_body->body->scale, &moment)));
}

static wk_vector gibbs_vector(const wk_frame *from, const wk_frame *to)
{
    wk_vector sum = {{0}};
    double trace = 0;
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        sum = wk_along(sum, wk_cross(from->axes[local_axis], to->axes[local_axis]), 1);
        trace += wk_dot(from->axes[local_axis], to->axes[local_axis]);
    }
    return wk_times(sum, 1 / fmax(1 + trace, 1e-6));
}

/* What is fitted. SWELL is the radius and the tube of a ring or a torus. */
enum { CENTRE, GIBBS, SIZE, RADII, QUANTITIES };

typedef struct samples {
    wk_vector of[QUANTITIES][SAMPLES];
    double half; /* seconds from the middle one to the last */
} samples;

static void sample_sizes(const wk_body *body, const wk_moment *moment, wk_vector *size, wk_vector *radii)
{
    const wk_geometry *shape = &body->shape;
    *size = wk_triple(&body->scale, moment);
    if (shape->type == WK_RING || shape->type == WK_TORUS) {
        *radii = (wk_vector){{wk_number(&shape->radius, moment), wk_number(&shape->thickness, moment) / 2}};
        return;
    }
    const wk_vector half = wk_half_size(shape, moment);
    for (int axis = 0; axis < 3; axis++) {
        size->v[axis] = fmax(size->v[axis] * half.v[axis], SMALLEST_SIZE);
    }
}

static double sample_time(double middle, double half, int index)
{
    return middle + half * (index - 2) / 2;
}

static samples take_samples(const wk_moving_body *moving_body, const wk_frame *reference, double middle, double half)
{
    samples all = {.half = half};
    for (int index = 0; index < SAMPLES; index++) {
        const wk_moment moment = moment_of(moving_body, moving_body->body, sample_time(middle, half, index));
        const wk_frame frame = index == 2 ? *reference : frame_at(moving_body, moment.time);
        all.of[CENTRE][index] = frame.origin;
        all.of[GIBBS][index] = gibbs_vector(reference, &frame);
        all.of[SIZE][index] = (wk_vector){{1, 1, 1}};
        if (moving_body->system == NULL) {
            sample_sizes(moving_body->body, &moment, &all.of[SIZE][index], &all.of[RADII][index]);
        }
    }
    return all;
}

/* The quadratic through five samples' ends and middle is `middle + rise u + bend u^2`, for u from -1 to 1. */
static wk_vector rise_of(const wk_vector *five)
{
    return wk_times(wk_minus(five[4], five[0]), 0.5);
}

static wk_vector bend_of(const wk_vector *five)
{
    return wk_minus(wk_times(wk_along(five[4], five[0], 1), 0.5), five[2]);
}

static bool follows_curve(const wk_vector *five, bool straight, double tolerance, double rounding)
{
    const wk_vector rise = rise_of(five);
    const wk_vector bend = bend_of(five);
    double error = straight ? wk_length(bend) / 4 : 0;
    for (int side = -1; side <= 1; side += 2) {
        const wk_vector fitted = wk_along(wk_along(five[2], rise, side / 2.0), bend, 0.25);
        error = fmax(error, wk_length(wk_minus(fitted, five[2 + side])));
    }
    return error <= 2 * tolerance * (wk_length(rise) + wk_length(bend)) + NEGLIGIBLE + rounding;
}

static bool fits(const wk_moving_body *moving_body, const samples *all, double middle)
{
    double degrees = 0;
    for (int index = 1; index < SAMPLES; index++) {
        degrees +=
            turn_between(moving_body, sample_time(middle, all->half, index - 1), sample_time(middle, all->half, index));
    }
    bool good = degrees <= WIDEST_TURN;
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        good &= follows_curve(all->of[quantity], quantity == RADII,
                              moving_body->system != NULL ? EMITTER_TOLERANCE : SOLID_TOLERANCE,
                              rounding_at(moving_body, middle));
    }
    for (int axis = 0; axis < 3; axis++) {
        const wk_vector *size = all->of[SIZE];
        good &= fabs(rise_of(size).v[axis]) + fabs(bend_of(size).v[axis]) <=
                fmax(MOST_GROWTH * size[2].v[axis], SMALLEST_SIZE / 2);
    }
    return good;
}

static void put_derivatives(const wk_vector *five, double half, float out[2][3])
{
    wk_to_floats(wk_times(rise_of(five), 1 / half), out[0]);
    wk_to_floats(wk_times(bend_of(five), 2 / (half * half)), out[1]);
}

static void set_rates(wk_segment *segment, const samples *all)
{
    put_derivatives(all->of[CENTRE], all->half, segment->shift);
    put_derivatives(all->of[GIBBS], all->half, segment->gibbs);
    put_derivatives(all->of[SIZE], all->half, segment->growth);
    for (int axis = 0; axis < 3; axis++) {
        segment->growth[0][axis] /= (float)all->of[SIZE][2].v[axis];
        segment->growth[1][axis] /= (float)all->of[SIZE][2].v[axis];
    }
    segment->radius_rate = (float)(rise_of(all->of[RADII]).v[0] / all->half);
    segment->tube_rate = (float)(rise_of(all->of[RADII]).v[1] / all->half);
}

/* A piece too short to halve that still does not fit holds a jump, and stands still. */
static wk_fit_outcome fit_piece(const fitting *args, double start, double end)
{
    const wk_moving_body *moving_body = args->moving_body;
    const double middle = (start + end) / 2;
    const double half = (end - start) / 2 - args->margin;
    const wk_frame frame = frame_at(moving_body, middle);
    const samples all = take_samples(moving_body, &frame, middle, fmax(half, 0));
    const bool good = half > args->margin && fits(moving_body, &all, middle);
    if (!good && end - start > SHORTEST_SEGMENT * (moving_body->to - moving_body->from) && start < middle &&
        middle < end) {
        const wk_fit_outcome outcome = fit_piece(args, start, middle);
        return outcome == WK_FITTED ? fit_piece(args, middle, end) : outcome;
    }
    if (args->list->count - args->first >= WK_MOST_SEGMENTS) {
        return WK_TOO_FAST_TO_FIT;
    }
    /* Room for twice as many, so that a step that is busier than any before need not allocate. */
    const size_t needed = ((size_t)args->list->count + 1) * sizeof(wk_segment);
    if (needed > args->list->buffer.size && !wk_grow(args->budget, &args->list->buffer, 2 * needed)) {
        return WK_NO_ROOM_TO_FIT;
    }
    const wk_moment moment = moment_of(moving_body, moving_body->body, middle);
    wk_segment *segment = (wk_segment *)args->list->buffer.data + args->list->count++;
    *segment = (wk_segment){.shape = wk_shape_in(&frame, moving_body->body, &moment),
                            .start = (float)(start - moving_body->from),
                            .middle = (float)(middle - moving_body->from),
                            .end = (float)(end - moving_body->from)};
    if (good) {
        set_rates(segment, &all);
    }
    return WK_FITTED;
}

/* Whether looped keys start over just as the step ends. */
static bool jumps_at_end(const fitting *args)
{
    const wk_frame earlier = frame_at(args->moving_body, args->moving_body->to - 3 * args->margin);
    const wk_frame before = frame_at(args->moving_body, args->moving_body->to - args->margin);
    const wk_frame after = frame_at(args->moving_body, args->moving_body->to + args->margin);
    return wk_length(wk_minus(after.origin, before.origin)) + wk_length(gibbs_vector(&before, &after)) >
           100 * (wk_length(wk_minus(before.origin, earlier.origin)) + wk_length(gibbs_vector(&earlier, &before))) +
               10 * NEGLIGIBLE;
}

static double farthest_change(const float rates[2][3], double half)
{
    return (wk_length(wk_from_floats(rates[0])) + wk_length(wk_from_floats(rates[1])) * half / 2) * half;
}

static void bound(wk_trajectory *path, const wk_segment *segment)
{
    const wk_shape *shape = &segment->shape;
    const double half = (double)(segment->end - segment->start) / 2;
    const double turn = 2 * farthest_change(segment->gibbs, half);
    const double radii = (double)(fabsf(shape->radius - path->shape.radius) + fabsf(shape->tube - path->shape.tube)) +
                         (double)(fabsf(segment->radius_rate) + fabsf(segment->tube_rate)) * half;
    const double travel =
        wk_travel(&path->shape, shape) + farthest_change(segment->shift, half) +
        (turn + farthest_change(segment->growth, half)) * wk_length(wk_from_floats(shape->half_size)) +
        radii * wk_largest(wk_from_floats(shape->scale));
    path->travel = fmaxf(path->travel, (float)travel);
    if (shape->type == WK_PLANE) {
        const wk_vector swing = wk_minus(wk_from_floats(shape->axes[2]), wk_from_floats(path->shape.axes[2]));
        path->tilt = fmaxf(path->tilt, (float)(wk_length(swing) + turn));
    }
}

/* Seconds within which a key counts as lying at the step's end. A mesh's poses are only timed by a float. */
static double margin_of(const wk_moving_body *moving_body)
{
    const wk_geometry *shape = &moving_body->body->shape;
    const double seconds = moving_body->to - moving_body->from;
    const double margin = fmax(WK_KEY_MARGIN * seconds, 1e-15 * fabs(moving_body->to));
    const float pace = is_animated(shape) ? wk_mesh_at(shape->mesh, moving_body->from, shape->import.loop).pace : 0;
    return pace > 0 ? wk_clamp(2e-7 / (double)pace, margin, fmax(margin, 1e-4 * seconds)) : margin;
}

wk_fit_outcome wk_fit_trajectory(const wk_moving_body *moving_body, wk_budget *budget, wk_segments *list,
                                 wk_trajectory *out)
{
    const double seconds = moving_body->to - moving_body->from;
    const fitting args = {moving_body, budget, list, list->count, margin_of(moving_body)};
    wk_fit_outcome outcome = WK_FITTED;
    double start = moving_body->from;
    do {
        double end = next_break(moving_body, start + args.margin);
        end = end < moving_body->to - args.margin ? end : moving_body->to;
        outcome = fit_piece(&args, start, end);
        start = end;
    } while (start < moving_body->to && outcome == WK_FITTED);
    /* What an emitter carries must start the next step where the emitter does. */
    if (outcome == WK_FITTED && moving_body->system != NULL && jumps_at_end(&args)) {
        outcome = fit_piece(&args, moving_body->to, moving_body->to + 1e-3 * seconds);
    }
    if (outcome != WK_FITTED) {
        return outcome;
    }
    const wk_segment *segments = (const wk_segment *)list->buffer.data + args.first;
    *out = (wk_trajectory){.first = args.first, .count = list->count - args.first};
    out->shape = segments[out->count / 2].shape;
    for (int index = 0; index < out->count; index++) {
        bound(out, &segments[index]);
    }
    return WK_FITTED;
}
