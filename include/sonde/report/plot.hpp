// One plot as SVG: axes, lines, bands, marks, shaded regions and a legend.
#pragma once

#include <set>
#include <sonde/report/axis.hpp>
#include <sonde/report/contour.hpp>

namespace sonde::detail::report {

// A style is a list of these classes. The colours are middle tones, which read on light and dark alike.
inline constexpr const char* plot_style = R"(
svg text{fill:currentColor;font:12px system-ui,sans-serif;text-anchor:middle}
svg .title{font-weight:600;font-size:13px}svg .start{text-anchor:start}svg .end{text-anchor:end}
svg path{fill:none;stroke:currentColor;stroke-linejoin:round}
svg .grid{opacity:.14}svg .frame{opacity:.45}svg .line{stroke-width:2}svg .dashed{stroke-dasharray:5 4}
svg .band{fill:currentColor;stroke:none;opacity:.24}svg .strip{opacity:.13}svg .faint{opacity:.35}
svg .region{fill:currentColor;fill-opacity:.15;fill-rule:evenodd;stroke-opacity:.5;stroke-width:.6}
svg .dot{stroke-width:5.5;stroke-linecap:round}svg .crowd.dot{stroke-width:2.5}
svg .hollow{stroke-width:1.4}svg .solid{fill:currentColor}
.blue{color:#3584e4}.orange{color:#e5780b}.red{color:#e5484d}.green{color:#1a9e6f}.violet{color:#a35fe0}
)";

// `shape` is a path from the centre.
struct Symbol {
    const char* shape;
    const char* style;
};
inline constexpr Symbol dot{"h0", "dot"};
inline constexpr Symbol ring{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "hollow"};
inline constexpr Symbol cross{"m-3-3l6 6m0-6l-6 6", "hollow"};
inline constexpr Symbol diamond{"m0-7l7 7-7 7-7-7z", "line"};
inline constexpr Symbol star{"m0-7.5l2 5.2 5.4.2-4.2 3.4 1.4 5.3-4.6-3-4.6 3 1.4-5.3-4.2-3.4 5.4-.2z", "solid"};

struct Size {
    double width = 420;
    double height = 290;  // without the legend
    double key = 0;       // of the width, for the key of regions()
};

// Each layer takes the axes' own units. Titles, names and legends are plain text.
class Plot {
public:
    Plot(std::string title, Axis x, Axis y, Size size = {})
        : title_(std::move(title)),
          x_(std::move(x)),
          y_(std::move(y)),
          size_(size),
          left_(26 + widest(y_.ticks)),
          right_(size.width - size.key - 16),
          bottom_(size.height - 40) {}

    [[nodiscard]] const Axis& x() const { return x_; }
    [[nodiscard]] const Axis& y() const { return y_; }
    [[nodiscard]] double height() const { return size_.height + 18 * legend_rows_; }

    void line(const Spots& spots, const std::string& style, const std::string& legend = "") {
        lines({spots}, "line " + style, legend);
    }

    void lines(const std::vector<Spots>& all, const std::string& style, const std::string& legend = "") {
        std::string steps;
        for (const Spots& spots : all) steps += trace(spots, x_, y_);
        clipped_ += path(style, steps);
        explain(legend, style, "m-8 0h16");
    }

    void band(Spots lower, const Spots& upper, const std::string& style, const std::string& legend = "") {
        lower.insert(lower.end(), upper.rbegin(), upper.rend());
        clipped_ += path("band " + style, trace(lower, x_, y_));
        explain(legend, "band " + style, "m-8-5h16v10h-16z");
    }

    // Over the whole height, between each pair of shares of the width.
    void strips(const std::vector<std::pair<double, double>>& all, const std::string& colour,
                const std::string& legend) {
        std::string steps;
        for (const auto& [from, to] : all) steps += box(across(from), frame_top, across(to), bottom_);
        clipped_ += path("band strip " + colour, steps);
        if (!all.empty()) explain(legend, "band strip " + colour, "m-8-5h16v10h-16z");
    }

    // A spot off the scale is a triangle at the edge; one whose y is NaN goes in a strip above the frame.
    void marks(const Spots& spots, Symbol symbol, const std::string& colour, const std::string& legend = "") {
        const bool crowd = spots.size() > 400;
        const std::string style = symbol.style + (' ' + colour) + (crowd ? " crowd" : "");
        std::set<std::pair<long, long>> taken;
        std::string steps, off_scale;
        for (const Spot& spot : spots) {
            const double up = y_.place(spot.y), left = across(std::clamp(x_.place(spot.x), 0.0, 1.0));
            const double top = std::isnan(spot.y) ? frame_top - 7 : down(std::clamp(up, 0.0, 1.0));
            if (crowd && !taken.emplace(std::lround(left / 2), std::lround(top / 2)).second) continue;
            const std::string start = 'M' + pair(left, top);
            if (up > 1.001 || up < -0.001) {
                off_scale += start + (up > 1 ? "m0-3l3 6h-6z" : "m0 3l3-6h-6z");
            } else if (crowd || spot.trial < 0) {
                steps += start + symbol.shape;
            } else {
                marks_ += path(style, start + symbol.shape, element("title", "trial " + std::to_string(spot.trial)));
            }
        }
        (crowd ? crowds_ : marks_) += path(style, steps) + path(colour, off_scale);
        if (!spots.empty()) explain(legend, symbol.style + (' ' + colour), symbol.shape);
        if (!off_scale.empty()) explain("off the scale", "plain", "m0-3l3 6h-6z");
    }

    // One more coat of colour above each of the increasing levels. The field spans the frame.
    void regions(const Field& field, const std::vector<Tick>& levels, const std::string& colour) {
        const Axis unit = linear_axis("", 0, 1);
        const double step = (bottom_ - frame_top) / static_cast<double>(levels.size() + 1);
        double edge = bottom_;
        for (const Tick& level : levels) {
            std::string steps;
            for (const Spots& loop : field.outlines(level.value)) steps += trace(loop, unit, unit) + 'z';
            clipped_ += path("region " + colour, steps);
            if (size_.key == 0) continue;
            edge -= step;
            marks_ += path("region " + colour, box(right_ + 8, frame_top, right_ + 20, edge)) +
                      label("start", right_ + 24, edge + 4, level.label);
        }
        if (size_.key > 0) marks_ += path("frame", box(right_ + 8, frame_top, right_ + 20, bottom_));
    }

    [[nodiscard]] std::string svg() const {
        const std::string window = pair(left_, frame_top) + ' ' + pair(right_ - left_, bottom_ - frame_top);
        const std::string inner = "svg x=\"" + pixels(left_) + "\" y=\"" + pixels(frame_top) + "\" " +
                                  extent(right_ - left_, bottom_ - frame_top) + " viewBox=\"" + window + '"';
        return element(
            "svg role=\"img\" aria-label=\"" + escaped(title_) + "\" " + extent(size_.width, height()) +
                " viewBox=\"0 0 " + pair(size_.width, height()) + '"',
            label("title start", 2, 14, title_) + axes() + crowds_ + element(inner, clipped_) + marks_ + legend_);
    }

    static std::string extent(double width, double height) {
        return "width=\"" + pixels(width) + "\" height=\"" + pixels(height) + '"';
    }

private:
    static constexpr double frame_top = 34;

    static std::string pixels(double value) { return number(std::round(10 * value) / 10); }
    static std::string pair(double x, double y) { return pixels(x) + ' ' + pixels(y); }
    static std::string box(double left, double top, double right, double bottom) {
        return 'M' + pair(left, top) + 'H' + pixels(right) + 'V' + pixels(bottom) + 'H' + pixels(left) + 'z';
    }
    static std::string path(const std::string& style, const std::string& steps, const std::string& content = "") {
        return steps.empty() ? "" : element("path class=\"" + style + "\" d=\"" + steps + '"', content);
    }
    static std::string label(const std::string& style, double x, double y, const std::string& text) {
        return element("text class=\"" + style + "\" x=\"" + pixels(x) + "\" y=\"" + pixels(y) + '"', escaped(text));
    }

    // An estimate, since the font is the reader's.
    static double width(const std::string& text) { return 6.8 * static_cast<double>(text.size()); }
    static double widest(const std::vector<Tick>& ticks) {
        double most = 14;
        for (const Tick& tick : ticks) most = std::clamp(width(tick.label), most, 130.0);
        return most;
    }

    [[nodiscard]] double across(double share) const { return std::lerp(left_, right_, share); }
    [[nodiscard]] double down(double share) const { return std::lerp(bottom_, frame_top, share); }

    [[nodiscard]] std::string trace(const Spots& spots, const Axis& x, const Axis& y) const {
        std::string steps, last;
        for (const Spot& spot : spots) {
            const double along = std::clamp(x.place(spot.x), -9.0, 9.0), up = std::clamp(y.place(spot.y), -9.0, 9.0);
            if (std::isnan(along + up)) continue;
            std::string here = pair(across(along), down(up));
            if (here != last) steps += (steps.empty() ? 'M' : ' ') + here;
            last = std::move(here);
        }
        return steps;
    }

    [[nodiscard]] std::string axes() const {
        std::string grid, labels;
        // Labels that would touch are thinned evenly.
        double closest = size_.width;
        for (std::size_t k = 1; k < x_.ticks.size(); ++k) {
            const double gap = across(x_.place(x_.ticks[k].value)) - across(x_.place(x_.ticks[k - 1].value));
            const double needed = (width(x_.ticks[k].label) + width(x_.ticks[k - 1].label)) / 2 + 3;
            if (gap > 0) closest = std::min<double>(closest, gap / needed);
        }
        const auto stride = static_cast<std::size_t>(std::ceil(1 / closest));
        for (std::size_t k = 0; k < x_.ticks.size(); ++k) {
            const double at = across(x_.place(x_.ticks[k].value));
            grid += 'M' + pair(at, frame_top) + 'V' + pixels(bottom_);
            const double centre = std::min<double>(at, size_.width - width(x_.ticks[k].label) / 2 - 2);
            if (k % stride == 0) labels += label("tick", centre, bottom_ + 16, x_.ticks[k].label);
        }
        for (const Tick& tick : y_.ticks) {
            const double at = down(y_.place(tick.value));
            grid += 'M' + pair(left_, at) + 'H' + pixels(right_);
            labels += label("tick end", left_ - 5, at + 4, tick.label);
        }
        return path("grid", grid) + path("frame", box(left_, frame_top, right_, bottom_)) + labels +
               label("name", across(0.5), bottom_ + 33, x_.name) +
               element("g transform=\"rotate(-90)\"", label("name", -down(0.5), 12, y_.name));
    }

    void explain(const std::string& text, const std::string& style, const std::string& shape) {
        if (text.empty() || !explained_.insert(text).second) return;
        if (legend_rows_ == 0 || legend_end_ + 20 + width(text) > size_.width) {
            ++legend_rows_;
            legend_end_ = 4;
        }
        legend_ += path(style, 'M' + pair(legend_end_ + 8, height() - 9) + shape) +
                   label("start", legend_end_ + 20, height() - 5, text);
        legend_end_ += 36 + width(text);
    }

    std::string title_;
    Axis x_, y_;
    Size size_;
    double left_, right_, bottom_;
    std::string crowds_, clipped_, marks_, legend_;  // from the bottom layer to the top
    std::set<std::string> explained_;
    int legend_rows_ = 0;
    double legend_end_ = 0;
};

}  // namespace sonde::detail::report
