// The half of a stationary kernel that doesn't depend on its profile, and so is compiled once for them all.
#pragma once

#include <deque>
#include <functional>
#include <initializer_list>
#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/product.hpp>
#include <vector>

namespace sonde::detail {

// Labels are one apart unless they are equal.
SONDE_INLINE Pack squared_gap(Pack gap, bool unordered) { return unordered ? smaller(gap * gap * 1e30, 1) : gap * gap; }

class ScaledDistance {
public:
    // Until it meets data, a kernel made with no length scales holds one, which each dimension then copies. A
    // deque grows without moving its elements, so references to them stay valid.
    std::deque<Hyperparameter> length_scales{length_scale_of(1)};
    Hyperparameter variance{.name = "variance", .least = 1e-6, .most = 1e8};

    ScaledDistance() = default;

    // One length scale, shared by every dimension.
    explicit ScaledDistance(double length_scale, double signal_variance = 1)
        : ScaledDistance({length_scale}, signal_variance) {
        layout_ = Layout::shared;
    }

    // One length scale a dimension.
    explicit ScaledDistance(std::initializer_list<double> scales, double signal_variance = 1)
        : ScaledDistance(Vector::Map(scales.begin(), static_cast<Index>(scales.size())), signal_variance) {}

    explicit ScaledDistance(const Vector& scales, double signal_variance = 1) : layout_(Layout::separate) {
        length_scales.clear();
        for (const double scale : scales) length_scales.push_back(length_scale_of(scale));
        variance.value = signal_variance;
        for (const Hyperparameter* one : hyperparameters()) one->require_positive();
    }

    // A deque's own take pages of code wherever a kernel is passed. Its move allocates too, so copies serve for moves.
    SONDE_OUTLINE ScaledDistance(const ScaledDistance&) = default;
    ScaledDistance& operator=(const ScaledDistance&) = default;
    SONDE_OUTLINE ~ScaledDistance() = default;

    void adapt(const Extent& extent) {
        if (layout_ == Layout::unsized) {
            // The deque's own resize() is slow to compile.
            while (std::ssize(length_scales) < extent.lengths.size()) length_scales.push_back(length_scales.front());
            while (std::ssize(length_scales) > std::max<Index>(extent.lengths.size(), 1)) length_scales.pop_back();
        }
        if (layout_ == Layout::separate) require_dimension(extent.lengths.size());
        double longest = 0;
        for (Index d = 0; d < extent.lengths.size(); ++d) {
            longest = std::max<double>(longest, extent.lengths[d]);
            length_scales[slot(d)].typical = layout_ == Layout::shared ? longest : extent.lengths[d];
        }
        variance.typical = extent.variance;
        unordered_ = extent.unordered;
    }

    Hyperparameters hyperparameters() {
        Hyperparameters all;
        for (Hyperparameter& one : length_scales) all.push_back(&one);
        all.push_back(&variance);
        return all;
    }

    void diagonal(const Matrix& x, double* out) const { std::fill_n(out, x.rows(), variance.value); }

protected:
    enum class Layout { unsized, shared, separate };

    // Under a large variance, an idle input still adds noise until its length scale is very long.
    static Hyperparameter length_scale_of(double value) {
        return {.name = "length_scale", .value = value, .most = 1e5};
    }

    // Columns are taken four at a time, so that four chains of arithmetic overlap.
    static constexpr int width = 4;
    using Tile = Pack[width];  // NOLINT(*-c-arrays)

    // With an empty memo, `note` computes each strip's again.
    void sum_gradient(const Matrix& x, const Matrix& pair_weights, const Matrix& memo, double* out,
                      const std::function<void(Index, const Vector&, Output)>& note) const {
        constexpr Index band = 128;  // of columns: the threads' unit of work, with sums of its own
        const Index dimension = x.cols(), bands = (x.rows() + band - 1) / band;
        const Vector all_weights = weights(dimension);
        Matrix lane_sums = Matrix::Zero(Pack::size * (dimension + 1), bands);
        parallel_for(bands, bands > 2, [&](Index index) {
            Matrix fresh(memo.size() > 0 ? 0 : x.rows(), 2 * width);
            for (Index j = index * band; j < std::min<Index>((index + 1) * band, x.rows()); j += width) {
                if (memo.size() == 0) note(j, all_weights, corner(fresh));
                const double* noted = memo.size() > 0 ? &memo(0, 2 * j) : fresh.data();
                add_strip_gradient(x, j, corner(pair_weights), {noted, x.rows()}, &lane_sums(0, index));
            }
        });
        std::fill_n(out, length_scales.size() + 1, 0.0);
        for (Index index = 0; index < bands; ++index) {
            const auto sum = [&](Index d) { return Pack::load(&lane_sums(d * Pack::size, index)).sum(); };
            for (Index d = 0; d < dimension; ++d) out[slot(d)] += all_weights[d] * sum(d);
            out[length_scales.size()] += sum(dimension);
        }
    }

    // `sums` has a pack for each dimension, then one for the variance.
    void add_strip_gradient(const Matrix& x, Index j, Input pairs, Input memo, double* sums) const {
        const Index rows = x.rows(), dimension = x.cols();
        const Input points = corner(x);
        const char* labels = label_flags();
        Pack total = Pack::load(sums + dimension * Pack::size);
        for (Index i = first_row(x, x, j); i < rows; i += Pack::size) {
            Tile pulls;
            Pack part = 0;
            SONDE_UNROLL for (int c = 0; c < width; ++c) {
                const Pack pair = Pack::load(&pairs(i, j + c));
                part = multiply_add(pair, Pack::load(&memo(i, c)), part);
                pulls[c] = pair * Pack::load(&memo(i, width + c));
            }
            total = total + part;
            for (Index d = 0; d < dimension; ++d) {
                const Pack at = Pack::load(&points(i, d));
                const bool label = labels != nullptr && labels[d] != 0;
                Pack sum = Pack::load(sums + d * Pack::size);
                SONDE_UNROLL for (int c = 0; c < width; ++c) {
                    sum = multiply_add(pulls[c], squared_gap(at - points(j + c, d), label), sum);
                }
                sum.store(sums + d * Pack::size);
            }
        }
        total.store(sums + dimension * Pack::size);
    }

    [[nodiscard]] const char* label_flags() const { return unordered_.empty() ? nullptr : unordered_.data(); }
    [[nodiscard]] std::size_t slot(Index d) const { return length_scales.size() > 1 ? static_cast<std::size_t>(d) : 0; }
    [[nodiscard]] bool unordered(Index d) const {
        return !unordered_.empty() && unordered_[static_cast<std::size_t>(d)] != 0;
    }
    [[nodiscard]] double weight(Index d) const {
        const double length = length_scales[slot(d)].value;
        return 1 / (length * length);
    }
    [[nodiscard]] SONDE_OUTLINE Vector weights(Index dimension) const {
        Vector all(dimension);
        for (Index d = 0; d < dimension; ++d) all[d] = weight(d);
        return all;
    }

    void require_dimension(Index dimension) const {
        if (static_cast<Index>(length_scales.size()) != dimension)
            refuse({"the kernel has ", length_scales.size(), " length scales, but the points have ", dimension,
                    " dimensions"});
    }

    Layout layout_ = Layout::unsized;
    std::vector<char> unordered_;
};

}  // namespace sonde::detail
