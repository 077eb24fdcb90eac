// The nearest point of a box that meets a few linear equations.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <sonde/space/vectors.hpp>
#include <utility>
#include <vector>

namespace sonde::detail {

// The nearest x in [0, 1]^n with rows * x = totals is clamp(start + rows' * multipliers). Newton's method with an exact
// line search finds the multipliers in a few steps: one for a single row. Rows should be of length near 1 or more.
class Projection {
public:
    using Vector = std::vector<double>;

    // An entry of the rows that is not 0. Most constraints have few.
    struct Term {
        std::size_t row, column;
        double weight;
    };

    // No two terms have the same place.
    Projection(std::vector<Term> terms, Vector totals) : terms_(std::move(terms)), totals_(std::move(totals)) {
        std::ranges::sort(terms_, {}, [](const Term& term) { return std::pair(term.column, term.row); });
    }

    // If there is no solution, the result is merely a point of the box.
    Vector operator()(Vector unclamped) const {
        Vector x(unclamped.size());
        Vector shortfall(totals_.size());
        // Where rows are dependent, rounding can throw the last steps off: keep the best.
        Vector best;
        double least = 0;
        bool stuck = false;
        for (int steps = 0;; ++steps) {
            for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::clamp(unclamped[i], 0.0, 1.0);
            std::ranges::fill(shortfall, 0);
            for (const Term& term : terms_) shortfall[term.row] -= term.weight * x[term.column];
            add_multiple(shortfall, 1, totals_);
            if (const double error = dot(shortfall, shortfall); steps == 0 || error < least) {
                best = x;
                least = error;
            }
            if (stuck || steps == 40 || least < 1e-29) return best;

            const Vector multipliers = newton_step(unclamped, shortfall);
            Vector direction(x.size());
            for (const Term& term : terms_) direction[term.column] += multipliers[term.row] * term.weight;
            stuck = !advance(unclamped, direction, dot(multipliers, shortfall));
        }
    }

private:
    // Gaussian elimination on the upper triangle of the unclamped columns' Gram matrix. The ridge copes with dependent
    // rows.
    Vector newton_step(const Vector& unclamped, Vector solution) const {
        const std::size_t count = totals_.size();
        Vector entries(count * count);
        const auto gram = [&](std::size_t j, std::size_t k) -> double& { return entries[j * count + k]; };
        for (std::size_t j = 0; j < count; ++j) gram(j, j) = 1e-9;
        for (auto term = terms_.begin(); term != terms_.end(); ++term) {
            if (unclamped[term->column] < 0 || unclamped[term->column] > 1) continue;
            for (auto below = term; below != terms_.end() && below->column == term->column; ++below)
                gram(term->row, below->row) += term->weight * below->weight;
        }
        for (std::size_t j = 0; j < count; ++j) {
            for (std::size_t k = j + 1; k < count; ++k) {
                if (gram(j, k) == 0) continue;
                const double factor = -gram(j, k) / gram(j, j);
                for (std::size_t l = k; l < count; ++l) gram(k, l) += factor * gram(j, l);
                solution[k] += factor * solution[j];
            }
        }
        for (std::size_t j = count; j-- > 0;) {
            for (std::size_t k = j + 1; k < count; ++k) solution[j] -= gram(j, k) * solution[k];
            solution[j] /= gram(j, j);
        }
        return solution;
    }

    // Moves along `direction` until direction . x has grown by `needed`. That growth is piecewise linear, with a bend
    // wherever a coordinate enters or leaves the box. False if every coordinate has left it first.
    static bool advance(Vector& unclamped, const Vector& direction, double needed) {
        std::vector<std::pair<double, double>> bends;  // where, and the change of slope
        bends.reserve(2 * direction.size());
        double slope = 0;
        for (std::size_t i = 0; i < direction.size(); ++i) {
            const double speed = direction[i];
            if (std::abs(speed) < 1e-100) continue;
            const double to_zero = -unclamped[i] / speed;
            const double to_one = (1 - unclamped[i]) / speed;
            const auto [enters, leaves] = std::pair((std::min)(to_zero, to_one), (std::max)(to_zero, to_one));
            if (leaves <= 0) continue;
            bends.emplace_back(leaves, -speed * speed);
            if (enters > 0) {
                bends.emplace_back(enters, speed * speed);
            } else {
                slope += speed * speed;
            }
        }
        // Few bends are reached, so a heap serves.
        std::make_heap(bends.begin(), bends.end(), std::greater<>());
        double distance = 0;
        for (; !bends.empty(); bends.pop_back()) {
            std::pop_heap(bends.begin(), bends.end(), std::greater<>());
            const auto [where, change] = bends.back();
            const double growth = slope * (where - distance);
            if (slope > 0 && growth >= needed) {
                add_multiple(unclamped, distance + needed / slope, direction);
                return true;
            }
            needed -= growth;
            distance = where;
            slope += change;
        }
        add_multiple(unclamped, distance, direction);
        return false;
    }

    std::vector<Term> terms_;  // by column, then by row
    Vector totals_;
};

}  // namespace sonde::detail
