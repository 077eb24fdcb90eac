// REMBO's random embedding (Wang et al., IJCAI 2013): y in [-√d, √d]^d goes to Ay, clipped to [-1, 1]^D.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <sonde/numerics/pack.hpp>
#include <sonde/numerics/random.hpp>
#include <sonde/space/point.hpp>

namespace sonde {

// A has independent standard normal entries. Each row is computed when it is needed, so A has any number of them.
class Embedding {
public:
    static constexpr std::int64_t dimension_limit = 1'000;

    // `index` tells apart the embeddings of one seed.
    explicit Embedding(std::int64_t dimension, std::int64_t seed = 0, std::int64_t index = 0)
        : dimension_(dimension), seed_(seed), index_(index) {
        if (dimension < 1 || dimension > dimension_limit)
            throw UsageError("the embedding's dimension is " + std::to_string(dimension) + ": it must be from 1 to " +
                             std::to_string(dimension_limit));
    }

    [[nodiscard]] std::int64_t dimension() const { return dimension_; }
    [[nodiscard]] std::int64_t seed() const { return seed_; }
    [[nodiscard]] std::int64_t index() const { return index_; }
    [[nodiscard]] double radius() const { return std::sqrt(static_cast<double>(dimension_)); }

    [[nodiscard]] Vector row(std::int64_t i) const {
        Random random = Random(seed_).stream(index_).stream(i);
        Vector entries(dimension_);
        for (double& entry : entries) entry = random.normal();
        return entries;
    }

    // (Ay)[i], before clipping.
    [[nodiscard]] double project(const Vector& y, std::int64_t i) const {
        require_size(y);
        Random random = Random(seed_).stream(index_).stream(i);
        double sum = 0;
        for (const double coordinate : y) sum += random.normal() * coordinate;
        return sum;
    }

    // Ay, clipped, and scaled from [-1, 1] to each parameter of the space. O(d) in time and memory.
    [[nodiscard]] Point point(const Space& space, const Vector& y) const;
    [[nodiscard]] Point point(const Space& space, std::initializer_list<double> y) const {
        return point(space, Vector::Map(y.begin(), std::ssize(y)));
    }

    bool operator==(const Embedding&) const = default;

private:
    void require_size(const Vector& y) const {
        if (y.size() != dimension_)
            throw UsageError("y has " + std::to_string(y.size()) + " coordinates: the embedding has " +
                             std::to_string(dimension_));
    }

    std::int64_t dimension_;
    std::int64_t seed_;
    std::int64_t index_;
};

// Clipping can't be undone, so a point keeps its embedding and its y.
class EmbeddedCoordinates final : public Coordinates {
public:
    static constexpr const char* kind = "embedding";

    EmbeddedCoordinates(const Embedding& map, Vector low_point) : embedding(map), y(std::move(low_point)) {}

    // Null for a point that came from no embedding.
    static const EmbeddedCoordinates* of(const Point& point) {
        return dynamic_cast<const EmbeddedCoordinates*>(point.coordinates().get());
    }

    [[nodiscard]] double value(const Parameter& parameter, std::int64_t i) const override {
        return parameter.from_unit((embedding.project(y, i) + 1) / 2);
    }
    [[nodiscard]] Recipe recipe() const override {
        return {kind, {embedding.seed(), embedding.index()}, {y.data(), y.data() + y.size()}};
    }

    const Embedding embedding;
    const Vector y;
};

inline Point Embedding::point(const Space& space, const Vector& y) const {
    require_size(y);
    for (const double coordinate : y)
        if (!std::isfinite(coordinate)) throw UsageError("y has " + detail::text(coordinate) + ": it must be finite");
    return {space, std::make_shared<EmbeddedCoordinates>(*this, y)};
}

}  // namespace sonde
