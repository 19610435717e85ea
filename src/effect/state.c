/* All that outlives a frame, as bytes. One function for each part both writes and reads it; docs/pipeline.md has the
 * layout. */
#include "effect/effect.h"

#include "base/random.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

#define ROW_BYTES (WK_SIDE * sizeof(float))
#define VERSION 2

typedef struct tape {
    wick_effect *effect;
    const char *from; /* NULL while saving */
    size_t at, size;
    int version;
    bool damaged, full;
} tape;

static bool is_sound(const tape *own)
{
    return !own->damaged && !own->full;
}

static void pass_bytes(tape *own, void *bytes, size_t size)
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

#define PASS(own, field) pass_bytes(own, &(field), sizeof(field))

static void pass_flag(tape *own, bool *flag)
{
    uint8_t byte = *flag;
    PASS(own, byte);
    *flag = byte != 0;
}

static void pass_count(tape *own, int *count, int low, int high)
{
    PASS(own, *count);
    if (*count < low || *count > high) {
        own->damaged = true;
        *count = low;
    }
}

/* Rows of zeros are left out. */
static void pass_channel(tape *own, float *values)
{
    uint64_t rows = 0;
    for (ptrdiff_t row = 0; row < WK_VOXELS / WK_SIDE && own->from == NULL; row++) {
        uint64_t bits[ROW_BYTES / sizeof(uint64_t)];
        memcpy(bits, values + WK_SIDE * row, sizeof bits);
        rows |= (uint64_t)((bits[0] | bits[1] | bits[2] | bits[3]) != 0) << row;
    }
    PASS(own, rows);
    while (rows != 0) {
        const int first = __builtin_ctzll(rows);
        const uint64_t rest = rows & (rows + ((uint64_t)1 << first));
        pass_bytes(own, values + (ptrdiff_t)WK_SIDE * first, (size_t)__builtin_popcountll(rows ^ rest) * ROW_BYTES);
        rows = rest;
    }
}

static void pass_tile(tape *own, wk_fire *fire, int index)
{
    const wk_layout *layout = &fire->step.layout;
    int slot = own->from == NULL ? fire->grid.order[index] : 0;
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = fire->grid.tiles[slot].at[axis];
        pass_count(own, &at[axis], -WK_FARTHEST_VOXEL / 4, WK_FARTHEST_VOXEL / 4);
    }
    slot = own->from != NULL && is_sound(own) ? wk_grid_touch(&fire->grid, at) : slot;
    if (slot == 0) {
        own->full = !own->damaged;
        return;
    }
    const wk_tile *tile = &fire->grid.tiles[slot];
    wk_gas_notes *notes = wk_gas_notes_of(tile);
    pass_flag(own, &notes->occupied);
    PASS(own, notes->idle);
    PASS(own, notes->low);
    PASS(own, notes->high);
    PASS(own, notes->slowest);
    PASS(own, notes->fastest);
    pass_channel(own, wk_channel(tile, WK_PRESSURE));
    for (int channel = WK_FLAME; channel < layout->more_bundles; channel++) {
        pass_channel(own, wk_channel(tile, channel));
    }
}

static void pass_solid_fuel(tape *own, wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->take->scene->fire;
    for (int index = 0; index < settings->sources.count; index++) {
        pass_flag(own, (bool *)fire->stocked.data + index);
    }
    pass_count(own, &fire->vent_count, 0, INT32_MAX);
    own->full |= !wk_grow(&fire->machine->budget, &fire->vents, (size_t)fire->vent_count * sizeof(wk_vent));
    for (int index = 0; index < fire->vent_count && is_sound(own); index++) {
        wk_vent *vent = (wk_vent *)fire->vents.data + index;
        if (own->from != NULL) {
            *vent = (wk_vent){0};
        }
        PASS(own, vent->place);
        PASS(own, vent->worth);
        PASS(own, vent->left);
        pass_bytes(own, &vent->source, own->version == 1 ? 1 : sizeof vent->source);
        PASS(own, vent->fuel);
        pass_flag(own, &vent->glows);
        own->damaged |= vent->source >= settings->sources.count || vent->fuel >= settings->fuels.count;
    }
}

static void pass_fire(tape *own, wk_fire *fire)
{
    int tiles = fire->grid.count;
    int channels = fire->step.layout.more_bundles - WK_FLAME + 1;
    pass_count(own, &channels, channels, channels);
    pass_count(own, &tiles, 0, WK_MOST_TILES);
    PASS(own, fire->last_dt);
    PASS(own, fire->step.wind);
    if (own->version > 1) {
        pass_flag(own, &fire->has_floor);
    } else {
        fire->has_floor = fire->take->scene->fire.floor;
    }
    fire->step.floor = wk_floor_is_near(fire);
    if (own->from != NULL) {
        wk_grid_clear(&fire->grid);
    }
    for (int index = 0; index < tiles && is_sound(own); index++) {
        pass_tile(own, fire, index);
    }
    pass_solid_fuel(own, fire);
    if (own->from != NULL && is_sound(own)) {
        own->full = !wk_send_fire(fire);
    }
}

/* In runs that are each as long as a block is. */
static void write_particles(tape *own, const wk_swarm *swarm)
{
    int runs = swarm->block_count;
    PASS(own, runs);
    for (int run = 0; run < runs; run++) {
        wk_block *block = wk_block_at(swarm, run);
        PASS(own, block->count);
        for (int channel = 0; channel < swarm->channels.count; channel++) {
            pass_bytes(own, wk_array(block, channel), (size_t)block->count * sizeof(float));
        }
    }
}

/* The writer's blocks were larger than the reader's if its scene had a higher rate. */
static void read_run(tape *own, wk_swarm *swarm)
{
    int count = 0;
    pass_count(own, &count, 0, WK_LARGEST_BLOCK);
    const size_t start = own->at;
    const size_t channel_bytes = (size_t)count * sizeof(float);
    own->damaged = own->damaged || channel_bytes * swarm->channels.count > own->size - start;
    for (int done = 0; done < count && is_sound(own); done += swarm->capacity) {
        wk_block *block = wk_new_block(swarm, &own->effect->machine.budget);
        if (block == NULL) {
            own->full = true;
            return;
        }
        block->count = wk_min(count - done, swarm->capacity);
        for (int channel = 0; channel < swarm->channels.count; channel++) {
            own->at = start + (size_t)channel * channel_bytes + (size_t)done * sizeof(float);
            pass_bytes(own, wk_array(block, channel), (size_t)block->count * sizeof(float));
        }
    }
}

static void read_particles(tape *own, wk_swarm *swarm)
{
    int runs = 0;
    pass_count(own, &runs, 0, INT32_MAX);
    for (int index = 0; index < swarm->block_count; index++) {
        wk_block_at(swarm, index)->count = 0;
    }
    wk_tidy(swarm);
    for (int run = 0; run < runs && is_sound(own); run++) {
        read_run(own, swarm);
    }
    wk_tidy(swarm);
}

/* Version 1 does not name its scene, but the spacing of a tail's two earlier states tells of its `draw.length`. They
 * lie a frame apart too while the first particles are young. */
static bool tails_fit(const wick_scene *scene, const wk_system *system, const wk_brood *brood, const wk_swarm *swarm)
{
    const double frame = wk_frame_time(scene, 1);
    const double found = round((brood->tail_times[1] - brood->tail_times[0]) / frame);
    const double frames = system->draw.length / frame;
    const double least = fmax(ceil(frames - 1e-6) - 1, 1);
    const double most = fmax(ceil(frames + 1e-6) - 1, 1);
    if (!wk_has_tail(system) || swarm->count == 0 || !isfinite(found)) {
        return true;
    }
    const double oldest = (double)(swarm->clock - wk_array(wk_block_at(swarm, 0), WK_BIRTH)[0]);
    return found <= most && (found >= least || oldest <= (most + 1) * frame);
}

static void pass_brood(tape *own, const wk_system *system, wk_brood *brood)
{
    int channels = brood->swarm.channels.count;
    pass_count(own, &channels, channels, channels);
    PASS(own, brood->owed);
    PASS(own, brood->next_burst);
    PASS(own, brood->bursts);
    PASS(own, brood->started);
    PASS(own, brood->tail_times);
    PASS(own, brood->swarm.next_id);
    PASS(own, brood->swarm.clock);
    PASS(own, brood->swarm.epoch);
    wk_machine *machine = &own->effect->machine;
    if (own->from == NULL) {
        wk_fetch_swarm(machine, &brood->swarm);
        write_particles(own, &brood->swarm);
        return;
    }
    wk_swarm staged = {.capacity = brood->swarm.capacity,
                       .clock = brood->swarm.clock,
                       .channels = brood->swarm.channels,
                       .first_blocks = 1};
    wk_swarm *read = machine->remote != NULL ? &staged : &brood->swarm;
    read_particles(own, read);
    brood->swarm.key = wk_hash_text(own->effect->take.seed, system->body.item.name);
    own->damaged |= own->version == 1 && is_sound(own) && !tails_fit(own->effect->take.scene, system, brood, read);
    own->full |= read == &staged && is_sound(own) && !wk_send_swarm(machine, &brood->swarm, &staged);
    wk_swarm_free(&staged, &machine->budget);
}

static void pass_stance(tape *own, wk_stance *stance)
{
    PASS(own, stance->position.v);
    PASS(own, stance->turn);
    double norm = 0;
    for (int part = 0; part < 4; part++) {
        norm += stance->turn[part] * stance->turn[part];
    }
    own->damaged |= !(wk_length(stance->position) <= WK_FARTHEST_POSE && fabs(norm - 1) < 1e-6);
}

/* What the host has done to the effect. */
static void pass_take(tape *own, wk_take *take)
{
    const uint32_t seed = take->seed;
    PASS(own, take->seed);
    own->effect->has_subject &= take->seed == seed;
    PASS(own, take->stop);
    pass_flag(own, &take->placed);
    pass_flag(own, &take->sweeping);
    if (take->sweeping) {
        pass_stance(own, &take->from);
    }
    pass_stance(own, &take->to);
    PASS(own, own->effect->particles.dropped);
    own->damaged |= isnan(take->stop) || own->effect->particles.dropped < 0;
}

static void pass_origin(tape *own)
{
    wk_vector origin = own->version > 1 ? own->effect->take.origin : (wk_vector){{0}};
    pass_bytes(own, origin.v, own->version > 1 ? sizeof origin.v : 0);
    own->damaged |= !(wk_length(origin) <= WK_FARTHEST_ORIGIN);
    own->full |= own->from != NULL && is_sound(own) && !wk_set_origin(own->effect, origin);
}

static void pass_numbers(tape *own, wk_override *entry)
{
    pass_count(own, &entry->count, 1, WK_COUNT(entry->numbers));
    pass_bytes(own, entry->numbers, (size_t)entry->count * sizeof *entry->numbers);
}

/* Each key ends with a zero byte, and an empty one ends the list. */
static void write_overrides(tape *own)
{
    for (wk_override *entry = own->effect->extras->overrides; entry != NULL; entry = entry->next) {
        pass_bytes(own, (char *)entry->key, strlen(entry->key) + 1);
        pass_numbers(own, entry);
    }
    pass_bytes(own, &(char){0}, 1);
}

static wick_status read_overrides(tape *own, wick_error *error)
{
    while (is_sound(own)) {
        wk_override entry = {.key = own->from + own->at, .restored = true};
        own->damaged = memchr(entry.key, 0, own->size - own->at) == NULL;
        own->at += own->damaged ? 0 : strlen(entry.key) + 1;
        if (own->damaged || entry.key[0] == 0) {
            break;
        }
        pass_numbers(own, &entry);
        WK_TRY(is_sound(own) ? wk_override_key(own->effect, &entry, error) : WICK_OK);
        own->effect->broken = true;
    }
    return WICK_OK;
}

/* Version 1 starts with its frame, which is positive, and later ones with minus their version and with their scene. */
static wick_status pass_heading(tape *own, wick_error *error)
{
    uint64_t *digests = own->effect->extras->digests;
    if (digests[1] == 0) {
        digests[0] = wick_scene_digest(own->effect->scene, WICK_OF_SIMULATION);
        digests[1] = wk_layout_digest(own->effect->scene);
    }
    int32_t mark = -VERSION;
    uint64_t found[2] = {digests[0], digests[1]};
    PASS(own, mark);
    own->version = mark > 0 ? 1 : VERSION;
    if (own->version == 1) {
        own->at = 0;
        return WICK_OK;
    }
    if (mark != -VERSION) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the saved frame is damaged, or is of a later version of Wick");
    }
    PASS(own, found);
    if (found[0] != digests[0] && found[1] != digests[1]) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "the saved frame is of another scene; only the numbers of keys marked ~ may differ");
    }
    pass_take(own, &own->effect->take);
    return WICK_OK;
}

static wick_status pass_effect(tape *own, wick_error *error)
{
    wick_effect *effect = own->effect;
    const wick_scene *scene = effect->scene;
    wick_stats *stats = &effect->stats;
    int systems = scene->particles.count;
    int fires = scene->has_fire ? 1 : 0;
    WK_TRY(pass_heading(own, error));
    pass_origin(own);
    if (own->from == NULL) {
        write_overrides(own);
    } else if (own->version > 1) {
        WK_TRY(read_overrides(own, error));
    }
    pass_count(own, &stats->frame, 1, INT32_MAX - 1);
    PASS(own, stats->substeps);
    PASS(own, stats->pressure_iterations);
    PASS(own, stats->voxels);
    PASS(own, stats->particles);
    PASS(own, stats->divergence);
    PASS(own, stats->solid_fuel);
    pass_count(own, &fires, fires, fires);
    pass_count(own, &systems, systems, systems);
    if (scene->has_fire && is_sound(own)) {
        pass_fire(own, effect->fire);
    }
    for (int index = 0; index < systems; index++) {
        pass_brood(own, wk_system_at(effect->take.scene, index), &effect->particles.broods[index]);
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
    if (effect->take.scene->has_fire) {
        WK_TRY(wk_need_host_fire(effect->fire, error));
    }
    tape own = {.effect = effect};
    WK_TRY(pass_effect(&own, error));
    *state = (wick_state){effect->extras->state.data, own.at, effect->stats.frame};
    return WICK_OK;
}

wick_status wick_effect_restore(wick_effect *effect, const wick_state *state, wick_error *error)
{
    const wick_scene *scene = effect->take.scene;
    WK_TRY(wk_need_extras(effect, error));
    effect->broken = true;
    WK_TRY(pass_effect(&(tape){effect, state->bytes != NULL ? state->bytes : "", .size = state->length}, error));
    effect->broken = false;
    effect->begun = effect->by_frames = true;
    effect->steps = (uint32_t)effect->stats.frame;
    effect->take.from_time = effect->particles.tick.from = wk_frame_time(scene, effect->stats.frame - 1);
    effect->take.to_time = effect->particles.tick.to = effect->time = wk_frame_time(scene, effect->stats.frame);
    effect->particles.alive = effect->stats.particles;
    effect->stats.dropped = effect->particles.dropped;
    effect->particles.event_count = 0;
    return WICK_OK;
}
