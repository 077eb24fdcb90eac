// A result in a few aligned lines.
#pragma once

#include <sonde/run/result.hpp>

namespace sonde {
namespace detail {

inline std::string rounded_text(double value, int digits) {
    std::array<char, 32> buffer{};
    char* const end = buffer.data() + buffer.size();
    return {buffer.data(), std::to_chars(buffer.data(), end, value, std::chars_format::general, digits).ptr};
}

class Summary {
public:
    explicit Summary(const Result& result) {
        if (!result.feasible()) {
            add("best value",
                result.count(Trial::Status::done) > 0 ? "none: no trial is feasible" : "none: no trial succeeded");
        } else if (result.task.directions.size() == 1) {
            add_best(result.best(), result.task.directions.front());
        } else {
            add_front(result.pareto_front(), result.task.directions);
        }
        add_counts(result);
        add("stopped", describe(result.stop_reason) + (result.stop_message.empty() ? "" : ": " + result.stop_message));
    }

    std::string text() const {
        std::size_t widest = 0;
        for (const auto& row : rows_) widest = (std::max)(widest, width(row.first));
        std::string all;
        for (const auto& [name, value] : rows_) all += name + std::string(widest + 2 - width(name), ' ') + value + '\n';
        return all;
    }

private:
    static constexpr int digits = 8;

    // In characters of UTF-8.
    static std::size_t width(const std::string& name) {
        return static_cast<std::size_t>(
            std::count_if(name.begin(), name.end(), [](char c) { return (c & 0xC0) != 0x80; }));
    }

    static std::string aim(Direction direction) { return direction == minimize ? "minimized" : "maximized"; }

    void add(std::string name, const std::string& value) {
        rows_.emplace_back(std::move(name), value.substr(0, value.find_first_of("\r\n")));
    }

    void add_best(const Trial& best, Direction direction) {
        add("best value",
            rounded_text(best.value, digits) + " (" + aim(direction) + ", trial " + std::to_string(best.id) + ")");
        const std::vector<std::int64_t> shown = shown_parameters(best.point);
        for (const std::int64_t i : shown) add("  " + best.point.space().name(i), best.point.label(i));
        if (best.point.size() > shown_limit) add("  ...", std::to_string(best.point.size()) + " parameters in all");
        if (best.constraints.empty()) return;
        add("constraints", listing(std::ssize(best.constraints), [&](std::int64_t k) {
                return rounded_text(best.constraints[static_cast<std::size_t>(k)], 4);
            }));
    }

    void add_front(const std::vector<Trial>& front, const std::vector<Direction>& directions) {
        add("Pareto front", std::to_string(front.size()) + (front.size() == 1 ? " trial" : " trials"));
        for (std::size_t k = 0; k < directions.size(); ++k) {
            const auto [low, high] = std::minmax_element(
                front.begin(), front.end(), [&](const Trial& a, const Trial& b) { return a.values[k] < b.values[k]; });
            add("  objective " + std::to_string(k), rounded_text(low->values[k], digits) + " to " +
                                                        rounded_text(high->values[k], digits) + " (" +
                                                        aim(directions[k]) + ")");
        }
    }

    void add_counts(const Result& result) {
        const std::vector<Trial>& trials = result.trials;
        const auto add_count = [&](const char* name, std::int64_t count) {
            if (count > 0) add(name, std::to_string(count));
        };
        const std::int64_t added = std::count_if(trials.begin(), trials.end(), std::mem_fn(&Trial::added));
        const std::int64_t done = result.count(Trial::Status::done);
        const std::int64_t failed = result.count(Trial::Status::failed);
        add("evaluations", std::to_string(done + failed - added));
        add_count("earlier results", added);
        add_count("pending", result.count(Trial::Status::pending));
        add_count("infeasible", done - std::count_if(trials.begin(), trials.end(), std::mem_fn(&Trial::feasible)));
        const auto first = std::find_if(trials.begin(), trials.end(), std::mem_fn(&Trial::failed));
        add("failures", std::to_string(failed) + (failed > 0 ? ", the first with: " + first->error : ""));
    }

    std::vector<std::pair<std::string, std::string>> rows_;
};

}  // namespace detail

inline std::ostream& operator<<(std::ostream& out, const Result& result) {
    return out << detail::Summary(result).text();
}

}  // namespace sonde
