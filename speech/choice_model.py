"""A conditional logit: the chance of each candidate for what was said, beside "none of them" at a score of 0."""

import numpy as np
from scipy import optimize


def fit_choice_model(
    evidence: np.ndarray, choice: np.ndarray, right: np.ndarray, usual: np.ndarray, pull: float
) -> np.ndarray:
    """The weights that make the right candidates likeliest, drawn towards `usual`.

    `evidence` has a row for each candidate, and `choice` is the same number for those that compete.
    """

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, strayed = evidence @ weights, weights - usual
        odds = np.exp(np.minimum(scores, 100))
        totals = 1 + np.bincount(choice, odds)
        value = np.log(totals).sum() - scores[right].sum() + pull * strayed @ strayed
        return value, (odds / totals[choice] - right) @ evidence + 2 * pull * strayed

    return optimize.minimize(loss, usual, jac=True, method="L-BFGS-B").x
