#pragma once

// Each verb of the command as a call, for `Job::run`. Link it with libkrige::project.

#include "libkrige/project/info.hpp"
#include "libkrige/project/verbs/blocks/blocks.hpp"
#include "libkrige/project/verbs/blocks/tonnage.hpp"
#include "libkrige/project/verbs/holes/composite.hpp"
#include "libkrige/project/verbs/holes/import_holes.hpp"
#include "libkrige/project/verbs/import/import.hpp"
#include "libkrige/project/verbs/map/map.hpp"
#include "libkrige/project/verbs/map/predict.hpp"
#include "libkrige/project/verbs/map/run.hpp"
#include "libkrige/project/verbs/map/simulate.hpp"
#include "libkrige/project/verbs/model/fit.hpp"
#include "libkrige/project/verbs/model/stats.hpp"
#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/project/verbs/model/variogram.hpp"
#include "libkrige/project/verbs/plan/backtest.hpp"
#include "libkrige/project/verbs/plan/recommend.hpp"
#include "libkrige/project/verbs/report/report.hpp"
#include "libkrige/project/verbs/suite/anomalies.hpp"
