// Some of a run's trials as a history of their own, numbered from 0.
#pragma once

#include <sonde/trial/history.hpp>

namespace sonde::detail {

class Excerpt {
public:
    // Leaves out those that don't count, and those that were stopped.
    explicit Excerpt(std::vector<Trial> trials) {
        std::unordered_map<std::int64_t, std::int64_t> renumbered;
        for (Trial& trial : trials) {
            if (!trial.counts() || trial.stopped()) continue;
            trial.note = rebased(trial.note, [&](std::int64_t base) {
                const auto found = renumbered.find(base);
                return found == renumbered.end() ? -1 : found->second;
            });
            ids_.push_back(trial.id);
            trial.id = renumbered[ids_.back()] = history_.size();
            trial.mend = Trial::Mend::none;
            if (!trial.added) history_.record(with_status(trial, Trial::Status::pending));
            if (trial.finished()) history_.record(std::move(trial));
        }
    }

    [[nodiscard]] const History& history() const { return history_; }

    // What a trial of the excerpt is numbered in the run; and a note that was made for the excerpt, for the run.
    [[nodiscard]] std::int64_t id_in_run(std::int64_t id) const { return ids_[static_cast<std::size_t>(id)]; }
    [[nodiscard]] std::shared_ptr<const Note> note_in_run(const std::shared_ptr<const Note>& note) const {
        return rebased(note, [&](std::int64_t base) { return base < std::ssize(ids_) ? id_in_run(base) : -1; });
    }

private:
    template <class Renumber>
    static std::shared_ptr<const Note> rebased(const std::shared_ptr<const Note>& note, const Renumber& renumber) {
        if (!note || !note->probe || note->probe->base < 0) return note;
        Note copy = *note;
        copy.probe->base = renumber(note->probe->base);
        return std::make_shared<const Note>(std::move(copy));
    }

    History history_;
    std::vector<std::int64_t> ids_;
};

}  // namespace sonde::detail
