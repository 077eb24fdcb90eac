#include "support/refusal.hpp"
#include "support/reports.hpp"

TEST_CASE("The CSV has one row a trial, with exact numbers and empty cells for what is missing") {
    using namespace sonde;
    const Space space{real("rate", 0, 1), categorical("loss", {"l1", "l2"}),
                      integer("depth", 1, 2'000'000).only_if("loss", {"l2"})};
    Optimizer optimizer(space, {minimize, maximize},
                        {.strategy = RandomSearch{}, .starting_points = {{0.5, 0, 1}, {0.25, 0, 1}, {1, 1, 7}}});
    optimizer.add({0.1 + 0.2, 1, 1'000'000}, Outcome{.values = {-1e-300, 2}, .constraints = {-1}});
    optimizer.tell(*optimizer.ask(), Outcome{.values = {1.5, 3}, .constraints = {0.5}});
    optimizer.fail(*optimizer.ask(), "no licence");
    optimizer.ask();
    CHECK(csv_of(optimizer.result()) ==
          "trial,status,value_0,value_1,constraint,rate,loss,depth,added,error\r\n"
          "0,done,-1e-300,2,-1,0.30000000000000004,l2,1000000,true,\r\n"
          "1,infeasible,1.5,3,0.5,0.5,l1,,false,\r\n"
          "2,failed,,,,0.25,l1,,false,no licence\r\n"
          "3,pending,,,,1,l2,7,false,\r\n");
}

TEST_CASE("Formulas, quotes and line breaks stay text in the CSV, and no heading comes twice") {
    using namespace sonde;
    Optimizer optimizer({categorical("=1+1", {" @SUM(A1)"}), categorical("value", {"-O2"}), categorical("ü", {"a;b"})},
                        minimize);
    optimizer.fail(*optimizer.ask(), "it said \"no\",\nthen \xFF");
    CHECK(csv_of(optimizer.result()) ==
          "\uFEFFtrial,status,value,'=1+1,value_,ü,error\r\n"
          "0,failed,,' @SUM(A1),'-O2,\"a;b\",\"it said \"\"no\"\",\nthen \uFFFD\"\r\n");
}

TEST_CASE("The CSV of a huge space has the embedding, and any parameters that are asked for") {
    const sonde::Result result = billion_run();
    CHECK_THAT(csv_of(result), ContainsSubstring(",embedding,y0,y1,error\r\n"));
    const std::string file = csv_of(result, {"x987654321"});
    CHECK_THAT(file, StartsWith("trial,status,value,x987654321,embedding,y0,y1,error\r\n"));
    CHECK_THAT(file, ContainsSubstring(',' + result.trials[3].point.label(987'654'321) + ",1,"));
    CHECK(occurrences(file, "\n") == 31);
    check_refused([&] { csv_of(result, {"rate"}); }, {"\"rate\""});
}
