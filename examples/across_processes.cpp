// Ask and tell from the command line, for a test rig or a batch queue. The journal is all that the calls share.
#include <iostream>
#include <sonde/journal.hpp>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
    const sonde::Space space{sonde::real("celsius", 190, 250, sonde::step(1)),
                             sonde::real("speed", 20, 120, sonde::step(5)), sonde::boolean("fan")};
    sonde::Optimizer optimizer(space, sonde::maximize,
                               {.journal = sonde::Journal{.path = "prints.jsonl", .wait = true}});

    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 1 && words[0] == "ask") {
        if (const auto trial = optimizer.ask()) std::cout << trial->id << ": " << trial->point << '\n';
    } else if (words.size() == 3 && words[0] == "tell") {
        optimizer.tell(std::stoll(words[1]), std::stod(words[2]));
    } else if (words.size() == 3 && words[0] == "fail") {
        optimizer.fail(std::stoll(words[1]), words[2]);
    } else {
        std::cout << "commands: ask | tell ID STRENGTH | fail ID REASON\n" << optimizer.result();
        for (const sonde::Trial& trial : optimizer.pending())
            std::cout << "pending " << trial.id << ": " << trial.point << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
