// The model of one output: a warp of its readings, and a Gaussian process of the warped values.
//
// The nugget is the variance that the kernel doesn't explain: noise, or roughness too fine to model.
#pragma once

#include <sonde/acquisition/predictor.hpp>
#include <sonde/gp/joint.hpp>
#include <sonde/model/noise.hpp>
#include <sonde/model/priors.hpp>
#include <sonde/model/reading_noise.hpp>
#include <sonde/model/warp.hpp>

namespace sonde::detail {

class Surrogate final : public Predictor {
public:
    Surrogate(const Prior& prior, const Warp::Prior& shape, const NoiseBelief& belief, const Tuning& tuning)
        : noise(belief),
          tuning_(&tuning),
          posterior_(prior.kernel),
          warp_(shape),
          trend_(prior.trend),
          common_scale_(prior.common_scale) {
        // As a share of the kernel's variance. The least sets how finely a search can converge.
        constexpr double least = 1e-12, most = 10;
        const double typical = noise.modelled() ? tuning.noisy_nugget : tuning.exact_nugget;
        posterior_.noise = {.name = "nugget",
                            .value = typical,
                            .spread = noise.modelled() ? tuning.noisy_nugget_spread : tuning.exact_nugget_spread,
                            .least = least / typical,
                            .most = most / typical};
    }

    NoiseBelief noise;
    Vector own_deviations;  // of each row's reading, or 0, as the user gave them; empty if none has one

    [[nodiscard]] const Posterior<AnyKernel>& posterior() const { return posterior_; }
    // The log posterior density that the last fit reached.
    [[nodiscard]] double evidence() const { return evidence_; }
    [[nodiscard]] const Warp& warp() const { return warp_; }

    // In warped units: as it was fitted to all the rows, and near one.
    [[nodiscard]] double nugget() const { return posterior_.noise.value * posterior_.scale(); }
    [[nodiscard]] double nugget(Index row) const { return nuggets_.size() > 0 ? nuggets_[row] : nugget(); }

    // The root of that, in the output's own units.
    [[nodiscard]] double noise_at(Index row) const {
        return std::exp(std::log(nugget(row)) / 2 + warp_.log_unit(posterior_.smoothed(row)));
    }

    [[nodiscard]] double residual(Index row) const { return warped_[row] - posterior_.smoothed(row); }

    // If another row ties with this one, the gap up to the next warped value; otherwise 0.
    [[nodiscard]] double tie_gap(Index row) const {
        constexpr double rounding = 1e-13;  // a cosine at a wall gives 6e-17 for 0
        double gap = 1;
        int ties = 0;
        for (const double value : warped_) {
            if (value > warped_[row] + rounding) gap = std::min<double>(gap, value - warped_[row]);
            ties += std::abs(value - warped_[row]) <= rounding ? 1 : 0;
        }
        return ties > 1 ? gap : 0;
    }

    // Appends the hyperparameters' logarithms.
    void save(std::vector<double>& numbers) {
        for (const Hyperparameter* one : hyperparameters()) numbers.push_back(noted_logarithm(std::log(one->value)));
        numbers.push_back(warp_.squared ? 1 : 0);
    }

    // From `position` on. False if there are too few.
    bool restore(const std::vector<double>& numbers, std::size_t position) {
        const Hyperparameters all = hyperparameters();
        if (numbers.size() <= position + all.size()) return false;
        for (Hyperparameter* one : all) {
            const auto [low, high] = one->range();
            const double value = std::exp(numbers[position++]);
            if (!one->fixed) one->value = std::clamp(value, low, high);
        }
        warp_.squared = numbers[position] != 0;
        return true;
    }

    // Climbs to the most probable hyperparameters, in so many evaluations of the likelihood.
    void fit(const Matrix& x, const Vector& y, int evaluations) {
        warp_.span(y, noise.deviation);
        if (warp_.flat()) return condition(x, y);  // nothing is to be learnt, and the likelihood has no maximum
        posterior_.set_inputs(x);
        const Hyperparameters all = hyperparameters();
        const std::size_t kernel_count = all.size() - 3;
        choose_start(all, y);
        GradientScratch scratch;
        const auto criterion = [&](double* gradient) {
            factorize(y);
            likelihood_gradient(posterior_, scratch, gradient, gradient[kernel_count]);
            return log_density(y, gradient + kernel_count + 1) + common_scale_.log_density(all, gradient);
        };
        tune(all, criterion, {.evaluations = evaluations, .tolerance = tuning_->fit_tolerance, .first_step = 0.5});
        // A model that is restored from a note must be this very one.
        std::vector<double> saved;
        save(saved);
        restore(saved, 0);
        evidence_ = log_posterior(all, y);
        weigh_readings(x, y);
    }

    // With the hyperparameters as they are. One more row than before only extends the factor.
    void condition(const Matrix& x, const Vector& y) {
        warp_.span(y, noise.deviation);
        if (!noise.certain() && extends_inputs(x)) {
            Vector row(x.cols());
            for (Index i = posterior_.size(); i < x.rows(); ++i) posterior_.append(copy_row(x, i, row).data(), 0);
            return set_targets(y);
        }
        posterior_.set_inputs(x);
        factorize(y);
        weigh_readings(x, y);
    }

    // Takes the output at `x` to come out as predicted, and returns that (the kriging believer of Ginsbourger et al.).
    double fantasize(const Vector& x) {
        constexpr double jitter = 1e-11;
        SlopedPrediction prediction;
        posterior_.predict(x.data(), prediction);
        posterior_.append(x.data(), prediction.mean, jitter);
        return prediction.mean;
    }

    void predict(const Matrix& inputs, double* means, double* variances) const override {
        posterior_.predict(inputs, means, variances);
        for (Index i = 0; i < inputs.rows(); ++i) variances[i] += rounding();
    }

    void predict(const Vector& input, SlopedPrediction& out) const override {
        posterior_.predict(input.data(), out);
        out.variance += rounding();
    }

    [[nodiscard]] Matrix draw(const Matrix& inputs, Index count, Random& random) const override {
        return sample(joint(posterior_, inputs), count, 1, random);
    }

private:
    Hyperparameters hyperparameters() {
        Hyperparameters all = posterior_.kernel.hyperparameters();
        for (Hyperparameter* one : {&posterior_.noise, &warp_.offset, &warp_.bend}) all.push_back(one);
        return all;
    }

    // A variance is known no better than this.
    [[nodiscard]] double rounding() const { return 1e-15 * posterior_.scale(); }

    void set_targets(const Vector& y) {
        warp_.apply(y, warped_);
        posterior_.set_targets(warped_.data(), Estimate::mean_and_scale);
        // Equal readings don't show that all others will be the same.
        if (warp_.flat()) posterior_.set_scale(1 / static_cast<double>(y.size()));
    }

    void factorize(const Vector& y) {
        posterior_.factorize();
        set_targets(y);
    }

    // Of the readings themselves. Writes the derivatives by the warp's hyperparameters.
    double log_density(const Vector& y, double* warp_gradient) const {
        return posterior_.log_marginal_likelihood() +
               warp_.log_density(y, posterior_.weights().data(), 1 / posterior_.scale(), warp_gradient);
    }

    // No gradient leads from the last fit to a rival explanation, so each is tried outright: that there is noise, that
    // the worst readings are penalties, and that the readings or their squares are a quadratic.
    void choose_start(const Hyperparameters& all, const Vector& y) {
        constexpr double decade = 10, dominant_trend = 1e6, square_trend = 1e3, square_offset = 0.01;
        std::vector<double> kept;
        for (const Hyperparameter* one : all) kept.push_back(one->value);
        bool kept_square = warp_.squared;
        double best = -std::numeric_limits<double>::infinity();
        const auto keep_if_better = [&] {
            const double score = log_posterior(all, y);
            const bool better = !(score <= best);
            for (std::size_t i = 0; i < all.size(); ++i) better ? kept[i] = all[i]->value : all[i]->value = kept[i];
            better ? kept_square = warp_.squared : warp_.squared = kept_square;
            if (better) best = score;
            return better;
        };
        keep_if_better();
        for (const double rival : {1e-4, 1e-2}) {
            if (decade * posterior_.noise.value > rival) continue;
            posterior_.noise.value = rival;
            if (!keep_if_better()) break;
        }
        if (const double bulk = below_gap(y); bulk > 0) {
            warp_.reset();
            warp_.bend.value = std::max<double>(bulk, warp_.bend.least);
            keep_if_better();
        }
        for (const bool squared : {false, true}) {
            if (!trend_) break;
            for (Hyperparameter* one : all)
                if (!one->fixed) one->value = one->typical;
            all[*trend_]->value *= squared ? square_trend : dominant_trend;
            warp_.straighten();
            if (squared) warp_.offset.value = square_offset;
            warp_.squared = squared;
            keep_if_better();
        }
    }

    double log_posterior(const Hyperparameters& all, const Vector& y) {
        factorize(y);
        std::array<double, 2> unused{};
        double total = log_density(y, unused.data()) + common_scale_.log_density(all);
        for (const Hyperparameter* one : all)
            if (!one->fixed && one->spread > 0)
                total -= std::pow(std::log(one->value / one->typical) / one->spread, 2) / 2;
        return total;
    }

    // The highest reading that is far below the worst, as a share of the range.
    [[nodiscard]] double below_gap(const Vector& y) const {
        constexpr double far_below = 0.1;
        double highest = 0;
        for (const double reading : y)
            if (const double u = warp_.unit(reading); u < far_below) highest = std::max<double>(highest, u);
        return highest;
    }

    [[nodiscard]] double warped_variance(double deviation, Index row) const {
        constexpr double worthless = 20;  // the logarithm of a deviation, where all the readings span 1
        return std::exp(2 *
                        std::min<double>(std::log(deviation) - warp_.log_unit(posterior_.smoothed(row)), worthless));
    }

    // Gives each noisy reading a variance of its own, which is never below the one that the user declared.
    void weigh_readings(const Matrix& x, const Vector& y) {
        if (!noise.certain()) return;
        Vector declared = Vector::Zero(y.size());
        for (Index i = 0; i < y.size() && noise.deviation > 0; ++i) declared[i] = warped_variance(noise.deviation, i);
        const double scale = std::max<double>(posterior_.scale(), *std::ranges::min_element(declared));
        ReadingNoise readings(x, warped_, nugget(), *tuning_);
        for (int round = 0; round < tuning_->noise_rounds; ++round) {
            readings.update(leave_one_out(posterior_), declared);
            for (Index i = 0; i < own_deviations.size(); ++i)
                if (own_deviations[i] > 0) readings.own[i] = readings.local[i] = warped_variance(own_deviations[i], i);
            Vector extra = readings.own;
            for (double& variance : extra) variance = variance / scale - posterior_.noise.value;
            posterior_.set_inputs(x, extra);
            factorize(y);
            posterior_.set_scale(scale);
        }
        nuggets_ = readings.local;
    }

    [[nodiscard]] bool extends_inputs(const Matrix& x) const {
        const Index held = posterior_.size();
        if (held == 0 || held > x.rows() || held + block < x.rows()) return false;
        for (Index d = 0; d < x.cols(); ++d)
            if (!std::equal(&x(0, d), &x(0, d) + held, &posterior_.inputs()(0, d))) return false;
        return true;
    }

    const Tuning* tuning_;
    Posterior<AnyKernel> posterior_;
    Warp warp_;
    std::optional<std::size_t> trend_;
    CommonScale common_scale_;
    double evidence_ = 0;
    Vector warped_;
    Vector nuggets_;  // empty unless the output is noisy
};

}  // namespace sonde::detail
