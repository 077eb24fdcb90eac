// Textbook Bayesian optimization: one exact Gaussian process over the whole space, and one acquisition.
#pragma once

#include <sonde/numerics/entry.hpp>
#include <sonde/strategy/global.hpp>
#include <sonde/strategy/opening.hpp>

namespace sonde {

struct Bayes {
    // Past this many parameters one model over them all learns too little, too slowly.
    static constexpr std::int64_t dimension_limit = 1'000;

    AnyKernel kernel = Matern52{};
    AnyAcquisition acquisition = ExpectedImprovement{};

    [[nodiscard]] SONDE_ENTRY Search start(const Task& task) const;
};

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
          models_(bayes.kernel, extent_of(view.inputs->domain()), task_),
          opening_(chart.domain(), std::min<Index>(chart.domain().dimension() + 3, 12), 0.7, random.stream(0)),
          random_(random) {}

    std::optional<Point> operator()(const History& history) {
        const Index known = std::ssize(observations_.samples);
        observations_.read(history, *view_.inputs, task_);
        arrivals_ += std::ssize(observations_.samples) - known;
        Domain domain = chart_.domain();
        domain.accepts = admits(chart_, task_, history);
        if (opening_.over(observations_)) models_.update(observations_.all(), std::exchange(arrivals_, 0));
        const std::optional<Vector> x = opening_.over(observations_) && models_.ready()
                                            ? best_candidate(history, domain)
                                            : opening_.next(observations_, domain);
        return x ? std::optional(chart_.point(*x)) : std::nullopt;
    }

private:
    std::optional<Vector> best_candidate(const History& history, const Domain& domain) {
        Scorer scorer = models_.scorer(acquisition_, observations_.pending, random_);
        if (view_.features) scorer.see_through(view_.features);
        std::vector<Vector> centres;
        if (std::optional<Vector> centre = chart_.locate(history[models_.leader().id].point))
            centres.push_back(std::move(*centre));
        std::optional<Choice> choice = search_globally(scorer, domain, centres, random_);
        return choice ? std::optional(std::move(choice->x)) : std::nullopt;
    }

    Task task_;
    const Chart& chart_;
    View view_;
    AnyAcquisition acquisition_;
    Observations observations_;
    Surrogates models_;
    Opening opening_;
    Random random_;
    Index arrivals_ = 0;
};

}  // namespace detail

#if SONDE_DEFINES_ENTRIES
Search Bayes::start(const Task& task) const {
    detail::require_one_objective(task, "Bayes");
    if (task.space.size() > dimension_limit)
        throw UsageError("the space has " + std::to_string(task.space.size()) + " parameters: Bayes serves up to " +
                         std::to_string(dimension_limit) + ", so use Rembo or the default strategy");
    const auto chart = std::make_shared<WholeSpace>(task.space);
    const auto search =
        std::make_shared<detail::BayesSearch>(*this, task, *chart, detail::View{chart.get(), {}}, Random(task.seed));
    return [chart, search](const History& history) { return (*search)(history); };
}
#endif

}  // namespace sonde
