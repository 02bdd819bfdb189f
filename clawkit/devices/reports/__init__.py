"""What clinfo and clpeak say about a device, and the catalogue of such reports."""
