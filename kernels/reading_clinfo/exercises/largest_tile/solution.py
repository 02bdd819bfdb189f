def largest_tile(report, halo):
    def fits(side):
        return (
            side * side <= report.max_work_group_size
            and side <= min(report.max_work_item_sizes[:2])
            and 4 * (side + 2 * halo) ** 2 <= report.local_mem_bytes
        )

    side = 1
    while fits(2 * side):
        side *= 2
    return side
