/* Takes away the space around the text of a DAE file's elements, where Assimp would refuse a number or misread an axis.
 */
#include "io/mesh/assimp.h"

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static wick_status prepare(wk_mesh_file *file)
{
    WK_TRY(wk_decode_text(file));
    char *out = file->bytes;
    for (const char *at = file->bytes; at < file->bytes + file->size; at++) {
        while (*at == '<' && out > file->bytes && is_space(out[-1])) {
            out--;
        }
        if (!is_space(*at) || (out > file->bytes && out[-1] != '>')) {
            *out++ = *at;
        }
    }
    *out = 0;
    file->size = (size_t)(out - file->bytes);
    return WICK_OK;
}

const wk_mesh_format wk_dae_format = {".dae", wk_read_with_assimp, prepare, .has_cameras = true};
