typedef __attribute__((address_space(1))) double global_double;

void shade(global_double *out, double x, double y, __int128 n, __int128 d)
{
    out[0] = __builtin_pow(x, y);
    out[1] = __builtin_sin(x) + __builtin_floor(y);
    out[2] = (double)(n / d);
}
