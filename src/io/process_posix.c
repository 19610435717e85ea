#include "io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define SOCK_CLOEXEC 0
#define OWN_FLAGS POSIX_SPAWN_CLOEXEC_DEFAULT
#else
#define OWN_FLAGS 0
#endif

/* Its input is a socket, since sending to one that is closed need raise no signal. */
int wk_start_process(wk_process *process, char *const *arguments, bool is_fed, FILE *output, FILE *log)
{
    int ends[2] = {-1, -1};
    if (is_fed && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return errno;
    }
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    const int streams[] = {ends[1], fileno(output), log != NULL ? fileno(log) : -1};
    for (int stream = 0; stream < 3; stream++) {
        if (streams[stream] >= 0) {
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
        } else {
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        }
    }
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, (short)(OWN_FLAGS | (is_fed ? POSIX_SPAWN_SETPGROUP : 0)));
    const int failure = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int end = failure == 0 ? 1 : 0; end < 2 && is_fed; end++) {
        close(ends[end]);
    }
    *process = failure == 0 ? (wk_process){child, ends[0], is_fed} : (wk_process){0};
    return failure;
}

bool wk_feed(const wk_process *process, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const ssize_t sent =
            process->is_fed ? send((int)process->input, (const char *)bytes + done, count - done, MSG_NOSIGNAL) : -1;
        if (sent < 0 && (!process->is_fed || errno != EINTR)) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

void wk_kill(const wk_process *process)
{
    if (process->id != 0) {
        kill((pid_t)process->id, SIGKILL);
    }
}

int wk_wait_for(wk_process *process)
{
    int status = 0;
    if (process->is_fed) {
        close((int)process->input);
    }
    while (waitpid((pid_t)process->id, &status, 0) < 0 && errno == EINTR) {
    }
    *process = (wk_process){0};
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}
