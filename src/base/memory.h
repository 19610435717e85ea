/* Memory that is counted against a limit, and arenas for things that are freed together. */
#ifndef WK_BASE_MEMORY_H
#define WK_BASE_MEMORY_H

#include "wick/core.h"

#define WK_CACHE_LINE 64

/* Buffers of this size and more ask for huge pages: a pass touches a little of every tile, and so of every page. */
#define WK_HUGE_PAGE ((size_t)2 << 20)

typedef struct wk_budget {
    size_t used, peak;
    size_t limit; /* 0: none */
} wk_budget;

/* Starts zeroed. Its data is aligned to a cache line. */
typedef struct wk_buffer {
    void *data;
    size_t size;
} wk_buffer;

bool wk_budget_allows(const wk_budget *budget, size_t more);

/* Both make room for `size` bytes, with some to spare when the buffer had been too small, so that a warm effect
 * allocates nothing. Only the second keeps the contents. */
bool wk_reserve(wk_budget *budget, wk_buffer *buffer, size_t size);
bool wk_grow(wk_budget *budget, wk_buffer *buffer, size_t size);
void wk_release(wk_budget *budget, wk_buffer *buffer);

/* Starts zeroed. */
typedef struct wk_arena {
    struct wk_arena_page *last;
} wk_arena;

/* Zeroed memory, or NULL. */
void *wk_arena_take(wk_arena *arena, size_t size);
char *wk_arena_text(wk_arena *arena, const char *text, size_t length);
void wk_arena_free(wk_arena *arena);

#endif
