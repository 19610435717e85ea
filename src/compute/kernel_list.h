/* Each subject lists its kernels as this file does: by name, the type of their arguments, and the file that a device
 * compiles them from. effect/kernels/kernel_list.h joins the lists. */
#ifndef WK_COMPUTE_KERNEL_LIST_H
#define WK_COMPUTE_KERNEL_LIST_H

/* Threads in a device's work-group. It gets the first if it can. */
#define WK_MOST_THREADS_IN_GROUP 128
#define WK_FEWEST_THREADS_IN_GROUP 64

/* For kernels over many small things, an item is a batch of them. */
#define WK_BATCH 256

static inline int wk_batches(int count)
{
    return (count + WK_BATCH - 1) / WK_BATCH;
}

/* clang-format off */
#define WK_COMPUTE_KERNELS(BOTH, CPU, DEVICE) \
    DEVICE(copy_words, wk_copy_args, "compute/opencl/copy.cl") \
    BOTH(sum_spans, wk_prefix_sum_args, "compute/prefix_sum_kernel.c") \
    BOTH(prefix_sum, wk_prefix_sum_args, "compute/prefix_sum_kernel.c") \
    BOTH(find_largest_weight, wk_cdf_args, "compute/prefix_sum_kernel.c") \
    BOTH(quantise_weights, wk_cdf_args, "compute/prefix_sum_kernel.c") \
    DEVICE(histogram_digits, wk_radix_sort_args, "compute/opencl/radix_sort.cl") \
    DEVICE(scatter_digits, wk_radix_sort_args, "compute/opencl/radix_sort.cl")
/* clang-format on */

#define WK_NO_KERNEL(name, args, file)
#define WK_NUMBERED(name, args, file) WK_KERNEL_##name,
enum { WK_COMPUTE_KERNELS(WK_NUMBERED, WK_NUMBERED, WK_NUMBERED) WK_COMPUTE_KERNELS_END };

typedef int wk_kernel; /* the subjects' numbers follow one another */
#define WK_MOST_KERNELS 192

#endif
