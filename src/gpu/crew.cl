/* A device's crew, which is a work-group. cpu/crew.h says what each word does. */
#define WK_CREW WK_DEVICE_CREW
#define MEMBER ((int)get_local_id(0))
#define together() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define MOST_AT_ONCE 16 /* values in a crew_most */

typedef __local struct wk_crew {
    double amounts[WK_CREW + 1];
    int values[MOST_AT_ONCE];
} wk_crew;

#define WK_PASS_WITH(name, type, job, workspace) \
    WK_INLINE void name##_item(const type *job, int item, wk_crew *crew, workspace *work); \
    __kernel __attribute__((reqd_work_group_size(WK_CREW, 1, 1))) void name(WK_POOLS, ulong address) \
    { \
        wk_crew crew; \
        workspace work; \
        name##_item((const type *)address, get_group_id(0), &crew, &work); \
    } \
    WK_INLINE void name##_item(const type *job, int item, wk_crew *crew, workspace *work)
#define WK_PASS(name, type, job) WK_PASS_WITH(name, type, job, __local char)

WK_INLINE void crew_most(wk_crew *crew, int *values, int count)
{
    if (MEMBER < count) {
        crew->values[MEMBER] = INT_MIN;
    }
    together();
    for (int index = 0; index < count; index++) {
        atomic_max(&crew->values[index], values[index]);
    }
    together();
    for (int index = 0; index < count; index++) {
        values[index] = crew->values[index];
    }
    together();
}

/* Between a float's bits and an integer of the same order, both ways. */
WK_INLINE int in_order(int bits)
{
    return bits < 0 ? bits ^ INT_MAX : bits;
}

WK_INLINE void crew_largest(wk_crew *crew, float *values, int count)
{
    int orders[MOST_AT_ONCE];
    for (int index = 0; index < count; index++) {
        orders[index] = in_order(as_int(values[index]));
    }
    crew_most(crew, orders, count);
    for (int index = 0; index < count; index++) {
        values[index] = as_float(in_order(orders[index]));
    }
}

WK_INLINE double crew_sum(wk_crew *crew, double amount)
{
    enum { FOLD = 8 };
    crew->amounts[MEMBER] = amount;
    together();
    if (MEMBER < FOLD) {
        for (int other = MEMBER + FOLD; other < WK_CREW; other += FOLD) {
            amount += crew->amounts[other];
        }
        crew->amounts[MEMBER] = amount;
    }
    together();
    double sum = 0;
    for (int part = 0; part < FOLD; part++) {
        sum += crew->amounts[part];
    }
    together();
    return sum;
}

/* One member adds them up in turn, so that each one's start plus its amount is exactly the next one's start. */
WK_INLINE double crew_before(wk_crew *crew, double amount, double *total)
{
    crew->amounts[MEMBER + 1] = amount;
    together();
    if (MEMBER == 0) {
        double sum = crew->amounts[0] = *total;
        for (int member = 1; member <= WK_CREW; member++) {
            crew->amounts[member] = sum += crew->amounts[member];
        }
    }
    together();
    const double before = crew->amounts[MEMBER];
    *total = crew->amounts[WK_CREW];
    together();
    return before;
}

WK_INLINE void add_to(GLOBAL float *sum, float amount)
{
    for (int guess = 0, found = 1; amount != 0; guess = found) {
        found = atomic_cmpxchg((GLOBAL int *)sum, guess, as_int(as_float(guess) + amount));
        if (found == guess) {
            break;
        }
    }
}

/* For a `least` that is not negative. */
#define raise_to(value, least) atomic_max((GLOBAL int *)(value), as_int(least))
#define next_number atomic_inc
