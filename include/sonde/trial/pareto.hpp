// The Pareto front and the exact hypervolume of a set of objective vectors, all minimized.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <sonde/numerics/error.hpp>
#include <vector>

namespace sonde {

// No worse in any objective, and better in one.
inline bool dominates(const std::vector<double>& a, const std::vector<double>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), std::less_equal<>()) && a != b;
}

// The indices of the points that no other dominates, in increasing order of the first objective.
inline std::vector<std::size_t> pareto_indices(const std::vector<std::vector<double>>& points) {
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    // A heap sort, with ties in their first order: it compiles in a fraction of stable_sort's time.
    std::partial_sort(order.begin(), order.end(), order.end(), [&](std::size_t a, std::size_t b) {
        return points[a] == points[b] ? a < b : points[a] < points[b];
    });
    // In this order, a point can be dominated only by an earlier one.
    std::vector<std::size_t> front;
    for (const std::size_t i : order) {
        const auto beats = [&](std::size_t other) { return dominates(points[other], points[i]); };
        if (std::none_of(front.rbegin(), front.rend(), beats)) front.push_back(i);
    }
    return front;
}

namespace detail {

// The area that a growing set of points in the plane dominates, up to a corner.
class Staircase {
public:
    Staircase(double right, double top) : right_(right), top_(top) {}

    double area() const { return area_; }

    void add(double x, double y) {
        auto next = steps_.upper_bound(x);
        double height = next == steps_.begin() ? top_ : std::prev(next)->second;
        if (height <= y) return;
        double left = x;
        for (; next != steps_.end() && next->second >= y; next = steps_.erase(next)) {
            area_ += (next->first - left) * (height - y);
            left = next->first;
            height = next->second;
        }
        area_ += ((next == steps_.end() ? right_ : next->first) - left) * (height - y);
        steps_[x] = y;
    }

private:
    std::map<double, double> steps_;
    double right_;
    double top_;
    double area_ = 0;
};

// Over the first `objectives` coordinates, two or more, in slices along the last of them.
inline double dominated_volume(std::vector<const double*> points, const double* reference, std::size_t objectives) {
    const std::size_t last = objectives - 1;
    std::ranges::sort(points, [&](const double* a, const double* b) { return a[last] < b[last]; });
    Staircase stairs(reference[0], reference[1]);
    double volume = 0;
    for (auto point = points.begin(); point != points.end(); ++point) {
        const double thickness = (point + 1 == points.end() ? reference : point[1])[last] - (*point)[last];
        if (objectives <= 3) stairs.add((*point)[0], (*point)[1]);
        volume += thickness *
                  (objectives <= 3 ? stairs.area() : dominated_volume({points.begin(), point + 1}, reference, last));
    }
    return objectives == 2 ? stairs.area() : volume;
}

}  // namespace detail

// The volume that the points dominate, up to `reference`. O(n log n) for 2 or 3 objectives, and n times that for 4.
inline double hypervolume(const std::vector<std::vector<double>>& points, const std::vector<double>& reference) {
    if (reference.size() < 2) detail::refuse({"a hypervolume needs at least two objectives"});
    std::vector<const double*> inside;
    for (const std::vector<double>& point : points) {
        if (point.size() != reference.size()) {
            detail::refuse({"the reference point has ", reference.size(), " values: it needs ", point.size(),
                            ", one an objective"});
        }
        if (std::equal(point.begin(), point.end(), reference.begin(), std::less<>())) inside.push_back(point.data());
    }
    return detail::dominated_volume(std::move(inside), reference.data(), reference.size());
}

}  // namespace sonde
