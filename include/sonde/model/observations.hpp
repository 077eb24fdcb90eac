// A history read into the coordinates of a chart, with every objective minimized.
#pragma once

#include <deque>
#include <sonde/model/chart.hpp>
#include <sonde/trial/history.hpp>
#include <sonde/trial/task.hpp>

namespace sonde::detail {

// A finished trial.
struct Sample {
    std::int64_t id = 0;
    Vector x{};
    std::vector<double> outputs{};  // the objectives, then the constraints; empty if it failed
    double violation = 0;           // the sum of the constraints above 0; infinite if it failed
    double deviation = 0;           // of its reading of the first objective, if the user gave it

    // The violation of a trial that is not eligible: it is worse than any other, but for a failure.
    static constexpr double outside_violation = (std::numeric_limits<double>::max)();

    [[nodiscard]] bool outside() const { return violation == outside_violation; }
    [[nodiscard]] bool failed() const { return outputs.empty(); }
    [[nodiscard]] bool beats(const Sample& other) const {
        return violation != other.violation || failed() ? violation < other.violation : outputs[0] < other.outputs[0];
    }
};

using Samples = std::vector<const Sample*>;

// Empty if no row has one.
inline Vector own_deviations(const Samples& rows) {
    if (std::ranges::none_of(rows, [](const Sample* row) { return row->deviation > 0; })) return {};
    Vector deviations(std::ssize(rows));
    for (std::size_t i = 0; i < rows.size(); ++i) deviations.data()[i] = rows[i]->deviation;
    return deviations;
}

inline Sample sample_of(const Trial& trial, const std::vector<Direction>& directions, Vector x = {}) {
    Sample sample{trial.id, std::move(x), trial.values, trial.done() ? 0 : std::numeric_limits<double>::infinity()};
    for (std::size_t k = 0; k < sample.outputs.size(); ++k) sample.outputs[k] *= sign(directions[k]);
    for (const double excess : trial.constraints) {
        sample.outputs.push_back(excess);
        sample.violation += std::max<double>(excess, 0);
    }
    if (trial.done() && !trial.eligible()) sample.violation = Sample::outside_violation;
    sample.deviation = trial.deviation;
    return sample;
}

// Equal for the points of one cell of a grid, which finds close pairs in constant time.
inline std::uint64_t cell_of(const Vector& x, double width) {
    constexpr double phase = 0.381966;  // keeps round numbers off the cells' edges
    Random hash;
    for (const double coordinate : x) hash = hash.stream(static_cast<std::int64_t>(coordinate / width + phase));
    return hash.bits();
}

// The trials of a history that lie on a chart.
struct Observations {
    std::deque<Sample> samples;   // in the order in which they finished; they never move
    std::vector<Vector> pending;  // the latest
    std::size_t seen = 0;         // of the history's finished trials

    // Costs O(1) a new trial. Of very many pending ones, only the latest shape the next point.
    void read(const History& history, const Chart& chart, const Task& task) {
        constexpr std::size_t pending_limit = 64;
        for (; seen < history.finished().size(); ++seen) {
            const Trial& trial = history[history.finished()[seen]];
            if (std::optional<Vector> x = chart.locate(trial.point))
                samples.push_back(sample_of(trial, task.directions, std::move(*x)));
        }
        pending.clear();
        const std::vector<std::int64_t>& ids = history.pending();
        for (std::size_t i = ids.size() - std::min<std::size_t>(ids.size(), pending_limit); i < ids.size(); ++i)
            if (std::optional<Vector> x = chart.locate(history[ids[i]].point)) pending.push_back(std::move(*x));
    }

    [[nodiscard]] Index size() const { return std::ssize(samples) + std::ssize(pending); }

    [[nodiscard]] Samples all() const {
        Samples rows;
        for (const Sample& sample : samples) rows.push_back(&sample);
        return rows;
    }
};

}  // namespace sonde::detail
