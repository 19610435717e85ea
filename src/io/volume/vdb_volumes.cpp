// Reads VDB files as volumes to render.
#include "io/volume/vdb_file.hpp"

#include <openvdb/tools/Interpolation.h>

#include <algorithm>
#include <cstring>
#include <set>

namespace wk_vdb
{
namespace
{

using Blocks = std::set<openvdb::Coord>;

struct Fog {
    const openvdb::FloatGrid *density, *temperature;
    const openvdb::Vec3SGrid *tint;
    VectorGrids velocity;
};

// The grid of that name, or with none the first that has a usual one.
const openvdb::FloatGrid *find_scalar(const File &file, const char *name, std::initializer_list<const char *> usual)
{
    for (const char *wanted : usual) {
        if (const openvdb::GridBase *grid = file.named(name != nullptr ? name : wanted, 1)) {
            return static_cast<const openvdb::FloatGrid *>(grid);
        }
    }
    return nullptr;
}

VectorGrids find_velocity(const File &file, const char *name)
{
    VectorGrids found{};
    for (const char *wanted : {"vel", "velocity", "v"}) {
        found = found[0] != nullptr ? found : find_vector(file, name != nullptr ? name : wanted);
    }
    return found;
}

bool shows_nothing(const Fog &fog)
{
    return fog.density == nullptr && fog.temperature == nullptr && fog.tint == nullptr;
}

Fog find_fog(const File &file, const wick_volume_wish &wish)
{
    Fog fog = {find_scalar(file, wish.density, {"density", "smoke", "soot"}),
               find_scalar(file, wish.temperature, {"temperature", "flame", "flames", "heat"}),
               static_cast<const openvdb::Vec3SGrid *>(file.named("flame_color", 3)),
               find_velocity(file, wish.velocity)};
    if (shows_nothing(fog) && wish.density == nullptr && file.grids().size() == 1 &&
        components_of(*file.grids().front()) == 1) {
        fog.density = static_cast<const openvdb::FloatGrid *>(file.grids().front().get());
    }
    return fog;
}

void require(const File &file, const Fog &fog, const wick_volume_wish &wish)
{
    if (wish.density != nullptr && fog.density == nullptr) {
        file.refuse(std::string("a fog volume named ") + wish.density);
    }
    if (wish.temperature != nullptr && fog.temperature == nullptr) {
        file.refuse(std::string("a fog volume named ") + wish.temperature);
    }
    if (wish.velocity != nullptr && fog.velocity[0] == nullptr) {
        file.refuse(std::string("a vec3s grid, or three for x, y and z, named ") + wish.velocity);
    }
    if (shows_nothing(fog)) {
        file.refuse("a fog volume named density or temperature, or those keys to name one");
    }
}

// In the file's own space, with the reach of the interpolation.
openvdb::BBoxd box_of(const openvdb::GridBase &grid, const openvdb::CoordBBox &voxels)
{
    return grid.transform().indexToWorld(openvdb::BBoxd(voxels.min().asVec3d() - 0.9, voxels.max().asVec3d() + 0.9));
}

// OpenVDB notes that box in a file, so that the voxels need not be read for it.
openvdb::CoordBBox active_box(File &file, const openvdb::GridBase &grid)
{
    const auto low = grid.getMetadata<openvdb::Vec3IMetadata>(openvdb::GridBase::META_FILE_BBOX_MIN);
    const auto high = grid.getMetadata<openvdb::Vec3IMetadata>(openvdb::GridBase::META_FILE_BBOX_MAX);
    if (low && high) {
        return {openvdb::Coord(low->value()), openvdb::Coord(high->value())};
    }
    file.load(&grid);
    return grid.evalActiveVoxelBoundingBox();
}

void survey(File &file, const Fog &fog, wick_asset &asset)
{
    wick_volume_survey &found = asset.survey;
    wick_volume_details spare{};
    wick_volume_details &details = WK_HAS_FIELD(&asset, details) ? asset.details : spare;
    openvdb::BBoxd box;
    found.voxel_size = 0;
    for (const openvdb::GridBase *grid :
         std::initializer_list<const openvdb::GridBase *>{fog.density, fog.temperature, fog.tint}) {
        if (grid == nullptr) {
            continue;
        }
        const openvdb::Vec3d sides = grid->voxelSize();
        const double side = std::min({sides[0], sides[1], sides[2]});
        if (found.voxel_size == 0 || side < found.voxel_size) {
            found.voxel_size = side;
            std::copy_n(grid->indexToWorld(openvdb::Vec3d(-0.5)).asPointer(), 3, details.corner);
        }
        const openvdb::CoordBBox voxels = active_box(file, *grid);
        if (!voxels.empty()) {
            box.expand(box_of(*grid, voxels));
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        found.low[axis] = box.min()[axis];
        found.high[axis] = box.max()[axis];
    }
    details.exposure = metadata_of(file.file_metadata(), "wick_exposure", 0.0);
    details.smoke_density = metadata_of(file.file_metadata(), "wick_smoke_density", 0.0);
    details.tinted = fog.tint != nullptr;
    found.densest = details.without_densest ? 0 : peak_of(file, fog.density);
    found.hottest = details.without_hottest ? 0 : peak_of(file, fog.temperature);
    read_axes(file, asset);
}

template <typename Grid> void list_blocks(const Grid *grid, const openvdb::Mat4d &to_voxels, Blocks &blocks)
{
    if (grid == nullptr) {
        return;
    }
    const auto cover = [&](const openvdb::CoordBBox &voxels) {
        const openvdb::BBoxd box = box_of(*grid, voxels).applyMap(openvdb::math::AffineMap(to_voxels));
        if (!(box.extents().product() < WICK_MOST_VOLUME_VOXELS && box.min().length() + box.max().length() < 4e6) ||
            blocks.size() > WICK_MOST_VOLUME_VOXELS / WICK_BLOCK_VOXELS) {
            throw std::runtime_error(
                "it is over the limit of 5e8 voxels, or lies too far out; with no fire, raise fire.voxel_size");
        }
        for (const openvdb::Coord &block :
             openvdb::CoordBBox(openvdb::Coord::ceil(box.min()) >> 3, openvdb::Coord::floor(box.max()) >> 3)) {
            blocks.insert(
                openvdb::Coord(WICK_BLOCK_SIDE * block.x(), WICK_BLOCK_SIDE * block.y(), WICK_BLOCK_SIDE * block.z()));
        }
    };
    for (auto leaf = grid->tree().cbeginLeaf(); leaf; ++leaf) {
        openvdb::CoordBBox voxels;
        leaf->evalActiveBoundingBox(voxels);
        if (!voxels.empty()) {
            cover(voxels);
        }
    }
    auto tile = grid->cbeginValueOn();
    for (tile.setMaxDepth(Grid::ValueOnCIter::LEAF_DEPTH - 1); tile; ++tile) {
        cover(tile.getBoundingBox());
    }
}

// A quadratic keeps the detail that a straight line would blur, and is used only where a line finds anything.
template <typename Grid>
void sample_blocks(const Grid *grid, const openvdb::Mat4d &to_file, const Blocks &blocks, float *values)
{
    constexpr int components = openvdb::VecTraits<typename Grid::ValueType>::Size;
    const auto voxels = grid->getConstUnsafeAccessor();
    for (const openvdb::Coord &corner : blocks) {
        for (const openvdb::Coord &voxel : openvdb::CoordBBox(corner, corner.offsetBy(WICK_BLOCK_SIDE - 1))) {
            const openvdb::Vec3d at = grid->worldToIndex(to_file.transform(voxel.asVec3d()));
            auto value = voxels.getValue(openvdb::Coord::round(at));
            if (!at.eq(openvdb::Coord::round(at).asVec3d(), 1e-3) &&
                openvdb::tools::BoxSampler::sample(voxels, at, value) && components == 1) {
                openvdb::tools::QuadraticSampler::sample(voxels, at, value);
            }
            for (int axis = 0; axis < components; axis++) {
                const float number = component_of(value, axis);
                *values++ = std::abs(number) < largest_value ? number : 0;
            }
        }
    }
}

// Between the active voxels alone: many files hold a velocity only where there is gas, and its edge is no slower.
template <typename Accessor> float active_mean(const Accessor &voxels, const openvdb::Vec3d &at, int axis)
{
    const openvdb::Coord low = openvdb::Coord::floor(at + 1e-3);
    double sum = 0;
    double weights = 0;
    for (int corner = 0; corner < 8; corner++) {
        const openvdb::Coord voxel = low.offsetBy(corner & 1, corner >> 1 & 1, corner >> 2);
        const openvdb::Vec3d away = openvdb::math::Abs(at - voxel.asVec3d());
        const double weight = (1 - away[0]) * (1 - away[1]) * (1 - away[2]);
        typename Accessor::ValueType value;
        if (weight > 1e-3 && voxels.probeValue(voxel, value)) {
            sum += weight * static_cast<double>(component_of(value, axis));
            weights += weight;
        }
    }
    return weights > 0 ? static_cast<float>(sum / weights) : component_of(voxels.getValue(low), axis);
}

template <typename Grid>
void sample_velocity(const Grid &grid, int axis, const openvdb::Mat4d &to_file, const Blocks &blocks, float *values)
{
    const auto voxels = grid.getConstUnsafeAccessor();
    const openvdb::Vec3d shift = stagger_offset(grid, axis);
    for (const openvdb::Coord &corner : blocks) {
        for (const openvdb::Coord &voxel : openvdb::CoordBBox(corner, corner.offsetBy(WICK_BLOCK_SIDE - 1))) {
            const float number =
                active_mean(voxels, grid.worldToIndex(to_file.transform(voxel.asVec3d())) + shift, axis);
            *values = std::abs(number) < largest_value ? number : 0;
            values += 3;
        }
    }
}

void resample(File &file, const Fog &fog, wick_asset &asset)
{
    openvdb::Mat4d to_voxels = openvdb::Mat4d::identity();
    for (int axis = 0; axis < 3; axis++) {
        for (int from = 0; from < 4; from++) {
            to_voxels(from, axis) = asset.wish.to_world[axis][from] / asset.wish.voxel_size - (from == 3 ? 0.5 : 0);
        }
    }
    file.load(fog.density);
    file.load(fog.temperature);
    file.load(fog.tint);
    Blocks blocks;
    list_blocks(fog.density, to_voxels, blocks);
    list_blocks(fog.temperature, to_voxels, blocks);
    list_blocks(fog.tint, to_voxels, blocks);
    auto *corners = allocate<int32_t>(3 * blocks.size());
    asset.volume.corners = corners;
    asset.volume.block_count = static_cast<int>(blocks.size());
    for (const openvdb::Coord &corner : blocks) {
        corners = std::copy_n(corner.data(), 3, corners);
    }
    auto *grids = allocate<wick_grid>(4);
    asset.volume.grids = grids;
    const auto add = [&](const char *name, int components) {
        auto *values = allocate<float>(blocks.size() * WICK_BLOCK_VOXELS * static_cast<size_t>(components));
        grids[asset.volume.grid_count++] = {name, components, std::strcmp(name, "vel") == 0, values};
        return values;
    };
    const openvdb::Mat4d to_file = to_voxels.inverse(0);
    if (fog.density != nullptr) {
        sample_blocks(fog.density, to_file, blocks, add("density", 1));
    }
    if (fog.temperature != nullptr) {
        sample_blocks(fog.temperature, to_file, blocks, add("temperature", 1));
    }
    if (fog.tint != nullptr) {
        sample_blocks(fog.tint, to_file, blocks, add("flame_color", 3));
    }
    float *velocity = asset.wish.with_velocity && fog.velocity[0] != nullptr ? add("vel", 3) : nullptr;
    for (int axis = 0; axis < 3 && velocity != nullptr; axis++) {
        const openvdb::GridBase *part = fog.velocity[static_cast<size_t>(axis)];
        file.load(part);
        with_type(*part, [&](const auto &grid) { sample_velocity(grid, axis, to_file, blocks, velocity + axis); });
    }
}

} // namespace

void read_volume(File &file, wick_asset &asset, bool may_be_empty)
{
    const Fog fog = find_fog(file, asset.wish);
    if (!may_be_empty) {
        require(file, fog, asset.wish);
    }
    wick_look &look = asset.volume.look;
    look.known = metadata_of(file.file_metadata(), "wick_scale", 0.0) > 0;
    look.floor = metadata_of(file.file_metadata(), "wick_floor", false);
    wk_visit_look(
        look, [&](const std::string &name, double &value) { value = metadata_of(file.file_metadata(), name, 0.0); });
    asset.volume.temperature_unit =
        fog.temperature != nullptr ? metadata_of(*fog.temperature, "temperature_unit", 0.0) : 0;
    if (asset.wish.voxel_size > 0) {
        resample(file, fog, asset);
    } else {
        survey(file, fog, asset);
    }
}

} // namespace wk_vdb
