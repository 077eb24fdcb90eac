// Space-filling designs in the unit cube.
#pragma once

#include <sonde/numerics/pack.hpp>
#include <sonde/numerics/random.hpp>
#include <utility>

namespace sonde {

// `count` rows, with one in each of `count` equal slices of every axis.
inline Matrix latin_hypercube(Index count, Index dimension, Random& random) {
    Matrix points(count, dimension);
    for (Index d = 0; d < dimension; ++d) {
        for (Index i = 0; i < count; ++i) {
            points(i, d) = (static_cast<double>(i) + random.uniform()) / static_cast<double>(count);
            std::swap(points(i, d), points(random.below(i + 1), d));
        }
    }
    return points;
}

}  // namespace sonde
