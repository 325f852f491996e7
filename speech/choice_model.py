"""A conditional logit: the probability of each candidate for what was said, beside "none" at a score of 0."""

import numpy as np
from scipy import optimize


def fit_choice_model(
    features: np.ndarray, choice: np.ndarray, right: np.ndarray, prior: np.ndarray, penalty: float
) -> np.ndarray:
    """The maximum-likelihood weights, with an L2 penalty on their distance from `prior`.

    `features` has a row for each candidate, and `choice` is the same number for those that compete.
    """

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, offset = features @ weights, weights - prior
        odds = np.exp(np.minimum(scores, 100))
        totals = 1 + np.bincount(choice, odds)
        value = np.log(totals).sum() - scores[right].sum() + penalty * offset @ offset
        return value, (odds / totals[choice] - right) @ features + 2 * penalty * offset

    return optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x
