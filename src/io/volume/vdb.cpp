// Writes VDB files.
#include "io/volume/vdb.hpp"
#include "io/volume/writing.hpp"

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <stdexcept>

namespace
{

constexpr float largest_half = 65504.0f;
constexpr double smallest_voxel = 1.5e-5; // OpenVDB refuses a map whose determinant is under 3e-15

// io::File never looks whether its writes succeed, and io::Stream leaves out the offsets that let a reader load one
// grid alone. Both want all the grids in memory at once, and compress each leaf twice, for an optional table of sizes.
class Writer : openvdb::io::Archive
{
  public:
    Writer(const char *path, const openvdb::MetaMap &metadata, int32_t grid_count)
    {
        stream.exceptions(std::ios::failbit | std::ios::badbit);
        stream.open(std::filesystem::u8path(path), std::ios::binary);
        openvdb::io::setStreamMetadataPtr(stream, stream_metadata, false);
        writeHeader(stream, true);
        metadata.writeMeta(stream);
        stream.write(reinterpret_cast<const char *>(&grid_count), sizeof grid_count);
    }

    void add(openvdb::GridBase &grid)
    {
        using openvdb::io::GridDescriptor;
        const int namesakes = name_counts[grid.getName()]++;
        GridDescriptor descriptor(namesakes > 0 ? GridDescriptor::addSuffix(grid.getName(), namesakes) : grid.getName(),
                                  grid.type(), grid.saveFloatAsHalf());
        stream_metadata->setHalfFloat(grid.saveFloatAsHalf());
        descriptor.writeHeader(stream);
        const std::streampos offsets = stream.tellp();
        descriptor.writeStreamPos(stream);
        descriptor.setGridPos(stream.tellp());
        setGridCompression(stream, grid);
        grid.addStatsMetadata();
        grid.insertMeta(
            openvdb::GridBase::META_FILE_COMPRESSION,
            openvdb::StringMetadata(openvdb::io::compressionToString(openvdb::io::getDataCompression(stream))));
        grid.writeMeta(stream);
        grid.writeTransform(stream);
        grid.writeTopology(stream);
        descriptor.setBlockPos(stream.tellp());
        grid.writeBuffers(stream);
        descriptor.setEndPos(stream.tellp());
        descriptor.writeStreamPos(stream.seekp(offsets));
        descriptor.seekToEnd(stream);
    }

    void close()
    {
        stream.close();
    }

  private:
    openvdb::io::StreamMetadata::Ptr stream_metadata = std::make_shared<openvdb::io::StreamMetadata>();
    std::ofstream stream;
    std::map<std::string, int> name_counts;
};

// The voxels that are not zero. A byte for each comes first, since that loop is done in vectors.
template <int Components, typename Mask> Mask active_of(const float *values)
{
    std::array<uint8_t, WICK_BLOCK_VOXELS> bytes{};
    for (size_t voxel = 0; voxel < WICK_BLOCK_VOXELS; voxel++) {
        for (size_t part = 0; part < Components; part++) {
            bytes[voxel] |= static_cast<uint8_t>(values[voxel * Components + part] != 0);
        }
    }
    Mask active;
    for (openvdb::Index row = 0; row < WICK_BLOCK_VOXELS / 8; row++) {
        constexpr uint64_t low_bits_to_top_byte = 0x0102040810204080;
        uint64_t eight = 0;
        std::memcpy(&eight, &bytes[size_t{8} * row], sizeof eight);
        active.template getWord<uint8_t>(row) = static_cast<uint8_t>(eight * low_bits_to_top_byte >> 56);
    }
    return active;
}

template <typename Grid> openvdb::GridBase::Ptr fill(const wick_volume &volume, const wick_grid &from)
{
    using Leaf = typename Grid::TreeType::LeafNodeType;
    static_assert(Leaf::DIM == WICK_BLOCK_SIDE, "a block is a leaf");
    constexpr int components = openvdb::VecTraits<typename Grid::ValueType>::Size;
    constexpr int numbers = WICK_BLOCK_VOXELS * components;
    const auto zero = openvdb::zeroVal<typename Grid::ValueType>();
    const float limit = volume.half ? largest_half : std::numeric_limits<float>::max();
    auto grid = Grid::create(zero);
    const float *values = from.values;
    const int32_t *corner = volume.corners;
    for (int block = 0; block < volume.block_count; block++, corner += 3, values += numbers) {
        const auto active = active_of<components, typename Leaf::NodeMaskType>(values);
        if (active.isOff()) {
            continue;
        }
        Leaf *leaf = grid->tree().touchLeaf(openvdb::Coord(corner));
        leaf->setValueMask(active);
        // A negative zero would count as a second background.
        std::transform(values, values + numbers, reinterpret_cast<float *>(leaf->buffer().data()),
                       [limit](float value) { return std::min(std::max(value, -limit), limit) + 0.0f; });
    }
    return grid;
}

void describe(openvdb::GridBase &grid, const char *name, double voxel_size, const wick_volume &volume,
              const wick_volume_metadata &metadata)
{
    auto transform = openvdb::math::Transform::createLinearTransform(voxel_size);
    transform->postTranslate(openvdb::Vec3d(metadata.origin) + voxel_size / 2);
    grid.setTransform(transform);
    grid.setName(name);
    grid.setCreator("Wick");
    grid.setGridClass(openvdb::GRID_FOG_VOLUME);
    grid.setSaveFloatAsHalf(volume.half);
}

openvdb::GridBase::Ptr grid_of(const wick_volume &volume, const wick_volume_metadata &metadata, const wick_grid &from)
{
    auto grid = from.components == 1 ? fill<openvdb::FloatGrid>(volume, from) : fill<openvdb::Vec3SGrid>(volume, from);
    describe(*grid, from.name, volume.voxel_size, volume, metadata);
    if (from.is_velocity) {
        grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
    }
    if (std::strcmp(from.name, "temperature") == 0) {
        grid->insertMeta("temperature_unit", openvdb::DoubleMetadata(volume.temperature_unit));
    }
    return grid;
}

using Cells = std::array<openvdb::Vec4f, 64>; // a block's voxels in twos: the sum of those that move, and their count

Cells sum_cells(const float *values)
{
    Cells sums;
    sums.fill(openvdb::Vec4f(0.0f));
    for (size_t voxel = 0; voxel < WICK_BLOCK_VOXELS; voxel++, values += 3) {
        const bool moves = values[0] != 0 || values[1] != 0 || values[2] != 0;
        sums[(voxel >> 3 & 48) | (voxel >> 2 & 12) | (voxel >> 1 & 3)] +=
            openvdb::Vec4f(values[0], values[1], values[2], moves ? 1 : 0);
    }
    return sums;
}

template <typename Value>
void fill_cells(openvdb::Vec3SGrid::Accessor &grid, const openvdb::Coord &first, Value value_of)
{
    auto *leaf = grid.touchLeaf(first);
    for (int cell = 0; cell < 64; cell++) {
        leaf->setValueOn(first.offsetBy(cell / 16, cell / 4 % 4, cell % 4), value_of(static_cast<size_t>(cell)));
    }
}

// Blender takes a grid named `velocity` before `vel`, as the motion in one frame. Voxels twice as wide are enough for a
// blur. It finds what comes to a point by the velocity there, so still air in or beside a block gets the block's mean.
openvdb::GridBase::Ptr frame_velocity_of(const wick_volume &volume, const wick_volume_metadata &metadata,
                                         const wick_grid &from)
{
    auto grid = openvdb::Vec3SGrid::create();
    auto cells = grid->getAccessor();
    const auto mean_of = [&](const openvdb::Vec4f &sum) {
        return sum.getVec3() * (static_cast<float>(metadata.frame_seconds) / sum.w());
    };
    for (ptrdiff_t block = 0; block < volume.block_count; block++) {
        const Cells sums = sum_cells(from.values + block * 3 * WICK_BLOCK_VOXELS);
        const openvdb::Vec4f all = std::accumulate(sums.begin(), sums.end(), openvdb::Vec4f(0.0f));
        const openvdb::Coord first = openvdb::Coord(volume.corners + 3 * block) >> 1;
        for (int near = 0; near < 27 && all.w() > 0; near++) {
            const openvdb::Coord place = first.offsetBy(near / 9 * 4 - 4, near / 3 % 3 * 4 - 4, near % 3 * 4 - 4);
            if (place == first || !cells.isValueOn(place)) {
                fill_cells(cells, place, [&](size_t cell) {
                    return mean_of(place == first && sums[cell].w() > 0 ? sums[cell] : all);
                });
            }
        }
    }
    grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
    describe(*grid, "velocity", 2 * volume.voxel_size, volume, metadata);
    return grid;
}

void write_volume(const char *path, const wick_volume &volume, const wick_volume_metadata &metadata)
{
    if (volume.voxel_size < smallest_voxel) {
        throw std::range_error("its voxels are under OpenVDB's limit of 1.5e-5 units; raise export.scale");
    }
    openvdb::initialize();
    openvdb::MetaMap file_metadata;
    if (volume.look.known) {
        wk_visit_look(volume.look, [&](const std::string &name, double value) {
            file_metadata.insertMeta(name, openvdb::DoubleMetadata(value));
        });
        file_metadata.insertMeta("wick_floor", openvdb::BoolMetadata(volume.look.floor));
        file_metadata.insertMeta("wick_y_up", openvdb::BoolMetadata(volume.y_up));
        file_metadata.insertMeta("wick_scale", openvdb::DoubleMetadata(volume.scale));
        if (metadata.exposure != 0) {
            file_metadata.insertMeta("wick_exposure", openvdb::DoubleMetadata(metadata.exposure));
        }
        if (metadata.smoke_density != 1) {
            file_metadata.insertMeta("wick_smoke_density", openvdb::DoubleMetadata(metadata.smoke_density));
        }
    }
    const wick_grid *end = volume.grids + volume.grid_count;
    const wick_grid *velocity = std::find_if(volume.grids, end, [](const wick_grid &grid) { return grid.is_velocity; });
    const bool per_frame = velocity != end && metadata.frame_seconds != 0;
    Writer file(path, file_metadata, volume.grid_count + (per_frame ? 1 : 0));
    for (int index = 0; index < volume.grid_count; index++) {
        file.add(*grid_of(volume, metadata, volume.grids[index]));
    }
    if (per_frame) {
        file.add(*frame_velocity_of(volume, metadata, *velocity));
    }
    file.close();
}

} // namespace

wick_status wick_write_vdb(const char *path, const wick_volume *volume, wick_error *error)
{
    return wick_write_vdb_with(path, volume, nullptr, error);
}

wick_status wick_write_vdb_with(const char *path, const wick_volume *volume, const wick_volume_metadata *metadata,
                                wick_error *error)
{
    const wick_volume_metadata usual = {sizeof usual, {0, 0, 0}, 1, 0, 0};
    return wk_write_in_one_thread(path, error, [&](const char *temporary) {
        write_volume(temporary, *volume, metadata != nullptr ? *metadata : usual);
    });
}
