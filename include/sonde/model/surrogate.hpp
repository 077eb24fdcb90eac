// The model of one output: a warp of its values and a Gaussian process, kept fitted as observations arrive.
#pragma once

#include <array>
#include <sonde/gp/any_kernel.hpp>
#include <sonde/gp/likelihood.hpp>
#include <sonde/model/warp.hpp>
#include <sonde/trial/task.hpp>

namespace sonde {

class Surrogate {
public:
    // Gives each hyperparameter that has none a log-normal prior.
    Surrogate(AnyKernel kernel, const Extent& extent, const Noise& noise, bool warped)
        : posterior_(std::move(kernel)), noise_(noise) {
        posterior_.kernel.adapt(extent);
        for (Hyperparameter* one : posterior_.kernel.hyperparameters()) {
            if (!one->fixed) one->value = one->typical;
            if (one->spread == 0) one->spread = 0.8;
        }
        // As a share of the kernel's variance. The floor sets how finely a search can converge.
        const double typical = noise.declared() ? 1e-2 : 1e-8, least = noise.declared() ? 1e-7 : 1e-12;
        posterior_.noise = {.name = "noise_variance",
                            .value = typical,
                            .spread = noise.declared() ? 3.0 : 8,
                            .least = least / typical,
                            .most = 10 / typical};
        if (!warped || known_noise()) warp_.straighten();
        // A warp would magnify the noise just where the best values are.
        if (noise.kind == Noise::Kind::present) warp_.prefer_straight();
    }

    [[nodiscard]] const Posterior<AnyKernel>& posterior() const { return posterior_; }
    [[nodiscard]] const Warp& warp() const { return warp_; }

    // In warped units.
    [[nodiscard]] double noise_deviation() const { return std::sqrt(posterior_.noise.value * posterior_.scale()); }
    [[nodiscard]] Estimate estimate() const { return known_noise() ? Estimate::mean : Estimate::mean_and_scale; }

    // Refits, in so many evaluations of the likelihood, once `arrivals`, the new rows, add up to a tenth of the data.
    // Until then it only extends the factor.
    void update(const Matrix& x, const Vector& y, Index arrivals, int evaluations) {
        const double range = warp_.range();
        const Index held = posterior_.size();
        const bool grown = starts_with_inputs(x);
        warp_.span(y);
        Vector discounts = Vector::Zero(x.rows());
        if (grown) std::copy_n(discounts_.data(), held, discounts.data());
        discounts_.swap(discounts);

        unfitted_ += arrivals;
        if (held == 0 || 10 * unfitted_ > x.rows() || (known_noise() && range != warp_.range())) {
            posterior_.set_inputs(x, discounts_);
            fit(y, held == 0 ? 3 * evaluations : evaluations);
        } else if (grown && x.rows() <= held + 8) {
            Vector row(x.cols());
            for (Index i = held; i < x.rows(); ++i) posterior_.append(detail::copy_row(x, i, row).data(), 0);
            set_targets(y);
        } else {
            posterior_.set_inputs(x, discounts_);
            condition(y);
        }
        for (int round = 0; round < 2 && noise_.declared() && discount_outliers(); ++round) {
            posterior_.set_inputs(x, discounts_);
            condition(y);
        }
    }

private:
    [[nodiscard]] bool known_noise() const { return noise_.kind == Noise::Kind::known; }

    void set_targets(const Vector& y) {
        warp_.apply(y, warped_);
        posterior_.set_targets(warped_.data(), estimate());
    }

    void condition(const Vector& y) {
        posterior_.factorize();
        set_targets(y);
    }

    // Of the unwarped values, once conditioned. Writes the derivatives by the warp's two offsets.
    double log_likelihood(const Vector& y, double* warp_gradient) const {
        return posterior_.log_marginal_likelihood() +
               warp_.log_jacobian(y, posterior_.weights().data(), 1 / posterior_.scale(), warp_gradient);
    }

    void fit(const Vector& y, int evaluations) {
        unfitted_ = 0;
        if (known_noise()) {
            // The warp is a line where the noise matters, and a logarithm far above.
            warp_.low_offset.fix(std::clamp(1e3 * noise_.deviation / warp_.range(), 1e-60, 1e9));
            posterior_.noise.fix(std::min<double>(std::pow(noise_.deviation / warp_.unwarp_slope(0), 2), 1e6));
        }
        Hyperparameters all = posterior_.kernel.hyperparameters();
        const std::size_t count = all.size();
        all.insert(all.end(), {&posterior_.noise, &warp_.low_offset, &warp_.high_offset});
        choose_start(all, y);
        detail::GradientScratch scratch;
        const auto criterion = [&](double* gradient) {
            condition(y);
            detail::likelihood_gradient(posterior_, scratch, gradient, gradient[count]);
            return log_likelihood(y, gradient + count + 1);
        };
        tune(all, criterion, {.evaluations = evaluations, .tolerance = 0.005, .first_step = 0.5});
        condition(y);
    }

    // No gradient leads from the last fit to two rival explanations, so each is tried outright: that there is noise,
    // and that the values are a plain quadratic.
    void choose_start(const Hyperparameters& all, const Vector& y) {
        std::vector<double> kept(all.size());
        double best = -std::numeric_limits<double>::infinity();
        const auto keep_if_better = [&] {
            condition(y);
            std::array<double, 2> unused{};
            double score = log_likelihood(y, unused.data());
            for (const Hyperparameter* one : all)
                if (!one->fixed) score -= std::pow(std::log(one->value / one->typical) / one->spread, 2) / 2;
            const bool better = !(score <= best);
            for (std::size_t i = 0; i < all.size(); ++i) better ? kept[i] = all[i]->value : all[i]->value = kept[i];
            if (better) best = score;
            return better;
        };
        keep_if_better();
        Hyperparameter& noise = posterior_.noise;
        for (bool rising = !noise.fixed; rising && noise.value < 1e-3; rising = keep_if_better())
            noise.value = std::clamp(noise.value * 1e3, 1e-4, 1e-2);

        const auto is_trend = [](const Hyperparameter* one) { return one->name == "trend"; };
        if (std::none_of(all.begin(), all.end(), is_trend)) return;
        for (Hyperparameter* one : all) {
            const bool offset = one == &warp_.low_offset || one == &warp_.high_offset;
            if (!one->fixed) one->value = one->typical * (is_trend(one) ? 1e6 : offset ? 1e3 : 1);
        }
        keep_if_better();
    }

    // A reading far from what all the others predict gets as much noise of its own as it takes to explain it.
    // False if that changes nothing.
    bool discount_outliers() {
        const LeaveOneOut held_out = detail::leave_one_out(posterior_);
        bool changed = false;
        for (Index i = 0; i < discounts_.size(); ++i) {
            const double miss = warped_[i] - held_out.mean[i];
            const double expected = held_out.variance[i] / posterior_.scale() - discounts_[i];
            const double discount = std::max<double>(2 * (miss * miss / posterior_.scale() - 9 * expected), 0);
            changed = changed || std::abs(discount - discounts_[i]) > 0.3 * (expected + discounts_[i]);
            discounts_[i] = discount;
        }
        return changed;
    }

    [[nodiscard]] bool starts_with_inputs(const Matrix& x) const {
        const Index held = posterior_.size();
        if (held == 0 || held > x.rows()) return false;
        for (Index d = 0; d < x.cols(); ++d)
            if (!std::equal(&x(0, d), &x(0, d) + held, &posterior_.inputs()(0, d))) return false;
        return true;
    }

    Posterior<AnyKernel> posterior_;
    Warp warp_;
    Noise noise_;
    Vector warped_;
    Vector discounts_;  // each row's own noise
    Index unfitted_ = 0;
};

}  // namespace sonde
