// Where an acquisition is maximized: a region of the unit cube, its discrete axes, and what is allowed in it.
#pragma once

#include <algorithm>
#include <functional>
#include <sonde/numerics/quasi_newton.hpp>
#include <sonde/numerics/random.hpp>
#include <sonde/space/parameter.hpp>
#include <sonde/tuning/tuning.hpp>
#include <vector>

namespace sonde::detail {

struct Domain {
    Box box;
    // For each axis, its parameter if that is discrete, or else null.
    std::vector<const Parameter*> discrete;
    // Moves a point to an allowed one nearby, or returns false. Empty if every point is allowed.
    std::function<bool(Vector&)> repair = {};
    // Whether a point may be suggested. Asked only of likely winners, so it may be slow. Empty if all may.
    std::function<bool(const Vector&)> accepts = {};
    // Writes an allowed point, or returns false. It is for known constraints that few uniform points meet.
    std::function<bool(Vector&, Random&)> draw = {};

    static Domain unit_cube(Index dimension) {
        return {{Vector::Zero(dimension), Vector::Ones(dimension)},
                std::vector<const Parameter*>(static_cast<std::size_t>(dimension))};
    }

    [[nodiscard]] Index dimension() const { return box.low.size(); }
    [[nodiscard]] const Parameter* steps(Index d) const { return discrete[static_cast<std::size_t>(d)]; }
    [[nodiscard]] bool unordered(Index d) const { return steps(d) != nullptr && steps(d)->unordered(); }
    // Whether it has so few values that each may have a character of its own, and none can be refined.
    [[nodiscard]] bool coarse(Index d) const {
        return steps(d) != nullptr && steps(d)->count() > 1 && steps(d)->count() <= effort::coarse_levels;
    }
    [[nodiscard]] bool has_continuous_axis() const { return std::ranges::count(discrete, nullptr) > 0; }
    [[nodiscard]] bool continuous() const { return std::ranges::count(discrete, nullptr) == dimension(); }

    // Those with an order and more than one value.
    [[nodiscard]] std::vector<Index> ordered_axes() const {
        std::vector<Index> axes;
        for (Index d = 0; d < dimension(); ++d)
            if (!unordered(d) && box.low[d] < box.high[d]) axes.push_back(d);
        return axes;
    }

    // Whether some parameter has enough values to refine.
    [[nodiscard]] bool has_fine_axis() const {
        const std::vector<Index> axes = ordered_axes();
        return std::ranges::any_of(axes, [&](Index d) { return !coarse(d); });
    }

    // The part within `radius` of `centre` along each ordered axis, or within one step if that is more.
    [[nodiscard]] Domain around(const Vector& centre, double radius) const {
        Domain part = *this;
        for (const Index d : ordered_axes()) {
            const double reach =
                steps(d) ? std::max<double>(radius, 1 / static_cast<double>(steps(d)->count())) : radius;
            part.box.low[d] = std::max<double>(box.low[d], centre[d] - reach);
            part.box.high[d] = std::min<double>(box.high[d], centre[d] + reach);
        }
        return part;
    }

    // The nearest coordinate that axis `d` takes.
    [[nodiscard]] double snapped(Index d, double coordinate) const {
        const double inside = std::clamp(coordinate, box.low[d], box.high[d]);
        return steps(d) == nullptr ? inside : steps(d)->to_unit(steps(d)->from_unit(inside));
    }

    // Clips and snaps `x`. False if no allowed point came of it.
    bool settle(Vector& x) const {
        for (Index d = 0; d < dimension(); ++d) x[d] = snapped(d, x[d]);
        return !repair || repair(x);
    }

    // The same, and false too if the point may not be suggested.
    bool admit(Vector& x) const { return settle(x) && (!accepts || accepts(x)); }
};

// Settled points of a domain, as the rows of one padded matrix.
class Candidates {
public:
    Candidates(const Domain& domain, Index capacity)
        : domain_(domain), rows_(Matrix::Zero(padded(capacity), domain.dimension())), x_(domain.dimension()) {}

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] const Matrix& rows() const { return rows_; }

    void read(Index i, Vector& x) const {
        x.resize(rows_.cols());
        for (Index d = 0; d < x.size(); ++d) x[d] = rows_(i, d);
    }

    void add(const Vector& x) {
        std::copy_n(x.data(), x.size(), x_.data());
        push();
    }

    void add_uniform(Index count, Random& random) {
        for (Index i = 0; i < count; ++i) {
            for (Index d = 0; d < x_.size(); ++d)
                x_[d] = domain_.box.low[d] + random.uniform() * (domain_.box.high[d] - domain_.box.low[d]);
            push();
        }
    }

    void add_drawn(Index count, Random& random) {
        for (Index i = 0; i < count && domain_.draw && domain_.draw(x_, random); ++i) push();
    }

    // Each draws one coordinate of `centre` afresh: where effects add up, that is all it takes to find a better basin.
    void add_along_axes(const Vector& centre, Index count, Random& random) {
        for (Index i = 0, d = random.below(x_.size()); i < count; ++i, d = (d + 1) % x_.size()) {
            std::copy_n(centre.data(), centre.size(), x_.data());
            x_[d] = std::lerp(domain_.box.low[d], domain_.box.high[d], random.uniform());
            push();
        }
    }

    // Each moves some of the coordinates of `centre`, by up to a random share, from 1 down to 1/128, of `reach`.
    void add_near(const Vector& centre, const Vector& reach, Index count, Random& random) {
        const auto dimension = static_cast<double>(x_.size());
        for (Index i = 0; i < count; ++i) {
            const double share = 1 / static_cast<double>(1 << random.below(8));
            const double moved = random.uniform() < 0.5 ? 20 / dimension : 1.5 / dimension;
            for (Index d = 0; d < x_.size(); ++d) {
                const double u = random.uniform();
                if (domain_.unordered(d)) {
                    x_[d] = random.uniform() * dimension < 1.5 ? u : centre[d];
                } else {
                    const bool moves = moved >= 1 || random.uniform() < moved;
                    x_[d] = centre[d] + (moves ? (2 * u - 1) * share * reach[d] : 0);
                }
            }
            push();
        }
    }

private:
    void push() {
        if (size_ == rows_.rows() || !domain_.settle(x_)) return;
        for (Index d = 0; d < x_.size(); ++d) rows_(size_, d) = x_[d];
        ++size_;
    }

    const Domain& domain_;
    Matrix rows_;
    Vector x_;
    Index size_ = 0;
};

}  // namespace sonde::detail
