// Reads VDB files as fields of force and as meshes, and turns any reader's exception into an error.
#include "io/volume/vdb_file.hpp"

#include <openvdb/tools/Interpolation.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <set>

using namespace wk_vdb;

namespace
{

constexpr double fog_surface = 0.1; // the share of its peak at which a fog becomes a mesh

[[noreturn]] void refuse_choice(const File &file, const char *name, const std::string &kind, const char *key)
{
    file.refuse("one " + kind + " grid" +
                (name != nullptr ? std::string(" named ") + name : std::string(", or `") + key + "` to name it"));
}

// The vector of that name, or the only one, among those that are split into three grids.
VectorGrids split_vector(const File &file, const char *name)
{
    if (name != nullptr) {
        return find_vector(file, name);
    }
    std::set<VectorGrids> found;
    for (const auto &grid : file.grids()) {
        const std::string own = grid->getName();
        found.insert(find_vector(file, own.substr(0, own.size() - 1)));
    }
    found.erase(VectorGrids{});
    return found.size() == 1 ? *found.begin() : VectorGrids{};
}

VectorGrids grids_of_field(const File &file, const wick_asset &asset)
{
    const auto fits = [&](const openvdb::GridBase &one) { return components_of(one) == asset.components; };
    const bool usual = asset.part == nullptr && asset.components == 3 && file.named("vel", fits).size() == 1;
    const auto whole = file.named(usual ? "vel" : asset.part, fits);
    if (whole.size() == 1) {
        return {whole[0], whole[0], whole[0]};
    }
    const VectorGrids parts = whole.empty() && asset.components == 3 ? split_vector(file, asset.part) : VectorGrids{};
    if (parts[0] == nullptr) {
        refuse_choice(file, asset.part, asset.components == 3 ? "vec3s" : "float", "grid");
    }
    return parts;
}

// Around all their active voxels, in those of the first.
openvdb::CoordBBox box_of_field(const VectorGrids &grids)
{
    openvdb::CoordBBox box;
    for (const openvdb::GridBase *grid : grids) {
        if (!grid->transform().isLinear()) {
            throw std::runtime_error("expected a grid with a linear transform");
        }
        if (grid->activeVoxelCount() > 0) {
            const openvdb::CoordBBox own = grid->evalActiveVoxelBoundingBox();
            box.expand(grid->transform() == grids[0]->transform()
                           ? own
                           : grids[0]->transform().worldToIndexCellCentered(grid->transform().indexToWorld(own)));
        }
    }
    return box.empty() ? openvdb::CoordBBox({0, 0, 0}, {0, 0, 0}) : box;
}

// One component at the centres of `lattice`'s voxels.
template <typename Grid>
void copy_component(const Grid &grid, const openvdb::GridBase &lattice, const openvdb::CoordBBox &box, int axis,
                    int components, float *values)
{
    const auto voxels = grid.getConstUnsafeAccessor();
    const bool aligned = grid.transform() == lattice.transform();
    const openvdb::Vec3d shift = components == 3 ? stagger_offset(grid, axis) : openvdb::Vec3d(0);
    const openvdb::Coord reach = openvdb::Coord::ceil(shift);
    for (auto at = box.beginXYZ(); at; ++at, values += components) {
        if (aligned) {
            *values = (component_of(voxels.getValue(*at), axis) + component_of(voxels.getValue(*at + reach), axis)) / 2;
        } else {
            const openvdb::Vec3d point = grid.worldToIndex(lattice.indexToWorld(*at)) + shift;
            *values = component_of(openvdb::tools::BoxSampler::sample(voxels, point), axis);
        }
    }
}

void read_field(File &file, wick_asset &asset)
{
    const VectorGrids grids = grids_of_field(file, asset);
    for (const openvdb::GridBase *grid : grids) {
        file.load(grid);
    }
    const openvdb::CoordBBox box = box_of_field(grids);
    const openvdb::Vec3d sides = box.max().asVec3d() - box.min().asVec3d() + 1.0;
    if (sides.product() > WICK_MOST_FIELD_VOXELS) {
        throw std::runtime_error("expected a grid with a linear transform, in a box of at most 512^3 voxels");
    }
    auto *values = allocate<float>(static_cast<size_t>(sides.product() * asset.components));
    asset.field.values = values;
    for (int axis = 0; axis < asset.components; axis++) {
        with_type(*grids[static_cast<size_t>(axis)], [&](const auto &grid) {
            copy_component(grid, *grids[0], box, axis, asset.components, values + axis);
            asset.field.outside[axis] = component_of(grid.background(), axis);
        });
    }
    const openvdb::Mat4d to_index = grids[0]->transform().baseMap()->getAffineMap()->getMat4().inverse(0);
    for (int axis = 0; axis < 3; axis++) {
        asset.field.counts[axis] = static_cast<int>(sides[axis]);
        for (int from = 0; from < 4; from++) {
            asset.field.to_index[axis][from] =
                static_cast<float>(to_index(from, axis) - (from == 3 ? box.min().asVec3d()[axis] : 0));
        }
    }
}

void read_surface(File &file, wick_asset &asset)
{
    const auto found =
        file.named(asset.part, [](const openvdb::GridBase &one) { return one.isType<openvdb::FloatGrid>(); });
    if (found.size() != 1) {
        refuse_choice(file, asset.part, "float", "object");
    }
    file.load(found[0]);
    const auto &grid = static_cast<const openvdb::FloatGrid &>(*found[0]);
    const bool fog = grid.getGridClass() != openvdb::GRID_LEVEL_SET;
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(grid, points, quads, fog ? fog_surface * peak_of(file, &grid) : 0);
    if (quads.empty() || quads.size() > WICK_MOST_TRIANGLES / 2) {
        throw std::runtime_error(quads.empty() ? "its grid is empty"
                                               : "its surface is over the limit of 10 million triangles");
    }
    auto *vertices = allocate<float>(3 * points.size());
    asset.mesh.vertices = vertices;
    std::memcpy(vertices, points.data(), points.size() * sizeof points[0]);
    auto *corners = allocate<int32_t>(6 * quads.size());
    asset.mesh.triangles = corners;
    for (const openvdb::Vec4I &quad : quads) {
        for (const int corner : {0, 1, 2, 0, 2, 3}) {
            *corners++ = static_cast<int32_t>(quad[fog ? corner : 3 - corner]);
        }
    }
    asset.mesh.vertex_count = static_cast<int>(points.size());
    asset.mesh.triangle_count = static_cast<int>(2 * quads.size());
    read_axes(file, asset);
}

wick_status cannot_read(const char *path, const char *why, wick_asset *asset, wick_error *error)
{
    wk_free_asset(asset);
    if (error != nullptr) {
        error->status = WICK_BAD_INPUT;
        std::snprintf(error->message, sizeof error->message, "cannot read %.300s: %.400s", path, why);
    }
    return WICK_BAD_INPUT;
}

} // namespace

wick_status wk_read_vdb(const char *path, bool may_be_empty, wick_asset *asset, wick_error *error)
{
    try {
        tbb::task_arena(1).execute([&] {
            File file(path);
            if (asset->kind == WICK_VOLUME) {
                read_volume(file, *asset, may_be_empty);
            } else {
                (asset->kind == WICK_FIELD ? read_field : read_surface)(file, *asset);
            }
        });
    } catch (const std::ios::failure &) {
        return cannot_read(path, "it is cut off, or no VDB file", asset, error);
    } catch (const std::exception &failure) {
        return cannot_read(path, failure.what(), asset, error);
    }
    return WICK_OK;
}
