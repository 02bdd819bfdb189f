part: The system
stumbles: Expecting COPY_HOST_PTR to follow later changes to the array. Copying inside a loop what
  could have stayed on the device.
on_a_cpu: There is no bus, so pinned and pageable memory are alike. Teach that part from the recorded
  panel.
