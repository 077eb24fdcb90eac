// Rebuilds the lazy coordinates of this folder from their saved recipes.
#pragma once

#include <sonde/embedding/embedding.hpp>
#include <sonde/embedding/moved.hpp>

namespace sonde {

// Null if the kind is unknown, or the numbers don't fit it.
inline std::shared_ptr<const Coordinates> restore_coordinates(const Recipe& recipe) {
    const std::vector<std::int64_t>& integers = recipe.integers;
    const std::int64_t reals = std::ssize(recipe.reals);
    if (recipe.kind == EmbeddedCoordinates::kind) {
        if (integers.size() != 2 || reals < 1 || reals > Embedding::dimension_limit) return nullptr;
        return std::make_shared<EmbeddedCoordinates>(Embedding(reals, integers[0], integers[1]),
                                                     Vector::Map(recipe.reals.data(), reals));
    }
    if (recipe.kind != GroupedCoordinates::kind || std::ssize(integers) != 1 + 2 * reals) return nullptr;
    std::vector<IndexRange> ranges;
    for (std::size_t k = 1; k < integers.size(); k += 2) {
        if (integers[k] < 0 || integers[k + 1] < integers[k]) return nullptr;
        ranges.push_back({integers[k], integers[k + 1]});
    }
    return std::make_shared<GroupedCoordinates>(integers[0], std::move(ranges), recipe.reals);
}

}  // namespace sonde
