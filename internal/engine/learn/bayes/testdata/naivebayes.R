# Writes the inputs and naivebayes' probabilities, one column per setting. Run in this folder: Rscript naivebayes.R
# Made with R 4.5.3 and naivebayes 1.0.0.
set.seed(1)
students <- function(n) {
  left <- rbinom(n, 1, 0.3)
  data.frame(
    left,
    normal = round(rnorm(n, left, 1 + left), 2),
    gaps = ifelse(runif(n) < 0.1, NA, round(runif(n, 0, 100 + 20 * left), 1)),
    count = as.numeric(rbinom(n, 4, 0.4 + 0.2 * left)),
    flag = as.numeric(rbinom(n, 1, 0.1 + 0.1 * left)),
    category = factor(ifelse(runif(n) < 0.05, NA, rbinom(n, 3 - left, 0.5)), 0:3)
  )
}
train <- students(300)
held <- students(60)
grid <- expand.grid(laplace = c(0, 1), bandwidth = c(0.5, 1, 2))
scores <- mapply(function(laplace, bandwidth) {
  fit <- suppressWarnings(naivebayes::naive_bayes(train[-1], train$left == 1, laplace = laplace, usekernel = TRUE, adjust = bandwidth))
  predict(fit, held[-1], type = "prob")[, "TRUE"]
}, grid$laplace, grid$bandwidth)
colnames(scores) <- paste("bandwidth", grid$bandwidth, "laplace", grid$laplace)
write.csv(train, "train.csv", row.names = FALSE, na = "NaN", quote = FALSE)
write.csv(held, "held.csv", row.names = FALSE, na = "NaN", quote = FALSE)
write.csv(signif(scores, 8), "naivebayes.csv", row.names = FALSE)
