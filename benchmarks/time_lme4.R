# Prints the median seconds that an ML fit takes, and its log-likelihood.
# Arguments: a CSV file, a formula, and the number of fits.
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
groups <- intersect(c("reader", "word_type", "sentence", "item"), names(data))
for (group in groups) data[[group]] <- factor(data[[group]])
# Without the derivative check, which only adds to its time.
control <- lmerControl(calc.derivs = FALSE, check.conv.singular = "ignore")
taken <- c()
for (round in seq_len(as.integer(arguments[3]))) {
  time <- system.time(fit <- lmer(as.formula(arguments[2]), data, REML = FALSE, control = control))
  taken <- c(taken, time[["elapsed"]])
}
cat(median(taken), format(as.numeric(logLik(fit)), digits = 12), "\n")
