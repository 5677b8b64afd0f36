# Writes the inputs and glmnet's coefficients, one row per step. Run in this folder: Rscript glmnet.R
# Made with R 4.5.3 and glmnet 5.0.
set.seed(1)
reference <- function(name, n, p) {
  shared <- rnorm(n)
  x <- round(sapply(1:p, function(j) (1 + j %% 3) * (rnorm(n) + 0.7 * shared) + j %% 5), 2)
  left <- rbinom(n, 1, plogis(scale(x)[, 1:4] %*% c(1.5, -1, 0.5, 0.25) - 1))
  largest <- glmnet::glmnet(x, left, "binomial")$lambda[1]
  lambda <- largest * (if (n < p) 1e-2 else 1e-4)^(0:49 / 49)
  fit <- glmnet::glmnet(x, left, "binomial", lambda = lambda, control = list(thresh = 1e-14, maxit = 1e7))
  write.csv(data.frame(left, x), paste0(name, ".csv"), row.names = FALSE)
  write.csv(signif(t(as.matrix(coef(fit))), 6), paste0(name, "-glmnet.csv"), row.names = FALSE)
}
reference("tall", 300, 10)
reference("wide", 40, 150)
