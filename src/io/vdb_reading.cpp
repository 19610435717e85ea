// Reads VDB files: as fields of force, as volumes to render, and as meshes.
#include "io/vdb.hpp"

#include <openvdb/io/Stream.h>
#include <openvdb/tools/Interpolation.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

namespace
{

constexpr double fog_surface = 0.1; // the share of its peak at which a fog becomes a mesh
constexpr float largest_value = 1e9f;

struct Contents {
    openvdb::GridPtrVecPtr grids;
    openvdb::MetaMap::Ptr notes;
};

// Unlike io::File, a stream of our own can be made to stop where a cut-off file ends.
Contents read_contents(const char *path)
{
    openvdb::initialize();
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw std::runtime_error(std::strerror(errno));
    }
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    openvdb::io::Stream archive(stream, false);
    return {archive.getGrids(), archive.getMetadata()};
}

[[noreturn]] void refuse(const Contents &file, const std::string &expected)
{
    std::string held;
    for (const auto &grid : *file.grids) {
        const bool points = grid->valueType().rfind("ptdata", 0) == 0;
        const std::string kind = grid->getGridClass() == openvdb::GRID_LEVEL_SET ? "level set" : grid->valueType();
        held += (held.empty() ? "" : ", ") + grid->getName() + " (" + (points ? "points" : kind) + ")";
    }
    throw std::runtime_error("expected " + expected + "; the file holds " + (held.empty() ? "none" : held));
}

template <typename Item> Item *allocate(size_t count)
{
    auto *items = static_cast<Item *>(std::calloc(count + 1, sizeof(Item)));
    if (items == nullptr) {
        throw std::bad_alloc();
    }
    return items;
}

int components_of(const openvdb::GridBase &grid)
{
    if (grid.isType<openvdb::Vec3SGrid>()) {
        return 3;
    }
    return grid.isType<openvdb::FloatGrid>() && grid.getGridClass() != openvdb::GRID_LEVEL_SET ? 1 : 0;
}

template <typename Fits>
const openvdb::GridBase &only_grid(const Contents &file, const char *name, const std::string &kind, const char *key,
                                   Fits fits)
{
    const openvdb::GridBase *picked = nullptr;
    int fitting = 0;
    for (const auto &grid : *file.grids) {
        if (fits(*grid) && (name == nullptr || grid->getName() == name)) {
            picked = grid.get();
            fitting++;
        }
    }
    if (fitting != 1) {
        refuse(file,
               "one " + kind + " grid" +
                   (name != nullptr ? std::string(" named ") + name : std::string(", or `") + key + "` to name it"));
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

void read_field(const Contents &file, wick_asset &asset)
{
    const openvdb::GridBase &grid =
        only_grid(file, asset.part, asset.components == 3 ? "vec3s" : "float", "grid",
                  [&](const openvdb::GridBase &one) { return components_of(one) == asset.components; });
    const openvdb::CoordBBox box = grid.empty() || grid.activeVoxelCount() == 0
                                       ? openvdb::CoordBBox({0, 0, 0}, {0, 0, 0})
                                       : grid.evalActiveVoxelBoundingBox();
    const openvdb::Vec3d sides = box.max().asVec3d() - box.min().asVec3d() + 1.0;
    if (!grid.transform().isLinear() || sides.product() > WICK_MOST_FIELD_VOXELS) {
        throw std::runtime_error("expected a grid with a linear transform, in a box of at most 512^3 voxels");
    }
    auto *values = allocate<float>(static_cast<size_t>(sides.product() * asset.components));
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

template <typename Kind> auto note_of(const openvdb::MetaMap &notes, const std::string &name, Kind fallback)
{
    const auto note = notes.getMetadata<openvdb::TypedMetadata<Kind>>(name);
    return note ? note->value() : fallback;
}

void read_axes(const Contents &file, wick_asset &asset)
{
    const std::string creator = note_of<std::string>(*file.notes, "creator", "");
    asset.y_up = note_of(*file.notes, "wick_y_up", creator.rfind("Houdini", 0) == 0);
    asset.unit = 1 / note_of(*file.notes, "wick_scale", 1.0);
}

double peak_of(const openvdb::FloatGrid *grid)
{
    float peak = 0;
    if (grid != nullptr) {
        for (auto voxel = grid->cbeginValueOn(); voxel; ++voxel) {
            peak = *voxel > peak && *voxel < largest_value ? *voxel : peak;
        }
    }
    return static_cast<double>(peak);
}

void read_surface(const Contents &file, wick_asset &asset)
{
    const auto &grid = static_cast<const openvdb::FloatGrid &>(
        only_grid(file, asset.part, "float", "object",
                  [](const openvdb::GridBase &one) { return one.isType<openvdb::FloatGrid>(); }));
    const bool fog = grid.getGridClass() != openvdb::GRID_LEVEL_SET;
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(grid, points, quads, fog ? fog_surface * peak_of(&grid) : 0);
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

// The grid of that name, or with none the first that has a usual one.
template <typename Grid>
const Grid *find_grid(const Contents &file, const char *name, std::initializer_list<const char *> usual)
{
    const int components = openvdb::VecTraits<typename Grid::ValueType>::Size;
    for (const char *wanted : usual) {
        for (const auto &grid : *file.grids) {
            if (components_of(*grid) == components && grid->getName() == (name != nullptr ? name : wanted)) {
                return static_cast<const Grid *>(grid.get());
            }
        }
    }
    if (name != nullptr) {
        refuse(file, std::string(components == 1 ? "a fog volume" : "a vec3s grid") + " named " + name);
    }
    return nullptr;
}

struct Fog {
    const openvdb::FloatGrid *density, *temperature;
    const openvdb::Vec3SGrid *tint, *velocity;
};

Fog find_fog(const Contents &file, const wick_volume_wish &wish)
{
    Fog fog = {find_grid<openvdb::FloatGrid>(file, wish.density, {"density", "smoke", "soot"}),
               find_grid<openvdb::FloatGrid>(file, wish.temperature, {"temperature", "flame", "flames", "heat"}),
               find_grid<openvdb::Vec3SGrid>(file, nullptr, {"flame_color"}),
               find_grid<openvdb::Vec3SGrid>(file, wish.velocity, {"vel", "velocity", "v"})};
    if (fog.density == nullptr && fog.temperature == nullptr && fog.tint == nullptr) {
        if (file.grids->size() != 1 || components_of(*file.grids->front()) != 1) {
            refuse(file, "a fog volume named density or temperature, or those keys to name one");
        }
        fog.density = static_cast<const openvdb::FloatGrid *>(file.grids->front().get());
    }
    return fog;
}

// In the file's own space, with the reach of the interpolation.
openvdb::BBoxd box_of(const openvdb::GridBase &grid, const openvdb::CoordBBox &voxels)
{
    return grid.transform().indexToWorld(openvdb::BBoxd(voxels.min().asVec3d() - 0.9, voxels.max().asVec3d() + 0.9));
}

void survey(const Contents &file, const Fog &fog, wick_asset &asset)
{
    wick_volume_survey &found = asset.survey;
    openvdb::BBoxd box;
    for (const openvdb::GridBase *grid :
         std::initializer_list<const openvdb::GridBase *>{fog.density, fog.temperature, fog.tint}) {
        if (grid != nullptr) {
            const openvdb::Vec3d sides = grid->voxelSize();
            const double side = std::min({sides[0], sides[1], sides[2]});
            found.voxel_size = found.voxel_size > 0 ? std::min(found.voxel_size, side) : side;
        }
        if (grid != nullptr && grid->activeVoxelCount() > 0) {
            box.expand(box_of(*grid, grid->evalActiveVoxelBoundingBox()));
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        found.low[axis] = box.min()[axis];
        found.high[axis] = box.max()[axis];
    }
    found.densest = peak_of(fog.density);
    found.hottest = peak_of(fog.temperature);
    read_axes(file, asset);
}

template <typename Grid>
void list_blocks(const Grid *grid, const openvdb::Mat4d &to_voxels, std::set<openvdb::Coord> &blocks)
{
    if (grid == nullptr) {
        return;
    }
    const auto cover = [&](const openvdb::CoordBBox &voxels) {
        const openvdb::BBoxd box = box_of(*grid, voxels).applyMap(openvdb::math::AffineMap(to_voxels));
        if (!(box.extents().product() < WICK_MOST_VOLUME_VOXELS && box.min().length() + box.max().length() < 4e6) ||
            blocks.size() > WICK_MOST_VOLUME_VOXELS / WICK_BLOCK_VOXELS) {
            throw std::runtime_error("it is over the limit of 5e8 voxels, or lies too far out; raise fire.voxel_size");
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
void sample_blocks(const Grid *grid, const openvdb::Mat4d &to_file, const std::set<openvdb::Coord> &blocks,
                   float *values)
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

void resample(const Fog &fog, wick_asset &asset)
{
    openvdb::Mat4d to_voxels = openvdb::Mat4d::identity();
    for (int axis = 0; axis < 3; axis++) {
        for (int from = 0; from < 4; from++) {
            to_voxels(from, axis) = asset.wish.to_world[axis][from] / asset.wish.voxel_size - (from == 3 ? 0.5 : 0);
        }
    }
    std::set<openvdb::Coord> blocks;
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
    const auto add = [&](const auto *grid, const char *name, int components) {
        if (grid != nullptr) {
            auto *values = allocate<float>(blocks.size() * WICK_BLOCK_VOXELS * static_cast<size_t>(components));
            grids[asset.volume.grid_count++] = {name, components, std::strcmp(name, "vel") == 0, values};
            sample_blocks(grid, to_voxels.inverse(0), blocks, values);
        }
    };
    add(fog.density, "density", 1);
    add(fog.temperature, "temperature", 1);
    add(fog.tint, "flame_color", 3);
    add(asset.wish.with_velocity ? fog.velocity : nullptr, "vel", 3);
}

void read_volume(const Contents &file, wick_asset &asset)
{
    const Fog fog = find_fog(file, asset.wish);
    wick_look &look = asset.volume.look;
    look.known = note_of(*file.notes, "wick_scale", 0.0) > 0;
    look.floor = note_of(*file.notes, "wick_floor", false);
    wk_each_of_look(look, [&](const std::string &name, double &value) { value = note_of(*file.notes, name, 0.0); });
    asset.volume.temperature_unit = fog.temperature != nullptr ? note_of(*fog.temperature, "temperature_unit", 0.0) : 0;
    if (asset.wish.voxel_size > 0) {
        resample(fog, asset);
    } else {
        survey(file, fog, asset);
    }
}

wick_status cannot_read(const char *path, const char *why, wick_asset *asset, wick_error *error)
{
    wk_free_asset(asset);
    error->status = WICK_BAD_INPUT;
    std::snprintf(error->message, sizeof error->message, "cannot read %.300s: %.400s", path, why);
    return error->status;
}

} // namespace

wick_status wk_read_vdb(const char *path, wick_asset *asset, wick_error *error)
{
    try {
        tbb::task_arena(1).execute([&] {
            const Contents file = read_contents(path);
            (asset->kind == WICK_FIELD  ? read_field
             : asset->kind == WICK_MESH ? read_surface
                                        : read_volume)(file, *asset);
        });
    } catch (const std::ios::failure &) {
        return cannot_read(path, "it is cut off, or no VDB file", asset, error);
    } catch (const std::exception &failure) {
        return cannot_read(path, failure.what(), asset, error);
    }
    return WICK_OK;
}
