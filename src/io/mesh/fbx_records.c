#include "io/mesh/fbx_records.h"

#include <locale.h>
#include <stdlib.h>
#include <zlib.h>

#define HEADER_BYTES 27
#define FIRST_WIDE_VERSION 7500
#define LONGEST_ARRAY 10000000

static wick_status append(wk_mesh_file *file, const wk_fbx_record *record, wk_fbx_record ***end)
{
    static const char *const wanted[] = {"Model", "NodeAttribute", "AnimationCurve", "KeyTime", "KeyValueFloat", "P",
                                         "C"};
    for (size_t index = 0; index < sizeof wanted / sizeof *wanted; index++) {
        if (wk_span_is(record->name, wanted[index])) {
            WK_ALLOCATE(file, **end, 1);
            ***end = *record;
            *end = &(**end)->next;
        }
    }
    return WICK_OK;
}

/* Past the end, it gives 0. */
static uint64_t take_integer(wk_span *rest, size_t size)
{
    uint64_t number = 0;
    const bool fits = size <= wk_span_size(*rest);
    memcpy(&number, rest->start, fits ? size : 0);
    rest->start = fits ? rest->start + size : rest->end;
    return number;
}

static wk_span take_span(wk_span *rest, uint64_t size)
{
    const wk_span taken = {rest->start, size < wk_span_size(*rest) ? rest->start + size : rest->end};
    rest->start = taken.end;
    return taken;
}

static wk_fbx_value take_number(wk_span *rest, uint64_t type)
{
    const uint64_t bits = take_integer(rest, type == 'D' || type == 'L' ? 8 : type == 'Y' ? 2 : type == 'C' ? 1 : 4);
    wk_fbx_value value = {.integer = type == 'L' ? (int64_t)bits : (int32_t)bits};
    float single = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&value.number, &bits, sizeof value.number);
    value.number = type == 'D' ? value.number : type == 'F' ? (double)single : (double)value.integer;
    return value;
}

static void read_binary_values(wk_span rest, wk_fbx_record *record)
{
    for (int index = 0; index < WK_FBX_VALUES && rest.start < rest.end; index++) {
        const wk_span whole = rest;
        const uint64_t type = take_integer(&rest, 1);
        if (type >= 'a') {
            record->array = whole;
            return;
        }
        record->values[index] = type == 'S' || type == 'R'
                                    ? (wk_fbx_value){.text = take_span(&rest, take_integer(&rest, 4))}
                                    : take_number(&rest, type);
    }
}

/* A record's children come straight after its values, and an empty record ends them. The file's footer makes no sense
 * as one, and names none that is wanted. */
static wick_status list_binary(wk_mesh_file *file, wk_fbx_record **end)
{
    wk_span rest = {file->bytes, file->bytes + file->size};
    take_span(&rest, HEADER_BYTES - 4);
    const size_t width = take_integer(&rest, 4) >= FIRST_WIDE_VERSION ? 8 : 4;
    while (rest.start < rest.end) {
        take_span(&rest, 2 * width);
        const uint64_t length = take_integer(&rest, width);
        wk_fbx_record record = {.name = take_span(&rest, take_integer(&rest, 1))};
        read_binary_values(take_span(&rest, length), &record);
        WK_TRY(append(file, &record, &end));
    }
    return WICK_OK;
}

static void read_text_values(wk_span line, locale_t plain, wk_fbx_record *record)
{
    for (int index = 0; index < WK_FBX_VALUES; index++) {
        line.start += strspn(line.start, " \t,");
        char *quote =
            line.start < line.end && *line.start == '"' ? memchr(line.start + 1, '"', wk_span_size(line) - 1) : NULL;
        if (quote != NULL) {
            record->values[index].text = (wk_span){line.start + 1, quote};
            line.start = quote + 1;
        } else if (line.start < line.end) {
            record->values[index].integer = strtoll(line.start, NULL, 10);
            record->values[index].number = strtod_l(line.start, &line.start, plain);
        }
    }
}

static wick_status list_text(wk_mesh_file *file, locale_t plain, wk_fbx_record **end)
{
    for (wk_span rest = {file->bytes, file->bytes + file->size}; rest.start < rest.end;) {
        wk_span line = wk_next_line(&rest);
        char *colon = memchr(line.start, ':', wk_span_size(line));
        if (colon != NULL) {
            wk_fbx_record record = {.name = {line.start + strspn(line.start, " \t"), colon},
                                    .array = {colon + 1, rest.end}};
            read_text_values((wk_span){colon + 1, line.end}, plain, &record);
            WK_TRY(append(file, &record, &end));
        }
    }
    return WICK_OK;
}

wick_status wk_list_fbx_records(wk_mesh_file *file, wk_fbx_record **first)
{
    *first = NULL;
    if (wk_is_binary_fbx(file)) {
        return list_binary(file, first);
    }
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (plain == NULL) {
        return WK_NO_MEMORY(file->error);
    }
    const wick_status status = list_text(file, plain, first);
    freelocale(plain);
    return status;
}

/* As in "*2 { a: 0,1 }". */
static bool parse_array(wk_span text, double *numbers, int count)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    char *next = memchr(text.start, ':', wk_span_size(text));
    for (int index = 0; index < count && next != NULL && plain != NULL; index++) {
        char *start = next + strspn(next, ":, \t\r\n");
        numbers[index] = strtod_l(start, &next, plain);
        next = next > start ? next : NULL;
    }
    if (plain != NULL) {
        freelocale(plain);
    }
    return plain != NULL && next != NULL;
}

wick_status wk_decode_fbx_array(wk_mesh_file *file, const wk_fbx_record *record, double **numbers, int *count)
{
    wk_span rest = record->array;
    const bool binary = wk_is_binary_fbx(file);
    const uint64_t type = binary && rest.start != NULL ? take_integer(&rest, 1) - ('a' - 'A') : 0;
    const uint64_t length = rest.start == NULL ? 0
                            : binary           ? take_integer(&rest, 4)
                                               : strtoull(rest.start + strspn(rest.start, " *"), NULL, 10);
    *count = length <= LONGEST_ARRAY ? (int)length : 0;
    WK_ALLOCATE(file, *numbers, *count);
    bool whole = *count > 0 && (binary || parse_array(rest, *numbers, *count));
    if (whole && binary) {
        const bool packed = take_integer(&rest, 4) != 0;
        wk_span bytes = take_span(&rest, take_integer(&rest, 4));
        if (packed) {
            uLongf size = 8 * (uLongf)length;
            char *unpacked;
            WK_ALLOCATE(file, unpacked, size);
            whole =
                uncompress((Bytef *)unpacked, &size, (const Bytef *)bytes.start, (uLong)wk_span_size(bytes)) == Z_OK;
            bytes = (wk_span){unpacked, unpacked + size};
        }
        for (int index = 0; index < *count; index++) {
            (*numbers)[index] = take_number(&bytes, type).number;
        }
    }
    return whole ? WICK_OK : WK_CANNOT_READ(file, "%s", "the keys of a camera's lens are damaged");
}
