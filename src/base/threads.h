/* Threads, mutexes and condition variables, from Windows or from POSIX. Visual Studio and macOS lack C11's own. */
#ifndef WK_BASE_THREADS_H
#define WK_BASE_THREADS_H

#ifdef _WIN32
typedef struct wk_mutex {
    void *state; /* an SRWLOCK */
} wk_mutex;
typedef struct wk_condition {
    void *state; /* a CONDITION_VARIABLE */
} wk_condition;
typedef void *wk_thread_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t wk_mutex;
typedef pthread_cond_t wk_condition;
typedef pthread_t wk_thread_handle;
#endif

/* It stays where it is while it runs. */
typedef struct wk_thread {
    void (*work)(void *context);
    void *context;
    wk_thread_handle handle;
} wk_thread;

/* Returns 0 or an errno. */
int wk_start_thread(wk_thread *thread, void (*work)(void *context), void *context);
void wk_join_thread(wk_thread *thread);
void wk_yield(void);

void wk_init_mutex(wk_mutex *mutex);
void wk_destroy_mutex(wk_mutex *mutex);
void wk_lock(wk_mutex *mutex);
void wk_unlock(wk_mutex *mutex);

void wk_init_condition(wk_condition *condition);
void wk_destroy_condition(wk_condition *condition);
void wk_wait(wk_condition *condition, wk_mutex *mutex);
void wk_broadcast(wk_condition *condition);

#endif
