// Opens reports in headless Chromium, with a script appended that lists what is wrong with the page.
#include "support/catch.hpp"
#include "support/reports.hpp"

namespace {

constexpr const char* inspector = R"js(<script>
const title = '<\/svg><script>window.attacked=1<\/script><img src=x> "q" &amp; =1+1';
const faults = [], all = selector => [...document.querySelectorAll(selector)];
const demand = (holds, fault) => holds || faults.push(fault);
demand(document.title == title, "the title changed");
demand(!window.attacked && !all("img").length && document.scripts.length == 2, "text became markup");
demand(!all("[src],[href]").length && !/url\(|@import/.test(all("style")[0].textContent), "it needs another file");
document.documentElement.style.width = location.hash.slice(1) + "px";
demand(document.body.scrollWidth <= location.hash.slice(1), "it is wider than the window");

const lightness = colour => colour.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0);
const {color, backgroundColor} = getComputedStyle(document.body);
demand(Math.abs(lightness(color) - lightness(backgroundColor)) > 0.7, "too little contrast");

demand(all("figure").length > 0, "no plot");
for (const svg of all("figure>svg")) {
  const frame = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll("text")];
  demand(frame.width / svg.viewBox.baseVal.width > 0.75, "a plot is too small to read");
  texts.forEach((text, i) => {
    const a = text.getBoundingClientRect();
    demand(a.left > frame.left - 1 && a.right < frame.right + 1, "cut off: " + text.textContent);
    for (const other of texts.slice(0, i)) {
      const b = other.getBoundingClientRect();
      demand(a.left > b.right - 1 || b.left > a.right - 1 || a.top > b.bottom - 3 || b.top > a.bottom - 3,
             "overlap: " + text.textContent + " and " + other.textContent);
    }
  });
}

const rows = all("#trials tbody tr").length;
for (const sign of [1, -1]) {
  all("#trials th button")[2].click();
  const cells = all("#trials td:nth-child(3)").map(cell => cell.textContent);
  demand(cells.length == rows && cells.every((b, i) => !i || !b || (cells[i - 1] && sign * (b - cells[i - 1]) >= 0)),
         "the table is not sorted");
}
document.documentElement.textContent = `${lightness(backgroundColor) < 0.5 ? "dark" : "light"}; faults: [${faults}]`;
</script>)js";

std::string inspected(const sonde::Result& result, int width, bool dark) {
    const ScratchFile output;
    const std::string page = output.path + ".html", profile = output.path + ".profile";
    std::ofstream(page) << report_of(result, hostile_text) << inspector;
    const std::string command =
        "chromium --headless --no-sandbox --disable-gpu --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom"
        " --window-size=1100,800 --blink-settings=preferredColorScheme=" +
        std::string(dark ? "0" : "1") + " --user-data-dir=" + profile + " 'file://" + page + '#' +
        std::to_string(width) + "' >" + output.path + " 2>/dev/null; rm -rf " + page + ' ' + profile;
    REQUIRE(std::system(command.c_str()) == 0);
    return output.read().substr(0, 2000);
}

}  // namespace

TEST_CASE("In a browser, a report fits wide and narrow windows, sorts, and keeps text as text") {
    if (std::system("command -v chromium >/dev/null") != 0) {
        WARN("Chromium is not installed, so no report was opened in it");
        SUCCEED();
        return;
    }
    CHECK_THAT(inspected(mixed_run(), 360, true), ContainsSubstring("dark; faults: []"));
    CHECK_THAT(inspected(billion_run(), 1000, false), ContainsSubstring("light; faults: []"));
    CHECK_THAT(inspected(front_run(), 360, false), ContainsSubstring("light; faults: []"));
}
