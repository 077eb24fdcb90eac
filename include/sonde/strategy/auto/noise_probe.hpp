// Tells noise from roughness, which look alike to a model, by one evaluation a hair away from an earlier one.
#pragma once

#include <sonde/model/selection.hpp>

namespace sonde::detail {

class NoiseProbe {
public:
    explicit NoiseProbe(const Noise& noise) : noisy_(noise.declared()), spent_(noise.kind != Noise::Kind::inferred) {}

    [[nodiscard]] bool noisy() const { return noisy_; }

    // A model may pass noise off as very fine detail. But near the best point a smooth objective is flatter than
    // elsewhere, so a steep rise there is suspect too.
    void compare(const Sample& sample, const Sample& best) {
        if (spent_ || sample.failed() || best.violation > 0) return;
        const double distance = std::sqrt(squared_distance(sample.x, best.x)),
                     rise = sample.outputs[0] - best.outputs[0];
        if (!(rise > 0 && distance > 0)) return;
        if (distance > 0.08) {
            log_slopes_ += std::log(rise / distance);
            ++far_;
        } else if (far_ > 0 && rise / distance > 0.3 * std::exp(log_slopes_ / far_)) {
            suspect(rise);
        }
    }

    // Values that come in steps, such as counts, are best smoothed like noise. True once, when new points have twice
    // tied with the best; a plateau that is all that has been seen doesn't count.
    bool finds_terraces(const Sample& sample, const Sample& best) {
        if (noisy_ || sample.failed() || best.failed()) return false;
        worse_ += sample.outputs[0] > best.outputs[0] ? 1 : 0;
        const bool tie = sample.outputs[0] == best.outputs[0] && squared_distance(sample.x, best.x) > 1e-10;
        if (!tie || worse_ < 3 || ++ties_ < 2) return false;
        id_ = -1;
        return noisy_ = spent_ = true;
    }

    // Noise of about this deviation.
    void suspect(double deviation) { tolerance_ = spent_ ? tolerance_ : 0.005 * deviation; }

    // The probe, to become trial `id`. Empty if nothing is suspected, the question is settled, or no parameter is
    // continuous.
    std::optional<Vector> ask(const Sample& best, const Domain& domain, std::int64_t id) {
        if (tolerance_ == 0 || std::exchange(spent_, true)) return std::nullopt;
        Vector x = best.x;
        for (Index d = 0; d < x.size(); ++d)
            if (domain.steps(d) == nullptr) x[d] += x[d] > 0.5 ? -1e-8 : 1e-8;
        if (!domain.settle(x) || !domain.accepts(x)) return std::nullopt;
        id_ = id;
        value_ = best.outputs[0];
        return x;
    }

    // Whether the sample was the probe.
    bool read(const Sample& sample) {
        if (sample.id != id_) return false;
        noisy_ = !sample.failed() && std::abs(sample.outputs[0] - value_) > tolerance_;
        return true;
    }

private:
    bool noisy_;
    bool spent_;
    std::int64_t id_ = -1;
    double value_ = 0;
    double tolerance_ = 0;
    double log_slopes_ = 0;  // summed over the samples far from the best
    int far_ = 0;
    int worse_ = 0;
    int ties_ = 0;
};

}  // namespace sonde::detail
