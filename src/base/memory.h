/* Memory that is counted against a limit, and arenas for things that are freed together. */
#ifndef WK_BASE_MEMORY_H
#define WK_BASE_MEMORY_H

#include "base/dialect.h"

#if !WK_ON_DEVICE
#include "wick/core.h"
#endif

#define WK_CACHE_LINE 64

/* Buffers of this size and more ask for huge pages: a kernel touches a little of every tile, and so of every page. */
#define WK_HUGE_PAGE ((size_t)2 << 20)

/* Starts zeroed. Its data is aligned to a cache line. */
typedef struct wk_buffer {
    GLOBAL void *data;
    size_t size;
} wk_buffer;

typedef GLOBAL struct wk_budget wk_budget;

/* Starts zeroed. */
typedef struct wk_arena {
    GLOBAL struct wk_arena_page *last;
    const wick_allocator *allocator;
} wk_arena;

#if !WK_ON_DEVICE
struct wk_budget {
    size_t used, peak;
    size_t limit; /* 0: none */
    const wick_allocator *allocator;
    void (*watch)(void *watcher, const wk_buffer *buffer, bool made); /* hears of each buffer's making and end */
    void *watcher;
};

struct wk_arena_page {
    struct wk_arena_page *previous;
    size_t used, size;
    max_align_t data[];
};

/* Uncounted, zeroed, and aligned to a cache line; or NULL. */
void *wk_allocate(const wick_allocator *allocator, size_t size);
void wk_deallocate(const wick_allocator *allocator, void *memory, size_t size);

bool wk_budget_allows(const wk_budget *budget, size_t more);

/* Both make room for `size` bytes, with some to spare when the buffer had been too small, so that a warm effect
 * allocates nothing. Only the second keeps the contents. */
bool wk_reserve(wk_budget *budget, wk_buffer *buffer, size_t size);
bool wk_grow(wk_budget *budget, wk_buffer *buffer, size_t size);
void wk_release(wk_budget *budget, wk_buffer *buffer);

/* Takes pointers to the buffers. */
#define WK_RELEASE_ALL(budget, ...) wk_release_all(budget, (wk_buffer *[]){__VA_ARGS__, NULL})
void wk_release_all(wk_budget *budget, wk_buffer *const *buffers);

/* Zeroed memory, or NULL. */
void *wk_arena_take(wk_arena *arena, size_t size);
void *wk_arena_copy(wk_arena *arena, const void *bytes, size_t size);
char *wk_arena_text(wk_arena *arena, const char *text, size_t length);
void wk_arena_free(wk_arena *arena);
#endif

#endif
