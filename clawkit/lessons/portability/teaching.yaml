part: Operators
stumbles: Testing a vendor's name instead of an extension. Assuming a sub-group size.
on_a_cpu: Inline PTX and tensor cores do not run; the recording stands in. The SPIR-V part needs the
  conda environment.
