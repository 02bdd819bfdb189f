def largest_tile(report, halo):
    return 32
