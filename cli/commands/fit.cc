#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "io/file.h"

namespace condop::cli {

void RunFit(const Arguments& arguments) {
  // First, so that a path that cannot be written costs no fit.
  io::AtomicFile file(arguments.out);
  const estimator::JointModel model = OpenModel(arguments);
  NoteTargets(model);
  file.Write(model.Encode());
  file.Commit();
}

}  // namespace condop::cli
