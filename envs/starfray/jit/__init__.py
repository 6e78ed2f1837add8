"""All that touches numba's internals. It knows nothing of the games."""
