// From rough readings at a point to the real value there: a line, plus a discrepancy that is a Gaussian process over
// the point (Kennedy and O'Hagan, Biometrika 2000). The readings are an unfinished learning curve's, or a cheap
// level's.
#pragma once

#include <sonde/gp/likelihood.hpp>
#include <sonde/model/priors.hpp>

namespace sonde::detail {

// Nearly a line within `unit` of `centre`, and a logarithm beyond, so that a wild value counts for little.
struct SoftScale {
    double centre = 0;
    double unit = 1;

    [[nodiscard]] double operator()(double value) const { return std::asinh(standard(value)); }
    [[nodiscard]] double inverse(double scaled) const {
        return std::clamp(centre + unit * std::sinh(scaled), -1e308, 1e308);
    }
    [[nodiscard]] double slope(double value) const { return 1 / (unit * std::hypot(1, standard(value))); }

private:
    [[nodiscard]] double standard(double value) const { return std::clamp((value - centre) / unit, -1e100, 1e100); }
};

class Calibration {
public:
    // All in the units of a SoftScale. `inputs` is the point in its unit cube, the rough reading, and then any hints at
    // how far off that is.
    struct Pair {
        std::vector<double> inputs;
        double real = 0;
        double variance = 0;  // of `real`, where that is an estimate itself

        bool operator==(const Pair&) const = default;
    };

    // What is believed before any pair is seen. All but the slopes are typical deviations, which the fit adjusts.
    struct Expectation {
        std::vector<double> slopes;  // of the real value by the rough reading, and by each hint
        double slope_doubt = 0;
        double hint_doubt = 0;
        double discrepancy = 0;
        double scatter = 0;
    };

    // There must be a pair.
    Calibration(std::vector<Pair> pairs, Expectation expected, const Domain& domain, const Tuning& tuning)
        : pairs_(std::move(pairs)), expected_(std::move(expected)), posterior_(kernel(domain, tuning)) {
        const double nugget = expected_.scatter * expected_.scatter;
        posterior_.noise = {
            .value = nugget, .spread = tuning.scatter_spread, .least = 1e-10 / nugget, .most = 1 / nugget};
        Matrix x(std::ssize(pairs_), std::ssize(pairs_[0].inputs));
        Vector y(x.rows()), variances(x.rows());
        for (Index i = 0; const Pair& pair : pairs_) {
            for (Index d = 0; d < x.cols(); ++d) x(i, d) = pair.inputs[static_cast<std::size_t>(d)];
            y[i] = pair.real - line(x, i);
            variances[i++] = pair.variance;
        }
        posterior_.set_inputs(x, variances);
        Hyperparameters all = posterior_.kernel.hyperparameters();
        all.push_back(&posterior_.noise);
        const auto condition = [&] {
            posterior_.factorize();
            posterior_.set_targets(y.data(), Estimate::nothing);
        };
        GradientScratch scratch;
        const auto criterion = [&](double* gradient) {
            condition();
            likelihood_gradient(posterior_, scratch, gradient, gradient[all.size() - 1]);
            return posterior_.log_marginal_likelihood();
        };
        tune(all, criterion, {static_cast<int>(tuning.fit_evaluations), 0.01, 0.5});
        condition();
    }

    [[nodiscard]] bool rests_on(const std::vector<Pair>& pairs) const { return pairs == pairs_; }

    // How well each of the first `count` pairs is predicted from all the others, as a sum of log densities of
    // Student's t, so that no one miss decides it.
    [[nodiscard]] double held_out_score(Index count) const {
        const LeaveOneOut held_out = leave_one_out(posterior_);
        double total = 0;
        for (Index i = 0; i < count && i < posterior_.size(); ++i) {
            const double squared = std::pow(posterior_.targets()[i] - held_out.mean[i], 2) / held_out.variance[i];
            total -= std::log(held_out.variance[i]) / 2 + 2 * std::log1p(squared / 3);
        }
        return total;
    }
    [[nodiscard]] double scatter_variance() const { return posterior_.noise.value; }

    // For padded rows of inputs. The variances leave out the scatter.
    void predict(const Matrix& inputs, double* means, double* variances) const {
        posterior_.predict(inputs, means, variances);
        for (Index i = 0; i < inputs.rows(); ++i) means[i] += line(inputs, i);
    }

    [[nodiscard]] std::pair<double, double> predict(const std::vector<double>& inputs) const {
        const Matrix row = repeated(inputs);
        Vector means(row.rows()), variances(row.rows());
        predict(row, means.data(), variances.data());
        return {means[0], variances[0]};
    }

    // Takes the real value to come out as predicted.
    void fantasize(const std::vector<double>& inputs) {
        posterior_.append(inputs.data(), predict(inputs).first - line(repeated(inputs), 0));
    }

private:
    // Of the line's height, which may be anything, and of its slopes.
    struct LineKernel {
        Index reading;  // its place among the inputs
        Hyperparameter slope_variance, hint_variance;

        double operator()(const Vector& a, const Vector& b) const {
            constexpr double height_variance = 10;
            double total = height_variance;
            for (Index d = reading; d < a.size(); ++d)
                total += (d == reading ? slope_variance : hint_variance).value * a[d] * b[d];
            return total;
        }
        Hyperparameters hyperparameters() { return {&slope_variance, &hint_variance}; }
    };

    [[nodiscard]] AnyKernel kernel(const Domain& domain, const Tuning& tuning) const {
        const Extent points = extent_of(domain, tuning.discrepancy_length_scale, tuning);
        Extent extent{Vector::Constant(std::ssize(pairs_[0].inputs), 1e3),
                      expected_.discrepancy * expected_.discrepancy, points.unordered};
        std::copy_n(points.lengths.data(), domain.dimension(), extent.lengths.data());
        if (!expected_.slopes.empty()) extent.lengths[domain.dimension()] = tuning.reading_length_scale;
        extent.unordered.resize(pairs_[0].inputs.size());
        Matern52 discrepancy;
        discrepancy.variance.spread = tuning.discrepancy_spread;
        discrepancy.variance.least = 1e-10;
        const auto variance = [&](double doubt) -> Hyperparameter {
            return {.value = doubt * doubt, .spread = tuning.slope_doubt_spread, .most = 1e6};
        };
        Pointwise<LineKernel> line{
            {domain.dimension(), variance(expected_.slope_doubt), variance(expected_.hint_doubt)}};
        line.variance.fix(1);
        return prior_of(discrepancy + line, extent, tuning.plain_kernel_spread).kernel;
    }

    [[nodiscard]] double line(const Matrix& inputs, Index row) const {
        double height = 0;
        for (Index d = inputs.cols() - std::ssize(expected_.slopes); const double slope : expected_.slopes)
            height += slope * inputs(row, d++);
        return height;
    }

    static Matrix repeated(const std::vector<double>& inputs) {
        Matrix rows(padded(1), std::ssize(inputs));
        for (Index d = 0; const double input : inputs) std::fill_n(&rows(0, d++), rows.rows(), input);
        return rows;
    }

    std::vector<Pair> pairs_;
    Expectation expected_;
    Posterior<AnyKernel> posterior_;
};

}  // namespace sonde::detail
