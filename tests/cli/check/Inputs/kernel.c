/* Kernels whose maths a GPU back end cannot compile. The tests rely on the line numbers. */
#ifdef __NVPTX__
#define KERNEL __attribute__((nvptx_kernel)) void
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#else
#define KERNEL __attribute__((amdgpu_kernel)) void
#define THREAD __builtin_amdgcn_workitem_id_x()
#endif

static double decay(double t, double rate)
{
    return __builtin_exp(-rate * t);
}

static double wave(double t, double rate)
{
    return decay(t, rate) * __builtin_sin(t);
}

KERNEL oscillate(double *out, const double *in, int count)
{
    for (int i = THREAD; i < count; i += 256) {
        out[i] = wave(in[i], 0.25) + __builtin_pow(in[i], in[i + 1]);
    }
}

KERNEL entropy(double *out, const double *p, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum -= p[i] > 0 ? p[i] * __builtin_log(p[i]) : 0;
    }
    out[THREAD] = sum + __builtin_sin(sum);
}

KERNEL scale(float *out, const float *in, float factor)
{
    out[THREAD] = __builtin_fmaf(in[THREAD], factor, __builtin_sqrtf(factor));
}
