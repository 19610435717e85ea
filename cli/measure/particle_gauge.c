/* How far a system's particles get from where they were born. */
#include "measures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNSEEN, ALIVE, ENDED };

typedef struct journey {
    float way[3]; /* where it was born; once it has ended, how far it got */
    int state;
} journey;

static journey *living(const particle_gauge *own, uint64_t id)
{
    const uint64_t index = id - own->first_id;
    return index < own->count && own->journeys[index].state == ALIVE ? &own->journeys[index] : NULL;
}

static void end_journey(journey *own, const float position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        own->way[axis] = position[axis] - own->way[axis];
    }
    own->state = ENDED;
}

static void note_time(particle_gauge *own, double time)
{
    own->first_seen = own->seen ? fmin(own->first_seen, time) : time;
    own->last_seen = own->seen ? fmax(own->last_seen, time) : time;
    own->seen = true;
}

bool gauge_event(particle_gauge *own, const wick_event *event, bool counted)
{
    if (counted) {
        note_time(own, event->time);
    }
    journey *ending = event->kind == WICK_DEATH && counted ? living(own, event->id) : NULL;
    if (ending != NULL) {
        end_journey(ending, event->position);
    }
    if (event->kind != WICK_BIRTH) {
        return true;
    }
    own->first_id = own->count == 0 ? event->id : own->first_id;
    const size_t index = event->id - own->first_id;
    if (index >= own->room) {
        const size_t room = 2 * (index + 1);
        journey *more = reallocarray(own->journeys, room, sizeof *more);
        if (more == NULL) {
            return false;
        }
        own->journeys = more;
        own->room = room;
    }
    for (; own->count <= index; own->count++) {
        own->journeys[own->count].state = UNSEEN;
    }
    own->journeys[index].state = ALIVE;
    memcpy(own->journeys[index].way, event->position, sizeof event->position);
    return true;
}

/* The mean of some journeys, in a first round, and the farthest from it, in a second. */
typedef struct tally {
    double sum[3], count, farthest;
} tally;

static void add_to_tally(tally *own, const journey *one, int round)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double off = (double)one->way[axis] - (round == 0 ? 0 : own->sum[axis] / own->count);
        own->sum[axis] += round == 0 ? off : 0;
        square += off * off;
    }
    own->count += round == 0 ? 1 : 0;
    own->farthest = round == 1 && square > own->farthest ? square : own->farthest;
}

static tally tally_the_living(const particle_gauge *own, const wick_system *system)
{
    tally all = {0};
    for (int round = 0; round < 2; round++) {
        for (int64_t index = 0; index < system->count; index++) {
            const journey *born = living(own, system->particles[index].id);
            if (born != NULL) {
                journey so_far = *born;
                end_journey(&so_far, system->particles[index].position);
                add_to_tally(&all, &so_far, round);
            }
        }
    }
    return all;
}

static double result_of(const tally *own, int kind)
{
    if (own->count == 0) {
        return NAN;
    }
    return kind == SPREAD ? sqrt(own->farthest) : own->sum[kind == RISE ? 2 : kind - DRIFT] / own->count;
}

void gauge_system(particle_gauge *own, const wick_system *system, double time, int frame, measure *to)
{
    const tally all = tally_the_living(own, system);
    if (system->count > 0) {
        note_time(own, time);
    }
    own->most_alive = system->count > own->most_alive ? system->count : own->most_alive;
    to[COUNT].series[frame] = (double)system->count;
    for (int kind = RISE; kind <= SPREAD; kind++) {
        to[kind].series[frame] = result_of(&all, kind);
    }
}

void conclude_system(particle_gauge *own, const wick_system *at_the_end, measure *to)
{
    tally all = {0};
    for (int round = 0; round < 2; round++) {
        for (size_t index = 0; index < own->count; index++) {
            if (own->journeys[index].state == ENDED) {
                add_to_tally(&all, &own->journeys[index], round);
            }
        }
    }
    all = all.count > 0 ? all : tally_the_living(own, at_the_end);
    for (int kind = RISE; kind <= SPREAD; kind++) {
        to[kind].value = result_of(&all, kind);
    }
    to[COUNT].value = (double)own->most_alive;
    to[DURATION].value = own->last_seen - own->first_seen;
}
