/* Floating point, wide integers, vectorizable loops and more live values than registers. */
typedef unsigned long long wide;

void multiply(int n, const float *a, const float *b, float *restrict product)
{
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                product[row * n + column] += a[row * n + k] * b[k * n + column];
}

double root(double x)
{
    double guess = x > 1.0 ? x / 2.0 : 1.0;
    while (__builtin_fabs(guess * guess - x) > 1e-9)
        guess = 0.5 * (guess + x / guess);
    return guess;
}

wide power_modulo(wide base, wide exponent, wide modulus)
{
    wide result = 1;
    for (; exponent; exponent >>= 1, base = base * base % modulus)
        if (exponent & 1)
            result = result * base % modulus;
    return result;
}

static unsigned rotate(unsigned value, int by)
{
    return value << by | value >> (32 - by);
}

void scramble(unsigned *state, int rounds)
{
    unsigned lanes[20];
    for (int i = 0; i < 20; i++)
        lanes[i] = state[i];
    while (rounds-- > 0)
        for (int i = 0; i < 20; i++)
            lanes[i] += rotate(lanes[(i + 7) % 20] ^ lanes[(i + 13) % 20], i + 1) + 0x9e3779b9U;
    for (int i = 0; i < 20; i++)
        state[i] ^= lanes[i];
}

int brightest(const unsigned char *pixels, int count)
{
    int best = 0;
    for (int i = 0; i < count; i++)
        best = pixels[i] > best ? pixels[i] : best;
    return best + __builtin_popcount((unsigned)count);
}
