// A destructor must also run when an exception passes, so each call after `guard` is an `invoke`
// with an edge to a landing pad.
//
//   cfglens draw examples/destructor.cpp --prepare sroa

struct Guard {
    Guard();
    ~Guard();
};

bool ready();
void work();

void run(int times) {
    Guard guard;
    for (int i = 0; i < times; i++) {
        if (!ready())
            continue;
        work();
    }
}
