// The whole-number combinations of a few vectors, and a search for one that lies in a box.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <sonde/numerics/random.hpp>
#include <sonde/space/vectors.hpp>
#include <utility>
#include <vector>

namespace sonde::detail {

// Keeps a basis reduced by the method of Lenstra, Lenstra and Lovasz (LLL), so that rounding in it lands nearby.
class Lattice {
public:
    using Vector = std::vector<double>;

    // A coordinate: the interval that it must lie in, where it would best be, and the unit of distance along it.
    struct Axis {
        double low;
        double high;
        double target;
        double unit;
    };

    // The vectors are independent, with one coordinate an axis.
    Lattice(std::vector<Vector> basis, std::vector<Axis> axes)
        : axes_(std::move(axes)), basis_(std::move(basis)), orthogonal_(basis_), dual_(basis_) {
        reduce();
    }

    // A point in the box, near the target. After each miss the target is pushed inwards by as much, and the rounding
    // is dithered to break cycles.
    std::optional<Vector> point_in_box(Random& random) const {
        constexpr int attempts = 200;
        constexpr double dither_growth = 0.02;
        constexpr double dither_limit = 0.9;  // below 1, so that a whole coefficient stays as it is
        Vector target(axes_.size());
        for (std::size_t i = 0; i < axes_.size(); ++i) target[i] = axes_[i].target;
        Vector point;
        Vector rest;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            // Babai's nearest plane.
            const double dither = (std::min)(dither_limit, dither_growth * attempt);
            point.assign(axes_.size(), 0);
            rest = target;
            for (std::size_t k = basis_.size(); k-- > 0;) {
                const double times = std::rint(dot(rest, dual_[k]) + dither * (random.uniform() - 0.5));
                add_multiple(point, times, basis_[k]);
                add_multiple(rest, -times, basis_[k]);
            }
            bool inside = true;
            for (std::size_t i = 0; i < axes_.size(); ++i) {
                const double miss = std::clamp(point[i], axes_[i].low, axes_[i].high) - point[i];
                inside = inside && miss == 0;
                target[i] += miss;
            }
            if (inside) return point;
        }
        return std::nullopt;
    }

private:
    void reduce() {
        constexpr double lovasz = 0.9;
        constexpr int swap_limit = 2000;  // rounding could make swaps go round for ever
        Vector metric(axes_.size());
        for (std::size_t i = 0; i < axes_.size(); ++i) metric[i] = 1 / (axes_[i].unit * axes_[i].unit);
        Vector squares(basis_.size());  // of the orthogonal vectors' lengths
        int swaps = 0;
        for (std::size_t k = 0; k < basis_.size();) {
            for (std::size_t j = k; j-- > 0;) add_multiple(basis_[k], -std::rint(dot(basis_[k], dual_[j])), basis_[j]);
            Vector& rest = orthogonal_[k] = basis_[k];
            double overlap = 0;  // with the vector just before
            for (std::size_t j = 0; j < k; ++j) {
                overlap = dot(rest, dual_[j]);
                add_multiple(rest, -overlap, orthogonal_[j]);
            }
            for (std::size_t i = 0; i < rest.size(); ++i) dual_[k][i] = rest[i] * metric[i];
            squares[k] = dot(rest, dual_[k]);
            if (k > 0 && squares[k] < (lovasz - overlap * overlap) * squares[k - 1] && ++swaps < swap_limit) {
                basis_[k].swap(basis_[k - 1]);
                --k;
            } else {
                for (double& coordinate : dual_[k]) coordinate /= squares[k];
                ++k;
            }
        }
    }

    std::vector<Axis> axes_;
    std::vector<Vector> basis_;
    std::vector<Vector> orthogonal_;  // by Gram and Schmidt
    std::vector<Vector> dual_;        // a dot product with one gives the coefficient of that orthogonal vector
};

}  // namespace sonde::detail
