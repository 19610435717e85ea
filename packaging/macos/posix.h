/* Included first on macOS, which declares some of POSIX in other places or by other names. */
#include <xlocale.h>

#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
