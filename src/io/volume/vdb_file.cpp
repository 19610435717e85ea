#include "io/volume/vdb_file.hpp"

#include <strings.h>

#include <cerrno>
#include <cstring>

namespace wk_vdb
{

File::File(const char *path)
    : stream_metadata(new openvdb::io::StreamMetadata), stream(std::filesystem::u8path(path), std::ios::binary)
{
    if (!stream) {
        throw std::runtime_error(std::strerror(errno));
    }
    openvdb::initialize();
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    const std::streamoff length = stream.seekg(0, std::ios::end).tellg();
    readHeader(stream.seekg(0));
    openvdb::io::setStreamMetadataPtr(stream, stream_metadata, false);
    openvdb::io::setVersion(stream, libraryVersion(), fileVersion());
    openvdb::io::setDataCompression(stream, compression());
    metadata.readMeta(stream);
    const bool seekable = inputHasGridOffsets() && fileVersion() >= openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION;
    for (int32_t left = readGridCount(stream); left > 0; left--) {
        openvdb::io::GridDescriptor &descriptor = descriptors.emplace_back();
        const openvdb::GridBase::Ptr grid = descriptor.read(stream);
        if (!seekable) {
            readGrid(grid, descriptor, stream);
        } else if (descriptor.getEndPos() > length || descriptor.getEndPos() < stream.tellg()) {
            throw std::ios::failure("cut off");
        } else {
            readGridCompression(stream);
            grid->readMeta(stream);
            grid->readTransform(stream);
            descriptor.seekToEnd(stream);
        }
        all.push_back(grid);
        loaded.push_back(!seekable);
        by_unique_name[descriptor.uniqueName()] = grid;
    }
}

void File::load(const openvdb::GridBase *grid)
{
    for (size_t index = 0; index < all.size(); index++) {
        if (all[index].get() != grid) {
            continue;
        }
        // An instance shares the voxels of another grid.
        for (size_t other = 0; other < all.size(); other++) {
            const bool shared = descriptors[index].isInstance() &&
                                descriptors[other].uniqueName() == descriptors[index].instanceParentName();
            if ((other == index || shared) && !loaded[other]) {
                descriptors[other].seekToGrid(stream);
                readGrid(all[other], descriptors[other], stream);
                loaded[other] = true;
            }
        }
        connectInstance(descriptors[index], by_unique_name);
    }
}

std::vector<const openvdb::GridBase *> File::named(const char *name,
                                                   const std::function<bool(const openvdb::GridBase &)> &fits) const
{
    std::vector<const openvdb::GridBase *> exact;
    std::vector<const openvdb::GridBase *> alike;
    for (const auto &grid : all) {
        if (fits(*grid) && (name == nullptr || strcasecmp(grid->getName().c_str(), name) == 0)) {
            (name == nullptr || grid->getName() == name ? exact : alike).push_back(grid.get());
        }
    }
    return exact.empty() ? alike : exact;
}

const openvdb::GridBase *File::named(const std::string &name, int components) const
{
    const auto found =
        named(name.c_str(), [=](const openvdb::GridBase &grid) { return components_of(grid) == components; });
    return found.empty() ? nullptr : found.front();
}

void File::refuse(const std::string &expected) const
{
    std::string held;
    for (const auto &grid : all) {
        const bool points = grid->valueType().rfind("ptdata", 0) == 0;
        const std::string kind = grid->getGridClass() == openvdb::GRID_LEVEL_SET ? "level set" : grid->valueType();
        held += (held.empty() ? "" : ", ") + grid->getName() + " (" + (points ? "points" : kind) + ")";
    }
    throw std::runtime_error("expected " + expected + "; the file holds " + (held.empty() ? "none" : held));
}

VectorGrids find_vector(const File &file, const std::string &name)
{
    if (const openvdb::GridBase *whole = file.named(name, 3)) {
        return {whole, whole, whole};
    }
    for (const char *joint : {".", "_", "", "-", " "}) {
        const std::string stem = name + joint;
        const VectorGrids parts = {file.named(stem + "x", 1), file.named(stem + "y", 1), file.named(stem + "z", 1)};
        if (parts[0] != nullptr && parts[1] != nullptr && parts[2] != nullptr) {
            return parts;
        }
    }
    return {};
}

int components_of(const openvdb::GridBase &grid)
{
    if (grid.isType<openvdb::Vec3SGrid>()) {
        return 3;
    }
    return grid.isType<openvdb::FloatGrid>() && grid.getGridClass() != openvdb::GRID_LEVEL_SET ? 1 : 0;
}

openvdb::Vec3d stagger_offset(const openvdb::GridBase &grid, int axis)
{
    openvdb::Vec3d shift(0);
    shift[axis] = grid.getGridClass() == openvdb::GRID_STAGGERED ? 0.5 : 0;
    return shift;
}

double peak_of(File &file, const openvdb::FloatGrid *grid)
{
    file.load(grid);
    float peak = 0;
    if (grid == nullptr) {
        return 0;
    }
    const auto include = [&](float value) { peak = value > peak && value < largest_value ? value : peak; };
    for (auto leaf = grid->tree().cbeginLeaf(); leaf; ++leaf) {
        const float *values = leaf->buffer().data();
        for (auto voxel = leaf->getValueMask().beginOn(); voxel; ++voxel) {
            include(values[voxel.pos()]);
        }
    }
    auto tile = grid->cbeginValueOn();
    for (tile.setMaxDepth(openvdb::FloatGrid::ValueOnCIter::LEAF_DEPTH - 1); tile; ++tile) {
        include(*tile);
    }
    return static_cast<double>(peak);
}

void read_axes(const File &file, wick_asset &asset)
{
    const std::string creator = metadata_of<std::string>(file.file_metadata(), "creator", "");
    asset.y_up = metadata_of(file.file_metadata(), "wick_y_up", creator.rfind("Houdini", 0) == 0);
    asset.unit = 1 / metadata_of(file.file_metadata(), "wick_scale", 1.0);
}

} // namespace wk_vdb
