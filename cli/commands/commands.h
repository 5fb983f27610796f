// The subcommands; docs/reference/commands.md describes them.
#pragma once

#include "cli/arguments.h"

namespace condop::cli {

void RunFit(const Arguments& arguments);
void RunCondition(const Arguments& arguments);
void RunPredict(const Arguments& arguments);
void RunSample(const Arguments& arguments);
void RunCheck(const Arguments& arguments);
void RunExact(const Arguments& arguments);

}  // namespace condop::cli
