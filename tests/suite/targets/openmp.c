int positive(const int *values, int count) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic)
    for (int i = 0; i < count; i++)
        if (values[i] > 0) sum += values[i];
#pragma omp task if (sum > 9) shared(sum)
#pragma omp critical
    sum--;
#pragma omp simd
    for (int i = 0; i < count; i++) sum ^= values[i];
    return sum;
}
