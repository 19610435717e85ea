/* What OpenImageIO 2.4 gets wrong or finds out too late, from a walk over a file's headers. It lets XMP overrule EXIF,
 * misses the EXIF of a WebP or at the end of a PNG, decodes all of a progressive JPEG before it tells its size, reports
 * only a JPEG's first flaw, and reads a TIFF that leaves out its depth as 8-bit. */
#include "io/image/raster.h"

#include <string.h>

#define BITS_PER_SAMPLE_TAG 258
#define ORIENTATION_TAG 274
#define CUT_SHORT "it is cut short"

/* What lies past the end of the file is 0. */
static uint32_t read_number(FILE *file, int bytes, bool big_endian)
{
    uint32_t number = 0;
    for (int index = 0; index < bytes; index++) {
        const int byte = getc(file);
        number |= (byte != EOF ? (uint32_t)byte : 0) << 8 * (big_endian ? bytes - 1 - index : index);
    }
    return number;
}

static bool has_at(FILE *file, off_t at, const char *text, size_t length)
{
    char found[8];
    return fseeko(file, at, SEEK_SET) == 0 && fread(found, 1, length, file) == length &&
           memcmp(found, text, length) == 0;
}

/* The first 16 bits of a tag's value, in the first directory of the TIFF structure at `start`. Without the tag it is
 * -1, and without a directory 0. */
static int tiff_tag(FILE *file, off_t start, uint32_t wanted)
{
    const bool big_endian = has_at(file, start, "MM\0*", 4);
    if (!big_endian && !has_at(file, start, "II*\0", 4)) {
        return 0;
    }
    fseeko(file, start + read_number(file, 4, big_endian), SEEK_SET);
    for (uint32_t left = read_number(file, 2, big_endian); left > 0; left--) {
        const uint32_t tag = read_number(file, 2, big_endian);
        const bool is_long = read_number(file, 2, big_endian) == 4;
        read_number(file, 4, big_endian);
        const uint32_t value = read_number(file, 4, big_endian);
        if (tag == wanted) {
            return (int)(big_endian && !is_long ? value >> 16 : value & 65535);
        }
    }
    return feof(file) != 0 ? 0 : -1;
}

static void read_exif(FILE *file, off_t start, wk_headers *found)
{
    const int orientation = tiff_tag(file, start + (has_at(file, start, "Exif\0", 5) ? 6 : 0), ORIENTATION_TAG);
    if (found->orientation == 0 && orientation >= 1 && orientation <= 8) {
        found->orientation = orientation;
    }
}

/* The next marker that has a segment or ends the picture, past coded data and padding: ITU-T T.81, annex B. */
static int next_marker(FILE *file)
{
    for (int before = 0, byte = 0; (byte = getc_unlocked(file)) != EOF; before = byte) {
        if (before == 0xff && byte >= 0xc0 && byte != 0xff && (byte < 0xd0 || byte > 0xd8)) {
            return byte;
        }
    }
    return EOF;
}

static void walk_jpeg(FILE *file, wk_headers *found)
{
    int marker = 0;
    while ((marker = next_marker(file)) != EOF && marker != 0xd9) {
        const off_t start = ftello(file) + 2;
        const uint32_t length = read_number(file, 2, true);
        if (marker == 0xe1) {
            read_exif(file, start, found);
        } else if (marker <= 0xcf && marker != 0xc4 && marker != 0xcc && found->longest_side == 0) {
            read_number(file, 1, true);
            const uint32_t height = read_number(file, 2, true);
            const uint32_t width = read_number(file, 2, true);
            found->longest_side = (int)(width > height ? width : height);
        }
        fseeko(file, start + (length > 2 ? length - 2 : 0), SEEK_SET);
    }
    found->defect = marker == EOF ? CUT_SHORT : NULL;
}

static void walk_png(FILE *file, off_t size, wk_headers *found)
{
    for (off_t at = 8; at + 8 <= size && !has_at(file, at + 4, "IEND", 4);) {
        fseeko(file, at, SEEK_SET);
        const off_t next = at + 12 + read_number(file, 4, true);
        if (has_at(file, at + 4, "eXIf", 4)) {
            read_exif(file, at + 8, found);
        } else if (next > size && has_at(file, at + 4, "IDAT", 4)) {
            found->defect = CUT_SHORT;
        }
        at = next;
    }
}

static void walk_webp(FILE *file, off_t size, wk_headers *found)
{
    for (off_t at = 12; at + 8 <= size;) {
        const bool is_exif = has_at(file, at, "EXIF", 4);
        const off_t length = read_number(file, 4, false);
        if (is_exif) {
            read_exif(file, at + 8, found);
        }
        at += 8 + length + length % 2;
    }
}

wk_headers wk_read_headers(FILE *file)
{
    wk_headers found = {0};
    fseeko(file, 0, SEEK_END);
    const off_t size = ftello(file);
    if (has_at(file, 0, "\xff\xd8", 2)) {
        walk_jpeg(file, &found);
    } else if (has_at(file, 0, "\x89PNG", 4)) {
        walk_png(file, size, &found);
    } else if (has_at(file, 0, "RIFF", 4) && has_at(file, 8, "WEBP", 4)) {
        walk_webp(file, size, &found);
    } else if (tiff_tag(file, 0, BITS_PER_SAMPLE_TAG) < 0) {
        found.defect = "it is a 1-bit TIFF with no BitsPerSample tag; save it with 8 bits";
    }
    return found;
}
