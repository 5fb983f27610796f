// What an experiment found, as results.json keeps it, and its tables and figures.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "densities/field.h"
#include "io/json.h"
#include "io/plot/figure.h"

namespace condop::experiments {

struct Table {
  std::string title;
  std::vector<io::Json> rows;  // Objects with the same keys, which name the columns.
};

struct Results {
  std::vector<Table> tables;
  std::map<std::string, std::vector<plot::Panel>> figures;
};

void WriteResults(const Results& results, const std::filesystem::path& folder);
[[nodiscard]] Results ReadResults(const std::filesystem::path& folder);

// Text in the cells is escaped.
[[nodiscard]] std::string Markdown(const std::vector<Table>& tables);

// Writes tables.md, and NAME.png for each figure.
void Render(const Results& results, const std::filesystem::path& folder);

// The middle one, or of two the lower, so that it is a case that can be drawn.
[[nodiscard]] std::size_t MedianIndex(const std::vector<double>& errors);
[[nodiscard]] double Median(const std::vector<double>& errors);

// The given runs across. The colours end at `top`, or if that is 0 at the largest value.
[[nodiscard]] plot::Panel FieldPanel(std::string title, const densities::Field& f, double top = 0);

// Lines, with scales fitted to their points.
[[nodiscard]] plot::Panel CurvePanel(std::string title, plot::Scale x, plot::Scale y,
                                     std::vector<plot::Series> series);

}  // namespace condop::experiments
