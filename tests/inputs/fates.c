// Each marked line gives its fate under -O2 for x86-64, and how many jumps it ends as.
void report(int);

int lower(int x, int limit) {
  if (x > limit) // select 0
    x = limit;
  return x;
}

unsigned share(unsigned total, unsigned parts) {
  if (parts) // jump 1
    return total / parts;
  return 0;
}

int peek(const int *p) {
  return p ? *p : 0; // jump 1
}

int stir(int c, int a, int b) {
  if (c) // jump 1
    a = ((a * b + 9) ^ (b >> 2)) * (a | 3);
  return a;
}

int prime(int n) {
  switch (n) { // table 1
  case 0: return 2;
  case 1: return 3;
  case 2: return 5;
  case 3: return 7;
  case 4: return 11;
  default: return 0;
  }
}

void dispatch(int n, void (*f)(int)) {
  switch (n) { // jump-table 2
  case 0: report(n); // fall through
  case 1: f(1); // fall through
  case 2: report(5); // fall through
  case 3: f(7); // fall through
  case 4: report(9);
  }
}

static void check(int x) {
  if (x < 0) // removed 0
    report(x);
}

void checked(unsigned char a, unsigned short b) { check(a), check(b); }

float choose(int c, float a, float b) {
  return c ? a : b; // select-to-jump 1
}

void both(int a, int b) {
  if (a > 3) // jump 1
    if (b < 9) // merged 0
      report(0);
}

void each(int n) {
  for (int i = 0; i < n; i++) // duplicated 2
    report(i);
}

double widen(unsigned long a, unsigned long b) {
  return (long)(a / b); // jump 1
}

static int twice(int x, int c) {
  if (c) // jump 1
    report(x);
  return x;
}

int known(int x) { return twice(x, 1); }
int unknown(int x, int c) { return twice(x, c); }
