// A result in a few aligned lines.
#pragma once

#include <sonde/run/result.hpp>

namespace sonde {
namespace detail {

SONDE_OUTLINE inline std::string rounded_text(double value, int digits) {
    std::array<char, 32> buffer{};
    char* const end = buffer.data() + buffer.size();
    return {buffer.data(), std::to_chars(buffer.data(), end, value, std::chars_format::general, digits).ptr};
}

class Summary {
public:
    explicit Summary(const Result& result) {
        if (!result.feasible()) {
            add("best value",
                {result.count(Trial::Status::done) > 0 ? "none: no trial is feasible" : "none: no trial succeeded"});
        } else if (result.task.directions.size() == 1) {
            add_best(result.best(), result.task.directions.front());
        } else {
            add_front(result.pareto_front(), result.task.directions);
        }
        add_counts(result);
        add("stopped", {describe(result.stop_reason), result.stop_message.empty() ? "" : ": ", result.stop_message});
    }

    std::string text() const {
        std::size_t widest = 0;
        for (const std::string& name : names_) widest = (std::max)(widest, width(name));
        std::string all;
        for (std::size_t i = 0; i < names_.size(); ++i)
            all = joined({all, names_[i], std::string(widest + 2 - width(names_[i]), ' '), values_[i], "\n"});
        return all;
    }

private:
    static constexpr int digits = 8;

    // In characters of UTF-8.
    static std::size_t width(const std::string& name) {
        return static_cast<std::size_t>(
            std::count_if(name.begin(), name.end(), [](char c) { return (c & 0xC0) != 0x80; }));
    }

    static const char* aim(Direction direction) { return direction == minimize ? "minimized" : "maximized"; }

    void add(std::string_view name, Pieces value) {
        const std::string lines = joined(value);
        names_.push_back(std::string(name));
        values_.push_back(lines.substr(0, lines.find_first_of("\r\n")));
    }

    void add_best(const Trial& best, Direction direction) {
        add("best value", {rounded_text(best.value, digits), " (", aim(direction), ", trial ", best.id, ")"});
        for (const std::int64_t i : shown_parameters(best.point))
            add(joined({"  ", best.point.space().name(i)}), {best.point.label(i)});
        if (best.point.size() > shown_limit) add("  ...", {best.point.size(), " parameters in all"});
        if (best.constraints.empty()) return;
        const auto excess = [&](std::int64_t k) {
            return rounded_text(best.constraints[static_cast<std::size_t>(k)], 4);
        };
        add("constraints", {listing(std::ssize(best.constraints), excess)});
    }

    void add_front(const std::vector<Trial>& front, const std::vector<Direction>& directions) {
        add("Pareto front", {front.size(), front.size() == 1 ? " trial" : " trials"});
        for (std::size_t k = 0; k < directions.size(); ++k) {
            double low = front.front().values[k], high = low;
            for (const Trial& trial : front) {
                low = (std::min)(low, trial.values[k]);
                high = (std::max)(high, trial.values[k]);
            }
            add(joined({"  objective ", k}),
                {rounded_text(low, digits), " to ", rounded_text(high, digits), " (", aim(directions[k]), ")"});
        }
    }

    void add_counts(const Result& result) {
        std::int64_t added = 0, infeasible = 0;
        const Trial* failure = nullptr;
        for (const Trial& trial : result.trials) {
            if (trial.added) ++added;
            if (trial.done() && !trial.feasible()) ++infeasible;
            if (trial.failed() && !failure) failure = &trial;
        }
        const std::int64_t failed = result.count(Trial::Status::failed), pending = result.count(Trial::Status::pending);
        add("evaluations", {result.count(Trial::Status::done) + failed - added});
        if (added > 0) add("earlier results", {added});
        if (pending > 0) add("pending", {pending});
        if (infeasible > 0) add("infeasible", {infeasible});
        add("failures", {failed, failure ? joined({", the first with: ", failure->error}) : ""});
    }

    std::vector<std::string> names_, values_;  // of the rows
};

}  // namespace detail

SONDE_ENTRY std::ostream& operator<<(std::ostream& out, const Result& result);

#if SONDE_DEFINES_ENTRIES
std::ostream& operator<<(std::ostream& out, const Result& result) { return out << detail::Summary(result).text(); }
#endif

}  // namespace sonde
