// The default search on one chart: an opening, then global steps that find basins and local steps that finish them.
#pragma once

#include <memory>
#include <sonde/strategy/auto/basins.hpp>
#include <sonde/strategy/auto/front.hpp>
#include <sonde/strategy/auto/local.hpp>
#include <sonde/strategy/auto/noise_probe.hpp>
#include <sonde/strategy/auto/overview.hpp>
#include <sonde/strategy/opening.hpp>

namespace sonde::detail {

class ChartSearch {
public:
    // If `anchored`, the user gave the first points, and the search keeps near the best of them at first.
    ChartSearch(const Task& task, std::unique_ptr<const Chart> chart, const Random& random, bool anchored)
        : task_(task),
          chart_(std::move(chart)),
          domain_(chart_->domain()),
          overview_(domain_, task),
          opening_(domain_, std::min<Index>(Index(1 * domain_.dimension() + 3), 12), random.stream(0)),
          probe_(task.noise),
          random_(random),
          anchored_(anchored) {
        if (!domain_.ordered_axes().empty() && domain_.dimension() <= LocalSearch::dimension_limit)
            local_.emplace(domain_, task);
    }

    [[nodiscard]] const Sample* best() const { return basins_.best(); }

    // Whether the best basin is finished, and a fair number of steps since have found nothing better.
    [[nodiscard]] bool settled() const { return basins_.stale() > 2 * domain_.dimension() + 2; }

    std::optional<Point> next(const History& history) {
        domain_.accepts = admits(*chart_, task_, history);
        read(history);
        std::optional<Vector> x = opening_.over(observations_) && !best()->failed() ? step(history.size()) : open();
        return x ? std::optional(chart_->point(*x)) : std::nullopt;
    }

private:
    void read(const History& history) {
        const Index known = std::ssize(observations_.samples);
        observations_.read(history, *chart_, task_);
        for (Index i = known; i < std::ssize(observations_.samples); ++i) {
            const bool probe = probe_.read(observations_[i]);
            if (probe && probe_.noisy()) overview_.models().declare_noise();
            basins_.notice(observations_[i], refining_ && !probe);
        }
    }

    std::optional<Vector> open() {
        const bool near = anchored_ && best() != nullptr && !best()->failed();
        return opening_.next(observations_, near ? domain_.around(best()->x, 0.15) : domain_);
    }

    std::optional<Vector> step(std::int64_t id) {
        if (task_.directions.size() > 1) {
            overview_.update(observations_, observations_[random_.below(std::ssize(observations_.samples))]);
            return place(extend_front(overview_.models(), observations_.pending, domain_, random_));
        }
        basins_.calibrate(observations_);
        const auto dimension = static_cast<double>(std::min<Index>(domain_.dimension(), 12));
        const auto count = static_cast<double>(observations_.samples.size());
        refining_ = best()->violation == 0 && (anchored_ || count >= 4 + 2.5 * dimension);
        if (count >= 2 * dimension + 4 || anchored_) {
            if (std::optional<Vector> x = probe_if_in_doubt(id)) return x;
        }
        if (refining_ && local_ && !probe_.noisy() && basins_.local_turn()) {
            if (std::optional<Vector> x = refine(id)) return x;
        }
        return place(explore());
    }

    static std::optional<Vector> place(std::optional<Choice> choice) {
        return choice ? std::optional(std::move(choice->x)) : std::nullopt;
    }

    std::optional<Vector> probe_if_in_doubt(std::int64_t id) {
        for (const Surrogates* models : {&std::as_const(overview_.models()), local_ ? &local_->models() : nullptr}) {
            if (models == nullptr || !models->ready() || best()->violation > 0) continue;
            const Surrogate& model = (*models)[0];
            if (anchored_ || model.noise_deviation() > (models == &overview_.models() ? 0.01 : 0.03))
                return probe_.ask(*best(),
                                  std::max<double>(model.noise_deviation(), 0.01) * model.warp().unwarp_slope(0),
                                  domain_, id);
        }
        return std::nullopt;
    }

    std::optional<Vector> refine(std::int64_t id) {
        const Sample* centre = basins_.centre(overview_.models().usable());
        std::optional<LocalSearch::Step> step;
        if (centre != nullptr) step = local_->next(observations_, *centre, domain_, random_);
        if (step && basins_.worth(step->gain)) {
            basins_.expect_local(id);
            return std::move(step->x);
        }
        // With steps pending, nothing more to gain only means that they have it covered.
        if (centre == nullptr || !basins_.awaits_local()) basins_.finish();
        return std::nullopt;
    }

    std::optional<Choice> explore() {
        overview_.update(observations_, *best());
        Surrogates& models = overview_.models();
        ++explorations_;
        const bool on_flank = probe_.noisy() && refining_ && explorations_ % 2 == 0;
        const AnyAcquisition acquisition =
            on_flank ? AnyAcquisition(Flank{8 * models[0].noise_deviation()}) : ExpectedImprovement{};
        Scorer scorer = models.scorer(acquisition, observations_.pending, random_);
        const Vector& leader = models.usable()[static_cast<std::size_t>(models.leader())]->x;
        const bool near = (anchored_ || domain_.dimension() > 1000) && basins_.stale() == 0 && explorations_ % 8 != 7;
        return search_globally(scorer, near ? domain_.around(leader, 0.15) : domain_, {leader}, random_);
    }

    // Readings at the optimum of a noisy bowl tell its depth; those on its flanks tell where it lies. This seeks the
    // most uncertain point that is worse than the best by no more than about `rise`.
    struct Flank {
        double rise;

        Merit operator()(const Belief& belief) const {
            const double z = std::min<double>(belief.gain, 0) / rise;
            return {std::log(belief.deviation) - z * z / 2, -z / rise, 1 / belief.deviation};
        }
    };

    const Task& task_;
    std::unique_ptr<const Chart> chart_;
    Domain domain_;
    Observations observations_;
    Overview overview_;
    std::optional<LocalSearch> local_;
    Opening opening_;
    Basins basins_;
    NoiseProbe probe_;
    Random random_;
    bool anchored_;
    bool refining_ = false;
    Index explorations_ = 0;
};

}  // namespace sonde::detail
