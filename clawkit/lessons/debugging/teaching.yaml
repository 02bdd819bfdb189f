part: The system
stumbles: Changing the kernel before reading the log. Trusting one correct run as proof that there
  is no race.
on_a_cpu: An overrun can kill the whole process, so the planted bugs run in a worker. Warn against
  pasting them into ordinary cells.
