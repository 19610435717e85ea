/* For each record that a kernel reads, where its pointers lead on the device. Arrays stay in their device buffers, and
 * small records are staged with the arguments. Pointers that no kernel follows are left as they are. */
#include "compute/kernel_info.h"

#include "base/error.h"
#include "effect/kernels/kernel_list.h"
#include "fluid/tiling/args.h"
#include "light/photons/args.h"
#include "particles/birth/args.h"
#include "render/raster/args.h"
#include "scene/parameters.h"

#define BIND(pointer) (pointer) = wk_device_pointer(stream, pointer)
#define STAGE(pointer, count, type) (pointer) = wk_stage_records(stream, pointer, sizeof(type), count, bind_##type)
#define STAGE_PLAIN(pointer, count) (pointer) = wk_stage_records(stream, pointer, sizeof *(pointer), count, NULL)

/* Begins the function that changes the pointers in `it`. */
#define BINDING(type) \
    static void bind_fields_of_##type(wk_stream *stream, type *it); \
    static void bind_##type(wk_stream *stream, void *copy) \
    { \
        bind_fields_of_##type(stream, copy); \
    } \
    static void bind_fields_of_##type(wk_stream *stream, type *it)

BINDING(wk_value)
{
    BIND(it->keys);
    BIND(it->lines);
}

BINDING(wk_amount)
{
    bind_wk_value(stream, &it->share);
}

/* By the table of keys, so that a new key needs nothing here. Lists of sections are left to the caller. */
static void bind_section(wk_stream *stream, char *copy, const wk_section *section)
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
            bind_wk_value(stream, copy + row->offset);
        } else if (row->type == WK_SECTION) {
            bind_section(stream, copy + row->offset, row->section);
        } else if (row->type == WK_AMOUNTS) {
            STAGE(list->items, list->count, wk_amount);
        } else if (row->type == WK_CORNERS) {
            BIND(list->items);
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

BINDING(wk_mesh)
{
    BIND(it->triangles);
    BIND(it->vertices);
    BIND(it->normals);
    BIND(it->nodes);
    BIND(it->boxes);
    BIND(it->speeds);
    BIND(it->times);
    BIND(it->areas);
    BIND(it->inner);
}

BINDING(wk_texture)
{
    for (int level = 0; level < it->level_count; level++) {
        BIND(it->levels[level]);
    }
}

BINDING(wk_solid)
{
    bind_section(stream, (char *)it, listed_in(&wk_scene_section, offsetof(wick_scene, solids)));
}

BINDING(wk_system)
{
    bind_section(stream, (char *)it, SYSTEM_SECTION);
    bind_wk_texture(stream, &it->draw.image);
    STAGE(it->body.shape.mesh, 1, wk_mesh);
}

BINDING(wk_force_settings)
{
    bind_section(stream, (char *)it, listed_in(SYSTEM_SECTION, offsetof(wk_system, forces)));
    BIND(it->field.values);
}

BINDING(wick_scene)
{
    STAGE(it->solids.items, it->solids.count, wk_solid);
}

BINDING(wk_instance)
{
    STAGE(it->scene, 1, wick_scene);
}

BINDING(wk_shape)
{
    BIND(it->corners);
    BIND(it->mesh.nodes);
    BIND(it->mesh.triangles);
    BIND(it->mesh.boxes);
    BIND(it->mesh.vertices);
    BIND(it->mesh.normals);
}

/* These start with what holds their pointers. */
#define bind_wk_obstacle bind_wk_shape
#define bind_wk_trajectory bind_wk_shape
#define bind_wk_segment bind_wk_shape
#define bind_wk_surface bind_wk_shape
#define bind_wk_fixed_pose bind_wk_shape
#define bind_wk_gas_force bind_wk_placed_force
_Static_assert(offsetof(wk_obstacle, shape) + offsetof(wk_surface, shape) + offsetof(wk_fixed_pose, shape) +
                       offsetof(wk_trajectory, shape) + offsetof(wk_segment, shape) + offsetof(wk_gas_force, placed) ==
                   0,
               "they are carried as that");

BINDING(wk_placed_force)
{
    STAGE(it->settings, 1, wk_force_settings);
}

BINDING(wk_grid)
{
    BIND(it->tiles);
    BIND(it->order);
    BIND(it->voxels);
    BIND(it->map);
}

BINDING(wk_emitter)
{
    STAGE(it->poses, it->pose_count, wk_shape);
}

BINDING(wk_step)
{
    STAGE(it->grid, 1, wk_grid);
    STAGE(it->emitters, it->emitter_count, wk_emitter);
    STAGE(it->obstacles, it->obstacle_count, wk_obstacle);
    STAGE(it->forces, it->force_count, wk_gas_force);
    STAGE_PLAIN(it->poses_by_place.table, it->poses_by_place.length);
    STAGE_PLAIN(it->obstacles_by_place.table, it->obstacles_by_place.length);
    BIND(it->feeds);
    BIND(it->sums);
    BIND(it->summary);
}

BINDING(wk_tile_request)
{
    STAGE(it->shape, 1, wk_shape);
}

BINDING(wk_retile_args)
{
    STAGE(it->step, 1, wk_step);
    STAGE(it->grid, 1, wk_grid);
    STAGE(it->finer, 1, wk_grid);
    STAGE(it->requests, it->request_count, wk_tile_request);
    BIND(it->counters);
    BIND(it->counts);
    BIND(it->free);
}

BINDING(wk_tile_transfer_args)
{
    STAGE(it->grid, 1, wk_grid);
    BIND(it->packets);
}

BINDING(wk_pyrolysis_args)
{
    STAGE(it->step, 1, wk_step);
    bind_wk_shape(stream, &it->shape);
    BIND(it->vents);
    BIND(it->left);
}

BINDING(wk_diffusion_args)
{
    STAGE(it->step, 1, wk_step);
}

BINDING(wk_flood_fill_args)
{
    STAGE(it->grid, 1, wk_grid);
    BIND(it->lists);
}

BINDING(wk_multigrid_args)
{
    STAGE(it->level, wk_max(it->depth, 1), wk_grid);
    STAGE(it->other, 1, wk_grid);
    BIND(it->sums);
    BIND(it->progress);
}

BINDING(wk_particle_storage)
{
    BIND(it->blocks);
}

BINDING(wk_tick)
{
    STAGE(it->air.grid, 1, wk_grid);
}

BINDING(wk_compaction_args)
{
    STAGE(it->storage, 1, wk_particle_storage);
    BIND(it->before);
    BIND(it->to);
}

BINDING(wk_weigh_tiles_args)
{
    STAGE(it->grid, 1, wk_grid);
    BIND(it->weights);
}

BINDING(wk_feed_args)
{
    STAGE(it->tick, 1, wk_tick);
    STAGE(it->system, 1, wk_system);
    STAGE(it->storage, 1, wk_particle_storage);
    BIND(it->before);
    BIND(it->feeds);
}

BINDING(wk_spawn_args)
{
    STAGE(it->emission.instance, 1, wk_instance);
    STAGE(it->emission.tick, 1, wk_tick);
    STAGE(it->emission.system, 1, wk_system);
    STAGE(it->emission.storage, 1, wk_particle_storage);
    STAGE(it->emission.parents, 1, wk_particle_storage);
    STAGE(it->emission.fixed, 1, wk_fixed_pose);
    BIND(it->emission.weights);
    BIND(it->before);
}

typedef wk_particle_storage *storage_pointer;

BINDING(storage_pointer)
{
    STAGE(*it, 1, wk_particle_storage);
}

BINDING(wk_motion_args)
{
    STAGE(it->forces, it->substeps * it->system->forces.count, wk_placed_force);
    STAGE(it->system, 1, wk_system);
    STAGE(it->storages, 1, storage_pointer);
    STAGE(it->solids, it->solid_count, wk_trajectory);
    STAGE(it->segments, it->segment_count, wk_segment);
    STAGE(it->air.grid, 1, wk_grid);
    STAGE_PLAIN(it->camera, 1);
    BIND(it->slow);
}

BINDING(wk_retrace_args)
{
    bind_wk_motion_args(stream, &it->plan);
    STAGE(it->system, 1, wk_system);
    STAGE(it->storage, 1, wk_particle_storage);
}

BINDING(wk_jump_args)
{
    STAGE(it->storage, 1, wk_particle_storage);
}

BINDING(wk_attribute_args)
{
    STAGE(it->system, 1, wk_system);
    STAGE(it->storage, 1, wk_particle_storage);
    BIND(it->particles);
    BIND(it->traits);
}

BINDING(wk_medium)
{
    STAGE(it->grid, 1, wk_grid);
    BIND(it->bricks);
    BIND(it->nearby);
    BIND(it->blocks);
    BIND(it->pages);
    BIND(it->glow);
    BIND(it->sweep.cells);
    for (int channel = 0; channel < WK_BRICK_CHANNELS; channel++) {
        BIND(it->channels[channel]);
    }
}

BINDING(wk_accumulate_args)
{
    BIND(it->values);
    BIND(it->sums);
}

BINDING(wk_stage)
{
    bind_wk_medium(stream, &it->medium);
    STAGE(it->media, it->media_count, wk_medium);
    STAGE(it->surfaces, it->surface_count, wk_surface);
    STAGE_PLAIN(it->lamps, it->lamp_count);
    BIND(it->bvh);
    BIND(it->shadow_maps);
    for (int kind = 0; kind < WK_EMITTER_KINDS; kind++) {
        BIND(it->clusters[kind].nodes);
    }
    BIND(it->opacity.cells);
    BIND(it->fluence.cells);
    BIND(it->fluence.walled);
}

BINDING(wk_shot)
{
    bind_wk_stage(stream, &it->stage);
    for (int layer = 0; layer < WK_LAYER_KINDS; layer++) {
        BIND(it->layers[layer]);
    }
    BIND(it->on_solids);
    BIND(it->in_haze);
    BIND(it->linear);
    BIND(it->faces);
    BIND(it->distances);
    BIND(it->edges);
    BIND(it->plate);
    BIND(it->halo);
    BIND(it->display);
}

BINDING(wk_shadow_map_args)
{
    STAGE(it->stage, 1, wk_stage);
}

BINDING(wk_splat_args)
{
    BIND(it->particles);
    BIND(it->bounds);
    BIND(it->opacity.cells);
}

BINDING(wk_ribbon_args)
{
    BIND(it->traits);
    BIND(it->entries);
    BIND(it->links);
}

BINDING(wk_brick_index_args)
{
    STAGE(it->stage, 1, wk_stage);
    BIND(it->places);
    BIND(it->answers);
}

BINDING(wk_emit_photons_args)
{
    STAGE(it->stage, 1, wk_stage);
    BIND(it->photons);
    BIND(it->shares);
    BIND(it->columns);
    BIND(it->particles);
}

BINDING(wk_trace_photons_args)
{
    STAGE(it->stage, 1, wk_stage);
    BIND(it->photons);
    BIND(it->stored);
    BIND(it->tallies);
    BIND(it->places);
    BIND(it->next_photons);
    BIND(it->kept);
    BIND(it->answers);
}

BINDING(wk_fluence_args)
{
    STAGE(it->stage, 1, wk_stage);
    BIND(it->tallies);
}

BINDING(wk_cluster_args)
{
    BIND(it->photons);
    BIND(it->keys);
    BIND(it->entries);
    BIND(it->subtrees);
    BIND(it->opened);
    BIND(it->nodes);
}

BINDING(wk_gather_args)
{
    STAGE(it->shot, 1, wk_shot);
    BIND(it->work);
}

BINDING(wk_particle_light_args)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->system, 1, wk_system);
    BIND(it->particles);
    BIND(it->traits);
    BIND(it->received);
}

BINDING(wk_setup_args)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->system, 1, wk_system);
    STAGE(it->puffs, 1, wk_texture);
    BIND(it->particles);
    BIND(it->traits);
    BIND(it->links);
    BIND(it->received);
    BIND(it->primitives);
}

BINDING(wk_binning_args)
{
    BIND(it->primitives);
    BIND(it->entries);
    BIND(it->places);
    BIND(it->pairs);
    BIND(it->starts);
    BIND(it->lists);
}

BINDING(wk_composite_args)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->systems, it->system_count, wk_system);
    STAGE(it->puffs, 1, wk_texture);
    BIND(it->primitives);
    BIND(it->starts);
    BIND(it->lists);
}

BINDING(wk_point_args)
{
    STAGE(it->shot, 1, wk_shot);
    STAGE(it->system, 1, wk_system);
    STAGE(it->storage, 1, wk_particle_storage);
}

BINDING(wk_bloom_args)
{
    BIND(it->from.rgb);
    BIND(it->to.rgb);
}

BINDING(wk_prefix_sum_args)
{
    BIND(it->amounts);
    BIND(it->starts);
}

BINDING(wk_radix_sort_args)
{
    BIND(it->from);
    BIND(it->to);
    BIND(it->counts);
}

#define bind_wk_copy_args NULL

#define ON_DEVICE(name, args, file) {#name, #args, file, sizeof(args), bind_##args},
#define ON_CPU(name, args, file) {#name, #args, file, 0, NULL},
const wk_kernel_info wk_kernel_infos[] = {WK_EACH_KERNEL(ON_DEVICE, ON_CPU, ON_DEVICE)};
const int wk_kernel_count = WK_COUNT(wk_kernel_infos);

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
    CHECK(GRID_CHANNELS, wk_tile_info);
    CHECK(PARTICLES_STORAGE, wk_particle_storage);
    CHECK(PARTICLES_STORAGE, wk_block);
    CHECK(LIGHT_STAGE, wk_stage);
    CHECK(RENDER_ARGS, wk_shot);
    CHECK(RENDER_RASTER_ARGS, wk_primitive);
}
