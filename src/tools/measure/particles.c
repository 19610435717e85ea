/* How far a system's particles get from where they were born. */
#include "tools/measure/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNSEEN, ALIVE, ENDED };

typedef struct track {
    float vector[3]; /* where it was born; once it has ended, its displacement */
    int state;
} track;

static track *living(const wk_system_statistics *own, uint64_t id)
{
    const uint64_t index = id - own->first_id;
    return index < own->count && own->tracks[index].state == ALIVE ? &own->tracks[index] : NULL;
}

static void end_track(track *own, const float position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        own->vector[axis] = position[axis] - own->vector[axis];
    }
    own->state = ENDED;
}

static void note_time(wk_system_statistics *own, double time)
{
    own->first_seen = own->seen ? fmin(own->first_seen, time) : time;
    own->last_seen = own->seen ? fmax(own->last_seen, time) : time;
    own->seen = true;
}

bool wk_track_event(wk_system_statistics *own, const wick_event *event, bool counted)
{
    if (counted) {
        note_time(own, event->time);
    }
    track *ending = event->kind == WICK_DEATH && counted ? living(own, event->id) : NULL;
    if (ending != NULL) {
        end_track(ending, event->position);
    }
    if (event->kind != WICK_BIRTH) {
        return true;
    }
    own->first_id = own->count == 0 ? event->id : own->first_id;
    const size_t index = event->id - own->first_id;
    if (index >= own->capacity) {
        const size_t capacity = 2 * (index + 1);
        track *more = realloc(own->tracks, capacity * sizeof *more);
        if (more == NULL) {
            return false;
        }
        own->tracks = more;
        own->capacity = capacity;
    }
    for (; own->count <= index; own->count++) {
        own->tracks[own->count].state = UNSEEN;
    }
    own->tracks[index].state = ALIVE;
    memcpy(own->tracks[index].vector, event->position, sizeof event->position);
    return true;
}

/* The mean of some displacements, in a first pass, and the farthest from it, in a second. */
typedef struct accumulator {
    double sum[3], count, farthest;
} accumulator;

static void accumulate(accumulator *own, const track *one, int pass)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double off = (double)one->vector[axis] - (pass == 0 ? 0 : own->sum[axis] / own->count);
        own->sum[axis] += pass == 0 ? off : 0;
        square += off * off;
    }
    own->count += pass == 0 ? 1 : 0;
    own->farthest = pass == 1 && square > own->farthest ? square : own->farthest;
}

static accumulator accumulate_living(const wk_system_statistics *own, const wick_system *system)
{
    accumulator all = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t index = 0; index < system->count; index++) {
            const track *born = living(own, system->particles[index].id);
            if (born != NULL) {
                track so_far = *born;
                end_track(&so_far, system->particles[index].position);
                accumulate(&all, &so_far, pass);
            }
        }
    }
    return all;
}

static double result_of(const accumulator *own, int kind)
{
    if (own->count == 0) {
        return NAN;
    }
    return kind == SPREAD ? sqrt(own->farthest) : own->sum[kind == RISE ? 2 : kind - DRIFT] / own->count;
}

void wk_sample_system(wk_system_statistics *own, const wick_system *system, double time, int frame, wk_quantity *to)
{
    const accumulator all = accumulate_living(own, system);
    if (system->count > 0) {
        note_time(own, time);
    }
    own->most_alive = system->count > own->most_alive ? system->count : own->most_alive;
    to[COUNT].series[frame] = (double)system->count;
    for (int kind = RISE; kind <= SPREAD; kind++) {
        to[kind].series[frame] = result_of(&all, kind);
    }
}

void wk_summarize_system(wk_system_statistics *own, const wick_system *at_the_end, wk_quantity *to)
{
    accumulator all = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < own->count; index++) {
            if (own->tracks[index].state == ENDED) {
                accumulate(&all, &own->tracks[index], pass);
            }
        }
    }
    all = all.count > 0 ? all : accumulate_living(own, at_the_end);
    for (int kind = RISE; kind <= SPREAD; kind++) {
        to[kind].facts.value = result_of(&all, kind);
    }
    to[COUNT].facts.value = (double)own->most_alive;
    to[DURATION].facts.value = own->last_seen - own->first_seen;
}
