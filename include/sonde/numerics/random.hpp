// Random streams that are the same on every platform. Journals rely on them: their output never changes.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace sonde {

// SplitMix64. Any number of independent streams hang off one seed, and each costs O(1) to open.
class Random {
public:
    explicit Random(std::int64_t seed = 0) : state_(static_cast<std::uint64_t>(seed)) {}

    // The stream named `key`, which leaves this one as it is.
    [[nodiscard]] Random stream(std::int64_t key) const {
        return Random(static_cast<std::int64_t>(mix(mix(state_ + increment) ^ static_cast<std::uint64_t>(key))));
    }

    std::uint64_t bits() { return mix(state_ += increment); }

    // In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

    // In [0, count). The bias is below count / 2^64.
    std::int64_t below(std::int64_t count) {
        return static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(count));
    }

    // Box and Muller's transform.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15ULL;

    static std::uint64_t mix(std::uint64_t z) {
        z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9ULL;
        z = (z ^ (z >> 27U)) * 0x94d049bb133111ebULL;
        return z ^ (z >> 31U);
    }

    std::uint64_t state_;
};

}  // namespace sonde
