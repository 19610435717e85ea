// A VDB file that is open for reading, and the search for its grids.
#ifndef WK_IO_VOLUME_VDB_FILE_HPP
#define WK_IO_VOLUME_VDB_FILE_HPP

#include "io/volume/vdb.hpp"

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <vector>

#pragma GCC visibility push(hidden)

namespace wk_vdb
{

constexpr float largest_value = 1e9f;

// Its grids have only their names, metadata and transforms until they are loaded. Unlike io::File, a stream of our own
// can be made to stop where a cut-off file ends.
class File : openvdb::io::Archive
{
  public:
    explicit File(const char *path);

    [[nodiscard]] const openvdb::GridPtrVec &grids() const
    {
        return all;
    }

    [[nodiscard]] const openvdb::MetaMap &file_metadata() const
    {
        return metadata;
    }

    // Reads the voxels of one of its grids. Null is passed over.
    void load(const openvdb::GridBase *grid);

    // Those that fit and have that very name; or if there are none, that name in another letter case. With no
    // name, all that fit.
    [[nodiscard]] std::vector<const openvdb::GridBase *>
    named(const char *name, const std::function<bool(const openvdb::GridBase &)> &fits) const;

    // The first with so many components, or null.
    [[nodiscard]] const openvdb::GridBase *named(const std::string &name, int components) const;

    // Throws an error that lists what the file holds.
    [[noreturn]] void refuse(const std::string &expected) const;

  private:
    openvdb::io::StreamMetadata::Ptr stream_metadata;
    std::ifstream stream;
    openvdb::MetaMap metadata;
    openvdb::GridPtrVec all;
    std::vector<openvdb::io::GridDescriptor> descriptors;
    std::vector<bool> loaded;
    NamedGridMap by_unique_name;
};

// One vec3s grid three times, or a float grid for each component, as Houdini writes them. All null if there is none.
using VectorGrids = std::array<const openvdb::GridBase *, 3>;

// Finds `name` itself, or `name.x`, `name_x` or `namex` and their fellows.
VectorGrids find_vector(const File &file, const std::string &name);

// 3 for a vec3s grid, 1 for a float grid that is no level set, and else 0.
int components_of(const openvdb::GridBase &grid);

// How far a voxel's centre lies past the place of its value, in voxels. A staggered grid has each component on the
// voxel's low face.
openvdb::Vec3d stagger_offset(const openvdb::GridBase &grid, int axis);

// Loads it. 0 for null.
double peak_of(File &file, const openvdb::FloatGrid *grid);
void read_axes(const File &file, wick_asset &asset);

// vdb_volumes.cpp
void read_volume(File &file, wick_asset &asset, bool may_be_empty);

inline float component_of(float value, int /*axis*/)
{
    return value;
}

inline float component_of(const openvdb::Vec3s &value, int axis)
{
    return value[axis];
}

// Calls `visit` with a float or vec3s grid as its own type.
template <typename Visit> void with_type(const openvdb::GridBase &grid, Visit visit)
{
    if (grid.isType<openvdb::Vec3SGrid>()) {
        visit(static_cast<const openvdb::Vec3SGrid &>(grid));
    } else {
        visit(static_cast<const openvdb::FloatGrid &>(grid));
    }
}

template <typename Item> Item *allocate(size_t count)
{
    auto *items = static_cast<Item *>(std::calloc(count + 1, sizeof(Item)));
    if (items == nullptr) {
        throw std::bad_alloc();
    }
    return items;
}

template <typename Kind> auto metadata_of(const openvdb::MetaMap &file_metadata, const std::string &name, Kind fallback)
{
    const auto entry = file_metadata.getMetadata<openvdb::TypedMetadata<Kind>>(name);
    return entry ? entry->value() : fallback;
}

} // namespace wk_vdb

#pragma GCC visibility pop

#endif
