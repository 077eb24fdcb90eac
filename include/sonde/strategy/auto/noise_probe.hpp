// Tells noise from roughness, which look alike to a model, by one evaluation a hair away from an earlier one.
#pragma once

#include <sonde/model/chart.hpp>

namespace sonde::detail {

class NoiseProbe {
public:
    explicit NoiseProbe(const Noise& noise) : noisy_(noise.declared()), spent_(noise.kind != Noise::Kind::inferred) {}

    [[nodiscard]] bool noisy() const { return noisy_; }

    // The probe, to become trial `id`, for a model that suspects noise of this deviation near `best`. Empty if the
    // question is settled, or no parameter is continuous.
    std::optional<Vector> ask(const Sample& best, double suspected, const Domain& domain, std::int64_t id) {
        if (std::exchange(spent_, true)) return std::nullopt;
        Vector x = best.x;
        for (Index d = 0; d < x.size(); ++d)
            if (domain.steps(d) == nullptr) x[d] += x[d] > 0.5 ? -1e-7 : 1e-7;
        if (!domain.settle(x) || !domain.accepts(x)) return std::nullopt;
        id_ = id;
        value_ = best.outputs[0];
        tolerance_ = 0.01 * suspected;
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
};

}  // namespace sonde::detail
