// An arm that costs a little too much to become a select, and a loop.
int mix(int c, int x, int y) {
  if (c)
    x = (((x * y) ^ (x >> 3)) + (y << 2) - 7) | y;
  return x;
}

int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}
