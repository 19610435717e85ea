/* For each record that a pass reads, where its pointers lead on the device. Arrays stay in their buffers' twins, and
 * small records are staged with the job. Pointers that no pass follows are left as they are. */
#include "gpu/jobs.h"

#include "base/error.h"
#include "passes/birth_jobs.h"
#include "passes/figure_jobs.h"
#include "passes/photon_jobs.h"
#include "passes/tile_jobs.h"
#include "scene/parameters.h"

#define TWIN(pointer) (pointer) = wk_twin_of(remote, pointer)
#define STAGE(pointer, count, type) (pointer) = wk_send_along(remote, pointer, sizeof(type), count, carry_##type)
#define STAGE_PLAIN(pointer, count) (pointer) = wk_send_along(remote, pointer, sizeof *(pointer), count, NULL)

/* Begins the function that changes the pointers in `it`. */
#define CARRIER(type) \
    static void change_##type(wk_remote *remote, type *it); \
    static void carry_##type(wk_remote *remote, void *copy) \
    { \
        change_##type(remote, copy); \
    } \
    static void change_##type(wk_remote *remote, type *it)

CARRIER(wk_value)
{
    TWIN(it->keys);
    TWIN(it->lines);
}

CARRIER(wk_amount)
{
    carry_wk_value(remote, &it->share);
}

/* By the table of keys, so that a new key needs nothing here. Lists of sections are left to the caller. */
static void carry_section(wk_remote *remote, char *copy, const wk_section *section)
{
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        const wk_parameter *first = section->rows;
        while (first->offset != row->offset || first->type != row->type) {
            first++;
        }
        wk_list *list = (wk_list *)(copy + row->offset);
        if (first != row) {
            continue;
        }
        if (row->type == WK_VALUE || row->type == WK_COLOR) {
            carry_wk_value(remote, copy + row->offset);
        } else if (row->type == WK_SECTION) {
            carry_section(remote, copy + row->offset, row->section);
        } else if (row->type == WK_AMOUNTS) {
            STAGE(list->items, list->count, wk_amount);
        } else if (row->type == WK_CORNERS) {
            TWIN(list->items);
        }
    }
}

static const wk_section *listed_in(const wk_section *section, size_t offset)
{
    const wk_parameter *row = section->rows;
    while (row->offset != offset) {
        row++;
    }
    return row->section;
}

#define SYSTEM_SECTION listed_in(&wk_scene_section, offsetof(wick_scene, particles))

CARRIER(wk_mesh)
{
    TWIN(it->triangles);
    TWIN(it->vertices);
    TWIN(it->normals);
    TWIN(it->branches);
    TWIN(it->boxes);
    TWIN(it->speeds);
    TWIN(it->times);
    TWIN(it->areas);
    TWIN(it->inner);
}

CARRIER(wk_texture)
{
    for (int level = 0; level < it->level_count; level++) {
        TWIN(it->levels[level]);
    }
}

CARRIER(wk_solid)
{
    carry_section(remote, (char *)it, listed_in(&wk_scene_section, offsetof(wick_scene, solids)));
}

CARRIER(wk_system)
{
    carry_section(remote, (char *)it, SYSTEM_SECTION);
    carry_wk_texture(remote, &it->draw.image);
    STAGE(it->body.shape.mesh, 1, wk_mesh);
}

CARRIER(wk_force_settings)
{
    carry_section(remote, (char *)it, listed_in(SYSTEM_SECTION, offsetof(wk_system, forces)));
    TWIN(it->field.values);
}

CARRIER(wick_scene)
{
    STAGE(it->solids.items, it->solids.count, wk_solid);
}

CARRIER(wk_take)
{
    STAGE(it->scene, 1, wick_scene);
}

CARRIER(wk_shape)
{
    TWIN(it->corners);
    TWIN(it->mesh.branches);
    TWIN(it->mesh.triangles);
    TWIN(it->mesh.boxes);
    TWIN(it->mesh.vertices);
    TWIN(it->mesh.normals);
}

/* These start with what holds their pointers. */
#define carry_wk_obstacle carry_wk_shape
#define carry_wk_trajectory carry_wk_shape
#define carry_wk_segment carry_wk_shape
#define carry_wk_surface carry_wk_shape
#define carry_wk_emplacement carry_wk_shape
#define carry_wk_gas_force carry_wk_placed_force
_Static_assert(offsetof(wk_obstacle, shape) + offsetof(wk_surface, shape) + offsetof(wk_emplacement, shape) +
                       offsetof(wk_trajectory, shape) + offsetof(wk_segment, shape) + offsetof(wk_gas_force, placed) ==
                   0,
               "they are carried as that");

CARRIER(wk_placed_force)
{
    STAGE(it->settings, 1, wk_force_settings);
}

CARRIER(wk_grid)
{
    TWIN(it->tiles);
    TWIN(it->order);
    TWIN(it->voxels);
    TWIN(it->map);
}

CARRIER(wk_emitter)
{
    STAGE(it->poses, it->pose_count, wk_shape);
}

CARRIER(wk_step)
{
    STAGE(it->grid, 1, wk_grid);
    STAGE(it->emitters, it->emitter_count, wk_emitter);
    STAGE(it->obstacles, it->obstacle_count, wk_obstacle);
    STAGE(it->forces, it->force_count, wk_gas_force);
    STAGE_PLAIN(it->poses_by_place.table, it->poses_by_place.length);
    STAGE_PLAIN(it->obstacles_by_place.table, it->obstacles_by_place.length);
    TWIN(it->feeds);
    TWIN(it->sums);
    TWIN(it->census);
}

CARRIER(wk_claim)
{
    STAGE(it->shape, 1, wk_shape);
}

CARRIER(wk_retiling)
{
    STAGE(it->step, 1, wk_step);
    STAGE(it->grid, 1, wk_grid);
    STAGE(it->finer, 1, wk_grid);
    STAGE(it->claims, it->claim_count, wk_claim);
    TWIN(it->ledger);
    TWIN(it->counts);
    TWIN(it->free);
}

CARRIER(wk_shipment)
{
    STAGE(it->grid, 1, wk_grid);
    TWIN(it->parcels);
}

CARRIER(wk_venting)
{
    STAGE(it->step, 1, wk_step);
    carry_wk_shape(remote, &it->shape);
    TWIN(it->vents);
    TWIN(it->left);
}

CARRIER(wk_spread)
{
    STAGE(it->step, 1, wk_step);
}

CARRIER(wk_flooding)
{
    STAGE(it->grid, 1, wk_grid);
    TWIN(it->lists);
}

CARRIER(wk_sweep)
{
    STAGE(it->level, wk_max(it->depth, 1), wk_grid);
    STAGE(it->other, 1, wk_grid);
    TWIN(it->sums);
    TWIN(it->progress);
}

CARRIER(wk_swarm)
{
    TWIN(it->blocks);
}

CARRIER(wk_tick)
{
    STAGE(it->air.grid, 1, wk_grid);
}

CARRIER(wk_packing)
{
    STAGE(it->swarm, 1, wk_swarm);
    TWIN(it->before);
    TWIN(it->to);
}

CARRIER(wk_weighing)
{
    STAGE(it->grid, 1, wk_grid);
    TWIN(it->weights);
}

CARRIER(wk_tracing)
{
    STAGE(it->tick, 1, wk_tick);
    STAGE(it->system, 1, wk_system);
    STAGE(it->swarm, 1, wk_swarm);
    TWIN(it->before);
    TWIN(it->feeds);
}

CARRIER(wk_delivery)
{
    STAGE(it->bearing.take, 1, wk_take);
    STAGE(it->bearing.tick, 1, wk_tick);
    STAGE(it->bearing.system, 1, wk_system);
    STAGE(it->bearing.swarm, 1, wk_swarm);
    STAGE(it->bearing.parents, 1, wk_swarm);
    STAGE(it->bearing.fixed, 1, wk_emplacement);
    TWIN(it->bearing.weights);
    TWIN(it->before);
}

typedef wk_swarm *swarm_pointer;

CARRIER(swarm_pointer)
{
    STAGE(*it, 1, wk_swarm);
}

CARRIER(wk_stride)
{
    STAGE(it->forces, it->substeps * it->system->forces.count, wk_placed_force);
    STAGE(it->system, 1, wk_system);
    STAGE(it->swarms, 1, swarm_pointer);
    STAGE(it->solids, it->solid_count, wk_trajectory);
    STAGE(it->segments, it->segment_count, wk_segment);
    STAGE(it->air.grid, 1, wk_grid);
    STAGE_PLAIN(it->camera, 1);
    TWIN(it->odd);
}

CARRIER(wk_retracing)
{
    carry_wk_stride(remote, &it->stride);
    STAGE(it->system, 1, wk_system);
    STAGE(it->swarm, 1, wk_swarm);
}

CARRIER(wk_jump)
{
    STAGE(it->swarm, 1, wk_swarm);
}

CARRIER(wk_sitting)
{
    STAGE(it->system, 1, wk_system);
    STAGE(it->swarm, 1, wk_swarm);
    TWIN(it->particles);
    TWIN(it->traits);
}

CARRIER(wk_medium)
{
    STAGE(it->grid, 1, wk_grid);
    TWIN(it->bricks);
    TWIN(it->nearby);
    TWIN(it->blocks);
    TWIN(it->pages);
    TWIN(it->glow);
    TWIN(it->sweep.cells);
    for (int channel = 0; channel < WK_BRICK_CHANNELS; channel++) {
        TWIN(it->channels[channel]);
    }
}

CARRIER(wk_averaging)
{
    TWIN(it->values);
    TWIN(it->sums);
}

CARRIER(wk_shot)
{
    carry_wk_medium(remote, &it->medium);
    STAGE(it->media, it->media_count, wk_medium);
    STAGE(it->surfaces, it->surface_count, wk_surface);
    STAGE_PLAIN(it->lamps, it->lamp_count);
    TWIN(it->bvh);
    TWIN(it->shadow_maps);
    for (int kind = 0; kind < WK_SENDER_KINDS; kind++) {
        TWIN(it->clusters[kind].nodes);
    }
    for (int layer = 0; layer < WK_LAYER_KINDS; layer++) {
        TWIN(it->layers[layer]);
    }
    TWIN(it->shade.cells);
    TWIN(it->fluence.cells);
    TWIN(it->fluence.walled);
    TWIN(it->on_solids);
    TWIN(it->in_haze);
    TWIN(it->linear);
    TWIN(it->faces);
    TWIN(it->distances);
    TWIN(it->edges);
    TWIN(it->plate);
    TWIN(it->halo);
    TWIN(it->display);
}

CARRIER(wk_shadowing)
{
    STAGE(it->shot, 1, wk_shot);
}

CARRIER(wk_shading)
{
    TWIN(it->particles);
    TWIN(it->crowds);
    TWIN(it->shade.cells);
}

CARRIER(wk_linking)
{
    TWIN(it->traits);
    TWIN(it->entries);
    TWIN(it->links);
}

CARRIER(wk_bricking)
{
    STAGE(it->shot, 1, wk_shot);
    TWIN(it->places);
    TWIN(it->answers);
}

CARRIER(wk_sending)
{
    STAGE(it->shot, 1, wk_shot);
    TWIN(it->photons);
    TWIN(it->shares);
    TWIN(it->columns);
    TWIN(it->particles);
}

CARRIER(wk_volley)
{
    STAGE(it->shot, 1, wk_shot);
    TWIN(it->photons);
    TWIN(it->stored);
    TWIN(it->tallies);
    TWIN(it->places);
    TWIN(it->next_photons);
    TWIN(it->kept);
    TWIN(it->answers);
}

CARRIER(wk_smoothing)
{
    STAGE(it->shot, 1, wk_shot);
    TWIN(it->tallies);
}

CARRIER(wk_building)
{
    TWIN(it->photons);
    TWIN(it->keys);
    TWIN(it->entries);
    TWIN(it->twigs);
    TWIN(it->opened);
    TWIN(it->nodes);
}

CARRIER(wk_gathering)
{
    STAGE(it->shot, 1, wk_shot);
    TWIN(it->work);
}

CARRIER(wk_lighting)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->system, 1, wk_system);
    TWIN(it->particles);
    TWIN(it->traits);
    TWIN(it->received);
}

CARRIER(wk_outlining)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->system, 1, wk_system);
    STAGE(it->puffs, 1, wk_texture);
    TWIN(it->particles);
    TWIN(it->traits);
    TWIN(it->links);
    TWIN(it->received);
    TWIN(it->figures);
}

CARRIER(wk_filing)
{
    TWIN(it->figures);
    TWIN(it->entries);
    TWIN(it->places);
    TWIN(it->pairs);
    TWIN(it->starts);
    TWIN(it->lists);
}

CARRIER(wk_drawing)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->systems, it->system_count, wk_system);
    STAGE(it->puffs, 1, wk_texture);
    TWIN(it->figures);
    TWIN(it->starts);
    TWIN(it->lists);
}

CARRIER(wk_dotting)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->system, 1, wk_system);
    STAGE(it->swarm, 1, wk_swarm);
}

CARRIER(wk_blooming)
{
    TWIN(it->from.rgb);
    TWIN(it->to.rgb);
}

CARRIER(wk_adding)
{
    TWIN(it->amounts);
    TWIN(it->starts);
}

CARRIER(wk_sorting)
{
    TWIN(it->from);
    TWIN(it->to);
    TWIN(it->counts);
}

#define carry_wk_copying NULL

#define ON_DEVICE(name, job, file) {#name, #job, file, sizeof(job), carry_##job},
#define ON_CPU(name, job, file) {#name, #job, file, 0, NULL},
const wk_pass_plan wk_pass_plans[WK_PASS_COUNT] = {WK_EACH_PASS(ON_DEVICE, ON_CPU, ON_DEVICE)};

void wk_write_layout_checks(wk_text *out)
{
#define CHECK(header, type) \
    wk_write(out, \
             "#ifdef WK_" #header "_H\n_Static_assert(sizeof(" #type ") == %zu, \"the host's layout\");\n#endif\n", \
             sizeof(type))
    CHECK(SCENE_SCENE, wick_scene);
    CHECK(SCENE_SCENE, wk_system);
    CHECK(SCENE_SCENE, wk_solid);
    CHECK(SCENE_SCENE, wk_force_settings);
    CHECK(SCENE_SCENE, wk_mesh);
    CHECK(SCENE_SCENE, wick_particle);
    CHECK(GRID_TILES, wk_grid);
    CHECK(GRID_GAS, wk_gas_notes);
    CHECK(GRID_SWARM, wk_swarm);
    CHECK(GRID_SWARM, wk_block);
    CHECK(PASSES_RENDER_JOBS, wk_shot);
    CHECK(PASSES_FIGURE_JOBS, wk_figure);
}
