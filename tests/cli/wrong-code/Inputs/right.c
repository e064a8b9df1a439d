/* Functions that every back end gets right. The last cannot be run. */
void elsewhere(void);

int weigh(const int *values)
{
    int sum = 0;
    for (int i = 0; i < 16; i++) {
        sum ^= values[i] >> i;
    }
    return sum;
}

long long divide(long long a, long long b)
{
    return a / b;
}

double convert(unsigned long long a)
{
    return (double)a;
}

void leave(void)
{
    elsewhere();
}
