// What a trial will cost. Costs mostly grow as a power of the parameters, so the model is of their logarithm, and is
// so stiff that it needs no fit.
#pragma once

#include <sonde/acquisition/predictor.hpp>
#include <sonde/model/observations.hpp>
#include <sonde/model/priors.hpp>

namespace sonde::detail {

class CostModel final : public Predictor {
public:
    // Null unless the trials have stated different costs.
    static std::shared_ptr<const CostModel> of(const Observations& observations, const History& history,
                                               const Domain& domain, const Tuning& tuning) {
        if (history.cost() == 0) return nullptr;
        Samples rows;
        double least = HUGE_VAL, most = 0;
        for (const Sample& sample : observations.samples) {
            const std::optional<double> cost = history[sample.id].cost;
            if (!cost) continue;
            rows.push_back(&sample);
            least = std::min<double>(least, *cost);
            most = std::max<double>(most, *cost);
        }
        if (!(least < most)) return nullptr;
        const Index count = std::min<Index>(std::ssize(rows), static_cast<Index>(tuning.cost_rows));
        Matrix x(count, domain.dimension());
        Vector y(count);
        for (Index i = 0; i < count; ++i) {
            const Sample& row = *rows[static_cast<std::size_t>(i * std::ssize(rows) / count)];
            for (Index d = 0; d < x.cols(); ++d) x(i, d) = row.x[d];
            y[i] = std::log(*history[row.id].cost / most + tuning.negligible_cost);
        }
        return std::make_shared<const CostModel>(x, y, domain, tuning);
    }

    CostModel(const Matrix& x, const Vector& log_costs, const Domain& domain, const Tuning& tuning)
        : posterior_(prior_of(Matern52{}, extent_of(domain, tuning.cost_length_scale, tuning), 1).kernel) {
        posterior_.noise.value = tuning.cost_nugget;
        posterior_.set_inputs(x);
        posterior_.factorize();
        posterior_.set_targets(log_costs.data(), Estimate::mean);
    }

    void predict(const Matrix& inputs, double* means, double* variances) const override {
        posterior_.predict(inputs, means, variances);
    }
    void predict(const Vector& input, SlopedPrediction& out) const override { posterior_.predict(input.data(), out); }

private:
    Posterior<AnyKernel> posterior_;
};

}  // namespace sonde::detail
