"""Students' solvers, right and wrong. They share no code with the program, and print as they go."""

import numpy as np

BUGS = {
    "no y2": "no_y2",
    "no y1y2": "no_y1y2",
    "eta without 2": "eta_without_2",
    "no clip": "no_clip",
    "clip to C": "clip_to_box",
    "L and H swapped": "bounds_swapped",
    "L and H mirrored": "bounds_wrong",
    "H with the wrong sign": "bounds_wrong",
    "L without max": "bounds_wrong",
    "old j not copied": "not_copied",
    "old i not copied": "not_copied",
    "errors never updated": "stale_errors",
    "errors once a pass": "stale_errors",
    "errors of the pair alone": "stale_errors",
    "one error in both b": "b_one_error",
    "b never updated": "b_not_updated",
    "b of Platt, f of CS229": "b_sign",
    "b of CS229, f of Platt": "b_sign",
    "2 sigma squared": "two_sigma_squared",
    "sigma not squared": "sigma_as_gamma",
    "labels 0 and 1": "labels_0_1",
}
# With these no α ever leaves 0, so their traces are all alike.
STILL_BUGS = {
    "eta sign": "eta_sign",
    "cases swapped": "bounds_swapped",
    "H without C": "bounds_wrong",
}


def kernel_matrix(X, sigma):
    return (
        X @ X.T if sigma is None else np.exp(-((X[:, None] - X[None]) ** 2).sum(axis=2) / sigma**2)
    )


def cs229(X, y, C, sigma, seed, bug="", form="{}", with_b=True, passes=10, most=3000):
    """The simplified SMO of the CS229 notes, with its negative η. Returns what it prints."""
    sigma = {
        "2 sigma squared": (sigma or 0) * 2**0.5,
        "sigma not squared": (sigma or 0) ** 0.5,
    }.get(bug, sigma)
    K, rng, n = kernel_matrix(X, sigma), np.random.default_rng(seed), len(y)
    y = (y + 1) / 2 if bug == "labels 0 and 1" else y
    a, b, out, quiet = np.zeros(n), 0.0, ["Training 1 model on 2 classes..."], 0
    # Without these, the bug would leave nothing to print.
    prints_all = bug in (
        "old j not copied",
        "cases swapped",
        "eta sign",
        "H without C",
        "L and H swapped",
    )

    def error(k):
        return (a * y) @ K[k] + (-b if bug == "b of CS229, f of Platt" else b) - y[k]

    kept = -y.copy()
    for sweep in range(60):
        changed = 0
        if bug == "errors once a pass":
            kept = np.array([error(k) for k in range(n)])
        for i in range(n):
            j = (i + 1 + rng.integers(n - 1)) % n
            Ei, Ej = kept[[i, j]] if bug.startswith("errors") else (error(i), error(j))
            if not ((y[i] * Ei < -1e-3 and a[i] < C) or (y[i] * Ei > 1e-3 and a[i] > 0)):
                continue
            if bug == "labels 0 and 1":  # with Platt's order, or no step could be taken
                i, j, Ei, Ej = j, i, Ej, Ei
            ai, aj = a[i], a[j]
            apart = ai - aj if bug == "L and H mirrored" else aj - ai
            if (y[i] != y[j]) != (bug == "cases swapped"):
                L, H = max(0, apart), min(C, apart + C * (bug != "H without C"))
                H = min(C, C - apart) if bug == "H with the wrong sign" else H
                L = apart if bug == "L without max" else L
            else:
                L, H = max(0, ai + aj - C), min(C, ai + aj)
            eta = (1 if bug == "eta without 2" else 2) * K[i, j] - K[i, i] - K[j, j]
            if (L == H and not prints_all) or eta >= 0:
                continue
            L, H = {
                "no clip": (-np.inf, np.inf),
                "clip to C": (0, C),
                "L and H swapped": (H, L),
            }.get(bug, (L, H))
            a[j] = aj - (1 if bug == "no y2" else y[j]) * (Ei - Ej) / (
                -eta if bug == "eta sign" else eta
            )
            a[j] = max(min(a[j], H), L)
            if abs(a[j] - aj) < 1e-5 and not prints_all:
                continue  # as in the notes, αⱼ stays changed
            aj = a[j] if bug == "old j not copied" else aj
            a[i] = ai + (1 if bug == "no y1y2" else y[i] * y[j]) * (aj - a[j])
            ai = a[i] if bug == "old i not copied" else ai
            di, dj, way = (
                y[i] * (a[i] - ai),
                y[j] * (a[j] - aj),
                -1 if bug == "b of Platt, f of CS229" else 1,
            )
            Ej = Ei if bug == "one error in both b" else Ej
            b1, b2 = (b - way * (E + di * K[i, k] + dj * K[j, k]) for E, k in ((Ei, i), (Ej, j)))
            if bug != "b never updated":
                b = b1 if 0 < a[i] < C else b2 if 0 < a[j] < C else (b1 + b2) / 2
            if bug == "errors of the pair alone":
                kept[[i, j]] = error(i), error(j)
            out.append(
                ", ".join([str(i), str(j), *map(form.format, [a[i], a[j], b][: 2 + with_b])])
            )
            changed += 1
            if len(out) > most or not abs(b) < 1e30:
                return "\n".join(out)
        out.append(f"iter: {sweep} i:{n - 1}, pairs changed {changed}")
        quiet = 0 if changed else quiet + 1
        if quiet == passes:
            break
    return "\n".join([*out, str(a)])


def platt(X, y, C, sigma, seed, form="{}", kind=np.float64):
    """His pseudo-code: f subtracts b, the errors are cached, and small steps are refused."""
    K, rng, n = kernel_matrix(X, sigma).astype(kind), np.random.default_rng(seed), len(y)
    y, a, b, out = y.astype(kind), np.zeros(n, kind), kind(0), []

    def take_step(i1, i2):
        nonlocal b
        E1, E2 = K[[i1, i2]] @ (a * y) - b - y[[i1, i2]]
        s, eta = y[i1] * y[i2], K[i1, i1] + K[i2, i2] - 2 * K[i1, i2]
        L, H = (
            (max(0, a[i2] - a[i1]), min(C, C + a[i2] - a[i1]))
            if s < 0
            else (max(0, a[i2] + a[i1] - C), min(C, a[i2] + a[i1]))
        )
        if i1 == i2 or L == H or eta <= 0:
            return False
        a2 = min(max(a[i2] + y[i2] * (E1 - E2) / eta, L), H)
        a2 = 0 if a2 < 1e-8 else C if a2 > C - 1e-8 else a2
        if abs(a2 - a[i2]) < 1e-3 * (a2 + a[i2] + 1e-3):
            return False
        a1 = a[i1] + s * (a[i2] - a2)
        b1, b2 = (
            E + y[i1] * (a1 - a[i1]) * K[i1, k] + y[i2] * (a2 - a[i2]) * K[i2, k] + b
            for E, k in ((E1, i1), (E2, i2))
        )
        a[i1], a[i2], b = a1, a2, b1 if 0 < a1 < C else b2 if 0 < a2 < C else (b1 + b2) / 2
        out.append(" ".join([str(i1), str(i2), *(form.format(float(v)) for v in (a1, a2, b))]))
        return True

    def examine(i2):
        r = (K[i2] @ (a * y) - b - y[i2]) * y[i2]
        is_violator = (r < -1e-3 and a[i2] < C) or (r > 1e-3 and a[i2] > 0)
        return is_violator and any(take_step(i1, i2) for i1 in rng.permutation(n))

    while len(out) < 1500 and sum(map(examine, range(n))):
        pass
    return "\n".join(out)


def keerthi(X, y, C, sigma, seed, form="{}", unprinted=1e-5):
    """The most violating pair. b is the middle of its interval, and tiny steps go unprinted."""
    K, a, out = kernel_matrix(X, sigma), np.zeros(len(y)), []

    def extremes():
        F = y - K @ (a * y)
        up, low = (
            np.where(np.where(y > 0, a < C, a > 0), F, -np.inf),
            np.where(np.where(y > 0, a > 0, a < C), F, np.inf),
        )
        return up.argmax(), low.argmin(), up.max(), low.min()

    for _ in range(5000):
        i, j, top, bottom = extremes()
        if top - bottom < 1e-3:
            break
        t = min(
            (top - bottom) / (K[i, i] + K[j, j] - 2 * K[i, j]),
            C - a[i] if y[i] > 0 else a[i],
            a[j] if y[j] > 0 else C - a[j],
        )
        a[[i, j]] = np.clip(a[[i, j]] + [y[i] * t, -y[j] * t], 0, C)
        if t > unprinted:
            out.append(
                "\t".join(
                    [str(i), str(j), *map(form.format, (a[i], a[j], sum(extremes()[2:]) / 2))]
                )
            )
    return "\n".join(out)
