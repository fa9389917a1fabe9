// Runs generated functions. Each input line is "FUNCTION A B C"; each output line is a hash of all
// that the call did, or "undefined".
#include <setjmp.h>
#include <stdio.h>

static jmp_buf leave;
static unsigned long long hash;
static int fuel;
enum { OUT_OF_FUEL = 1, UNDEFINED };

extern "C" {
extern int (*const functions[])(int, int, int, int *);
int cells[4];

void effect(int value) {
    hash = (hash ^ (unsigned)value) * 1099511628211ull;
    for (int cell : cells) hash = (hash ^ (unsigned)cell) * 1099511628211ull;
}

int clobber(int value) {
    effect(value);
    return cells[value & 3] = (int)(hash >> 40 & 7);
}

void may_throw(int value) {
    if (clobber(value) < 3) throw value;
}

// Every cycle passes through a call of this.
void tick() {
    if (--fuel == 0) longjmp(leave, OUT_OF_FUEL);
}

// Only the reference copy of a module calls this, just before it would do something undefined.
void undefined_if(bool condition) {
    if (condition) longjmp(leave, UNDEFINED);
}
}

static bool is_defined(int function, int a, int b, int c) {
    hash = 1, fuel = 12;
    for (int i = 0; i < 4; i++) cells[i] = i;
    switch (setjmp(leave)) {
    case UNDEFINED: return false;
    case OUT_OF_FUEL: effect(-1); return true;
    default: break;
    }
    try {
        effect(functions[function](a, b, c, c & 1 ? cells : nullptr));
    } catch (int thrown) {
        effect(~thrown);
    }
    return true;
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the test wrote these numbers.
    for (int function, a, b, c; scanf("%d %d %d %d", &function, &a, &b, &c) == 4;)
        is_defined(function, a, b, c) ? printf("%llx\n", hash) : puts("undefined");
}
