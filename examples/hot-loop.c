// A loop with a branch that no processor can predict, if the samples are noise.
//   cfglens why examples/hot-loop.c:9

// Adds up the samples, after damping those that are over the limit.
long total(const int *samples, long count, int limit, int ratio) {
  long sum = 0;
  for (long i = 0; i < count; i++) {
    int x = samples[i];
    if (x > limit)
      x = limit + (x - limit) / ratio;
    sum += x;
  }
  return sum;
}

// The same, with a multiplication for the division: `scale` is 65536 / ratio.
long total_scaled(const int *samples, long count, int limit, long scale) {
  long sum = 0;
  for (long i = 0; i < count; i++) {
    int x = samples[i];
    if (x > limit)
      x = limit + (x - limit) * scale / 65536;
    sum += x;
  }
  return sum;
}
