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
        : cheap_(std::move(cheap)),
          warp_(models[k].warp()),
          axes_(domain.ordered_axes()),
          shift_(tuning.level_shift),
          scale_{real[0].outputs[k], spread(models.rows(), k)},
          rough_scale_{warp_.inverse(mean_at(*cheap_, real[0].x)), scale_.unit} {
        std::vector<Calibration::Pair> pairs, bare;
        for (const Sample& sample : real) {
            pairs.push_back({rough(sample.x).inputs, scale_(sample.outputs[k])});
            bare.push_back({{sample.x.begin(), sample.x.end()}, pairs.back().real});
        }
        const double scatter = models[k].noise.certain() ? tuning.noisy_level_scatter : tuning.level_scatter;
        Calibration::Expectation expected{{1}, tuning.level_slope_doubt, 1, tuning.level_discrepancy, scatter};
        expected.slopes.resize(1 + axes_.size());
        calibration_.emplace(pairs, expected, domain, tuning);
        const Calibration without(bare, {{}, 1, 1, 1, scatter}, domain, tuning);
        const auto best = static_cast<Index>(tuning.level_held_out);
        log_odds_ = calibration_->held_out_score(best) - without.held_out_score(best);
        std::vector<double> raised = pairs[0].inputs;
        raised[static_cast<std::size_t>(domain.dimension())] += 1;
        slope_ = calibration_->predict(raised).first - calibration_->predict(pairs[0].inputs).first;
    }

    [[nodiscard]] const SoftScale& scale() const { return scale_; }
    // By how much the best real values are more probable with the cheap level than without. Most cheap levels can tell
    // a poor point from a good one, so the others would say little.
    [[nodiscard]] double log_odds() const { return log_odds_; }

    // The share of the variance at `x` that a cheap trial there would remove.
    [[nodiscard]] double cheap_share(const Vector& x) const {
        const Rough cheap = rough(x);
        const double removed = std::pow(slope_ * cheap.deviation, 2);
        return removed / (removed + calibration_->predict(cheap.inputs).second);
    }

    // Takes a pending trial at full fidelity to come out as predicted.
    void fantasize(const Vector& x) { calibration_->fantasize(rough(x).inputs); }

    void predict(const Matrix& points, double* means, double* variances) const override {
        constexpr double rounding = 1e-18;
        Matrix all(points.rows(), points.cols() + 1 + std::ssize(axes_));
        Vector x(points.cols()), previous, deviations(points.rows());
        Rough cheap;
        for (Index i = 0; i < points.rows(); ++i, previous = x) {
            copy_row(points, i, x);
            if (!std::equal(x.begin(), x.end(), previous.begin(), previous.end())) cheap = rough(x);  // rows that pad
            for (Index d = 0; const double input : cheap.inputs) all(i, d++) = input;
            deviations[i] = cheap.deviation;
        }
        calibration_->predict(all, means, variances);
        for (Index i = 0; i < points.rows(); ++i) variances[i] += std::pow(slope_ * deviations[i], 2) + rounding;
    }
    using Predictor::predict;

private:
    // How far a typical one of the first readings is from the least of them.
    static double spread(const Samples& rows, std::size_t k) {
        constexpr std::size_t first = 16;
        std::vector<double> readings;
        for (const Sample* row : rows)
            if (readings.size() < first) readings.push_back(row->outputs[k]);
        std::ranges::sort(readings);
        for (std::size_t i = readings.size() / 2; i < readings.size(); ++i)
            if (readings[i] > readings[0]) return std::min<double>(readings[i] - readings[0], 1e300);
        return readings[0] == 0 ? 1 : std::abs(readings[0]);
    }

    // What the cheap level's model says at a point, as a calibration takes it.
    struct Rough {
        std::vector<double> inputs;
        double deviation = 0;  // of the reading
    };

    // A coarse model has its valleys a little out of place. To first order that adds a multiple of each of its slopes,
    // so those are the hints (the space mapping of Bandler et al., 1994).
    [[nodiscard]] Rough rough(const Vector& x) const {
        SlopedPrediction cheap;
        cheap_->predict(x, cheap);
        const auto reading = [&](double z) {
            return rough_scale_(warp_.inverse(cheap.mean + z * std::sqrt(cheap.variance)));
        };
        Rough made{{x.begin(), x.end()}, (reading(1) - reading(-1)) / 2};
        made.inputs.push_back(reading(0));
        const double unit = std::exp(warp_.log_unit(cheap.mean)) * rough_scale_.slope(warp_.inverse(cheap.mean));
        for (const Index d : axes_) made.inputs.push_back(std::asinh(shift_ * unit * cheap.mean_slope[d]));
        return made;
    }

    std::shared_ptr<const Predictor> cheap_;
    Warp warp_;  // of the cheap level's model
    std::vector<Index> axes_;
    double shift_;
    SoftScale scale_, rough_scale_;
    std::optional<Calibration> calibration_;
    double log_odds_ = 0;
    double slope_ = 1;  // of the real value by the cheap one
};

}  // namespace sonde::detail
