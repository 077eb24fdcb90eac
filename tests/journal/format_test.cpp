// The fixtures here are journals of format version 1. They never change: every release must open them.
#include <clocale>
#include <locale>
#include <sonde/journal.hpp>
#include <sonde/journal/reader.hpp>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"

namespace {

std::string journal_fixture(const std::string& name = "version1.jsonl") {
    const std::string here = __FILE__;
    return contents_of(here.substr(0, here.rfind('/') + 1) + name);
}

std::vector<sonde::Trial> trials_in(const std::string& text) {
    return sonde::load_journal(ScratchFile(text).path).trials;
}

sonde::Optimizer fixture_optimizer(const ScratchFile& file) {
    using namespace sonde;
    const Space space = Space{real("rate", 1e-5, 1, log_scale),
                              real("share", 0.1, 0.7, step(0.1)),
                              categorical("loss", {"l1", "\"hüber\""}),
                              integer("depth", 1, 12).only_if("loss", {"l1"}),
                              ordinal("tile", {8, 16}),
                              boolean("unroll")}
                            .at_most({{"depth", 1}, {"tile", 1}}, 20);
    return {space,
            maximize,
            {.seed = 7, .strategy = RandomSearch{}, .noise = Noise::known(0.01), .journal = Journal{file.path}}};
}

std::string with_replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

}  // namespace

TEST_CASE("A version 1 journal opens") {
    const ScratchFile file(journal_fixture());
    const sonde::Result result = sonde::load_journal(file.path);
    REQUIRE(result.trials.size() == 5);
    CHECK(result.task.noise.deviation == 0.01);
    CHECK(result.best().value == 0.9);
    CHECK(result.best().constraints == std::vector{-2.5e-7});
    CHECK(result.best().point["rate"] == 0.1 + 0.2);
    CHECK(result.best().point.label("loss") == "\"hüber\"");
    CHECK(result.trials[0].added);
    CHECK(result.trials[2].error == "diverged\nat step 3");
    CHECK(result.trials[3].abandoned());
    CHECK(fixture_optimizer(file).pending().at(0).point.integer("depth") == 2);
}

TEST_CASE("A version 1 journal of a billion dimensions gives back its points") {
    // From a separate implementation, in Python, of the generators as the manual defines them.
    const std::array<std::int64_t, 5> indices{0, 5, 150, 123'456'789, 999'999'999};
    const std::vector<std::vector<double>> expected{
        {-0.7396633747544, -0.41625183852815, 0.43197678828562, 0.71710648221237, -0.40754468506257},
        {0.12122773728538, 0.40337036458621, 0.023537771488545, 0.37942194564857, -0.58482280579236},
        {-0.9, 0.8, 0.6, 0.9, 0.0}};
    const std::vector<sonde::Trial> trials = trials_in(journal_fixture("version1_huge.jsonl"));
    REQUIRE(trials.size() == expected.size());
    CHECK(trials[0].values == std::vector{1.5, -2.0});
    for (std::size_t t = 0; t < trials.size(); ++t) {
        for (std::size_t k = 0; k < indices.size(); ++k)
            CHECK_THAT(trials[t].point[indices[k]], WithinAbs(expected[t][k], 1e-12));
    }
}

TEST_CASE("Recorded values stand where a recipe is unknown or disagrees with them") {
    for (const std::string kind : {"embedding", "from a later release"}) {
        const std::string recipe = R"("id":4,"recipe":{"kind":")" + kind + R"(","integers":[1,2],"reals":[0.5]},)";
        CHECK(same_trials(trials_in(with_replaced(journal_fixture(), "\"id\":4,", recipe)),
                          trials_in(journal_fixture())));
    }
}

TEST_CASE("The same events are written as the fixture has them, in a locale with decimal commas too") {
    struct Commas : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\1"; }
    };
    const std::string fixture = journal_fixture();
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
    std::setlocale(LC_NUMERIC, "de_DE.UTF-8");  // the C library's too, where it is installed
    const sonde::detail::JournalReader reader("fixture", fixture);
    std::string written = sonde::detail::header_line(*reader.task);
    for (const sonde::Trial& event : reader.events) written += sonde::detail::event_line(event);
    std::locale::global(before);
    CHECK(written == fixture);
}

TEST_CASE("Any double, and any error message, survives a journal") {
    const ScratchFile file;
    sonde::Random random(8);
    sonde::Outcome outcome{.value = -0.0};
    while (outcome.constraints.size() < 2000) {
        if (const auto any = std::bit_cast<double>(random.bits()); std::isfinite(any))
            outcome.constraints.push_back(any);
    }
    sonde::Optimizer optimizer = fixture_optimizer(file);
    optimizer.tell(*optimizer.ask(), outcome);
    optimizer.fail(*optimizer.ask(), std::string("K\xF6ln\0!", 6));
    const std::vector<sonde::Trial> trials = sonde::load_journal(file.path).trials;
    CHECK(trials[0].constraints == outcome.constraints);
    CHECK(std::signbit(trials[0].value));
    CHECK(trials[1].error == std::string("K\xEF\xBF\xBDln\0!", 8));
}

TEST_CASE("A journal saved by an editor reads the same, and the run goes on") {
    const std::string clean = journal_fixture();
    for (const std::string& edited :
         {with_replaced(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean, "\n" + with_replaced(clean, "\n", "  \n\t\n"),
          clean.substr(0, clean.size() - 1), clean + "{\"event\":\"te\r\n\r\n", clean + std::string(100, '\0')}) {
        const ScratchFile file(edited);
        CHECK(same_trials(sonde::load_journal(file.path).trials, trials_in(clean)));
        fixture_optimizer(file).fail(4);
        CHECK(sonde::load_journal(file.path).trials.at(4).failed());
    }
}

TEST_CASE("A journal cut at any byte keeps every whole line, and the run goes on") {
    const std::string whole = journal_fixture();
    const ScratchFile file;
    for (std::size_t size = 0; size <= whole.size(); ++size) {
        CAPTURE(size);
        // A line that lacks only its line break is whole, and a cut header is written afresh.
        const std::size_t whole_lines = whole.rfind('\n', size) + 1;
        const std::size_t kept = (std::max)(whole_lines, whole.find('\n') + 1);
        const std::string cut = whole.substr(0, size);
        const sonde::detail::JournalReader reader("cut", cut);
        REQUIRE(std::ssize(reader.events) + (reader.task ? 1 : 0) ==
                std::count(whole.data(), whole.data() + whole_lines, '\n'));

        // Syncing is slow, so the run goes on only from the cuts near a line's end, and a sample of the others.
        if (size > whole_lines + 1 && whole[size + 1] != '\n' && size % 101 != 0) continue;
        file.write(cut);
        const std::int64_t id = fixture_optimizer(file).ask().value().id;
        const std::string after = file.read();
        REQUIRE(after.substr(0, kept) == whole.substr(0, kept));
        REQUIRE(after.substr(kept).starts_with("{\"event\":\"ask\",\"id\":" + std::to_string(id) + ","));
        REQUIRE(after.find('\n', kept) == after.size() - 1);
    }
}

TEST_CASE("Zeros in what was not yet synced end a journal, and every synced line is kept") {
    const ScratchFile file(journal_fixture());
    std::string synced, asked;
    {
        sonde::Optimizer optimizer = fixture_optimizer(file);
        optimizer.fail(4);
        synced = file.read();
        optimizer.ask(3);
        optimizer.report(5, 1, 0.5);
        asked = file.read();
        optimizer.fail(7);
    }
    // The power is cut after the asks, or during the sync of the next result.
    for (const std::string& whole : {asked, file.read()}) {
        for (std::size_t first = synced.size(); first < whole.size(); first += 7) {
            for (const std::size_t count : {1U, 40U, 200U}) {
                CAPTURE(first, count);
                const std::string damaged = std::string(whole).replace(first, count, count, '\0');
                const sonde::detail::JournalReader reader("cut", damaged);
                REQUIRE(reader.whole_size == whole.rfind('\n', first));
            }
        }
    }

    file.write(std::string(asked).replace(synced.size() + 20, 30, 30, '\0'));
    CHECK(fixture_optimizer(file).ask().value().id == 5);
    CHECK(file.read() == asked.substr(0, asked.find('\n', synced.size()) + 1));

    // A write follows a result only once that is synced, so these zeros have another cause.
    for (const std::size_t first : {synced.rfind("\"ask\""), synced.rfind("\"status\"")}) {
        const std::string damaged = std::string(asked).replace(first, 9, 9, '\0');
        file.write(damaged);
        check_refused<sonde::JournalError>([&] { return fixture_optimizer(file); }, {"zero byte"});
        CHECK(file.read() == damaged);
    }
}

TEST_CASE("Damage is refused with its line number, and the file is left as it is") {
    const auto refused = [](const std::string& from, const std::string& to, std::initializer_list<std::string> parts) {
        const std::string damaged = with_replaced(journal_fixture(), from, to);
        const ScratchFile file(damaged);
        check_refused<sonde::JournalError>([&] { return fixture_optimizer(file); }, parts);
        CHECK(file.read() == damaged);
    };
    refused("\"version\":1", "\"version\":99", {"line 1", "version is 99"});
    refused("}\n", "}\r", {"line 1"});
    refused("\"value\":0.82,", "\"value\":0,82,", {"line 2", "not JSON"});
    refused("\"value\":0.9", "\"value\":\"0.9\"", {"line 6", "\"value\" must be a number"});
    refused("\"id\":3", "\"id\":3.5", {"line 7", "whole number"});
    refused("\"ask\",\"id\":2", "\"ask\",\"id\":1", {"line 4", "out of turn"});
    refused("\"tell\",\"id\":1", "\"tell\",\"id\":2", {"line 6", "already"});
    refused("\"tell\",\"id\":2", "\"tell\",\"id\":1", {"line 5", "not the one"});
    refused("\"depth\":12", "\"depth\":13", {"line 4", "\"depth\" is 13"});
    refused("false}}\n", std::string("false}}\0", 8), {"line 3", "zero byte"});
}

TEST_CASE("A mutated journal is read or refused, and nothing else") {
    const std::vector<std::string> tokens{"null",    "[]",
                                          "{}",      "-1",
                                          "0",       "1e999",
                                          "1e308",   "18446744073709551615",
                                          "true",    "\"\"",
                                          "\"add\"", "\"pending\"",
                                          "2000",    std::string(3000, '[') + std::string(3000, ']')};
    const std::array fixtures{journal_fixture(), journal_fixture("version1_huge.jsonl")};
    sonde::Random random(9);
    const auto below = [&](std::size_t count) { return static_cast<std::size_t>(random.bits() % count); };
    int accepted = 0;
    constexpr int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
        std::string text = fixtures[below(2)];
        const std::size_t at = below(text.size());
        if (round % 4 == 0) {
            text[at] = static_cast<char>(random.bits());
        } else if (round % 4 == 1) {
            text.replace(at, below(200), text.substr(below(text.size()), below(200)));
        } else if (const std::size_t start = text.find_first_of(":[", at) + 1; start > 0) {
            text.replace(start, text.find_first_of(",]}", start) - start, tokens[below(tokens.size())]);
        }
        try {
            const sonde::detail::JournalReader reader("mutant", text);
            for (const sonde::Trial& trial : reader.events) {
                const sonde::Point& x = trial.point;
                REQUIRE(
                    (x.space()[0].takes(x[0]) && x.space().allows(x) && trial.done() == std::isfinite(trial.value)));
            }
            ++accepted;
        } catch (const sonde::JournalError&) {
            continue;
        }
    }
    CHECK((accepted > 0 && accepted < rounds));
}
