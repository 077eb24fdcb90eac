// Takes a point to another process, and back, as a recipe.
#pragma once

#include <sonde/embedding/restore.hpp>

namespace sonde::detail {

// Null if the kind is not one of the library's own.
inline std::shared_ptr<const Coordinates> source_of(const Space& space, Recipe recipe) {
    const std::optional<std::vector<Move>> moves = MovedCoordinates::take_moves(recipe);
    std::shared_ptr<const Coordinates> source = restore_coordinates(recipe);
    if (recipe.kind == StoredCoordinates::kind) source = Point(space, recipe.reals).coordinates();
    if (recipe.kind == UniformCoordinates::kind && recipe.integers.size() == 2)
        source = std::make_shared<UniformCoordinates>(recipe.integers[0], recipe.integers[1]);
    return source && moves ? std::make_shared<MovedCoordinates>(source, *moves) : source;
}

inline Recipe values_recipe(const Point& point) { return {.kind = StoredCoordinates::kind, .reals = point.values()}; }

// One that rebuilt() understands: a user's own kind of source gives way to its values.
inline Recipe portable_recipe(const Point& point) {
    Recipe recipe = point.coordinates()->recipe();
    if (recipe.kind == StoredCoordinates::kind || source_of(point.space(), recipe)) return recipe;
    if (!point.space().huge()) return values_recipe(point);
    refuse({"a point of a huge space has coordinates of the kind ", in_quotes(recipe.kind),
            ": only the library's own kinds can be saved or sent"});
}

inline Point rebuilt(const Space& space, const Recipe& recipe) {
    if (auto source = source_of(space, recipe)) return {space, std::move(source)};
    refuse({"the recipe of kind ", in_quotes(recipe.kind), " is not one that this release can rebuild"});
}

}  // namespace sonde::detail
