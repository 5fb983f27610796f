// The model that a command works on: fitted to DATA, or loaded from it.
#pragma once

#include "cli/arguments.h"
#include "estimator/joint_model.h"
#include "io/csv/table_file.h"

namespace condop::cli {

// Prints the fit's notes. Refuses options that a saved fit has already settled.
[[nodiscard]] estimator::JointModel OpenModel(const Arguments& arguments);

// A note on how each target was read.
void NoteTargets(const estimator::JointModel& model);

// Of --missing and --decimal.
[[nodiscard]] table::Spelling SpellingOf(const Arguments& arguments);

void NoteRowNames(const io::TableFile& file);

// Its required columns and those of `optional` that it has, with a note on any row names.
[[nodiscard]] table::Frame ReadFrame(const io::TableFile& file,
                                     const std::vector<std::string>& optional = {});

}  // namespace condop::cli
