"""How a production pipeline loads its kernels: from a cache, with their arguments checked."""
