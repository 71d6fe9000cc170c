"""Choosing a working set: the points most worth moving, found in one pass without sorting."""

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.certificate import PerGroup
from smo_gui.smo.dual import Dual, is_free
from smo_gui.smo.native.argmax import NO_LEADER, challenge, place_of
from smo_gui.smo.native.compiled import compiled
from smo_gui.smo.selection import most_violating_pair

_SCRAMBLE = 2654435761  # Knuth's multiplicative hash
_NEIGHBOURS, _STRANGERS = 448, 15


def free_and_violators(dual: Dual, b: PerGroup, bad_enough: float, hands: int) -> Indices:
    keys = np.empty((2, hands | 1), np.intp)  # odd, since files often alternate the classes
    chosen = np.empty(len(dual.beta), np.intp)
    return chosen[: choose_working_set(dual, b, bad_enough, keys, chosen)]


@compiled
def choose_working_set(
    dual: Dual, b: PerGroup, bad_enough: float, keys: Indices, chosen: Indices
) -> int:
    """Fill `chosen` with every free point and many bound ones, and return how many there are.

    The bound points are dealt into hands, one for each column of the scratch space `keys`, and
    each hand gives its worst violator in either direction. But where violators abound, the very
    worst all lie in one corner and pull the boundary too far. So among those whose error is
    `bad_enough`, a hand picks at random.
    """
    beta, grad, low, high = dual.beta, dual.grad, dual.low, dual.high
    rise, fall, size = keys[0], keys[1], len(beta)
    hands, count = len(rise), 0
    for k in range(hands):
        rise[k] = fall[k] = NO_LEADER
    for start in range(0, size, hands):
        values, slopes, floors, ceilings = beta[start:], grad[start:], low[start:], high[start:]
        groups = dual.group[start:]
        for k in range(min(hands, len(values))):
            error = (b[1] if groups[k] else b[0]) - slopes[k]
            lot = bad_enough + ((start + k) * _SCRAMBLE >> 8 & 0xFFFF)
            up, down = lot if -error > bad_enough else -error, lot if error > bad_enough else error
            rise[k] = challenge(rise[k], up, start + k, values[k] == floors[k], size)
            fall[k] = challenge(fall[k], down, start + k, values[k] == ceilings[k], size)

    top, bottom = most_violating_pair(dual)  # the worst of all take their hands' places
    if beta[top] == low[top]:
        rise[top % hands] = top
    if beta[bottom] == high[bottom]:
        fall[bottom % hands] = bottom
    for k in range(len(beta)):
        if is_free(dual, k):
            chosen[count] = k
            count += 1
    for side in range(2):
        for k in range(hands):
            if keys[side, k] != NO_LEADER:
                chosen[count] = place_of(keys[side, k], size)
                count += 1
    return count


def worst_violators(dual: Dual, kept: Indices, size: int) -> Indices:
    """With those that are `kept` from the last round, which stops the rounds from zigzagging."""
    count, chosen = (size - len(kept)) // (2 * dual.n_groups), [kept]
    for has_room, keys in ((dual.beta < dual.high, -dual.grad), (dual.beta > dual.low, dual.grad)):
        has_room[np.concatenate(chosen)] = False
        for group in range(dual.n_groups):
            [among] = (
                has_room & (dual.group == group) if dual.n_groups > 1 else has_room
            ).nonzero()
            chosen.append(
                among[np.argpartition(keys[among], count)[:count]] if len(among) > count else among
            )
    return np.concatenate(chosen)


def neighbourhood(X: Floats, pair: tuple[int, int], turn: int) -> Indices:
    """The pair, those nearest to one of it, and a few from afar to carry Σβ between regions."""
    offsets = X - X[:, pair[turn % 2], None]
    distances = np.einsum("ij,ij->j", offsets, offsets)
    stride = len(distances) // _STRANGERS
    distances[turn % stride :: stride] = -1
    distances[list(pair)] = -2
    return np.argpartition(distances, min(_NEIGHBOURS, len(distances) - 1))[:_NEIGHBOURS]
