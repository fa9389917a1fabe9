#ifdef __aarch64__
typedef __SVInt32_t vector;
typedef __SVCount_t opaque;
#else
typedef __rvv_int32m1_t vector;
typedef __rvv_int32m1x2_t opaque;
#endif

// `opaque` is a target extension type.
void consume(vector, opaque);

void choose(int which, vector a, vector b, opaque c, opaque d) {
    if (which > 0) a = b;
    else c = d;
    consume(a, c);
}
