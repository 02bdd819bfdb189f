part: Operators
stumbles: Indices at the padded border. Forgetting that im2col multiplies the memory traffic.
on_a_cpu: Building candidates takes most of the tuning time. The winner may differ from the recorded
  GPU's.
