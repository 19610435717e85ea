/* The keys that a host sets on one effect. They are listed, so that a saved state can carry them. */
#include "effect/effect.h"

#include <string.h>

/* The value may have been one that places an emitter. */
static void follow_amendment(wick_effect *effect, const wk_amendment *change)
{
    const wk_value after = *change->value;
    for (int system = 0; system < effect->instance.scene->particles.count; system++) {
        if (wk_carries_particles(effect, system)) {
            *change->value = change->before;
            const wk_frame from = wk_present_frame(effect, effect->instance, system);
            *change->value = after;
            const wk_frame to = wk_present_frame(effect, effect->instance, system);
            wk_carry_system(&effect->particles, system, &from, &to);
        }
    }
}

/* Before its first step an effect holds nothing, and can be laid out anew. */
static wick_status review(wick_effect *effect, bool was_tinted, wick_error *error)
{
    if (!(effect->begun ? wk_review_particles : wk_particles_start)(&effect->particles)) {
        return WK_NO_MEMORY(error);
    }
    if (effect->fire == NULL || effect->instance.scene->tinted == was_tinted) {
        return WICK_OK;
    }
    const double voxel_size = effect->fire->voxel_size;
    wk_fire_free(effect->fire);
    return wk_fire_start(effect->fire, &effect->instance, voxel_size, &effect->machine, error);
}

static wick_status amend(wick_effect *effect, const char *key, const double *numbers, int count, wick_error *error)
{
    wk_extras *extras = effect->extras;
    if (extras->own_scene == NULL) {
        extras->own_scene = wk_copy_scene(effect->instance.scene, &extras->arena);
    }
    if (extras->own_scene == NULL) {
        return WK_NO_MEMORY(error);
    }
    const bool was_tinted = extras->own_scene->tinted;
    wk_amendment change = {.path = key,
                           .numbers = numbers,
                           .count = count,
                           .playing = effect->begun,
                           .hears_hits = effect->particles.keeps_events};
    WK_TRY(wk_amend_scene(extras->own_scene, &change, error));
    effect->instance.scene = extras->own_scene;
    follow_amendment(effect, &change);
    const wick_status status = review(effect, was_tinted, error);
    effect->broken = status != WICK_OK;
    return status;
}

wick_status wk_override_key(wick_effect *effect, const wk_override *wanted, wick_error *error)
{
    wk_arena *arena = &effect->extras->arena;
    wk_override **link = &effect->extras->overrides;
    while (*link != NULL && strcmp((*link)->key, wanted->key) != 0) {
        link = &(*link)->next;
    }
    if (*link != NULL && wanted->restored && !(*link)->restored) {
        return WICK_OK;
    }
    WK_TRY(amend(effect, wanted->key, wanted->numbers, wanted->count, error));
    if (*link == NULL) {
        const wk_override added = {.key = wk_arena_text(arena, wanted->key, strlen(wanted->key))};
        *link = added.key != NULL ? wk_arena_copy(arena, &added, sizeof added) : NULL;
    }
    wk_override *entry = *link;
    if (entry == NULL) {
        return WK_NO_MEMORY(error);
    }
    entry->count = wanted->count;
    entry->restored = wanted->restored;
    memcpy(entry->numbers, wanted->numbers, sizeof entry->numbers);
    return WICK_OK;
}

wick_status wick_effect_set(wick_effect *effect, const char *key, const double *numbers, int count, wick_error *error)
{
    if (key == NULL || numbers == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_effect_set needs a key and its numbers");
    }
    WK_TRY(wk_need_extras(effect, error));
    wk_override wanted = {.key = key, .count = count};
    for (int index = 0; index < wk_min(count, WK_COUNT(wanted.numbers)); index++) {
        wanted.numbers[index] = numbers[index];
    }
    return wk_override_key(effect, &wanted, error);
}
