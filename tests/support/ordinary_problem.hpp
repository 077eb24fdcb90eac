// An ordinary problem: what it is, what an evaluation reads, and other ways to state it. ordinary.hpp draws them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <sonde/sonde.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace ordinary {

enum class Kind { real, logarithmic, stepped, integer, ordinal, boolean, categorical };
enum class Shape { bowl, tilted_bowl, sum, product, products_of_pairs, maximum, well };
enum class Output { plain, rounded, capped, penalized, decades };

// A change of units.
struct Units {
    double scale = 1;
    double shift = 0;

    double stated(double value) const { return shift + scale * value; }
    double original(double value) const { return (value - shift) / scale; }
};

// A parameter, and its part in the objective. Whatever its kind and units, the objective sees a place on [0, 1].
struct Knob {
    Kind kind = Kind::real;
    double low = 0, high = 1;             // of a real
    std::vector<double> places{};         // of each value, if it is discrete
    std::optional<std::size_t> parent{};  // it exists only under this knob's first label
    double optimum = 0.5;
    double weight = 1;  // 0 if it is idle

    bool labelled() const { return kind == Kind::boolean || kind == Kind::categorical; }

    sonde::Parameter parameter(const std::string& name, const Units& units) const {
        const std::int64_t last = std::ssize(places) - 1;
        switch (kind) {
            case Kind::real:
                return sonde::real(name, units.stated(low), units.stated(high));
            case Kind::logarithmic:
                return sonde::real(name, units.scale * 1e-5, units.scale, sonde::log_scale);
            case Kind::stepped:  // half a step to spare, so that rounding never loses the last value
                return sonde::real(name, units.shift, units.stated(0.5 * static_cast<double>(last) + 0.25),
                                   sonde::step(0.5 * units.scale));
            case Kind::integer:
                return sonde::integer(name, std::llround(units.shift), std::llround(units.shift) + last);
            case Kind::ordinal: {
                std::vector<double> values;
                for (int i = 0; i <= last; ++i) values.push_back(units.stated(std::ldexp(1.0, i)));
                return sonde::ordinal(name, values);
            }
            case Kind::boolean:
                return sonde::boolean(name);
            case Kind::categorical:
                break;
        }
        std::vector<std::string> labels;
        for (int i = 0; i <= last; ++i) labels.emplace_back(1, static_cast<char>('a' + i));
        return sonde::categorical(name, labels);
    }
};

// A measured constraint: a half-space or a ball in a few knobs.
struct Constraint {
    bool ball = false;
    std::vector<std::size_t> knobs{};
    std::vector<double> numbers{};  // the ball's centre, or the half-space's slopes
    double limit = 0;
    double noise = 0;

    double excess(const std::vector<double>& places) const {
        double sum = 0;
        for (std::size_t i = 0; i < knobs.size(); ++i) {
            const double place = places[knobs[i]];
            sum += ball ? std::pow(place - numbers[i], 2) : numbers[i] * place;
        }
        return sum - limit;
    }
};

struct Problem {
    std::int64_t seed = 0;
    std::vector<Knob> knobs{};
    std::vector<Constraint> constraints{};
    Shape shape = Shape::bowl;
    Output output = Output::plain;
    double typical_height = 1;     // the shape's median, by which it is divided
    double level = 0;              // the step of rounding, the cap, or the height at which values have grown 1,000-fold
    std::size_t penalty_knob = 0;  // the end of its range that is further from the optimum is penalized
    double spread = 1;             // between the quartiles of the loss, before any cap or penalty
    double noise_share = 0;        // of the spread
    std::int64_t budget = 0;
    std::int64_t batch_size = 1;

    // How it is put to the search. None of these changes the loss.
    std::vector<std::size_t> order{};  // the knob at each position of the space
    Units parameter_units{};
    Units value_units{};  // a negative scale maximizes
    double constraint_scale = 1;

    sonde::Space space() const {
        const auto name = [](std::size_t knob) { return std::string("p").append(std::to_string(knob)); };
        std::vector<sonde::Parameter> parameters;
        for (const std::size_t i : order) {
            sonde::Parameter parameter = knobs[i].parameter(name(i), parameter_units);
            if (const auto parent = knobs[i].parent)
                parameter = parameter.only_if(name(*parent), {knobs[*parent].kind == Kind::boolean ? "false" : "a"});
            parameters.push_back(parameter);
        }
        return sonde::Space(parameters);
    }

    sonde::Direction direction() const { return value_units.scale > 0 ? sonde::minimize : sonde::maximize; }
    bool noisy() const { return noise_share > 0; }
    bool discrete() const {
        return std::ranges::none_of(knobs, [](const Knob& knob) { return knob.places.empty(); });
    }

    // The deviation of a reading, in the stated units. Rounding at random adds a sixth of its step squared.
    double noise() const {
        const double rounding = noisy() && output == Output::rounded ? level / std::sqrt(6.0) : 0;
        return std::abs(value_units.scale) * std::hypot(noise_share * spread, rounding);
    }

    // The expected reading in the original units, where less is better: it compares any two statements of a problem.
    double loss(const sonde::Point& x) const {
        const std::vector<double> at = places(x);
        if (penalized(at)) return 1000;
        const double value = smooth_loss(at);
        if (output == Output::capped) return std::min(value, level);
        if (output == Output::rounded && !noisy()) return level * std::round(value / level);
        return value;
    }

    double true_value(const sonde::Point& x) const { return value_units.stated(loss(x)); }

    bool truly_feasible(const sonde::Point& x) const {
        const std::vector<double> at = places(x);
        return std::ranges::all_of(constraints, [&](const Constraint& one) { return one.excess(at) <= 0; });
    }

    // One evaluation. A penalty is exact, and a noisy reading is rounded up or down at random, without bias.
    sonde::Outcome read(const sonde::Point& x, sonde::Random& random) const {
        const std::vector<double> at = places(x);
        double value = loss(x);
        if (noisy() && !penalized(at)) value += noise_share * spread * random.normal();
        if (noisy() && output == Output::rounded) value = level * std::floor(value / level + random.uniform());
        sonde::Outcome outcome{.value = value_units.stated(value)};
        for (const Constraint& one : constraints)
            outcome.constraints.push_back(constraint_scale * (one.excess(at) + one.noise * random.normal()));
        return outcome;
    }

    // Each knob's place at a point of space(). An inactive one sits a little off its optimum.
    std::vector<double> places(const sonde::Point& x) const {
        std::vector<double> at(knobs.size());
        for (std::int64_t position = 0; position < x.size(); ++position) {
            const std::size_t i = order[static_cast<std::size_t>(position)];
            const Knob& knob = knobs[i];
            if (!x.active(position))
                at[i] = knob.optimum + (knob.optimum < 0.5 ? 0.2 : -0.2);
            else if (knob.places.empty())
                at[i] = x.unit(position);
            else
                at[i] = knob.places[static_cast<std::size_t>(x.space()[position].index_of(x[position]))];
        }
        return at;
    }

    // The shape, which is 0 at the optimum and nowhere less.
    double height(const std::vector<double>& at) const {
        double total = 0, weights = 0, product = 1, carried = 0;
        double previous = 1, previous_optimum = 1;
        for (std::size_t i = 0; i < knobs.size(); ++i) {
            const double weight = knobs[i].weight, offset = at[i] - knobs[i].optimum;
            if (weight == 0) continue;
            weights += weight;
            switch (shape) {
                case Shape::bowl:
                case Shape::well:
                    total += weight * offset * offset;
                    break;
                case Shape::tilted_bowl:
                    carried = 0.8 * carried + offset;
                    total += weight * carried * carried;
                    break;
                case Shape::sum:
                    total += weight * std::abs(offset);
                    break;
                case Shape::product:
                    product *= 1 - 0.5 * weight * offset * offset;
                    break;
                case Shape::products_of_pairs: {  // each factor is 0 at the centre
                    const double factor = 2 * at[i] - 1, optimum = 2 * knobs[i].optimum - 1;
                    total += weight * std::pow(previous * factor - previous_optimum * optimum, 2);
                    previous = factor;
                    previous_optimum = optimum;
                    break;
                }
                case Shape::maximum:
                    total = std::max(total, weight * std::abs(offset));
                    break;
            }
        }
        if (shape == Shape::product) return 1 - product;
        if (shape == Shape::well) return 1 - std::exp(-total / (0.05 * weights));
        return total;
    }

    // The loss before any rounding, cap or penalty.
    double smooth_loss(const std::vector<double>& at) const {
        const double value = height(at) / typical_height;
        return output == Output::decades ? std::pow(1000.0, value / level) : value;
    }

    bool penalized(const std::vector<double>& at) const {
        if (output != Output::penalized) return false;
        return knobs[penalty_knob].optimum <= 0.5 ? at[penalty_knob] > 0.7 : at[penalty_knob] < 0.3;
    }

    std::string description() const {
        constexpr std::array shapes{"bowl", "tilted bowl", "sum", "product", "products of pairs", "maximum", "well"};
        constexpr std::array outputs{"plain", "rounded", "capped", "penalized", "decades"};
        constexpr std::array kinds{"real", "log", "stepped", "integer", "ordinal", "boolean", "categorical"};
        std::ostringstream text;
        text << shapes[static_cast<std::size_t>(shape)] << ", " << outputs[static_cast<std::size_t>(output)]
             << (direction() == sonde::minimize ? ", minimized, " : ", maximized, ") << knobs.size() << " parameters (";
        for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
            if (const auto count = std::ranges::count_if(
                    knobs, [&](const Knob& knob) { return knob.kind == static_cast<Kind>(kind); }))
                text << count << ' ' << kinds[kind] << ", ";
        }
        text << std::ranges::count_if(knobs, [](const Knob& knob) { return knob.parent.has_value(); })
             << " conditional, " << std::ranges::count_if(knobs, [](const Knob& knob) { return knob.weight == 0; })
             << " idle), noise " << 100 * noise_share << "%, " << constraints.size() << " constraints, budget "
             << budget << ", batches of " << batch_size;
        return text.str();
    }

    // Parameters, values and constraints shifted and scaled, and the direction flipped.
    Problem in_other_units() const {
        Problem other = *this;
        other.parameter_units = {250 * parameter_units.scale, parameter_units.shift + 1000};
        other.value_units = {-0.003 * value_units.scale, value_units.shift + 7};
        other.constraint_scale *= 4000;
        return other;
    }

    // Shuffled, except that a parent still comes before its children.
    Problem in_another_order() const {
        Problem other = *this;
        sonde::Random random = sonde::Random(seed).stream(-1);
        for (std::int64_t i = std::ssize(order) - 1; i > 0; --i)
            std::iter_swap(other.order.begin() + i, other.order.begin() + random.below(i + 1));
        if (other.order == order) std::ranges::reverse(other.order);
        for (auto child = other.order.begin(); child != other.order.end(); ++child) {
            if (!knobs[*child].parent) continue;
            const auto parent = std::find(child, other.order.end(), *knobs[*child].parent);
            if (parent != other.order.end()) std::iter_swap(child, parent);
        }
        return other;
    }

    // With idle reals added at the end.
    Problem with_more_idle(std::size_t count) const {
        Problem other = *this;
        for (std::size_t i = 0; i < count; ++i) {
            other.order.push_back(other.knobs.size());
            other.knobs.push_back({.weight = 0});
        }
        return other;
    }
};

}  // namespace ordinary
