// What an acquisition needs of the model of one output. Tests meet it with a formula.
#pragma once

#include <sonde/gp/posterior.hpp>
#include <sonde/numerics/random.hpp>

namespace sonde::detail {

// Inputs are points of the unit cube, and matrices of them are padded. Every variance is above 0.
class Predictor {
public:
    virtual ~Predictor() = default;

    virtual void predict(const Matrix& inputs, double* means, double* variances) const = 0;
    virtual void predict(const Vector& input, SlopedPrediction& out) const = 0;
    // One joint sample at the first `count` inputs.
    [[nodiscard]] virtual Matrix draw(const Matrix& inputs, Index count, Random& random) const = 0;
};

}  // namespace sonde::detail
