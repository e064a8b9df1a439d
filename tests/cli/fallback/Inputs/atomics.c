/* Four threads update neighbouring bytes and shared words; a lost update changes what is printed. */
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 50001 };

static _Alignas(4) unsigned char bytes[THREADS];
static _Alignas(4) unsigned short halves[2];
static float total;
static long least;

static void *work(void *argument)
{
    long self = (long)argument;
    for (int i = 0; i < ROUNDS; i++) {
        __atomic_fetch_add(&bytes[self], self + 1, __ATOMIC_RELAXED);
        __atomic_fetch_sub(&halves[self % 2], self, __ATOMIC_ACQ_REL);
        __atomic_fetch_add(&total, 1.0f, __ATOMIC_SEQ_CST);
        __atomic_fetch_min(&least, -i * self, __ATOMIC_RELEASE);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, work, (void *)i);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    unsigned char expected = 7;
    int swapped = __atomic_compare_exchange_n(&bytes[1], &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    __atomic_store_n(&bytes[2], 5, __ATOMIC_RELEASE);
    printf("%d %d %d %d, %d %d, %.0f, %ld, %d %d\n", bytes[0], bytes[1], bytes[2],
           __atomic_load_n(&bytes[3], __ATOMIC_ACQUIRE), halves[0], halves[1], total, least, swapped, expected);
}
