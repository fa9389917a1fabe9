// `tailcallelim` makes this a loop, and with it a new entry block.

int gcd(int a, int b) {
    if (b == 0)
        return a;
    return gcd(b, a % b);
}
