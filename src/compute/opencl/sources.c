#include "compute/opencl/sources.h"

#include "base/text.h"
#include "compute/kernel_info.h"
#include "wick/effect.h"

#include <stdio.h>

const wk_source_file wk_source_files[] = {
#include "sources.inc"
};
const int wk_source_file_count = WK_COUNT(wk_source_files);

/* Has the device's compiler check that a record, and all that it leads to, has the host's size. */
static void check_layout(wk_text *text, const wk_record_type *type)
{
    char check[160];
    snprintf(check, sizeof check, "_Static_assert(sizeof(%s) == %zu, \"the host's layout\");\n", type->name,
             type->size);
    if (text->failed || strstr(text->bytes, check) != NULL) {
        return;
    }
    wk_write(text, "%s", check);
    for (const wk_member *member = type->members; member->kind != WK_NO_MEMBER; member++) {
        if (member->type != NULL) {
            check_layout(text, member->type());
        }
    }
}

char *wk_program_text(wk_kernel id, int group_size, bool guarded)
{
    const char *file = wk_kernel_infos[id].file;
    wk_text text = {0};
    wk_write(&text, "#define WK_GROUP_SIZE %d\n#define WK_GUARDED %d\n", group_size, guarded);
    if (wk_has_few_registers(id)) {
        wk_write(&text, "#define WK_MOST_REGISTERS %d\n", WK_MOST_REGISTERS);
    }
    wk_write(&text, "#include \"compute/opencl/prelude.cl\"\n#include \"%s\"\n", file);
    wk_write(&text, "_Static_assert(sizeof(wick_particle) == %zu, \"the host's layout\");\n", sizeof(wick_particle));
    for (const wk_kernel_info *info = wk_kernel_infos; info < wk_kernel_infos + wk_kernel_count; info++) {
        if (strcmp(info->file, file) == 0) {
            check_layout(&text, info->args());
        }
    }
    return wk_finished_text(&text);
}
