part: The system
stumbles: Using the mapped array after the unmap. Reading the alignment query as bytes when it is
  bits.
on_a_cpu: Maps are usually zero-copy, so a forgotten unmap shows no symptom. That is luck, not a promise.
