/* One system's particles, in order of birth: blocks that hold an array for each channel.
 *
 * A particle stores only what its past has changed. Its size, colour, mass and the like follow from its id and age.
 * No result may depend on where one block ends and the next begins. */
#ifndef WK_PARTICLES_STORAGE_H
#define WK_PARTICLES_STORAGE_H

#include "base/memory.h"
#include "compute/record.h"

#define WK_LARGEST_BLOCK 2048 /* particles */
#define WK_WIDEST_VECTOR 16

/* Every particle has these. Its birth is in seconds from the storage's epoch, and its id is the low half of the whole.
 */
enum { WK_POSITION, WK_OWN_VELOCITY = 3, WK_BIRTH = 6, WK_LIFE, WK_ID, WK_BASIC_CHANNELS };

/* The parts of a hit. */
enum { WK_HIT_AGE, WK_HIT_POSITION, WK_HIT_VELOCITY = 4, WK_HIT_NORMAL = 7, WK_HIT_CHANNELS = 10 };

/* Where the channels start that only some systems have, or 0. A state is a position and a whole velocity. */
typedef SHARED struct wk_channels {
    uint8_t outward;  /* 3: the way of `spherical_velocity` */
    uint8_t profile;  /* 1: of `velocity_profile` */
    uint8_t drift;    /* 3: the whole velocity, less the particle's own */
    uint8_t tangents; /* 6: two, that span a surface particle's plane */
    uint8_t end;      /* 1: the age at which it died; with this, the dead stay until the step ends */
    uint8_t hit;      /* its first in the step */
    uint8_t dragged;  /* 3: the velocity that the gas took from it in the step */
    uint8_t rested;   /* 1: the seconds for which it has lain still, and so not spun */
    uint8_t moving;   /* how many channels, up to here, motion reads or writes */
    uint8_t strand;   /* 1: which ribbon it belongs to */
    uint8_t before;   /* 6: its state as the step began, or at its birth */
    uint8_t older;    /* 12: two earlier states, between which a tail lies */
    uint8_t count;
    bool trailed; /* it has children along its trail, for whom `before` holds only its own velocity */
} wk_channels;

#define WK_MOST_MOVING_CHANNELS (WK_BASIC_CHANNELS + 18 + WK_HIT_CHANNELS)

typedef GLOBAL struct wk_block {
    int count, dead_count, hit_count;
    int pitch;     /* floats from one channel to the next; a vector may be read past the last particle */
    int64_t first; /* how many the storage's earlier blocks hold, as of wk_number_blocks */
    GLOBAL struct wk_block *next_free;
    uint64_t dead[WK_LARGEST_BLOCK / 64], hit[WK_LARGEST_BLOCK / 64]; /* in this step */
} __attribute__((aligned(WK_CACHE_LINE))) wk_block;

WK_ARGUMENTS(wk_particle_storage,
    PLAIN(int block_count, capacity;
          int64_t count;
          uint64_t next_id;
          uint32_t key;              /* a hash of the seed and the system's name */
          float clock;               /* from the epoch to the end of the step */
          double epoch;              /* a whole number of seconds, kept near the present so that ages stay exact */
          int old_blocks, old_count; /* where those end that were there before the last births; a device counts all */
          bool shifts_tails;         /* the two earlier states move on in this step */
          struct wk_channels channels;
          int64_t made;), /* blocks */
    BUFFER(GLOBAL char *, blocks), /* on a device they lie side by side, in the first of `packed` */
    HOST(wk_buffer list; /* of wk_block pointers */
         wk_block *free;
         wk_buffer slabs, packed[2];
         int slab_count, first_blocks;));

/* Channels a power of two apart would all fall in the same sets of the cache. */
static inline int wk_pitch_of(const wk_particle_storage *storage)
{
    return storage->capacity + (storage->capacity % 256 == 0 ? WK_WIDEST_VECTOR : 0);
}

static inline size_t wk_block_bytes(const wk_particle_storage *storage)
{
    return sizeof(wk_block) + (size_t)wk_pitch_of(storage) * storage->channels.count * sizeof(float);
}

static inline wk_block *wk_block_at(const wk_particle_storage *storage, int index)
{
#if !WK_ON_DEVICE
    if (storage->blocks == NULL) {
        return ((wk_block *const *)storage->list.data)[index];
    }
#endif
    return (wk_block *)(storage->blocks + (size_t)index * wk_block_bytes(storage));
}

static inline GLOBAL float *wk_array(wk_block *block, int channel)
{
    return (GLOBAL float *)(block + 1) + (ptrdiff_t)channel * block->pitch;
}

typedef GLOBAL uint32_t __attribute__((may_alias)) wk_stored_word;

static inline uint32_t wk_word_at(wk_block *block, int channel, int index)
{
    return ((const wk_stored_word *)wk_array(block, channel))[index];
}

static inline bool wk_marked(GLOBAL const uint64_t *marks, int index)
{
    return (marks[index >> 6] >> (index & 63) & 1) != 0;
}

/* Fewer than 2^32 particles are born during any one's life. */
static inline uint64_t wk_whole_id(const wk_particle_storage *storage, uint32_t low)
{
    return storage->next_id - (uint32_t)((uint32_t)storage->next_id - low);
}

/* How many it has memory for. Buffers sized by this stop growing when the storage does. */
static inline size_t wk_room_of(const wk_particle_storage *storage)
{
    return (size_t)(storage->made * storage->capacity);
}

/* The storage starts zeroed, with its channels set. Its blocks suit a population of `expected`, which is infinite if
 * unknown. */
void wk_storage_start(wk_particle_storage *storage, double expected);
void wk_storage_free(wk_particle_storage *storage, wk_budget *budget);

/* Makes it as it was when it started, and keeps its blocks. */
void wk_empty_storage(wk_particle_storage *storage);

/* An empty one at the end, or NULL for want of memory. */
wk_block *wk_new_block(wk_particle_storage *storage, wk_budget *budget);

/* Closes the gaps that the dead leave, and clears the marks. */
void wk_compact_block(wk_block *block, int channels);

/* After that: counts the particles, joins sparse blocks, and frees empty ones. */
void wk_merge_blocks(wk_particle_storage *storage);

void wk_number_blocks(const wk_particle_storage *storage);

#endif
