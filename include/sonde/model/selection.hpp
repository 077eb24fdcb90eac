// Which samples a model is given.
#pragma once

#include <sonde/model/chart.hpp>

namespace sonde::detail {

inline Matrix stacked(const Samples& rows) {
    Matrix x(std::ssize(rows), rows.front()->x.size());
    for (Index i = 0; i < x.rows(); ++i)
        for (Index d = 0; d < x.cols(); ++d) x(i, d) = rows[static_cast<std::size_t>(i)]->x[d];
    return x;
}

inline double squared_distance(const Vector& a, const Vector& b) {
    double sum = 0;
    for (Index d = 0; d < a.size(); ++d) sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

// One type for every sort of samples, which keeps builds quick.
using Ranking = std::vector<std::pair<double, const Sample*>>;

// Ties go to the earlier trial: addresses would differ from run to run.
inline void sort(Ranking& ranking) {
    std::sort(ranking.begin(), ranking.end(), [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : a.second->id < b.second->id;
    });
}

// Those that didn't fail, from the best in the first objective to the worst.
inline Ranking ranked_by_value(const Samples& rows) {
    Ranking by_value;
    for (const Sample* row : rows)
        if (!row->failed()) by_value.emplace_back(row->outputs[0], row);
    sort(by_value);
    return by_value;
}

// A search that converges leaves a knot of samples, nearly equal in place and value, which would dominate a model of
// the whole domain. This adds `sample` to `rows`, unless it can stand in for its twin there, or its twin for it.
inline void add_distinct(Samples& rows, const Sample& sample, double distance, double difference) {
    for (auto row = rows.rbegin(); row != rows.rend() && !sample.failed(); ++row) {
        const Sample& twin = **row;
        if (twin.failed() || std::abs(twin.outputs[0] - sample.outputs[0]) > difference) continue;
        if (squared_distance(twin.x, sample.x) >= distance * distance) continue;
        if (sample.beats(twin)) *row = &sample;
        return;
    }
    rows.push_back(&sample);
}

// How far apart the values of the two closest rows are; infinite if no two are close. None may have failed.
inline double neighbours_gap(const Samples& rows) {
    double closest = 1e-6, gap = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double squared = squared_distance(rows[i]->x, rows[j]->x);
            if (squared >= closest) continue;
            closest = squared;
            gap = std::abs(rows[i]->outputs[0] - rows[j]->outputs[0]);
        }
    }
    return gap;
}

// At most `limit` of the rows: half of that nearest to `centre`, and an even sample of the others.
inline Samples thinned(const Samples& rows, const Vector& centre, Index limit) {
    if (std::ssize(rows) <= limit) return rows;
    Ranking by_distance;
    for (const Sample* row : rows) by_distance.emplace_back(squared_distance(row->x, centre), row);
    sort(by_distance);
    const Index near = limit / 2, others = std::ssize(rows) - near;
    Samples kept;
    for (Index i = 0; i < limit; ++i)
        kept.push_back(
            by_distance[static_cast<std::size_t>(i < near ? i : near + (i - near) * others / (limit - near))].second);
    return kept;
}

// The least value of the first objective that is a penalty, which says only "not here". Penalties lie together, far
// above values that are spread over the space; a search that has converged leaves a gap too, but above one spot.
inline double least_penalty(const Samples& rows) {
    const Ranking by_value = ranked_by_value(rows);
    for (std::size_t i = by_value.size(); i-- > 2;) {
        const double value = by_value[i].first, above = by_value.back().first - value;
        const double below = by_value[i - 1].first - by_value[0].first, gap = value - by_value[i - 1].first;
        const bool flat = i + 1 < by_value.size() && above == 0;
        if (below > 0 && gap > (flat ? 10 : 1e6) * below && above < 100 * gap &&
            squared_distance(by_value[i - 1].second->x, by_value[0].second->x) > 1e-3)
            return value;
    }
    return std::numeric_limits<double>::infinity();
}

}  // namespace sonde::detail
