#include "tools/krige/verb.hpp"

namespace krige::cli {

// Each is defined in the file of its name.
Verb run_verb();
Verb import_verb();
Verb import_holes_verb();
Verb composite_verb();
Verb stats_verb();
Verb fit_verb();
Verb validate_verb();
Verb variogram_verb();
Verb predict_verb();
Verb map_verb();
Verb blocks_verb();
Verb tonnage_verb();
Verb simulate_verb();
Verb recommend_verb();
Verb backtest_verb();
Verb report_verb();
Verb info_verb();
Verb anomalies_verb();

std::vector<Verb> all_verbs() {
  return {
      run_verb(),  // The main job comes first.
      import_verb(),    import_holes_verb(), composite_verb(), stats_verb(),  fit_verb(),     validate_verb(),
      variogram_verb(), predict_verb(),      map_verb(),       blocks_verb(), tonnage_verb(), simulate_verb(),
      anomalies_verb(), recommend_verb(),    backtest_verb(),  report_verb(), info_verb(),
  };
}

}  // namespace krige::cli
