/* Prints the processor's f32 peak in GFLOP/s: fused multiply-adds on registers, on every thread. */
#include <omp.h>
#include <stdio.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX__)
#define LANES 8
#else
#define LANES 4
#endif
#define SUMS 12
#define STEPS 300000000L

typedef float Vector __attribute__((vector_size(4 * LANES)));

int main(void) {
    double start = omp_get_wtime();
    float total = 0;
#pragma omp parallel reduction(+ : total)
    {
        Vector sums[SUMS];
        for (int i = 0; i < SUMS; i++) sums[i] = (Vector){0} + (float)(i + 2);
        for (long step = 0; step < STEPS; step++) {
#pragma GCC unroll 12
            for (int i = 0; i < SUMS; i++) sums[i] = sums[i] * 0.999f + 0.001f;
        }
        for (int i = 0; i < SUMS; i++)
            for (int lane = 0; lane < LANES; lane++) total += sums[i][lane];
    }
    printf("%.0f\n", 2e-9 * LANES * SUMS * STEPS * omp_get_max_threads() / (omp_get_wtime() - start));
    return total == 0;
}
