// Ask and tell: hands out trials, takes their results in any order, and saves each event.
#pragma once

#include <mutex>
#include <sonde/run/proposer.hpp>
#include <sonde/run/stopping.hpp>

namespace sonde {

// May be shared between threads. A call that throws UsageError changes nothing.
class Optimizer {
public:
    SONDE_ENTRY Optimizer(const Space& space, const Directions& directions, const Options& options = {});

    // Empty when there is nothing to hand out: stop_reason() says why.
    SONDE_ENTRY std::optional<Trial> ask();

    // Up to `count` trials, to evaluate side by side.
    std::vector<Trial> ask(std::int64_t count) {
        if (count < 0) detail::refuse({"the count to ask for is ", count, ": it must not be negative"});
        std::vector<Trial> batch;
        while (std::ssize(batch) < count) {
            std::optional<Trial> trial = ask();
            if (!trial) break;
            batch.push_back(std::move(*trial));
        }
        return batch;
    }

    // A pending trial, or its id.
    class Ticket {
    public:
        Ticket(const Trial& trial) : id_(trial.id), point_(&trial.point) {}
        Ticket(std::int64_t id) : id_(id) {}

    private:
        friend Optimizer;
        std::int64_t id_;
        const Point* point_ = nullptr;
    };

    // Takes whatever an objective may return. NaN or infinity fails the trial.
    template <class Returned = Outcome>
    void tell(Ticket ticket, const Returned& returned) {
        const std::lock_guard lock(*mutex_);
        finish(checked(awaited(ticket), detail::to_outcome(returned)));
    }
    void tell(Ticket ticket, std::initializer_list<double> values) { tell(ticket, Outcome{.values = values}); }

    // The point itself is at fault. The trial costs budget, and the search learns from it.
    void fail(Ticket ticket, std::string_view error = "reported as failed") {
        const std::lock_guard lock(*mutex_);
        finish(detail::failed(awaited(ticket), error));
    }

    // No result will come, through no fault of the point. The budget is refunded, and the point may come again.
    void abandon(Ticket ticket) {
        const std::lock_guard lock(*mutex_);
        Trial trial = awaited(ticket);
        trial.status = Trial::Status::abandoned;
        record(trial);
        save();
    }

    // An earlier result: one of the trials, but it costs no budget. One that the journal already holds is not repeated.
    template <class Returned = Outcome>
    void add(const Settings& settings, const Returned& returned) {
        const std::lock_guard lock(*mutex_);
        add_once(checked(EarlierResult(settings, returned)));
        save();
    }
    void add(const Settings& settings, std::initializer_list<double> values) {
        add(settings, Outcome{.values = values});
    }

    // No more trials are handed out; those pending may still be told.
    void stop(std::string_view message = {}) {
        const std::lock_guard lock(*mutex_);
        stopping_.halt(StopReason::requested, message);
    }

    StopReason stop_reason() const {
        const std::lock_guard lock(*mutex_);
        return stopping_.reason(history_);
    }

    std::vector<Trial> pending() const {
        const std::lock_guard lock(*mutex_);
        std::vector<Trial> trials;
        for (const std::int64_t id : history_.pending()) trials.push_back(history_[id]);
        return trials;
    }

    SONDE_OUTLINE Result result() const {
        const std::lock_guard lock(*mutex_);
        return {task_, history_.trials(), stop_reason(), stopping_.message()};
    }

private:
    void resume(std::unique_ptr<EventLog> log) {
        log_ = std::move(log);
        std::vector<Trial> events = log_->read();
        for (const Trial& event : events) {
            apply(event);
            if (event.added) added_before_.emplace(event.point.fingerprint(), event.id);
        }
        resumed_ = history_.size();
        proposer_.resume(std::move(events));
    }

    // Two runs often start with equal points, so a trial is known by the very coordinates that were handed out.
    // One that an earlier optimizer on this journal handed out can only be known by its values.
    const Trial& awaited(const Ticket& ticket) const {
        const Trial& trial = history_.awaited(ticket.id_);
        const Point* const point = ticket.point_;
        if (!point || point->coordinates() == trial.point.coordinates()) return trial;
        if (trial.id < resumed_ && *point == trial.point) return trial;
        detail::refuse({"trial ", trial.id,
                        " is from another run, or its point was changed: tell it as it was handed out, or add() it"});
    }

    Trial checked(const Trial& pending, Outcome outcome) const {
        Trial trial = detail::concluded(pending, std::move(outcome));
        if (!trial.done() || trial.values.size() == task_.directions.size()) return trial;
        detail::refuse({"the outcome has ", trial.values.size(), " values: it needs ", task_.directions.size(),
                        ", one for each direction"});
    }

    Trial checked(const EarlierResult& result) const {
        return checked({.point = result.settings.in(task_.space), .added = true}, result.outcome);
    }

    void add_once(Trial trial) {
        const auto [first, last] = added_before_.equal_range(trial.point.fingerprint());
        for (auto entry = first; entry != last; ++entry) {
            const Trial& saved = history_[entry->second];
            if (saved.point == trial.point && saved.values == trial.values && saved.constraints == trial.constraints) {
                added_before_.erase(entry);
                return;
            }
        }
        trial.id = history_.size();
        record(trial);
    }

    SONDE_ENTRY void finish(const Trial& trial);

    SONDE_OUTLINE void apply(const Trial& event) {
        history_.record(event);
        proposer_.notice(event);
        stopping_.notice(event);
    }

    void record(const Trial& event) {
        apply(event);
        if (log_) unsaved_.push_back(event);
    }

    // What a failed write left unsaved goes out with the next.
    void save() {
        write(unsaved_);
        unsaved_.clear();
    }

    void write(std::span<const Trial> events) {
        try {
            if (log_ && !events.empty()) log_->write(events);
        } catch (const std::runtime_error& error) {
            throw JournalError(error.what(), result());
        }
    }

    Task task_;
    History history_;
    detail::Proposer proposer_;
    detail::Stopping stopping_;
    Callback callback_;
    std::unique_ptr<EventLog> log_;
    std::vector<Trial> unsaved_;
    std::int64_t resumed_ = 0;                                           // trials read from the journal
    std::unordered_multimap<std::uint64_t, std::int64_t> added_before_;  // those that add() has yet to meet again
    // Recursive, so that a callback may call result(); held by pointer, so that an optimizer can be moved.
    std::unique_ptr<std::recursive_mutex> mutex_ = std::make_unique<std::recursive_mutex>();
};

#if SONDE_DEFINES_ENTRIES
Optimizer::Optimizer(const Space& space, const Directions& directions, const Options& options)
    : task_(detail::checked_task(space, directions, options)),
      proposer_(task_, options),
      stopping_(task_, options),
      callback_(options.callback) {
    std::vector<Trial> earlier;
    for (const EarlierResult& result : options.earlier_results) earlier.push_back(checked(result));
    if (options.journal) resume(options.journal(task_));
    for (Trial& trial : earlier) add_once(std::move(trial));
    save();
}

std::optional<Trial> Optimizer::ask() {
    const std::lock_guard lock(*mutex_);
    save();
    if (stop_reason() != StopReason::none) return std::nullopt;
    std::optional<detail::Proposal> proposal = proposer_.next(history_);
    if (!proposal) {
        stopping_.run_dry(detail::used_up(task_, history_) ? StopReason::used_up : StopReason::no_point_found);
        return std::nullopt;
    }
    Trial trial{.id = history_.size(), .point = std::move(proposal->point), .note = std::move(proposal->note)};
    write({&trial, 1});  // first, so that a trial that was never handed out is not left pending
    apply(trial);
    return trial;
}

void Optimizer::finish(const Trial& trial) {
    record(trial);
    stopping_.count_failures(trial);
    save();
    try {
        if (callback_(trial) == Verdict::stop) stopping_.halt(StopReason::callback);
    } catch (const Stop& request) {
        stop(request.what());
    }
}
#endif

}  // namespace sonde
