#pragma once

#include "libkrige/core/team.hpp"

namespace krige::cli {

/// Whether mpirun started this process, and as other than its first. Such a process prints nothing.
bool is_follower();

/// Under mpirun, joins the other processes, and agrees with them on threads and an instruction set. Otherwise
/// gives the team of one, at no cost.
Team& join_team();

}  // namespace krige::cli
