part: The system
stumbles: Running the context's cell again and keeping old buffers, which gives INVALID_CONTEXT. Believing
  that kernel(...) is one indivisible step.
on_a_cpu: With one device the choice looks pointless; the widget adds the recorded GPU. Queues overlap
  only as far as there are idle cores.
