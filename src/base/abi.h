/* The host's structs that start with their size, which is that of the headers that it was built against. */
#ifndef WK_BASE_ABI_H
#define WK_BASE_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define WK_HAS_FIELD(given, field) \
    ((given)->size >= offsetof(__typeof__(*(given)), field) + sizeof(__typeof__((given)->field)))

/* Copies the fields that both have room for. Each keeps its own size. */
static inline bool wk_copy_fields(void *to, const void *from)
{
    const size_t *to_size = (const size_t *)to;
    const size_t *from_size = (const size_t *)from;
    memcpy((size_t *)to + 1, from_size + 1, (*from_size < *to_size ? *from_size : *to_size) - sizeof(size_t));
    return true;
}

/* `copy` is {.size = sizeof copy}, so the fields that `given` lacks stay 0. False if `given` is NULL, or ends before
 * `last`: the struct's last field in the release that brought it. */
#define WK_READ_SIZED(copy, given, last) ((given) != NULL && WK_HAS_FIELD(given, last) && wk_copy_fields(copy, given))

#endif
