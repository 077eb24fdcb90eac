// The model of a run's residuals around one trial, and what follows from it for their sum of squares.
#pragma once

#include <sonde/acquisition/predictor.hpp>
#include <sonde/gp/taylor_process.hpp>
#include <sonde/model/selection.hpp>

namespace sonde::detail {

// The same vectors in an orthonormal basis of their own span (modified Gram-Schmidt), one a column. Sums of squares
// don't change, and from here on nothing depends on how many residuals there are.
inline Matrix compressed(Matrix vectors) {
    const Index length = vectors.rows(), count = vectors.cols();
    if (length <= count) return vectors;
    Matrix coordinates = Matrix::Zero(count, count);
    for (Index j = 0; j < count; ++j) {
        double* vector = &vectors(0, j);
        for (Index i = 0; i < j; ++i) {
            coordinates(i, j) = dot(&vectors(0, i), vector, length);
            add_multiple(vector, -coordinates(i, j), &vectors(0, i), length);
        }
        const double norm = coordinates(j, j) = std::sqrt(dot(vector, vector, length));
        for (Index k = 0; k < length && norm > 0; ++k) vector[k] /= norm;
    }
    return coordinates;
}

inline double sum_of_squares(const Vector& values) {
    return std::inner_product(values.data(), values.data() + values.size(), values.data(), 0.0);
}

// As a Predictor, it gives the logarithm of the sum of squares, as a share of the centre's.
class ResidualModel final : public Predictor {
public:
    // Null if no other trial with the centre's labels has residuals, or if the centre's are all 0.
    static std::shared_ptr<ResidualModel> around(const Sample& centre, const Observations& observations,
                                                 const History& history, const Domain& domain, bool noisy,
                                                 const Tuning& tuning) {
        const Samples rows = neighbours(centre, observations, history, domain, tuning);
        if (rows.empty() || !(centre.outputs[0] > 0)) return nullptr;
        const Residuals& own = history[centre.id].residuals;
        const double unit = 1 / std::sqrt(centre.outputs[0]);
        Matrix vectors = Matrix::Zero(padded(static_cast<Index>(own.size())), 1 + std::ssize(rows));
        Matrix offsets(std::ssize(rows), centre.x.size());
        std::transform(own.begin(), own.end(), vectors.data(), [&](double residual) { return unit * residual; });
        for (Index i = 0; const Sample* row : rows) {
            for (Index d = 0; d < offsets.cols(); ++d) offsets(i, d) = row->x[d] - centre.x[d];
            std::transform(own.begin(), own.end(), history[row->id].residuals.begin(), &vectors(0, ++i),
                           [&](double here, double there) { return unit * (there - here); });
        }
        auto model = std::make_shared<ResidualModel>(centre.x, std::move(offsets), compressed(std::move(vectors)),
                                                     noisy, tuning);
        return model->process_.usable() ? model : nullptr;
    }

    // The first of the `vectors` is the centre's residuals, and the others are their changes at each offset.
    ResidualModel(Vector centre, Matrix offsets, const Matrix& vectors, bool noisy, const Tuning& tuning)
        : centre_(std::move(centre)),
          own_(Vector::Map(vectors.data(), vectors.rows())),
          process_(std::move(offsets), vectors.rightCols(vectors.cols() - 1).transpose(), noisy, tuning),
          freedom_(tuning.residual_freedom),
          widening_(tuning.residual_widening) {}

    [[nodiscard]] const Vector& centre() const { return centre_; }

    // In the model's own basis, with their derivatives by `x`.
    [[nodiscard]] Vector residuals(const Vector& x, Matrix* jacobian = nullptr) const {
        return own_ + process_.mean(x - centre_, jacobian);
    }

    // The expected sum of the squared errors of those.
    [[nodiscard]] double error(const Vector& x) const { return process_.variance(x - centre_); }

    // Takes the residuals at the pending points that have the centre's labels to come out as predicted. Returns the
    // logarithm of the least sum that is then expected, or nothing if the model has broken down.
    std::optional<double> await(const std::vector<Vector>& pending, const Domain& domain) {
        double least = sum_of_squares(residuals(centre_));
        for (const Vector& x : pending) {
            if (!same_labels(x, centre_, domain)) continue;
            least = std::min<double>(least, sum_of_squares(residuals(x)) + error(x));
            process_.fantasize(x - centre_);
            if (!process_.usable()) return std::nullopt;
        }
        return std::log(least + 1e-300);
    }

    void predict(const Matrix& inputs, double* means, double* variances) const override {
        Vector x(inputs.cols());
        for (Index i = 0; i < inputs.rows(); ++i) std::tie(means[i], variances[i]) = moments(copy_row(inputs, i, x));
    }

    void predict(const Vector& input, SlopedPrediction& out) const override {
        constexpr double step = 1e-8;
        std::tie(out.mean, out.variance) = moments(input);
        out.mean_slope = out.variance_slope = input;
        Vector moved = input;
        for (Index d = 0; d < input.size(); ++d) {
            moved[d] += step;
            const auto [mean, variance] = moments(moved);
            out.mean_slope[d] = (mean - out.mean) / step;
            out.variance_slope[d] = (variance - out.variance) / step;
            moved[d] = input[d];
        }
    }

private:
    static bool same_labels(const Vector& a, const Vector& b, const Domain& domain) {
        for (Index d = 0; d < a.size(); ++d)
            if (domain.unordered(d) && a[d] != b[d]) return false;
        return true;
    }

    // The nearest, where those of a like sum count as nearer, since they show the valley. The latest are always among
    // them, or a long step that failed would be taken again.
    static Samples neighbours(const Sample& centre, const Observations& observations, const History& history,
                              const Domain& domain, const Tuning& tuning) {
        constexpr double most_ratio = 1e100;  // of two sums, past which their products would overflow
        const auto axes = static_cast<double>(domain.ordered_axes().size());
        const std::deque<Sample>& samples = observations.samples;
        Ranking ranking;
        for (std::size_t i = 0; i < samples.size() && !history[centre.id].residuals.empty(); ++i) {
            const Sample& sample = samples[i];
            if (&sample == &centre || history[sample.id].residuals.empty() ||
                sample.outputs[0] > most_ratio * centre.outputs[0] || !same_labels(sample.x, centre.x, domain))
                continue;
            const bool latest = static_cast<double>(samples.size() - i) <= axes;
            const double ratio = 1 + sample.outputs[0] / centre.outputs[0];
            ranking.emplace_back(
                latest ? -1 : squared_distance(sample.x, centre.x) * std::pow(ratio, tuning.residual_sum_power), i);
        }
        keep_least(ranking, static_cast<std::size_t>(std::min<double>(
                                tuning.residual_rows_base + tuning.residual_rows_per_axis * axes, tuning.local_rows)));
        Samples rows;
        for (const auto& [distance, i] : ranking) rows.push_back(&samples[i]);
        return rows;
    }

    // A sum of squares can't be negative, so it is taken to be log-normal, with the right mean and variance.
    [[nodiscard]] std::pair<double, double> moments(const Vector& x) const {
        const Vector expected = residuals(x);
        const double widened = widening_ * error(x), mean = sum_of_squares(expected) + widened + 1e-300;
        const double share = widened / mean;
        const double spread =
            std::log1p(4 * share * process_.share_along(expected) / mean + 2 * share * share / freedom_);
        return {std::log(mean) - spread / 2, spread + 1e-30};
    }

    Vector centre_, own_;
    TaylorProcess process_;
    double freedom_, widening_;
};

}  // namespace sonde::detail
