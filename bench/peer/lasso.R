# Seconds that glmnet takes for the lasso's path of 50 steps.
# usage: Rscript lasso.R FILE SEPARATOR LABEL POSITIVE [COLUMN OR STATUS TO LEAVE OUT]...
args <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(args[1], sep = args[2], fileEncoding = "UTF-8-BOM", stringsAsFactors = TRUE, na.strings = "")
rows <- rows[!rows[[args[3]]] %in% args[-(1:4)], ]
left <- rows[[args[3]]] == args[4]
frame <- rows[!names(rows) %in% c(args[3], args[-(1:4)])]
x <- glmnet::makeX(frame, na.impute = TRUE)
cat(system.time(glmnet::glmnet(x, left, family = "binomial", nlambda = 50))[["elapsed"]])
