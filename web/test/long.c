// One function with well over a hundred steps.

void work(int);

#define ONCE(n) for (int i = 0; i < count; i++) { do { work(n); } while (0); }
#define FOUR(n) ONCE(n) ONCE(n + 1) ONCE(n + 2) ONCE(n + 3)

void many(int count) {
    FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24) FOUR(28)
}
