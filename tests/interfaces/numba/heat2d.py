"""2-D nine-point stencil on strided arrays, lineinfo=True."""
from numba import cuda, float64


def kernel(u, out, alpha):
    j, i = cuda.grid(2)
    rows, cols = u.shape
    if 0 < i < rows - 1 and 0 < j < cols - 1:
        edges = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]
        corners = u[i - 1, j - 1] + u[i - 1, j + 1] + u[i + 1, j - 1] + u[i + 1, j + 1]
        out[i, j] = u[i, j] + alpha * (4 * edges + corners - 20 * u[i, j]) / 6

SIGNATURE = (float64[:, :], float64[:, :], float64)
OPTIONS = {"lineinfo": True}
