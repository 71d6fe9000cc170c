"""A small matrix product for compiled code, so that its result is used while still in the cache.

A block of sums stays in vector registers throughout. numba cannot be told that in a plain loop, so
the innermost loop is written for LLVM, which fits it to any processor.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from smo_gui.data.dataset import Floats
from smo_gui.smo.native.compiled import IS_JIT_DISABLED, inner

ROWS, COLUMNS = 8, 16  # a product's shape is a multiple of these
_HAS_WIDE_REGISTERS = "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[-1]
_HEIGHT, _WIDTH = (ROWS, COLUMNS) if _HAS_WIDE_REGISTERS else (ROWS // 2, COLUMNS // 2)


@intrinsic
def _multiply_block(typing: Any, A: Any, B: Any, out: Any, row: Any, column: Any) -> Any:
    def build(context: Any, code: Any, signature: Any, values: Any) -> None:
        vector, index = ir.VectorType(ir.DoubleType(), _WIDTH), values[3].type
        A, B, out = (
            context.make_array(signature.args[k])(context, code, values[k]) for k in range(3)
        )
        rows, column = [code.add(values[3], index(i)) for i in range(_HEIGHT)], values[4]

        def address(array: Any, i: Any, k: Any, kind: Any = vector) -> Any:
            place = code.add(code.mul(i, code.extract_value(array.shape, 1)), k)
            return code.bitcast(code.gep(array.data, [place]), kind.as_pointer())

        def in_every_lane(value: Any) -> Any:
            first = code.insert_element(vector(None), value, index(0))
            return code.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _WIDTH)(None))

        sums = [cgutils.alloca_once_value(code, vector(None)) for _ in rows]
        with cgutils.for_range(code, code.extract_value(B.shape, 0)) as loop:
            b = code.load(address(B, loop.index, column), align=8)
            for i, total in zip(rows, sums, strict=True):  # total += A[f, i] · B[f, column:]
                a = in_every_lane(code.load(address(A, loop.index, i, vector.element)))
                term = code.fmul(a, b, flags=["contract"])
                code.store(code.fadd(code.load(total), term, flags=["contract"]), total)
        for i, total in zip(rows, sums, strict=True):
            code.store(code.load(total), address(out, i, column), align=8)

    if all(array == types.float64[:, ::1] for array in (A, B, out)):
        return types.void(A, B, out, types.intp, types.intp), build


@inner
def multiply(A: Floats, B: Floats, out: Floats) -> None:
    """out = AᵀB."""
    if IS_JIT_DISABLED:  # plain Python cannot call an intrinsic; the compiler drops this branch
        np.matmul(A.T, B, out)
        return
    for row in range(0, out.shape[0], _HEIGHT):
        for column in range(0, out.shape[1], _WIDTH):
            _multiply_block(A, B, out, row, column)


def aligned(*shape: int) -> Floats:
    """An empty array that begins a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    memory = np.empty(size + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][:size].reshape(shape)
