"""RGB to the planes that H.264 takes. Only changed pixels are converted, which beats libswscale."""

import numpy as np

from gdanim.media.film import Pixels, Size

ONE = 2**14  # fixed point, in which float32 sums are exact on every machine

# BT.601 in the limited range. Rows are R, G, B and A; columns are Y, Cb and Cr.
BT601 = np.array([[65.481, -37.797, 112], [128.553, -74.203, -93.786], [24.966, 112, -18.214], [0, 0, 0]])
# From the 16 bytes of a 2x2 block to its four Y and its mean Cb and Cr.
BLOCK = np.hstack([np.kron(np.eye(4), BT601[:, :1]), np.tile(BT601[:, 1:] / 4, (4, 1))])
WEIGHTS = np.rint(ONE * BLOCK / 255).astype(np.float32)
OFFSETS = ONE * (np.array([16, 16, 16, 16, 128, 128], np.float32) + 0.5)


class Yuv420:
    """The latest frame as planar 4:2:0. Odd sides gain a copy of their edge, since stretching would blur."""

    def __init__(self, size: Size) -> None:
        self._padding = (0, size[1] % 2), (0, size[0] % 2), (0, 0)
        width, height = self.size = size[0] + size[0] % 2, size[1] + size[1] % 2
        self._pairs = np.zeros((height // 2, 2, width // 2), np.uint64)  # of pixels, side by side
        self._planes = np.empty((height * 3 // 2, width), np.uint8)
        self._luma = self._planes[:height].reshape(height // 2, 2, width // 2, 2)
        self._chroma = self._planes[height:].reshape(2, height // 2, width // 2)

    def convert(self, frame: Pixels) -> Pixels:
        """The Y plane above the Cb and Cr planes. The next call overwrites it."""
        frame = np.pad(frame, self._padding, mode="edge") if np.any(self._padding) else frame
        pairs = np.ascontiguousarray(frame).reshape(-1).view(np.uint64).reshape(self._pairs.shape)
        changed = pairs != self._pairs
        rows, columns = np.divmod(np.flatnonzero(changed[:, 0] | changed[:, 1]), pairs.shape[2])
        self._pairs[rows, :, columns] = blocks = np.ascontiguousarray(pairs[rows, :, columns])
        sums = blocks.view(np.uint8) @ WEIGHTS + OFFSETS
        samples = (sums / ONE).astype(np.uint8)
        self._luma[rows, :, columns] = samples[:, :4].reshape(-1, 2, 2)
        self._chroma[:, rows, columns] = samples[:, 4:].T
        return self._planes
