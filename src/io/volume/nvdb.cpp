// Writes NanoVDB files.
#define NANOVDB_USE_TBB

#include "io/volume/writing.hpp"

#include <nanovdb/util/GridBuilder.h>
#include <nanovdb/util/IO.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace
{

template <typename Value>
nanovdb::GridHandle<> build(const wick_volume &volume, const wick_grid &from, const nanovdb::Vec3d &origin)
{
    nanovdb::GridBuilder<Value> builder(Value(0), from.components == 1 ? nanovdb::GridClass::FogVolume
                                                                       : nanovdb::GridClass::Unknown);
    auto voxels = builder.getAccessor();
    const float *values = from.values;
    const int32_t *corner = volume.corners;
    for (int block = 0; block < volume.block_count; block++, corner += 3) {
        for (int voxel = 0; voxel < WICK_BLOCK_VOXELS; voxel++, values += from.components) {
            if (std::any_of(values, values + from.components, [](float value) { return value != 0; })) {
                Value value;
                std::copy_n(values, from.components, reinterpret_cast<float *>(&value));
                voxels.setValue({corner[0] + voxel / 64, corner[1] + voxel / 8 % 8, corner[2] + voxel % 8}, value);
            }
        }
    }
    return builder.getHandle(volume.voxel_size, origin, from.name);
}

void write_grids(const char *path, const wick_volume &volume, const nanovdb::Vec3d &origin)
{
    std::vector<nanovdb::GridHandle<>> grids;
    for (const wick_grid *grid = volume.grids; grid < volume.grids + volume.grid_count; grid++) {
        grids.push_back(grid->components == 1 ? build<float>(volume, *grid, origin)
                                              : build<nanovdb::Vec3f>(volume, *grid, origin));
    }
    std::ofstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream.open(std::filesystem::u8path(path), std::ios::binary);
    nanovdb::io::writeGrids(stream, grids);
    stream.close();
}

} // namespace

wick_status wick_write_nvdb(const char *path, const wick_volume *volume, const wick_volume_metadata *metadata,
                            wick_error *error)
{
    nanovdb::Vec3d origin(volume->voxel_size / 2);
    if (metadata != nullptr) {
        origin += nanovdb::Vec3d(metadata->origin[0], metadata->origin[1], metadata->origin[2]);
    }
    return wk_write_in_one_thread(path, error, [&](const char *temporary) { write_grids(temporary, *volume, origin); });
}
