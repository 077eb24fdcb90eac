// What an acquisition needs of the model of one output. Tests meet it with a formula.
#pragma once

#include <sonde/gp/posterior.hpp>
#include <sonde/numerics/random.hpp>

namespace sonde::detail {

// The padded rows that forward differences need: `x`, and then `x` with a step along each axis in turn.
inline Matrix difference_stencil(const Vector& x, double step) {
    Matrix moved(padded(x.size() + 1), x.size());
    for (Index d = 0; d < x.size(); ++d) {
        std::fill_n(&moved(0, d), moved.rows(), x[d]);
        moved(d + 1, d) += step;
    }
    return moved;
}

// Inputs are points of the unit cube, and matrices of them are padded. Every variance is above 0.
class Predictor {
public:
    virtual ~Predictor() = default;

    virtual void predict(const Matrix& inputs, double* means, double* variances) const = 0;

    // By default, the slopes are forward differences.
    virtual void predict(const Vector& input, SlopedPrediction& out) const {
        constexpr double step = 1e-5;
        const Matrix moved = difference_stencil(input, step);
        Vector means(moved.rows()), variances(moved.rows());
        predict(moved, means.data(), variances.data());
        out.mean = means[0];
        out.variance = variances[0];
        out.mean_slope.resize(input.size());
        out.variance_slope.resize(input.size());
        for (Index d = 0; d < input.size(); ++d) {
            out.mean_slope[d] = (means[d + 1] - means[0]) / step;
            out.variance_slope[d] = (variances[d + 1] - variances[0]) / step;
        }
    }

    // One joint sample at the first `count` inputs. By default, they are independent.
    [[nodiscard]] virtual Matrix draw(const Matrix& inputs, Index count, Random& random) const {
        Vector means(inputs.rows()), variances(inputs.rows());
        predict(inputs, means.data(), variances.data());
        Matrix drawn(count, 1);
        for (Index i = 0; i < count; ++i) drawn(i, 0) = means[i] + std::sqrt(variances[i]) * random.normal();
        return drawn;
    }
};

inline double mean_at(const Predictor& output, const Vector& x) {
    SlopedPrediction prediction;
    output.predict(x, prediction);
    return prediction.mean;
}

}  // namespace sonde::detail
