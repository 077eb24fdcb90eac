// Textbook Bayesian optimization: one exact Gaussian process over the whole space, and one acquisition.
#pragma once

#include <sonde/acquisition/acquisitions.hpp>
#include <sonde/gp/any_kernel.hpp>
#include <sonde/gp/stationary.hpp>
#include <sonde/strategy/strategy.hpp>

namespace sonde {

struct Bayes {
    // Past this many parameters one model over them all learns too little, too slowly.
    static constexpr std::int64_t dimension_limit = 1'000;

    AnyKernel kernel = Matern52{};
    AnyAcquisition acquisition = ExpectedImprovement{};

    [[nodiscard]] SONDE_ENTRY Search start(const Task& task) const;
};

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <sonde/model/surrogates.hpp>
#include <sonde/strategy/design.hpp>
#include <sonde/strategy/global.hpp>

namespace sonde {
namespace detail {

inline void require_one_objective(const Task& task, const std::string& strategy) {
    if (task.directions.size() > 1)
        throw UsageError("the run has " + std::to_string(task.directions.size()) + " objectives: " + strategy +
                         " serves one, so leave options.strategy at its default");
}

// Where the model's inputs are not the chart's coordinates.
struct View {
    const Chart* inputs;  // only locate() and domain() are used
    Features features;
};

class BayesSearch {
public:
    BayesSearch(const Bayes& bayes, Task task, const Chart& chart, const View& view, const Random& random)
        : task_(std::move(task)),
          chart_(chart),
          view_(view),
          acquisition_(bayes.acquisition),
          models_(prior_of(bayes.kernel, extent_of(view.inputs->domain(), tuning_.bayes_length_scale, tuning_),
                           tuning_.plain_kernel_spread),
                  1, tuning_),
          random_(random) {}
    BayesSearch(const BayesSearch&) = delete;

    std::optional<Point> operator()(const History& history) {
        observations_.read(history, *view_.inputs, task_);
        replicates_.read(observations_, history);
        const Domain domain = admitting(chart_, chart_.domain(), task_, history);
        const Design design(std::min<Index>(domain.dimension() + 3, static_cast<Index>(tuning_.design_most)),
                            tuning_.bayes_design_spread, random_.stream(0), tuning_);
        const std::vector<NoiseBelief> noises = replicates_.beliefs(task_, tuning_);
        Random random = random_.stream(history.size() + 1);
        const std::optional<Vector> x = observations_.size() < design.size() || noises.empty()
                                            ? design.point(observations_.size(), domain, random)
                                            : best_candidate(history, domain, noises, random);
        return x ? std::optional(chart_.point(*x)) : std::nullopt;
    }

private:
    std::optional<Vector> best_candidate(const History& history, const Domain& domain,
                                         const std::vector<NoiseBelief>& noises, Random& random) {
        models_.update(observations_.all(), noises, observations_.samples.size(), tuning_.fit_evaluations);
        const Beliefs beliefs = models_.beliefs(observations_.pending);
        const Sample& incumbent = *models_.rows()[static_cast<std::size_t>(models_.best_rows()[0])];
        const bool samples = acquisition_.samples() && !beliefs.front.empty();
        Scorer scorer = samples ? beliefs.scorer([](Marginal* objective, bool) { return -objective->mean; })
                                : beliefs.scorer(acquisition_, {.observations = std::ssize(models_.rows()),
                                                                .dimension = incumbent.x.size()});
        if (samples) scorer.sample_with(random);
        if (view_.features) scorer.see_through(view_.features);
        std::vector<Vector> centres;
        if (std::optional<Vector> centre = chart_.locate(history[incumbent.id].point))
            centres.push_back(std::move(*centre));
        return place_of(search_globally(scorer, domain, centres, random));
    }

    const Tuning tuning_;
    Task task_;
    const Chart& chart_;
    View view_;
    AnyAcquisition acquisition_;
    Observations observations_;
    Replicates replicates_;
    Surrogates models_;
    Random random_;
};

}  // namespace detail

Search Bayes::start(const Task& task) const {
    detail::require_one_objective(task, "Bayes");
    if (task.space.size() > dimension_limit)
        throw UsageError("the space has " + std::to_string(task.space.size()) + " parameters: Bayes serves up to " +
                         std::to_string(dimension_limit) + ", so use Rembo or the default strategy");
    const auto chart = std::make_shared<detail::WholeSpace>(task.space);
    const auto search =
        std::make_shared<detail::BayesSearch>(*this, task, *chart, detail::View{chart.get(), {}}, Random(task.seed));
    return [chart, search](const History& history) { return (*search)(history); };
}

}  // namespace sonde
#endif
