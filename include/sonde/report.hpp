// A run as one HTML page with plots, and as CSV.
#pragma once

#include <sonde/report/csv.hpp>
#include <sonde/report/page.hpp>
#include <sonde/run/summary.hpp>
