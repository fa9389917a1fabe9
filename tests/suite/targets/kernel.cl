int lane(void) __attribute__((const));
void wait_for_all(void) __attribute__((convergent));

kernel void scale(global float *data, local float *shared, read_only image2d_t image, int count) {
    int i = lane();
    if (i < count) {
        shared[i] = data[i] > 0 ? data[i] : 0;
        wait_for_all();
    } else {
        wait_for_all();
    }
    for (int step = 1; step < count; step *= 2)
        if (i >= step) data[i] += shared[i - step];
}
