// gcd_ntl RUNS N: the nullity of the N x N plane by NTL's gcd. Prints the seconds that the gcd
// alone took, and the nullity.
#include <NTL/GF2X.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "timing.h"

using NTL::GF2X;

// p(n-1) and p(n) in `z`, by p(2k-1) = z p(k-1)^2, p(2k) = (p(k) + p(k-1))^2, p(2k+1) = z p(k)^2.
static std::pair<GF2X, GF2X> path(long n, const GF2X &z) {
    if (n == 0) return {GF2X(0), GF2X(1)};
    auto [before, half] = path(n / 2, z);
    GF2X even = sqr(half + before);
    if (n % 2) return {even, z * sqr(half)};
    return {z * sqr(before), even};
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    GF2X x, gcd;
    SetX(x);
    GF2X across = path(atol(argv[2]), x).second, down = path(atol(argv[2]), x + 1).second;
    double seconds = best_of(atoi(argv[1]), [&] { GCD(gcd, across, down); });
    printf("%.9f %ld\n", seconds, deg(gcd));
}
