// Sonde with its journal, which needs nlohmann/json.
#pragma once

#include <sonde/journal/journal.hpp>
#include <sonde/sonde.hpp>
