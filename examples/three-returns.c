// Three returns in the source, one `ret` in the IR: clang stores each result in a variable.
// Stores cannot be run speculatively, so the branches stay. Once `sroa` has turned the variable
// into a phi, they become selects.
//
//   cfglens explain examples/three-returns.c --why-not
//   cfglens explain examples/three-returns.c --prepare sroa

int sign(int x) {
    if (x < 0)
        return -1;
    else if (x == 0)
        return 0;
    else
        return 1;
}
