// A model that is two formulas, for tests of what acquisitions and steps make of their beliefs.
#pragma once

#include <sonde/model/beliefs.hpp>

class FakeOutput final : public sonde::detail::Predictor {
public:
    using Formula = std::function<double(const sonde::Vector&)>;

    FakeOutput(Formula mean, Formula deviation) : mean_(std::move(mean)), deviation_(std::move(deviation)) {}

    static std::shared_ptr<const FakeOutput> of(Formula mean, double deviation) {
        return std::make_shared<FakeOutput>(std::move(mean), [deviation](const sonde::Vector&) { return deviation; });
    }

    void predict(const sonde::Matrix& inputs, double* means, double* variances) const override {
        sonde::Vector x(inputs.cols());
        for (sonde::Index i = 0; i < inputs.rows(); ++i) {
            means[i] = mean_(sonde::detail::copy_row(inputs, i, x));
            variances[i] = variance(x);
        }
    }

    void predict(const sonde::Vector& x, sonde::SlopedPrediction& out) const override {
        constexpr double step = 1e-6;
        out.mean = mean_(x);
        out.variance = variance(x);
        out.mean_slope = out.variance_slope = x;
        for (sonde::Index d = 0; d < x.size(); ++d) {
            sonde::Vector above = x, below = x;
            above[d] += step;
            below[d] -= step;
            out.mean_slope[d] = (mean_(above) - mean_(below)) / (2 * step);
            out.variance_slope[d] = (variance(above) - variance(below)) / (2 * step);
        }
    }

    // Each point by itself.
    sonde::Matrix draw(const sonde::Matrix& inputs, sonde::Index count, sonde::Random& random) const override {
        sonde::Matrix values(inputs.rows(), 1);
        sonde::Vector x(inputs.cols());
        for (sonde::Index i = 0; i < count; ++i) {
            sonde::detail::copy_row(inputs, i, x);
            values(i, 0) = mean_(x) + deviation_(x) * random.normal();
        }
        return values;
    }

private:
    double variance(const sonde::Vector& x) const { return deviation_(x) * deviation_(x); }

    Formula mean_, deviation_;
};

inline sonde::Vector vector_of(std::initializer_list<double> values) {
    return sonde::Vector::Map(values.begin(), std::ssize(values));
}
