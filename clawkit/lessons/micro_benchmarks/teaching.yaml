part: Operators
stumbles: Thinking of one work-item's successive accesses, when coalescing is about neighbouring work-items
  at one moment.
on_a_cpu: There are no banks and no warps, and the bank sweep is flat. Cache sizes and vector width
  show well.
