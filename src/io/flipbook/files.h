#ifndef WK_IO_FLIPBOOK_FILES_H
#define WK_IO_FLIPBOOK_FILES_H

#include "io/atomic_file.h"
#include "tools/flipbook/flipbook.h"

/* Of a sheet beside the colour's. SHEET_KINDS stands for the JSON. */
void wk_flipbook_path(const char *color, int kind, char path[PATH_MAX]);

/* With no flipbook it only names them. `failure` gets the last error, if there is one. */
void wk_write_engine_files(const char *color, unsigned maps, wick_engine engine, const wick_flipbook *book,
                           wick_output_visitor *visit, void *context, wick_error *failure);

#endif
