// Where a point's values come from: a stored list, or a rule that computes each on demand.
#pragma once

#include <sonde/numerics/random.hpp>
#include <sonde/space/parameter.hpp>

namespace sonde {

// All that it takes to rebuild a source of coordinates.
struct Recipe {
    std::string kind{};
    std::vector<std::int64_t> integers{};
    std::vector<double> reals{};

    bool operator==(const Recipe&) const = default;
};

// Immutable, so that points and threads can share one.
class Coordinates {
public:
    virtual ~Coordinates() = default;

    // The value of parameter i in the user's units: one that `parameter` takes.
    virtual double value(const Parameter& parameter, std::int64_t i) const = 0;
    virtual Recipe recipe() const = 0;
};

namespace detail {

class StoredCoordinates final : public Coordinates {
public:
    static constexpr const char* kind = "values";

    explicit StoredCoordinates(std::vector<double> values) : values_(std::move(values)) {}

    double value(const Parameter&, std::int64_t i) const override { return values_[static_cast<std::size_t>(i)]; }
    Recipe recipe() const override { return {.kind = kind, .reals = values_}; }

private:
    std::vector<double> values_;
};

// A uniform random point of a space of any size.
class UniformCoordinates final : public Coordinates {
public:
    static constexpr const char* kind = "uniform";

    UniformCoordinates(std::int64_t seed, std::int64_t key) : seed_(seed), key_(key) {}

    double value(const Parameter& parameter, std::int64_t i) const override {
        return parameter.from_unit(Random(seed_).stream(key_).stream(i).uniform());
    }
    Recipe recipe() const override { return {.kind = kind, .integers = {seed_, key_}}; }

private:
    std::int64_t seed_;
    std::int64_t key_;
};

}  // namespace detail
}  // namespace sonde
