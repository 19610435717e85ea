// Writes VDB files.
#include "io/volume/vdb.hpp"

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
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
        stream.open(path, std::ios::binary);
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

openvdb::GridBase::Ptr grid_of(const wick_volume &volume, const wick_volume_metadata &metadata, const wick_grid &from)
{
    auto grid = from.components == 1 ? fill<openvdb::FloatGrid>(volume, from) : fill<openvdb::Vec3SGrid>(volume, from);
    auto transform = openvdb::math::Transform::createLinearTransform(volume.voxel_size);
    transform->postTranslate(openvdb::Vec3d(metadata.origin) + volume.voxel_size / 2);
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
    Writer file(path, file_metadata, volume.grid_count);
    for (int index = 0; index < volume.grid_count; index++) {
        file.add(*grid_of(volume, metadata, volume.grids[index]));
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
    const wick_volume_metadata usual = {sizeof usual, {0, 0, 0}, 1, 0};
    wk_atomic_file output;
    const wick_status status = wk_atomic_open(&output, path, error);
    if (status != WICK_OK) {
        return status;
    }
    try {
        // An arena of one keeps OpenVDB from starting threads beside the host's.
        tbb::task_arena(1).execute(
            [&] { write_volume(output.temporary, *volume, metadata != nullptr ? *metadata : usual); });
    } catch (const std::ios::failure &) {
        return wk_atomic_close(&output, std::strerror(errno), error);
    } catch (const std::exception &failure) {
        return wk_atomic_close(&output, failure.what(), error);
    }
    return wk_atomic_close(&output, nullptr, error);
}
