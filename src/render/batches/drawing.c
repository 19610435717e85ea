/* The order of a drawing: the opaque triangles; and then from far to near the boxes of gas, with a batch for each
 * texture's strips before, between and after them. Strips of one texture are sorted among themselves. */
#include "base/sort.h"
#include "geometry/axes.h"
#include "render/batches/batches.h"

void *wk_extend(wick_batcher *batcher, wk_array_list *list, size_t size, int count)
{
    batcher->full = batcher->full || (double)(list->count + (int64_t)count) * (double)size > INT32_MAX ||
                    !wk_grow(&batcher->budget, &list->memory, (size_t)(list->count + count) * size);
    if (batcher->full) {
        return NULL;
    }
    list->count += count;
    return (char *)list->memory.data + (size_t)(list->count - count) * size;
}

void wk_begin_drawing(wick_batcher *batcher)
{
    batcher->full = false;
    batcher->half_count = 0;
    batcher->vertices.count = batcher->indices.count = batcher->strips.count = 0;
    batcher->boxes.count = batcher->batches.count = 0;
}

void wk_set_position(const wick_batcher *batcher, real3 point, float position[3])
{
    wk_to_floats(wk_along(batcher->origin, (wk_vector){{(double)point.x, (double)point.y, (double)point.z}}, 1),
                 position);
    wk_to_game_axes(batcher->axes, position);
}

/* Of the indices from `first` on. */
static void add_batch(wick_batcher *batcher, wick_batch batch, int first)
{
    wick_batch *added = first < batcher->indices.count ? WK_EXTEND(batcher, batches, wick_batch, 1) : NULL;
    if (added != NULL) {
        *added = batch;
        added->first_index = first;
        added->index_count = batcher->indices.count - first;
    }
}

static void add_quad(wick_batcher *batcher, int first, const int corners[4])
{
    static const int order[6] = {0, 1, 2, 2, 1, 3};
    uint32_t *indices = WK_EXTEND(batcher, indices, uint32_t, 6);
    for (int index = 0; index < 6 && indices != NULL; index++) {
        indices[index] = (uint32_t)(first + corners[order[index]]);
    }
}

static void add_box(wick_batcher *batcher, wk_gas_box *box)
{
    static const int sides[6][4] = {{0, 2, 4, 6}, {1, 5, 3, 7}, {0, 4, 1, 5}, {2, 3, 6, 7}, {0, 1, 2, 3}, {4, 6, 5, 7}};
    const int first = batcher->indices.count;
    for (int side = 0; side < 6; side++) {
        if ((box->far_sides >> side & 1) != 0) {
            add_quad(batcher, box->first_vertex, sides[side]);
        }
    }
    box->batch.texture.texels = (const uint16_t *)batcher->halves.data + box->first_half;
    add_batch(batcher, box->batch, first);
}

/* The entries are of strips, from far to near. The texture whose strips are farthest on average goes first. */
static void add_strips(wick_batcher *batcher, const uint64_t *entries, int count)
{
    const wk_strip *strips = batcher->strips.memory.data;
    double sums[WICK_MOST_TEXTURES] = {0};
    int counts[WICK_MOST_TEXTURES] = {0};
    uint64_t order[2 * WICK_MOST_TEXTURES];
    int used = 0;
    for (int rank = 0; rank < count; rank++) {
        const wk_strip *strip = &strips[wk_entry_index(entries[rank])];
        sums[strip->texture] += (double)strip->distance;
        counts[strip->texture]++;
    }
    for (int texture = 0; texture < batcher->texture_count; texture++) {
        if (counts[texture] > 0) {
            sums[texture] /= counts[texture];
            order[used++] = wk_entry(~wk_distance_key((float)sums[texture]), texture);
        }
    }
    wk_sort(order, used);
    for (int turn = 0; turn < used; turn++) {
        const int texture = wk_entry_index(order[turn]);
        const int first = batcher->indices.count;
        bool adds = true;
        for (int rank = 0; rank < count; rank++) {
            const wk_strip *strip = &strips[wk_entry_index(entries[rank])];
            for (int part = 0; part < strip->quads && strip->texture == texture; part++) {
                add_quad(batcher, strip->first_vertex + 2 * part, (const int[4]){0, 1, 2, 3});
                adds &= strip->adds;
            }
        }
        add_batch(batcher,
                  (wick_batch){adds ? WICK_BLEND_ADD : WICK_BLEND_ALPHA,
                               .texture = ((const wick_texture *)batcher->textures.data)[texture],
                               .distance = (float)sums[texture]},
                  first);
    }
}

void wk_end_drawing(wick_batcher *batcher)
{
    const int strip_count = batcher->strips.count;
    const int count = strip_count + batcher->boxes.count;
    const wk_strip *strips = batcher->strips.memory.data;
    wk_gas_box *boxes = batcher->boxes.memory.data;
    add_batch(batcher,
              (wick_batch){WICK_BLEND_OPAQUE, .texture = ((wick_texture *)batcher->textures.data)[WK_MOTTLE_TEXTURE]},
              0);
    batcher->full =
        batcher->full || !wk_reserve(&batcher->budget, &batcher->entries, 2 * (size_t)count * sizeof(uint64_t));
    if (batcher->full) {
        return;
    }
    uint64_t *entries = batcher->entries.data;
    for (int index = 0; index < count; index++) {
        const float distance = index < strip_count ? strips[index].distance : boxes[index - strip_count].batch.distance;
        entries[index] = wk_entry(~wk_distance_key(distance), index);
    }
    wk_sort(entries, count);
    for (int first = 0, rank = 0; rank <= count; rank++) {
        if (rank == count || wk_entry_index(entries[rank]) >= strip_count) {
            add_strips(batcher, entries + first, rank - first);
            first = rank + 1;
        }
        if (rank < count && first > rank) {
            add_box(batcher, &boxes[wk_entry_index(entries[rank]) - strip_count]);
        }
    }
    batcher->drawing = (wick_drawing){sizeof(wick_drawing),          batcher->vertices.count,
                                      batcher->indices.count,        batcher->batches.count,
                                      batcher->vertices.memory.data, batcher->indices.memory.data,
                                      batcher->batches.memory.data,  sizeof(wick_batch)};
}

void wk_batcher_free(wick_batcher *batcher)
{
    WK_RELEASE_ALL(&batcher->budget, &batcher->textures, &batcher->texels, &batcher->cells, &batcher->glow_colors,
                   &batcher->vertices.memory, &batcher->indices.memory, &batcher->strips.memory, &batcher->boxes.memory,
                   &batcher->batches.memory, &batcher->entries, &batcher->halves, &batcher->planes, &batcher->layers,
                   &batcher->moments, &batcher->lamps);
}
