// A graph that is many screens high, with early returns to one block and a long back edge.
int next(int);
#define TEST(n) if (next(n)) return n; next(-n);
#define EIGHT(n) TEST(n) TEST(n + 1) TEST(n + 2) TEST(n + 3) TEST(n + 4) TEST(n + 5) TEST(n + 6) TEST(n + 7)

int scan(void) {
  TEST(1)
  for (;;) {
    EIGHT(10) EIGHT(20)
  middle:
    EIGHT(30) EIGHT(40)
  }
}
