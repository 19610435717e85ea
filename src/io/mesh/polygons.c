/* Cuts faces into triangles by clipping ears (Meisters, "Polygons have ears", 1975). Assimp's own clipping takes an ear
 * that has a corner on its edge, so it fills the notch of a shape as plain as an L. */
#include "base/maths.h"
#include "io/mesh/assimp.h"

/* A corner in the ring that is left of a polygon, in a plane where that runs anticlockwise. */
typedef struct corner {
    double x, y;
    int32_t vertex;
    struct corner *previous, *next;
} corner;

/* From the face's first corner, which keeps the products small. */
static wk_vector position_of(const struct aiMesh *mesh, const struct aiFace *face, unsigned index)
{
    const struct aiVector3D own = mesh->mVertices[face->mIndices[index % face->mNumIndices]];
    const struct aiVector3D first = mesh->mVertices[face->mIndices[0]];
    return (wk_vector){
        {(double)own.x - (double)first.x, (double)own.y - (double)first.y, (double)own.z - (double)first.z}};
}

/* Newell's normal. */
static wk_vector normal_of(const struct aiMesh *mesh, const struct aiFace *face)
{
    wk_vector sum = {{0}};
    for (unsigned index = 1; index + 1 < face->mNumIndices; index++) {
        sum = wk_along(sum, wk_cross(position_of(mesh, face, index), position_of(mesh, face, index + 1)), 1);
    }
    return sum;
}

static bool is_concave(const struct aiMesh *mesh, const struct aiFace *face)
{
    const wk_vector normal = normal_of(mesh, face);
    for (unsigned index = 0; index < face->mNumIndices; index++) {
        const wk_vector middle = position_of(mesh, face, index + 1);
        const wk_vector in = wk_minus(middle, position_of(mesh, face, index));
        if (wk_dot(wk_cross(in, wk_minus(position_of(mesh, face, index + 2), middle)), normal) <= 0) {
            return true;
        }
    }
    return false;
}

bool wk_has_concave_polygon(const struct aiMesh *mesh)
{
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices > 4 && is_concave(mesh, face)) {
            return true;
        }
    }
    return false;
}

static void make_ring(const struct aiMesh *mesh, const struct aiFace *face, corner *ring)
{
    const wk_vector normal = normal_of(mesh, face);
    int axis = fabs(normal.v[0]) > fabs(normal.v[1]) ? 0 : 1;
    axis = fabs(normal.v[axis]) > fabs(normal.v[2]) ? axis : 2;
    const unsigned count = face->mNumIndices;
    for (unsigned index = 0; index < count; index++) {
        const wk_vector position = position_of(mesh, face, index);
        ring[index] =
            (corner){position.v[(axis + 1) % 3], position.v[(axis + 2) % 3] * (normal.v[axis] < 0 ? -1 : 1),
                     (int32_t)face->mIndices[index], &ring[(index + count - 1) % count], &ring[(index + 1) % count]};
    }
}

/* Above 0 for a turn to the left. */
static double orient2d(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* The cut to a hole visits its two ends twice, and those do not spoil an ear. */
static bool is_ear(const corner *tip)
{
    const corner *a = tip->previous;
    const corner *c = tip->next;
    if (orient2d(a, tip, c) <= 0) {
        return coincide(a, tip) || coincide(a, c);
    }
    for (const corner *other = c->next; other != a; other = other->next) {
        if (orient2d(c, a, other) >= 0 && orient2d(a, tip, other) >= 0 && orient2d(tip, c, other) >= 0 &&
            !coincide(other, a) && !coincide(other, tip) && !coincide(other, c)) {
            return false;
        }
    }
    return true;
}

/* A ring that crosses itself may have no ear, and then loses any corner. Returns the end of what it wrote. */
static int32_t *clip_ears(corner *tip, unsigned count, int32_t *out)
{
    for (bool has_ears = true; count >= 3; count--) {
        unsigned tried = 0;
        while (has_ears && count > 3 && !is_ear(tip)) {
            tip = tip->next;
            has_ears = ++tried < count;
        }
        *out++ = tip->previous->vertex;
        *out++ = tip->vertex;
        *out++ = tip->next->vertex;
        tip->previous->next = tip->next;
        tip->next->previous = tip->previous;
        tip = tip->next->next;
    }
    return out;
}

wick_status wk_triangulate(wk_mesh_file *file, const struct aiMesh *mesh, wk_primitive *out)
{
    unsigned most = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        most = face->mNumIndices > most ? face->mNumIndices : most;
        out->triangle_count += wk_max((int)face->mNumIndices - 2, 0);
    }
    corner *ring;
    int32_t *triangles;
    WK_ALLOCATE(file, ring, most);
    WK_ALLOCATE(file, triangles, 3 * out->triangle_count);
    out->triangles = triangles;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices == 3) {
            memcpy(triangles, face->mIndices, 3 * sizeof *triangles);
            triangles += 3;
        } else if (face->mNumIndices > 3) {
            make_ring(mesh, face, ring);
            triangles = clip_ears(ring + 1, face->mNumIndices, triangles);
        }
    }
    return WICK_OK;
}
