// A chart of the parameters that matter, through the best trial.
#pragma once

#include <sonde/embedding/moved.hpp>
#include <sonde/model/chart.hpp>
#include <sonde/model/relevance.hpp>

namespace sonde::detail {

// The key of the random direction in which a round of screening moves the parameters. Blocks share the first round's.
inline std::int64_t direction_key(std::int64_t seed, std::int64_t round) {
    return static_cast<std::int64_t>(Random(seed).stream(-3).stream(round).bits() >> 1U);
}

inline Point centre_of(const Space& space) {
    return {space, std::make_shared<GroupedCoordinates>(0, Ranges(), std::vector<double>())};
}

// What a subspace's coordinates mean. Samples need locating again only when this changes.
struct Layout {
    // One parameter each; or, where too many matter, a block of them that moves along a random direction. Blocks are
    // halved as the run grows, so earlier trials stay on the chart (BAxUS: Papenmeier et al., NeurIPS 2022).
    Ranges axes{};
    // The other parameters, with their unit coordinates at the best trial. None if they have had no effect at all.
    std::vector<std::pair<std::int64_t, double>> others{};

    bool operator==(const Layout&) const = default;
};

// Empty if the model should see every parameter by itself.
inline std::optional<Layout> layout_of(const Relevance& relevance, const Point& anchor, std::int64_t trials,
                                       const Tuning& tuning) {
    constexpr std::int64_t least_blocks = 8, sampled_others = 32;
    const std::int64_t size = anchor.size(), most = static_cast<std::int64_t>(tuning.most_axes);
    const Ranges found = relevance.found().empty() ? Ranges{{0, size}} : relevance.found();
    const std::int64_t total = total_size(found);
    if (!separable(anchor.space()) || (total == size && size <= most)) return std::nullopt;

    std::int64_t wide = 0, parts = 1;
    for (const IndexRange& range : found) wide += range.size() > 1 ? 1 : 0;
    const auto blocks = std::clamp(static_cast<std::int64_t>(static_cast<double>(trials) / tuning.trials_per_block),
                                   least_blocks, most);
    while (wide > 0 && 2 * parts * wide <= blocks) parts *= 2;
    Layout layout;
    for (const IndexRange& range : found) {
        const std::int64_t count = total <= most ? range.size() : std::min<std::int64_t>(parts, range.size());
        const auto edge = [&](std::int64_t k) {
            return range.first + range.size() / count * k + range.size() % count * k / count;
        };
        for (std::int64_t k = 0; k < count; ++k) layout.axes.push_back({edge(k), edge(k + 1)});
    }

    if (relevance.exact()) return layout;
    // Of very many, a sample that tells any two probes apart.
    const auto note = [&](std::int64_t i) { layout.others.emplace_back(i, anchor.unit(i)); };
    for (const IndexRange& rest : without({0, size}, found))
        for (std::int64_t i = 0; i < rest.size(); i += size <= most ? 1 : size / sampled_others) note(rest.first + i);
    for (const auto& [number, round] : relevance.rounds())
        for (const Interval& interval : round.intervals)
            if (const Ranges rest = without(interval.range, found); size > most && !rest.empty()) note(rest[0].first);
    return layout;
}

// After its axes it has one more coordinate, which the search can't move: a label that tells trials apart by their
// other parameters. So the model learns from every trial, and finds out for itself how much those matter.
class Subspace final : public Chart {
public:
    Subspace(Layout coordinates, Point through, std::int64_t seed)
        : layout(std::move(coordinates)),
          anchor(std::move(through)),
          space_(anchor.space()),
          key_(direction_key(seed, 0)) {}

    const Layout layout;
    Point anchor;

    [[nodiscard]] Domain domain() const override {
        std::vector<const Parameter*> parameters;
        for (const IndexRange& range : layout.axes)
            parameters.push_back(range.size() == 1 ? &space_[range.first] : nullptr);
        parameters.push_back(&elsewhere_);
        Domain domain = domain_of(parameters);
        const Index last = domain.dimension() - 1;
        domain.box.low[last] = domain.box.high[last] = elsewhere_.to_unit(0);
        return domain;
    }

    [[nodiscard]] Point point(const Vector& x) const override {
        std::vector<Move> moves;
        for (Index d = 0; d + 1 < x.size(); ++d) {
            moves.push_back(axis(d).size() == 1 ? Move{axis(d), Move::place, x[d]}
                                                : Move{axis(d), key_, x[d] - coordinate(anchor, axis(d))});
        }
        return moved(anchor, moves);
    }

    [[nodiscard]] std::optional<Vector> locate(const Point& point) const override {
        Vector x(std::ssize(layout.axes) + 1);
        for (Index d = 0; d + 1 < x.size(); ++d) x[d] = coordinate(point, axis(d));
        double squares = 0;
        for (const auto& [i, unit] : layout.others) squares += std::pow(point.unit(i) - unit, 2);
        x[x.size() - 1] =
            elsewhere_.to_unit(0) + std::sqrt(squares / std::max<double>(static_cast<double>(layout.others.size()), 1));
        return x;
    }

private:
    [[nodiscard]] const IndexRange& axis(Index d) const { return layout.axes[static_cast<std::size_t>(d)]; }

    // A block's is its projection on its direction, from a sample of its parameters.
    [[nodiscard]] double coordinate(const Point& point, const IndexRange& range) const {
        constexpr std::int64_t sampled = 8;
        if (range.size() == 1) return point.unit(range.first);
        const std::int64_t count = std::min<std::int64_t>(range.size(), sampled);
        double along = 0, length = 0;
        for (std::int64_t k = 0; k < count; ++k) {
            const std::int64_t i = range.first + range.size() / count * k;
            const double part = Move::direction(key_, i);
            along += part * (point.unit(i) - 0.5);
            length += part * part;
        }
        return 0.5 + along / length;
    }

    const Parameter elsewhere_ = boolean("elsewhere");
    Space space_;
    std::int64_t key_;
};

}  // namespace sonde::detail
