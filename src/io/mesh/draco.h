/* A mesh compressed by Draco. */
#ifndef WK_IO_MESH_DRACO_H
#define WK_IO_MESH_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

struct wk_draco;

/* NULL if it is damaged. */
struct wk_draco *wk_open_draco(const uint8_t *bytes, size_t size, size_t *vertex_count, size_t *triangle_count);
void wk_close_draco(struct wk_draco *mesh);

void wk_draco_triangles(const struct wk_draco *mesh, int32_t *out);

/* The components of an attribute; 0 if there is none of that id. Writes them, unless `out` is NULL. */
int wk_draco_attribute(const struct wk_draco *mesh, uint32_t id, float *out);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
