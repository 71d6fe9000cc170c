"""The confusion matrix: a row for each true class, and a column for each answer."""

from dataclasses import replace

import numpy as np

from smo_gui.data.words import short_class_name
from smo_gui.language import tr
from smo_gui.picture.layers import Axis, Field, Labels, Layer, Picture
from smo_gui.picture.looks import shading_of
from smo_gui.picture.page import Page
from smo_gui.picture.surfaces import Scheme, shades_of
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.tasks.class_scores import ClassScores

_SAMPLES = 400  # along a side, so that no viewer blurs the cells into each other
_LETTER, _LINE = 6.5, 14  # pixels


def confusion_view(scores: ClassScores, page: Page) -> Picture:
    schema, zoom = scores.data.schema, page.style.zoom
    order, count = schema.shown_order, len(schema.classes)
    counts = scores.confusion[np.ix_(order[::-1], order)]  # row 0 is at the bottom
    page = replace(
        page,
        bounds=Bounds(-0.5, count - 0.5, -0.5, count - 0.5),
        equal_scales=False,
        has_legend=False,
    )
    width, height = page.area.width / count / zoom, page.area.height / count / zoom

    shares = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(min=1))
    shades = shades_of(0.5 + 0.5 * shares * np.where(np.eye(count)[::-1], 1, -1))
    cells = shades.repeat(_SAMPLES // count, 0).repeat(_SAMPLES // count, 1)
    layers: dict[str, Layer] = {
        "cells": Field(cells, page.bounds, shading_of(page.style, Scheme.CHANCES))
    }
    if height >= _LINE and width >= _LETTER * (len(str(counts.max())) + 1):
        rows, columns = np.nonzero(counts + (count <= 4))
        texts = tuple(f"{n:,}" for n in counts[rows, columns].tolist())
        layers["counts"] = Labels(
            np.column_stack([columns, rows]).astype(float), texts, page.style.ink
        )

    def names(numbers: list[int], letters: float, every: int) -> list[tuple[float, str]]:
        most = max(int(letters), 2)
        return [(float(at), short_class_name(schema, k, most)) for at, k in enumerate(numbers)][
            ::every
        ]

    sparse = int(3 * _LETTER / width) + 1
    across = Axis(tr("called"), names(order, sparse * width / _LETTER, sparse), has_names=True)
    up = Axis(tr("truly"), names(order[::-1], 6, int(_LINE / height) + 1), has_names=True)
    return Picture(page, layers, (across, up), [])
