"""The windows of a convolution, unrolled into the rows of a matrix."""

from dataclasses import dataclass

import numpy as np

from reference_model.machine.registers import FeatureMap
from reference_model.machine.runs import Addresses

# What stands in place of the number of a source element: padding, a value that no source gives, or nothing.
PAD, OPEN, UNUSED = -1, -2, -3


@dataclass(frozen=True)
class Windows:
    """Pairs are (height, width). The feature map is [C1][H][W][group]."""

    image: FeatureMap
    kernel: tuple[int, ...]
    stride: tuple[int, ...]
    dilation: tuple[int, ...]
    group: int

    @property
    def outputs(self) -> tuple[int, int]:
        left, right, top, bottom = self.image.padding
        padded = self.image.height + top + bottom, self.image.width + left + right
        down, across = (
            (size - dilation * (kernel - 1) - 1) // stride + 1
            for size, kernel, stride, dilation in zip(padded, self.kernel, self.stride, self.dilation, strict=True)
        )
        return down, across

    @property
    def rows(self) -> int:
        return self.outputs[0] * self.outputs[1]

    @property
    def taps(self) -> int:
        return self.kernel[0] * self.kernel[1]

    def plan(self, rows: Addresses, columns: Addresses) -> Addresses:
        """The source element of each of these places in the unrolled matrix."""
        left, _, top, _ = self.image.padding
        out_h, out_w = np.divmod(rows[:, None], self.outputs[1])
        plane, tap = np.divmod(columns // self.group, self.taps)
        h = out_h * self.stride[0] + tap // self.kernel[1] * self.dilation[0] - top
        w = out_w * self.stride[1] + tap % self.kernel[1] * self.dilation[1] - left
        inside = (h >= 0) & (h < self.image.height) & (w >= 0) & (w < self.image.width)
        element = ((plane * self.image.height + h) * self.image.width + w) * self.group + columns % self.group
        return np.where(rows[:, None] < self.rows, np.where(inside, element, PAD), UNUSED)
