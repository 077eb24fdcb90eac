// The section that lists the trials, in a table that sorts by any column.
#pragma once

#include <set>
#include <sonde/report/columns.hpp>
#include <sonde/report/section.hpp>

namespace sonde::detail::report {

// Empty cells go last in either order.
inline constexpr const char* sort_script = R"(
for (const head of document.querySelectorAll("#trials th")) head.onclick = () => {
  const body = document.querySelector("#trials tbody"), up = head.ariaSort != "ascending";
  for (const other of head.parentNode.cells) other.ariaSort = null;
  head.ariaSort = up ? "ascending" : "descending";
  const order = head.className == "words" ? new Intl.Collator().compare : (a, b) => a - b;
  const rows = [...body.rows].map(row => [row.cells[head.cellIndex].textContent, row]);
  rows.sort(([a], [b]) => !a - !b || (up ? order(a, b) : order(b, a)));
  body.replaceChildren();
  for (const [, row] of rows) body.append(row);
};
)";

// A parameter needs fewer digits than a value, unless it is a whole number.
inline std::string cell(const Column& column, const Trial& trial) {
    if (column.words) return escaped(column.words(trial), column.parameter ? 40 : 200);
    const double value = column.number(trial);
    const bool whole = value == std::floor(value);
    return std::isnan(value) ? "" : number(value, whole ? 14 : column.parameter ? 7 : 10);
}

// `optimal` has the best trial, or the front. Rows stop once they pass `byte_limit`.
inline std::string table(const Result& result, const std::vector<Importance>& importances,
                         const std::vector<Trial>& optimal, std::size_t byte_limit) {
    constexpr std::int64_t cell_limit = 200'000, folded_rows = 200;  // the style sheet hides the rows after those
    if (result.trials.empty()) return "";
    const std::vector<std::int64_t> parameters =
        listed_parameters(result.task.space, importances,
                          std::clamp<std::int64_t>(cell_limit / std::ssize(result.trials), 4, shown_limit));
    std::vector<Column> all = columns(result, parameters);
    if (result.count(Trial::Status::failed) == 0) all.pop_back();
    std::set<std::int64_t> starred;
    for (const Trial& trial : optimal) starred.insert(trial.id);
    all[1].words = [&](const Trial& trial) {
        return !starred.contains(trial.id) ? status_of(trial) : result.task.directions.size() == 1 ? "best" : "front";
    };

    std::string head, body, note = "Choose a heading to sort by it.";
    for (const Column& column : all)
        head += element(column.words ? "th class=\"words\"" : "th", element("button", escaped(column.name, 40)));
    std::int64_t rows = 0;
    for (const Trial& trial : result.trials) {
        if (body.size() > byte_limit) break;
        body += starred.contains(trial.id) ? "\n<tr class=orange>" : trial.failed() ? "\n<tr class=red>" : "\n<tr>";
        for (const Column& column : all) body += "<td>" + cell(column, trial);
        ++rows;
    }
    if (rows < std::ssize(result.trials)) note += " Only the first " + std::to_string(rows) + " trials fit here.";
    if (std::ssize(parameters) < result.task.space.size())
        note += " It has " + std::to_string(parameters.size()) + " of the parameters; write_csv can list any.";
    const std::string unfold = "<input type=\"checkbox\" id=\"all\"> " +
                               element("label for=\"all\"", "Show all " + std::to_string(rows) + " rows");
    return section(
        "Trials", note,
        (rows > folded_rows ? unfold : "") +
            element("div class=\"scroll\"",
                    element("table id=\"trials\"", element("thead", element("tr", head)) + element("tbody", body))) +
            element("script", sort_script),
        "list");
}

}  // namespace sonde::detail::report
