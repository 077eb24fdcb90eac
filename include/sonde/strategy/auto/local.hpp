// Refines one basin with a model of only the points near its best, in a frame turned to the shape of that model.
#pragma once

#include <sonde/acquisition/maximize.hpp>
#include <sonde/gp/combined.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/gp/rational_quadratic.hpp>
#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

class LocalSearch {
public:
    // The frame costs the cube of the dimension a step.
    static constexpr Index dimension_limit = 128;

    struct Step {
        Vector x;
        double gain = 0;  // expected, in the objective's units
    };

    LocalSearch(const Domain& domain, const Task& task)
        : frame_(domain.dimension()), models_(kernel(), extent(domain), task), free_(domain.ordered_axes()) {}

    std::optional<Step> next(const Observations& observations, const Sample& centre, const Domain& whole,
                             Random& random) {
        // The pool serves only while the centre stays in its basin.
        if (squared_distance(centre.x, frame_.centre) > 4 * frame_.radius * frame_.radius) {
            pool_.clear();
            seen_ = 0;
        }
        frame_.centre = centre.x;
        for (; seen_ < std::ssize(observations.samples); ++seen_) pool_.push_back(&observations[seen_]);
        if (std::find(pool_.begin(), pool_.end(), &centre) == pool_.end()) pool_.push_back(&centre);
        select(whole);
        Samples rows;
        for (const Sample& sample : near_) rows.push_back(&sample);
        // The frame has moved, so every row is new.
        models_.update(rows, std::ssize(rows), 20);
        if (!models_.ready()) return std::nullopt;

        std::vector<Vector> pending;
        for (const Vector& x : observations.pending) frame_.local(x, pending.emplace_back());
        const AnyAcquisition acquisition = ExpectedImprovement{};
        Scorer scorer = models_.scorer(acquisition, pending, random);

        scorer.confine_to(frame_, trust);
        const std::optional<Choice> choice = maximize(scorer, whole, random);
        if (!choice) return std::nullopt;

        const double gain = models_.in_user_units(std::exp(choice->score));
        frame_.reshape(slopes_around_centre(), free_);
        return Step{choice->x, gain};
    }

private:
    static constexpr double trust = 0.8;  // of the frame's radius

    static AnyKernel kernel() {
        RationalQuadratic ripples;
        ripples.variance.fix(1);
        return ripples + Quadratic{};
    }

    static Extent extent(const Domain& domain) {
        Extent extent = extent_of(domain);
        for (Index d = 0; d < domain.dimension(); ++d)
            if (!domain.unordered(d)) extent.lengths[d] = 0.55;
        return extent;
    }

    // Takes the nearest samples into the frame, whose radius becomes about their median distance.
    void select(const Domain& domain) {
        const auto free = static_cast<double>(free_.size());
        // Nearly twice the coefficients of a quadratic.
        const auto wanted = static_cast<std::size_t>(std::min<double>(4 + 5 * free + 0.85 * free * free, 128));

        Ranking by_distance;
        Vector z;
        frame_.radius = 0.5;
        for (const Sample* sample : pool_) {
            frame_.local(sample->x, z);
            double squared = 0;
            for (Index d = 0; d < z.size(); ++d)
                squared += domain.unordered(d) && z[d] != 0.5 ? 1 : (z[d] - 0.5) * (z[d] - 0.5);
            by_distance.emplace_back(std::sqrt(squared), sample);
        }
        sort(by_distance);
        pool_.resize(std::min<std::size_t>(pool_.size(), 4 * wanted));
        for (std::size_t i = 0; i < pool_.size(); ++i) pool_[i] = by_distance[i].second;
        near_.resize(std::min<std::size_t>(pool_.size(), wanted));
        frame_.radius = std::max<double>(by_distance[near_.size() * 9 / 20].first, 1e-15);
        for (std::size_t i = 0; i < near_.size(); ++i) {
            near_[i] = *pool_[i];
            frame_.local(pool_[i]->x, near_[i].x);
        }
    }

    std::optional<Choice> maximize(Scorer& scorer, Domain domain, Random& random) const {
        const Index size = domain.dimension(), count = 16;
        Vector reach(size), offset(size), x(size);
        for (Index d = 0; d < size; ++d) {
            if (domain.unordered(d)) domain.box.low[d] = domain.box.high[d] = frame_.centre[d];
            reach[d] = trust * frame_.reach(d);
        }
        Candidates candidates(domain, count);
        for (Index i = 0; i < count; ++i) {
            const double length = trust * frame_.radius * std::sqrt(3 / static_cast<double>(size)) / (1 << (i % 8));
            for (Index k = 0; k < size; ++k) offset[k] = (2 * random.uniform() - 1) * length / frame_.stretch[k];
            frame_.turn_back(offset, x);
            for (Index d = 0; d < size; ++d) x[d] += frame_.centre[d];
            candidates.add(x);
        }
        return Maximizer(scorer, domain, reach, random)(
            candidates, {1, {.evaluations = 60, .tolerance = 1e-6, .first_step = 0.03}});
    }

    // The gradient of the mean a little way along each free axis of the frame, one a row.
    [[nodiscard]] Matrix slopes_around_centre() const {
        Matrix slopes(2 * std::ssize(free_), std::ssize(free_));
        SlopedPrediction prediction;
        Vector z = Vector::Constant(frame_.dimension(), 0.5);
        for (Index row = 0; row < slopes.rows(); ++row) {
            double& moved = z[free_[static_cast<std::size_t>(row / 2)]];
            moved += row % 2 == 0 ? 0.25 : -0.25;
            models_[0].posterior().predict(z.data(), prediction);
            moved = 0.5;
            for (Index k = 0; const Index axis : free_) slopes(row, k++) = prediction.mean_slope[axis];
        }
        return slopes;
    }

    Frame frame_;
    Surrogates models_;
    std::vector<Index> free_;
    Samples pool_;  // where the nearest samples are looked for, so that a step doesn't scan a long run
    Index seen_ = 0;

    std::vector<Sample> near_;
};

}  // namespace sonde::detail
