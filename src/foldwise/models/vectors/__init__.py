"""Vector arithmetic and random numbers for the kernels of both families of networks."""
