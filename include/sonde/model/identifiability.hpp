// How well residuals pin down each axis near a fit, given that their derivatives are a model's and not exact.
#pragma once

#include <sonde/model/residual_model.hpp>

namespace sonde::detail {

// The inverse of JᵀJ over these axes, and 0 for the others.
inline Matrix inverse_information(const Matrix& jacobian, const std::vector<Index>& axes) {
    constexpr double rounding = 1e-14;
    const Index size = std::ssize(axes);
    Matrix information = Matrix::Identity(padded(size), padded(size)), negated;
    factorize_with_jitter(information, size, rounding, [&] {
        double largest = 0;
        for (Index j = 0; j < size; ++j) {
            const double* column = &jacobian(0, axes.data()[j]);
            for (Index i = j; i < size; ++i)
                information(i, j) =
                    std::inner_product(column, column + jacobian.rows(), &jacobian(0, axes.data()[i]), 0.0);
            largest = std::max<double>(largest, information(j, j));
        }
        return largest;
    });
    invert_factor(information, negated);
    negate_square(corner(negated), negated.rows());
    Matrix inverse = Matrix::Zero(jacobian.cols(), jacobian.cols());
    for (Index j = 0; j < size; ++j)
        for (Index i = j; i < size; ++i)
            inverse(axes.data()[i], axes.data()[j]) = inverse(axes.data()[j], axes.data()[i]) = -negated(i, j);
    return inverse;
}

struct Identifiability {
    Matrix covariance;               // for residuals of variance 1, in the model's units
    std::vector<char> undetermined;  // by axis
};

// Along a direction in which the residuals don't change, the model still shows a little slope, which would pass for
// information. So the weakest direction is set aside for as long as its slope is within the model's own error. Each row
// of `equalities` is a combination of the axes that can't change.
inline Identifiability identifiability(const ResidualModel& model, std::vector<Index> axes,
                                       const std::vector<Vector>& equalities, const Tuning& tuning) {
    constexpr double rigid = 100, flat = 1e-6, sloping = 3e-3;  // times the steepest slope
    constexpr double deviations = 3, involved = 0.02;
    constexpr double negligible = 1e-8;  // of the sum of squares
    const bool noisy = model.error(model.centre()) > negligible;
    const double step = noisy ? tuning.residual_noisy_offset : 1e-3;
    Matrix slopes;
    std::ignore = model.residuals(model.centre(), &slopes);
    const double steepest =
        std::sqrt(std::inner_product(slopes.data(), slopes.data() + slopes.size(), slopes.data(), 0.0));
    Matrix jacobian(slopes.rows() + std::ssize(equalities), slopes.cols());
    for (Index d = 0; d < slopes.cols(); ++d) {
        double* row = std::copy_n(&slopes(0, d), slopes.rows(), &jacobian(0, d));
        for (const Vector& weights : equalities)
            *row++ = rigid * steepest * weights[d] / std::sqrt(sum_of_squares(weights));
    }

    Identifiability made{Matrix::Zero(slopes.cols(), slopes.cols()),
                         std::vector<char>(static_cast<std::size_t>(slopes.cols()))};
    while (!axes.empty()) {
        const Matrix& inverse = made.covariance = inverse_information(jacobian, axes);
        const auto weakest =
            std::ranges::max_element(axes, [&](Index a, Index b) { return inverse(a, a) < inverse(b, b); });
        const double variance = inverse(*weakest, *weakest);
        Vector x = model.centre();
        Vector change = Vector::Zero(jacobian.rows());
        for (const Index d : axes) {
            x[d] += step * inverse(d, *weakest) / variance;
            for (Index i = 0; i < change.size(); ++i) change[i] += jacobian(i, d) * inverse(d, *weakest) / variance;
        }
        const double error = std::max<double>(deviations * std::sqrt(model.error(x)) / step, flat * steepest);
        // Between coarse levels the model's error is large, but exact readings show no slope where there is none.
        if (std::sqrt(sum_of_squares(change)) > (noisy ? error : std::min<double>(error, sloping * steepest))) break;
        for (const Index d : axes)
            if (std::abs(inverse(d, *weakest)) > involved * variance) made.undetermined.data()[d] = 1;
        axes.erase(weakest);
    }
    return made;
}

}  // namespace sonde::detail
