// A call to inline and a loop to unroll, for `cfglens pipeline`.

void report(int index);

static int square(int x) { return x * x; }

int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) {
    if (values[i] > 0 && values[i] < 100)
      total += square(values[i]);
    else
      report(i);
  }
  return total;
}
