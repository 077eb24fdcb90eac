// What one ask knows. The global model is fitted only if some step needs it, and then once.
#pragma once

#include <sonde/model/cost_model.hpp>
#include <sonde/model/run_model.hpp>
#include <sonde/strategy/global.hpp>

namespace sonde::detail {

class Situation {
public:
    Situation(RunModel& run, const History& shown)
        : model(run),
          history(shown),
          task(run.task()),
          tuning(run.tuning()),
          domain(admitting(run.chart(), run.domain(), task, history)),
          random(Random(task.seed).stream(-4).stream(history.size())) {}

    RunModel& model;
    const History& history;
    const Task& task;
    const Tuning& tuning;
    const Domain domain;  // it accepts only new points
    Random random;
    Note note;

    [[nodiscard]] Index design_size() const {
        return static_cast<Index>(
            std::min<double>(tuning.design_base + tuning.design_per_axis * model.axes(), tuning.design_most));
    }

    const Surrogates& surrogates() {
        if (surrogates_) return *surrogates_;
        // Each part of a front gets its turn at being modelled closely.
        const std::deque<Sample>& samples = model.observations().samples;
        const Sample& drawn = samples[static_cast<std::size_t>(random.below(std::ssize(samples)))];
        const Sample& focus = task.directions.size() > 1 && !drawn.failed() ? drawn : *model.best();
        return surrogates_.emplace(
            model.global(focus, model.noises(), static_cast<std::size_t>(tuning.global_rows), false, note));
    }

    const Beliefs& beliefs() {
        if (beliefs_) return *beliefs_;
        beliefs_ = surrogates().beliefs(model.observations().pending);
        for (std::size_t k = 0; k < task.worst_acceptable.size(); ++k)
            beliefs_->worst_acceptable.push_back(
                surrogates()[k].warp()(sign(task.directions[k]) * task.worst_acceptable[k]) + tuning.acceptable_slack);
        beliefs_->log_cost = costs();
        beliefs_->thrift = tuning.thrift;
        return *beliefs_;
    }

    // Null unless costs vary.
    const std::shared_ptr<const CostModel>& costs() {
        if (!costs_) costs_ = CostModel::of(model.observations(), history, domain, tuning);
        return costs_;
    }

    // The deviation of an output's readings near the incumbent, in its own units. It is 0 unless noise is certain.
    double noise(std::size_t k) {
        return model.noises()[k].certain() ? surrogates()[k].noise_at(surrogates().best_rows()[0]) : 0;
    }

private:
    std::optional<Surrogates> surrogates_;
    std::optional<Beliefs> beliefs_;
    std::shared_ptr<const CostModel> costs_;
};

}  // namespace sonde::detail
