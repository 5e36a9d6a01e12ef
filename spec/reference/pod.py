"""Writes pod.json: simulated trials, and their POD by SciPy's general optimisers.

The signals are fitted in (b0, b1, ln sigma) with a numerical Hessian, as the handbook states it.
"""
import json
from pathlib import Path

import numpy as np
from scipy import optimize, special, stats

rng = np.random.default_rng(1823)


def minimum(cost, start):
    options = {"xatol": 1e-11, "fatol": 1e-13, "maxiter": 20000, "maxfev": 20000}
    return optimize.minimize(cost, start, method="Nelder-Mead", options=options)


def hit_or_miss(count, log):
    sizes = np.round(rng.uniform(1, 14, count), 2)
    hits = (rng.random(count) < special.expit(3.5 * np.log(sizes / 5))).astype(int)
    x, back = (np.log(sizes), np.exp) if log else (sizes, float)
    cost = lambda odds: -stats.bernoulli.logpmf(hits, special.expit(odds)).sum()
    fit = minimum(lambda b: cost(b[0] + b[1] * x), [0, 0.1])
    (b0, b1), q = fit.x, special.logit(0.9)
    x90 = (q - b0) / b1

    def excess(u):
        best = optimize.minimize_scalar(lambda b: cost(q + b * (x - u)), (0, b1 / 2), tol=1e-12)
        return 2 * (best.fun - fit.fun) - stats.chi2.ppf(0.95, 1)

    bound = optimize.brentq(excess, x90, x90 + 3 * np.ptp(x), xtol=1e-12)
    return {
        "given": {"sizes": sizes.tolist(), "hits": hits.tolist(), "log": log},
        "expected": dict(b0=b0, b1=b1, a50=back(-b0 / b1), a90=back(x90), a90_95=back(bound)),
    }


def signal_against_size(count, repeats, floor, ceiling, threshold=9):
    sizes = np.round(rng.uniform(1, 14, count), 2)
    x = np.log(sizes)[:, None]
    y = np.round(1 + 6 * x + rng.normal(0, 2, (count, 1)) + rng.normal(0, 1, (count, repeats)), 2)

    def cost(p):
        law = stats.norm(p[0] + p[1] * x, np.exp(p[2]))
        ends = np.where(y <= floor, law.logcdf(floor), law.logsf(ceiling))
        return -np.where((y > floor) & (y < ceiling), law.logpdf(y), ends).sum()

    p, steps = minimum(cost, [0, 5, 1]).x, 1e-3 * np.eye(3)
    bend = lambda a, b: cost(p + a + b) - cost(p + a - b) - cost(p - a + b) + cost(p - a - b)
    information = np.array([[bend(a, b) for a in steps] for b in steps]) / 4e-6
    b0, b1, sigma, z = p[0], p[1], np.exp(p[2]), stats.norm.ppf(0.9)
    x90 = (threshold - b0 + z * sigma) / b1
    g = np.array([-1, -x90, z * sigma]) / b1
    bound = x90 + stats.norm.ppf(0.95) * np.sqrt(repeats * g @ np.linalg.solve(information, g))
    a50, a90, a90_95 = np.exp([(threshold - b0) / b1, x90, bound])
    return {
        "given": dict(sizes=sizes.tolist(), signals=y.tolist(), threshold=threshold, floor=floor,
                      ceiling=ceiling),
        "expected": dict(b0=b0, b1=b1, sigma=sigma, a50=a50, a90=a90, a90_95=a90_95),
    }


cases = [hit_or_miss(60, True), hit_or_miss(80, False), hit_or_miss(25, True),
         signal_against_size(40, 1, -99, 99), signal_against_size(40, 3, 7, 14)]
tails = [[z, stats.norm.logcdf(z)] for z in (-40, -8, -3.01, -2.99, -1, 0, 0.5, 2.99, 3.01, 6)]
Path(__file__).with_suffix(".json").write_text(json.dumps({"cases": cases, "tails": tails}) + "\n")
