/* The parts of messages that say how to mend a scene. */
#include "scene/reader.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_COMPARED 96

/* Insertions, deletions, changes and swaps of neighbours; case does not count. */
int wk_edit_distance(const char *a, const char *b)
{
    int rows = (int)strnlen(a, LONGEST_COMPARED);
    int columns = (int)strnlen(b, LONGEST_COMPARED);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int change = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]) ? 0 : 1;
            cost[i][j] = wk_min(wk_min(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = wk_min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

void wk_consider(wk_speller *speller, const char *name)
{
    int distance = wk_edit_distance(speller->written, name);
    if (speller->nearest == NULL || distance < speller->distance) {
        speller->nearest = name;
        speller->distance = distance;
    }
    wk_append(speller->known, sizeof speller->known, "%s%s", speller->known[0] != '\0' ? ", " : "", name);
}

const char *wk_advice(wk_speller *speller)
{
    if (speller->nearest == NULL) {
        return "the scene has none";
    }
    const char *colon = strchr(speller->written, ':');
    if (colon != NULL && colon != speller->written) {
        return "put a space after the colon";
    }
    if (speller->distance <= 1 + (int)strlen(speller->nearest) / 4) {
        snprintf(speller->advice, sizeof speller->advice, "did you mean \"%.60s\"?", speller->nearest);
    } else {
        snprintf(speller->advice, sizeof speller->advice, "expected one of: %s", speller->known);
    }
    return speller->advice;
}

static void append_words(const wk_word *words, const char *first, char *text, size_t size)
{
    for (const wk_word *word = words; word != NULL && word->text != NULL; word++) {
        const char *later = word[1].text != NULL ? ", " : " or ";
        wk_append(text, size, "%s%s", word == words ? first : later, word->text);
    }
}

static void describe_numbers(const wk_parameter *row, char *text, size_t size)
{
    const char *noun = row->type == WK_INTEGER || (row->flags & WK_WHOLE) != 0 ? "whole number" : "number";
    if (row->components > 1) {
        snprintf(text, size, "%sa list of %d %ss", (row->flags & WK_ONE_FOR_ALL) != 0 ? "a number or " : "",
                 row->components, noun);
    } else {
        snprintf(text, size, "a %s", noun);
    }
}

void wk_describe_row(const wk_parameter *row, char *text, size_t size)
{
    static const char *const color = "a colour (\"#ff8800\" in quotes, linear [r, g, b] or one grey number)";
    text[0] = '\0';
    switch (row->type) {
    case WK_FLAG:
        snprintf(text, size, "true or false");
        return;
    case WK_WORD:
    case WK_WORDS:
        append_words(row->words, row->type == WK_WORDS ? "a list of " : "", text, size);
        return;
    case WK_NAME:
        snprintf(text, size, "a name");
        return;
    case WK_BACKGROUND:
        snprintf(text, size, "transparent, a picture's file, or %s", color);
        return;
    case WK_SECTION:
        snprintf(text, size, "a map of keys");
        append_words(row->words, ", or ", text, size);
        return;
    case WK_NAMED:
        snprintf(text, size, "a map from up to %.0f names to their keys", row->high);
        return;
    case WK_LISTED:
        snprintf(text, size, "a list of up to %.0f maps of keys", row->high);
        return;
    case WK_SETTINGS:
        snprintf(text, size, "a map from keys' dotted paths to their values");
        return;
    case WK_RAMP:
        snprintf(text, size, "a map from temperatures in kelvin, each to %s", color);
        break;
    case WK_COLOR:
        snprintf(text, size, "%s", color);
        break;
    case WK_CORNERS:
        snprintf(text, size, "a list of %d to %d lists of %d numbers", row->fewest, row->most, row->components);
        break;
    case WK_AMOUNTS:
        snprintf(text, size, "a fuel's name, a number for the first fuel, or a map from fuels' names to numbers");
        break;
    default:
        describe_numbers(row, text, size);
    }
    wk_append(text, size, " from %.10g to %.10g", row->low, row->high);
    append_words(row->words, ", or ", text, size);
}

void wk_complain_of_type(wk_reader *in, const wk_parameter *row, const wk_node *node)
{
    char expected[256];
    char found[80];
    wk_describe_row(row, expected, sizeof expected);
    wk_summarise(node, found, sizeof found);
    wk_complain(in->error, node, "expected %s%s%s%s, found %s", expected, row->unit != NULL ? " (" : "",
                row->unit != NULL ? row->unit : "", row->unit != NULL ? ")" : "", found);
}
