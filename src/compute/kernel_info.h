/* What a back end knows of each kernel. effect/ defines it all, since it knows every subject. */
#ifndef WK_COMPUTE_KERNEL_INFO_H
#define WK_COMPUTE_KERNEL_INFO_H

#include "compute/args.h"
#include "compute/kernel_list.h"

typedef struct wk_kernel_info {
    const char *name;
    const char *file; /* empty if only the CPU has the kernel */
    const wk_record_type *(*args)(void);
} wk_kernel_info;

extern const wk_kernel_info wk_kernel_infos[];
extern const int wk_kernel_count;

/* The simulation's kernels are held to so many, so that four work-groups fit on one of NVIDIA's multiprocessors. */
bool wk_has_few_registers(wk_kernel id);
#define WK_MOST_REGISTERS 128

/* As wick_pass_stats counts bytes. */
double wk_least_traffic(wk_kernel id, const void *args, int count);

#endif
