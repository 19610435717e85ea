// The one C++ file: OpenVDB has no C interface.
#include "io/readers.h"

#include <openvdb/io/Archive.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace
{

constexpr float largest_half = 65504.0f;

// io::File never looks whether its writes succeed, and io::Stream leaves out the offsets that let a reader load one
// grid alone.
struct SeekableArchive : openvdb::io::Archive {
    void write_to(std::ostream &stream, const openvdb::GridCPtrVec &grids) const
    {
        write(stream, grids, true);
    }
};

float value_from(const float *values, float limit, float /*kind*/)
{
    return std::clamp(*values, -limit, limit);
}

openvdb::Vec3s value_from(const float *values, float limit, const openvdb::Vec3s & /*kind*/)
{
    return {value_from(values, limit, 0.0f), value_from(values + 1, limit, 0.0f), value_from(values + 2, limit, 0.0f)};
}

template <typename Grid> openvdb::GridBase::Ptr fill(const wick_volume &volume, const wick_grid &from)
{
    using Leaf = typename Grid::TreeType::LeafNodeType;
    static_assert(Leaf::DIM == WICK_BLOCK_SIDE, "a block is a leaf");
    const auto zero = openvdb::zeroVal<typename Grid::ValueType>();
    const float limit = volume.half ? largest_half : std::numeric_limits<float>::max();
    auto grid = Grid::create(zero);
    const float *values = from.values;
    const int32_t *corner = volume.corners;
    for (int block = 0; block < volume.block_count; block++, corner += 3) {
        auto leaf = std::make_unique<Leaf>(openvdb::Coord(corner), zero);
        auto *voxels = leaf->buffer().data();
        for (openvdb::Index voxel = 0; voxel < Leaf::SIZE; voxel++, values += from.components) {
            const auto value = value_from(values, limit, zero);
            if (!openvdb::math::isExactlyEqual(value, zero)) {
                voxels[voxel] = value;
                leaf->setValueOn(voxel);
            }
        }
        if (!leaf->isEmpty()) {
            grid->tree().addLeaf(leaf.release());
        }
    }
    return grid;
}

openvdb::GridBase::Ptr grid_of(const wick_volume &volume, const wick_grid &from)
{
    auto grid = from.components == 1 ? fill<openvdb::FloatGrid>(volume, from) : fill<openvdb::Vec3SGrid>(volume, from);
    auto transform = openvdb::math::Transform::createLinearTransform(volume.voxel_size);
    transform->postTranslate(openvdb::Vec3d(volume.voxel_size / 2));
    grid->setTransform(transform);
    grid->setName(from.name);
    grid->setCreator("Wick");
    grid->setGridClass(openvdb::GRID_FOG_VOLUME);
    grid->setSaveFloatAsHalf(volume.half);
    if (from.is_velocity) {
        grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
    }
    if (std::strcmp(from.name, "temperature") == 0) {
        grid->insertMeta("temperature_unit", openvdb::DoubleMetadata(volume.temperature_unit));
    }
    return grid;
}

void write_volume(const char *path, const wick_volume &volume)
{
    openvdb::initialize();
    openvdb::GridCPtrVec grids;
    for (int index = 0; index < volume.grid_count; index++) {
        grids.push_back(grid_of(volume, volume.grids[index]));
    }
    std::ofstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream.open(path, std::ios::binary);
    SeekableArchive().write_to(stream, grids);
    stream.close();
}

int components_of(const openvdb::GridBase &grid)
{
    if (grid.isType<openvdb::Vec3SGrid>()) {
        return 3;
    }
    return grid.isType<openvdb::FloatGrid>() && grid.getGridClass() != openvdb::GRID_LEVEL_SET ? 1 : 0;
}

const openvdb::GridBase &pick_grid(const openvdb::GridPtrVec &grids, const wick_asset &asset)
{
    const openvdb::GridBase *picked = nullptr;
    int fitting = 0;
    std::string held;
    for (const auto &grid : grids) {
        const bool level_set = grid->getGridClass() == openvdb::GRID_LEVEL_SET;
        held +=
            (held.empty() ? "" : ", ") + grid->getName() + " (" + (level_set ? "level set" : grid->valueType()) + ")";
        if (components_of(*grid) == asset.components && (asset.part == nullptr || grid->getName() == asset.part)) {
            picked = grid.get();
            fitting++;
        }
    }
    if (fitting != 1) {
        throw std::runtime_error(
            std::string("expected one ") + (asset.components == 3 ? "vec3s" : "float") + " grid" +
            (asset.part != nullptr ? std::string(" named ") + asset.part : ", or `grid` to name it") +
            "; the file holds " + (held.empty() ? "none" : held));
    }
    return *picked;
}

float component_of(float value, int /*axis*/)
{
    return value;
}

float component_of(const openvdb::Vec3s &value, int axis)
{
    return value[axis];
}

// A staggered grid has each component on its voxel's low face.
template <typename Grid>
void copy_voxels(const Grid &grid, const openvdb::CoordBBox &box, wick_asset &asset, float *values)
{
    const auto voxels = grid.getConstUnsafeAccessor();
    const int reach = asset.components == 3 && grid.getGridClass() == openvdb::GRID_STAGGERED ? 1 : 0;
    for (auto at = box.beginXYZ(); at; ++at) {
        for (int axis = 0; axis < asset.components; axis++) {
            openvdb::Coord beyond = *at;
            beyond[static_cast<size_t>(axis)] += reach;
            *values++ = (component_of(voxels.getValue(*at), axis) + component_of(voxels.getValue(beyond), axis)) / 2;
            asset.field.outside[axis] = component_of(grid.background(), axis);
        }
    }
}

void read_field(const char *path, wick_asset &asset)
{
    openvdb::initialize();
    // Unlike io::File, a stream of our own can be made to stop where a cut-off file ends.
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw std::runtime_error(std::strerror(errno));
    }
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    const auto grids = openvdb::io::Stream(stream, false).getGrids();
    const openvdb::GridBase &grid = pick_grid(*grids, asset);
    const openvdb::CoordBBox box = grid.empty() || grid.activeVoxelCount() == 0
                                       ? openvdb::CoordBBox({0, 0, 0}, {0, 0, 0})
                                       : grid.evalActiveVoxelBoundingBox();
    const openvdb::Vec3d sides = box.max().asVec3d() - box.min().asVec3d() + 1.0;
    if (!grid.transform().isLinear() || sides.product() > WICK_MOST_FIELD_VOXELS) {
        throw std::runtime_error("expected a grid with a linear transform, in a box of at most 512^3 voxels");
    }
    auto *values =
        static_cast<float *>(std::malloc(static_cast<size_t>(sides.product() * asset.components) * sizeof(float)));
    if (values == nullptr) {
        throw std::bad_alloc();
    }
    asset.field.values = values;
    if (asset.components == 3) {
        copy_voxels(static_cast<const openvdb::Vec3SGrid &>(grid), box, asset, values);
    } else {
        copy_voxels(static_cast<const openvdb::FloatGrid &>(grid), box, asset, values);
    }
    const openvdb::Mat4d to_index = grid.transform().baseMap()->getAffineMap()->getMat4().inverse(0);
    for (int axis = 0; axis < 3; axis++) {
        asset.field.counts[axis] = static_cast<int>(sides[axis]);
        for (int from = 0; from < 4; from++) {
            asset.field.to_index[axis][from] =
                static_cast<float>(to_index(from, axis) - (from == 3 ? box.min().asVec3d()[axis] : 0));
        }
    }
}

wick_status cannot_read(const char *path, const char *why, wick_asset *asset, wick_error *error)
{
    std::free(const_cast<float *>(asset->field.values));
    asset->field.values = nullptr;
    error->status = WICK_BAD_INPUT;
    std::snprintf(error->message, sizeof error->message, "cannot read %.300s: %.400s", path, why);
    return error->status;
}

} // namespace

wick_status wk_read_field(const char *path, wick_asset *asset, wick_error *error)
{
    try {
        tbb::task_arena(1).execute([&] { read_field(path, *asset); });
    } catch (const std::ios::failure &) {
        return cannot_read(path, "it is cut off, or no VDB file", asset, error);
    } catch (const std::exception &failure) {
        return cannot_read(path, failure.what(), asset, error);
    }
    return WICK_OK;
}

wick_status wick_write_vdb(const char *path, const wick_volume *volume, wick_error *error)
{
    wk_part part;
    const wick_status status = wk_part_open(&part, path, error);
    if (status != WICK_OK) {
        return status;
    }
    try {
        // An arena of one keeps OpenVDB from starting threads beside the host's.
        tbb::task_arena(1).execute([&] { write_volume(part.hidden, *volume); });
    } catch (const std::ios::failure &) {
        return wk_part_close(&part, std::strerror(errno), error);
    } catch (const std::exception &failure) {
        return wk_part_close(&part, failure.what(), error);
    }
    return wk_part_close(&part, nullptr, error);
}
