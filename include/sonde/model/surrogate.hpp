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
    Surrogate(AnyKernel kernel, const Extent& extent, const Noise& noise, bool warped)
        : posterior_(std::move(kernel)), noise_(noise) {
        posterior_.kernel.adapt(extent);
        for (Hyperparameter* one : posterior_.kernel.hyperparameters()) {
            if (!one->fixed) one->value = one->typical;
            if (one->spread == 0) one->spread = 1.2;
        }
        const double typical = noise.declared() ? 1e-2 : 1e-8, least = noise.declared() ? 1e-7 : 1e-12;
        posterior_.noise = {.name = "noise_variance",
                            .value = typical,
                            .spread = noise.declared() ? 3.0 : 8,
                            .least = least / typical,
                            .most = 10 / typical};
        if (noise.declared()) {
            warp_.low_offset.value = warp_.low_offset.typical = 100;
            warp_.low_offset.spread = 1.3;
        }
        if (!warped || known_noise()) warp_.straighten();
    }

    [[nodiscard]] const Posterior<AnyKernel>& posterior() const { return posterior_; }
    [[nodiscard]] const Warp& warp() const { return warp_; }
    Hyperparameters hyperparameters() { return posterior_.kernel.hyperparameters(); }

    // Of the noise, in warped units.
    [[nodiscard]] double noise_deviation() const { return std::sqrt(posterior_.noise.value * posterior_.scale()); }

    // Refits once `arrivals`, the new rows, add up to a tenth of the data. Until then, extends the factor if it can.
    void update(const Matrix& x, const Vector& y, Index arrivals, int evaluations) {
        const double range = warp_.range();
        warp_.span(y);
        unfitted_ += arrivals;
        if (posterior_.size() == 0 || 10 * unfitted_ > x.rows() || (known_noise() && range != warp_.range()))
            return fit(x, y, evaluations);
        if (starts_with_inputs(x)) {
            Vector row(x.cols());
            for (Index i = posterior_.size(); i < x.rows(); ++i) {
                for (Index d = 0; d < x.cols(); ++d) row[d] = x(i, d);
                posterior_.append(row.data(), 0);
            }
        } else {
            posterior_.set_inputs(x);
            posterior_.factorize();
        }
        set_targets(y);
    }

    // Climbs from the present hyperparameters.
    void fit(const Matrix& x, const Vector& y, int evaluations) {
        const bool first = posterior_.size() == 0;
        unfitted_ = 0;
        warp_.span(y);
        posterior_.set_inputs(x);
        if (known_noise()) posterior_.noise.fix(std::pow(noise_.deviation / warp_.range(), 2));
        if (!known_noise()) choose_noise(y);

        Hyperparameters all = posterior_.kernel.hyperparameters();
        const std::size_t count = all.size();
        all.insert(all.end(), {&posterior_.noise, &warp_.low_offset, &warp_.high_offset});
        if (1) {
            const auto score = [&] {
                posterior_.factorize();
                set_targets(y);
                double g[2];
                double v =
                    posterior_.log_marginal_likelihood() + warp_.log_jacobian(y, posterior_.weights().data(), 1, g);
                for (auto* h : all)
                    if (!h->fixed) v -= std::pow(std::log(h->value / h->typical) / h->spread, 2) / 2;
                return v;
            };
            const double now = score();
            std::vector<double> old;
            for (auto* h : all) old.push_back(h->value);
            for (auto* h : all)
                if (!h->fixed)
                    h->value = h->typical * (h->name == "trend"                                    ? 1e6
                                             : h->name == "low_offset" || h->name == "high_offset" ? 1e3
                                                                                                   : 1);
            if (!(score() > now))
                for (std::size_t i = 0; i < all.size(); ++i) all[i]->value = old[i];
        }
        detail::GradientScratch scratch;
        const auto criterion = [&](double* gradient) {
            posterior_.factorize();
            set_targets(y);
            detail::likelihood_gradient(posterior_, scratch, gradient, gradient[count]);
            return posterior_.log_marginal_likelihood() +
                   warp_.log_jacobian(y, posterior_.weights().data(), 1 / posterior_.scale(), gradient + count + 1);
        };
        evidence_ = tune(all, criterion,
                         {.evaluations = first ? 3 * evaluations : evaluations, .tolerance = 0.005, .first_step = 0.5});
        posterior_.factorize();
        set_targets(y);
    }

    [[nodiscard]] Estimate estimate() const { return known_noise() ? Estimate::mean : Estimate::mean_and_scale; }
    [[nodiscard]] bool noisy() const {
        return noise_.declared() ||
               (noise_.kind == Noise::Kind::inferred && posterior_.noise.value > 1e-7 && noise_deviation() > 1e-4);
    }
    [[nodiscard]] double evidence() const { return evidence_; }

private:
    [[nodiscard]] bool known_noise() const { return noise_.kind == Noise::Kind::known; }

    void set_targets(const Vector& y) {
        warp_.apply(y, warped_);
        posterior_.set_targets(warped_.data(), estimate());
    }

    // The likelihood is flat wherever the noise is too small to matter, so no gradient leads out of there.
    void choose_noise(const Vector& y) {
        Hyperparameter& noise = posterior_.noise;
        if (noise.value > 1e-3) return;
        double best = -std::numeric_limits<double>::infinity(), chosen = noise.value;
        for (const double value : std::array{noise.value, std::min<double>(noise.value * 1e3, 1e-2), 1e-2}) {
            noise.value = value;
            posterior_.factorize();
            set_targets(y);
            const double score =
                posterior_.log_marginal_likelihood() - std::pow(std::log(value / noise.typical) / noise.spread, 2) / 2;
            if (score < best - 3) break;
            if (score > best) chosen = value;
            best = std::max<double>(best, score);
        }
        noise.value = chosen;
    }

    [[nodiscard]] bool starts_with_inputs(const Matrix& x) const {
        const Index held = posterior_.size();
        if (held > x.rows() || x.rows() > held + 8) return false;
        for (Index d = 0; d < x.cols(); ++d)
            if (!std::equal(&x(0, d), &x(0, d) + held, &posterior_.inputs()(0, d))) return false;
        return true;
    }

    Posterior<AnyKernel> posterior_;
    Warp warp_;
    Noise noise_;
    Vector warped_;
    Index unfitted_ = 0;
    double evidence_ = 0;
};

}  // namespace sonde
