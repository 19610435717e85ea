#include "base/memory.h"

#include "base/platform.h"

#include <stdalign.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#define ARENA_PAGE_BYTES 8192

static size_t rounded_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void *allocate_aligned(const wick_allocator *allocator, size_t size, size_t alignment)
{
    return allocator != NULL ? allocator->allocate(allocator->context, size, alignment)
                             : wk_aligned_alloc(alignment, size);
}

void *wk_allocate(const wick_allocator *allocator, size_t size)
{
    void *memory = allocate_aligned(allocator, rounded_up(size, WK_CACHE_LINE), WK_CACHE_LINE);
    return memory != NULL ? memset(memory, 0, size) : NULL;
}

void wk_deallocate(const wick_allocator *allocator, void *memory, size_t size)
{
    if (allocator == NULL) {
        wk_aligned_free(memory);
    } else if (memory != NULL) {
        allocator->release(allocator->context, memory, rounded_up(size, WK_CACHE_LINE));
    }
}

bool wk_budget_allows(const wk_budget *budget, size_t more)
{
    return budget->limit == 0 || budget->used + more <= budget->limit;
}

static bool allocate(wk_budget *budget, wk_buffer *buffer, size_t size, bool with_spare)
{
    if (with_spare && wk_budget_allows(budget, size + size / 4)) {
        size += size / 4;
    }
    size_t alignment = size >= WK_HUGE_PAGE && budget->allocator == NULL ? WK_HUGE_PAGE : WK_CACHE_LINE;
    size = rounded_up(size > 0 ? size : 1, alignment);
    buffer->data = wk_budget_allows(budget, size) ? allocate_aligned(budget->allocator, size, alignment) : NULL;
    if (buffer->data == NULL) {
        return false;
    }
#ifdef MADV_HUGEPAGE
    if (alignment == WK_HUGE_PAGE) {
        madvise(buffer->data, size, MADV_HUGEPAGE);
    }
#endif
    buffer->size = size;
    budget->used += size;
    budget->peak = budget->used > budget->peak ? budget->used : budget->peak;
    if (budget->watch != NULL) {
        budget->watch(budget->watcher, buffer, true);
    }
    return true;
}

bool wk_reserve(wk_budget *budget, wk_buffer *buffer, size_t size)
{
    bool had_data = buffer->data != NULL;
    if (had_data && size <= buffer->size) {
        return true;
    }
    wk_release(budget, buffer);
    return allocate(budget, buffer, size, had_data);
}

bool wk_grow(wk_budget *budget, wk_buffer *buffer, size_t size)
{
    if (buffer->data == NULL || size <= buffer->size) {
        return wk_reserve(budget, buffer, size);
    }
    wk_buffer larger = {0};
    if (!allocate(budget, &larger, size, true)) {
        return false;
    }
    memcpy(larger.data, buffer->data, buffer->size);
    wk_release(budget, buffer);
    *buffer = larger;
    return true;
}

void wk_release(wk_budget *budget, wk_buffer *buffer)
{
    if (budget->watch != NULL && buffer->data != NULL) {
        budget->watch(budget->watcher, buffer, false);
    }
    wk_deallocate(budget->allocator, buffer->data, buffer->size);
    budget->used -= buffer->size;
    *buffer = (wk_buffer){0};
}

void wk_release_all(wk_budget *budget, wk_buffer *const *buffers)
{
    for (; *buffers != NULL; buffers++) {
        wk_release(budget, *buffers);
    }
}

void *wk_arena_take(wk_arena *arena, size_t size)
{
    size = rounded_up(size, alignof(max_align_t));
    struct wk_arena_page *page = arena->last;
    if (page == NULL || page->used + size > page->size) {
        size_t page_size = size > ARENA_PAGE_BYTES ? size : ARENA_PAGE_BYTES;
        page = wk_allocate(arena->allocator, sizeof *page + page_size);
        if (page == NULL) {
            return NULL;
        }
        page->previous = arena->last;
        page->size = page_size;
        arena->last = page;
    }
    page->used += size;
    return (char *)page->data + page->used - size;
}

void *wk_arena_copy(wk_arena *arena, const void *bytes, size_t size)
{
    void *copy = wk_arena_take(arena, size);
    return copy != NULL && size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *wk_arena_text(wk_arena *arena, const char *text, size_t length)
{
    char *copy = wk_arena_take(arena, length + 1);
    if (copy != NULL) {
        memcpy(copy, text, length);
    }
    return copy;
}

void wk_arena_free(wk_arena *arena)
{
    while (arena->last != NULL) {
        struct wk_arena_page *page = arena->last;
        arena->last = page->previous;
        wk_deallocate(arena->allocator, page, sizeof *page + page->size);
    }
}
