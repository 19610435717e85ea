#include "base/threads.h"

#include <stddef.h>

#define STACK_BYTES (8u << 20) /* Linux's default; others give a sixteenth of that */

#ifdef _WIN32

#include <errno.h>
#include <process.h>
#include <windows.h>

static unsigned __stdcall run(void *argument)
{
    const wk_thread *thread = argument;
    thread->work(thread->context);
    return 0;
}

int wk_start_thread(wk_thread *thread, void (*work)(void *context), void *context)
{
    *thread = (wk_thread){work, context, NULL};
    thread->handle = (void *)_beginthreadex(NULL, STACK_BYTES, run, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL ? 0 : errno;
}

void wk_join_thread(wk_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void wk_yield(void)
{
    SwitchToThread();
}

void wk_init_mutex(wk_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void wk_destroy_mutex(wk_mutex *mutex)
{
    (void)mutex;
}

void wk_lock(wk_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void wk_unlock(wk_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void wk_init_condition(wk_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void wk_destroy_condition(wk_condition *condition)
{
    (void)condition;
}

void wk_wait(wk_condition *condition, wk_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void wk_broadcast(wk_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

#else

#include <sched.h>

static void *run(void *argument)
{
    const wk_thread *thread = argument;
    thread->work(thread->context);
    return NULL;
}

int wk_start_thread(wk_thread *thread, void (*work)(void *context), void *context)
{
    pthread_attr_t attributes;
    thread->work = work;
    thread->context = context;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int failure = pthread_create(&thread->handle, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return failure;
}

void wk_join_thread(wk_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void wk_yield(void)
{
    sched_yield();
}

void wk_init_mutex(wk_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void wk_destroy_mutex(wk_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void wk_lock(wk_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void wk_unlock(wk_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void wk_init_condition(wk_condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void wk_destroy_condition(wk_condition *condition)
{
    pthread_cond_destroy(condition);
}

void wk_wait(wk_condition *condition, wk_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void wk_broadcast(wk_condition *condition)
{
    pthread_cond_broadcast(condition);
}

#endif
