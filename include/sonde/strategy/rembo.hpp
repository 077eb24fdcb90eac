// REMBO: Bayesian optimization inside random embeddings, which take turns. Its cost doesn't depend on the space's size.
#pragma once

#include <sonde/embedding/embedding.hpp>
#include <sonde/strategy/bayes.hpp>

namespace sonde {

// What the model measures distance between.
enum class RemboKernel {
    low,          // the low-dimensional y
    clipped,      // the clipped x, which knows that many y are one point
    categorical,  // the rounded x: exp(-h / ℓ) for h unequal labels, in place of the inner kernel
};

struct Rembo {
    static constexpr std::int64_t embedding_limit = 1'000;
    // The kernels on x see at most this many parameters. The rows of A are independent, so the first are a fair sample.
    static constexpr std::int64_t sampled_parameters = 64;

    std::int64_t dimension = 4;
    std::int64_t embeddings = 1;
    RemboKernel kernel = RemboKernel::low;
    Bayes inner = {SquaredExponential{}, ExpectedImprovement{}};

    [[nodiscard]] SONDE_ENTRY Search start(const Task& task) const;
};

#if SONDE_DEFINES_ENTRIES
namespace detail {

// The unit cube stands for y in [-√d, √d]^d.
class EmbeddedChart final : public Chart {
public:
    EmbeddedChart(Space space, const Embedding& embedding) : space_(std::move(space)), embedding_(embedding) {}

    [[nodiscard]] Domain domain() const override {
        Domain domain = Domain::unit_cube(embedding_.dimension());
        if (space_.constrained()) domain.repair = [this](const Vector& x) { return space_.allows(point(x)); };
        return domain;
    }

    [[nodiscard]] Point point(const Vector& x) const override {
        Vector y = x;
        for (double& coordinate : y) coordinate = (2 * coordinate - 1) * embedding_.radius();
        return embedding_.point(space_, y);
    }

    [[nodiscard]] std::optional<Vector> locate(const Point& point) const override {
        const EmbeddedCoordinates* source = EmbeddedCoordinates::of(point);
        if (source == nullptr || source->embedding != embedding_) return std::nullopt;
        Vector x = source->y;
        for (double& coordinate : x) coordinate = (coordinate / embedding_.radius() + 1) / 2;
        return x;
    }

private:
    Space space_;
    Embedding embedding_;
};

// The inputs of the kernels on x. A point from no embedding has them too, so these kernels learn from added results.
class ClippedChart final : public Chart {
public:
    ClippedChart(Space space, const Embedding& embedding, bool rounded)
        : space_(std::move(space)),
          embedding_(embedding),
          axes_(first_axes(std::min<std::int64_t>(space_.size(), Rembo::sampled_parameters))),
          rounded_(rounded) {
        for (const std::int64_t i : axes_) rows_.push_back(embedding.row(i));
    }

    [[nodiscard]] Domain domain() const override {
        return rounded_ ? domain_of(space_, axes_) : Domain::unit_cube(std::ssize(axes_));
    }

    [[nodiscard]] Point point(const Vector& x) const override { return EmbeddedChart(space_, embedding_).point(x); }

    [[nodiscard]] std::optional<Vector> locate(const Point& point) const override {
        const EmbeddedCoordinates* source = EmbeddedCoordinates::of(point);
        if (source != nullptr && source->embedding != embedding_) return std::nullopt;
        return units(point, axes_);
    }

    // Of each row of an EmbeddedChart's coordinates.
    [[nodiscard]] Matrix features(const Matrix& x) const {
        Matrix inputs(x.rows(), std::ssize(axes_));
        for (Index k = 0; k < inputs.cols(); ++k) {
            const Vector& row = rows_[static_cast<std::size_t>(k)];
            const Parameter& parameter = space_[k];
            double* column = &inputs(0, k);
            std::fill_n(column, x.rows(), 0.5 - embedding_.radius() * std::accumulate(row.begin(), row.end(), 0.0) / 2);
            for (Index d = 0; d < x.cols(); ++d) add_multiple(column, embedding_.radius() * row[d], &x(0, d), x.rows());
            for (Index i = 0; i < x.rows(); ++i) {
                column[i] = parameter.count() > 0 ? parameter.to_unit(parameter.from_unit(column[i]))
                                                  : std::clamp(column[i], 0.0, 1.0);
            }
        }
        return inputs;
    }

private:
    Space space_;
    Embedding embedding_;
    std::vector<std::int64_t> axes_;
    std::vector<Vector> rows_;
    bool rounded_;
};

// The search in one embedding.
class EmbeddedSearch {
public:
    EmbeddedSearch(const Rembo& rembo, const Task& task, const Embedding& embedding)
        : chart_(task.space, embedding),
          clipped_(task.space, embedding, rembo.kernel == RemboKernel::categorical),
          search_(rembo.kernel == RemboKernel::categorical ? Bayes{SquaredExponential(1.0), rembo.inner.acquisition}
                                                           : rembo.inner,
                  task, chart_,
                  rembo.kernel == RemboKernel::low
                      ? View{&chart_, {}}
                      : View{&clipped_, [this](const Matrix& x) { return clipped_.features(x); }},
                  Random(task.seed).stream(-2).stream(embedding.index())) {}

    std::optional<Point> operator()(const History& history) { return search_(history); }

private:
    EmbeddedChart chart_;
    ClippedChart clipped_;
    BayesSearch search_;
};

}  // namespace detail

Search Rembo::start(const Task& task) const {
    detail::require_one_objective(task, "Rembo");
    if (embeddings < 1 || embeddings > embedding_limit)
        throw UsageError("Rembo's embeddings is " + std::to_string(embeddings) + ": it must be from 1 to " +
                         std::to_string(embedding_limit));
    for (const LinearConstraint& constraint : task.space.linear_constraints()) {
        if (constraint.equality)
            throw UsageError(
                "the space has a linear equality, which no point of a random embedding meets: "
                "leave options.strategy at its default");
    }
    std::vector<std::shared_ptr<detail::EmbeddedSearch>> searches;
    for (std::int64_t index = 0; index < embeddings; ++index)
        searches.push_back(
            std::make_shared<detail::EmbeddedSearch>(*this, task, Embedding(dimension, task.seed, index)));
    return [searches, turn = std::size_t{0}](const History& history) mutable {
        return (*searches[turn++ % searches.size()])(history);
    };
}
#endif

}  // namespace sonde
