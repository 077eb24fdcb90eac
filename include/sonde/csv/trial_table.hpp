// The rows of a spreadsheet as the settings and outcomes of trials.
#pragma once

#include <sonde/csv/columns.hpp>
#include <sonde/csv/table.hpp>
#include <sonde/space/named.hpp>

namespace sonde::detail {

class TrialTable : public Table {
public:
    TrialTable(const std::string& path, Space space, Columns columns)
        : Table(path, expected(space, columns), columns.decimal_mark),
          space_(std::move(space)),
          names_(std::move(columns)) {
        if (names_.values.empty()) names_.values = present("value");
        if (names_.values.empty()) refuse_missing("value", ": name the outcome's column in the call");
        if (names_.constraints.empty()) names_.constraints = present("constraint");
        const std::vector<std::string> outcomes = outcome_headings(names_);
        const auto heading = [&](const std::string& name) { return heading_of(name, outcomes); };
        for (const std::string& name : outcomes)
            if (!find(name)) refuse_missing(name, "");
        for (std::int64_t i = 0; i < space_.size(); ++i) {
            const std::string name = space_.name(i);
            parameters_.push_back(claimed(heading(name)));
            if (!parameters_.back() && space_[i].parent().empty() && !space_[i].former_value())
                refuse_missing(name, ", which is a parameter");
            if (!space_[i].unordered()) expect_numbers(parameters_.back());
        }
        const std::size_t unnamed = outcomes.size() - names_.limits.size() - names_.metrics.size();
        for (std::size_t k = 0; k < outcomes.size(); ++k)
            expect_numbers(outcome_[outcomes[k]] = claimed(k < unnamed ? outcomes[k] : heading(outcomes[k])));
        status_ = unclaimed("status");
        require_no_swallowed_row([this](std::size_t column, const std::string& text) { return fits(column, text); });
    }

    [[nodiscard]] Column unclaimed(const std::string& name) const {
        const Column column = find(name);
        return column && claims_.contains(*column) ? Column() : column;
    }

    // Whether something was typed in a column that is not read, other than `ids`.
    [[nodiscard]] bool has_notes(Column ids) const {
        for (const Row& row : rows())
            for (std::size_t k = 0; k < row.cells.size(); ++k)
                if (!row.cells[k].empty() && k != ids && !claims_.contains(k)) return true;
        return false;
    }

    // Whether it is one of the metrics that the file has a column for.
    [[nodiscard]] bool holds(const std::string& metric) const { return outcome_.contains(metric); }

    // Empty if the row has no result yet.
    std::optional<Outcome> outcome(const Row& row) {
        const auto text = [&](const std::string& name) { return folded(cell(row, outcome_.at(name))); };
        const auto read = [&](const std::string& name) {
            return text(name) == "nan" ? std::nan("") : number(row, outcome_.at(name));
        };
        const std::string status = folded(words(row, status_));
        const bool blank =
            std::ranges::all_of(names_.values, [&](const std::string& name) { return text(name).empty(); });
        if (blank) require_one_separator(row);
        if ((blank && status != "failed") || status == "retracted" || status == "abandoned") return std::nullopt;
        Outcome made;
        if (!names_.cost.empty() && !text(names_.cost).empty()) made.cost = read(names_.cost);
        at_row(row, [&] { checked_cost(made.cost); });
        if (status == "failed" || text(names_.values[0]) == "failed" || text(names_.values[0]) == "nan") return made;

        for (const std::string& name : names_.values) made.values.push_back(read(name));
        for (const std::string& name : names_.constraints) made.constraints.push_back(read(name));
        if (!names_.deviation.empty() && !text(names_.deviation).empty()) made.deviation = read(names_.deviation);
        for (const LimitColumn& limit : names_.limits)
            made.limits.push_back(within(limit.name, read(limit.name), limit.at_least, limit.at_most));
        for (const std::string& name : names_.metrics)
            if (!text(name).empty()) made.metrics.emplace_back(name, read(name));
        if (status == "infeasible" && made.limits.empty() && made.constraints.empty())
            refuse_cell(row, status_, {"it is infeasible, but no column says why: name its limits in the Columns"});
        at_row(row, [&] { check_outcome(made); });
        return made;
    }

    // The row's cells under outcome_headings(), as Sonde would write them.
    Cells readings(const Row& row) {
        Cells cells;
        for (const std::string& name : outcome_headings(names_)) {
            const std::string& text = cell(row, outcome_.at(name));
            const std::optional<double> value = number_if_any(text);
            cells.push_back(value ? csv_number(*value) : csv_text(std::string(unguarded(text))));
        }
        return cells;
    }

    // What the row's cells give, but for the empty ones. `standing` is a point whose labels it may repeat.
    std::vector<Setting> settings(const Row& row, const Point* standing = nullptr) {
        std::vector<Setting> named;
        for (std::int64_t i = 0; i < space_.size(); ++i) {
            const Column column = parameters_[static_cast<std::size_t>(i)];
            const std::string& text = cell(row, column);
            if (text.empty()) continue;
            if (!space_[i].unordered()) {
                named.emplace_back(space_.name(i), number(row, column));
            } else {
                const bool repeats = standing != nullptr && standing->label(i) == unguarded(text);
                named.emplace_back(space_.name(i), repeats ? standing->label(i) : label(row, column, space_[i]));
            }
        }
        return named;
    }

    // As it was run.
    Point point(const Row& row, const std::vector<Setting>& named) const {
        return at_row(row, [&] { return named_point(named, space_, {.other_labels = true, .former_values = true}); });
    }

    // Gives a refusal the row's number.
    template <class Action>
    std::invoke_result_t<Action> at_row(const Row& row, const Action& action) const {
        try {
            return action();
        } catch (const UsageError& error) {
            refuse_row(row, {error.what()});
        }
    }

private:
    static std::vector<std::string> expected(const Space& space, const Columns& columns) {
        if (space.huge())
            refuse({"the space has ", space.size(), " parameters: a CSV file serves ", Space::dense_limit});
        if (columns.decimal_mark != 0 && columns.decimal_mark != '.' && columns.decimal_mark != ',')
            refuse({"the decimal mark must be '.' or ','"});
        std::vector<std::string> names = outcome_headings(columns);
        if (columns.values.empty()) names.insert(names.end(), {"value", "value_0"});
        for (std::int64_t i = 0; i < space.size(); ++i) names.push_back(space.name(i));
        return names;
    }

    // A row that was pasted from a file with another separator is all one cell, and would pass for one with no result.
    void require_one_separator(const Row& row) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (!claims_.contains(column) && column > 0) continue;
            for (const char separator : {',', ';', '\t'}) {
                const Cells pieces = RowReader(row.cells[column], separator).next().value_or(Cells());
                const auto numbers =
                    std::ranges::count_if(pieces, [&](const std::string& one) { return is_number(one); });
                if (numbers > 0 && pieces.size() >= std::max<std::size_t>(known_headings(), 2) &&
                    !is_number(row.cells[column]))
                    refuse_cell(row, column, {"it looks like a whole row, with another separator than the file's"});
            }
        }
    }

    // Whether a trial could have this text in the column; empty if that is not read.
    std::optional<bool> fits(std::size_t column, const std::string& text) {
        const std::string word = folded(unguarded(text));
        if (column == status_ && word == "failed") return true;
        if (!claims_.contains(column))
            return column == unclaimed("trial") ? std::optional(is_number(text)) : std::nullopt;
        const auto parameter = std::ranges::find(parameters_, column);
        if (parameter == parameters_.end()) return is_number(text) || word == "failed" || word == "nan";
        const Parameter& one = space_[parameter - parameters_.begin()];
        const auto alike = [&](const std::string& label) { return folded(label) == word; };
        return is_number(text) || std::ranges::any_of(one.labels(), alike) ||
               (one.kind() == Parameter::Kind::boolean && (word == "yes" || word == "no"));
    }

    [[nodiscard]] std::vector<std::string> present(const std::string& stem) const {
        std::size_t count = 0;
        while (find(joined({stem, "_", count}))) ++count;
        return numbered(stem, find(stem) ? 1 : count > 1 ? count : 0);
    }

    // Where Sonde writes a file, a name that another column has gets underscores, and a parameter's the most.
    [[nodiscard]] std::string heading_of(std::string name, const std::vector<std::string>& outcomes) const {
        const auto is_outcome = [&](const std::string& one) { return std::ranges::count(outcomes, one) > 0; };
        const auto spare = [&](const std::string& one) {
            return unclaimed(one) && !space_.find(one) && !is_outcome(one);
        };
        if (!spare(name + '_') || !(find("trial") || name == "status" || is_outcome(name))) return name;
        while (spare(name + '_')) name += '_';
        return name;
    }

    Column claimed(const std::string& name) {
        const Column column = find(name);
        if (column && !claims_.emplace(*column, name).second)
            refuse_file({"has one column for both ", in_quotes(claims_.at(*column)), " and ", in_quotes(name)});
        return column;
    }

    [[nodiscard]] std::string label(const Row& row, Column column, const Parameter& parameter) const {
        const std::string& text = cell(row, column);
        const std::vector<std::string>& labels = parameter.labels();
        for (const std::string_view exact : {unguarded(text), std::string_view(text)})
            if (std::ranges::count(labels, exact) > 0) return std::string(exact);
        std::string wanted = folded(unguarded(words(row, column)));
        const bool boolean = parameter.kind() == Parameter::Kind::boolean;
        if (boolean && (wanted == "1" || wanted == "yes")) wanted = "true";
        if (boolean && (wanted == "0" || wanted == "no")) wanted = "false";
        const auto alike = [&](const std::string& one) { return folded(one) == wanted; };
        const auto count = std::ranges::count_if(labels, alike);
        if (count == 1) return *std::ranges::find_if(labels, alike);
        if (count == 0 && names_.other_labels && !boolean) return legible(unguarded(text));
        refuse_cell(row, column,
                    {shown(text), " must be ", parameter.domain(),
                     count > 0 || boolean ? "" : ". If it is no typo, set other_labels in the Columns"});
    }

    Space space_;
    Columns names_;
    std::map<std::string, Column> outcome_;
    std::vector<Column> parameters_;
    std::map<std::size_t, std::string> claims_;  // the name that each column answers to
    Column status_;
};

}  // namespace sonde::detail
