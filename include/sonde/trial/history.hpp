// Every trial of a run so far, and the rules by which one event may follow another.
#pragma once

#include <sonde/trial/bounds.hpp>
#include <sonde/trial/total.hpp>
#include <span>
#include <unordered_map>

namespace sonde {

// To a search it only grows: after a trial is mended or a limit moves, the search is started afresh.
class History {
public:
    // Indexed by id.
    const std::vector<Trial>& trials() const { return trials_; }
    // The ids of done, failed and stopped trials, in the order in which they were told or added.
    const std::vector<std::int64_t>& finished() const { return finished_; }
    // In increasing order.
    const std::vector<std::int64_t>& pending() const { return pending_; }
    // The budget used: pending and failed trials count; added, abandoned and retracted ones don't.
    std::int64_t spent() const { return spent_; }
    // The sum of the trials' charges.
    double cost() const { return cost_.value(); }
    // Also the id of the next trial.
    std::int64_t size() const { return std::ssize(trials_); }
    const Trial& operator[](std::int64_t id) const { return trials_[static_cast<std::size_t>(id)]; }

    // What the trial was before each time that it was mended, the oldest first.
    std::span<const Trial> superseded(std::int64_t id) const {
        const auto found = superseded_.find(id);
        return found == superseded_.end() ? std::span<const Trial>() : found->second;
    }

    // Whether a trial that counts has this point.
    bool contains(const Point& point) const { return find(point) != nullptr; }

    // Such a trial, or null.
    const Trial* find(const Point& point) const {
        const std::uint64_t fingerprint = point.fingerprint();
        for (auto entry = ids_.find(fingerprint); entry != ids_.end() && entry->first == fingerprint; ++entry) {
            const Trial& trial = (*this)[entry->second];
            if (trial.counts() && trial.point == point) return &trial;
        }
        return nullptr;
    }

    // Whether the trial is pending, and not so often overtaken by later ones that it may never come.
    bool expected(std::int64_t id) const {
        return id < size() && (*this)[id].pending() && size() - id <= 3 * std::ssize(pending_) + 2;
    }

    // Refuses an id that no trial has.
    const Trial& at(std::int64_t id) const {
        if (id < 0 || id >= size()) detail::refuse({"trial ", id, " was never handed out in this run"});
        return (*this)[id];
    }

    // Refuses an id that is not pending.
    const Trial& awaited(std::int64_t id) const {
        if (at(id).retracted()) detail::refuse({"trial ", id, " was retracted: add() its result as a new trial"});
        if (at(id).pending()) return at(id);
        if (at(id).stopped()) {
            detail::refuse({"trial ", id, " ended when report() said to stop, and needs no tell(): ",
                            "if it ran to its end all the same, correct() gives it its outcome"});
        }
        detail::refuse({"trial ", id, " has already been told", at(id).finished() ? ": correct() changes it" : ""});
    }

    // Refuses an id that can't be mended so.
    const Trial& mendable(std::int64_t id, Trial::Mend mend) const {
        const Trial& trial = at(id);
        if (!trial.counts()) {
            detail::refuse({"trial ", id, trial.retracted() ? " was retracted" : " was abandoned",
                            ", and no longer counts: add() enters a result as a new trial"});
        }
        if (trial.pending() && mend == Trial::Mend::correction)
            detail::refuse({"trial ", id, " is pending, and has no outcome to correct: tell() it"});
        return trial;
    }

    bool has_stopped() const { return stopped_ > 0; }
    bool has_residuals() const { return with_residuals_ > 0; }

    // Those of a done trial, whose names and order every other shares.
    const std::vector<Limit>& limits() const { return limits_; }

    // An event is a trial in its new state: it says so if it mends one, and is otherwise pending for an ask, `added`
    // for an add, a report, or else a tell. One that can't follow the others is refused, and changes nothing.
    void record(Trial event) {
        const std::int64_t id = event.id;
        if (detail::is_report(event)) return extend_curve(awaited(id).id, event.curve.back(), event.cost);
        const bool mends = event.mend != Trial::Mend::none, is_new = !mends && (event.pending() || event.added);
        if (is_new && id != size()) detail::refuse({"trial ", id, " is out of turn: the next is ", size()});
        const Trial* const before = is_new ? nullptr : mends ? &mendable(id, event.mend) : &awaited(id);
        if (event.done()) check_residuals(event, before);
        if (event.done()) check_constraints(event, before);

        if (is_new || event.mend == Trial::Mend::amendment) ids_.emplace(event.point.fingerprint(), id);
        if (is_new && event.note && event.note->probe) probes_.push_back(id);
        if (is_new)
            trials_.push_back({.id = id, .status = Trial::Status::abandoned, .note = event.note, .given = event.given});
        Trial& trial = trials_[static_cast<std::size_t>(id)];
        if (event.curve.empty()) event.curve = trial.curve;
        tally(trial, event);
        event.note = trial.note;
        event.given = trial.given;
        if (mends) superseded_[id].push_back(std::move(trial));
        trial = std::move(event);
        if (mends) forget_inferences(trial);
        cost_.set(static_cast<std::size_t>(id), trial.charge());
    }

    // Shows `bounds` the event that was just recorded, and judges the trials by them. Returns whether others changed.
    bool judge(std::int64_t id, detail::LimitBounds& bounds) {
        Trial& latest = trials_[static_cast<std::size_t>(id)];
        const bool moved = bounds.notice(latest);
        bounds.judge(latest);
        if (!moved) return false;
        bool changed = false;
        for (Trial& trial : trials_) {
            changed = bounds.judge(trial) || changed;
            if (trial.done()) limits_ = trial.limits;
        }
        if (changed) forget_fits();
        return changed;
    }

    void annotate(std::int64_t id, std::shared_ptr<const Note> note) {
        trials_.at(static_cast<std::size_t>(id)).note = std::move(note);
    }

private:
    void extend_curve(std::int64_t id, const CurvePoint& point, std::optional<double> cost) {
        Trial& trial = trials_[static_cast<std::size_t>(id)];
        while (!trial.curve.empty() && trial.curve.back().step >= point.step) trial.curve.pop_back();
        trial.curve.push_back(point);
        trial.cost = cost;
    }

    void tally(const Trial& before, const Trial& after) {
        const auto costs = [](const Trial& trial) { return trial.counts() && !trial.added ? 1 : 0; };
        spent_ += costs(after) - costs(before);
        done_ += (after.done() ? 1 : 0) - (before.done() ? 1 : 0);
        stopped_ += (after.stopped() ? 1 : 0) - (before.stopped() ? 1 : 0);
        with_residuals_ += (after.residuals.empty() ? 0 : 1) - (before.residuals.empty() ? 0 : 1);
        if (!after.residuals.empty()) residual_count_ = after.residuals.size();
        if (after.pending() && !before.pending()) pending_.push_back(after.id);
        if (before.pending() && !after.pending()) pending_.erase(std::ranges::lower_bound(pending_, after.id));
        if (after.finished() && !before.finished()) {
            finished_.push_back(after.id);
            turns_.resize(trials_.size());
            turns_[static_cast<std::size_t>(after.id)] = next_turn_++;
        }
        const auto sooner = [&](std::int64_t a, std::int64_t b) {
            return turns_[static_cast<std::size_t>(a)] < turns_[static_cast<std::size_t>(b)];
        };
        if (before.finished() && !after.finished())
            finished_.erase(std::ranges::lower_bound(finished_, after.id, sooner));
    }

    // Notes hold fits to the record as it was.
    void forget_fits() {
        for (; forgotten_ < size(); ++forgotten_)
            annotate(forgotten_, detail::without_fits((*this)[forgotten_].note, true));
    }

    // A probe is only a pair of points, which stands while they both do.
    void forget_inferences(const Trial& mended) {
        forget_fits();
        if (mended.mend == Trial::Mend::correction) return;
        for (const std::int64_t id : probes_) {
            const std::shared_ptr<const Note>& note = (*this)[id].note;
            if (note && note->probe && (id == mended.id || note->probe->base == mended.id))
                annotate(id, detail::without_fits(note, false));
        }
    }

    // A trial may have none, as an earlier result often does.
    void check_residuals(const Trial& trial, const Trial* before) const {
        const std::int64_t others = with_residuals_ - (before != nullptr && !before->residuals.empty() ? 1 : 0);
        if (others == 0 || trial.residuals.empty() || trial.residuals.size() == residual_count_) return;
        detail::refuse({"trial ", trial.id, " has ", trial.residuals.size(), " residuals: it needs ", residual_count_,
                        ", like those before it"});
    }

    // The first done trial sets the pattern, for as long as any is done.
    void check_constraints(const Trial& trial, const Trial* before) {
        if (done_ == (before != nullptr && before->done() ? 1 : 0)) {
            constraint_count_ = trial.constraints.size();
            limits_ = trial.limits;
        }
        const auto alike = [](const Limit& a, const Limit& b) {
            return a.name == b.name && std::isinf(a.low) == std::isinf(b.low) &&
                   std::isinf(a.high) == std::isinf(b.high);
        };
        const auto listed = [](const std::vector<Limit>& limits) {
            const auto one = [&](std::int64_t k) {
                const Limit& limit = limits[static_cast<std::size_t>(k)];
                return detail::joined({detail::in_quotes(limit.name), " ", detail::bounds_text(limit)});
            };
            return limits.empty() ? "no limits" : detail::listing(std::ssize(limits), one);
        };
        if (!std::equal(limits_.begin(), limits_.end(), trial.limits.begin(), trial.limits.end(), alike)) {
            detail::refuse({"trial ", trial.id, " has ", listed(trial.limits), ": it needs limits of the same names ",
                            "and kinds as those before it, which have ", listed(limits_)});
        }
        if (trial.constraints.size() == constraint_count_) return;
        detail::refuse({"trial ", trial.id, " has ", trial.constraints.size(), " constraints: it needs ",
                        constraint_count_, ", like those before it"});
    }

    std::vector<Trial> trials_;
    std::vector<std::int64_t> finished_;
    std::vector<std::int64_t> turns_;  // by id; they increase along `finished_`
    std::int64_t next_turn_ = 0;
    std::vector<std::int64_t> pending_;
    std::vector<std::int64_t> probes_;
    std::unordered_multimap<std::uint64_t, std::int64_t> ids_;  // by the point's fingerprint
    std::unordered_map<std::int64_t, std::vector<Trial>> superseded_;
    std::size_t constraint_count_ = 0;
    std::vector<Limit> limits_;
    std::int64_t spent_ = 0;
    detail::Total cost_;
    std::int64_t done_ = 0;
    std::int64_t stopped_ = 0;
    std::int64_t with_residuals_ = 0;
    std::size_t residual_count_ = 0;
    std::int64_t forgotten_ = 0;  // the notes of the trials before this one hold no fits
};

}  // namespace sonde
