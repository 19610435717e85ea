#include "base/error.h"
#include "io/atomic_file.h"
#include "io/image/exr_attributes.h"
#include "io/module.h"

#include <errno.h>
#include <math.h>
#include <openexr.h>
#include <stdlib.h>
#include <string.h>

#define MOST_CHANNELS 32
#define ROWS_PER_CHUNK 16 /* ZIP's */
#define LARGEST_HALF 65504.0f

#define EXR_TRY(call) \
    do { \
        exr_result_t result_of_call = (call); \
        if (result_of_call != EXR_ERR_SUCCESS) { \
            return result_of_call; \
        } \
    } while (0)

typedef struct channel {
    char name[64];
    const float *values;
    int stride;
    float sign;
    bool half;
} channel;

typedef struct writer {
    const wick_picture *picture;
    const wick_shot *shot; /* or NULL */
    wk_atomic_file output;
    int write_error;
    channel channels[MOST_CHANNELS];
    int channel_count;
    float *rows; /* one chunk, a channel after another */
} writer;

static int64_t write_at(exr_const_context_t context, void *user, const void *bytes, uint64_t count, uint64_t offset,
                        exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    writer *out = user;
    if (fseeko(out->output.file, (off_t)offset, SEEK_SET) != 0 || fwrite(bytes, 1, count, out->output.file) != count) {
        out->write_error = errno;
        return -1;
    }
    return (int64_t)count;
}

/* The library's own handler would print. */
static void ignore_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

static void list_channels(writer *out, const char *layer, const float *values, int count)
{
    for (int index = 0; index < count && out->channel_count < MOST_CHANNELS; index++) {
        channel *next = &out->channels[out->channel_count++];
        *next = (channel){.values = values + index, .stride = count, .sign = 1, .half = count > 1};
        snprintf(next->name, sizeof next->name, "%s%s%c", layer, *layer != '\0' ? "." : "",
                 count > 1 ? "RGBA"[index] : 'Z');
    }
}

/* Nuke's built-in `motion` layer is made of these: pixels to the next frame and to the one before, with v upward. */
static void list_motion(writer *out, const float *values)
{
    const channel motion[] = {{"forward.u", values, 3, 1, false},
                              {"forward.v", values + 1, 3, 1, false},
                              {"backward.u", values, 3, -1, false},
                              {"backward.v", values + 1, 3, -1, false},
                              {"coverage.A", values + 2, 3, 1, true}};
    for (size_t index = 0; index < sizeof motion / sizeof *motion && out->channel_count < MOST_CHANNELS; index++) {
        out->channels[out->channel_count++] = motion[index];
    }
}

static void bind_rows(const writer *out, int top, exr_coding_channel_info_t *wanted, float *rows)
{
    const channel *from = out->channels;
    while (strcmp(from->name, wanted->channel_name) != 0) {
        from++;
    }
    const float *values = from->values + (ptrdiff_t)top * wanted->width * from->stride;
    for (ptrdiff_t pixel = 0; pixel < (ptrdiff_t)wanted->width * wanted->height; pixel++) {
        float value = from->sign * values[pixel * from->stride];
        rows[pixel] = from->half && fabsf(value) > LARGEST_HALF ? copysignf(LARGEST_HALF, value) : value;
    }
    wanted->encode_from_ptr = (const uint8_t *)rows;
    wanted->user_data_type = EXR_PIXEL_FLOAT;
    wanted->user_bytes_per_element = sizeof(float);
    wanted->user_pixel_stride = sizeof(float);
    wanted->user_line_stride = wanted->width * (int)sizeof(float);
}

typedef exr_result_t compressor(exr_encode_pipeline_t *encoder);

/* Readers take a chunk of its raw size to be raw, but OpenEXRCore 3.1 stores it raw only if ZIP makes it larger. */
static exr_result_t compress_or_copy(exr_encode_pipeline_t *encoder)
{
    EXR_TRY((*(compressor **)encoder->encoding_user_data)(encoder));
    if (encoder->compressed_bytes == encoder->packed_bytes) {
        memmove(encoder->compressed_buffer, encoder->packed_buffer, encoder->packed_bytes);
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t write_chunk(const writer *out, exr_context_t exr, int top, exr_encode_pipeline_t *encoder)
{
    exr_chunk_info_t chunk;
    EXR_TRY(exr_write_scanline_chunk_info(exr, 0, top, &chunk));
    EXR_TRY((top == 0 ? exr_encoding_initialize : exr_encoding_update)(exr, 0, &chunk, encoder));
    for (int index = 0; index < encoder->channel_count; index++) {
        bind_rows(out, top, &encoder->channels[index],
                  out->rows + (ptrdiff_t)index * ROWS_PER_CHUNK * out->picture->width);
    }
    EXR_TRY(exr_encoding_choose_default_routines(exr, 0, encoder));
    compressor *usual = encoder->compress_fn;
    encoder->encoding_user_data = &usual;
    encoder->compress_fn = compress_or_copy;
    const exr_result_t result = exr_encoding_run(exr, 0, encoder);
    encoder->compress_fn = usual;
    encoder->encoding_user_data = NULL;
    return result;
}

static exr_result_t describe_shot(exr_context_t exr, int part, const wick_shot *shot)
{
    const wk_exr_attributes given = wk_exr_attributes_of(shot);
    exr_attr_chromaticities_t chromaticities;
    exr_attr_m44f_t matrices[2];
    memcpy(&chromaticities, given.chromaticities, sizeof chromaticities);
    memcpy(&matrices[0], given.world_to_camera, sizeof *matrices);
    memcpy(&matrices[1], given.world_to_ndc, sizeof *matrices);
    EXR_TRY(exr_attr_set_chromaticities(exr, part, "chromaticities", &chromaticities));
    EXR_TRY(exr_attr_set_m44f(exr, part, "worldToCamera", &matrices[0]));
    EXR_TRY(exr_attr_set_m44f(exr, part, "worldToNDC", &matrices[1]));
    for (const wk_exr_number *number = given.numbers; number < given.numbers + WK_EXR_NUMBERS; number++) {
        EXR_TRY(number->value != 0 ? exr_attr_set_float(exr, part, number->name, number->value) : EXR_ERR_SUCCESS);
    }
    return exr_attr_set_rational(exr, part, "framesPerSecond",
                                 &(exr_attr_rational_t){given.rate[0], (uint32_t)given.rate[1]});
}

static exr_result_t write_picture(const writer *out, exr_context_t exr)
{
    int part = 0;
    EXR_TRY(exr_add_part(exr, NULL, EXR_STORAGE_SCANLINE, &part));
    EXR_TRY(
        exr_initialize_required_attr_simple(exr, part, out->picture->width, out->picture->height, EXR_COMPRESSION_ZIP));
    for (const channel *next = out->channels; next < out->channels + out->channel_count; next++) {
        EXR_TRY(exr_add_channel(exr, part, next->name, next->half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    EXR_TRY(out->shot != NULL ? describe_shot(exr, part, out->shot) : EXR_ERR_SUCCESS);
    EXR_TRY(exr_write_header(exr));
    exr_encode_pipeline_t encoder = {0};
    exr_result_t result = EXR_ERR_SUCCESS;
    for (int top = 0; top < out->picture->height && result == EXR_ERR_SUCCESS; top += ROWS_PER_CHUNK) {
        result = write_chunk(out, exr, top, &encoder);
    }
    exr_encoding_destroy(exr, &encoder);
    return result;
}

static exr_result_t encode(writer *out)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = out;
    setup.write_fn = write_at;
    setup.error_handler_fn = ignore_error;
    exr_context_t exr = NULL;
    EXR_TRY(exr_start_write(&exr, out->output.path, EXR_WRITE_FILE_DIRECTLY, &setup));
    exr_result_t result = write_picture(out, exr);
    exr_result_t finished = exr_finish(&exr);
    return result != EXR_ERR_SUCCESS ? result : finished;
}

wick_status wick_write_exr(const char *path, const wick_picture *picture, wick_error *error)
{
    return wick_write_exr_with(path, picture, NULL, error);
}

wick_status wick_write_exr_with(const char *path, const wick_picture *picture, const wick_shot *shot, wick_error *error)
{
    if (picture->linear == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "%.700s: an EXR file needs linear colours, which `display_only` leaves out", path);
    }
    writer out = {.picture = picture, .shot = shot};
    list_channels(&out, "", picture->linear, 4);
    for (const wick_layer *layer = picture->layers; layer < picture->layers + picture->layer_count; layer++) {
        if (strcmp(layer->name, "motion") == 0 && layer->channels == 3) {
            list_motion(&out, layer->values);
        } else {
            list_channels(&out, layer->name, layer->values, layer->channels);
        }
    }
    out.rows = malloc(sizeof(float) * ROWS_PER_CHUNK * (size_t)picture->width * (size_t)out.channel_count);
    wick_status status = out.rows != NULL ? wk_atomic_open(&out.output, path, error) : WK_NO_MEMORY(error);
    if (status == WICK_OK) {
        exr_result_t result = encode(&out);
        const char *cause = result != EXR_ERR_SUCCESS ? exr_get_default_error_message(result) : NULL;
        errno = out.write_error;
        status = wk_atomic_close(&out.output, out.write_error != 0 ? strerror(out.write_error) : cause, error);
    }
    free(out.rows);
    return status;
}

wick_status wick_write_deep_exr(const char *path, const wick_deep_picture *picture, const wick_shot *shot,
                                wick_error *error)
{
    const wk_exr_attributes attributes = shot != NULL ? wk_exr_attributes_of(shot) : (wk_exr_attributes){0};
    wk_deep_encoder *encoder = NULL;
    wk_atomic_file output;
    wick_error cause;
    WK_TRY(wk_find_in_module("wk_encode_deep_exr", (void **)&encoder, error));
    WK_TRY(wk_atomic_open(&output, path, error));
    const bool whole = encoder(output.temporary, picture, shot != NULL ? &attributes : NULL, &cause) == WICK_OK;
    return wk_atomic_close(&output, whole ? NULL : cause.message, error);
}
