part: Operators
stumbles: A barrier inside the branch of a tree reduction. Softmax without subtracting the maximum.
on_a_cpu: Barriers are dear and vector loads matter most, so the rungs rank differently from the recorded
  GPU's.
