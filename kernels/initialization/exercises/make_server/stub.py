def make_server(queue, program):
    kernel = cl.Kernel(program, "churn")

    def serve(state_d, rounds):
        kernel.set_args(state_d, np.uint32(rounds))
        cl.enqueue_nd_range_kernel(queue, kernel, (1,), None).wait()

    return serve
