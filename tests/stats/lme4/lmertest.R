# Tests the designs that designs.py wrote to a folder, and stores lmerTest's answers beside this
# file. Every other design has weights. The search is tighter than lme4's usual one, because
# degrees of freedom depend on just where it stops.
library(lmerTest)
library(jsonlite)

folder <- commandArgs(trailingOnly = TRUE)[1]
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
cases <- fromJSON(file.path(folder, "cases.json"))
control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e5))

answer <- function(name, formula, seed, reml) {
  data <- read.csv(file.path(folder, paste0(name, ".csv")), stringsAsFactors = TRUE)
  data$late <- data$late == "True"
  for (group in c("subject", "item", "sentence", "school")) data[[group]] <- factor(data[[group]])
  # `far` is 50 + 3 x, so this is the same model. With `far`, lmerTest's derivatives go astray.
  formula <- gsub("far", "x", formula)
  weighted <- (seed + seed %/% 4) %% 2 == 1
  data$weight <- if (weighted) exp(data$w) else 1
  fit <- suppressMessages(suppressWarnings(
    lmer(as.formula(formula), data, REML = reml, weights = weight, control = control)
  ))
  each <- diag(length(fixef(fit)))
  t <- contest(fit, each, joint = FALSE)
  f <- contest(fit, each[-1, , drop = FALSE], joint = TRUE)
  difference <- contest(fit, each[1, ] - 2 * each[2, ], joint = FALSE, level = 0.9)
  toJSON(list(
    name = name, reml = reml, weighted = weighted, singular = isSingular(fit),
    loglik = round(as.numeric(logLik(fit)), 6),
    df = signif(t$df, 6), p = signif(t$`Pr(>|t|)`, 5), low = signif(t$lower, 7),
    high = signif(t$upper, 7), f = signif(c(f$`F value`, f$NumDF, f$DenDF, f$`Pr(>F)`), 6),
    difference = signif(c(difference$df, difference$lower, difference$upper), 7)
  ), auto_unbox = TRUE, digits = NA)
}

lines <- sapply(c(FALSE, TRUE), function(reml) mapply(answer, cases$name, cases$formula, cases$seed, reml))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file.path(here, "lmertest.json"))
