#include "tools/krige/verb.hpp"

namespace krige::cli {

// Each is defined in the file of its name.
Verb import_verb();
Verb info_verb();

std::vector<Verb> all_verbs() {
  return {
      import_verb(),
      info_verb(),
  };
}

}  // namespace krige::cli
