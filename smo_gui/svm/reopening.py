"""A stored model as a solution on its support vectors alone, so that it can be drawn."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Dataset
from smo_gui.svm.fit import Fit
from smo_gui.svm.model import Member, Model
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem, Space
from smo_gui.svm.solution import Solution


def solution_of(model: Model) -> Solution:
    data = Dataset(model.vectors, model.targets, model.schema, model.weights)
    settings = replace(model.settings, sigma=model.machine.kernel.gamma**-0.5)
    plan = Plan(Space.of(data, settings, model.machine.encoder), settings)
    fits = (_fit(model, *each) for each in zip(model.members, plan.problems, strict=True))
    return Solution(plan, tuple(fits), model.sigmoids, given=model)


def _fit(model: Model, member: Member, problem: Problem) -> Fit:
    """A ν machine is the C or ε machine whose bound and margin it found."""
    if problem.task.n_groups == 2:
        problem = problem.with_settings(nu=None, C=1.0, epsilon=model.margin)
    net, terms = np.zeros(len(model.support)), problem.terms
    net[model.places_of(member)] = member.machine.coefficients
    weights = 1.0 if model.weights is None else problem.per_variable(model.weights[problem.rows])
    low, high = (np.sign(ends) * weights for ends in (terms.low, terms.high))
    terms = terms._replace(low=low * member.costs[0], high=high * member.costs[1])
    beta = problem.per_variable(net[problem.rows])
    beta = np.where(beta * (low + high) > 0, beta, 0.0)
    problem = replace(problem, given_terms=terms._replace(start=beta))
    return Fit.given(problem, beta).with_bias(member.machine.b)
