// Beliefs about the outputs at full fidelity, from the model of a cheap level and a calibration of each output: the
// recursive co-kriging of Le Gratiet and Garnier (2014).
#pragma once

#include <sonde/model/calibration.hpp>
#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

// One output. Its inputs are the cheap level's, and its values are on scale().
class CalibratedOutput final : public Predictor {
public:
    // `real` are done trials at full fidelity, the best first, at points that the cheap level's model knows well.
    CalibratedOutput(const Surrogates& models, std::shared_ptr<const Predictor> cheap, std::size_t k,
                     const std::vector<Sample>& real, const Domain& domain, const Tuning& tuning)
        : cheap_(std::move(cheap)), warp_(models[k].warp()), scale_{real[0].outputs[k], spread(models.rows(), k)} {
        rough_scale_ = {warp_.inverse(at(*cheap_, real[0].x).first), scale_.unit};
        std::vector<Calibration::Pair> pairs, bare;
        for (const Sample& sample : real) {
            pairs.push_back({inputs(sample.x), scale_(sample.outputs[k])});
            bare.push_back({{sample.x.begin(), sample.x.end()}, pairs.back().real});
        }
        const double scatter = models[k].noise.certain() ? tuning.noisy_level_scatter : tuning.level_scatter;
        calibration_.emplace(pairs,
                             Calibration::Expectation{{1}, tuning.level_slope_doubt, tuning.level_discrepancy, scatter},
                             domain, tuning);
        const Calibration without(bare, {{}, 1, 1, scatter}, domain, tuning);
        log_odds_ = calibration_->evidence() - without.evidence();
        std::vector<double> raised = pairs[0].inputs;
        raised.back() += 1;
        slope_ = calibration_->predict(raised).first - calibration_->predict(pairs[0].inputs).first;
    }

    [[nodiscard]] const SoftScale& scale() const { return scale_; }
    // By how much the real values are more probable with the cheap level than without.
    [[nodiscard]] double log_odds() const { return log_odds_; }
    [[nodiscard]] double mean(const Vector& x) const { return at(*this, x).first; }

    // The share of the variance at `x` that a cheap trial there would remove.
    [[nodiscard]] double cheap_share(const Vector& x) const {
        const auto [mean, variance] = at(*cheap_, x);
        return cheap_variance(mean, variance) / at(*this, x).second;
    }

    // Takes a pending trial at full fidelity to come out as predicted.
    void fantasize(const Vector& x) { calibration_->fantasize(inputs(x)); }

    void predict(const Matrix& points, double* means, double* variances) const override {
        constexpr double rounding = 1e-18;
        const Index count = points.rows();
        Vector cheap_means(count), cheap_variances(count);
        cheap_->predict(points, cheap_means.data(), cheap_variances.data());
        Matrix all(count, points.cols() + 1);
        for (Index i = 0; i < count; ++i) {
            for (Index d = 0; d < points.cols(); ++d) all(i, d) = points(i, d);
            all(i, points.cols()) = reading(cheap_means[i]);
        }
        calibration_->predict(all, means, variances);
        for (Index i = 0; i < count; ++i) variances[i] += cheap_variance(cheap_means[i], cheap_variances[i]) + rounding;
    }

    using Predictor::predict;

private:
    // How far a typical one of the first readings is from the least of them.
    static double spread(const Samples& rows, std::size_t k) {
        constexpr std::size_t first = 16;
        std::vector<double> readings;
        for (const Sample* row : rows)
            if (readings.size() < first) readings.push_back(row->outputs[k]);
        std::sort(readings.begin(), readings.end());
        for (std::size_t i = readings.size() / 2; i < readings.size(); ++i)
            if (readings[i] > readings[0]) return std::min<double>(readings[i] - readings[0], 1e300);
        return readings[0] == 0 ? 1 : std::abs(readings[0]);
    }

    static std::pair<double, double> at(const Predictor& output, const Vector& x) {
        Matrix rows(padded(1), x.size());
        for (Index d = 0; d < x.size(); ++d) std::fill_n(&rows(0, d), rows.rows(), x[d]);
        Vector means(rows.rows()), variances(rows.rows());
        output.predict(rows, means.data(), variances.data());
        return {means[0], variances[0]};
    }

    [[nodiscard]] double reading(double warped) const { return rough_scale_(warp_.inverse(warped)); }

    [[nodiscard]] double cheap_variance(double mean, double variance) const {
        return std::pow(slope_ * (reading(mean + std::sqrt(variance)) - reading(mean - std::sqrt(variance))) / 2, 2);
    }

    [[nodiscard]] std::vector<double> inputs(const Vector& x) const {
        std::vector<double> all(x.begin(), x.end());
        all.push_back(reading(at(*cheap_, x).first));
        return all;
    }

    std::shared_ptr<const Predictor> cheap_;
    Warp warp_;  // of the cheap level's model
    SoftScale scale_, rough_scale_;
    std::optional<Calibration> calibration_;
    double log_odds_ = 0;
    double slope_ = 1;  // of the real value by the cheap one
};

}  // namespace sonde::detail
