// The parameters to search, the conditions under which each exists, and the constraints known in advance.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <sonde/space/parameter.hpp>
#include <type_traits>

namespace sonde {

class Point;

// The {low, high} of a real parameter with no name of its own.
struct Bounds {
    template <class Low, class High>
        requires std::is_arithmetic_v<Low> && std::is_arithmetic_v<High>
    Bounds(Low from, High to) : low(static_cast<double>(from)), high(static_cast<double>(to)) {}

    double low;
    double high;
};

// One {"name", weight} of a linear constraint.
struct Term {
    template <class Weight>
        requires std::is_arithmetic_v<Weight>
    Term(std::string_view parameter, Weight factor) : name(parameter), weight(static_cast<double>(factor)) {}

    std::string name;
    double weight;
};

// The weighted sum of the active parameters is at most, or exactly, `total`.
struct LinearConstraint {
    // The rounding that is forgiven, as a share of the summed magnitudes of the terms and total.
    double tolerance() const { return equality ? 1e-11 : 1e-12; }

    std::vector<std::pair<std::int64_t, double>> weights{};  // by the parameter's index
    double total = 0;
    bool equality = false;
};

// Immutable, and cheap to copy.
class Space {
public:
    // Past this many parameters a space is huge: nothing of its length is allocated.
    static constexpr std::int64_t dense_limit = 100'000;
    // Past this many, the parameters of a box() are one shared object, and files don't list their values.
    static constexpr std::int64_t listed_limit = 1'000;

    Space() : data_(std::make_shared<Data>()) {}
    Space(std::initializer_list<Parameter> parameters) : Space(std::vector<Parameter>(parameters)) {}
    Space(std::initializer_list<Bounds> bounds) : Space(std::vector<Bounds>(bounds)) {}
    Space(const std::vector<Bounds>& bounds) : Space(unnamed(bounds)) {}

    Space(std::vector<Parameter> parameters) {
        if (parameters.empty() || std::ssize(parameters) > dense_limit) {
            detail::refuse({"the space has ", parameters.size(), " parameters: it needs 1 to ", dense_limit,
                            ", and only Space::box() may have more"});
        }
        const auto data = std::make_shared<Data>();
        for (const Parameter& parameter : parameters) {
            data->conditions.push_back(condition_of(parameter, parameters, data->indices));
            data->conditional = data->conditional || !parameter.parent().empty();
            if (parameter.fidelity()) data->fidelities.push_back(data->size);
            if (!data->indices.emplace(parameter.name(), data->size++).second) {
                detail::refuse(
                    {"the name ", detail::in_quotes(parameter.name()), " is used twice: each parameter needs its own"});
            }
        }
        data->parameters = std::move(parameters);
        data_ = data;
    }

    // `size` real parameters, named x0, x1 and so on, in O(1) time and memory.
    static Space box(std::int64_t size, double low, double high) {
        if (size < 1) detail::refuse({"the size of the box is ", size, ": it must be at least 1"});
        if (size <= listed_limit) return std::vector<Bounds>(static_cast<std::size_t>(size), Bounds(low, high));
        Data data;
        data.size = size;
        data.parameters.push_back(real("x", low, high));
        return Space(std::move(data));
    }

    std::int64_t size() const { return data_->size; }
    bool huge() const { return size() > dense_limit; }
    bool large_box() const { return size() > std::ssize(data_->parameters); }
    bool conditional() const { return data_->conditional; }
    bool constrained() const { return !data_->rules.empty() || !data_->linear.empty(); }
    const std::vector<LinearConstraint>& linear_constraints() const { return data_->linear; }
    // The indices of the fidelity parameters.
    const std::vector<std::int64_t>& fidelities() const { return data_->fidelities; }

    const Parameter& operator[](std::int64_t i) const {
        if (i < 0 || i >= size()) refuse_index(i);
        return data_->parameters[large_box() ? 0 : static_cast<std::size_t>(i)];
    }

    SONDE_OUTLINE std::string name(std::int64_t i) const {
        return large_box() ? detail::joined({(*this)[i].name(), i}) : (*this)[i].name();
    }

    std::optional<std::int64_t> find(std::string_view wanted) const {
        if (const auto found = data_->indices.find(wanted); found != data_->indices.end()) return found->second;
        if (!large_box() || wanted.empty()) return std::nullopt;
        std::int64_t i = -1;
        std::from_chars(wanted.data() + 1, wanted.data() + wanted.size(), i);
        return i >= 0 && i < size() && name(i) == wanted ? std::optional(i) : std::nullopt;
    }

    std::int64_t index(std::string_view wanted) const {
        if (const std::optional<std::int64_t> i = find(wanted)) return *i;
        detail::refuse({"there is no parameter ", detail::in_quotes(wanted), ": the names are ",
                        detail::listing(size(), [&](std::int64_t i) { return detail::in_quotes(name(i)); })});
    }

    // Whether parameter i exists, given `value(j)` for the parameters before it.
    template <class Value>
    SONDE_OUTLINE bool active(std::int64_t i, const Value& value) const {
        while (conditional()) {
            const Condition& condition = data_->conditions[static_cast<std::size_t>(i)];
            if (condition.parent < 0) break;
            i = condition.parent;
            if (!condition.holds(value(i))) return false;
        }
        return true;
    }

    // Known constraints. Each returns a new space. `rule` must always give the same answer for a point.
    [[nodiscard]] Space where(std::function<bool(const Point&)> rule) const {
        if (!rule) detail::refuse({"the rule of where() is empty: it must be callable"});
        Data data = copy_to_constrain();
        data.rules.push_back(std::move(rule));
        return Space(std::move(data));
    }
    [[nodiscard]] Space at_most(const std::vector<Term>& terms, double total) const {
        return with_linear(terms, total, 1, false);
    }
    [[nodiscard]] Space at_least(const std::vector<Term>& terms, double total) const {
        return with_linear(terms, total, -1, false);
    }
    [[nodiscard]] Space exactly(const std::vector<Term>& terms, double total) const {
        return with_linear(terms, total, 1, true);
    }

    // A copy in which these parameters, by index, take one value each. Not for a large box.
    [[nodiscard]] Space pinned(const std::map<std::int64_t, double>& values) const {
        Data data = *data_;
        for (const auto& [i, value] : values)
            data.parameters.at(static_cast<std::size_t>(i)) = (*this)[i].pinned(value);
        return Space(std::move(data));
    }

    // Whether the point is in bounds and meets every known constraint. No rule sees one that is out of bounds.
    // These two are templates only because Point is incomplete here.
    bool allows(const std::same_as<Point> auto& point) const {
        bool allowed = point.in_bounds() && sums_allow(point);
        for (const auto& rule : data_->rules) allowed = allowed && rule(point);
        return allowed;
    }

    // Whether it meets the linear ones, up to rounding.
    bool sums_allow(const std::same_as<Point> auto& point) const {
        for (const LinearConstraint& constraint : data_->linear) {
            double excess = -constraint.total;
            double magnitude = std::abs(constraint.total);
            for (const auto& [i, weight] : constraint.weights) {
                const double term = point.active(i) ? weight * point[i] : 0;
                excess += term;
                magnitude += std::abs(term);
            }
            if ((constraint.equality ? std::abs(excess) : excess) > constraint.tolerance() * magnitude) return false;
        }
        return true;
    }

    // Whether the parameters are the same; known constraints are not compared.
    bool matches(const Space& other) const {
        return data_ == other.data_ || (size() == other.size() && data_->parameters == other.data_->parameters);
    }

private:
    using Indices = std::map<std::string, std::int64_t, std::less<>>;

    struct Condition {
        std::int64_t parent = -1;      // none if the parameter always exists
        std::vector<double> values{};  // of the parent's labels; none if it is a number
        double low = 0;
        double high = 0;

        bool holds(double value) const {
            return values.empty() ? value >= low && value <= high : std::ranges::count(values, value) > 0;
        }
    };

    struct Data {
        std::int64_t size = 0;
        bool conditional = false;
        std::vector<Parameter> parameters{};
        std::vector<Condition> conditions{};
        Indices indices{};
        std::vector<std::function<bool(const Point&)>> rules{};
        std::vector<LinearConstraint> linear{};
        std::vector<std::int64_t> fidelities{};
    };

    explicit Space(std::same_as<Data> auto data) : data_(std::make_shared<Data>(std::move(data))) {}

    [[noreturn]] void refuse_index(std::int64_t i) const {
        detail::refuse({"there is no parameter ", i, ": the space has ", size(), ", counted from 0"});
    }

    static std::vector<Parameter> unnamed(const std::vector<Bounds>& bounds) {
        std::vector<Parameter> parameters;
        for (const Bounds& range : bounds) {
            parameters.push_back(real(detail::joined({"x", parameters.size()}), range.low, range.high));
        }
        return parameters;
    }

    static Condition condition_of(const Parameter& child, const std::vector<Parameter>& all, const Indices& earlier) {
        if (child.parent().empty()) return {};
        const auto found = earlier.find(child.parent());
        const bool by_label = !child.parent_labels().empty();
        if (found == earlier.end() || all[static_cast<std::size_t>(found->second)].unordered() != by_label) {
            detail::refuse({"parameter ", detail::in_quotes(child.name()), " depends on ",
                            detail::in_quotes(child.parent()),
                            by_label ? ", which must be a categorical or boolean parameter listed before it; for a "
                                       "number, use only_if_at_least()"
                                     : ", which must be a number listed before it; for a label, use only_if()"});
        }
        if (child.fidelity() || all[static_cast<std::size_t>(found->second)].fidelity()) {
            detail::refuse({"parameter ", detail::in_quotes(child.name()), " depends on ",
                            detail::in_quotes(child.parent()), ": a fidelity can be on neither side of a condition"});
        }
        Condition condition{.parent = found->second, .low = child.parent_low(), .high = child.parent_high()};
        for (const std::string& label : child.parent_labels()) {
            condition.values.push_back(all[static_cast<std::size_t>(found->second)].value_of(label));
        }
        return condition;
    }

    Data copy_to_constrain() const {
        if (!huge()) return *data_;
        detail::refuse({"the space has ", size(), " parameters: known constraints need at most ", dense_limit});
    }

    Space with_linear(const std::vector<Term>& terms, double total, double sign, bool equality) const {
        if (terms.empty() || !std::isfinite(total)) {
            detail::refuse({"a linear constraint has ", terms.size(), " terms and the total ", total,
                            ": it needs at least one term and a finite total"});
        }
        Data data = copy_to_constrain();
        LinearConstraint constraint{.total = sign * total, .equality = equality};
        for (const Term& term : terms) {
            const std::int64_t i = index(term.name);
            if (!std::isfinite(term.weight) || (*this)[i].kind() == Parameter::Kind::categorical) {
                detail::refuse({"a linear constraint gives ", detail::in_quotes(term.name), " the weight ", term.weight,
                                ": a term needs a finite weight, and is not categorical"});
            }
            constraint.weights.emplace_back(i, sign * term.weight);
        }
        data.linear.push_back(std::move(constraint));
        return Space(std::move(data));
    }

    std::shared_ptr<const Data> data_;
};

}  // namespace sonde
