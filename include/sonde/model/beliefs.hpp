// All that a step knows of the model. Tests fill it with formulas.
#pragma once

#include <memory>
#include <sonde/acquisition/scorer.hpp>
#include <sonde/trial/pareto.hpp>

namespace sonde::detail {

// Expected improvement that counts only what exceeds a margin, as if the deviation were `widening` times as large.
struct ImprovementBeyond {
    double margin = 0;
    double widening = 1;

    Merit operator()(Belief belief) const {
        belief.gain -= margin;
        belief.deviation *= widening;
        Merit merit = ExpectedImprovement{}(belief);
        merit.by_deviation *= widening;
        return merit;
    }
};

// In the model's units: the readings of each output span [0, 1], and every objective is minimized. Pending trials are
// taken to come out as predicted.
struct Beliefs {
    // A point is feasible where the output is at most `level`.
    struct Limit {
        std::shared_ptr<const Predictor> output;
        double level = 0;
    };

    std::vector<std::shared_ptr<const Predictor>> objectives{};
    std::vector<Limit> limits{};               // the measured constraints, and not failing
    std::vector<std::vector<double>> front{};  // the objectives of the best feasible points; empty if there is none
    std::vector<Vector> incumbents{};          // the trials among those, or else the nearest to feasible
    std::vector<double>
        tie_gaps{};  // for each objective: if trials tie at its best, how much worse the next reading is
    std::vector<double> worst_acceptable{};  // for each objective, if the user has said
    double noise = 0;                        // the deviation of the first objective's readings at the first incumbent
    double log_unit = 0;                     // the logarithm of what one unit of that objective is to the user there
    std::shared_ptr<const Predictor> log_cost{};  // null unless costs vary
    double thrift = 0;                            // a point's worth is divided by this power of its cost

    // The best of the points, by the objectives' means, become the front and join the incumbents. Means don't tie.
    void set_front(const std::vector<Vector>& points) {
        std::vector<std::vector<double>> values(points.size());
        for (std::size_t i = 0; i < points.size(); ++i)
            for (const auto& objective : objectives) values[i].push_back(mean_at(*objective, points[i]));
        front.clear();
        for (const std::size_t i : pareto_indices(values)) {
            front.push_back(values[i]);
            incumbents.push_back(points[i]);
        }
        std::ranges::fill(tie_gaps, 0);
    }

    // With no worth, it looks for a feasible point. The beliefs must outlive it.
    [[nodiscard]] Scorer scorer(Worth worth) const {
        std::vector<const Predictor*> valued;
        for (std::size_t k = 0; k < objectives.size() && worth; ++k) valued.push_back(objectives[k].get());
        if (log_cost) {
            valued.push_back(log_cost.get());
            worth = per_cost(std::move(worth), valued.size() - 1, thrift);
        }
        Scorer made(std::move(valued), std::move(worth));
        for (const Limit& limit : limits) made.require(*limit.output, limit.level);
        return made;
    }

    // For one objective. `context` has the counts that the acquisition is told.
    [[nodiscard]] Scorer scorer(const AnyAcquisition& acquisition, const Belief& context = {}) const {
        return scorer(front.empty() ? Worth() : improvement_worth(acquisition, front[0][0], context));
    }
};

}  // namespace sonde::detail
