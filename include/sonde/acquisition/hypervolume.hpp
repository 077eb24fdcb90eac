// The worth of a candidate for several objectives: the log of the hypervolume that it is expected to add.
#pragma once

#include <limits>
#include <sonde/acquisition/scorer.hpp>
#include <vector>

namespace sonde::detail {

// The region that the front leaves undominated is cut into boxes. With independent objectives, the expected volume
// that a candidate dominates in a box is a product of differences of expected improvements.
class HypervolumeImprovement {
public:
    // All minimized. Points beyond `reference` count for nothing. Volume past the front's best value of objective k is
    // worth `past_ends[k]` of its size, or all of it if that is empty.
    HypervolumeImprovement(const std::vector<std::vector<double>>& front, const std::vector<double>& reference,
                           std::vector<double> past_ends = {})
        : objectives_(reference.size()), past_ends_(std::move(past_ends)) {
        // Edge 0 is minus infinity, edge 1 the reference, and edge 2 + i point i of the front.
        edges_.assign(objectives_, -std::numeric_limits<double>::infinity());
        edges_.insert(edges_.end(), reference.begin(), reference.end());
        for (std::size_t k = 0; k < objectives_; ++k) sides_.push_back({k, objectives_ + k});
        for (const std::vector<double>& point : front) cut_out(point);
        shortfalls_.resize(edges_.size());
        for (std::size_t e = objectives_; e < edges_.size(); ++e) {
            if (ends_.size() < objectives_) ends_.push_back(e);
            if (edges_[e] < edges_[ends_[e % objectives_]]) ends_[e % objectives_] = e;
        }
    }

    double operator()(Marginal* objectives, bool sloped) {
        for (std::size_t e = objectives_; e < edges_.size(); ++e) {
            const Marginal& one = objectives[e % objectives_];
            const double gain = edges_[e] - one.mean, z = gain / one.deviation;
            const double below = z > 8 ? 1 : z < -12 ? 0 : normal_cdf(z);
            const double density = z > 8 || z < -12 ? 0 : normal_density(z);
            shortfalls_[e] = {gain * below + one.deviation * density, below, density};
        }
        // What is taken off at minus infinity is taken off every box that reaches past the end.
        for (std::size_t k = 0; k < past_ends_.size(); ++k) {
            const Merit& end = shortfalls_[ends_[k]];
            const double lost = 1 - past_ends_[k];
            shortfalls_[k] = {lost * end.value, lost * end.by_gain, lost * end.by_deviation};
        }
        double total = 1e-300;
        for (std::size_t box = 0; box < sides_.size(); box += objectives_) {
            const auto length = [&](std::size_t k) {
                return shortfalls_[sides_[box + k].high].value - shortfalls_[sides_[box + k].low].value;
            };
            double volume = 1;
            for (std::size_t k = 0; k < objectives_; ++k) volume *= length(k);
            if (!(volume > 0)) continue;
            total += volume;
            for (std::size_t k = 0; k < objectives_ && sloped; ++k) {
                const Merit &high = shortfalls_[sides_[box + k].high], &low = shortfalls_[sides_[box + k].low];
                objectives[k].by_mean -= volume / length(k) * (high.by_gain - low.by_gain);
                objectives[k].by_deviation += volume / length(k) * (high.by_deviation - low.by_deviation);
            }
        }
        for (std::size_t k = 0; k < objectives_; ++k) {
            objectives[k].by_mean /= total;
            objectives[k].by_deviation /= total;
        }
        return std::log(total);
    }

private:
    struct Side {
        std::size_t low;
        std::size_t high;
    };

    // Each box that the point reaches into becomes the slabs of it that the point doesn't dominate.
    void cut_out(const std::vector<double>& point) {
        const std::size_t first = edges_.size();
        edges_.insert(edges_.end(), point.begin(), point.end());
        std::vector<Side> left;
        for (Side* box = sides_.data(); box != sides_.data() + sides_.size(); box += objectives_) {
            bool reached = true;
            for (std::size_t k = 0; k < objectives_; ++k) reached = reached && point[k] < edges_[box[k].high];
            if (!reached) left.insert(left.end(), box, box + objectives_);
            for (std::size_t k = 0; k < objectives_ && reached; ++k) {
                if (point[k] <= edges_[box[k].low]) continue;
                left.insert(left.end(), box, box + objectives_);
                left[left.size() - objectives_ + k].high = box[k].low = first + k;
            }
        }
        sides_ = std::move(left);
    }

    std::size_t objectives_;
    std::vector<double> past_ends_;
    std::vector<std::size_t> ends_;  // the least edge of each objective
    std::vector<double> edges_;      // one number an objective, edge after edge
    std::vector<Side> sides_;        // one an objective, box after box; they index `edges_`
    std::vector<Merit> shortfalls_;  // E[max(edge - objective, 0)], for the present candidate
};

}  // namespace sonde::detail
