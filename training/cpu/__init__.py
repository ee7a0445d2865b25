"""Kernels that make training on a CPU faster. Each gives what plain PyTorch gives elsewhere in `training`."""
