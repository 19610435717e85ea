/* What any engine has, on SDL 2 and OpenGL ES 3. It knows nothing of Wick. */
#ifndef COURTYARD_ENGINE_H
#define COURTYARD_ENGINE_H

#include <GLES3/gl3.h>
#include <stdbool.h>

enum { WIDTH = 800, HEIGHT = 500 };

/* Frames are drawn in linear light, with premultiplied blending. The second call shows one through a program, and
 * saves it as a BMP file unless the path is NULL. */
bool open_window(const char *title);
void begin_frame(void);
bool end_frame(GLuint tone_map, const char *path);
void close_window(void);

/* To the texture unit 1. */
void copy_depth(void);

/* By columns, with y up; `fov` is vertical, in degrees. */
void find_view_projection(const float eye[3], const float forward[3], float fov, float matrix[16]);

GLuint link_program(const char *vertex, const char *fragment);

/* Binds a texture, and returns true if it had to be made first. */
bool bind_new_texture(GLuint *name, GLenum target, int levels);

typedef struct mesh {
    GLuint layout, buffers[2];
    int vertex_bytes;
} mesh;

/* A vertex has attributes of so many floats, up to a 0. Filling a mesh binds it too. */
mesh new_mesh(const int *floats);
void fill_mesh(mesh own, const void *vertices, int vertex_count, const GLuint *indices, int index_count);
void draw_triangles(int first_index, int index_count);

#endif
