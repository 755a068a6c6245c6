# Fits the designs that designs.py wrote to a folder, and stores lme4's answers beside this file.
library(lme4)
library(jsonlite)

folder <- commandArgs(trailingOnly = TRUE)[1]
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
cases <- fromJSON(file.path(folder, "cases.json"))

answer <- function(name, formula, reml) {
  data <- read.csv(file.path(folder, paste0(name, ".csv")), stringsAsFactors = TRUE)
  data$late <- data$late == "True"
  for (group in c("subject", "item", "sentence", "school")) data[[group]] <- factor(data[[group]])
  fit <- suppressMessages(suppressWarnings(lmer(as.formula(formula), data, REML = reml)))
  toJSON(list(
    name = name, reml = reml, lme4 = as.character(packageVersion("lme4")),
    loglik = as.numeric(logLik(fit)), parameters = attr(logLik(fit), "df"),
    singular = isSingular(fit), sigma = sigma(fit),
    terms = I(names(fixef(fit))), estimates = I(signif(unname(fixef(fit)), 7)),
    errors = I(signif(unname(sqrt(diag(vcov(fit)))), 7)),
    components = I(signif(sort(as.data.frame(VarCorr(fit))$vcov), 5)),
    fitted = signif(unname(head(fitted(fit), 3)), 7)
  ), auto_unbox = TRUE, digits = 6)
}

lines <- c(mapply(answer, cases$name, cases$formula, FALSE), mapply(answer, cases$name, cases$formula, TRUE))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file.path(here, "answers.json"))
