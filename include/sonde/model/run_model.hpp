// The one model of a run, which serves the default search, the recommendation, the importances and the report.
//
// All that it says is a function of the history and its notes. Its members only spare it from reading a trial twice.
#pragma once

#include <sonde/model/subspace.hpp>
#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

class RunModel {
public:
    RunModel(Task task, const Tuning& tuning) : task_(std::move(task)), tuning_(tuning) {}
    RunModel(const RunModel&) = delete;

    void read(const History& history) {
        for (; noted_ < history.size(); ++noted_) {
            const std::shared_ptr<const Note>& note = history[noted_].note;
            if (note && !note->global_fit.empty()) global_note_ = note;
            if (note && !note->local_fit.empty()) local_note_ = note;
        }
        for (; finished_ < history.finished().size(); ++finished_) {
            Sample sample = sample_of(history[history.finished()[finished_]], task_.directions);
            if (best_ && !sample.beats(*best_)) continue;
            best_ = std::move(sample);
            best_position_ = finished_;
        }
        relevance_.read(history, task_.space, tuning_);
        choose_chart(history);
        view_->observations.read(history, *view_->chart, task_);
        view_->replicates.read(view_->observations, history);
        noises_ = view_->replicates.beliefs(task_, tuning_);
    }

    [[nodiscard]] const Task& task() const { return task_; }
    [[nodiscard]] const Tuning& tuning() const { return tuning_; }
    [[nodiscard]] const Relevance& relevance() const { return relevance_; }
    [[nodiscard]] const Chart& chart() const { return *view_->chart; }
    [[nodiscard]] const Domain& domain() const { return view_->domain; }
    [[nodiscard]] const Observations& observations() const { return view_->observations; }
    [[nodiscard]] const Replicates& replicates() const { return view_->replicates; }
    // One for each output; empty until a trial is done.
    [[nodiscard]] const std::vector<NoiseBelief>& noises() const { return noises_; }
    // Null if the chart is the whole space.
    [[nodiscard]] const Layout* layout() const { return view_->subspace ? &view_->subspace->layout : nullptr; }
    [[nodiscard]] double axes() const {
        return static_cast<double>(layout() != nullptr ? std::ssize(layout()->axes) : domain().dimension());
    }
    // Whether a trial can be run again: as it is, or else with a continuous parameter moved by a hair.
    [[nodiscard]] bool repeatable() const { return task_.noise.declared() || domain().has_continuous_axis(); }
    // By its reading. Null until a trial has finished.
    [[nodiscard]] const Sample* best() const { return best_ ? &observations().samples[best_position_] : nullptr; }

    // Of the whole chart, from at most `limit` samples: many near `focus`, which is done. A new fit goes into `note`.
    Surrogates global(const Sample& focus, const std::vector<NoiseBelief>& noises, std::size_t limit, bool refit,
                      Note& note) {
        std::optional<Prior>& prior = noises[0].modelled() ? view_->noisy_prior : view_->exact_prior;
        if (!prior) prior = global_prior(domain(), tuning_, noises[0].modelled());
        Surrogates models(*prior, task_.directions.size(), tuning_);
        if (global_note_) models.fit = global_note_->global_fit;
        // Among several objectives no one sample is the best of its cell.
        const double merged = task_.directions.size() == 1 ? tuning_.merge_distance : 0;
        const Samples rows = thinned(distinct(view_->coarse, merged, noises), focus.x, limit);
        if (models.update(rows, noises, finished_, tuning_.fit_evaluations, refit)) note.global_fit = models.fit;
        return models;
    }

    // The trust region around the best sample, as the last local step left it.
    [[nodiscard]] Frame frame() const {
        Frame made(domain().dimension());
        if (local_note_) made.restore(local_note_->frame);
        made.centre = best()->x;
        return made;
    }

    // The same model zoomed in: of the samples nearest the frame's centre, in its coordinates.
    Beliefs local(Frame& frame, Note& note) {
        if (!view_->local_prior) view_->local_prior = local_prior(domain(), tuning_);
        Surrogates models(*view_->local_prior, task_.directions.size(), tuning_);
        if (local_note_) models.fit = local_note_->local_fit;
        const std::vector<Sample> nearby = neighbourhood(distinct(view_->fine, 0, noises_), domain(), frame, tuning_);
        Samples rows;
        for (const Sample& sample : nearby) rows.push_back(&sample);
        // The frame has moved, so the last fit is only a start.
        models.update(rows, noises_, finished_, tuning_.local_fit_evaluations, true, true);
        note.local_fit = models.fit;
        std::vector<Vector> pending;
        for (const Vector& x : observations().pending) frame.local(x, pending.emplace_back());
        return models.beliefs(pending);
    }

private:
    // What depends on the chart.
    struct View {
        std::shared_ptr<Subspace> subspace;
        std::shared_ptr<const Chart> chart;
        Domain domain;
        Observations observations;
        Replicates replicates;
        DistinctSamples coarse, fine;
        std::optional<Prior> exact_prior, noisy_prior, local_prior;
    };

    // Under noise a repeat is news.
    Samples distinct(DistinctSamples& cells, double share, const std::vector<NoiseBelief>& noises) const {
        const bool noisy = std::ranges::any_of(noises, std::mem_fn(&NoiseBelief::modelled));
        return noisy ? observations().all() : cells.read(observations(), share);
    }

    void choose_chart(const History& history) {
        const Point anchor = best_ ? history[best_->id].point : centre_of(task_.space);
        const std::optional<Layout> wanted =
            layout_of(relevance_, anchor, static_cast<std::int64_t>(finished_), tuning_);
        if (view_ && layout() != nullptr) view_->subspace->anchor = anchor;
        if (view_ && (layout() != nullptr ? wanted == *layout() : !wanted)) return;
        view_ = std::make_unique<View>();
        if (wanted) {
            view_->chart = view_->subspace = std::make_shared<Subspace>(*wanted, anchor, task_.seed);
        } else {
            view_->chart = std::make_shared<WholeSpace>(task_.space);
        }
        view_->domain = view_->chart->domain();
    }

    const Task task_;
    const Tuning tuning_;
    Relevance relevance_;
    std::unique_ptr<View> view_;
    std::vector<NoiseBelief> noises_;
    std::optional<Sample> best_;
    std::size_t best_position_ = 0;
    std::shared_ptr<const Note> global_note_, local_note_;  // the latest with such a fit
    std::int64_t noted_ = 0;
    std::size_t finished_ = 0;
};

}  // namespace sonde::detail
