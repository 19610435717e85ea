/* All that outlives a frame, as bytes. One function for each part both writes and reads it; docs/pipeline.md has the
 * layout. */
#include "effect/effect.h"

#include "base/random.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

#define ROW_BYTES (WK_SIDE * sizeof(float))
#define VERSION 2

typedef struct archive {
    wick_effect *effect;
    const char *from; /* NULL while saving */
    size_t at, size;
    int version;
    bool damaged, full;
} archive;

static bool is_sound(const archive *own)
{
    return !own->damaged && !own->full;
}

static void serialize_bytes(archive *own, void *bytes, size_t size)
{
    wk_buffer *memory = &own->effect->extras->state;
    if (!is_sound(own) || size == 0) {
        return;
    }
    if (own->from != NULL) {
        own->damaged = size > own->size - own->at;
        memcpy(bytes, own->from + own->at, own->damaged ? 0 : size);
    } else {
        own->full = own->at + size > memory->size &&
                    !wk_grow(&own->effect->machine.budget, memory, own->at + size + own->at / 4);
        if (!own->full) {
            memcpy((char *)memory->data + own->at, bytes, size);
        }
    }
    own->at += size;
}

#define SERIALIZE(own, field) serialize_bytes(own, &(field), sizeof(field))

static void serialize_flag(archive *own, bool *flag)
{
    uint8_t byte = *flag;
    SERIALIZE(own, byte);
    *flag = byte != 0;
}

static void serialize_count(archive *own, int *count, int low, int high)
{
    SERIALIZE(own, *count);
    if (*count < low || *count > high) {
        own->damaged = true;
        *count = low;
    }
}

/* Rows of zeros are left out. */
static void serialize_channel(archive *own, float *values)
{
    uint64_t rows = 0;
    for (ptrdiff_t row = 0; row < WK_VOXELS / WK_SIDE && own->from == NULL; row++) {
        uint64_t bits[ROW_BYTES / sizeof(uint64_t)];
        memcpy(bits, values + WK_SIDE * row, sizeof bits);
        rows |= (uint64_t)((bits[0] | bits[1] | bits[2] | bits[3]) != 0) << row;
    }
    SERIALIZE(own, rows);
    while (rows != 0) {
        const int first = __builtin_ctzll(rows);
        const uint64_t rest = rows & (rows + ((uint64_t)1 << first));
        serialize_bytes(own, values + (ptrdiff_t)WK_SIDE * first,
                        (size_t)__builtin_popcountll(rows ^ rest) * ROW_BYTES);
        rows = rest;
    }
}

static void serialize_tile(archive *own, wk_fire *fire, int index)
{
    const wk_layout *layout = &fire->step.layout;
    int slot = own->from == NULL ? fire->grid.order[index] : 0;
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = fire->grid.tiles[slot].at[axis];
        serialize_count(own, &at[axis], -WK_FARTHEST_VOXEL / 4, WK_FARTHEST_VOXEL / 4);
    }
    slot = own->from != NULL && is_sound(own) ? wk_grid_touch(&fire->grid, at) : slot;
    if (slot == 0) {
        own->full = !own->damaged;
        return;
    }
    const wk_tile *tile = &fire->grid.tiles[slot];
    wk_tile_info *info = wk_tile_info_of(tile);
    serialize_flag(own, &info->occupied);
    SERIALIZE(own, info->idle);
    SERIALIZE(own, info->low);
    SERIALIZE(own, info->high);
    SERIALIZE(own, info->slowest);
    SERIALIZE(own, info->fastest);
    serialize_channel(own, wk_channel(tile, WK_PRESSURE));
    for (int channel = WK_FLAME; channel < layout->more_bundles; channel++) {
        serialize_channel(own, wk_channel(tile, channel));
    }
}

static void serialize_solid_fuel(archive *own, wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    for (int index = 0; index < settings->sources.count; index++) {
        serialize_flag(own, (bool *)fire->stocked.data + index);
    }
    serialize_count(own, &fire->vent_count, 0, INT32_MAX);
    own->full |= !wk_grow(&fire->machine->budget, &fire->vents, (size_t)fire->vent_count * sizeof(wk_vent));
    for (int index = 0; index < fire->vent_count && is_sound(own); index++) {
        wk_vent *vent = (wk_vent *)fire->vents.data + index;
        if (own->from != NULL) {
            *vent = (wk_vent){0};
        }
        SERIALIZE(own, vent->place);
        SERIALIZE(own, vent->worth);
        SERIALIZE(own, vent->left);
        serialize_bytes(own, &vent->source, own->version == 1 ? 1 : sizeof vent->source);
        SERIALIZE(own, vent->fuel);
        serialize_flag(own, &vent->glows);
        own->damaged |= vent->source >= settings->sources.count || vent->fuel >= settings->fuels.count;
    }
}

static void serialize_fire(archive *own, wk_fire *fire)
{
    int tiles = fire->grid.count;
    int channels = fire->step.layout.more_bundles - WK_FLAME + 1;
    serialize_count(own, &channels, channels, channels);
    serialize_count(own, &tiles, 0, WK_MOST_TILES);
    SERIALIZE(own, fire->last_dt);
    SERIALIZE(own, fire->step.wind);
    if (own->version > 1) {
        serialize_flag(own, &fire->has_floor);
    } else {
        fire->has_floor = fire->instance->scene->fire.floor;
    }
    fire->step.floor = wk_floor_is_near(fire);
    if (own->from != NULL) {
        wk_grid_clear(&fire->grid);
    }
    for (int index = 0; index < tiles && is_sound(own); index++) {
        serialize_tile(own, fire, index);
    }
    serialize_solid_fuel(own, fire);
    if (own->from != NULL && is_sound(own)) {
        own->full = !wk_send_fire(fire);
    }
}

/* In runs that are each as long as a block is. */
static void write_particles(archive *own, const wk_particle_storage *storage)
{
    int runs = storage->block_count;
    SERIALIZE(own, runs);
    for (int run = 0; run < runs; run++) {
        wk_block *block = wk_block_at(storage, run);
        SERIALIZE(own, block->count);
        for (int channel = 0; channel < storage->channels.count; channel++) {
            serialize_bytes(own, wk_array(block, channel), (size_t)block->count * sizeof(float));
        }
    }
}

/* The writer's blocks were larger than the reader's if its scene had a higher rate. */
static void read_run(archive *own, wk_particle_storage *storage)
{
    int count = 0;
    serialize_count(own, &count, 0, WK_LARGEST_BLOCK);
    const size_t start = own->at;
    const size_t channel_bytes = (size_t)count * sizeof(float);
    own->damaged = own->damaged || channel_bytes * storage->channels.count > own->size - start;
    for (int done = 0; done < count && is_sound(own); done += storage->capacity) {
        wk_block *block = wk_new_block(storage, &own->effect->machine.budget);
        if (block == NULL) {
            own->full = true;
            return;
        }
        block->count = wk_min(count - done, storage->capacity);
        for (int channel = 0; channel < storage->channels.count; channel++) {
            own->at = start + (size_t)channel * channel_bytes + (size_t)done * sizeof(float);
            serialize_bytes(own, wk_array(block, channel), (size_t)block->count * sizeof(float));
        }
    }
}

static void read_particles(archive *own, wk_particle_storage *storage)
{
    int runs = 0;
    serialize_count(own, &runs, 0, INT32_MAX);
    for (int index = 0; index < storage->block_count; index++) {
        wk_block_at(storage, index)->count = 0;
    }
    wk_merge_blocks(storage);
    for (int run = 0; run < runs && is_sound(own); run++) {
        read_run(own, storage);
    }
    wk_merge_blocks(storage);
}

/* Version 1 does not name its scene, but the spacing of a tail's two earlier states tells of its `draw.length`. They
 * lie a frame apart too while the first particles are young. */
static bool tails_fit(const wick_scene *scene, const wk_system *system, const wk_system_state *system_state,
                      const wk_particle_storage *storage)
{
    const double frame = wk_frame_time(scene, 1);
    const double found = round((system_state->tail_times[1] - system_state->tail_times[0]) / frame);
    const double frames = system->draw.length / frame;
    const double least = fmax(ceil(frames - 1e-6) - 1, 1);
    const double most = fmax(ceil(frames + 1e-6) - 1, 1);
    if (!wk_has_tail(system) || storage->count == 0 || !isfinite(found)) {
        return true;
    }
    const double oldest = (double)(storage->clock - wk_array(wk_block_at(storage, 0), WK_BIRTH)[0]);
    return found <= most && (found >= least || oldest <= (most + 1) * frame);
}

static void serialize_system_state(archive *own, const wk_system *system, wk_system_state *system_state)
{
    int channels = system_state->storage.channels.count;
    serialize_count(own, &channels, channels, channels);
    SERIALIZE(own, system_state->owed);
    SERIALIZE(own, system_state->next_burst);
    SERIALIZE(own, system_state->bursts);
    SERIALIZE(own, system_state->started);
    SERIALIZE(own, system_state->tail_times);
    SERIALIZE(own, system_state->storage.next_id);
    SERIALIZE(own, system_state->storage.clock);
    SERIALIZE(own, system_state->storage.epoch);
    wk_machine *machine = &own->effect->machine;
    if (own->from == NULL) {
        wk_fetch_storage(machine, &system_state->storage);
        write_particles(own, &system_state->storage);
        return;
    }
    wk_particle_storage staged = {.capacity = system_state->storage.capacity,
                                  .clock = system_state->storage.clock,
                                  .channels = system_state->storage.channels,
                                  .first_blocks = 1};
    wk_particle_storage *read = machine->backend->shares_memory ? &system_state->storage : &staged;
    read_particles(own, read);
    system_state->storage.key = wk_hash_text(own->effect->instance.seed, system->body.item.name);
    own->damaged |=
        own->version == 1 && is_sound(own) && !tails_fit(own->effect->instance.scene, system, system_state, read);
    own->full |= read == &staged && is_sound(own) && !wk_send_storage(machine, &system_state->storage, &staged);
    wk_storage_free(&staged, &machine->budget);
}

static void serialize_transform(archive *own, wk_transform *transform)
{
    SERIALIZE(own, transform->position.v);
    SERIALIZE(own, transform->turn);
    double norm = 0;
    for (int part = 0; part < 4; part++) {
        norm += transform->turn[part] * transform->turn[part];
    }
    own->damaged |= !(wk_length(transform->position) <= WK_FARTHEST_POSE && fabs(norm - 1) < 1e-6);
}

/* What the host has done to the effect. */
static void serialize_instance(archive *own, wk_instance *instance)
{
    const uint32_t seed = instance->seed;
    SERIALIZE(own, instance->seed);
    own->effect->has_subject &= instance->seed == seed;
    SERIALIZE(own, instance->stop);
    serialize_flag(own, &instance->placed);
    serialize_flag(own, &instance->sweeping);
    if (instance->sweeping) {
        serialize_transform(own, &instance->from);
    }
    serialize_transform(own, &instance->to);
    SERIALIZE(own, own->effect->particles.dropped);
    own->damaged |= isnan(instance->stop) || own->effect->particles.dropped < 0;
}

static void serialize_origin(archive *own)
{
    wk_vector origin = own->version > 1 ? own->effect->instance.origin : (wk_vector){{0}};
    serialize_bytes(own, origin.v, own->version > 1 ? sizeof origin.v : 0);
    own->damaged |= !(wk_length(origin) <= WK_FARTHEST_ORIGIN);
    own->full |= own->from != NULL && is_sound(own) && !wk_set_origin(own->effect, origin);
}

static void serialize_numbers(archive *own, wk_override *entry)
{
    serialize_count(own, &entry->count, 1, WK_COUNT(entry->numbers));
    serialize_bytes(own, entry->numbers, (size_t)entry->count * sizeof *entry->numbers);
}

/* Each key ends with a zero byte, and an empty one ends the list. */
static void write_overrides(archive *own)
{
    for (wk_override *entry = own->effect->extras->overrides; entry != NULL; entry = entry->next) {
        serialize_bytes(own, (char *)entry->key, strlen(entry->key) + 1);
        serialize_numbers(own, entry);
    }
    serialize_bytes(own, &(char){0}, 1);
}

static wick_status read_overrides(archive *own, wick_error *error)
{
    while (is_sound(own)) {
        wk_override entry = {.key = own->from + own->at, .restored = true};
        own->damaged = memchr(entry.key, 0, own->size - own->at) == NULL;
        own->at += own->damaged ? 0 : strlen(entry.key) + 1;
        if (own->damaged || entry.key[0] == 0) {
            break;
        }
        serialize_numbers(own, &entry);
        WK_TRY(is_sound(own) ? wk_override_key(own->effect, &entry, error) : WICK_OK);
        own->effect->broken = true;
    }
    return WICK_OK;
}

/* Version 1 starts with its frame, which is positive, and later ones with minus their version and with their scene. */
static wick_status serialize_heading(archive *own, wick_error *error)
{
    uint64_t *digests = own->effect->extras->digests;
    if (digests[1] == 0) {
        digests[0] = wick_scene_digest(own->effect->scene, WICK_OF_SIMULATION);
        digests[1] = wk_layout_digest(own->effect->scene);
    }
    int32_t mark = -VERSION;
    uint64_t found[2] = {digests[0], digests[1]};
    SERIALIZE(own, mark);
    own->version = mark > 0 ? 1 : VERSION;
    if (own->version == 1) {
        own->at = 0;
        return WICK_OK;
    }
    if (mark != -VERSION) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the saved frame is damaged, or is of a later version of Wick");
    }
    SERIALIZE(own, found);
    if (found[0] != digests[0] && found[1] != digests[1]) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "the saved frame is of another scene; only the numbers of keys marked ~ may differ");
    }
    serialize_instance(own, &own->effect->instance);
    return WICK_OK;
}

static wick_status serialize_effect(archive *own, wick_error *error)
{
    wick_effect *effect = own->effect;
    const wick_scene *scene = effect->scene;
    wick_stats *stats = &effect->stats;
    int systems = scene->particles.count;
    int fires = scene->has_fire ? 1 : 0;
    WK_TRY(serialize_heading(own, error));
    serialize_origin(own);
    if (own->from == NULL) {
        write_overrides(own);
    } else if (own->version > 1) {
        WK_TRY(read_overrides(own, error));
    }
    serialize_count(own, &stats->frame, 1, INT32_MAX - 1);
    SERIALIZE(own, stats->substeps);
    SERIALIZE(own, stats->pressure_iterations);
    SERIALIZE(own, stats->voxels);
    SERIALIZE(own, stats->particles);
    SERIALIZE(own, stats->divergence);
    SERIALIZE(own, stats->solid_fuel);
    serialize_count(own, &fires, fires, fires);
    serialize_count(own, &systems, systems, systems);
    if (scene->has_fire && is_sound(own)) {
        serialize_fire(own, effect->fire);
    }
    for (int index = 0; index < systems; index++) {
        serialize_system_state(own, wk_system_at(effect->instance.scene, index),
                               &effect->particles.system_states[index]);
    }
    WK_TRY(wk_outcome(&effect->machine, WICK_OK, true, error));
    if (own->full) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for a copy of the frame");
    }
    if (own->damaged || (own->from != NULL && own->at != own->size)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the saved frame is damaged, or is of another scene");
    }
    return WICK_OK;
}

wick_status wick_effect_save(wick_effect *effect, wick_state *state, wick_error *error)
{
    WK_TRY(wk_need_extras(effect, error));
    if (!effect->by_frames) {
        return WK_FAIL(error, WICK_BAD_INPUT, "only an effect that has advanced by frames can be saved");
    }
    if (effect->instance.scene->has_fire) {
        WK_TRY(wk_need_host_fire(effect->fire, error));
    }
    archive own = {.effect = effect};
    WK_TRY(serialize_effect(&own, error));
    *state = (wick_state){effect->extras->state.data, own.at, effect->stats.frame};
    return WICK_OK;
}

wick_status wick_effect_restore(wick_effect *effect, const wick_state *state, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    WK_TRY(wk_need_extras(effect, error));
    effect->broken = true;
    WK_TRY(
        serialize_effect(&(archive){effect, state->bytes != NULL ? state->bytes : "", .size = state->length}, error));
    effect->broken = false;
    effect->begun = effect->by_frames = true;
    effect->steps = (uint32_t)effect->stats.frame;
    effect->instance.from_time = effect->particles.tick.from = wk_frame_time(scene, effect->stats.frame - 1);
    effect->instance.to_time = effect->particles.tick.to = effect->time = wk_frame_time(scene, effect->stats.frame);
    effect->particles.alive = effect->stats.particles;
    effect->stats.dropped = effect->particles.dropped;
    effect->particles.event_count = 0;
    return WICK_OK;
}
