/* Declares the structs that kernels are given, once for both machines. To the host they are plain C.
 *
 * A device never finds an address in a buffer, since OpenCL may move buffers between launches. The host reads these
 * declarations to put offsets in place of the pointers, and there are two kinds:
 *
 * - WK_ARGUMENTS are few. Each work-group loads them into its local memory, and makes their pointers from the buffers
 *   that the launch was given. They may point anywhere.
 * - WK_RECORDs may be many. They stay in one read-only buffer with the scene's arrays, and point only into that, by an
 *   offset from the pointer's own place, as in NanoVDB. Kernels read such a pointer through FOLLOW().
 *
 * Both take the struct's name, and then up to sixteen of:
 *
 *     BUFFER(pointer type, names...)        into one of the effect's buffers or the scene's memory, or NULL
 *     BUFFER_ARRAY(pointer type, name, length)
 *     RECORD(type, name)                    to a struct declared in this way, which goes with the launch; or NULL
 *     RECORDS(type, name, count member)
 *     COPIED(type, name, count member)      to an array with no pointers in it, which goes with the launch
 *     EMBEDDED(type, names...)              structs of the owner's own kind
 *     EMBEDDED_ARRAY(type, name, length)
 *     PLAIN(declarations)                   with no pointers in them, which the lint checks
 *     HOST(declarations)                    that a device cannot reach; at most once */
#ifndef WK_COMPUTE_RECORD_H
#define WK_COMPUTE_RECORD_H

#include "base/dialect.h"

/* How a work-group makes each 8 bytes of its arguments. The last is followed by one for each further buffer. */
enum { WK_AS_IT_IS, WK_IN_ARGUMENTS, WK_NO_ARGUMENTS, WK_IN_BUFFER };

/* clang-format off */
#define WK_EACH_MEMBER(as, ...) \
    WK_SIXTEEN(as, __VA_ARGS__, END, END, END, END, END, END, END, END, END, END, END, END, END, END, END, END)
#define WK_SIXTEEN(as, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
    as##a as##b as##c as##d as##e as##f as##g as##h as##i as##j as##k as##l as##m as##n as##o as##p

#define WK_MEMBER_BUFFER(type, ...) __typeof__(type) __VA_ARGS__;
#define WK_MEMBER_BUFFER_ARRAY(type, name, length) __typeof__(type) name[length];
#define WK_MEMBER_RECORDS(type, name, count) WK_MEMBER_RECORD(type, name)
#define WK_MEMBER_COPIED WK_MEMBER_RECORDS
#define WK_MEMBER_EMBEDDED(type, ...) struct type __VA_ARGS__;
#define WK_MEMBER_EMBEDDED_ARRAY(type, name, length) struct type name[length];
#define WK_MEMBER_PLAIN(...) __VA_ARGS__
#define WK_MEMBER_END

#if WK_ON_DEVICE
#define WK_MEMBER_RECORD(type, name) union { const type *name; uint64_t name##_width; };
#define WK_MEMBER_HOST(...) struct { __VA_ARGS__ } of_host;

#define WK_RELATIVE_BUFFER(type, ...) union { __typeof__(type) as; int64_t offset; } __VA_ARGS__;
#define WK_RELATIVE_RECORD(type, name) WK_RELATIVE_BUFFER(const type *, name)
#define WK_RELATIVE_RECORDS(type, name, count) WK_RELATIVE_RECORD(type, name)
#define WK_RELATIVE_EMBEDDED WK_MEMBER_EMBEDDED
#define WK_RELATIVE_PLAIN WK_MEMBER_PLAIN
#define WK_RELATIVE_HOST WK_MEMBER_HOST
#define WK_RELATIVE_END
#define FOLLOW(pointer) \
    ((pointer).offset != 0 ? (__typeof__((pointer).as))((GLOBAL char *)&(pointer) + (pointer).offset) : NULL)

#define WK_ARGUMENTS(name, ...) \
    typedef SHARED struct name name; \
    WK_CHECKED(name, __VA_ARGS__) struct name { WK_EACH_MEMBER(WK_MEMBER_, __VA_ARGS__) }
#define WK_RECORD(name, ...) \
    typedef GLOBAL struct name name; \
    WK_CHECKED(name, __VA_ARGS__) struct name { WK_EACH_MEMBER(WK_RELATIVE_, __VA_ARGS__) }

/* OpenCL refuses a kernel that takes a struct with a pointer anywhere in it. */
#ifdef WK_CHECK_RECORDS
#define WK_ONLY_PLAIN(...) __VA_ARGS__
#define WK_ONLY_BUFFER(...)
#define WK_ONLY_BUFFER_ARRAY(...)
#define WK_ONLY_RECORD(...)
#define WK_ONLY_RECORDS(...)
#define WK_ONLY_COPIED(...)
#define WK_ONLY_EMBEDDED(...)
#define WK_ONLY_EMBEDDED_ARRAY(...)
#define WK_ONLY_HOST(...)
#define WK_ONLY_END
#define WK_CHECKED(name, ...) \
    struct name##_plain { WK_EACH_MEMBER(WK_ONLY_, __VA_ARGS__) char last; }; \
    __kernel void name##_has_no_undeclared_pointer(struct name##_plain plain);
#else
#define WK_CHECKED(...)
#endif

#else
#define WK_MEMBER_RECORD(type, name) const type *name;
#define WK_MEMBER_HOST(...) struct { __VA_ARGS__ };
#define FOLLOW(pointer) (pointer)

typedef struct wk_record_type wk_record_type;

typedef struct wk_member {
    enum { WK_NO_MEMBER, WK_BUFFERS, WK_POINTED_TO, WK_EMBEDDED } kind;
    size_t offset;
    size_t size;                         /* of a run of buffers or of embedded structs; else of what is pointed to */
    const wk_record_type *(*type)(void); /* NULL if it has no pointers */
    ptrdiff_t count_offset;              /* of the int that counts what is pointed to; -1 for one */
} wk_member;

struct wk_record_type {
    const char *name;
    size_t size;
    bool is_arguments;
    const wk_member *members; /* those that hold pointers, and then one of no kind */
};

#define WK_FIRST(first, ...) first
#define WK_RUN_OF(type, ...) offsetof(owner, WK_FIRST(__VA_ARGS__, 0)), sizeof(struct { __typeof__(type) __VA_ARGS__; })
#define WK_ROW_BUFFER(type, ...) {WK_BUFFERS, WK_RUN_OF(type, __VA_ARGS__), NULL, 0},
#define WK_ROW_BUFFER_ARRAY(type, name, length) {WK_BUFFERS, offsetof(owner, name), (length) * sizeof(void *), NULL, 0},
#define WK_ROW_RECORD(type, name) {WK_POINTED_TO, offsetof(owner, name), sizeof(type), type##_type, -1},
#define WK_ROW_RECORDS(type, name, count) \
    {WK_POINTED_TO, offsetof(owner, name), sizeof(type), type##_type, offsetof(owner, count)},
#define WK_ROW_COPIED(type, name, count) {WK_POINTED_TO, offsetof(owner, name), sizeof(type), NULL, offsetof(owner, count)},
#define WK_ROW_EMBEDDED(type, ...) {WK_EMBEDDED, WK_RUN_OF(type, __VA_ARGS__), type##_type, 0},
#define WK_ROW_EMBEDDED_ARRAY(type, name, length) \
    {WK_EMBEDDED, offsetof(owner, name), (length) * sizeof(type), type##_type, 0},
#define WK_ROW_PLAIN(...)
#define WK_ROW_HOST(...)
#define WK_ROW_END

#define WK_DESCRIBED(name, is_arguments, ...) \
    typedef struct name name; \
    struct name { WK_EACH_MEMBER(WK_MEMBER_, __VA_ARGS__) }; \
    static inline const wk_record_type *name##_type(void) \
    { \
        typedef name owner; \
        static const wk_member members[] = {WK_EACH_MEMBER(WK_ROW_, __VA_ARGS__){WK_NO_MEMBER, 0, 0, NULL, 0}}; \
        static const wk_record_type described = {#name, sizeof(owner), is_arguments, members}; \
        return &described; \
    } \
    struct name
#define WK_ARGUMENTS(name, ...) WK_DESCRIBED(name, true, __VA_ARGS__)
#define WK_RECORD(name, ...) WK_DESCRIBED(name, false, __VA_ARGS__)
#endif
/* clang-format on */

#endif
