#include "engine.h"

#include <SDL.h>
#include <math.h>

#define NEAREST 0.1f
#define FARTHEST 200.0f

static SDL_Window *window;
static GLuint frames[2], colors, depths[2]; /* the second frame holds the copy of the depth */

static GLuint attach(GLenum place, GLenum format)
{
    GLuint name = 0;
    bind_new_texture(&name, GL_TEXTURE_2D, 1);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, WIDTH, HEIGHT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, place, GL_TEXTURE_2D, name, 0);
    return name;
}

bool open_window(const char *title)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    window = SDL_CreateWindow(title, 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (window == NULL || SDL_GL_CreateContext(window) == NULL) {
        return false;
    }
    SDL_GL_SetSwapInterval(1);
    glGenFramebuffers(2, frames);
    for (int index = 1; index >= 0; index--) {
        glBindFramebuffer(GL_FRAMEBUFFER, frames[index]);
        depths[index] = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    }
    colors = attach(GL_COLOR_ATTACHMENT0, GL_RGBA16F);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return true;
}

void begin_frame(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, frames[0]);
    glEnable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glDepthMask(true);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static bool save_picture(const char *path)
{
    static Uint32 pixels[HEIGHT][WIDTH];
    for (int row = 0; row < HEIGHT; row++) {
        glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels[row]);
    }
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormatFrom(pixels, WIDTH, HEIGHT, 32, 4 * WIDTH, SDL_PIXELFORMAT_RGBA32);
    const bool saved = SDL_SaveBMP(picture, path) == 0;
    SDL_FreeSurface(picture);
    return saved;
}

bool end_frame(GLuint tone_map, const char *path)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(0);
    glUseProgram(tone_map);
    glBindTexture(GL_TEXTURE_2D, colors);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    const bool saved = path == NULL || save_picture(path);
    SDL_GL_SwapWindow(window);
    return saved && (glGetError() == GL_NO_ERROR || SDL_SetError("OpenGL refused a call") == 0);
}

void close_window(void)
{
    SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
    SDL_DestroyWindow(window);
    SDL_Quit();
}

void copy_depth(void)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frames[1]);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frames[0]);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, depths[1]);
    glActiveTexture(GL_TEXTURE0);
}

void find_view_projection(const float eye[3], const float forward[3], float fov, float matrix[16])
{
    const float level = hypotf(forward[0], forward[2]);
    const float zoom = 1 / tanf(fov * 3.14159265f / 360);
    const float right[3] = {-forward[2] / level, 0, forward[0] / level};
    const float up[3] = {-forward[1] * right[2], level, forward[1] * right[0]};
    const float *const rows[4] = {right, up, forward, forward};
    const float scales[4] = {zoom * HEIGHT / WIDTH, zoom, (FARTHEST + NEAREST) / (FARTHEST - NEAREST), 1};
    for (int row = 0; row < 4; row++) {
        matrix[12 + row] = row == 2 ? -2 * FARTHEST * NEAREST / (FARTHEST - NEAREST) : 0;
        for (int axis = 0; axis < 3; axis++) {
            matrix[4 * axis + row] = scales[row] * rows[row][axis];
            matrix[12 + row] -= matrix[4 * axis + row] * eye[axis];
        }
    }
}

GLuint link_program(const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        const GLuint shader = glCreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 2, (const char *[]){"#version 300 es\n", stage == 0 ? vertex : fragment}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

bool bind_new_texture(GLuint *name, GLenum target, int levels)
{
    const bool made = *name == 0;
    glGenTextures(made ? 1 : 0, name);
    glBindTexture(target, *name);
    if (made) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, levels - 1);
    }
    return made;
}

mesh new_mesh(const int *floats)
{
    mesh made = {0};
    glGenVertexArrays(1, &made.layout);
    glGenBuffers(2, made.buffers);
    glBindVertexArray(made.layout);
    glBindBuffer(GL_ARRAY_BUFFER, made.buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, made.buffers[1]);
    for (int index = 0; floats[index] > 0; index++) {
        made.vertex_bytes += floats[index] * (int)sizeof(float);
    }
    for (size_t index = 0, offset = 0; floats[index] > 0; offset += (size_t)floats[index++] * sizeof(float)) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset so
        glVertexAttribPointer((GLuint)index, floats[index], GL_FLOAT, false, made.vertex_bytes, (const void *)offset);
        glEnableVertexAttribArray((GLuint)index);
    }
    return made;
}

void fill_mesh(mesh own, const void *vertices, int vertex_count, const GLuint *indices, int index_count)
{
    glBindVertexArray(own.layout);
    glBindBuffer(GL_ARRAY_BUFFER, own.buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_count * own.vertex_bytes, vertices, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, index_count * (GLsizeiptr)sizeof *indices, indices, GL_STREAM_DRAW);
}

void draw_triangles(int first_index, int index_count)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, (const void *)((size_t)first_index * sizeof(GLuint)));
}
