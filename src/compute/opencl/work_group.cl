/* A work-group on a device. compute/cpu/work_group.h says what each word does. The program's text
 * begins with WK_GROUP_SIZE, WK_GUARDED and perhaps WK_MOST_REGISTERS. */
#define LOCAL_ID ((int)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define MOST_AT_ONCE 16 /* values in a group_max_int */
#define RAKES 8         /* threads that each add up a part of a sum or a scan */

typedef __local struct wk_work_group {
    float amounts[WK_GROUP_SIZE];
    long counts[WK_GROUP_SIZE];
    int values[MOST_AT_ONCE];
} wk_work_group;

/* The buffers that a launch's pointers may lead into. */
#define EIGHT(AS, row) AS(row, 0) AS(row, 1) AS(row, 2) AS(row, 3) AS(row, 4) AS(row, 5) AS(row, 6) AS(row, 7)
#define SIXTEEN(AS, a, b) EIGHT(AS, a) EIGHT(AS, b)
#if WK_GUARDED
#define EACH_BUFFER(AS) \
    SIXTEEN(AS, 0, 1) SIXTEEN(AS, 2, 3) SIXTEEN(AS, 4, 5) SIXTEEN(AS, 6, 7) SIXTEEN(AS, 8, 9) SIXTEEN(AS, 10, 11)
#else
#define EACH_BUFFER(AS) SIXTEEN(AS, 0, 1)
#endif
#define AS_PARAMETER(row, column) GLOBAL char *buffer_##row##_##column,
#define AS_ARGUMENT(row, column) buffer_##row##_##column,
#define AS_CHOICE(row, column) kind == WK_IN_BUFFER + 8 * (row) + (column) ? buffer_##row##_##column:

typedef SHARED union argument_word {
    ulong bits;
    SHARED char *in_arguments;
    GLOBAL char *in_buffer;
} argument_word;

/* The first buffer has the arguments' words at `offset`, and then a byte for each that says how to make it. */
WK_INLINE void load_arguments(EACH_BUFFER(AS_PARAMETER) ulong offset, int count, argument_word *arguments)
{
    GLOBAL const ulong *words = (GLOBAL const ulong *)(buffer_0_0 + offset);
    for (int index = LOCAL_ID; index < count; index += WK_GROUP_SIZE) {
        const int kind = ((GLOBAL const uchar *)(words + count))[index];
        if (kind == WK_AS_IT_IS) {
            arguments[index].bits = words[index];
        } else if (kind < WK_IN_BUFFER) {
            arguments[index].in_arguments = kind == WK_IN_ARGUMENTS ? (SHARED char *)arguments + words[index] : NULL;
        } else {
            arguments[index].in_buffer = (EACH_BUFFER(AS_CHOICE) buffer_0_0) + words[index];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* NVIDIA's compiler takes this as an option. */
#if defined(__AMDGCN__) && defined(WK_MOST_REGISTERS)
#define WITHIN_REGISTERS \
    __attribute__((amdgpu_waves_per_eu((__AMDGCN_WAVEFRONT_SIZE == 32 ? 1024 : 256) / WK_MOST_REGISTERS)))
#else
#define WITHIN_REGISTERS
#endif

#define BEGIN_KERNEL(name) \
    __kernel WITHIN_REGISTERS __attribute__((reqd_work_group_size(WK_GROUP_SIZE, 1, 1))) void name( \
        EACH_BUFFER(AS_PARAMETER) ulong offset, int count, int first_item, SHARED ulong *arguments)

#define WK_KERNEL_WITH(name, type, args, workspace) \
    WK_INLINE void name##_item(const type *args, int item, wk_work_group *work_group, workspace *work); \
    BEGIN_KERNEL(name) \
    { \
        wk_work_group work_group; \
        workspace work; \
        load_arguments(EACH_BUFFER(AS_ARGUMENT) offset, count, (argument_word *)arguments); \
        name##_item((const type *)arguments, first_item + (int)get_group_id(0), &work_group, &work); \
    } \
    WK_INLINE void name##_item(const type *args, int item, wk_work_group *work_group, workspace *work)
#define WK_GROUP_KERNEL(name, type, args) WK_KERNEL_WITH(name, type, args, __local char)

/* The condition always holds. Without it, PoCL 3.1 adds barriers to loops that not every thread reaches. */
#define WK_KERNEL(name, type, args) \
    WK_INLINE void name##_item(const type *args, int item); \
    BEGIN_KERNEL(name) \
    { \
        load_arguments(EACH_BUFFER(AS_ARGUMENT) offset, count, (argument_word *)arguments); \
        if (get_local_id(0) < WK_GROUP_SIZE) { \
            name##_item((const type *)arguments, first_item + (int)get_group_id(0)); \
        } \
    } \
    WK_INLINE void name##_item(const type *args, int item)

WK_INLINE void group_max_int(wk_work_group *work_group, int *values, int count)
{
    if (LOCAL_ID < count) {
        work_group->values[LOCAL_ID] = INT_MIN;
    }
    group_barrier();
    for (int index = 0; index < count; index++) {
        atomic_max(&work_group->values[index], values[index]);
    }
    group_barrier();
    for (int index = 0; index < count; index++) {
        values[index] = work_group->values[index];
    }
    group_barrier();
}

/* Between a float's bits and an integer of the same order, both ways. */
WK_INLINE int in_order(int bits)
{
    return bits < 0 ? bits ^ INT_MAX : bits;
}

WK_INLINE void group_max(wk_work_group *work_group, float *values, int count)
{
    int orders[MOST_AT_ONCE];
    for (int index = 0; index < count; index++) {
        orders[index] = in_order(as_int(values[index]));
    }
    group_max_int(work_group, orders, count);
    for (int index = 0; index < count; index++) {
        values[index] = as_float(in_order(orders[index]));
    }
}

WK_INLINE float group_sum(wk_work_group *work_group, float amount)
{
    work_group->amounts[LOCAL_ID] = amount;
    group_barrier();
    if (LOCAL_ID < RAKES) {
        for (int other = LOCAL_ID + RAKES; other < WK_GROUP_SIZE; other += RAKES) {
            amount += work_group->amounts[other];
        }
        work_group->amounts[LOCAL_ID] = amount;
    }
    group_barrier();
    float sum = 0;
    for (int part = 0; part < RAKES; part++) {
        sum += work_group->amounts[part];
    }
    group_barrier();
    return sum;
}

/* A raking scan (Blelloch 1990): some threads each scan a segment, and then all add the segments before their own. */
WK_INLINE long group_scan(wk_work_group *work_group, long count, long *total)
{
    enum { SEGMENT = WK_GROUP_SIZE / RAKES };
    work_group->counts[LOCAL_ID] = count;
    group_barrier();
    if (LOCAL_ID < RAKES) {
        long sum = 0;
        for (int member = LOCAL_ID * SEGMENT; member < (LOCAL_ID + 1) * SEGMENT; member++) {
            work_group->counts[member] = sum += work_group->counts[member];
        }
    }
    group_barrier();
    long before = *total + work_group->counts[LOCAL_ID] - count;
    for (int end = SEGMENT; end <= WK_GROUP_SIZE; end += SEGMENT) {
        before += end <= LOCAL_ID ? work_group->counts[end - 1] : 0;
        *total += work_group->counts[end - 1];
    }
    group_barrier();
    return before;
}

WK_INLINE void atomic_add_to(GLOBAL float *sum, float amount)
{
    for (int guess = 0, found = 1; amount != 0; guess = found) {
        found = atomic_cmpxchg((GLOBAL int *)sum, guess, as_int(as_float(guess) + amount));
        if (found == guess) {
            break;
        }
    }
}

/* By halves, with the carry, since OpenCL 1.2 has only atomics of 32 bits. */
WK_INLINE void atomic_add_long(GLOBAL long *sum, long amount)
{
    if (amount != 0) {
        const uint before = atomic_add((GLOBAL uint *)sum, (uint)amount);
        atomic_add((GLOBAL int *)sum + 1, (int)(amount >> 32) + (before + (uint)amount < before ? 1 : 0));
    }
}

/* For a `least` that is not negative. */
WK_INLINE float atomic_raise_to(GLOBAL float *value, float least)
{
    return fmax(least - as_float(atomic_max((GLOBAL int *)value, as_int(least))), 0.0f);
}

#define atomic_count atomic_add
#define atomic_mark atomic_or
#define lowest_bit(bits) (31 - (int)clz((bits) & (0U - (bits))))
#define atomic_next atomic_inc
