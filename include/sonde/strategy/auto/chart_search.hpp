// The default search on one chart: an opening, then global steps that find basins and local steps that finish them.
#pragma once

#include <memory>
#include <sonde/strategy/auto/basin.hpp>
#include <sonde/strategy/auto/explorer.hpp>
#include <sonde/strategy/auto/front.hpp>
#include <sonde/strategy/auto/local.hpp>
#include <sonde/strategy/auto/noise_probe.hpp>
#include <sonde/strategy/auto/overview.hpp>
#include <sonde/strategy/auto/turns.hpp>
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
          opening_(domain_, std::min<Index>(4 * domain_.dimension() / 5 + 3, 12), anchored ? 1 : 0.5, random.stream(0)),
          probe_(task.noise),
          random_(random),
          anchored_(anchored) {
        if (!domain_.ordered_axes().empty() && domain_.dimension() <= LocalSearch::dimension_limit)
            local_.emplace(domain_, task);
    }

    [[nodiscard]] const Sample* best() const { return basin_.best(); }

    // Whether the best basin is finished and a few steps since have found nothing better. Without local steps, only a
    // long time with no progress shows that.
    [[nodiscard]] bool settled() const {
        return best() != nullptr && (basin_.stale() > domain_.dimension() + 2 || idle_ > 10 * domain_.dimension() + 20);
    }

    std::optional<Point> next(const History& history) {
        domain_.accepts = admits(*chart_, task_, history);
        read(history);
        ++idle_;
        const std::optional<Vector> x =
            opening_.over(observations_) && !best()->failed() ? step(history.size()) : open();
        return x ? std::optional(chart_->point(*x)) : std::nullopt;
    }

private:
    void read(const History& history) {
        const Index known = std::ssize(observations_.samples);
        observations_.read(history, *chart_, task_);
        for (Index i = known; i < std::ssize(observations_.samples); ++i) notice(observations_[i]);
        turns_.forget_lost(history);
    }

    void notice(const Sample& sample) {
        const bool probe = probe_.read(sample), local = turns_.settle(sample.id);
        const bool terraced = best() != nullptr && domain_.continuous() && probe_.finds_terraces(sample, *best());
        if (terraced || (probe && probe_.noisy())) overview_.models().declare_noise();
        if (best() != nullptr) probe_.compare(sample, *best());
        const bool progress = basin_.notice(sample, local);
        if (progress) idle_ = 0;
        if (basin_.finished()) return turns_.give(false);
        if (refining_ && !probe) turns_.count(local, progress, basin_.spent());
    }

    std::optional<Vector> open() {
        const bool near = anchored_ && best() != nullptr && !best()->failed();
        return opening_.next(observations_, near ? domain_.around(best()->x, Explorer::nearby) : domain_);
    }

    std::optional<Vector> step(std::int64_t id) {
        const Index count = std::ssize(observations_.samples), dimension = std::min<Index>(domain_.dimension(), 12);
        if (task_.directions.size() > 1) {
            overview_.update(observations_, observations_[random_.below(count)]);
            return place(extend_front(overview_.models(), observations_.pending, domain_, random_));
        }
        basin_.calibrate(observations_);
        // Samples that were chosen side by side say less, so it takes more of them.
        const Index enough = 4 + 5 * dimension / 2 + 2 * std::ssize(observations_.pending);
        refining_ = best()->violation == 0 && (anchored_ || count >= enough);
        std::optional<Vector> x;
        if (refining_ || (best()->violation == 0 && 5 * count >= 3 * enough)) x = probe_.ask(*best(), domain_, id);
        if (!x && refining_ && local_ && !probe_.noisy() && turns_.local()) x = refine(id);
        if (!x && basin_.stale() > 5 * domain_.dimension() && basin_.stale() % 3 == 0)
            x = hop(best()->x, domain_, random_);
        return x ? x : explore();
    }

    static std::optional<Vector> place(std::optional<Choice> choice) {
        return choice ? std::optional(std::move(choice->x)) : std::nullopt;
    }

    // Empty if a global step should be taken after all.
    std::optional<Vector> refine(std::int64_t id) {
        std::optional<LocalSearch::Step> step = local_->next(observations_, *best(), domain_, random_);
        // With steps pending, nothing more to gain only means that they have it covered.
        if (turns_.awaits_local() && !(step && turns_.adds(step->gain))) return std::nullopt;
        if (!step) basin_.finish();
        if (!step || turns_.outbid(step->gain)) {
            turns_.give(false);
            return std::nullopt;
        }
        if (!turns_.awaits_local()) basin_.expect(step->gain);
        turns_.expect_local(id, step->gain);
        return std::move(step->x);
    }

    std::optional<Vector> explore() {
        overview_.update(observations_, *best());
        Surrogates& models = overview_.models();
        // A user's own point is worth the probe in any case: with noise, much of the budget hangs on knowing.
        if (const double noise = models[0].noise_deviation(); anchored_ || noise > 0.004)
            probe_.suspect(models.in_user_units(std::max<double>(noise, 0.01)));
        const Explorer::Situation situation{anchored_, basin_.spent(), probe_.noisy() && refining_};
        std::optional<Choice> choice = explorer_.next(models, observations_.pending, domain_, situation, random_);
        if (choice) turns_.expect_global(models.in_user_units(std::exp(choice->score)));
        return place(std::move(choice));
    }

    const Task& task_;
    std::unique_ptr<const Chart> chart_;
    Domain domain_;
    Observations observations_;
    Overview overview_;
    Explorer explorer_;
    std::optional<LocalSearch> local_;
    Opening opening_;
    Basin basin_;
    Turns turns_;
    NoiseProbe probe_;
    Random random_;
    Index idle_ = 0;  // suggestions since the last progress
    bool anchored_;
    bool refining_ = false;  // there are enough samples to refine the best
};

}  // namespace sonde::detail
