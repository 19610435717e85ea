#include "io/mesh/draco.h"

#include <draco/compression/decode.h>

struct wk_draco {
    draco::Mesh mesh;
};

wk_draco *wk_open_draco(const uint8_t *bytes, size_t size, size_t *vertex_count, size_t *triangle_count)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto decoded = std::make_unique<wk_draco>();
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh).ok()) {
            return nullptr;
        }
        *vertex_count = decoded->mesh.num_points();
        *triangle_count = decoded->mesh.num_faces();
        return decoded.release();
    } catch (const std::exception &) {
        return nullptr;
    }
}

void wk_close_draco(wk_draco *mesh)
{
    delete mesh;
}

void wk_draco_triangles(const wk_draco *mesh, int32_t *out)
{
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face) {
        for (const draco::PointIndex &corner : mesh->mesh.face(face)) {
            *out++ = static_cast<int32_t>(corner.value());
        }
    }
}

int wk_draco_attribute(const wk_draco *mesh, uint32_t id, float *out)
{
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    if (attribute == nullptr) {
        return 0;
    }
    const int width = static_cast<uint8_t>(attribute->num_components());
    for (draco::PointIndex point(0); out != nullptr && point < mesh->mesh.num_points(); ++point, out += width) {
        attribute->ConvertValue(attribute->mapped_index(point), out);
    }
    return width;
}
