// A point of a space of any size, as another point and a short list of changes to it.
#pragma once

#include <sonde/embedding/grouped.hpp>
#include <sonde/space/draws.hpp>

namespace sonde::detail {

// A change to the unit coordinates of a range of parameters.
struct Move {
    static constexpr std::int64_t place = -1;

    IndexRange range;
    std::int64_t key = place;  // names a random direction; or `place`, to set each coordinate to `amount`
    double amount = 0;

    // Parameter i's part in a random direction. Sizes differ, from 0.6 to 1, so that no two effects cancel.
    static double direction(std::int64_t key, std::int64_t i) {
        const double drawn = 0.8 * Random(key).stream(i).uniform() - 0.4;
        return drawn + std::copysign(0.6, drawn);
    }
};

class MovedCoordinates final : public Coordinates {
public:
    // The base's own kind follows.
    static constexpr std::string_view prefix = "moved ";

    MovedCoordinates(std::shared_ptr<const Coordinates> base, std::vector<Move> moves)
        : base_(std::move(base)), moves_(std::move(moves)) {}

    // Moves of a moved point are merged with its own, so that a long run doesn't build a chain.
    static Point of(const Point& point, const std::vector<Move>& moves) {
        const auto* earlier = dynamic_cast<const MovedCoordinates*>(point.coordinates().get());
        std::vector<Move> all = earlier != nullptr ? earlier->moves_ : std::vector<Move>();
        for (const Move& move : moves) {
            const auto same = [&](const Move& other) { return other.range == move.range && other.key == move.key; };
            if (move.key == Move::place) std::erase_if(all, same);
            const auto twin = std::ranges::find_if(all, same);
            if (twin == all.end()) {
                all.push_back(move);
            } else {
                twin->amount += move.amount;
            }
        }
        return {point.space(), std::make_shared<MovedCoordinates>(
                                   earlier != nullptr ? earlier->base_ : point.coordinates(), std::move(all))};
    }

    // A move past a bound is reflected, so that a parameter on a bound moves too.
    [[nodiscard]] double value(const Parameter& parameter, std::int64_t i) const override {
        const double unmoved = base_->value(parameter, i);
        std::optional<double> unit;
        for (const Move& move : moves_) {
            if (!move.range.holds(i)) continue;
            if (!unit) unit = parameter.to_unit(unmoved);
            unit = move.key == Move::place ? move.amount : *unit + move.amount * Move::direction(move.key, i);
        }
        return unit ? parameter.from_unit(std::abs(std::remainder(*unit, 2))) : unmoved;
    }

    // The base's numbers, then the moves', and last the number of moves.
    [[nodiscard]] Recipe recipe() const override {
        Recipe made = base_->recipe();
        made.kind.insert(0, prefix);
        for (const Move& move : moves_) {
            for (const std::int64_t number : {move.range.first, move.range.last, move.key})
                made.integers.push_back(number);
            made.reals.push_back(move.amount);
        }
        made.integers.push_back(std::ssize(moves_));
        return made;
    }

    // Takes the moves off a recipe, which leaves the base's. Empty if it is not of this kind, or is cut short.
    static std::optional<std::vector<Move>> take_moves(Recipe& recipe) {
        std::vector<std::int64_t>& integers = recipe.integers;
        if (!recipe.kind.starts_with(prefix) || integers.empty()) return std::nullopt;
        const auto count = static_cast<std::size_t>(integers.back());
        if (count > recipe.reals.size() || 3 * count >= integers.size()) return std::nullopt;
        const std::size_t first_integer = integers.size() - 1 - 3 * count, first_real = recipe.reals.size() - count;
        std::vector<Move> moves;
        for (std::size_t k = 0; k < count; ++k) {
            const std::int64_t* numbers = &integers[first_integer + 3 * k];
            moves.push_back({{numbers[0], numbers[1]}, numbers[2], recipe.reals[first_real + k]});
        }
        recipe.kind.erase(0, prefix.size());
        integers.resize(first_integer);
        recipe.reals.resize(first_real);
        return moves;
    }

private:
    std::shared_ptr<const Coordinates> base_;
    std::vector<Move> moves_;
};

// Only a large box keeps its points as recipes; any other space lists their values. What is not moved of a point that
// is off the grid goes to the nearest value on it.
inline Point moved(const Point& point, const std::vector<Move>& moves) {
    const Space& space = point.space();
    Point result = MovedCoordinates::of(point.on_grid() ? point : nearest_point(space, point.values()), moves);
    return space.large_box() ? result : Point(space, result.values());
}

}  // namespace sonde::detail
