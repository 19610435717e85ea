/* Files the step's sources and solids by place, so that a tile need not look at them all. */
#include "fluid/stages.h"

#include <string.h>

#define MOST_CELLS 64 /* of one shape; a larger one is offered to every tile */
#define BUCKETS_PER_SHAPE 8

typedef void shape_visitor(void *context, const wk_shape *shape, int32_t number);
typedef void shape_list(const wk_step *step, shape_visitor *visit, void *context);

static void each_pose(const wk_step *step, shape_visitor *visit, void *context)
{
    for (int emitter = 0; emitter < step->emitter_count; emitter++) {
        for (int pose = 0; pose < step->emitters[emitter].pose_count; pose++) {
            visit(context, &step->emitters[emitter].poses[pose], emitter * WK_MOST_POSES + pose);
        }
    }
}

static void each_obstacle(const wk_step *step, shape_visitor *visit, void *context)
{
    for (int index = 0; index < step->obstacle_count; index++) {
        visit(context, &step->obstacles[index].shape, index);
    }
}

typedef struct hash_builder {
    float voxel_size;
    wk_spatial_hash hash;
    int64_t shapes, exponents;
    int32_t *table;
    bool counted;
} hash_builder;

/* In tiles, with a voxel to spare for rounding. */
static double span_of(const hash_builder *own, const wk_shape *shape)
{
    return ((double)(wk_touching_span(shape, own->voxel_size) / own->voxel_size) + 1) / WK_SIDE;
}

static void measure(void *context, const wk_shape *shape, int32_t number)
{
    (void)number;
    hash_builder *own = context;
    own->shapes++;
    own->exponents += ilogb(fmin(span_of(own, shape), WK_FARTHEST_VOXEL)) + 2;
}

static void add_entry(hash_builder *own, int list, int32_t number)
{
    if (own->counted) {
        own->table[own->table[list + 1]++] = number;
    } else {
        own->table[list + 1]++;
    }
}

static void file_shape(void *context, const wk_shape *shape, int32_t number)
{
    hash_builder *own = context;
    const double span = span_of(own, shape);
    wk_tile_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double centre = (double)shape->centre[axis] / (double)(WK_SIDE * own->voxel_size);
        cells.low[axis] = (int32_t)floor(wk_clamp(centre - span, -1e9, 1e9)) >> own->hash.shift;
        cells.high[axis] = (int32_t)floor(wk_clamp(centre + span, -1e9, 1e9)) >> own->hash.shift;
    }
    if (shape->type == WK_PLANE || wk_tiles_in(cells) > MOST_CELLS) {
        add_entry(own, own->hash.buckets, number);
        return;
    }
    int32_t at[3];
    EACH_TILE_IN (at, cells) {
        add_entry(own, wk_bucket_of(own->hash.buckets, at[0], at[1], at[2]), number);
    }
}

/* A counting sort. Cells are about as wide as the shapes' geometric mean. */
static bool build(wk_fire *fire, shape_list *each, wk_buffer *memory, wk_spatial_hash *hash)
{
    hash_builder own = {.voxel_size = fire->step.voxel_size, .hash.buckets = 1};
    each(&fire->step, measure, &own);
    own.hash.shift = own.shapes > 0 ? (int)(own.exponents / own.shapes) : 0;
    while (own.hash.buckets < own.shapes * BUCKETS_PER_SHAPE && own.hash.buckets < 1 << 24) {
        own.hash.buckets *= 2;
    }
    const int heads = own.hash.buckets + 2;
    const int64_t most = heads + own.shapes * MOST_CELLS;
    /* Room for the worst case keeps a moving source from allocating again. */
    if (most > INT32_MAX || !wk_reserve(&fire->machine->budget, memory, (size_t)most * sizeof(int32_t))) {
        return false;
    }
    own.table = memset(memory->data, 0, (size_t)heads * sizeof(int32_t));
    each(&fire->step, file_shape, &own);
    own.table[0] = heads;
    for (int head = 1, start = heads; head < heads; head++) {
        const int count = own.table[head];
        own.table[head] = start;
        start += count;
    }
    own.counted = true;
    each(&fire->step, file_shape, &own);
    own.hash.table = own.table;
    own.hash.length = own.table[heads - 1];
    *hash = own.hash;
    return true;
}

bool wk_hash_bodies(wk_fire *fire)
{
    return build(fire, each_pose, &fire->hashed_poses, &fire->step.poses_by_place) &&
           build(fire, each_obstacle, &fire->hashed_obstacles, &fire->step.obstacles_by_place);
}
