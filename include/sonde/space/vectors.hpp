// The arithmetic of plain vectors that linear constraints need. Eigen's would be slower to compile.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace sonde::detail {

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline void add_multiple(std::vector<double>& sum, double factor, const std::vector<double>& term) {
    if (factor == 0) return;
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

}  // namespace sonde::detail
