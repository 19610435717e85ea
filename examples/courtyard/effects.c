/* All that OpenGL ES 3 needs in order to draw Wick's effects. */
#include "effects.h"

#include <string.h>

bool load_effects(effect_set *set, const char *yaml, int count, double milliseconds, wick_error *error)
{
    const wick_scene_text text = {sizeof text, .text = yaml, .length = strlen(yaml)};
    const wick_fire_budget budget = {sizeof budget, .milliseconds = milliseconds};
    const wick_effect_options options = {sizeof options, .axes = WICK_Y_UP};
    bool ready = wick_scene_read_live(&text, &budget, &set->scene, error) == WICK_OK &&
                 wick_batcher_create(set->scene, NULL, &set->batcher, error) == WICK_OK;
    while (ready && set->count < count) {
        ready = wick_effect_create(set->scene, &options, &set->effects[set->count++], error) == WICK_OK;
    }
    set->programs[0] = link_program(wick_shader("batch.vert"), wick_shader("batch.frag"));
    set->programs[1] = link_program(wick_shader("batch.vert"), wick_shader("volume.frag"));
    set->mesh = new_mesh((const int[]){3, 2, 4, 1, 0}); /* the floats of a wick_vertex's fields */
    return ready;
}

static void bind_texture(GLuint *name, const wick_texture *own)
{
    const int *sides = own->sides;
    if (bind_new_texture(name, own->id < 0 ? GL_TEXTURE_3D : GL_TEXTURE_2D, own->levels) && own->id >= 0) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, sides[0], sides[1], 0, GL_RGBA, GL_HALF_FLOAT, own->texels);
        glGenerateMipmap(GL_TEXTURE_2D);
    } else if (own->id < 0) {
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA16F, sides[0], sides[1], sides[2], 0, GL_RGBA, GL_HALF_FLOAT,
                     own->texels);
    }
}

void draw_effects(effect_set *set, const wick_drawing *drawing, const float view_projection[16])
{
    fill_mesh(set->mesh, drawing->vertices, drawing->vertex_count, drawing->indices, drawing->index_count);
    for (int index = 0; index < drawing->batch_count; index++) {
        const wick_batch *batch = WICK_ELEMENT(const wick_batch, drawing->batches, drawing->batch_stride, index);
        const GLuint program = set->programs[batch->blend == WICK_BLEND_VOLUME];
        glUseProgram(program);
        glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, false, view_projection);
        glUniformMatrix4fv(glGetUniformLocation(program, "to_voxels"), 1, false, batch->to_voxels);
        glUniform1i(glGetUniformLocation(program, "solids"), 1);
        glDepthMask(batch->blend == WICK_BLEND_OPAQUE);
        glDepthFunc(batch->blend == WICK_BLEND_VOLUME ? GL_ALWAYS : GL_LESS);
        bind_texture(&set->textures[1 + batch->texture.id], &batch->texture);
        draw_triangles(batch->first_index, batch->index_count);
        set->fire = batch->blend == WICK_BLEND_VOLUME ? *batch : set->fire;
    }
}
