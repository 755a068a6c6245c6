# Prints the seconds that one ML fit takes, and its log-likelihood. Arguments: a CSV file, a formula.
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
for (group in c("reader", "word_type", "sentence")) data[[group]] <- factor(data[[group]])
# Without the derivative check, which only adds to its time.
control <- lmerControl(calc.derivs = FALSE)
taken <- system.time(fit <- lmer(as.formula(arguments[2]), data, REML = FALSE, control = control))
cat(taken[["elapsed"]], format(as.numeric(logLik(fit)), digits = 12), "\n")
