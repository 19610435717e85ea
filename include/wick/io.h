/* File formats (libwick-io). Folders are made as needed, and a file appears under its name only when it is whole. */
#ifndef WICK_IO_H
#define WICK_IO_H

#include "wick/effect.h"

/* Reads a scene file and the files that it names, with settings as wick_scene_read takes them. */
WICK_API wick_status wick_read_scene_file(const char *path, const char *const *settings, int setting_count,
                                          wick_scene **scene, wick_error *error);

/* Reads PNG, JPEG, EXR, HDR, TIFF, TGA, WebP, VDB, OBJ, PLY, STL, glTF, FBX and DAE files, relative to the folder of
 * `scene_path`, which must outlive the loader. */
WICK_API wick_loader wick_file_loader(const char *scene_path);

/* Names what that loader reads for an asset's `kind` and `file`: a sequence by its pattern, and a model with the
 * files that it refers to. A path may come twice. */
typedef void wick_file_visitor(void *context, const char *path, bool is_sequence);
WICK_API wick_status wick_list_files(const char *scene_path, const wick_asset *asset, wick_file_visitor *visit,
                                     void *context, wick_error *error);

WICK_API wick_status wick_write_png(const char *path, const wick_picture *picture, wick_error *error);
WICK_API wick_status wick_write_exr(const char *path, const wick_picture *picture, wick_error *error);
WICK_API wick_status wick_write_vdb(const char *path, const wick_volume *volume, wick_error *error);
/* The same, with what wick_effect_export_metadata gives. */
WICK_API wick_status wick_write_vdb_with(const char *path, const wick_volume *volume,
                                         const wick_volume_metadata *metadata, wick_error *error);
WICK_API wick_status wick_write_ply(const char *path, const wick_particles *particles, wick_error *error);
WICK_API wick_status wick_write_csv(const char *path, const wick_particles *particles, wick_error *error);
WICK_API wick_status wick_write_bytes(const char *path, const void *bytes, size_t count, wick_error *error);

/* ####, %04d or $F4 in a file's own name stands for its number, padded with zeros to that width. */
WICK_API bool wick_is_numbered(const char *pattern);
WICK_API void wick_number_path(const char *pattern, int number, char *path, size_t size);
/* Whether the file's own name is one that the pattern gives, and for which number. Their folders are not compared. */
WICK_API bool wick_match_number(const char *pattern, const char *path, int *number);

/* Finds out whether a file could be written there, before the work of making its contents. */
WICK_API wick_status wick_check_writable(const char *path, wick_error *error);

/* The saved frames of one simulation, in a folder of their own inside `folder`. */
typedef struct wick_cache wick_cache;

WICK_API wick_status wick_cache_open(const char *folder, const wick_scene *scene, wick_cache **cache,
                                     wick_error *error);
WICK_API void wick_cache_close(wick_cache *cache);
WICK_API const char *wick_cache_folder(const wick_cache *cache);

/* The state has no bytes if the frame is absent or damaged, and is valid until the next call of this function. */
WICK_API wick_status wick_cache_read(wick_cache *cache, int frame, wick_state *state, bool *damaged, wick_error *error);

/* Any number may read a cache, and one write it. Writing takes the lock too, which is held until the cache is closed.
 */
WICK_API wick_status wick_cache_lock(wick_cache *cache, wick_error *error);
WICK_API wick_status wick_cache_write(wick_cache *cache, const wick_state *state, wick_error *error);

/* A film that the `ffmpeg` program is encoding. */
typedef struct wick_video wick_video;

/* Whether the path ends in .mp4, .webm, .mov or .gif. */
WICK_API bool wick_is_video(const char *path);

WICK_API wick_status wick_video_open(const char *path, const wick_scene_facts *facts, double fps, wick_video **video,
                                     wick_error *error);
WICK_API wick_status wick_video_add(wick_video *video, const wick_picture *picture, wick_error *error);

/* Both of these free the video. Only the first leaves a file. */
WICK_API wick_status wick_video_finish(wick_video *video, wick_error *error);
WICK_API void wick_video_abandon(wick_video *video);

#endif
