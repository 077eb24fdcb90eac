// The report: every section that applies to a run, in one HTML file that needs nothing else.
#pragma once

#include <sonde/run/result.hpp>

namespace sonde {

// Replaces the file at `path`.
SONDE_ENTRY void write_report(const Result& result, const std::string& path, const std::string& title = "Sonde report");

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <sonde/csv/file.hpp>
#include <sonde/report/embeddings.hpp>
#include <sonde/report/front.hpp>
#include <sonde/report/importance.hpp>
#include <sonde/report/limits.hpp>
#include <sonde/report/overview.hpp>
#include <sonde/report/residuals.hpp>
#include <sonde/report/slices.hpp>
#include <sonde/report/table.hpp>
#include <sonde/report/trust.hpp>

namespace sonde {
namespace detail::report {

inline constexpr const char* page_style = R"(
:root{color-scheme:light dark;--paper:#fff;--ink:#22272e;--soft:#59636e;--rule:#d8dee4}
@media(prefers-color-scheme:dark){:root{--paper:#14181d;--ink:#dde3ea;--soft:#9ba6b2;--rule:#333b45}}
body{background:var(--paper);color:var(--ink);font:15px/1.45 system-ui,sans-serif;max-width:960px;margin:auto;
padding:16px;overflow-wrap:anywhere}
h1{font-size:24px;margin:8px 0}h2{font-size:18px;margin:0}p{color:var(--soft);margin:4px 0 14px}p b{color:var(--ink)}
section{border-top:1px solid var(--rule);padding:18px 0}
dl{display:flex;flex-wrap:wrap;gap:4px 36px;margin:12px 0}dt{color:var(--soft)}dd{margin:0;font-size:24px}
.plots{--least:360px;display:grid;gap:16px 24px;grid-template-columns:repeat(auto-fill,minmax(min(var(--least),100%),1fr))}
.small{--least:270px}.tiny{--least:200px}figure{margin:0}figure>svg{width:100%;height:auto;max-width:480px}
.small figure>svg{max-width:360px}.tiny figure>svg{max-width:280px}
.bars{display:grid;grid-template-columns:fit-content(45%) auto 1fr;gap:4px 12px;align-items:center}
.bars b{text-align:right;font-weight:400}.bars i{display:block;height:14px;min-width:1px;background:#3584e4}
.scroll{overflow:auto}.list .scroll{max-height:440px}
table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums;white-space:nowrap}
td,th{padding:3px 14px 3px 0;text-align:left;border-bottom:1px solid var(--rule)}
.point th{font-weight:600}#trials{min-width:100%}
#trials th{position:sticky;top:0;background:var(--paper)}#trials .orange{font-weight:600}
th button{font:inherit;color:inherit;background:none;border:0;padding:0;cursor:pointer}
[aria-sort=ascending]:after{content:" \25B2"}[aria-sort=descending]:after{content:" \25BC"}
#all:not(:checked)~div tr:nth-child(n+201){display:none}
)";

inline std::string model_sections(const Study& study) {
    if (!study.importances.empty()) return importance(study) + slices(study) + surface(study) + trust(study);
    const bool flat = std::ssize(study.model.parameters()) == study.result.task.space.size();
    const std::string note = flat ? "The trials so far show no effect of any parameter."
                                  : "There are too many to rank, and the search singled out none.";
    return element("section", element("h2", "Which parameters matter" + of_objective(study)) + element("p", note)) +
           (flat ? "" : trust(study));
}

inline std::string page(const Result& result, const std::string& title) {
    constexpr std::size_t page_bytes = 4'900'000, least_table = 500'000;
    const std::size_t objectives = result.task.directions.size();
    if (objectives == 0) throw UsageError("the result has no objective: it must come from a run or a journal");
    const std::vector<Trial> optimal = objectives > 1      ? result.pareto_front()
                                       : result.feasible() ? std::vector{result.best()}
                                                           : std::vector<Trial>();
    std::string top = element("h1", escaped(title)) + facts(result, optimal), models;
    std::vector<Importance> importances;
    for (std::size_t k = 0; k < objectives && k < objective_limit && result.count(Trial::Status::done) > 0; ++k) {
        const Study study(result, k);
        if (objectives == 1 && result.feasible())
            top += choice(study) + limits_of_choices(study) + least_squares_fit(result, optimal[0]);
        if (k == 0) importances = study.importances;
        models += model_sections(study);
    }
    if (const Trial* nearest = result.feasible() ? nullptr : nearest_to_feasible(result.trials))
        top += limits(result, *nearest);
    models += reading_importances(result);
    const std::string head = R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width">)" +
                             element("title", escaped(title)) + element("style", std::string(page_style) + plot_style);
    std::string body = top + front(result, optimal) + convergence(result) + embeddings(result) + models;
    body += table(result, importances, optimal, page_bytes - (std::min)(body.size(), page_bytes - least_table));
    return "<!doctype html>\n" + element("html lang=\"en\"", element("head", head) + element("body", body)) + '\n';
}

}  // namespace detail::report

void write_report(const Result& result, const std::string& path, const std::string& title) {
    detail::write_file(path, detail::report::page(result, title));
}

}  // namespace sonde
#endif
