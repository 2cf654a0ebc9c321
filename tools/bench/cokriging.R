# gstat's co-kriging of the first variable of samples.csv at targets.csv, into peer.csv: cokriging.R raw|log
# It fits two exponential structures and a nugget with fit.lmc, where all variables are known, and uses 32 neighbours of each variable.
suppressMessages(library(gstat))
how <- commandArgs(TRUE)[1]
samples <- read.csv("samples.csv")
targets <- read.csv("targets.csv")
sp::coordinates(targets) <- ~ x + y
names <- setdiff(names(samples), c("x", "y"))
extent <- sqrt(diff(range(samples$x))^2 + diff(range(samples$y))^2)
model <- vgm(1, "Exp", extent / 10, add.to = vgm(1, "Exp", extent / 60, 1))
together <- complete <- NULL
shifts <- c()
for (name in names) {
  known <- samples[!is.na(samples[[name]]), ]
  known <- known[!duplicated(known[c("x", "y")]), ]
  shifts[name] <- if (min(known[[name]]) > 0) 0 else quantile(known[[name]][known[[name]] > 0], 0.05)
  known$v <- if (how == "log") log(known[[name]] + shifts[name]) else known[[name]]
  has_all <- complete.cases(known)
  sp::coordinates(known) <- ~ x + y
  complete <- gstat(complete, name, v ~ 1, data = known[has_all, ])
  together <- gstat(together, name, v ~ 1, data = known, nmax = 32, set = list(nocheck = 1))
}
together <- fit.lmc(variogram(complete, cutoff = extent / 4), together, model, correct.diagonal = 1.01)
seconds <- system.time(found <- predict(together, targets, debug.level = 0))[["elapsed"]]
mean <- found[[paste0(names[1], ".pred")]]
if (how == "log") mean <- exp(mean + found[[paste0(names[1], ".var")]] / 2) - shifts[1]
write.csv(data.frame(mean), "peer.csv", row.names = FALSE)
cat(seconds)
