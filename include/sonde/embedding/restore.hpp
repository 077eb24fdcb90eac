// Rebuilds the lazy coordinates of this folder from their saved recipes.
#pragma once

#include <bit>
#include <sonde/embedding/embedding.hpp>
#include <sonde/embedding/grouped.hpp>

namespace sonde {

// Null if the kind is unknown, or the numbers don't fit it.
inline std::shared_ptr<const Coordinates> restore_coordinates(const Recipe& recipe) {
    const std::vector<std::int64_t>& integers = recipe.integers;
    const std::int64_t reals = std::ssize(recipe.reals);
    if (integers.size() < 2 || reals < 1) return nullptr;
    if (recipe.kind == EmbeddedCoordinates::kind && integers.size() == 2 && reals <= Embedding::dimension_limit) {
        return std::make_shared<EmbeddedCoordinates>(Embedding(reals, integers[0], integers[1]),
                                                     Vector::Map(recipe.reals.data(), reals));
    }
    if (recipe.kind != GroupedCoordinates::kind || integers.size() % 2 != 0) return nullptr;
    std::vector<IndexRange> ranges;
    for (std::size_t k = 2; k < integers.size(); k += 2) {
        if (integers[k] < 0 || integers[k + 1] < integers[k]) return nullptr;
        ranges.push_back({integers[k], integers[k + 1]});
    }
    const std::int64_t groups = integers[1];
    if (groups < 1 || groups != reals - std::ssize(ranges) || !std::has_single_bit(static_cast<std::uint64_t>(groups)))
        return nullptr;
    return std::make_shared<GroupedCoordinates>(std::move(ranges), Grouping{integers[0], groups}, recipe.reals);
}

}  // namespace sonde
