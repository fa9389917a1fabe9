// A loop with a branch that no processor can predict, if the samples are noise.
//   cfglens why examples/hot-loop.c

// Adds up the samples, after scaling those that are over the limit.
long total(const int *samples, long count, int limit, int gain) {
  long sum = 0;
  for (long i = 0; i < count; i++) {
    int x = samples[i];
    if (x > limit)
      x = limit + (x - limit) / gain;
    sum += x;
  }
  return sum;
}

// The same, with the division done either way.
long total_without_jump(const int *samples, long count, int limit, int gain) {
  long sum = 0;
  for (long i = 0; i < count; i++) {
    int x = samples[i];
    int over = x > limit ? x - limit : 0;
    sum += x - over + over / gain;
  }
  return sum;
}
