// Draws the figures of docs/how-it-works.md into the current folder, with the library's models and the report's plots.
#include <algorithm>
#include <iostream>
#include <sonde/csv/file.hpp>
#include <sonde/report/plot.hpp>
#include <sonde/sonde.hpp>

namespace {

using namespace sonde::detail::report;
using sonde::Index;
using sonde::Matrix;
using sonde::Vector;
using Process = sonde::GaussianProcess<sonde::SquaredExponential>;

constexpr std::array colours{"blue", "orange", "green", "violet"};
constexpr Size third{300, 240};
constexpr double pi = std::numbers::pi;

// In grey with no background, which reads on any page. The plots fill `columns` columns.
void save(const std::string& name, const std::vector<Plot>& plots, std::size_t columns, double width) {
    std::string body = element("style", plot_style);
    double top = 0, bottom = 0;
    for (std::size_t i = 0; i < plots.size(); ++i) {
        if (i % columns == 0) top = bottom;
        bottom = std::max<double>(bottom, top + plots[i].height());
        body += element(
            "g transform=\"translate(" + number(static_cast<double>(i % columns) * width) + ' ' + number(top) + ")\"",
            plots[i].svg());
    }
    sonde::detail::write_file(name + ".svg", element(R"(svg xmlns="http://www.w3.org/2000/svg" color="#7a828e" )" +
                                                         Plot::extent(width * static_cast<double>(columns), bottom),
                                                     body) +
                                                 '\n');
    std::cout << name << ".svg\n";
}

Spots curve(const Vector& x, const std::function<double(Index)>& y) {
    Spots spots;
    for (Index i = 0; i < x.size(); ++i) spots.push_back({x[i], y(i)});
    return spots;
}

Spots curve_of(double low, double high, const std::function<double(double)>& f) {
    const Vector x = Vector::LinSpaced(161, low, high);
    return curve(x, [&](Index i) { return f(x[i]); });
}

Field field_of(double radius, const std::function<double(double, double)>& f) {
    Field field;
    for (const Spot& node : Field::nodes())
        field.values.push_back(f(radius * (2 * node.x - 1), radius * (2 * node.y - 1)));
    return field;
}

// The function that the figures minimize, on [0, 10], and its samples.
double hidden(double x) { return std::sin(0.9 * x) + 0.5 * std::sin(2.1 * x + 1) - 0.06 * x + 0.3; }

struct Data {
    explicit Data(std::vector<double> places) : x(Vector::Map(places.data(), std::ssize(places))), y(x) {
        for (double& value : y) value = hidden(value);
    }

    [[nodiscard]] Process model(double length_scale = 1, double noise = 1e-6) const {
        Process process(sonde::SquaredExponential(length_scale), noise);
        process.condition(x, y);
        return process;
    }

    Vector x, y;
};

Vector grid() { return Vector::LinSpaced(161, 0, 10); }

Plot belief_plot(const std::string& title, const Process& process, const Data& data, Size size, bool legend = true) {
    Plot plot(title, linear_axis("x", 0, 10), linear_axis("f(x)", -2.7, 2.7), size);
    const sonde::Prediction prediction = process.predict(grid());
    const auto at = [&](double z) {
        return curve(grid(), [&](Index i) { return prediction.mean[i] + z * std::sqrt(prediction.variance[i]); });
    };
    plot.marks(curve(data.x, [&](Index i) { return data.y[i]; }), dot, "red", legend ? "evaluations" : "");
    plot.line(at(0), "blue", legend ? "model" : "");
    plot.band(at(-1.96), at(1.96), "blue", legend ? "95% interval" : "");
    return plot;
}

void bell_curves() {
    Plot plot("Three beliefs about one number", linear_axis("value", -5, 6), linear_axis("density", 0, 0.85),
              {620, 260});
    for (std::size_t k = 0; const Spot bell : {Spot{0, 1}, Spot{2.5, 0.25}, Spot{-1, 4}}) {
        const auto density = [&](double x) {
            return std::exp(-std::pow(x - bell.x, 2) / (2 * bell.y)) / std::sqrt(2 * pi * bell.y);
        };
        plot.line(curve_of(-5, 6, density), colours.at(k++), "mean " + number(bell.x) + ", variance " + number(bell.y));
    }
    save("bells", {plot}, 1, 620);
}

void covariance() {
    std::vector<Plot> plots;
    for (const double distance : {3.0, 1.0, 0.3}) {
        const Vector pair = Vector::LinSpaced(2, 0, distance);
        const Process prior(sonde::SquaredExponential(1.0));
        const double shared = prior.covariance(pair)(0, 1);
        Plot plot(number(distance) + " apart: covariance " + number(shared, 2), linear_axis("f(a)", -3.2, 3.2),
                  linear_axis("f(b)", -3.2, 3.2), {300, 310});
        const auto closeness = [&](double a, double b) {
            return -(a * a - 2 * shared * a * b + b * b) / (1 - shared * shared);
        };
        plot.regions(field_of(3.2, closeness), {{-9}, {-4}, {-1}}, "blue");
        const Matrix draws = prior.sample(pair, 100);
        plot.marks(curve(draws.row(0), [&](Index i) { return draws(1, i); }), dot, "faint");
        plots.push_back(plot);
    }
    save("covariance", plots, 3, 300);
}

void samples() {
    std::vector<Plot> plots;
    for (const Data& data : {Data({}), Data({1, 2.2, 4.4, 8.5})}) {
        const Process process = data.model();
        Plot plot =
            belief_plot(data.x.size() == 0 ? "The prior, and three samples" : "The posterior, and three samples",
                        process, data, {440, 270});
        const Matrix draws = process.sample(grid(), 3, 2);
        for (Index k = 0; k < 3; ++k)
            plot.lines({curve(grid(), [&](Index i) { return draws(i, k); })},
                       colours.at(static_cast<std::size_t>(k + 1)));
        plots.push_back(plot);
    }
    save("samples", plots, 2, 440);
}

Spot highest(const Spots& spots) {
    return *std::ranges::max_element(spots, [](const Spot& a, const Spot& b) { return a.y < b.y; });
}

void coin() {
    const auto likelihood = [](double p) { return 15 * std::pow(p, 4) * std::pow(1 - p, 2); };
    Plot plot("The chance of 4 heads in 6 tosses", linear_axis("p, the coin's chance of heads", 0, 1),
              linear_axis("likelihood", 0, 0.36), {620, 260});
    plot.line(curve_of(0, 1, likelihood), "blue");
    plot.marks({{0.5, likelihood(0.5)}}, dot, "red", "a fair coin");
    plot.marks({{4.0 / 6, likelihood(4.0 / 6)}}, star, "orange", "the most likely: p = 4/6");
    save("coin", {plot}, 1, 620);
}

void length_scales() {
    const Data data({0.3, 1, 1.9, 2.6, 3.2, 4.4, 5, 5.9, 7.1, 7.6, 8.5, 9.6});
    constexpr double noise = 0.02;
    const auto likelihood = [&](double length) { return data.model(length, noise).log_marginal_likelihood(); };
    const auto validation = [&](double length) { return data.model(length, noise).leave_one_out().log_probability; };
    const auto judge = [](const std::string& title, const std::string& name,
                          const std::function<double(double)>& score) {
        Plot plot(title, log_axis("length scale", 0.15, 4), linear_axis(name, -70, 5), {440, 270});
        Spots spots = curve_of(std::log(0.15), std::log(4), [&](double power) { return score(std::exp(power)); });
        for (Spot& spot : spots) spot.x = std::exp(spot.x);
        plot.line(spots, "blue");
        plot.marks({{0.2, score(0.2)}, {1, score(1)}, {3, score(3)}}, dot, "red", "the three above");
        plot.marks({highest(spots)}, star, "orange", "the best: " + number(highest(spots).x, 2));
        return plot;
    };
    save("length-scales",
         {belief_plot("Too short: 0.2", data.model(0.2, noise), data, third, false),
          belief_plot("About right: 1", data.model(1, noise), data, third, false),
          belief_plot("Too long: 3", data.model(3, noise), data, third, false)},
         3, 300);
    save("likelihood",
         {judge("Marginal likelihood", "log likelihood", likelihood),
          judge("Leave-one-out cross-validation", "log predictive density", validation)},
         2, 440);
}

Spots acquired(const Data& data, const std::function<double(const sonde::Belief&)>& rule) {
    const sonde::Prediction prediction = data.model().predict(grid());
    return curve(grid(), [&](Index i) {
        return rule({data.y.minCoeff() - prediction.mean[i], std::sqrt(prediction.variance[i])});
    });
}

Plot score_plot(const std::string& title, const Spots& scores, Size size) {
    double least = 0;
    for (const Spot& spot : scores) least = std::min<double>(least, spot.y);
    Axis height = linear_axis("score", least, highest(scores).y, 0.1);
    height.ticks = {{0, "0"}};  // which keeps the frame in line with the model's above it
    Plot plot(title, linear_axis("x", 0, 10), height, size);
    plot.line(scores, "green");
    plot.marks({highest(scores)}, star, "orange");
    return plot;
}

void mark_next(Plot& plot, double x, const std::string& legend = "") { plot.line({{x, -3}, {x, 3}}, "orange", legend); }

double expected_improvement(const sonde::Belief& belief) {
    return std::exp(sonde::ExpectedImprovement{}(belief).value);
}

void steps(const std::string& file, const std::string& name, const std::function<double(const sonde::Belief&)>& rule) {
    std::vector<double> places{1, 2.2, 4.4, 8.5};
    std::vector<Plot> models, scores;
    for (int step = 1; step <= 3; ++step) {
        const Data data(places);
        const Spots score = acquired(data, rule);
        models.push_back(belief_plot("Step " + std::to_string(step), data.model(), data, third, false));
        models.back().lines({curve_of(0, 10, hidden)}, "dashed");
        mark_next(models.back(), highest(score).x);
        scores.push_back(score_plot(name, score, {300, 170}));
        places.push_back(highest(score).x);
    }
    models.insert(models.end(), scores.begin(), scores.end());
    save(file, models, 3, 300);
}

void overview() {
    const Data data({0.4, 1.3, 2.4, 3.3, 4.2, 6.6, 7.7, 9.5});
    Plot plot = belief_plot("A model of the evaluations so far says where to look for the minimum", data.model(), data,
                            {720, 300});
    plot.lines({curve_of(0, 10, hidden)}, "dashed", "unknown function");
    mark_next(plot, highest(acquired(data, expected_improvement)).x, "next point");
    save("overview", {plot}, 1, 720);
}

void embedding() {
    const auto valley = [](double x0, double) { return -std::abs(x0 - 0.4); };
    const sonde::Space space = sonde::Space::box(2, -1, 1);
    Plot square("Only x0 matters: more colour is better", parameter_axis(space, 0), parameter_axis(space, 1),
                {440, 330});
    Plot along("The function along each line", linear_axis("y", -1, 1), linear_axis("f(Ay)", 0, 2, 0.04), {440, 330});
    square.regions(field_of(1, valley), {{-1.1}, {-0.7}, {-0.35}, {-0.1}}, "blue");
    square.lines({{{0.4, -1}, {0.4, 1}}}, "dashed", "every optimum");
    for (std::size_t k = 1; k <= 3; ++k) {
        const sonde::Embedding matrix(1, 7026, static_cast<std::int64_t>(k));  // a seed with two hits and a miss
        const auto cost = [&](double y) { return std::pow(matrix.point(space, {y})[0] - 0.4, 2); };
        Spots path;
        for (const Spot& spot : curve_of(-1, 1, cost))
            path.push_back({matrix.point(space, {spot.x})[0], matrix.point(space, {spot.x})[1]});
        square.line(path, colours.at(k));
        along.line(curve_of(-1, 1, cost), colours.at(k));
        const double optimal = 0.4 / matrix.row(0)[0];
        if (std::abs(optimal) > matrix.radius()) continue;
        square.marks({{0.4, matrix.point(space, {optimal})[1]}}, star, colours.at(k));
        along.marks({{optimal, 0}}, star, colours.at(k));
    }
    save("embedding", {square, along}, 2, 440);
}

}  // namespace

int main() {
    overview();
    bell_curves();
    covariance();
    samples();
    coin();
    length_scales();
    steps("upper-bound", "Upper confidence bound",
          [](const sonde::Belief& belief) { return sonde::UpperConfidenceBound{2}(belief).value; });
    steps("improvement", "Expected improvement", expected_improvement);
    embedding();
}
