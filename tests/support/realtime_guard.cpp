#include "tests/support/realtime_guard.h"

#ifndef UNBRAID_UNGUARDED
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
#endif

#include <cstdlib>
#include <ctime>

namespace unbraid::test {
namespace {

thread_local long forbidden_calls = 0;

}  // namespace

RealtimeGuard::RealtimeGuard() : before_(forbidden_calls) {}

long RealtimeGuard::violations() const {
  return forbidden_calls - before_;
}

bool RealtimeGuard::works() {
#ifdef UNBRAID_UNGUARDED
  return false;
#else
  return true;
#endif
}

}  // namespace unbraid::test

#ifndef UNBRAID_UNGUARDED

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

// dlsym allocates, so the allocator is reached by the second names that glibc gives it.
#define COUNT_ALLOCATOR(Result, name, real, parameters, arguments)            \
  extern "C" Result real parameters;                                          \
  extern "C" [[gnu::visibility("default")]] Result name parameters noexcept { \
    ++unbraid::test::forbidden_calls;                                         \
    return real arguments;                                                    \
  }

#define COUNT_CALL(Result, name, parameters, arguments)                                  \
  extern "C" [[gnu::visibility("default")]] Result name parameters {                     \
    ++unbraid::test::forbidden_calls;                                                    \
    static const auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return real arguments;                                                               \
  }

// clang-format off
COUNT_ALLOCATOR(void*, malloc, __libc_malloc, (size_t size), (size))
COUNT_ALLOCATOR(void*, calloc, __libc_calloc, (size_t count, size_t size), (count, size))
COUNT_ALLOCATOR(void*, realloc, __libc_realloc, (void* memory, size_t size), (memory, size))
COUNT_ALLOCATOR(void*, aligned_alloc, __libc_memalign, (size_t alignment, size_t size), (alignment, size))
COUNT_ALLOCATOR(void, free, __libc_free, (void* memory), (memory))

COUNT_CALL(int, pthread_mutex_lock, (pthread_mutex_t* mutex) noexcept, (mutex))
COUNT_CALL(int, pthread_mutex_trylock, (pthread_mutex_t* mutex) noexcept, (mutex))
COUNT_CALL(int, pthread_rwlock_rdlock, (pthread_rwlock_t* lock) noexcept, (lock))
COUNT_CALL(int, pthread_rwlock_wrlock, (pthread_rwlock_t* lock) noexcept, (lock))
COUNT_CALL(int, sem_clockwait, (sem_t* bell, clockid_t clock, const timespec* when), (bell, clock, when))
COUNT_CALL(int, nanosleep, (const timespec* time, timespec* left), (time, left))
COUNT_CALL(ssize_t, pread, (int file, void* bytes, size_t count, off_t at), (file, bytes, count, at))
COUNT_CALL(ssize_t, pwrite, (int file, const void* bytes, size_t count, off_t at), (file, bytes, count, at))
// clang-format on

// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

#endif
