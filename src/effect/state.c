/* All that outlives a frame, as bytes. One function for each part both writes and reads it; docs/pipeline.md has the
 * layout. */
#include "effect/effect.h"

#include "base/platform.h"
#include "base/random.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

#define ROW_BYTES (WK_SIDE * sizeof(float))
#define VERSION 3

typedef struct archive {
    wick_effect *effect;
    const char *from; /* NULL while saving */
    size_t at, size;
    int version;
    bool damaged, full;
    wk_buffer *memory; /* while saving */
} archive;

static bool is_intact(const archive *stream)
{
    return !stream->damaged && !stream->full;
}

static void serialize_bytes(archive *stream, void *bytes, size_t size)
{
    wk_buffer *memory = stream->memory;
    if (!is_intact(stream) || size == 0) {
        return;
    }
    if (stream->from != NULL) {
        stream->damaged = size > stream->size - stream->at;
        memcpy(bytes, stream->from + stream->at, stream->damaged ? 0 : size);
    } else {
        stream->full = stream->at + size > memory->size &&
                       !wk_grow(&stream->effect->machine.budget, memory, stream->at + size + stream->at / 4);
        if (!stream->full) {
            memcpy((char *)memory->data + stream->at, bytes, size);
        }
    }
    stream->at += size;
}

#define SERIALIZE(stream, field) serialize_bytes(stream, &(field), sizeof(field))

static void serialize_flag(archive *stream, bool *flag)
{
    uint8_t byte = *flag;
    SERIALIZE(stream, byte);
    *flag = byte != 0;
}

static void serialize_count(archive *stream, int *count, int low, int high)
{
    SERIALIZE(stream, *count);
    if (*count < low || *count > high) {
        stream->damaged = true;
        *count = low;
    }
}

/* Rows of zeros are left out. */
static void serialize_channel(archive *stream, float *values)
{
    uint64_t rows = 0;
    for (ptrdiff_t row = 0; row < WK_VOXELS / WK_SIDE && stream->from == NULL; row++) {
        uint64_t bits[ROW_BYTES / sizeof(uint64_t)];
        memcpy(bits, values + WK_SIDE * row, sizeof bits);
        rows |= (uint64_t)((bits[0] | bits[1] | bits[2] | bits[3]) != 0) << row;
    }
    SERIALIZE(stream, rows);
    while (rows != 0) {
        const int first = __builtin_ctzll(rows);
        const uint64_t rest = rows & (rows + ((uint64_t)1 << first));
        serialize_bytes(stream, values + (ptrdiff_t)WK_SIDE * first,
                        (size_t)__builtin_popcountll(rows ^ rest) * ROW_BYTES);
        rows = rest;
    }
}

/* Fine tiles have no pressure and no velocity. */
static int stored_channels(const wk_fire *fire)
{
    return fire->step.layout.kept_end + (fire->step.level == WK_FINE_LEVEL ? 0 : 4);
}

static void serialize_tile(archive *stream, wk_fire *fire, int index)
{
    int slot = stream->from == NULL ? fire->grid.order[index] : 0;
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = fire->grid.tiles[slot].at[axis];
        serialize_count(stream, &at[axis], -WK_FARTHEST_VOXEL / 4, WK_FARTHEST_VOXEL / 4);
    }
    slot = stream->from != NULL && is_intact(stream) ? wk_grid_touch(&fire->grid, at) : slot;
    if (slot == 0) {
        stream->full = !stream->damaged;
        return;
    }
    const wk_tile *tile = &fire->grid.tiles[slot];
    wk_tile_info *info = wk_tile_info_of(tile);
    info->filled = true;
    serialize_flag(stream, &info->occupied);
    SERIALIZE(stream, info->idle);
    SERIALIZE(stream, info->low);
    SERIALIZE(stream, info->high);
    SERIALIZE(stream, info->slowest);
    SERIALIZE(stream, info->fastest);
    static const int first_five[] = {WK_PRESSURE, WK_FLAME, WK_VELOCITY, WK_VELOCITY + 1, WK_VELOCITY + 2};
    for (int part = 0; part < stored_channels(fire); part++) {
        const int channel = fire->step.level == WK_FINE_LEVEL ? part : part < 5 ? first_five[part] : WK_SOOT + part - 5;
        serialize_channel(stream, wk_channel(tile, channel));
    }
}

static void serialize_solid_fuel(archive *stream, wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    for (int index = 0; index < settings->sources.count; index++) {
        serialize_flag(stream, (bool *)fire->stocked.data + index);
    }
    serialize_count(stream, &fire->vent_count, 0, INT32_MAX);
    stream->full |= !wk_grow(&fire->machine->budget, &fire->vents, (size_t)fire->vent_count * sizeof(wk_vent));
    for (int index = 0; index < fire->vent_count && is_intact(stream); index++) {
        wk_vent *vent = (wk_vent *)fire->vents.data + index;
        if (stream->from != NULL) {
            *vent = (wk_vent){0};
        }
        SERIALIZE(stream, vent->place);
        SERIALIZE(stream, vent->worth);
        SERIALIZE(stream, vent->left);
        serialize_bytes(stream, &vent->source, stream->version == 1 ? 1 : sizeof vent->source);
        SERIALIZE(stream, vent->fuel);
        serialize_flag(stream, &vent->glows);
        stream->damaged |= vent->source >= settings->sources.count || vent->fuel >= settings->fuels.count;
    }
}

static void serialize_fire(archive *stream, wk_fire *fire)
{
    int tiles = fire->grid.count;
    int channels = stored_channels(fire);
    serialize_count(stream, &channels, channels, channels);
    serialize_count(stream, &tiles, 0, WK_MOST_TILES);
    SERIALIZE(stream, fire->last_dt);
    SERIALIZE(stream, fire->step.wind);
    if (stream->version > 1) {
        serialize_flag(stream, &fire->has_floor);
    } else {
        fire->has_floor = fire->instance->scene->fire.floor;
    }
    fire->step.floor = wk_floor_is_near(fire);
    serialize_bytes(stream, &fire->step.oxygen, stream->version > 2 ? sizeof fire->step.oxygen : 0);
    if (stream->from != NULL) {
        wk_grid_clear(&fire->grid);
    }
    for (int index = 0; index < tiles && is_intact(stream); index++) {
        serialize_tile(stream, fire, index);
    }
    serialize_solid_fuel(stream, fire);
    if (stream->from != NULL && is_intact(stream)) {
        stream->full = !wk_send_fire(fire);
    }
}

static void serialize_resolutions(archive *stream, wk_fire *fire)
{
    for (; fire != NULL; fire = fire->coarser) {
        serialize_fire(stream, fire);
    }
}

static wick_status write_checkpoint(wick_effect *effect, wick_error *error)
{
    wk_checkpoint *checkpoint = &effect->fire->checkpoint;
    archive stream = {.effect = effect, .version = VERSION, .memory = &checkpoint->bytes};
    for (wk_fire *fire = effect->fire; fire != NULL; fire = fire->coarser) {
        wk_fire earlier;
        stream.full |= checkpoint->in_snapshot && !wk_fetch_snapshot(fire, &earlier);
        serialize_fire(&stream, checkpoint->in_snapshot ? &earlier : fire);
        if (checkpoint->in_snapshot) {
            wk_grid_free(&earlier.grid);
        }
    }
    checkpoint->length = is_intact(&stream) ? stream.at : 0;
    return wk_outcome(&effect->machine, is_intact(&stream) ? WICK_OK : wk_fire_too_large(effect->fire, error), false,
                      error);
}

static wick_status for_each_resolution(wk_fire *fire, bool (*act)(wk_fire *fire), wick_error *error)
{
    for (; fire != NULL; fire = fire->coarser) {
        WK_TRY(act(fire) ? WICK_OK : wk_fire_too_large(fire, error));
    }
    return WICK_OK;
}

wick_status wk_save_checkpoint(wick_effect *effect, wick_error *error)
{
    wk_checkpoint *checkpoint = &effect->fire->checkpoint;
    checkpoint->in_snapshot = !effect->machine.backend->shares_memory;
    checkpoint->length = 0;
    return checkpoint->in_snapshot ? for_each_resolution(effect->fire, wk_take_snapshot, error)
                                   : write_checkpoint(effect, error);
}

wick_status wk_restore_checkpoint(wick_effect *effect, wick_error *error)
{
    const wk_checkpoint *checkpoint = &effect->fire->checkpoint;
    if (checkpoint->in_snapshot) {
        return for_each_resolution(effect->fire, wk_restore_snapshot, error);
    }
    archive stream = {effect, checkpoint->bytes.data, .size = checkpoint->length, .version = VERSION};
    serialize_resolutions(&stream, effect->fire);
    if (stream.damaged) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the saved frame is damaged");
    }
    return stream.full ? wk_fire_too_large(effect->fire, error) : WICK_OK;
}

/* With the feeds since its time. */
static void serialize_checkpoint(archive *stream, wk_checkpoint *checkpoint)
{
    wk_particles *particles = &stream->effect->particles;
    wk_machine *machine = &stream->effect->machine;
    const wick_scene *scene = stream->effect->scene;
    checkpoint->open &= stream->version > 2;
    checkpoint->in_snapshot &= stream->from == NULL;
    if (stream->version > 2) {
        serialize_flag(stream, &checkpoint->open);
    }
    if (!checkpoint->open) {
        return;
    }
    uint64_t length = checkpoint->length;
    SERIALIZE(stream, checkpoint->time);
    SERIALIZE(stream, checkpoint->released);
    SERIALIZE(stream, length);
    serialize_count(stream, &particles->feed_count, 0, INT32_MAX);
    const size_t feed_bytes = (size_t)particles->feed_count * sizeof(wk_feed);
    const size_t stored =
        scene->colored || scene->has_water || scene->pushed ? sizeof(wk_feed) : offsetof(wk_feed, color);
    const double age = wk_frame_time(scene, (int)stream->effect->steps) - checkpoint->time;
    if (stream->from != NULL) {
        stream->damaged |= length == 0 || length > stream->size ||
                           (size_t)particles->feed_count * stored > stream->size ||
                           !(age > 0 && age < WICK_LONGEST_STEP);
        stream->full |= is_intact(stream) && !(wk_reserve(&machine->budget, &checkpoint->bytes, (size_t)length) &&
                                               wk_enlarge(machine, &particles->feeds, feed_bytes, 0));
    } else {
        wk_fetch(machine, particles->feeds.data, feed_bytes);
    }
    checkpoint->length = (size_t)length;
    serialize_bytes(stream, checkpoint->bytes.data, checkpoint->length);
    for (int index = 0; index < particles->feed_count && is_intact(stream); index++) {
        wk_feed *feed = (wk_feed *)particles->feeds.data + index;
        memset((char *)feed + stored, 0, sizeof *feed - stored);
        serialize_bytes(stream, feed, stored);
    }
    if (stream->from != NULL && is_intact(stream)) {
        wk_send(machine, particles->feeds.data, feed_bytes);
    }
}

/* In runs that are each as long as a block is. */
static void write_particles(archive *stream, const wk_particle_storage *storage)
{
    int runs = storage->block_count;
    SERIALIZE(stream, runs);
    for (int run = 0; run < runs; run++) {
        wk_block *block = wk_block_at(storage, run);
        SERIALIZE(stream, block->count);
        for (int channel = 0; channel < storage->channels.count; channel++) {
            serialize_bytes(stream, wk_array(block, channel), (size_t)block->count * sizeof(float));
        }
    }
}

/* The writer's blocks were larger than the reader's if its scene had a higher rate. */
static void read_run(archive *stream, wk_particle_storage *storage)
{
    int count = 0;
    serialize_count(stream, &count, 0, WK_LARGEST_BLOCK);
    const size_t start = stream->at;
    const size_t channel_bytes = (size_t)count * sizeof(float);
    stream->damaged = stream->damaged || channel_bytes * storage->channels.count > stream->size - start;
    for (int done = 0; done < count && is_intact(stream); done += storage->capacity) {
        wk_block *block = wk_new_block(storage, &stream->effect->machine.budget);
        if (block == NULL) {
            stream->full = true;
            return;
        }
        block->count = wk_min(count - done, storage->capacity);
        for (int channel = 0; channel < storage->channels.count; channel++) {
            stream->at = start + (size_t)channel * channel_bytes + (size_t)done * sizeof(float);
            serialize_bytes(stream, wk_array(block, channel), (size_t)block->count * sizeof(float));
        }
    }
}

static void read_particles(archive *stream, wk_particle_storage *storage)
{
    int runs = 0;
    serialize_count(stream, &runs, 0, INT32_MAX);
    for (int index = 0; index < storage->block_count; index++) {
        wk_block_at(storage, index)->count = 0;
    }
    wk_merge_blocks(storage);
    for (int run = 0; run < runs && is_intact(stream); run++) {
        read_run(stream, storage);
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

static void serialize_system_state(archive *stream, const wk_system *system, wk_system_state *system_state)
{
    int channels = system_state->storage.channels.count;
    serialize_count(stream, &channels, channels, channels);
    SERIALIZE(stream, system_state->owed);
    SERIALIZE(stream, system_state->next_burst);
    SERIALIZE(stream, system_state->bursts);
    SERIALIZE(stream, system_state->started);
    SERIALIZE(stream, system_state->tail_times);
    SERIALIZE(stream, system_state->storage.next_id);
    SERIALIZE(stream, system_state->storage.clock);
    SERIALIZE(stream, system_state->storage.epoch);
    wk_machine *machine = &stream->effect->machine;
    if (stream->from == NULL) {
        wk_fetch_storage(machine, &system_state->storage);
        write_particles(stream, &system_state->storage);
        return;
    }
    wk_particle_storage staged = {.capacity = system_state->storage.capacity,
                                  .clock = system_state->storage.clock,
                                  .channels = system_state->storage.channels,
                                  .first_blocks = 1};
    wk_particle_storage *read = machine->backend->shares_memory ? &system_state->storage : &staged;
    read_particles(stream, read);
    system_state->storage.key = wk_hash_text(stream->effect->instance.seed, system->body.item.name);
    stream->damaged |= stream->version == 1 && is_intact(stream) &&
                       !tails_fit(stream->effect->instance.scene, system, system_state, read);
    stream->full |= read == &staged && is_intact(stream) && !wk_send_storage(machine, &system_state->storage, &staged);
    wk_storage_free(&staged, &machine->budget);
}

static void serialize_transform(archive *stream, wk_transform *transform)
{
    SERIALIZE(stream, transform->position.v);
    SERIALIZE(stream, transform->rotation);
    double norm = 0;
    for (int part = 0; part < 4; part++) {
        norm += transform->rotation[part] * transform->rotation[part];
    }
    stream->damaged |= !(wk_length(transform->position) <= WK_FARTHEST_POSE && fabs(norm - 1) < 1e-6);
}

/* What the host has done to the effect. */
static void serialize_instance(archive *stream, wk_instance *instance)
{
    const uint32_t seed = instance->seed;
    SERIALIZE(stream, instance->seed);
    stream->effect->has_subject &= instance->seed == seed;
    SERIALIZE(stream, instance->stop);
    serialize_flag(stream, &instance->placed);
    serialize_flag(stream, &instance->sweeping);
    if (instance->sweeping) {
        serialize_transform(stream, &instance->from);
    }
    serialize_transform(stream, &instance->to);
    SERIALIZE(stream, stream->effect->particles.dropped);
    stream->damaged |= isnan(instance->stop) || stream->effect->particles.dropped < 0;
}

static void serialize_origin(archive *stream)
{
    wk_vector origin = stream->version > 1 ? stream->effect->instance.origin : (wk_vector){{0}};
    serialize_bytes(stream, origin.v, stream->version > 1 ? sizeof origin.v : 0);
    stream->damaged |= !(wk_length(origin) <= WK_FARTHEST_ORIGIN);
    stream->full |= stream->from != NULL && is_intact(stream) && !wk_set_origin(stream->effect, origin);
}

static void serialize_numbers(archive *stream, wk_override *entry)
{
    serialize_count(stream, &entry->count, 1, WK_COUNT(entry->numbers));
    serialize_bytes(stream, entry->numbers, (size_t)entry->count * sizeof *entry->numbers);
}

/* Each key ends with a zero byte, and an empty one ends the list. */
static void write_overrides(archive *stream)
{
    for (wk_override *entry = stream->effect->extras->overrides; entry != NULL; entry = entry->next) {
        serialize_bytes(stream, (char *)entry->key, strlen(entry->key) + 1);
        serialize_numbers(stream, entry);
    }
    serialize_bytes(stream, &(char){0}, 1);
}

static wick_status read_overrides(archive *stream, wick_error *error)
{
    while (is_intact(stream)) {
        wk_override entry = {.key = stream->from + stream->at, .restored = true};
        stream->damaged = memchr(entry.key, 0, stream->size - stream->at) == NULL;
        stream->at += stream->damaged ? 0 : strlen(entry.key) + 1;
        if (stream->damaged || entry.key[0] == 0) {
            break;
        }
        serialize_numbers(stream, &entry);
        WK_TRY(is_intact(stream) ? wk_override_key(stream->effect, &entry, error) : WICK_OK);
        stream->effect->broken = true;
    }
    return WICK_OK;
}

/* Version 1 starts with its frame, which is positive, and later ones with minus their version and with their scene. */
static wick_status serialize_heading(archive *stream, wick_error *error)
{
    uint64_t *digests = stream->effect->extras->digests;
    if (digests[1] == 0) {
        digests[0] = wick_scene_digest(stream->effect->scene, WICK_OF_SIMULATION);
        digests[1] = wk_layout_digest(stream->effect->scene);
    }
    int32_t mark = -VERSION;
    uint64_t found[2] = {digests[0], digests[1]};
    SERIALIZE(stream, mark);
    stream->version = mark > 0 ? 1 : mark == -2 ? 2 : VERSION;
    if (stream->version == 1) {
        stream->at = 0;
        return WICK_OK;
    }
    if (mark != -stream->version) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the saved frame is damaged, or is of a later version of Wick");
    }
    SERIALIZE(stream, found);
    if (found[0] != digests[0] && found[1] != digests[1]) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "the saved frame is of another scene; only the numbers of keys marked ~ may differ");
    }
    serialize_instance(stream, &stream->effect->instance);
    return WICK_OK;
}

static wick_status serialize_effect(archive *stream, wick_error *error)
{
    wick_effect *effect = stream->effect;
    const wick_scene *scene = effect->scene;
    wick_stats *stats = &effect->stats;
    int systems = scene->particles.count;
    int fires = scene->has_fire ? 1 : 0;
    WK_TRY(serialize_heading(stream, error));
    serialize_origin(stream);
    if (stream->from == NULL) {
        write_overrides(stream);
    } else if (stream->version > 1) {
        WK_TRY(read_overrides(stream, error));
    }
    int frame = (int)effect->steps;
    serialize_count(stream, &frame, wk_has_speed_ramp(scene) ? 0 : 1, INT32_MAX - 1);
    effect->steps = (uint32_t)frame;
    SERIALIZE(stream, stats->substeps);
    SERIALIZE(stream, stats->pressure_iterations);
    SERIALIZE(stream, stats->voxels);
    SERIALIZE(stream, stats->particles);
    SERIALIZE(stream, stats->divergence);
    SERIALIZE(stream, stats->solid_fuel);
    serialize_bytes(stream, &stats->heat_release, stream->version > 2 ? sizeof stats->heat_release : 0);
    serialize_count(stream, &fires, fires, fires);
    serialize_count(stream, &systems, systems, systems);
    if (scene->has_fire && is_intact(stream)) {
        serialize_resolutions(stream, effect->fire);
        serialize_checkpoint(stream, &effect->fire->checkpoint);
        serialize_bytes(stream, wk_flow_of(effect->fire)->wetness.data,
                        scene->has_water ? (size_t)scene->fire.sources.count * sizeof(float) : 0);
    }
    for (int index = 0; index < systems; index++) {
        serialize_system_state(stream, wk_system_at(effect->instance.scene, index),
                               &effect->particles.system_states[index]);
    }
    WK_TRY(wk_outcome(&effect->machine, WICK_OK, true, error));
    if (stream->full) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for a copy of the frame");
    }
    if (stream->damaged || (stream->from != NULL && stream->at != stream->size)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the saved frame is damaged, or is of another scene");
    }
    return WICK_OK;
}

wick_status wk_save_frame(wick_effect *effect, wk_buffer *memory, size_t *length, wick_error *error)
{
    if (effect->instance.scene->has_fire) {
        const wk_checkpoint *checkpoint = &effect->fire->checkpoint;
        WK_TRY(checkpoint->open && checkpoint->length == 0 ? write_checkpoint(effect, error) : WICK_OK);
        WK_TRY(wk_need_host_fire(effect->fire, error));
    }
    archive stream = {.effect = effect, .memory = memory};
    WK_TRY(serialize_effect(&stream, error));
    *length = stream.at;
    return WICK_OK;
}

wick_status wick_effect_save(wick_effect *effect, wick_state *state, wick_error *error)
{
    WK_TRY(wk_need_extras(effect, error));
    wk_extras *extras = effect->extras;
    size_t length = extras->whole_length;
    if (!effect->by_frames) {
        return WK_FAIL(error, WICK_BAD_INPUT, "only an effect that has advanced by frames can be saved");
    }
    if (!effect->between_frames) {
        WK_TRY(wk_save_frame(effect, &extras->state, &length, error));
    } else if (wk_reserve(&effect->machine.budget, &extras->state, length)) {
        memcpy(extras->state.data, extras->whole_frame.data, length);
    } else {
        return WK_NO_MEMORY(error);
    }
    *state = (wick_state){extras->state.data, length, effect->stats.frame};
    return WICK_OK;
}

wick_status wk_restore_frame(wick_effect *effect, const void *bytes, size_t length, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    effect->broken = true;
    WK_TRY(serialize_effect(&(archive){effect, bytes != NULL ? bytes : "", .size = length}, error));
    effect->broken = effect->between_frames = false;
    effect->begun = effect->by_frames = true;
    effect->instance.from_time = effect->particles.time_step.from = wk_frame_time(scene, (int)effect->steps - 1);
    effect->instance.to_time = effect->particles.time_step.to = effect->time = wk_frame_time(scene, (int)effect->steps);
    effect->particles.alive = effect->stats.particles;
    effect->stats.dropped = effect->particles.dropped;
    effect->particles.event_count = 0;
    return WICK_OK;
}

wick_status wk_return_to_frame(wick_effect *effect, const void *bytes, size_t length, wick_error *error)
{
    wk_instance kept = effect->instance;
    WK_TRY(wk_restore_frame(effect, bytes, length, error));
    kept.scene = effect->instance.scene;
    kept.origin = effect->instance.origin;
    effect->instance = kept;
    return WICK_OK;
}

wick_status wick_effect_restore(wick_effect *effect, const wick_state *state, wick_error *error)
{
    double since = wk_seconds();
    WK_TRY(wk_need_extras(effect, error));
    wick_effect_destroy(effect->extras->lead_in);
    effect->extras->lead_in = NULL;
    WK_TRY(wk_restore_frame(effect, state->bytes, state->length, error));
    const wick_scene *scene = effect->instance.scene;
    effect->stats.frame = wk_film_frame_at(scene, (int)effect->steps);
    if (!wk_has_speed_ramp(scene) || state->frame < 1 ||
        wick_scene_simulated_frame(scene, state->frame) < (int)effect->steps) {
        return WICK_OK;
    }
    WK_TRY(wk_finish(effect, wk_reach_film_frame(effect, state->frame, error), &effect->stats.simulate_seconds, &since,
                     error));
    effect->stats.frame = state->frame;
    effect->broken = false;
    return WICK_OK;
}
