struct Guard { ~Guard(); };
struct Trivial { ~Trivial() {} };
void risky(int);
void safe() noexcept;

int attempt(int times) {
    Guard outer;
    for (int i = 0; i < times; i++) {
        try {
            Trivial inner;
            risky(i);
            safe();
        } catch (int code) {
            if (code > 3) return code;
            Guard again;
            risky(code);
        } catch (...) {
            throw;
        }
    }
    return 0;
}

#ifdef _MSC_VER
int structured(int *address) {
    __try {
        __try { risky(*address); } __finally { safe(); }
    } __except (1) {
        return -1;
    }
    return 0;
}
#endif
