#include "io/timing.h"

#include <math.h>
#include <stdio.h>

#define MOST_TERM 1001000    /* of a rate that ffmpeg takes as it is */
#define MOST_NTSC_RATE 240   /* before it is slowed by 1000/1001 */
#define NTSC_TOLERANCE 2e-6  /* 23.976 and 29.97 are a millionth short */
#define SHORTEST_DELAY 2     /* centiseconds; players show a shorter one as 10 */
#define LONGEST_DELAY 65000. /* it has 16 bits, and the last may be a little longer */

/* The first convergent of the number's continued fraction that is near enough, or the last that is small enough. */
static wk_ratio convergent(double number, double tolerance)
{
    wk_ratio before = {1, 0};
    wk_ratio now = {(int64_t)number, 1};
    double rest = number - floor(number);
    while (fabs((double)now.numerator / (double)now.denominator - number) > tolerance * number &&
           rest * MOST_TERM > 1) {
        const int64_t term = (int64_t)(1 / rest);
        const wk_ratio next = {term * now.numerator + before.numerator, term * now.denominator + before.denominator};
        if (next.numerator > MOST_TERM || next.denominator > MOST_TERM) {
            break;
        }
        rest = 1 / rest - (double)term;
        before = now;
        now = next;
    }
    return now;
}

wk_ratio wk_frame_rate(double fps)
{
    const wk_ratio plain = convergent(fps, 1e-9);
    const wk_ratio nominal = convergent(fps * 1.001, NTSC_TOLERANCE);
    const bool ntsc = nominal.numerator <= MOST_NTSC_RATE && nominal.numerator < plain.numerator;
    return ntsc ? (wk_ratio){1000 * nominal.numerator, 1001 * nominal.denominator} : plain;
}

double wk_gif_rate(double fps)
{
    return fmin(fps * ceil(100 / (fps * LONGEST_DELAY)), 100.0 / SHORTEST_DELAY);
}

/* The layout is that of CompuServe's GIF89a specification. */
enum { EXTENSION = 0x21, IMAGE = 0x2c, TRAILER = 0x3b, GRAPHIC_CONTROL = 0xf9 };

static bool skip(FILE *file, long bytes)
{
    return fseek(file, bytes, SEEK_CUR) == 0;
}

/* The flags that say whether there is a colour table, `gap` further bytes, and the table. */
static bool skip_palette(FILE *file, long gap)
{
    const int flags = fgetc(file);
    return flags != EOF && skip(file, gap + ((flags & 0x80) != 0 ? 3L << ((flags & 7) + 1) : 0));
}

static bool skip_sub_blocks(FILE *file)
{
    char ignored[255];
    int size = fgetc(file);
    while (size > 0 && fread(ignored, (size_t)size, 1, file) == 1) {
        size = fgetc(file);
    }
    return size == 0;
}

static bool write_delay(FILE *file, long place, int64_t centiseconds)
{
    const long resume = ftell(file);
    const int64_t delay = centiseconds > SHORTEST_DELAY ? centiseconds : SHORTEST_DELAY;
    const uint8_t bytes[] = {(uint8_t)delay, (uint8_t)(delay >> 8)};
    return fseek(file, place, SEEK_SET) == 0 && fwrite(bytes, sizeof bytes, 1, file) == 1 &&
           fseek(file, resume, SEEK_SET) == 0;
}

/* Each delay is the difference of two rounded times, so that no error builds up. */
static bool set_delays(FILE *file, double rate, double seconds)
{
    long place = 0;    /* of the latest picture's delay */
    int64_t start = 0; /* of that picture */
    int pictures = 0;
    bool good = skip(file, 10) && skip_palette(file, 2);
    for (int block = fgetc(file); good && block != TRAILER; block = fgetc(file)) {
        if (block == IMAGE) {
            good = skip(file, 8) && skip_palette(file, 1);
        } else if (block != EXTENSION) {
            good = false;
        } else if (fgetc(file) == GRAPHIC_CONTROL) {
            const int64_t next = llround(100.0 * pictures / rate);
            good = pictures++ == 0 || write_delay(file, place, next - start);
            place = ftell(file) + 2;
            start = next;
        }
        good = good && skip_sub_blocks(file);
    }
    return good && pictures > 0 && write_delay(file, place, llround(100 * seconds) - start);
}

bool wk_set_gif_delays(const char *path, double rate, double seconds)
{
    FILE *file = fopen(path, "r+be");
    if (file == NULL) {
        return false;
    }
    const bool set = set_delays(file, rate, seconds);
    return fclose(file) == 0 && set;
}
