// Ask and tell: hands out trials, takes their results in any order, mends the record, and saves each event.
#pragma once

#include <mutex>
#include <sonde/run/earlier_results.hpp>
#include <sonde/run/proposer.hpp>
#include <sonde/run/stopping.hpp>

#if SONDE_DEFINES_ENTRIES
#include <sonde/strategy/pruner.hpp>
#endif

namespace sonde {
namespace detail {
class Dispatcher;
class Pruner;
class SheetReader;
}  // namespace detail

// May be shared between threads. A call that throws UsageError changes nothing.
class Optimizer {
public:
    SONDE_ENTRY Optimizer(const Space& space, const Directions& directions, const Options& options = {});

    // Empty when there is nothing to hand out: stop_reason() says why.
    std::optional<Trial> ask() { return ask(std::vector<Setting>()); }

    // The same, with the parameters that can't be chosen given: ask({{"air", 22}}).
    SONDE_ENTRY std::optional<Trial> ask(const std::vector<Setting>& conditions);

    // Up to `count` trials, to evaluate side by side.
    std::vector<Trial> ask(std::int64_t count, const std::vector<Setting>& conditions = {}) {
        if (count < 0) detail::refuse({"the count to ask for is ", count, ": it must not be negative"});
        std::vector<Trial> batch;
        while (std::ssize(batch) < count) {
            std::optional<Trial> trial = ask(conditions);
            if (!trial) break;
            batch.push_back(std::move(*trial));
        }
        return batch;
    }

    // A trial, or its id.
    class Ticket {
    public:
        Ticket(const Trial& trial) : id_(trial.id), point_(&trial.point) {}
        Ticket(std::int64_t id) : id_(id) {}

    private:
        friend Optimizer;
        std::int64_t id_;
        const Point* point_ = nullptr;
    };

    // The objective's value so far, at steps that increase. On Verdict::stop the trial has ended, and needs no tell().
    // `cost` is what it has cost so far, if that is not its step.
    Verdict report(Ticket ticket, double step, double value, std::optional<double> cost = {}) {
        const std::lock_guard lock(*mutex_);
        const Verdict verdict = judge(ticket, {step, value}, cost);
        if (verdict == Verdict::stop) end_early(ticket, {});
        return verdict;
    }

    // Takes whatever an objective may return. NaN or infinity fails the trial.
    template <class Returned = Outcome>
    void tell(Ticket ticket, const Returned& returned) {
        const std::lock_guard lock(*mutex_);
        enter({bounds_.marked(told(awaited(ticket), detail::to_outcome(returned)))});
    }
    void tell(Ticket ticket, std::initializer_list<double> values) { tell(ticket, Outcome{.values = values}); }

    // The point itself is at fault. The trial costs budget, and the search learns from it.
    void fail(Ticket ticket, std::string_view error = "reported as failed") {
        const std::lock_guard lock(*mutex_);
        const Trial& trial = awaited(ticket);
        enter({detail::failed(trial, error, detail::likely_cost(trial, history_))});
    }

    // No result will come, through no fault of the point. The budget is refunded, and the point may come again.
    void abandon(Ticket ticket) {
        const std::lock_guard lock(*mutex_);
        enter({detail::with_status(awaited(ticket), Trial::Status::abandoned)});
    }

    // An earlier result: one of the trials, but it costs no budget. One that the journal already holds is not repeated.
    template <class Returned = Outcome>
    void add(const Settings& settings, const Returned& returned) {
        const std::lock_guard lock(*mutex_);
        add_once({EarlierResult(settings, returned)}, false);
    }
    void add(const Settings& settings, std::initializer_list<double> values) {
        add(settings, Outcome{.values = values});
    }

    // A new outcome for a finished trial, failed or not.
    template <class Returned = Outcome>
    void correct(Ticket ticket, const Returned& returned) {
        const std::lock_guard lock(*mutex_);
        const Trial& before = mendable(ticket, Trial::Mend::correction);
        const Trial after = detail::mended(told(before, detail::to_outcome(returned)), Trial::Mend::correction);
        enter(detail::same_outcome(before, after) ? std::vector<Trial>() : std::vector{after});
    }
    void correct(Ticket ticket, std::initializer_list<double> values) { correct(ticket, Outcome{.values = values}); }

    // What was really run, for a pending or finished trial. It may be off the grid, or outside the space.
    void amend(Ticket ticket, const std::vector<Setting>& changes) {
        const std::lock_guard lock(*mutex_);
        const Trial& before = mendable(ticket, Trial::Mend::amendment);
        const Trial after = detail::amendment(before, detail::changed(before.point, changes));
        enter(before.point == after.point ? std::vector<Trial>() : std::vector{after});
    }

    // The trial no longer counts. Its budget is refunded, and its point may come again.
    void retract(Ticket ticket) {
        const std::lock_guard lock(*mutex_);
        enter({detail::retraction(mendable(ticket, Trial::Mend::retraction))});
    }

    // The same for every failed trial, once a fault that was not the points' is mended. Returns how many there were.
    std::int64_t retract_failed() {
        const std::lock_guard lock(*mutex_);
        std::vector<Trial> events;
        for (auto id = history_.finished().rbegin(); id != history_.finished().rend(); ++id)
            if (history_[*id].failed()) events.push_back(detail::retraction(history_[*id]));
        enter(events);
        return std::ssize(events);
    }

    // No more trials are handed out; those pending may still be told.
    void stop(std::string_view message = {}) {
        const std::lock_guard lock(*mutex_);
        stopping_.halt(StopReason::requested, message);
    }

    SONDE_ENTRY StopReason stop_reason() const;

    std::vector<Trial> pending() const {
        const std::lock_guard lock(*mutex_);
        std::vector<Trial> trials;
        for (const std::int64_t id : history_.pending()) trials.push_back(history_[id]);
        return trials;
    }

    SONDE_OUTLINE Result result() const {
        const std::lock_guard lock(*mutex_);
        const StopReason reason = stop_reason();
        return {task_, history_.trials(), reason, stopping_.message(reason)};
    }

private:
    friend detail::SheetReader;  // which enters a whole sheet as one
    friend detail::Dispatcher;   // which takes the two halves of report() one at a time

    // Records the report, and leaves the trial pending.
    SONDE_ENTRY Verdict judge(const Ticket& ticket, const CurvePoint& point, std::optional<double> cost = {});

    void end_early(const Ticket& ticket, std::optional<double> cost) {
        const std::lock_guard lock(*mutex_);
        enter({detail::stopped(awaited(ticket), cost)});
    }

    void resume(std::unique_ptr<EventLog> log) {
        log_ = std::move(log);
        for (Trial& event : log_->read()) {
            event.outside = !task_.space.allows(event.point);
            apply(std::move(event));
        }
        resumed_ = history_.size();
        interrupted_ = history_.pending();
        earlier_ = detail::EarlierResults(history_);
        proposer_.resume();
    }

    // Two runs often start with equal points, so a trial is known by the very coordinates that were handed out.
    // One that an earlier optimizer on this journal handed out can only be known by its values.
    const Trial& identified(const Ticket& ticket, const Trial& trial) const {
        const Point* const point = ticket.point_;
        const auto is = [&](const Trial& state) {
            return point->coordinates() == state.point.coordinates() || (trial.id < resumed_ && *point == state.point);
        };
        const std::span<const Trial> states = history_.superseded(trial.id);
        if (!point || is(trial) || std::ranges::any_of(states, is)) return history_[trial.id];
        detail::refuse({"trial ", trial.id, " is from another run, or its point was changed: ",
                        "tell it as it was handed out, amend() it, or add() it"});
    }
    const Trial& awaited(const Ticket& ticket) const { return identified(ticket, history_.awaited(ticket.id_)); }
    const Trial& mendable(const Ticket& ticket, Trial::Mend mend) const {
        return identified(ticket, history_.mendable(ticket.id_, mend));
    }

    Trial told(const Trial& before, Outcome outcome) const {
        return detail::told(before, std::move(outcome), task_, history_.limits());
    }

    SONDE_ENTRY void add_once(const std::vector<EarlierResult>& results, bool whole_list);

    // Records and saves the events, and then shows the callback those that are tells.
    SONDE_ENTRY void enter(const std::vector<Trial>& events);

    SONDE_OUTLINE void apply(Trial event) {
        if (detail::is_report(event)) return history_.record(std::move(event));
        const std::int64_t id = event.id;
        const bool was_pending = id >= 0 && id < history_.size() && history_[id].pending();
        if (event.mend != Trial::Mend::none) pruner_ = nullptr;
        history_.record(std::move(event));
        if (history_.judge(id, bounds_)) {
            ++judgements_;
            pruner_ = nullptr;
            proposer_.start_afresh();
            stopping_.review(history_);
        }
        proposer_.notice(history_[id], was_pending);
        stopping_.notice(history_[id]);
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
    detail::LimitBounds bounds_;
    std::int64_t judgements_ = 0;  // how often a limit has moved
    detail::Proposer proposer_;
    detail::Stopping stopping_;
    detail::EarlierResults earlier_;  // those of the journal
    Callback callback_;
    std::unique_ptr<EventLog> log_;
    std::vector<Trial> unsaved_;
    std::int64_t resumed_ = 0;                // trials read from the journal
    std::vector<std::int64_t> interrupted_;   // those of them that were pending, and have not reported since
    bool conditioned_ = false;                // the last ask had conditions
    std::shared_ptr<detail::Pruner> pruner_;  // null until a report, and again once a trial is mended
    // Recursive, so that a callback may call result(); held by pointer, so that an optimizer can be moved.
    std::unique_ptr<std::recursive_mutex> mutex_ = std::make_unique<std::recursive_mutex>();
};

#if SONDE_DEFINES_ENTRIES
namespace detail {
// Why no new point was found.
inline StopReason why_dry(const Task& task, const History& history, const Given& given) {
    if (!used_up(task, history, given.at_full_fidelity())) return StopReason::no_point_found;
    const bool everywhere = given.empty() || used_up(task, history, Given(task.space, ByIndex()).at_full_fidelity());
    return everywhere ? StopReason::used_up : StopReason::conditions_used_up;
}
}  // namespace detail

Optimizer::Optimizer(const Space& space, const Directions& directions, const Options& options)
    : task_(detail::checked_task(space, directions, options)),
      proposer_(task_, options),
      stopping_(task_, options),
      callback_(options.callback) {
    // A mistake among them is refused before the journal is touched.
    for (const EarlierResult& result : options.earlier_results)
        told({.point = result.settings.in(task_.space)}, result.outcome);
    if (options.journal) resume(options.journal(task_));
    add_once(options.earlier_results, true);
}

StopReason Optimizer::stop_reason() const {
    const std::lock_guard lock(*mutex_);
    return stopping_.reason(history_);
}

std::optional<Trial> Optimizer::ask(const std::vector<Setting>& conditions) {
    const std::lock_guard lock(*mutex_);
    const detail::Given given(task_.space, conditions);
    if (!given.empty() && stopping_.has_tolerance()) {
        detail::refuse({"options.tolerance can't be used with given conditions: ",
                        "it speaks of what is left to gain anywhere, and they keep the search from going there"});
    }
    save();
    // That no point was left under some conditions says nothing of others.
    if (std::exchange(conditioned_, !given.empty())) stopping_.run_dry(StopReason::none);
    if (stop_reason() != StopReason::none) return std::nullopt;
    std::optional<detail::Proposal> proposal = proposer_.next(history_, given);
    if (!proposal) {
        stopping_.run_dry(detail::why_dry(task_, history_, given));
        return std::nullopt;
    }
    Trial trial{.id = history_.size(), .point = std::move(proposal->point), .note = std::move(proposal->note)};
    for (const auto& [i, value] : given.values()) trial.given.push_back(task_.space.name(i));
    write({&trial, 1});  // first, so that a trial that was never handed out is not left pending
    apply(trial);
    return trial;
}

Verdict Optimizer::judge(const Ticket& ticket, const CurvePoint& point, std::optional<double> cost) {
    const std::lock_guard lock(*mutex_);
    if (task_.directions.size() > 1)
        detail::refuse({"report() needs one objective, and the run has ", task_.directions.size()});
    const std::int64_t id = awaited(ticket).id;
    const bool anew = std::ranges::count(interrupted_, id) > 0;
    const Trial event = detail::reported(history_[id], point, cost, anew);
    std::erase(interrupted_, id);
    enter({event});
    if (std::isnan(point.value)) return Verdict::stop;
    // The best trial may have had easier conditions.
    if (conditioned_) return Verdict::proceed;
    if (!pruner_) pruner_ = std::make_shared<detail::Pruner>(task_, detail::Tuning());
    return pruner_->hopeless(history_, history_[id]) ? Verdict::stop : Verdict::proceed;
}

void Optimizer::add_once(const std::vector<EarlierResult>& results, bool whole_list) {
    std::vector<Trial> events, rebounded;
    std::vector<Limit> pattern = history_.limits();
    for (const EarlierResult& result : results) {
        const Trial bare = detail::at_point({.added = true}, result.settings.in(task_.space));
        Trial trial = detail::told(bare, result.outcome, task_, pattern);
        if (pattern.empty()) pattern = trial.limits;
        if (result.trial && detail::EarlierResults::is_own(trial, *result.trial, history_)) continue;
        const std::optional<std::int64_t> id = earlier_.claim(trial, history_);
        if (!id) {
            events.push_back(std::move(trial));
        } else if (detail::same_readings(history_[*id], trial) && bounds_.stated(history_[*id]) != trial.limits) {
            rebounded.push_back(detail::mended(told(history_[*id], result.outcome), Trial::Mend::correction));
        }
    }
    std::erase_if(events, [&](const Trial& trial) { return earlier_.claim_rounded(trial, history_); });
    for (std::int64_t id = history_.size(); Trial& trial : events) {
        trial.id = id++;
        // Under declared noise, a second reading at a point is to be expected.
        if (whole_list || !task_.noise.declared()) earlier_.refuse_conflict(trial, history_);
        if (whole_list) earlier_.refuse_moved(trial, history_);
    }
    events.insert(events.begin(), rebounded.begin(), rebounded.end());
    enter(events);
}

void Optimizer::enter(const std::vector<Trial>& events) {
    const auto is_tell = [](const Trial& event) {
        return event.finished() && !event.added && event.mend == Trial::Mend::none;
    };
    for (const Trial& event : events) {
        apply(event);
        if (log_) unsaved_.push_back(event);
        if (is_tell(event)) stopping_.count(history_[event.id]);
    }
    save();
    for (const Trial& event : events) {
        try {
            if (is_tell(event) && callback_(Trial(history_[event.id])) == Verdict::stop)
                stopping_.halt(StopReason::callback);
        } catch (const Stop& request) {
            stop(request.what());
        }
    }
}
#endif

}  // namespace sonde
