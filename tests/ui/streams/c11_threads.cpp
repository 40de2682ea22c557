// librdkafka starts C11 threads, which GCC's ThreadSanitizer does not see and crashes in. These make them POSIX ones.

#ifdef __SANITIZE_THREAD__

#include <pthread.h>
#include <threads.h>

#include <cstdint>
#include <memory>
#include <utility>

extern "C" int thrd_create(thrd_t* thread, thrd_start_t body, void* argument) {
    using Call = std::pair<thrd_start_t, void*>;
    const auto start = [](void* data) {
        const std::unique_ptr<Call> call(static_cast<Call*>(data));
        return reinterpret_cast<void*>(std::intptr_t{call->first(call->second)});
    };
    return pthread_create(thread, nullptr, start, new Call(body, argument)) == 0 ? thrd_success : thrd_error;
}

extern "C" int thrd_join(thrd_t thread, int* status) {
    void* result = nullptr;
    const int failure = pthread_join(thread, &result);
    if (status != nullptr) {
        *status = static_cast<int>(reinterpret_cast<std::intptr_t>(result));
    }
    return failure == 0 ? thrd_success : thrd_error;
}

#endif
