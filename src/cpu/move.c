/* Moves the particles. Under a constant pull and drag, most take a short loop that only streams them through; those
 * that are born, die or come near a solid in the step are gathered, from many effects if need be, so that the long way
 * too runs on full vectors. */
#include "cpu/travel.h"

#define BATCH 256
#define PREFETCH_AHEAD 96 /* particles */
#define INVISIBLE 1e-6f
#define SAME_COLOR 2e-4f /* under the darkest level of a picture's byte */

/* Here WK_BIRTH holds the age at the step's end, and WK_ID the draw. */
typedef struct batch {
    float channels[WK_MOST_MOVING_CHANNELS][BATCH + WK_WIDEST_VECTOR];
    struct {
        wk_block *block;
        int index;
    } homes[BATCH];
    int count;
} batch;

#define LOAD3(channel) load_three(work->channels[channel] + i, BATCH + WK_WIDEST_VECTOR)
#define STORE3(channel, value) store_three(work->channels[channel] + i, BATCH + WK_WIDEST_VECTOR, value)

WK_INLINE real3 mapped(const wk_rigid *map, real3 point)
{
    return plus3(splat3(map->origin), combined3(map->axes, point));
}

static whole is_invisible(const wk_stride *stride, const lives *whose)
{
    const real4 color = value_at(&stride->system->color, 4, whose);
    const real3 light = times3(first3(color), number_at(&stride->system->brightness, whose));
    const real3 off = minus3(light, splat3(stride->background));
    whole hidden = largest3(light) <= INVISIBLE;
    if (stride->system->draw.blend == WK_ALPHA) {
        hidden = largest3(make3(absolute(off.x), absolute(off.y), absolute(off.z))) <= SAME_COLOR;
    }
    /* One that fades in is clear at the moment of its birth. */
    return (hidden | (color.v[3] <= INVISIBLE)) & (whose->age > 1e-3f * stride->dt);
}

static whole is_lost(const wk_stride *stride, const traveller *who)
{
    const wk_system *system = stride->system;
    whole lost = splat_whole(0);
    if ((system->deaths & WK_DIES_OUTSIDE) != 0) {
        const real3 own = mapped(&stride->to_bounds, who->position);
        const real along[3] = {own.x, own.y, own.z};
        for (int axis = 0; axis < 3; axis++) {
            lost |= (along[axis] < (float)system->bounds.min[axis]) | (along[axis] > (float)system->bounds.max[axis]);
        }
    }
    if ((system->deaths & WK_DIES_OFF_SCREEN) != 0 && stride->camera != NULL) {
        const sighting seen = sighted(stride->camera, who->position);
        lost |= ~in_picture(stride->camera, seen, 0.5f * number_at(&system->size, &who->lives) * seen.scale);
    }
    if ((system->deaths & WK_DIES_INVISIBLE) != 0) {
        lost |= is_invisible(stride, &who->lives);
    }
    return lost;
}

/* Takes them along with their emitter, and returns the velocity of that. */
static real3 follow_emitter(const wk_stride *stride, traveller *who)
{
    const real3 there = mapped(&stride->carry, who->position);
    const real3 velocity = times3(minus3(there, who->position), splat(1.0f / stride->dt));
    real3 *vectors[] = {&who->velocity, &who->outward, &who->tangents[0], &who->tangents[1]};
    for (int index = 0; index < WK_COUNT(vectors); index++) {
        *vectors[index] = combined3(stride->carry.axes, *vectors[index]);
    }
    who->position = there;
    return velocity;
}

static void mark_lanes(const batch *work, int i, whole dead, whole hit)
{
    const whole valid = lane_numbers() + i < work->count;
    for (unsigned bits = lane_bits((dead | hit) & valid); bits != 0; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        wk_block *block = work->homes[i + lane].block;
        const int index = work->homes[i + lane].index;
        if (dead[lane] != 0) {
            block->dead[index >> 6] |= (uint64_t)1 << (index & 63);
            block->dead_count++;
        }
        if (hit[lane] != 0) {
            block->hit[index >> 6] |= (uint64_t)1 << (index & 63);
            block->hit_count++;
        }
    }
}

static void move_vector(const wk_stride *stride, batch *work, int i)
{
    const wk_system *system = stride->system;
    const wk_channels *has = &stride->swarms[0]->channels;
    const real age = load(work->channels[WK_BIRTH] + i);
    traveller who;
    who.position = LOAD3(WK_POSITION);
    who.velocity = LOAD3(WK_OWN_VELOCITY);
    who.lives.draw = (word)load(work->channels[WK_ID] + i);
    who.lives.life = load(work->channels[WK_LIFE] + i);
    who.lives.base = stride->from;
    who.outward = has->outward != 0 ? LOAD3(has->outward) : zero3();
    who.scatter = system->random_velocity.present ? in_unit_ball(who.lives.draw, WK_FOR_RANDOM_VELOCITY) : zero3();
    who.profile = has->profile != 0 ? load(work->channels[has->profile] + i) : splat(1.0f);
    who.tangents[0] = has->tangents != 0 ? LOAD3(has->tangents) : zero3();
    who.tangents[1] = has->tangents != 0 ? LOAD3(has->tangents + 3) : zero3();
    who.stopped = who.hit = splat_whole(0);
    who.hit_age = splat(0.0f);
    who.hit_position = who.hit_velocity = who.hit_normal = zero3();

    real3 drift = system->space == WK_LOCAL_SPACE ? follow_emitter(stride, &who) : zero3();
    travel(stride, age, &who);

    STORE3(WK_POSITION, who.position);
    STORE3(WK_OWN_VELOCITY, who.velocity);
    if (has->drift != 0) {
        drift = plus3(drift, keyed_velocity(system, &who));
        if (system->forces.count > 0) {
            const wk_placed_force *last = stride->forces + (ptrdiff_t)(stride->substeps - 1) * system->forces.count;
            drift = bounded3(plus3(drift, carried_velocity(stride, last, &who.lives, who.position, zero3())));
        }
        STORE3(has->drift, drift);
    }
    if (has->outward != 0) {
        STORE3(has->outward, who.outward);
    }
    if (has->tangents != 0) {
        STORE3(has->tangents, who.tangents[0]);
        STORE3(has->tangents + 3, who.tangents[1]);
    }
    if (has->end != 0) {
        store(work->channels[has->end] + i, who.lives.age);
    }
    if (has->hit != 0) {
        store(work->channels[has->hit + WK_HIT_AGE] + i, who.hit_age);
        STORE3(has->hit + WK_HIT_POSITION, who.hit_position);
        STORE3(has->hit + WK_HIT_VELOCITY, who.hit_velocity);
        STORE3(has->hit + WK_HIT_NORMAL, who.hit_normal);
    }
    whole dead = who.stopped | is_spent(age, who.lives.life);
    if ((system->deaths & ~(unsigned)WK_DIES_ON_HIT) != 0) {
        dead |= is_lost(stride, &who);
    }
    mark_lanes(work, i, dead, has->hit != 0 ? who.hit : splat_whole(0));
}

static void move_batch(const wk_stride *stride, batch *work)
{
    /* The lanes past the last particle repeat it, so that they cost no extra turn of any loop. */
    for (int channel = 0; channel < stride->swarms[0]->channels.moving && work->count % WK_LANES != 0; channel++) {
        store(work->channels[channel] + work->count, splat(work->channels[channel][work->count - 1]));
    }
    for (int i = 0; i < work->count; i += WK_LANES) {
        move_vector(stride, work, i);
    }
}

WK_INLINE bool is_moved(int channel)
{
    return channel < WK_BIRTH || channel >= WK_BASIC_CHANNELS;
}

/* The long way for a run of a block. */
static void move_run(const wk_stride *stride, const wk_swarm *swarm, wk_block *block, int first, batch *work)
{
    for (; first < block->count; first += BATCH) {
        work->count = wk_min(BATCH, block->count - first);
        const size_t bytes = (size_t)work->count * sizeof(float);
        for (int channel = 0; channel < swarm->channels.moving; channel++) {
            memcpy(work->channels[channel], wk_array(block, channel) + first, bytes);
        }
        for (int i = 0; i < work->count; i += WK_LANES) {
            store(work->channels[WK_BIRTH] + i, swarm->clock - load(work->channels[WK_BIRTH] + i));
            store(work->channels[WK_ID] + i, (real)particle_draw((word)load(work->channels[WK_ID] + i), swarm->key));
        }
        for (int entry = 0; entry < work->count; entry++) {
            work->homes[entry].block = block;
            work->homes[entry].index = first + entry;
        }
        move_batch(stride, work);
        for (int channel = 0; channel < swarm->channels.moving; channel++) {
            if (is_moved(channel)) {
                memcpy(wk_array(block, channel) + first, work->channels[channel], bytes);
            }
        }
    }
    work->count = 0;
}

/* The long way for those that have been gathered. */
static void move_gathered(const wk_stride *stride, batch *work)
{
    const int channels = stride->swarms[0]->channels.moving;
    move_batch(stride, work);
    for (int entry = 0; entry < work->count; entry++) {
        float *home = work->homes[entry].block->data + work->homes[entry].index;
        const ptrdiff_t pitch = work->homes[entry].block->pitch;
        for (int channel = 0; channel < WK_BIRTH; channel++) {
            home[channel * pitch] = work->channels[channel][entry];
        }
        for (int channel = WK_BASIC_CHANNELS; channel < channels; channel++) {
            home[channel * pitch] = work->channels[channel][entry];
        }
    }
    work->count = 0;
}

static void gather(const wk_stride *stride, const wk_swarm *swarm, wk_block *block, int index, batch *work)
{
    const float *home = block->data + index;
    const ptrdiff_t pitch = block->pitch;
    const int entry = work->count++;
    _Pragma("GCC unroll 8") for (int channel = 0; channel < WK_ID; channel++)
    {
        work->channels[channel][entry] = home[channel * pitch];
    }
    for (int channel = WK_BASIC_CHANNELS; channel < swarm->channels.moving; channel++) {
        work->channels[channel][entry] = home[channel * pitch];
    }
    work->channels[WK_BIRTH][entry] = swarm->clock - home[WK_BIRTH * pitch];
    /* Nothing else of such a system is drawn at random, and the ids lie outside the cache. */
    word draw = {0};
    if (stride->system->bounce.restitution.varies || stride->system->bounce.friction.varies) {
        draw = particle_draw(draw + wk_word_at(block, WK_ID, index), swarm->key);
    }
    memcpy(&work->channels[WK_ID][entry], &draw, sizeof(float));
    work->homes[entry].block = block;
    work->homes[entry].index = index;
    if (work->count == BATCH) {
        move_gathered(stride, work);
    }
}

/* One floor is a still plane that the pull does not lead away from. */
enum { NO_SOLIDS, ONE_FLOOR, ANY_SOLIDS };

/* The same for every particle of the step. */
typedef struct ballistics {
    flight over;
    real3 pull;
    real drag;
    int solids;
    real3 up;    /* the floor's normal */
    real height; /* along that */
    float extent;
} ballistics;

static ballistics ballistics_of(const wk_stride *stride)
{
    const wk_system *system = stride->system;
    ballistics all = {.drag = at_most(splat((float)(system->drag.mean[0] / system->mass.mean[0])), 1e9f)};
    all.pull = plus3(first3(splat4(system->gravity.mean)), first3(splat4(system->wind.mean)));
    all.pull = along3(all.pull, first3(splat4(system->air_velocity.mean)), all.drag);
    all.solids = stride->obstacle_count > 0 ? ANY_SOLIDS : NO_SOLIDS;
    all.over = flight_of(all.drag, splat(stride->dt));
    if (stride->obstacle_count == 1 && stride->obstacles->shape.type == WK_PLANE && !stride->obstacles_move) {
        const wk_shape *floor = &stride->obstacles->shape;
        all.up = splat3(floor->axes[2]);
        all.height = dot3(all.up, splat3(floor->centre));
        all.extent = extent_of(floor);
        all.solids = dot3(all.pull, all.up)[0] <= 0 ? ONE_FLOOR : ANY_SOLIDS;
    }
    return all;
}

static whole comes_near_solids(const wk_stride *stride, const ballistics *all, real3 position, real3 velocity)
{
    const real3 acceleration = along3(all->pull, velocity, -all->drag);
    const real length = stride->dt * (length3(velocity) + 0.5f * stride->dt * length3(acceleration));
    whole near = splat_whole(0);
    for (int index = 0; index < stride->obstacle_count; index++) {
        near |= may_reach(&stride->obstacles[index], stride->obstacles_move, position, length, splat(stride->dt));
    }
    return near;
}

/* A vector that has lanes with more to do. */
typedef struct oddity {
    uint16_t i, lanes;
} oddity;

/* Moves all but those lanes, and returns how many such vectors there are. */
WK_INLINE int stream(const wk_stride *stride, const ballistics *all, const wk_swarm *swarm, wk_block *block, int solids,
                     oddity *odd)
{
    const real3 bent = times3(all->pull, all->over.bend);
    const real3 gained = times3(all->pull, all->over.reach);
    const real reach = all->over.reach;
    const real kept = all->over.kept;
    const ptrdiff_t pitch = block->pitch;
    const int count = block->count;
    const real clock = splat(swarm->clock);
    const real dt = splat(stride->dt);
    whole unused = lane_numbers() - count;
    int odd_count = 0;
    for (int i = 0; i < count; i += WK_LANES, unused += WK_LANES) {
        float *data = block->data + i;
        const real3 position = load_three(data + WK_POSITION * pitch, pitch);
        const real3 velocity = load_three(data + WK_OWN_VELOCITY * pitch, pitch);
        const real age = clock - load(data + WK_BIRTH * pitch);
        const real3 there = plus3(position, along3(bent, velocity, reach));
        whole more = (age <= dt) | is_spent(age, load(data + WK_LIFE * pitch)) | (unused > -1);
        if (solids == ONE_FLOOR) {
            /* Its height cannot dip and rise again within the step. */
            more |= dot3(there, all->up) - all->height < 3.0f * skin_at(there, all->extent);
        } else if (solids == ANY_SOLIDS) {
            more |= comes_near_solids(stride, all, position, velocity);
        }
        store_three(data + WK_POSITION * pitch, pitch, choose3(more, position, there));
        store_three(data + WK_OWN_VELOCITY * pitch, pitch, choose3(more, velocity, along3(gained, velocity, kept)));
        const unsigned lanes = lane_bits(more);
        odd[odd_count] = (oddity){(uint16_t)i, (uint16_t)lanes};
        odd_count += lanes != 0 ? 1 : 0;
        _Pragma("GCC unroll 8") for (int channel = 0; channel < WK_ID; channel++)
        {
            __builtin_prefetch(data + channel * pitch + PREFETCH_AHEAD);
        }
    }
    return odd_count;
}

static void move_plainly(const wk_stride *stride, const ballistics *all, const wk_swarm *swarm, wk_block *block,
                         batch *work)
{
    const int count = block->count;
    const float clock = swarm->clock;
    oddity odd[WK_LARGEST_BLOCK / WK_LANES];
    int odd_count = 0;
    if (all->solids == ONE_FLOOR) {
        odd_count = stream(stride, all, swarm, block, ONE_FLOOR, odd);
    } else if (all->solids == NO_SOLIDS) {
        odd_count = stream(stride, all, swarm, block, NO_SOLIDS, odd);
    } else {
        odd_count = stream(stride, all, swarm, block, ANY_SOLIDS, odd);
    }
    for (int entry = 0; entry < odd_count; entry++) {
        const int i = odd[entry].i;
        unsigned bits = odd[entry].lanes & lane_bits(lane_numbers() < count - i);
        if (swarm->channels.end == 0) {
            /* No one asks where these died. */
            const real age = clock - load(wk_array(block, WK_BIRTH) + i);
            const unsigned spent = bits & lane_bits(is_spent(age, load(wk_array(block, WK_LIFE) + i)));
            for (unsigned left = spent; left != 0; left &= left - 1) {
                block->dead_count++;
            }
            block->dead[i >> 6] |= (uint64_t)spent << (i & 63);
            bits &= ~spent;
        }
        for (; bits != 0; bits &= bits - 1) {
            gather(stride, swarm, block, i + __builtin_ctz(bits), work);
        }
    }
}

static void save_state(const wk_channels *has, wk_block *block, int first, int channel)
{
    const size_t bytes = (size_t)(block->count - first) * sizeof(float);
    for (int part = 0; part < 6; part++) {
        memcpy(wk_array(block, channel + part) + first, wk_array(block, WK_POSITION + part) + first, bytes);
    }
    for (int axis = 0; axis < 3 && has->drift != 0; axis++) {
        for (int index = first; index < block->count; index++) {
            wk_array(block, channel + 3 + axis)[index] += wk_array(block, has->drift + axis)[index];
        }
    }
}

static void move_block(const wk_stride *stride, const ballistics *all, const wk_swarm *swarm, int index, batch *work)
{
    const wk_channels *has = &swarm->channels;
    wk_block *block = wk_block_at(swarm, index);
    const int first = stride->only_newborn && index == swarm->old_blocks - 1 ? swarm->old_count : 0;
    if (has->before != 0) {
        save_state(has, block, first, has->before);
    }
    if (swarm->shifts_tails && !stride->only_newborn) {
        memcpy(wk_array(block, has->older), wk_array(block, has->older + 6), 6 * (size_t)block->pitch * sizeof(float));
        save_state(has, block, 0, has->older + 6);
    }
    if (stride->ballistic && !stride->only_newborn) {
        move_plainly(stride, all, swarm, block, work);
    } else {
        move_run(stride, swarm, block, first, work);
    }
}

void WK_PASS(move_particles)(const void *job, int item, void *scratch)
{
    const wk_stride *stride = job;
    const ballistics all = ballistics_of(stride);
    const bool alone = stride->swarm_count == 1;
    batch *work = scratch;
    work->count = 0;
    item += stride->only_newborn ? wk_max(stride->swarms[0]->old_blocks - 1, 0) : 0;
    for (int which = 0; which < stride->swarm_count; which++) {
        const wk_swarm *swarm = stride->swarms[which];
        for (int index = item; index < (alone ? item + 1 : swarm->block_count); index++) {
            move_block(stride, &all, swarm, index, work);
        }
    }
    move_gathered(stride, work);
    for (int which = 0; which < stride->swarm_count && stride->buries; which++) {
        const wk_swarm *swarm = stride->swarms[which];
        for (int index = item; index < (alone ? item + 1 : swarm->block_count); index++) {
            wk_bury(wk_block_at(swarm, index), swarm->channels.count);
        }
    }
}
