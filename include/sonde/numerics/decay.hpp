// exp(-a) for a pack, in half the operations of a general exponential. Kernel matrices spend most of their time here.
#pragma once

#include <cstdint>
#include <cstring>
#include <numbers>
#include <sonde/numerics/pack.hpp>

namespace sonde::detail {

// Moves the lowest bits of each number into its exponent.
SONDE_INLINE Pack shift_to_exponent(Pack a) {
    std::uint64_t bits[Pack::size];  // NOLINT(*-c-arrays)
    std::memcpy(bits, &a.native, sizeof bits);
    SONDE_UNROLL for (int lane = 0; lane < Pack::size; ++lane) bits[lane] <<= 52U;
    std::memcpy(&a.native, bits, sizeof bits);
    return a;
}

// Keeps -ffast-math from undoing a rounding.
SONDE_INLINE Pack opaque(Pack a) {
    EIGEN_OPTIMIZATION_BARRIER(a.native)
    return a;
}

// exp(-100) is nothing beside 1, yet no product of a few such numbers is subnormal, and slow.
inline constexpr double decay_limit = 100;

// For a in [0, decay_limit], with a relative error below (3 + a) 2⁻⁵².
SONDE_INLINE Pack decay(Pack a) {
    // Adding this rounds to a whole number, and leaves that in the lowest bits with an exponent's bias.
    constexpr double rounder = 0x1.8p52 + 1023;
    const Pack power = a * -std::numbers::log2e;
    const Pack rounded = opaque(power + rounder);
    const Pack f = power - opaque(rounded - rounder), f2 = f * f, f4 = f2 * f2;
    // (2^f - 1) / f on [-1/2, 1/2], fitted at Chebyshev nodes. Estrin's scheme keeps the chain of operations short.
    const Pack low = multiply_add(multiply_add(0.0096181291079336, f, 0.05550410866446), f2,
                                  multiply_add(0.2402265069590925, f, 0.6931471805599497));
    const Pack middle = multiply_add(multiply_add(1.3215629590371928e-6, f, 1.5252658206764617e-5), f2,
                                     multiply_add(1.540353004830873e-4, f, 1.3333558228392813e-3));
    const Pack high = multiply_add(7.041923263577725e-9, f, 1.020852183362834e-7);
    return multiply_add(multiply_add(multiply_add(high, f4, middle), f4, low), f, 1) * shift_to_exponent(rounded);
}

}  // namespace sonde::detail
