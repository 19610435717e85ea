/* Runs read_stage.py, which describes the records that it writes. */
#include "io/mesh/stage.h"

#include "io/mesh/frames.h"
#include "io/module.h"
#include "io/process.h"
#include "io/readers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define PYTHON "python"
#else
#define PYTHON "python3"
#endif
#define LARGEST_RECORD (1 << 30)
#define REFUSED 2 /* the script's status, when its last record says why */

typedef struct record {
    double time;
    int64_t size;
} record;

typedef struct camera_record {
    wick_camera_pose pose;
    wick_lens lens;
} camera_record;

bool wk_is_stage(const char *path)
{
    return wk_has_extension(path, ".usd") || wk_has_extension(path, ".usda") || wk_has_extension(path, ".usdc") ||
           wk_has_extension(path, ".usdz") || wk_has_extension(path, ".abc");
}

/* The libraries' chatter goes nowhere. Returns an errno. */
static int run_script(char *const *arguments, FILE *records, int *outcome)
{
    wk_process script;
    const int failure = wk_start_process(&script, arguments, false, records, NULL);
    *outcome = failure == 0 ? wk_wait_for(&script) : 0;
    rewind(records);
    return failure;
}

static bool next_record(FILE *records, record *head)
{
    return fread(head, sizeof *head, 1, records) == 1 && head->size >= 0 && head->size < LARGEST_RECORD;
}

static wick_status refusal(const wk_mesh_file *file, FILE *records)
{
    char cause[600] = "";
    for (record head; next_record(records, &head);) {
        const size_t kept =
            fread(cause, 1, (size_t)head.size < sizeof cause ? (size_t)head.size : sizeof cause - 1, records);
        cause[kept] = '\0';
        fseeko(records, (off_t)head.size - (off_t)kept, SEEK_CUR);
    }
    return WK_CANNOT_READ(file, "%s", cause);
}

/* `records` is the caller's to close, unless it is NULL. */
static wick_status ask_script(const wk_mesh_file *file, const char *what, const wick_asset *asset, FILE **records)
{
    const char *named = getenv("WICK_PYTHON");
    const char *python = named != NULL && named[0] != '\0' ? named : PYTHON;
    char script[2 * PATH_MAX];
    char rate[32];
    struct stat facts;
    if (stat(file->path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return WK_CANNOT_READ(file, "%s", access(file->path, F_OK) != 0 ? strerror(errno) : "it is not a plain file");
    }
    wk_find_beside_module("read_stage.py", script, sizeof script);
    snprintf(rate, sizeof rate, "%lld", (long long)(1e6 * (asset != NULL && asset->fps > 0 ? asset->fps : 24)));
    const char *const arguments[] = {python, "-B", script, what, file->path, rate, asset != NULL ? asset->part : NULL,
                                     NULL};
    int outcome = 0;
    *records = tmpfile();
    const int failure = *records != NULL ? run_script((char *const *)arguments, *records, &outcome) : errno;
    if (failure != 0) {
        return WK_CANNOT_READ(file,
                              "it is read through Python, and %.200s does not start (%s); $WICK_PYTHON names another",
                              python, strerror(failure));
    }
    if (outcome == REFUSED) {
        return refusal(file, *records);
    }
    return outcome == 0 ? WICK_OK : WK_CANNOT_READ(file, "%.200s stopped while reading it; it may be damaged", python);
}

static wick_status add_mesh(wk_mesh_file *file, FILE *records, const record *head, wk_mesh_frames *frames)
{
    wk_mesh_file ply = {.path = file->path, .error = file->error, .paint = &(wick_paint){0}};
    wick_asset one = {.size = sizeof one, .kind = WICK_MESH};
    WK_ALLOCATE(&ply, ply.bytes, head->size + 1);
    ply.size = fread(ply.bytes, 1, (size_t)head->size, records);
    wick_status status = ply.size > 0 ? wk_parse_ply(&ply, &one) : WICK_OK;
    if (status == WICK_OK) {
        status = wk_add_mesh_frame(file, frames, head->time, &one.mesh);
        wk_free_asset(&one);
    }
    wk_close_mesh_file(&ply);
    return status;
}

static wick_status read_meshes(wk_mesh_file *file, FILE *records, wick_asset *asset)
{
    wk_mesh_frames frames = {0};
    for (record head; next_record(records, &head);) {
        WK_TRY(add_mesh(file, records, &head, &frames));
    }
    return wk_join_mesh_frames(file, &frames, asset);
}

static wick_status read_camera(const wk_mesh_file *file, FILE *records, wick_asset *asset)
{
    struct stat facts;
    const size_t room = fstat(fileno(records), &facts) == 0 ? (size_t)facts.st_size / sizeof(camera_record) + 1 : 1;
    wick_camera_pose *poses = calloc(room, sizeof(camera_record) + 2 * sizeof(double));
    if (poses == NULL) {
        return WK_NO_MEMORY(file->error);
    }
    wick_lens *lenses = (wick_lens *)(poses + room);
    double *times = (double *)poses + (room * sizeof(camera_record) / sizeof(double) + 1);
    camera_record next;
    int count = 0;
    for (record head; next_record(records, &head) && fread(&next, sizeof next, 1, records) == 1; count++) {
        times[count] = head.time;
        poses[count] = next.pose;
        lenses[count] = next.lens;
    }
    asset->camera = (wick_camera){poses, .pose_count = count};
    asset->lenses = lenses;
    asset->pose_times = times;
    return WICK_OK;
}

wick_status wk_read_stage(wk_mesh_file *file, wick_asset *asset)
{
    if (!WK_HAS_FIELD(asset, lenses)) {
        return WK_CANNOT_READ(file, "%s", "the program's wick_asset is too old to hold it");
    }
    FILE *records = NULL;
    record head;
    double space[2];
    wick_status status = ask_script(file, asset->kind == WICK_MESH ? "mesh" : "camera", asset, &records);
    if (status == WICK_OK && !(next_record(records, &head) && fread(space, sizeof space, 1, records) == 1)) {
        status = WK_CANNOT_READ(file, "%s", "$WICK_PYTHON gives nothing of it; expected that to name a Python");
    } else if (status == WICK_OK) {
        asset->y_up = space[0] != 0;
        asset->unit = space[1];
        status = asset->kind == WICK_MESH ? read_meshes(file, records, asset) : read_camera(file, records, asset);
    }
    if (records != NULL) {
        fclose(records);
    }
    return status;
}

wick_status wk_list_stage_files(const char *path, wick_file_visitor *visit, void *context, wick_error *error)
{
    const wk_mesh_file file = {.path = path, .error = error};
    FILE *records = NULL;
    if (wk_has_extension(path, ".abc") || wk_has_extension(path, ".usdz")) {
        return WICK_OK;
    }
    const wick_status status = ask_script(&file, "files", NULL, &records);
    char name[PATH_MAX];
    for (record head; status == WICK_OK && next_record(records, &head) && head.size < PATH_MAX;) {
        name[fread(name, 1, (size_t)head.size, records)] = '\0';
        visit(context, name, false);
    }
    if (records != NULL) {
        fclose(records);
    }
    return status;
}
