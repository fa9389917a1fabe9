// In each function, what the target can do decides what SimplifyCFG does. Needs no header.
typedef long long wide;
typedef int quad __attribute__((vector_size(16)));
struct record { char near[8], middle[2000], far[8]; };
void use(double), use_otherwise(double), act(int);
extern int table[];

wide wide_sums(int c, wide a, wide b) { return c ? (a + b) * 3 - b : a; }
int fused_shifts(int c, int a, int b) { return c ? ((a << 2) + b ^ b >> 3) - 7 : a; }
int division(int c, int a) { return c ? a / 7 + 1 : a; }
int bit_count(int c, unsigned a) { return c ? __builtin_popcount(a) + 1 : 0; }
int leading_zeros(int c, unsigned a) { return c ? __builtin_clz(a) + 1 : 0; }
float single(int c, float a) { return c ? a * a + a : a; }
double converted(int c, int a) { return c ? a / 2.0 : 0; }
int float_compares(double a, double b) { return a > 0 ? (a < b) + 1 : 0; }
quad lanes(int c, quad a, quad b) { return c ? a * b + b : a; }

int indexed(int c, int *p, int i, int *q) { return c && &p[i] + 1 == q; }
int near_field(int c, struct record *p, char *q) { return c && p->middle + 4 == q + 1; }
int far_field(int c, struct record *p, char *q) { return c && p->far + 100 == q + 3000; }
int in_global(int c, long i, int *q) { return c && &table[i] == q + 1; }

#define PICK(type, name, a, b, c, d) \
    type name(int x) { \
        switch (x) { case 0: return a; case 1: return b; case 2: return c; case 3: return d; } \
        return 0; \
    }
PICK(char, pick_byte, 3, 1, 4, 1)
PICK(short, pick_short, 3, 1, 4, 1)
PICK(wide, pick_wide, 3, 1, 4, 1)
PICK(float, pick_float, 3, 1, 4, 1)
PICK(double, pick_double, 3, 1, 4, 1)
PICK(long double, pick_long_double, 3, 1, 4, 1)
PICK(const char *, pick_string, "three", "one", "four", "five")

void flags(unsigned x) {
    switch (x) {
    case 1: act(3); break;
    case 4: use(1); break;
    case 16: use_otherwise(4); break;
    case 64: act(1); act(5); break;
    }
}

void shared_product(int c, double a, double b) {
#pragma clang fp contract(fast)
    if (c) use(a * b + 1); else use_otherwise(a * b - 2);
}

__attribute__((minsize)) void small_either(int a, int b) { if (a > 1 || b > 2) act(0); }
__attribute__((minsize)) void small_both(int a, int b) { if (a > 1 && b > 2) act(0); }

int nearly_predictable(int c, int a) {
    return __builtin_expect_with_probability(c, 0, 0.985) ? a * 3 + 1 : a;
}
int predictable(int c, int a) {
    return __builtin_expect_with_probability(c, 0, 0.995) ? a * 3 + 1 : a;
}
int unpredictable(int c, int a, int b) {
    if (__builtin_unpredictable(c > 0)) a = ((a * 3 + b ^ 5) * b - a | 9) + b;
    return a;
}
