/* Threads, locks and condition variables, from Windows or from POSIX. Visual Studio and macOS lack C11's own. */
#ifndef WK_BASE_THREADS_H
#define WK_BASE_THREADS_H

#ifdef _WIN32
typedef struct wk_lock {
    void *state; /* an SRWLOCK */
} wk_lock;
typedef struct wk_condition {
    void *state; /* a CONDITION_VARIABLE */
} wk_condition;
typedef void *wk_thread_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t wk_lock;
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

void wk_make_lock(wk_lock *lock);
void wk_end_lock(wk_lock *lock);
void wk_acquire(wk_lock *lock);
void wk_let_go(wk_lock *lock);

void wk_make_condition(wk_condition *condition);
void wk_end_condition(wk_condition *condition);
void wk_wait(wk_condition *condition, wk_lock *lock);
void wk_wake_all(wk_condition *condition);

#endif
