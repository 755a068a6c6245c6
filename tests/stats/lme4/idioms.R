# Fits the calls that idioms.py wrote to a folder, and stores lme4's answers beside this file.
library(lme4)
library(splines)
library(jsonlite)
icuSetCollate(locale = "en_US")  # the order of text on most people's machines

folder <- commandArgs(trailingOnly = TRUE)[1]
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
calls <- fromJSON(file.path(folder, "calls.json"))
rows <- read.csv(file.path(folder, "rows.csv"), check.names = FALSE, stringsAsFactors = TRUE)
for (name in c("late", "is")) rows[[name]] <- rows[[name]] == "True"
rows$digits <- as.character(rows$digits)
rows$stage <- factor(rows$stage, c("never", "garden", "ambig", "control"))

answer <- function(formula, arguments) {
  # R would drop the contrasts of a factor that has a level without rows.
  if (grepl("C(stage", formula, fixed = TRUE)) rows <- droplevels(rows)
  # lme4 takes any | for a random term, so R works out such a variable beforehand.
  typed <- formula
  for (call in regmatches(formula, gregexpr("(I|as.numeric)(\\((?:[^()]|(?2))*\\))", formula, perl = TRUE))[[1]]) {
    if (!grepl("|", call, fixed = TRUE)) next
    rows[[call]] <- eval(str2lang(call), rows)
    typed <- sub(call, paste0("`", call, "`"), typed, fixed = TRUE)
  }
  given <- c(typed, "rows", arguments[nzchar(arguments)], if (!grepl("REML", arguments)) "REML = FALSE")
  fit <- suppressMessages(eval(str2lang(sprintf("lmer(%s)", paste(given, collapse = ", ")))))
  toJSON(list(
    formula = formula, arguments = arguments, deviance = round(-2 * as.numeric(logLik(fit)), 5),
    terms = I(names(fixef(fit))), estimates = I(signif(unname(fixef(fit)), 7))
  ), auto_unbox = TRUE, digits = NA)
}

lines <- mapply(answer, calls[, 1], calls[, 2])
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file.path(here, "idioms.json"))
