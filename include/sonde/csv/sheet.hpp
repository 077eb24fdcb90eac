// The round trip: pending trials go out as a sheet, and come back with their results typed in.
#pragma once

#include <sonde/csv/columns.hpp>
#include <sonde/run/optimizer.hpp>

namespace sonde {

// What reading a sheet did, by trial id.
struct SheetChanges {
    std::vector<std::int64_t> told{};
    std::vector<std::int64_t> amended{};    // run at other settings
    std::vector<std::int64_t> corrected{};  // told before, with another outcome
    std::vector<std::int64_t> added{};      // from rows with no trial's number
    std::vector<std::int64_t> waiting{};    // still pending
    std::vector<std::int64_t> outdated{};   // mended since as the row doesn't show, and left so
};

// Enters what the sheet says that the run doesn't hold yet. It reads the whole sheet, or throws UsageError.
SONDE_ENTRY SheetChanges read_sheet(Optimizer& optimizer, const std::string& path, const Columns& columns = {});

// One row for each pending trial, with empty cells for its outcome. It replaces only a sheet that has been read,
// and keeps a numbered copy of one that has notes in other columns.
SONDE_ENTRY void write_sheet(const Optimizer& optimizer, const std::string& path, const Columns& columns = {});

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <sonde/csv/trial_table.hpp>
#include <sonde/trial/readings.hpp>

namespace sonde {
namespace detail {

// A spreadsheet would save "true" in its user's language, and leaves "yes" alone.
inline std::string sheet_cell(const Point& point, std::int64_t i) {
    const Parameter& parameter = point.space()[i];
    if (!point.active(i)) return "";
    if (parameter.kind() == Parameter::Kind::boolean) return point[i] != 0 ? "yes" : "no";
    return parameter.unordered() ? csv_text(point.label(i)) : csv_number(point[i]);
}

// Works out every event on a copy of the history, so that a sheet is entered whole or not at all.
class SheetReader {
public:
    // With the run's own defaults filled in.
    static Columns completed(Columns columns, const Optimizer& optimizer) {
        const std::lock_guard lock(*optimizer.mutex_);
        const std::vector<Trial>& trials = optimizer.history_.trials();
        const auto done = std::ranges::find_if(trials, std::mem_fn(&Trial::done));
        if (columns.values.empty()) columns.values = numbered("value", optimizer.task_.directions.size());
        if (columns.cost.empty() && optimizer.task_.cost_limit) columns.cost = "cost";
        if (done == trials.end()) return columns;
        if (columns.constraints.empty())
            columns.constraints = numbered("constraint", unnamed_constraints(*done).size());
        if (!columns.limits.empty()) return columns;
        for (const Limit& limit : done->limits) columns.limits.push_back({limit.name, limit.low, limit.high});
        return columns;
    }

    static const Space& space_of(const Optimizer& optimizer) { return optimizer.task_.space; }

    SheetReader(const Optimizer& optimizer, const std::string& path, const Columns& columns)
        : lock_(*optimizer.mutex_),
          task_(optimizer.task_),
          history_(optimizer.history_),
          table_(path, task_.space, completed(columns, optimizer)) {
        const Table::Column ids = table_.unclaimed("trial");
        if (!ids) table_.refuse_missing("trial", ", which tells its rows apart; read_csv() reads old results");
        std::vector<const Table::Row*> extra;
        for (const Table::Row& row : table_.rows()) {
            if (Table::cell(row, ids).empty()) {
                extra.push_back(&row);
            } else {
                read_trial(row, id_of(row, ids));
            }
        }
        read_extra(extra);
    }

    // What a new sheet must keep: by trial, the readings that came before its value. Refuses to lose anything else.
    [[nodiscard]] std::map<std::int64_t, Cells> early_readings() const {
        if (!events_.empty()) refuse({"it has results that were never read"});
        if (unfinished_row_ != 0)
            refuse({"row ", unfinished_row_, " has readings, but neither a trial's number nor a value"});
        return early_readings_;
    }

    [[nodiscard]] bool has_notes() const { return table_.has_notes(table_.unclaimed("trial")); }

    SheetChanges enter_into(Optimizer& optimizer) const {
        optimizer.enter(events_);
        return changes_;
    }

private:
    std::int64_t id_of(const Table::Row& row, Table::Column column) {
        const double number = table_.number(row, column);
        if (!(number >= 0 && number < static_cast<double>(history_.size())) || number != std::floor(number)) {
            table_.refuse_cell(row, column,
                               {"there is no trial ", number, " in this run. ",
                                "For a result that was not asked for, leave the cell empty"});
        }
        const auto [entry, is_new] = rows_.emplace(static_cast<std::int64_t>(number), row.number);
        if (!is_new) {
            table_.refuse_cell(row, column,
                               {"trial ", number, " is in row ", entry->second, " too. ",
                                "For a second reading, leave the cell empty"});
        }
        return entry->first;
    }

    void record(const Table::Row& row, Trial event, std::vector<std::int64_t>& list) {
        table_.at_row(row, [&] { history_.record(event); });
        list.push_back(event.id);
        events_.push_back(std::move(event));
    }

    // Gives back the digits that a spreadsheet has dropped from readings that were told before.
    static void restore_digits(Outcome& read, const Trial& before) {
        const auto restore = [](double& shown, double saved) { shown = is_shortened(shown, saved) ? saved : shown; };
        const auto by_place = [&](std::vector<double>& shown, const std::vector<double>& saved) {
            for (std::size_t k = 0; k < (std::min)(shown.size(), saved.size()); ++k) restore(shown[k], saved[k]);
        };
        const auto by_name = [&](auto& shown, const auto& saved) {
            for (auto& one : shown)
                for (const auto& other : saved)
                    if (one.name == other.name) restore(one.value, other.value);
        };
        by_place(read.values, before.values);
        by_place(read.constraints, unnamed_constraints(before));
        by_name(read.limits, before.limits);
        by_name(read.metrics, before.metrics);
        restore(read.deviation, before.deviation);
        if (read.cost && before.cost) restore(*read.cost, *before.cost);
    }

    // What the sheet has no column for stays as it was.
    Trial concluded(const Table::Row& row, const Trial& before, Outcome outcome) const {
        restore_digits(outcome, before);
        if (outcome.deviation == 0) outcome.deviation = before.deviation;
        for (const Metric& metric : before.metrics)
            if (!table_.holds(metric.name)) outcome.metrics.push_back(metric);
        const Trial trial = table_.at_row(row, [&] { return told(before, outcome, task_, history_.limits()); });
        return trial.failed() ? failed(trial, "marked as failed in a sheet", trial.cost) : trial;
    }

    // Digits that a spreadsheet has dropped are no change, unless the parameter's step or range is as fine.
    static bool shows(const Setting& setting, const Point& point) {
        const std::int64_t i = point.space().index(setting.name);
        const Parameter& parameter = point.space()[i];
        if (!point.active(i) || setting.label) return point.active(i) && setting.label == point.label(i);
        const double scale = parameter.step() > 0 ? parameter.step() : parameter.high() - parameter.low();
        return is_shortened(setting.value, point[i]) &&
               (scale == 0 || std::abs(setting.value - point[i]) <= most_shortening * scale);
    }

    // The point that the row describes, which is `standing` but for the cells that differ from it.
    Point point_of(const Table::Row& row, const Point& standing) {
        std::map<std::string, Setting> named;
        for (const Setting& setting : named_values(standing)) named.emplace(setting.name, setting);
        for (const Setting& setting : table_.settings(row, &standing))
            if (!shows(setting, standing)) named.insert_or_assign(setting.name, setting);
        std::vector<Setting> all;
        for (const auto& [name, setting] : named) all.push_back(setting);
        return table_.point(row, all);
    }

    // An old copy in which some other cell is new would bring back what was mended.
    [[noreturn]] void refuse_old_cell(const Table::Row& row, const Trial& trial, const std::string& was,
                                      const std::string& is, const char* call) const {
        table_.refuse_row(row, {"it changes trial ", trial.id, ", but still has ", was, ", which was mended to ", is,
                                ". Mend that cell too, or call ", call, " to go back"});
    }

    void require_no_old_setting(const Table::Row& row, const Trial& trial, const std::vector<Trial>& past) {
        for (const Setting& setting : table_.settings(row, &trial.point)) {
            if (!trial.point.active(setting.name) || shows(setting, trial.point)) continue;
            for (const Trial& state : past) {
                if (!shows(setting, state.point)) continue;
                refuse_old_cell(row, trial, setting.name + " = " + state.point.label(setting.name),
                                trial.point.label(setting.name), "amend()");
            }
        }
    }

    static std::map<std::string, double> readings_of(const Trial& trial) {
        std::map<std::string, double> all;
        for (std::size_t k = 0; const std::string& name : numbered("value", trial.values.size()))
            all.emplace(name, trial.values[k++]);
        if (trial.deviation > 0) all.emplace("deviation", trial.deviation);
        for (const Limit& limit : all_limits(trial)) all.emplace(in_quotes(limit.name), limit.value);
        for (const Metric& metric : trial.metrics) all.emplace(in_quotes(metric.name), metric.value);
        return all;
    }

    void require_no_old_reading(const Table::Row& row, const Trial& trial, const Trial& typed,
                                const std::vector<Trial>& past) const {
        const std::map<std::string, double> now = readings_of(trial), cells = readings_of(typed);
        for (const Trial& state : past) {
            for (const auto& [name, was] : readings_of(state)) {
                if (now.contains(name) && cells.contains(name) && cells.at(name) != now.at(name) &&
                    is_shortened(cells.at(name), was))
                    refuse_old_cell(row, trial, joined({name, " = ", was}), text(now.at(name)), "correct()");
            }
        }
    }

    // A row that shows what a trial was before it was mended is an old copy, and must not undo that.
    void read_trial(const Table::Row& row, std::int64_t id) {
        const std::optional<Outcome> outcome = table_.outcome(row);
        if (!outcome) early_readings_[id] = table_.readings(row);
        if (history_[id].retracted()) return changes_.outdated.push_back(id);
        if (history_[id].abandoned() && !outcome) return;
        const std::vector<Trial> past(history_.superseded(id).begin(), history_.superseded(id).end());
        bool outdated = false;

        if (Point point = point_of(row, history_[id].point); point != history_[id].point) {
            const auto same = [&](const Trial& state) { return point_of(row, state.point) == state.point; };
            outdated = std::ranges::any_of(past, same);
            if (!outdated) require_no_old_setting(row, history_[id], past);
            if (!outdated) record(row, amendment(history_[id], std::move(point)), changes_.amended);
        }
        const Trial& trial = history_[id];
        if (!outcome && trial.pending()) changes_.waiting.push_back(id);
        if (outcome && trial.pending()) record(row, concluded(row, trial, *outcome), changes_.told);
        const auto same = [&](const Trial& state) { return same_readings(concluded(row, state, *outcome), state); };
        if (outcome && !same_outcome(concluded(row, trial, *outcome), trial)) {
            const bool old = !same(trial) && std::ranges::any_of(past, same);
            if (!old) require_no_old_reading(row, trial, concluded(row, trial, *outcome), past);
            if (!old) record(row, mended(concluded(row, trial, *outcome), Trial::Mend::correction), changes_.corrected);
            outdated = outdated || old;
        }
        if (outdated) changes_.outdated.push_back(id);
    }

    // The advice for a program's earlier results is of no use to someone with a sheet.
    void require_no_conflict(const Table::Row& row, const Trial& result, EarlierResults& known) const {
        try {
            known.refuse_conflict(result, history_);
        } catch (const UsageError&) {
            const auto same = [&](const Trial& one) { return one.added && one.counts() && one.point == result.point; };
            const std::int64_t id = std::ranges::find_if(history_.trials(), same)->id;
            table_.refuse_row(row,
                              {"trial ", id, " has these settings, and another result. To correct it, type ", id,
                               " under \"trial\". To enter second readings, set options.noise to Noise::present()"});
        }
    }

    // The rows of earlier sheets are gone from this one, so only what was added since the last ask can have been
    // edited.
    void require_not_moved(const Table::Row& row, const Trial& result, EarlierResults& known) const {
        std::int64_t first = history_.size();
        while (first > 0 && history_[first - 1].added) --first;
        const std::optional<std::int64_t> id = first > 0 ? known.moved(result, history_, first) : std::nullopt;
        if (!id) return;
        table_.refuse_row(row, {"trial ", *id, " has this result, at other settings. To amend it, type ", *id,
                                " under \"trial\". If this is another trial, add a row with only ", *id, " in it"});
    }

    // These have no number, so they are known again by their settings and outcomes.
    void read_extra(const std::vector<const Table::Row*>& rows) {
        EarlierResults known(history_);
        std::vector<std::pair<const Table::Row*, Trial>> news;
        for (const Table::Row* row : rows) {
            const std::optional<Outcome> outcome = table_.outcome(*row);
            const auto readings = table_.readings(*row);
            if (!outcome && !std::ranges::all_of(readings, [](const std::string& cell) { return cell.empty(); }))
                unfinished_row_ = row->number;
            if (!outcome) continue;
            const Point point = table_.point(*row, table_.settings(*row));
            const Trial trial = concluded(*row, at_point({.added = true}, point), *outcome);
            if (!known.claim(trial, history_)) news.emplace_back(row, trial);
        }
        for (const auto& [row, trial] : news)
            if (!task_.noise.declared()) require_no_conflict(*row, trial, known);
        for (const auto& [id, number] : rows_) known.set_aside(id);
        for (const auto& [row, trial] : news) require_not_moved(*row, trial, known);
        for (auto& [row, trial] : news) {
            trial.id = history_.size();
            record(*row, trial, changes_.added);
        }
    }

    std::lock_guard<std::recursive_mutex> lock_;
    const Task& task_;
    History history_;
    TrialTable table_;
    std::map<std::int64_t, std::int64_t> rows_;  // by trial
    std::map<std::int64_t, Cells> early_readings_;
    std::int64_t unfinished_row_ = 0;
    std::vector<Trial> events_;
    SheetChanges changes_;
};

}  // namespace detail

SheetChanges read_sheet(Optimizer& optimizer, const std::string& path, const Columns& columns) {
    return detail::SheetReader(optimizer, path, columns).enter_into(optimizer);
}

void write_sheet(const Optimizer& optimizer, const std::string& path, const Columns& columns) {
    using namespace detail;
    const Space& space = SheetReader::space_of(optimizer);
    if (space.huge()) refuse({"the space has ", space.size(), " parameters: a sheet serves ", Space::dense_limit});
    std::map<std::int64_t, Cells> early;
    if (holds_text(path)) {
        try {
            const SheetReader old(optimizer, path, columns);
            early = old.early_readings();
            if (old.has_notes()) keep_copy(path);
        } catch (const UsageError& error) {
            refuse(
                {in_quotes(path), " is not replaced, since ", error.what(), ". Call read_sheet() first, or remove it"});
        }
    }

    const std::vector<std::string> outcomes = outcome_headings(SheetReader::completed(columns, optimizer));
    Cells fields{"trial"};
    for (std::int64_t i = 0; i < space.size(); ++i) {
        const std::string name = space.name(i);
        const bool taken = name == "trial" || std::ranges::count(outcomes, name) > 0;
        fields.push_back(csv_text(taken ? name + '_' : name));
    }
    for (const std::string& name : outcomes) fields.push_back(csv_text(name));
    std::string file = csv_row(fields);
    for (const Trial& trial : optimizer.pending()) {
        fields = {joined({trial.id})};
        for (std::int64_t i = 0; i < space.size(); ++i) fields.push_back(sheet_cell(trial.point, i));
        Cells& readings = early[trial.id];
        readings.resize(outcomes.size());
        fields.insert(fields.end(), readings.begin(), readings.end());
        file += csv_row(fields);
    }
    write_file(path, marked_as_utf8(file));
}

}  // namespace sonde
#endif
