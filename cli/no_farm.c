/* Where there is no Linux. */
#include "cli.h"

int farm_command(const options *given)
{
    (void)given;
    return complain(EXIT_FAILED, "farm needs Linux; here, `wick run` with --cache and --frames shares the work out");
}
