#include <coroutine>

struct Task {
    struct promise_type {
        Task get_return_object() { return {}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int);
        void return_void() {}
        void unhandled_exception();
    };
};

Task evens(int limit) {
    for (int i = 0; i < limit; i++)
        if (i % 2 == 0) co_yield i;
}
