/* Moves the particles. Under a constant pull and drag, most take a short loop that only streams them through; those
 * that are born, die or come near a solid in the step are gathered, from many effects if need be, so that the long way
 * too runs on full vectors. */
#include "particles/motion/step.h"

#define BATCH 256
#define PREFETCH_AHEAD 96 /* particles */

/* Here WK_BIRTH holds the age at the step's end, and WK_ID the seed. */
typedef struct batch {
    float channels[WK_MOST_MOVING_CHANNELS][BATCH + WK_WIDEST_VECTOR];
    struct {
        wk_block *block;
        int index;
    } homes[BATCH];
    float until[BATCH + WK_WIDEST_VECTOR]; /* as in integrate(), for parents that fly their step again */
    int count;
    bool retraces;
} batch;

static void mark_lanes(const batch *work, int i, integer dead, integer hit)
{
    const integer valid = lane_numbers() + i < work->count;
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

static void move_batch(const wk_motion_args *plan, batch *work)
{
    /* The lanes past the last particle repeat it, so that they cost no extra turn of any loop. */
    for (int channel = 0; channel < plan->storage->channels.moving && work->count % WK_LANES != 0; channel++) {
        store(work->channels[channel] + work->count, splat(work->channels[channel][work->count - 1]));
    }
    for (int i = 0; i < work->count; i += WK_LANES) {
        const step_outcome met = move_vector(
            plan, work->channels[0] + i, BATCH + WK_WIDEST_VECTOR, load(work->channels[WK_BIRTH] + i),
            work->retraces ? load(work->until + i) : splat(WK_NEVER), (word)load(work->channels[WK_ID] + i));
        if (!work->retraces) {
            mark_lanes(work, i, met.dead, met.hit);
        }
    }
}

WK_INLINE bool is_moved(int channel)
{
    return channel < WK_BIRTH || channel >= WK_BASIC_CHANNELS;
}

/* The long way for a run of a block. */
static void move_run(const wk_motion_args *plan, const wk_particle_storage *storage, wk_block *block, int first,
                     batch *work)
{
    for (; first < block->count; first += BATCH) {
        work->count = wk_min(BATCH, block->count - first);
        const size_t bytes = (size_t)work->count * sizeof(float);
        for (int channel = 0; channel < storage->channels.moving; channel++) {
            memcpy(work->channels[channel], wk_array(block, channel) + first, bytes);
        }
        for (int i = 0; i < work->count; i += WK_LANES) {
            store(work->channels[WK_BIRTH] + i, storage->clock - load(work->channels[WK_BIRTH] + i));
            store(work->channels[WK_ID] + i, (real)particle_seed((word)load(work->channels[WK_ID] + i), storage->key));
        }
        for (int entry = 0; entry < work->count; entry++) {
            work->homes[entry].block = block;
            work->homes[entry].index = first + entry;
        }
        move_batch(plan, work);
        for (int channel = 0; channel < storage->channels.moving; channel++) {
            if (is_moved(channel)) {
                memcpy(wk_array(block, channel) + first, work->channels[channel], bytes);
            }
        }
    }
    work->count = 0;
}

/* The long way for those that have been gathered. */
static void move_gathered(const wk_motion_args *plan, batch *work)
{
    const int channels = plan->storage->channels.moving;
    move_batch(plan, work);
    for (int entry = 0; entry < work->count; entry++) {
        float *home = wk_array(work->homes[entry].block, 0) + work->homes[entry].index;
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

static void gather(const wk_motion_args *plan, const wk_particle_storage *storage, wk_block *block, int index,
                   batch *work)
{
    const float *home = wk_array(block, 0) + index;
    const ptrdiff_t pitch = block->pitch;
    const int entry = work->count++;
    UNROLLED
    for (int channel = 0; channel < WK_ID; channel++) {
        work->channels[channel][entry] = home[channel * pitch];
    }
    for (int channel = WK_BASIC_CHANNELS; channel < storage->channels.moving; channel++) {
        work->channels[channel][entry] = home[channel * pitch];
    }
    work->channels[WK_BIRTH][entry] = storage->clock - home[WK_BIRTH * pitch];
    /* Nothing else of such a system is drawn at random, and the ids lie outside the cache. */
    word seed = {0};
    if (plan->system->bounce.restitution.varies || plan->system->bounce.friction.varies) {
        seed = particle_seed(seed + wk_word_at(block, WK_ID, index), storage->key);
    }
    memcpy(&work->channels[WK_ID][entry], &seed, sizeof(float));
    work->homes[entry].block = block;
    work->homes[entry].index = index;
    if (work->count == BATCH) {
        move_gathered(plan, work);
    }
}

/* A vector that has lanes with more to do. */
typedef struct slow_lanes {
    uint16_t i, lanes;
} slow_lanes;

/* Moves all but those lanes, and returns how many such vectors there are. */
WK_INLINE int stream(const wk_motion_args *plan, const ballistics *all, const wk_particle_storage *storage,
                     wk_block *block, int solids, slow_lanes *slow)
{
    const ballistics constants = *all; /* which the stores cannot change */
    const ptrdiff_t pitch = block->pitch;
    const int count = block->count;
    const real clock = splat(storage->clock);
    const real dt = splat(plan->dt);
    integer unused = lane_numbers() - count;
    int slow_count = 0;
    for (int i = 0; i < count; i += WK_LANES, unused += WK_LANES) {
        float *data = wk_array(block, 0) + i;
        const unsigned lanes = lane_bits(stream_vector(plan, &constants, solids, data, pitch, clock, dt, unused > -1));
        slow[slow_count] = (slow_lanes){(uint16_t)i, (uint16_t)lanes};
        slow_count += lanes != 0 ? 1 : 0;
        UNROLLED
        for (int channel = 0; channel < WK_ID; channel++) {
            __builtin_prefetch(data + channel * pitch + PREFETCH_AHEAD);
        }
    }
    return slow_count;
}

static void move_ballistic(const wk_motion_args *plan, const ballistics *all, const wk_particle_storage *storage,
                           wk_block *block, batch *work)
{
    const int count = block->count;
    const float clock = storage->clock;
    slow_lanes slow[WK_LARGEST_BLOCK / WK_LANES];
    int slow_count = 0;
    if (all->solids == ONE_FLOOR) {
        slow_count = stream(plan, all, storage, block, ONE_FLOOR, slow);
    } else if (all->solids == NO_SOLIDS) {
        slow_count = stream(plan, all, storage, block, NO_SOLIDS, slow);
    } else {
        slow_count = stream(plan, all, storage, block, ANY_SOLIDS, slow);
    }
    for (int entry = 0; entry < slow_count; entry++) {
        const int i = slow[entry].i;
        unsigned bits = slow[entry].lanes & lane_bits(lane_numbers() < count - i);
        if (storage->channels.end == 0) {
            /* No one asks where these died. */
            const real age = clock - load(wk_array(block, WK_BIRTH) + i);
            const unsigned spent = bits & lane_bits(is_expired(age, load(wk_array(block, WK_LIFE) + i)));
            for (unsigned left = spent; left != 0; left &= left - 1) {
                block->dead_count++;
            }
            block->dead[i >> 6] |= (uint64_t)spent << (i & 63);
            bits &= ~spent;
        }
        for (; bits != 0; bits &= bits - 1) {
            gather(plan, storage, block, i + __builtin_ctz(bits), work);
        }
    }
}

static void move_block(const wk_motion_args *plan, const ballistics *all, const wk_particle_storage *storage, int index,
                       batch *work)
{
    wk_block *block = wk_block_at(storage, index);
    const int first = plan->only_newborn && index == storage->old_blocks - 1 ? storage->old_count : 0;
    keep_states(plan, storage, block, first, block->count);
    if (plan->ballistic && !plan->only_newborn) {
        move_ballistic(plan, all, storage, block, work);
    } else {
        move_run(plan, storage, block, first, work);
    }
}

WK_KERNEL_WITH(move_particles, wk_motion_args, plan, batch)
{
    const ballistics all = ballistics_of(plan);
    const bool alone = plan->storage_count == 1;
    work->count = 0;
    work->retraces = false;
    item += plan->only_newborn ? wk_max(plan->storage->old_blocks - 1, 0) : 0;
    for (int which = 0; which < plan->storage_count; which++) {
        const wk_particle_storage *storage = plan->storages[which];
        for (int index = item; index < (alone ? item + 1 : storage->block_count); index++) {
            move_block(plan, &all, storage, index, work);
        }
    }
    move_gathered(plan, work);
    for (int which = 0; which < plan->storage_count && plan->storage->channels.end == 0; which++) {
        const wk_particle_storage *storage = plan->storages[which];
        for (int index = item; index < (alone ? item + 1 : storage->block_count); index++) {
            wk_compact_block(wk_block_at(storage, index), storage->channels.count);
        }
    }
}

/* Fills the batch with the parents of a run of children, as they began the step. */
static void gather_parents(const wk_retrace_args *args, wk_block *children, int first, batch *work)
{
    const wk_particle_storage *parents = args->plan.storage;
    const wk_channels *has = &parents->channels;
    for (int entry = 0; entry < work->count; entry++) {
        const uint32_t slot = wk_word_at(children, WK_ID, first + entry);
        wk_block *block = wk_block_at(parents, (int)(slot / WK_LARGEST_BLOCK));
        for (int channel = 0; channel < has->moving; channel++) {
            memcpy(&work->channels[channel][entry],
                   wk_array(block, channel < WK_BIRTH ? has->before + channel : channel) + slot % WK_LARGEST_BLOCK,
                   sizeof(float));
        }
    }
    for (int channel = 0; channel < has->moving; channel++) {
        store(work->channels[channel] + work->count, splat(work->channels[channel][work->count - 1]));
    }
    for (int i = 0; i < work->count; i += WK_LANES) {
        const real age = parents->clock - load(work->channels[WK_BIRTH] + i);
        store(work->channels[WK_BIRTH] + i, age);
        store(work->channels[WK_ID] + i, (real)particle_seed((word)load(work->channels[WK_ID] + i), parents->key));
        store(work->until + i,
              only_if(lane_numbers() + i < work->count, pending_children_at(args, children, first + i).time));
        if (has->outward != 0) {
            float *outward = work->channels[0] + (ptrdiff_t)has->outward * (BATCH + WK_WIDEST_VECTOR) + i;
            store_three(outward, BATCH + WK_WIDEST_VECTOR,
                        first_outward(&args->plan, load_three(outward, BATCH + WK_WIDEST_VECTOR), age,
                                      load(work->channels[has->end] + i)));
        }
    }
}

static void place_children(const wk_retrace_args *args, wk_block *children, int first, const batch *work)
{
    const int drift = args->plan.storage->channels.drift;
    for (int i = 0; i < work->count; i += WK_LANES) {
        const pending_children born = pending_children_at(args, children, first + i);
        for (int lane = 0; lane < wk_min(WK_LANES, work->count - i); lane++) {
            float state[6];
            for (int axis = 0; axis < 3; axis++) {
                state[axis] = work->channels[WK_POSITION + axis][i + lane];
                state[3 + axis] = born.inherit[lane] * (work->channels[WK_OWN_VELOCITY + axis][i + lane] +
                                                        (drift != 0 ? work->channels[drift + axis][i + lane] : 0));
            }
            place_child(args, children, first + i + lane, state, born.id[lane]);
        }
    }
}

/* An item is a block of children. */
WK_KERNEL_WITH(retrace_blocks, wk_retrace_args, args, batch)
{
    wk_block *children = wk_block_at(args->storage, args->first_block + item);
    work->retraces = true;
    for (int first = args->old_count > children->first ? (int)(args->old_count - children->first) : 0;
         first < children->count; first += BATCH) {
        work->count = wk_min(BATCH, children->count - first);
        gather_parents(args, children, first, work);
        move_batch(&args->plan, work);
        place_children(args, children, first, work);
    }
}
