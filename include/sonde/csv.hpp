// Sonde with spreadsheets: old results in, and pending trials out and back.
#pragma once

#include <sonde/csv/read_csv.hpp>
#include <sonde/csv/sheet.hpp>
#include <sonde/sonde.hpp>
