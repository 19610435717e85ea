/* The materials, weights, colours and UVs of a rig's vertices, in the order in which they are baked. */
#include "io/mesh/rig.h"

#include <stdlib.h>
#include <string.h>

/* Which of what is wanted some primitive has, and the names that there are. */
typedef struct findings {
    bool material, weight, colors, uvs;
    char materials[400], bones[400];
} findings;

static void note_name(char names[400], const char *name)
{
    char quoted[48];
    snprintf(quoted, sizeof quoted, " \"%.40s\"", name);
    if (strstr(names, quoted) == NULL) {
        snprintf(names + strlen(names), 400 - strlen(names), "%s", quoted);
    }
}

static void weigh(const wick_paint *paint, const wk_rig *rig, const wk_primitive *own, float *weights, findings *found)
{
    for (int vertex = 0; vertex < own->vertex_count; vertex++) {
        weights[vertex] = paint->weight == NULL ? 1 : own->attribute != NULL ? own->attribute[vertex] : 0;
    }
    found->weight |= own->attribute != NULL;
    for (int bone = 0; bone < own->bone_count && paint->weight != NULL && own->attribute == NULL; bone++) {
        const char *name = rig->joints[own->bones[bone].joint].name;
        note_name(found->bones, name);
        if (strcmp(name, paint->weight) == 0) {
            found->weight = true;
            for (const wk_influence *pull = own->influences; pull < own->influences + own->influence_count; pull++) {
                weights[pull->vertex] += pull->bone == bone ? pull->weight : 0;
            }
        }
    }
    const bool fits = paint->material == NULL || (own->material != NULL && strcmp(own->material, paint->material) == 0);
    found->material |= fits;
    if (own->material != NULL) {
        note_name(found->materials, own->material);
    }
    memset(weights, 0, fits ? 0 : (size_t)own->vertex_count * sizeof *weights);
}

static void copy_attributes(const wk_primitive *own, float (*colors)[4], float (*uvs)[2], findings *found)
{
    for (int vertex = 0; vertex < own->vertex_count && own->colors != NULL; vertex++) {
        colors[vertex][3] = 1;
        memcpy(colors[vertex], own->colors + (ptrdiff_t)vertex * own->color_width,
               (size_t)own->color_width * sizeof(float));
    }
    if (own->uvs != NULL) {
        memcpy(uvs, own->uvs, (size_t)own->vertex_count * sizeof *uvs);
    }
    found->colors |= own->colors != NULL;
    found->uvs |= own->uvs != NULL;
}

static wick_status check_findings(const wk_mesh_file *file, const findings *found)
{
    const wick_paint *paint = file->paint;
    if (!found->material) {
        return WK_CANNOT_READ(file, "no material is named \"%.60s\"; it holds%s", paint->material,
                              *found->materials != 0 ? found->materials : " none");
    }
    if (paint->weight != NULL && !found->weight) {
        return WK_CANNOT_READ(file, "no bone or attribute is named \"%.60s\"; its bones are%s", paint->weight,
                              *found->bones != 0 ? found->bones : " none");
    }
    if ((paint->with_colors && !found->colors) || (paint->with_uvs && !found->uvs)) {
        return WK_CANNOT_READ(file, "its mesh has no %s; export them with it",
                              paint->with_colors && !found->colors ? "vertex colours" : "UVs");
    }
    return WICK_OK;
}

wick_status wk_bake_paint(const wk_mesh_file *file, const wk_rig *rig, wick_asset *asset)
{
    const wick_paint *paint = file->paint;
    if (paint->material == NULL && paint->weight == NULL && !paint->with_colors && !paint->with_uvs) {
        return WICK_OK;
    }
    const size_t count = (size_t)asset->mesh.vertex_count;
    float *weights = calloc(count, sizeof(float[1 + 4 + 2]));
    if (weights == NULL) {
        return WK_NO_MEMORY(file->error);
    }
    float(*colors)[4] = (float(*)[4])(weights + count);
    float(*uvs)[2] = (float(*)[2])(colors + count);
    asset->paint.weights = weights;
    asset->paint.colors = *colors;
    asset->paint.uvs = *uvs;
    findings found = {0};
    ptrdiff_t first = 0;
    for (const wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        for (int index = 0; index < joint->primitive_count && joint->chosen; index++) {
            weigh(paint, rig, &joint->primitives[index], weights + first, &found);
            copy_attributes(&joint->primitives[index], colors + first, uvs + first, &found);
            first += joint->primitives[index].vertex_count;
        }
    }
    return check_findings(file, &found);
}
