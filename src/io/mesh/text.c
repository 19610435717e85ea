/* The lines, words and numbers of a mesh file that is text. */
#include "io/mesh/assimp.h"

wk_span wk_next_line(wk_span *rest)
{
    wk_span line = {rest->start, rest->start};
    while (line.end < rest->end && *line.end != '\n' && *line.end != '\r') {
        line.end++;
    }
    rest->start = line.end;
    rest->start += rest->start < rest->end && *rest->start == '\r' ? 1 : 0;
    rest->start += rest->start < rest->end && *rest->start == '\n' ? 1 : 0;
    return line;
}

wk_span wk_next_word(wk_span *rest)
{
    while (rest->start < rest->end && (unsigned char)*rest->start <= ' ') {
        rest->start++;
    }
    char *start = rest->start;
    while (rest->start < rest->end && (unsigned char)*rest->start > ' ') {
        rest->start++;
    }
    return (wk_span){start, rest->start};
}

static bool skip_either(wk_span *word, char one, char other)
{
    const bool found = word->start < word->end && (*word->start == one || *word->start == other);
    word->start += found ? 1 : 0;
    return found;
}

static bool skip_digits(wk_span *word)
{
    const char *start = word->start;
    while (word->start < word->end && *word->start >= '0' && *word->start <= '9') {
        word->start++;
    }
    return word->start > start;
}

bool wk_is_integer(wk_span word)
{
    skip_either(&word, '+', '-');
    return skip_digits(&word) && word.start == word.end;
}

bool wk_is_decimal(wk_span word)
{
    skip_either(&word, '+', '-');
    const bool whole = skip_digits(&word);
    const bool fraction = skip_either(&word, '.', ',') && skip_digits(&word);
    return (whole || fraction) && (skip_either(&word, 'e', 'E') ? wk_is_integer(word) : word.start == word.end);
}

#ifdef _WIN32

#include <windows.h>

static bool from_utf16(wk_mesh_file *file, char **end, size_t room)
{
    if (*file->bytes == '\xfe') {
        _swab(file->bytes, file->bytes, (int)file->size);
    }
    const int count = (int)(file->size / 2) - 1;
    const int used = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)file->bytes + 1, count, *end,
                                         room < INT_MAX ? (int)room : INT_MAX, NULL, NULL);
    *end += used;
    return file->size % 2 == 0 && (used > 0 || count == 0);
}

#else

#include <iconv.h>

static bool from_utf16(wk_mesh_file *file, char **end, size_t room)
{
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1) {
        return false;
    }
    const bool whole = iconv(decoder, &file->bytes, &file->size, end, &room) != (size_t)-1;
    iconv_close(decoder);
    return whole;
}

#endif

wick_status wk_decode_text(wk_mesh_file *file)
{
    if (strncmp(file->bytes, "\xef\xbb\xbf", 3) == 0) {
        file->bytes += 3;
        file->size -= 3;
    }
    if (strncmp(file->bytes, "\xff\xfe", 2) != 0 && strncmp(file->bytes, "\xfe\xff", 2) != 0) {
        return WICK_OK;
    }
    wk_span text;
    size_t room = 2 * file->size;
    WK_ALLOCATE(file, text.start, room + 1);
    text.end = text.start;
    const bool whole = from_utf16(file, &text.end, room);
    file->bytes = text.start;
    file->size = wk_span_size(text);
    return whole ? WICK_OK : WK_CANNOT_READ(file, "%s", "it is cut off, or is not the UTF-16 that it starts as");
}
