// Which samples stand in for the rest, so that a model's cost is bounded.
#pragma once

#include <sonde/acquisition/frame.hpp>
#include <sonde/model/observations.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// Keys with their positions. One type for every sort keeps builds quick, and ties go to the earlier position.
using Ranking = std::vector<std::pair<double, std::size_t>>;

// Keeps the `count` least, in order.
inline void keep_least(Ranking& ranking, std::size_t count) {
    const auto end = ranking.begin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(count, ranking.size()));
    std::partial_sort(ranking.begin(), end, ranking.end());
    ranking.erase(end, ranking.end());
}

// The squared distances of the `count` rows nearest to `centre`, with their positions.
inline Ranking nearest(const Samples& rows, const Vector& centre, std::size_t count) {
    Ranking by_distance(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) by_distance[i] = {squared_distance(rows[i]->x, centre), i};
    keep_least(by_distance, count);
    return by_distance;
}

// At most `limit` of the rows: half of that nearest to `centre`, and an even sample of the others.
inline Samples thinned(Samples rows, const Vector& centre, std::size_t limit) {
    if (rows.size() <= limit) return rows;
    Samples kept;
    for (const auto& [distance, i] : nearest(rows, centre, limit / 2)) kept.push_back(std::exchange(rows[i], nullptr));
    std::erase(rows, nullptr);
    const std::size_t others = limit - kept.size();
    for (std::size_t i = 0; i < others; ++i) kept.push_back(rows[i * rows.size() / others]);
    return kept;
}

// A search that converges leaves a cluster of nearly equal samples, which would dominate a model of the whole space.
// Where readings are exact, the best of each small cell stands in for the others.
class DistinctSamples {
public:
    // Cells are `share` of the extent of the first few samples wide, and at least wide enough to hold equal points.
    const Samples& read(const Observations& observations, double share) {
        constexpr double rounding = 1e-15;
        for (; seen_ < observations.samples.size(); ++seen_) {
            const Sample& sample = observations.samples[seen_];
            const bool early = std::ssize(rows_) <= 2 * sample.x.size() + 4;
            for (Index d = 0; d < sample.x.size() && early; ++d)
                extent_ = std::max<double>(extent_, 2 * std::abs(sample.x[d] - observations.samples[0].x[d]));
            const double width = std::max<double>(early ? 0 : share * std::min<double>(extent_, 1), rounding);
            const auto [entry, is_new] = positions_.emplace(cell_of(sample.x, width), rows_.size());
            if (is_new) rows_.push_back(&sample);
            if (sample.beats(*rows_[entry->second])) rows_[entry->second] = &sample;
        }
        return rows_;
    }

private:
    Samples rows_;
    std::unordered_map<std::uint64_t, std::size_t> positions_;  // by cell
    double extent_ = 0;
    std::size_t seen_ = 0;
};

// The samples nearest to the frame's centre, in its coordinates. It sets the frame's radius to reach some of them.
inline std::vector<Sample> neighbourhood(const Samples& all, const Domain& domain, Frame& frame, const Tuning& tuning) {
    constexpr std::size_t shortlist = 4;  // times as many as are wanted: plain distances cost less than the frame's
    const auto axes = static_cast<double>(domain.ordered_axes().size());
    const auto wanted = static_cast<std::size_t>(std::min<double>(
        tuning.local_rows_base + (tuning.local_rows_per_axis + tuning.local_rows_per_pair * axes) * axes,
        tuning.local_rows));

    Ranking ranking = nearest(all, frame.centre, shortlist * wanted);
    Vector z;
    frame.radius = 0.5;
    for (auto& [distance, i] : ranking) {
        frame.local(all[i]->x, z);
        distance = 0;
        for (Index d = 0; d < z.size(); ++d)
            distance += domain.unordered(d) && z[d] != 0.5 ? 1 : (z[d] - 0.5) * (z[d] - 0.5);
    }
    keep_least(ranking, wanted);
    const auto edge = static_cast<std::size_t>(tuning.frame_radius_quantile * static_cast<double>(ranking.size()));
    frame.radius = std::max<double>(std::sqrt(ranking[edge].first), 1e-15);
    std::vector<Sample> nearby;
    for (const auto& [distance, i] : ranking) frame.local(all[i]->x, nearby.emplace_back(*all[i]).x);
    return nearby;
}

}  // namespace sonde::detail
