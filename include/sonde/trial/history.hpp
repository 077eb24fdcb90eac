// Every trial of a run so far, and the rules by which one may follow another.
#pragma once

#include <sonde/trial/trial.hpp>
#include <unordered_map>

namespace sonde {

class History {
public:
    // Indexed by id. It only grows.
    const std::vector<Trial>& trials() const { return trials_; }
    // The ids of done and failed trials, in the order in which they were told or added. It only grows.
    const std::vector<std::int64_t>& finished() const { return finished_; }
    // In increasing order.
    const std::vector<std::int64_t>& pending() const { return pending_; }
    // The budget used: pending and failed trials count, added and abandoned ones don't.
    std::int64_t spent() const { return spent_; }
    // Also the id of the next trial.
    std::int64_t size() const { return std::ssize(trials_); }
    const Trial& operator[](std::int64_t id) const { return trials_[static_cast<std::size_t>(id)]; }

    // Whether a trial that was not abandoned has this point.
    bool contains(const Point& point) const { return find(point) != nullptr; }

    // Such a trial, or null.
    const Trial* find(const Point& point) const {
        const std::uint64_t fingerprint = point.fingerprint();
        for (auto entry = ids_.find(fingerprint); entry != ids_.end() && entry->first == fingerprint; ++entry) {
            const Trial& trial = (*this)[entry->second];
            if (!trial.abandoned() && trial.point == point) return &trial;
        }
        return nullptr;
    }

    // Whether the trial is pending, and not so often overtaken by later ones that it may never come.
    bool expected(std::int64_t id) const {
        return id < size() && (*this)[id].pending() && size() - id <= 3 * std::ssize(pending_) + 2;
    }

    // Refuses an id that is not pending.
    const Trial& awaited(std::int64_t id) const {
        if (id < 0 || id >= size()) detail::refuse({"trial ", id, " was never handed out in this run"});
        if (!(*this)[id].pending()) detail::refuse({"trial ", id, " has already been told"});
        return (*this)[id];
    }

    // An event is a trial in its new state: pending for an ask, `added` for an add, and otherwise a tell.
    // One that can't follow the others is refused, and changes nothing.
    void record(Trial event) {
        const std::int64_t id = event.id;
        const bool is_new = event.pending() || event.added;
        if (!is_new) awaited(id);
        if (is_new && id != size()) {
            detail::refuse({"trial ", id, " is out of turn: the next is ", size()});
        }
        if (event.done()) check_constraints(event);

        if (event.done() || event.failed()) finished_.push_back(id);
        if (event.pending()) pending_.push_back(id);
        spent_ += event.pending() ? 1 : event.abandoned() ? -1 : 0;
        if (is_new) {
            ids_.emplace(event.point.fingerprint(), id);
            trials_.push_back(std::move(event));
        } else {
            pending_.erase(std::lower_bound(pending_.begin(), pending_.end(), id));
            trials_[static_cast<std::size_t>(id)] = std::move(event);
        }
    }

    void annotate(std::int64_t id, std::shared_ptr<const Note> note) {
        trials_.at(static_cast<std::size_t>(id)).note = std::move(note);
    }

private:
    void check_constraints(const Trial& trial) {
        if (!constraint_count_) constraint_count_ = trial.constraints.size();
        if (trial.constraints.size() == *constraint_count_) return;
        detail::refuse({"trial ", trial.id, " has ", trial.constraints.size(), " constraints: it needs ",
                        *constraint_count_, ", like those before it"});
    }

    std::vector<Trial> trials_;
    std::vector<std::int64_t> finished_;
    std::vector<std::int64_t> pending_;
    std::unordered_multimap<std::uint64_t, std::int64_t> ids_;  // by the point's fingerprint
    std::optional<std::size_t> constraint_count_;
    std::int64_t spent_ = 0;
};

}  // namespace sonde
