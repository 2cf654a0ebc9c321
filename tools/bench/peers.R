# PEER TASK NUMBER...: runs an R peer on samples.csv, and prints its computing time as JSON.
words <- commandArgs(trailingOnly = TRUE)
if (!suppressMessages(requireNamespace(words[1], quietly = TRUE))) quit(status = 77)
samples <- read.csv("samples.csv")
axes <- intersect(c("x", "y", "z"), names(samples))
places <- as.matrix(samples[axes])
seconds_for <- function(work) system.time(work)[["elapsed"]]
located <- function(table) {
  sp::coordinates(table) <- axes
  table
}

exponential <- function(sill, length, minor, third, azimuth, plunge, nugget) {
  gstat::vgm(sill, "Exp", length, nugget, anis = c(azimuth, (360 - plunge) %% 360, 0, minor / length, third / length))
}

gstat_at <- function(targets, model, draws) {
  known <- located(samples)
  # Sequential simulation is quickest, and usual, about a known mean.
  level <- if (draws > 0) mean(samples$v)
  force(targets)
  c(seconds = seconds_for(gstat::krige(v ~ 1, known, targets, model, nmax = 32, beta = level, nsim = draws, debug.level = 0)))
}

gstat_map <- function(cells, side, sill, length, nugget, draws = 0) {
  centres <- (seq_len(cells) - 0.5) * side / cells
  grid <- expand.grid(x = centres, y = centres)
  sp::gridded(grid) <- ~ x + y
  gstat_at(grid, exponential(sill, length, length, length, 0, 0, nugget), draws)
}
gstat_simulate <- gstat_map

gstat_predict <- function(draws, ...) gstat_at(located(read.csv("targets.csv")), exponential(...), draws)

gstat_variogram <- function() {
  known <- located(samples)
  c(seconds = seconds_for(gstat::variogram(v ~ 1, known)))
}

gstat_validate <- function(folds, ...) {
  known <- located(samples)
  # Holes are left out whole.
  if (!is.null(samples$hole)) folds <- samples$hole %% folds + 1
  c(seconds = seconds_for(gstat::krige.cv(v ~ 1, known, exponential(...), nmax = 32, nfold = folds, verbose = FALSE)))
}

# Blocks of targets.csv, each the average of the points of stencil.csv.
gstat_blocks <- function(...) {
  blocks <- located(read.csv("targets.csv"))
  known <- located(samples)
  seconds <- seconds_for(found <- gstat::krige(v ~ 1, known, blocks, exponential(...), nmax = 32, block = read.csv("stencil.csv", colClasses = "numeric"), debug.level = 0))
  write.csv(data.frame(mean = found$var1.pred, variance = found$var1.var), "peer.csv", row.names = FALSE)
  c(seconds = seconds)
}

GpGp_anisotropic <- function() {
  kernel <- paste0("exponential_anisotropic", length(axes), "D")
  c(seconds = seconds_for(GpGp::fit_model(samples$v, places, covfun_name = kernel, m_seq = c(10, 30), silent = TRUE)))
}

GpGp_fit <- function() {
  seconds <- seconds_for(fit <- GpGp::fit_model(samples$v, places, covfun_name = "matern15_isotropic", m_seq = c(10, 30), silent = TRUE))
  # GpGp's Matern has no sqrt(2 nu), and its nugget is a share of the sill.
  found <- fit$covparms
  c(seconds = seconds, sill = found[1], length = found[2] * sqrt(3), nugget = found[1] * found[3])
}

GpGp_predict <- function() {
  targets <- as.matrix(read.csv("targets.csv"))
  seconds <- seconds_for({
    fit <- GpGp::fit_model(samples$v, places, cbind(1, places), "exponential_isotropic", m_seq = c(10, 30), silent = TRUE)
    mean <- GpGp::predictions(fit, targets, cbind(1, targets))
  })
  write.csv(data.frame(mean), "peer.csv", row.names = FALSE)
  c(seconds = seconds)
}

sink(stderr())
answer <- do.call(paste(words[1], words[2], sep = "_"), as.list(as.numeric(words[-(1:2)])))
sink()
cat("{", paste0('"', names(answer), '": ', answer, collapse = ", "), "}\n")
