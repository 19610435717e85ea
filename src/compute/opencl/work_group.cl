/* A work-group on a device. compute/cpu/work_group.h says what each word does. */
#define WK_GROUP_SIZE WK_DEVICE_GROUP_SIZE
#define LOCAL_ID ((int)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define MOST_AT_ONCE 16 /* values in a group_max_int */

typedef __local struct wk_work_group {
    double amounts[WK_GROUP_SIZE + 1];
    int values[MOST_AT_ONCE];
} wk_work_group;

#define WK_KERNEL_WITH(name, type, args, workspace) \
    WK_INLINE void name##_item(const type *args, int item, wk_work_group *work_group, workspace *work); \
    __kernel __attribute__((reqd_work_group_size(WK_GROUP_SIZE, 1, 1))) void name(WK_POOLS, ulong address) \
    { \
        wk_work_group work_group; \
        workspace work; \
        name##_item((const type *)address, get_group_id(0), &work_group, &work); \
    } \
    WK_INLINE void name##_item(const type *args, int item, wk_work_group *work_group, workspace *work)
#define WK_KERNEL(name, type, args) WK_KERNEL_WITH(name, type, args, __local char)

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

WK_INLINE double group_sum(wk_work_group *work_group, double amount)
{
    enum { FOLD = 8 };
    work_group->amounts[LOCAL_ID] = amount;
    group_barrier();
    if (LOCAL_ID < FOLD) {
        for (int other = LOCAL_ID + FOLD; other < WK_GROUP_SIZE; other += FOLD) {
            amount += work_group->amounts[other];
        }
        work_group->amounts[LOCAL_ID] = amount;
    }
    group_barrier();
    double sum = 0;
    for (int part = 0; part < FOLD; part++) {
        sum += work_group->amounts[part];
    }
    group_barrier();
    return sum;
}

/* One thread adds them up in turn, so that each one's start plus its amount is exactly the next one's start. */
WK_INLINE double group_scan(wk_work_group *work_group, double amount, double *total)
{
    work_group->amounts[LOCAL_ID + 1] = amount;
    group_barrier();
    if (LOCAL_ID == 0) {
        double sum = work_group->amounts[0] = *total;
        for (int member = 1; member <= WK_GROUP_SIZE; member++) {
            work_group->amounts[member] = sum += work_group->amounts[member];
        }
    }
    group_barrier();
    const double before = work_group->amounts[LOCAL_ID];
    *total = work_group->amounts[WK_GROUP_SIZE];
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

/* For a `least` that is not negative. */
#define atomic_raise_to(value, least) atomic_max((GLOBAL int *)(value), as_int(least))
#define atomic_next atomic_inc
