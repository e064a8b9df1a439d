/* Checks the functions of slides.test against their definitions, for every length and mask. */
#include <stdio.h>

void reverse(int *out, const int *x, int length);
void splice_forward(int *out, const int *x, const int *y, int first_length, int second_length);
void splice_backward(int *out, const int *x, const int *y, int first_length, int second_length);
void splice_left(int *out, const int *x, const int *y);
void splice_right(int *out, const int *x, const int *y);
void compress(int *out, const int *x, const int *y, int mask);

static int x[N], y[N], out[N], checked, wrong;

static void expect(int lane, int value)
{
    checked++;
    wrong += out[lane] != value;
}

static void expect_window(int start, int first_length, int count)
{
    for (int i = 0; i < count; i++) {
        expect(i, start + i < first_length ? x[start + i] : y[start + i - first_length]);
    }
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        x[i] = 100 + i;
        y[i] = 200 + i;
    }
    for (int length = 0; length <= N; length++) {
        reverse(out, x, length);
        for (int i = 0; i < length; i++) {
            expect(i, x[length - 1 - i]);
        }
    }
    for (int length = 3; length <= N; length++) {
        splice_forward(out, x, y, length, N);
        expect_window(2, length, N);
        splice_backward(out, x, y, length, N);
        expect_window(length - 3, length, N);
    }
    splice_left(out, x, y);
    expect_window(3, N, N);
    splice_right(out, x, y);
    expect_window(N - 3, N, N);
    for (int mask = 0; mask < 1 << N; mask++) {
        compress(out, x, y, mask);
        int filled = 0;
        for (int i = 0; i < N; i++) {
            if (mask >> i & 1) {
                expect(filled++, x[i]);
            }
        }
        for (; filled < N; filled++) {
            expect(filled, y[filled]);
        }
    }
    printf("%d wrong of %d\n", wrong, checked);
}
