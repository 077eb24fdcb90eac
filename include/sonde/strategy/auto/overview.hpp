// The default search's model of the whole domain. It holds a bounded number of samples, so a step's cost is bounded.
#pragma once

#include <sonde/gp/additive.hpp>
#include <sonde/gp/combined.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

class Overview {
public:
    static constexpr Index limit = 256;

    Overview(const Domain& domain, const Task& task) : models_(kernel(), extent_of(domain), task) {}

    Surrogates& models() { return models_; }

    // Past the limit, it keeps most of the samples near `focus`.
    void update(const Observations& observations, const Sample& focus) {
        const Index known = std::ssize(rows_);
        // Under noise a repeat is news, and where there are several outputs, the first doesn't tell twins apart.
        for (; seen_ < std::ssize(observations.samples); ++seen_) {
            const Sample& sample = observations[seen_];
            const bool merges =
                !models_.noise_declared() && sample.outputs.size() == 1 && seen_ > 2 * sample.x.size() + 4;
            if (merges) {
                add_distinct(rows_, sample, 0.003, std::numeric_limits<double>::infinity());
            } else {
                rows_.push_back(&sample);
            }
        }
        const Index arrivals = std::ssize(rows_) - known;
        if (std::ssize(rows_) > limit) rows_ = thinned(rows_, focus.x, limit * 3 / 4);
        models_.update(rows_, arrivals);
    }

private:
    // Detail, each parameter's own effect, and an overall bowl: the fit weighs them.
    static AnyKernel kernel() {
        Matern52 ripples;
        ripples.variance.fix(1);
        return ripples + Additive{} + Quadratic{};
    }

    Surrogates models_;
    Samples rows_;
    Index seen_ = 0;
};

}  // namespace sonde::detail
