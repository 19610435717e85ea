#ifndef WK_IO_PLOT_H
#define WK_IO_PLOT_H

#include "wick/tools.h"

#include <stdio.h>

void wk_print_plot(FILE *file, const wick_measurement *own);

#endif
