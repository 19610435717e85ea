/* The buffers' twins on the device, and the traffic between them. */
#include "gpu/remote_parts.h"

#include <stdlib.h>
#include <string.h>

/* How many twins start at or before that place. */
static int twins_up_to(const wk_remote *remote, const void *memory)
{
    const wk_twin *twins = remote->twins.data;
    int low = 0;
    for (int high = remote->twin_count; low < high;) {
        const int middle = (low + high) / 2;
        const bool before = (uintptr_t)twins[middle].memory <= (uintptr_t)memory;
        *(before ? &low : &high) = before ? middle + 1 : middle;
    }
    return low;
}

static bool add_twin(wk_remote *remote, wk_twin twin)
{
    if (!wk_grow(&remote->own, &remote->twins, (size_t)(remote->twin_count + 1) * sizeof twin)) {
        return false;
    }
    const int index = twins_up_to(remote, twin.memory);
    wk_twin *place = (wk_twin *)remote->twins.data + index;
    memmove(place + 1, place, (size_t)(remote->twin_count++ - index) * sizeof twin);
    *place = twin;
    return true;
}

static void watch(void *watcher, const wk_buffer *buffer, bool made)
{
    wk_remote *remote = watcher;
    if (made) {
        if (!add_twin(remote, (wk_twin){.memory = buffer->data, .size = buffer->size})) {
            (void)WK_NO_MEMORY(&remote->failure);
        }
        return;
    }
    const int index = twins_up_to(remote, buffer->data) - 1;
    wk_twin *twins = remote->twins.data;
    if (index >= 0 && twins[index].memory == buffer->data) {
        if (twins[index].piece.memory != NULL) {
            wk_flush(remote);
            wk_return_piece(remote->device, &twins[index].piece);
        }
        memmove(twins + index, twins + index + 1, (size_t)(--remote->twin_count - index) * sizeof *twins);
    }
}

wk_remote *wk_remote_create(wick_device *device, wk_budget *budget, const wk_arena *scene)
{
    wk_remote *remote = calloc(1, sizeof *remote);
    if (remote == NULL) {
        return NULL;
    }
    remote->device = device;
    for (const struct wk_arena_page *page = scene->last; page != NULL; page = page->previous) {
        if (!add_twin(remote, (wk_twin){.memory = (const char *)page->data, .size = page->size, .is_scene = true})) {
            wk_remote_destroy(remote);
            return NULL;
        }
    }
    budget->watch = watch;
    budget->watcher = remote;
    return remote;
}

void wk_remote_destroy(wk_remote *remote)
{
    if (remote == NULL) {
        return;
    }
    wk_remote_wait(remote);
    for (int index = 0; index < remote->twin_count; index++) {
        wk_return_piece(remote->device, &((wk_twin *)remote->twins.data)[index].piece);
    }
    wk_return_piece(remote->device, &remote->far_stage);
    WK_RELEASE_ALL(&remote->own, &remote->twins, &remote->stage, &remote->drafts, &remote->timings);
    free(remote);
}

const wick_error *wk_remote_failure(const wk_remote *remote)
{
    return &remote->failure;
}

static void write_piece(wk_remote *remote, const wk_piece *piece, const void *memory, size_t size)
{
    wick_device *device = remote->device;
    wk_note_call(remote,
                 device->cl.EnqueueWriteBuffer(device->queue, piece->memory, CL_TRUE, piece->offset, size, memory, 0,
                                               NULL, NULL),
                 "taking data");
    device->stats.bytes_sent += (double)size;
}

/* The twin from that place on; none after a failure. */
static wk_piece piece_at(wk_remote *remote, const void *memory)
{
    const int index = twins_up_to(remote, memory) - 1;
    if (index < 0 || !wk_works(remote)) {
        return (wk_piece){0};
    }
    wk_twin *twin = (wk_twin *)remote->twins.data + index;
    const size_t offset = (uintptr_t)memory - (uintptr_t)twin->memory;
    if (offset >= twin->size) {
        return (wk_piece){0};
    }
    if (twin->piece.memory == NULL &&
        wk_take_piece(remote->device, twin->size, &twin->piece, &remote->failure) == WICK_OK && twin->is_scene) {
        write_piece(remote, &twin->piece, twin->memory, twin->size);
    }
    return (wk_piece){twin->piece.memory, twin->piece.offset + offset, twin->size - offset,
                      twin->piece.address + offset};
}

void *wk_twin_of(wk_remote *remote, const void *memory)
{
    const uint64_t address = piece_at(remote, memory).address;
    void *pointer = NULL;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

void wk_remote_zero(wk_remote *remote, void *memory, size_t size)
{
    static const char zeros[64];
    const wick_device *device = remote->device;
    const wk_piece piece = piece_at(remote, memory);
    /* Drivers fill by the pattern, so the widest that fits is the quickest. */
    const size_t pattern = (size_t)1 << __builtin_ctzll(size | piece.offset | sizeof zeros);
    wk_flush(remote);
    if (wk_works(remote) && size > 0) {
        wk_note_call(remote,
                     device->cl.EnqueueFillBuffer(device->queue, piece.memory, zeros, pattern, piece.offset, size, 0,
                                                  NULL, NULL),
                     "clearing memory");
    }
}

void wk_remote_copy(wk_remote *remote, void *to, const void *from, size_t size)
{
    const wick_device *device = remote->device;
    const wk_piece source = piece_at(remote, from);
    const wk_piece target = piece_at(remote, to);
    wk_flush(remote);
    if (wk_works(remote) && size > 0) {
        wk_note_call(remote,
                     device->cl.EnqueueCopyBuffer(device->queue, source.memory, target.memory, source.offset,
                                                  target.offset, size, 0, NULL, NULL),
                     "copying");
    }
}

void wk_remote_send(wk_remote *remote, const void *memory, size_t size)
{
    const wk_piece piece = piece_at(remote, memory);
    wk_flush(remote);
    if (wk_works(remote) && size > 0) {
        write_piece(remote, &piece, memory, size);
    }
    wk_remote_wait(remote);
}

void wk_remote_fetch(wk_remote *remote, void *memory, size_t size)
{
    wick_device *device = remote->device;
    const wk_piece piece = piece_at(remote, memory);
    wk_flush(remote);
    if (wk_works(remote) && size > 0) {
        wk_note_call(remote,
                     device->cl.EnqueueReadBuffer(device->queue, piece.memory, CL_TRUE, piece.offset, size, memory, 0,
                                                  NULL, NULL),
                     "computing");
        device->stats.bytes_fetched += (double)size;
    }
    wk_remote_wait(remote);
    if (!wk_works(remote) && size > 0) {
        memset(memory, 0, size);
    }
}
