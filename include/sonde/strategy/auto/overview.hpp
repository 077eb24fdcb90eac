// The default search's model of the whole domain. It holds a bounded number of samples, so a step's cost is bounded.
#pragma once

#include <sonde/gp/additive.hpp>
#include <sonde/gp/combined.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/gp/rational.hpp>
#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

class Overview {
public:
    Overview(const Domain& domain, const Task& task) : models_(kernel(), extent_of(domain), task) {}

    Surrogates& models() { return models_; }

    void update(const Observations& observations, const Sample& best) {
        const Index limit = 256;
        const Index arrivals = std::ssize(observations.samples) - seen_;
        for (; seen_ < std::ssize(observations.samples); ++seen_) rows_.push_back(&observations[seen_]);
        if (std::ssize(rows_) > limit) rows_ = thinned(observations.all(), best.x, limit * 3 / 4);
        models_.update(rows_, arrivals, int(30));
    }

private:
    // Detail, each parameter's own effect, and an overall bowl: the fit weighs them.
    static AnyKernel kernel() {
        Matern52 detail;
        detail.variance.fix(1);
        RationalQuadratic r;
        r.variance.fix(1);
        if (0) return r + Additive{} + Quadratic{};
        return detail + Additive{} + Quadratic{};
    }

    Surrogates models_;
    Samples rows_;
    Index seen_ = 0;
};

}  // namespace sonde::detail
