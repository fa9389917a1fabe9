// Needs no header, so that it compiles for any target.
typedef int quad __attribute__((vector_size(16)));
struct pair { long low, high; };
int next(int);
void fill(struct pair);

int classify(int x, _Atomic int *seen, quad lanes, double scale) {
    static void *const jumps[] = {&&even, &&odd};
    switch (x) {
    case 0: return lanes[1];
    case 1: case 5: x += ++*seen; break;
    case 2: x = next(x) > 3 && scale < 0.5 ? 7 : 9; break;
    }
    goto *jumps[x & 1];
even:
    fill((struct pair){x, -x});
odd:
    return x;
}

int total(int count, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, count);
    int sum = 0;
    while (count-- > 0) {
        int window[count + 1];
        window[count] = __builtin_va_arg(rest, int);
        if (window[count] > 0) sum += window[count];
    }
    __builtin_va_end(rest);
    return sum;
}

int jump_from_assembly(int x) {
#ifndef __wasm__
    asm goto("" : : "r"(x) : : taken);
#endif
    return 0;
taken:
    return 1;
}
