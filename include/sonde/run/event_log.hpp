// The seam through which a run is saved and resumed. <sonde/journal.hpp> implements it.
#pragma once

#include <sonde/run/result.hpp>
#include <span>

namespace sonde {

// The events of one run, in order. An event is a trial in its new state, as History::record() takes it.
class EventLog {
public:
    virtual ~EventLog() = default;

    // The events saved so far. Called once, before any write.
    virtual std::vector<Trial> read() = 0;
    // Saves them, results durably, or throws; the next write then takes the place of the failed one.
    virtual void write(std::span<const Trial> events) = 0;
};

// A journal can't be opened, read or written.
class JournalError : public std::runtime_error {
public:
    explicit JournalError(const std::string& message, Result result = {})
        : std::runtime_error(message), result_(std::make_shared<Result>(std::move(result))) {}

    // After a failed write, every trial of the run, saved or not.
    Result result() const { return *result_; }

private:
    std::shared_ptr<const Result> result_;
};

}  // namespace sonde
