def make_server(queue, program):
    def serve(state_d, rounds):
        kernel = cl.Kernel(program, "churn")
        kernel(queue, (1,), None, state_d, np.uint32(rounds)).wait()

    return serve
