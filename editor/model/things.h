/* The things in a scene that can be added, copied, renamed and deleted. */
#ifndef WICK_EDITOR_THINGS_H
#define WICK_EDITOR_THINGS_H

#include "model/document.h"

#define MESH_EXTENSIONS " .obj .ply .stl .gltf .glb .fbx .dae .usd .usda .usdc .usdz .abc "

typedef enum thing_kind { SOURCE, SOLID, SYSTEM, FORCE, LIGHT, VOLUME, FUEL_KIND, INCLUSION, THING_KINDS } thing_kind;

typedef struct group {
    const char *label, *path;
    const char *first_keys; /* those that matter most, between spaces */
} group;

/* By kind. Then come the scene's fixed parts, up to one with no label. */
extern const group groups[];

/* Of a WICK_ITEM. */
thing_kind kind_of(const wick_key *item);

typedef struct starter {
    thing_kind kind;
    const char *label, *name;
    const char *keys; /* NULL if it comes from a file */
    const char *keys_for_papers_fuels;
} starter;

/* Up to one with no label. */
extern const starter starters[];

/* These give the path of what they made in `made`. A force goes to the `selected` particles, or else to the fire. */
bool add_thing(document *own, const starter *start, const char *selected, char made[WICK_LONGEST_PATH]);
/* A mesh becomes a solid, a VDB file a volume, and an HDR or EXR picture an environment. `file` is as the scene is to
 * name it. */
bool add_file(document *own, const char *file, char made[WICK_LONGEST_PATH]);
bool copy_thing(document *own, const char *path, char made[WICK_LONGEST_PATH]);
/* What refers to it follows. */
bool rename_thing(document *own, const char *path, const char *name, char made[WICK_LONGEST_PATH]);
bool delete_thing(document *own, const char *path);

#endif
