// The live line on standard error: trials done, the best so far, failures and the time left.
#pragma once

#include <cstdio>
#include <sonde/platform/terminal.hpp>
#include <sonde/run/stopping.hpp>
#include <sonde/run/summary.hpp>

namespace sonde::detail {

// Such as "42 s", "3 min" or "1.5 h".
inline std::string duration_text(double seconds) {
    if (seconds < 99) return joined({rounded_text(std::ceil(seconds), 6), " s"});
    if (seconds < 99 * 60) return joined({rounded_text(std::round(seconds / 60), 6), " min"});
    return joined({rounded_text(std::round(seconds / 360) / 10, 6), " h"});
}

class ProgressLine {
public:
    ProgressLine(const Directions& directions, const Options& options)
        : directions_(directions.each),
          budget_(options.budget),
          cost_limit_(options.cost_limit),
          time_limit_(options.time_limit),
          terminal_(stderr_is_terminal()),
          enabled_(options.progress == Progress::always || (options.progress == Progress::on_terminal && terminal_)) {}

    // A trial that was there before this program began: it says nothing of the pace.
    void inherit(const Trial& trial) {
        count(trial);
        inherited_ = finished_;
        inherited_cost_ = cost_;
    }

    // A limit has moved, so the best may be another.
    void review(const std::vector<Trial>& trials) {
        best_.clear();
        for (const Trial& trial : trials) compare(trial);
    }

    void advance(const Trial& trial) {
        count(trial);
        if (!enabled_) return;
        const double now = watch_.seconds();
        if (now < due_) return;
        due_ = now + (terminal_ ? 0.1 : 1);
        show(text(now));
    }

    // Leaves the final state on the screen, if anything was shown or the user asked for it in a file.
    void close() {
        if (!enabled_ || (terminal_ && width_ == 0)) return;
        show(joined({counts(), ", took ", duration_text(watch_.seconds())}));
        if (terminal_) std::fputc('\n', stderr);
    }

    // The line after `seconds` of this program's work.
    std::string text(double seconds) const {
        double left = time_limit_ ? time_limit_->count() - seconds : std::numeric_limits<double>::infinity();
        if (budget_ && finished_ > inherited_) {
            const double pace = seconds / static_cast<double>(finished_ - inherited_);
            left = (std::min)(left, pace * static_cast<double>(*budget_ - finished_));
        }
        if (cost_limit_ && cost_ > inherited_cost_)
            left = (std::min)(left, seconds * (*cost_limit_ - cost_) / (cost_ - inherited_cost_));
        return std::isinf(left) ? counts() : joined({counts(), ", ", duration_text((std::max)(0.0, left)), " left"});
    }

private:
    void count(const Trial& trial) {
        if (!trial.added && trial.finished()) ++finished_;
        cost_ += trial.charge();
        if (!trial.added && trial.failed()) ++failures_;
        compare(trial);
    }

    void compare(const Trial& trial) {
        if (!trial.feasible()) return;
        if (best_.empty()) best_ = trial.values;
        for (std::size_t k = 0; k < best_.size(); ++k) {
            if (sign(directions_[k]) * (trial.values[k] - best_[k]) < 0) best_[k] = trial.values[k];
        }
    }

    std::string counts() const {
        std::string line = joined({"sonde: ", finished_, budget_ ? "/" : "", budget_ ? Piece(*budget_) : "",
                                   best_.empty() ? " done, no best yet" : " done, best"});
        // Fewer digits for several objectives, since a line that wraps can't be redrawn.
        for (const double value : best_) line = joined({line, " ", rounded_text(value, best_.size() == 1 ? 6 : 3)});
        return joined({line, ", ", failures_, " failed"});
    }

    void show(std::string line) {
        width_ = (std::max)(width_, line.size());
        if (terminal_) line.resize(width_, ' ');
        std::fputs(joined({terminal_ ? "\r" : "", line, terminal_ ? "" : "\n"}).c_str(), stderr);
    }

    std::vector<Direction> directions_;
    std::optional<std::int64_t> budget_;
    std::optional<double> cost_limit_;
    std::optional<std::chrono::duration<double>> time_limit_;
    bool terminal_;
    bool enabled_;
    Stopwatch watch_;
    double due_ = 1;  // when the line may next be drawn
    std::size_t width_ = 0;
    std::int64_t finished_ = 0;
    std::int64_t inherited_ = 0;
    std::int64_t failures_ = 0;
    double cost_ = 0, inherited_cost_ = 0;
    std::vector<double> best_;  // of each objective alone
};

}  // namespace sonde::detail
