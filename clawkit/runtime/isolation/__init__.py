"""Running what may crash or hang, in another process."""
