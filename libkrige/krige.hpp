#pragma once

// The one header that a program needs for kriging on arrays. Link it with libkrige::numerics.

#include "libkrige/core/parallel.hpp"
#include "libkrige/domain/domain_fits.hpp"
#include "libkrige/domain/nearest_domain.hpp"
#include "libkrige/drillhole/composite.hpp"
#include "libkrige/drillhole/surface_collars.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/estimate/polygon_averages.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/geometry/declustering.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/model/fit.hpp"
#include "libkrige/model/variogram.hpp"
#include "libkrige/plan/backtest.hpp"
#include "libkrige/plan/black_box.hpp"
#include "libkrige/plan/rig.hpp"
#include "libkrige/resource/block_grades.hpp"
#include "libkrige/resource/density.hpp"
#include "libkrige/resource/tonnage.hpp"
#include "libkrige/simulate/simulation.hpp"
#include "libkrige/validate/validation.hpp"
