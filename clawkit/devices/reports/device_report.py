"""What clinfo says about one device, whether read from a report or asked of the driver."""

from __future__ import annotations

from dataclasses import dataclass, field

__all__ = ["DeviceReport"]


@dataclass(frozen=True)
class DeviceReport:
    """The properties of a device that limit a program. None means that the source lacks it.

    `type` is "GPU", "CPU", "ACCELERATOR" or "CUSTOM". `max_work_group_size` is the standard
    limit, which on AMD GPUs is lower than the vendor's own.
    """

    platform: str | None = None
    name: str | None = None
    board_name: str | None = None
    type: str | None = None
    vendor: str | None = None
    vendor_id: int | None = None
    pci_device_id: int | None = None
    opencl_version: str | None = None
    opencl_c_version: str | None = None
    driver: str | None = None
    compute_units: int | None = None
    clock_mhz: int | None = None
    compute_capability: str | None = None
    simd_per_unit: int | None = None
    simd_width: int | None = None
    sub_group_sizes: tuple[int, ...] | None = None
    native_float_width: int | None = None
    max_work_group_size: int | None = None
    max_work_item_sizes: tuple[int, ...] | None = None
    preferred_group_multiple: int | None = None
    global_mem_bytes: int | None = None
    max_alloc_bytes: int | None = None
    unified_memory: bool | None = None
    cache_bytes: int | None = None
    cache_line_bytes: int | None = None
    base_align_bits: int | None = None
    local_mem_bytes: int | None = None
    local_mem_dedicated: bool | None = None
    local_mem_banks: int | None = None
    constant_mem_bytes: int | None = None
    images: bool | None = None
    compiler: bool | None = None
    out_of_order: bool | None = None
    timer_resolution_ns: int | None = None
    extensions: tuple[str, ...] | None = field(default=None, repr=False)

    @property
    def title(self) -> str:
        """The name that a person would use: AMD's drivers name the chip, and the board apart."""
        if self.board_name and self.name and self.board_name != self.name:
            return f"{self.board_name} ({self.name})"
        return self.board_name or self.name or "unnamed device"

    def offers(self, *extensions: str) -> bool | None:
        """Whether any of `extensions` is listed; None if the list is missing."""
        return None if self.extensions is None else not set(extensions).isdisjoint(self.extensions)
