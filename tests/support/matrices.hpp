// Seeded matrices, and how far apart two are.
#pragma once

#include <limits>
#include <sonde/numerics/pack.hpp>
#include <sonde/numerics/random.hpp>

namespace matrices {

// Entries are in [-1, 1).
inline sonde::Matrix uniform(sonde::Index rows, sonde::Index columns, std::int64_t seed = 0) {
    sonde::Random random(seed);
    sonde::Matrix result(rows, columns);
    for (sonde::Index i = 0; i < result.size(); ++i) result(i) = 2 * random.uniform() - 1;
    return result;
}

// The largest difference between entries. It is infinite if the shapes differ or an entry is NaN.
inline double gap(const sonde::Matrix& a, const sonde::Matrix& b) {
    if (a.rows() != b.rows() || a.cols() != b.cols() || (a - b).hasNaN())
        return std::numeric_limits<double>::infinity();
    return a.size() == 0 ? 0 : (a - b).cwiseAbs().maxCoeff();
}

}  // namespace matrices
