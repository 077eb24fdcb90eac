// The first points of a search, before there is a model.
#pragma once

#include <sonde/model/chart.hpp>
#include <sonde/numerics/design.hpp>
#include <sonde/strategy/random_search.hpp>

namespace sonde::detail {

// The centre, a Latin hypercube, and random points for as long as no trial has succeeded.
// Starting points and earlier results take the place of as many.
class Opening {
public:
    // The hypercube fills `spread` of each continuous range, around its centre.
    Opening(const Domain& domain, Index size, double spread, Random random)
        : design_(latin_hypercube(size - 1, domain.dimension(), random)), spread_(spread), random_(random) {}

    [[nodiscard]] bool over(const Observations& observations) const {
        return observations.size() > design_.rows() && !observations.samples.empty();
    }

    // Empty if the domain allowed none of a few tries.
    std::optional<Vector> next(const Observations& observations, const Domain& domain) {
        const Index index = observations.size();
        Vector x(domain.dimension());
        for (int attempt = 0; attempt < 32; ++attempt) {
            for (Index d = 0; d < x.size(); ++d) {
                // No label, nor any of a few values, is more central than another.
                const bool few = domain.steps(d) != nullptr && (domain.unordered(d) || domain.steps(d)->count() < 8);
                const bool drawn = attempt > 0 || index > design_.rows() || (index == 0 && few);
                const double place = drawn ? random_.uniform() : index == 0 ? 0.5 : design_(index - 1, d);
                // Where trials have failed or been refused, the middle is no better than elsewhere.
                const bool widely = few || attempt > 0 || std::ssize(observations.samples) > design_.rows();
                const double share = widely ? place : 0.5 + spread_ * (place - 0.5);
                x[d] = std::lerp(domain.box.low[d], domain.box.high[d], share);
            }
            if (domain.settle(x) && (!domain.accepts || domain.accepts(x))) return x;
        }
        return std::nullopt;
    }

private:
    Matrix design_;
    double spread_;
    Random random_;
};

// Whether a point of the chart may be evaluated next. It refers to its arguments.
inline auto admits(const Chart& chart, const Task& task, const History& history) {
    return [&](const Vector& x) { return admissible(chart.point(x), task, history); };
}

}  // namespace sonde::detail
