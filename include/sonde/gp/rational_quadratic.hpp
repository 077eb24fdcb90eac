// The rational quadratic kernel (1 + r²/4)⁻²: as smooth as the squared exponential, but a mixture of length scales.
#pragma once

#include <sonde/gp/stationary.hpp>

namespace sonde {
namespace detail {

struct RationalProfile {
    SONDE_INLINE static Pack exponent(Pack squared) { return Pack(1) / multiply_add(squared, 0.25, 1); }
    SONDE_INLINE static Correlation correlation(Pack root) { return {root * root, root * root * root}; }
};

}  // namespace detail

using RationalQuadratic = Stationary<detail::RationalProfile>;

}  // namespace sonde
