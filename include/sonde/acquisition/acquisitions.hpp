// Rules that score a candidate from what the model believes of it. Higher is better, in either direction.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <numbers>
#include <optional>
#include <sonde/numerics/error.hpp>
#include <sonde/numerics/normal.hpp>
#include <type_traits>

namespace sonde {

// In the model's units, where the observed values span [0, 1].
struct Belief {
    double gain = 0;       // by how much the posterior mean beats the best value so far
    double deviation = 1;  // the posterior standard deviation, above 0
    std::int64_t observations = 1;
    std::int64_t dimension = 1;
};

// A score with its derivatives.
struct Merit {
    double value = 0;
    double by_gain = 0;
    double by_deviation = 0;
};

// The logarithm of E[max(improvement, 0)], which never underflows (Ament et al., NeurIPS 2023).
struct ExpectedImprovement {
    Merit operator()(const Belief& belief) const {
        const double z = belief.gain / belief.deviation;
        const Sloped excess = log_expected_excess(z);
        return {excess.value + std::log(belief.deviation), excess.slope / belief.deviation,
                (1 - z * excess.slope) / belief.deviation};
    }
};

// The logarithm of the probability of improving by more than `margin`.
struct ProbabilityOfImprovement {
    double margin = 1e-4;

    Merit operator()(const Belief& belief) const {
        const double z = (belief.gain - margin) / belief.deviation;
        const Sloped cdf = log_normal_cdf(z);
        return {cdf.value, cdf.slope / belief.deviation, -z * cdf.slope / belief.deviation};
    }
};

// gain + weight × deviation. With no weight, it is √(0.2 d log 2n) for n observations in d dimensions.
struct UpperConfidenceBound {
    std::optional<double> weight = {};

    void check() const {
        if (weight && !(*weight >= 0 && std::isfinite(*weight)))
            throw UsageError("the weight of UpperConfidenceBound is " + detail::text(*weight) +
                             ": it must be finite and at least 0");
    }

    Merit operator()(const Belief& belief) const {
        const double used = weight ? *weight
                                   : std::sqrt(0.2 * static_cast<double>(belief.dimension) *
                                               std::log(2 * static_cast<double>(belief.observations)));
        return {belief.gain + used * belief.deviation, 1, used};
    }
};

// The best of the candidates in one joint sample of the posterior.
struct ThompsonSampling {};

// A function of a Belief that returns a number, or a Merit to spare the numerical derivatives.
template <class A>
concept Acquisition = std::same_as<A, ThompsonSampling> || std::is_invocable_r_v<double, const A&, const Belief&> ||
                      std::is_invocable_r_v<Merit, const A&, const Belief&>;

class AnyAcquisition {
public:
    template <class A>
        requires(!std::same_as<A, AnyAcquisition> && Acquisition<A>)
    AnyAcquisition(A rule) {  // NOLINT(*-explicit-*)
        if constexpr (requires { rule.check(); }) rule.check();
        if constexpr (std::is_invocable_r_v<Merit, const A&, const Belief&>) {
            merit_ = [rule](const Belief& belief, bool) { return rule(belief); };
        } else if constexpr (!std::same_as<A, ThompsonSampling>) {
            merit_ = [rule](const Belief& belief, bool sloped) {
                const double step = 1e-5 * belief.deviation;
                const auto moved = [&](double gain, double deviation) -> double {
                    return rule(Belief{belief.gain + gain, belief.deviation + deviation, belief.observations,
                                       belief.dimension});
                };
                if (!sloped) return Merit{moved(0, 0)};
                return Merit{moved(0, 0), (moved(step, 0) - moved(-step, 0)) / (2 * step),
                             (moved(0, step) - moved(0, -step)) / (2 * step)};
            };
        }
    }

    // Whether it is Thompson sampling, which scores candidates together, and has no merit().
    [[nodiscard]] bool samples() const { return !merit_; }
    [[nodiscard]] Merit merit(const Belief& belief, bool sloped) const { return merit_(belief, sloped); }

private:
    std::function<Merit(const Belief&, bool)> merit_;
};

}  // namespace sonde
