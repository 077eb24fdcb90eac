// The model of a run, fitted to the trials of a result.
#pragma once

#include <sonde/model/best_point.hpp>
#include <sonde/trial/excerpt.hpp>

namespace sonde::detail {

class FittedRun {
public:
    // `forecasts` has the ids of the trials whose values were not measured.
    FittedRun(const Task& task, const std::vector<Trial>& trials, std::size_t row_limit,
              std::set<std::int64_t> forecasts = {})
        : excerpt_(real(trials)), forecasts_(std::move(forecasts)), model_(task, {}) {
        constexpr Index many_axes = 32;
        model_.read(excerpt_.history());
        if (model_.noises().empty()) throw std::runtime_error("there is no model: no trial has succeeded");
        if (model_.layout() == nullptr) parameters_ = first_axes(task.space.size());
        for (const IndexRange& axis : model_.layout() != nullptr ? model_.layout()->axes : Ranges())
            parameters_.push_back(axis.first);
        full_ = Given(task.space, ByIndex()).at_full_fidelity();
        domain_ = under_conditions(model_.domain(), model_, full_);
        fit(domain().dimension() > many_axes ? row_limit / 2 : row_limit);
    }

    [[nodiscard]] const RunModel& model() const { return model_; }
    [[nodiscard]] const Task& task() const { return model_.task(); }
    [[nodiscard]] const Tuning& tuning() const { return model_.tuning(); }
    [[nodiscard]] const Surrogates& models() const { return *models_; }
    [[nodiscard]] const Domain& domain() const { return domain_; }
    [[nodiscard]] const Observations& observations() const { return model_.observations(); }
    // The first of each axis.
    [[nodiscard]] const std::vector<std::int64_t>& parameters() const { return parameters_; }
    [[nodiscard]] bool has_blocks() const {
        return model_.layout() != nullptr && total_size(model_.layout()->axes) > std::ssize(parameters_);
    }

    [[nodiscard]] const Trial& trial(const Sample& sample) const { return excerpt_.history()[sample.id]; }
    [[nodiscard]] std::int64_t id(const Sample& sample) const { return excerpt_.id_in_run(sample.id); }

    [[nodiscard]] bool measured(std::int64_t id) const { return !forecasts_.contains(excerpt_.id_in_run(id)); }

    // A measured trial at this point, or null. Telling points of a large box apart takes a pass over their parameters.
    [[nodiscard]] const Trial* find(const Point& point) const {
        const Trial* found = point.space().large_box() ? nullptr : excerpt_.history().find(point);
        return found != nullptr && found->done() && measured(found->id) ? found : nullptr;
    }

    // That an output's readings differ from its true values.
    [[nodiscard]] double noise_chance(std::size_t k) const {
        return models()[k].noise.modelled() ? models()[k].noise.chance : 0;
    }

    // In warped units. The part of the nugget that is not noise is the output's own, so it counts as uncertainty.
    [[nodiscard]] Prediction predict(std::size_t k, const std::vector<Point>& points) const {
        Matrix x = Matrix::Zero(padded(std::ssize(points)), domain().dimension());
        for (Index i = 0; const Point& point : points) {
            if (!point.space().matches(task().space)) refuse({"the point is from another space than the model's"});
            const Vector located = *model_.chart().locate(
                point.full_fidelity()
                    ? point
                    : Point(task().space, nearest_point(full_.pinned_space(), point.values()).values()));
            for (Index d = 0; d < x.cols(); ++d) x(i, d) = located[d];
            ++i;
        }
        Prediction prediction{Vector(x.rows()), Vector(x.rows())};
        if (x.rows() > 0) models()[k].predict(x, prediction.mean.data(), prediction.variance.data());
        for (double& variance : prediction.variance) variance += (1 - noise_chance(k)) * models()[k].nugget();
        return prediction;
    }

private:
    // A cheap level may be off by any amount, so its trials count only until there is a real one.
    static std::vector<Trial> real(std::vector<Trial> trials) {
        const auto cheap = [](const Trial& trial) { return !trial.point.full_fidelity(); };
        if (std::ranges::any_of(trials, [&](const Trial& trial) { return trial.done() && !cheap(trial); }))
            std::erase_if(trials, cheap);
        return trials;
    }

    // Where replicates have not settled whether there is noise, a second fit takes it for granted. That fit stands for
    // each output in which it finds some, unless the first explains the readings far better. To a model of blocks, the
    // effects that it can't see look like noise, so there it takes a replicate.
    void fit(std::size_t row_limit) {
        const auto fitted = [&](const std::vector<NoiseBelief>& noises) {
            Note unused;
            return model_.global(*model_.best(), noises, row_limit, true, unused);
        };
        std::vector<NoiseBelief> noises = model_.noises();
        models_ = fitted(noises);
        for (NoiseBelief& noise : noises) {
            const bool untested = noise.chance == NoiseBelief::untested;
            noise.assumed = !noise.certain() && noise.chance >= tuning().reported_chance && !(untested && has_blocks());
            if (untested && model_.repeatable()) noise.chance = tuning().continuous_chance;
        }
        while (std::ranges::any_of(noises, std::mem_fn(&NoiseBelief::assumed))) {
            Surrogates assuming = fitted(noises);
            bool refuted = false;
            for (std::size_t k = 0; k < noises.size(); ++k)
                if (!finds_noise(assuming[k], models()[k]))
                    refuted = std::exchange(noises[k].assumed, false) || refuted;
            if (refuted) continue;
            models_ = std::move(assuming);
            return;
        }
    }

    [[nodiscard]] bool finds_noise(const Surrogate& assuming, const Surrogate& neutral) const {
        const auto sizeable = [&](const Surrogate& output) {
            return std::sqrt(output.nugget()) >= tuning().reported_nugget;
        };
        return !assuming.warp().flat() && sizeable(assuming) &&
               (sizeable(neutral) || assuming.evidence() > neutral.evidence() - tuning().decisive_evidence);
    }

    Excerpt excerpt_;  // a result may lack some trials of its run, and a history may not
    std::set<std::int64_t> forecasts_;
    RunModel model_;
    Given full_;
    Domain domain_;  // at full fidelity
    std::optional<Surrogates> models_;
    std::vector<std::int64_t> parameters_;
};

}  // namespace sonde::detail
