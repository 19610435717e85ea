#include "cli.h"

#include <signal.h>

int main(int count, char **arguments)
{
    signal(SIGXFSZ, SIG_IGN); /* a file that is too large is then an error like a full disk */
    return perform_command(count, arguments);
}
