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
    Opening(const Domain& domain, Index size, Random random)
        : design_(latin_hypercube(size - 1, domain.dimension(), random)), random_(random) {}

    [[nodiscard]] bool over(const Observations& observations) const { return observations.size() > design_.rows(); }

    // Empty if the domain allowed none of a few tries.
    std::optional<Vector> next(const Observations& observations, const Domain& domain) {
        const Index index = observations.size();
        Vector x(domain.dimension());
        for (int attempt = 0; attempt < 32; ++attempt) {
            for (Index d = 0; d < x.size(); ++d) {
                // No label or value of a few is more central than another.
                const bool drawn =
                    attempt > 0 || index > design_.rows() ||
                    (index == 0 && domain.steps(d) != nullptr && (domain.unordered(d) || domain.steps(d)->count() < 8));
                x[d] = drawn ? random_.uniform() : index == 0 ? 0.5 : design_(index - 1, d);
            }
            if (domain.settle(x) && (!domain.accepts || domain.accepts(x))) return x;
        }
        return std::nullopt;
    }

private:
    Matrix design_;
    Random random_;
};

// The chart's domain, less the points that may not be evaluated next. It refers to its arguments.
inline Domain open_domain(const Chart& chart, const Task& task, const History& history) {
    Domain domain = chart.domain();
    domain.accepts = [&](const Vector& x) { return admissible(chart.point(x), task, history); };
    return domain;
}

}  // namespace sonde::detail
