# Writes the input and the moments of 2,000 pooled ROSE samples. Run in this folder: Rscript rose.R
# Made with R 4.5.3 and ROSE 0.0-4.
set.seed(1)
left <- rbinom(200, 1, 0.15)
train <- data.frame(
  left,
  normal = round(rnorm(200, left, 1 + left), 2),
  skewed = round(rexp(200, 0.01 + 0.05 * left), 1),
  count = rpois(200, 3),
  category = factor(rbinom(200, 2, 0.3 + 0.4 * left))
)
pooled <- do.call(rbind, lapply(1:2000, function(seed) ROSE::ROSE(left ~ ., train, seed = seed)$data))
pooled$category <- as.numeric(as.character(pooled$category))
cells <- expand.grid(column = 0:3, left = 0:1)
moment <- function(f) mapply(function(j, left) f(pooled[pooled$left == left, j + 2]), cells$column, cells$left)
write.csv(train, "train.csv", row.names = FALSE, quote = FALSE)
write.csv(signif(cbind(cells, mean = moment(mean), variance = moment(var)), 6), "rose.csv", row.names = FALSE)
