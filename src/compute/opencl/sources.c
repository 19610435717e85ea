#include "compute/opencl/sources.h"

#include "compute/kernel_info.h"

const wk_source_file wk_source_files[] = {
#include "sources.inc"
};
const int wk_source_file_count = WK_COUNT(wk_source_files);

char *wk_program_text(wk_kernel id)
{
    const char *file = wk_kernel_infos[id].file;
    wk_text text = {0};
    wk_write(&text, "#include \"compute/opencl/prelude.cl\"\n#include \"%s\"\n", file);
    for (const wk_kernel_info *plan = wk_kernel_infos; plan < wk_kernel_infos + wk_kernel_count; plan++) {
        if (strcmp(plan->file, file) == 0) {
            wk_write(&text, "_Static_assert(sizeof(%s) == %zu, \"the host's layout\");\n", plan->args, plan->args_size);
        }
    }
    wk_write_layout_checks(&text);
    return wk_finished_text(&text);
}
