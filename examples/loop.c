// clang gives the `i++` of a `for` loop a block of its own, and SimplifyCFG merges it into the body.
// The loop's header is the target of a back edge, so it stays.
//
//   cfglens draw examples/loop.c --with-opt

int sum(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}
